"""Participants: everyone in the study, in a list that can be searched."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ClientsideFunction, Dash, Input, Output, State

from plantar_dash.analyses.profiles.finding import KIND
from plantar_dash.analyses.profiles.pages.frames import RESULT_VIEWS
from plantar_dash.model.recording import SIDES
from plantar_dash.model.wording import count
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.references import withdrawn_references
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.store import Study
from plantar_dash.ui import columns, results, tabs, ui, volunteers
from plantar_dash.ui.grid import grid, is_paged
from plantar_dash.ui.navigation import Query

PATH = "/participants"


def _flags(member: Member) -> str:
    words = ["withdrawn"] * member.person.withdrawn + ["no recording"] * (not member.recordings)
    words += ["left out"] * any(map(reason_left_out, member.recordings))
    words += ["one foot"] * (
        {entry.label.side for entry in member.recordings if entry.is_of_feet} in ({"left"}, {"right"})
    )
    return ", ".join(
        dict.fromkeys([*words, *(flag.kind for entry in member.recordings for flag in entry.quality.flags)])
    )


def _row(member: Member, profile_of: dict[int, str]) -> list[Cell]:
    in_order = sorted(member.recordings, key=lambda entry: entry.label.time_order)
    latest = {entry.label.side: profile_of[entry.id] for entry in in_order if entry.id in profile_of}
    last = in_order[-1].label if in_order else None
    when = last and " · ".join(filter(None, (last.date, f"session {last.session}" * (last.session != last.date))))
    person = member.person
    return [
        person.id,
        person.group,
        person.risk_category,
        *(latest.get(side) for side in SIDES),
        when or None,
        _flags(member),
    ]


def layout(study: Study, _query: Query) -> list[Any]:
    if not (members := roster(study)):
        return tabs.page(PATH, ui.no_recordings())
    profile_of, source = {}, "Each foot's profile shows here once profiles have been found."
    if out_of_use := withdrawn_references(study, KIND):
        source = " ".join(out_of_use)
    if opened := RESULT_VIEWS.opened_at(study, {}):
        stored = opened.stored
        result = opened.result
        names = {cluster.number: f"{cluster.number} {cluster.name}" for cluster in result.shown}
        profile_of = {foot.entry.id: names.get(foot.cluster or 0, "Unusual foot") for foot in result.feet}
        source = (
            f"{result.noun.capitalize()}s are those of each foot's last session in {stored.title} ({stored.summary})."
        )
    members.sort(key=lambda member: not member.recordings)
    table = Table(
        ["Participant", "Group", "Risk", "Left foot", "Right foot", "Last session", "Flags"],
        [_row(m, profile_of) for m in members],
    )
    wide: dict[str, dict[str, Any]] = {name: {"flex": 2} for name in ("Left foot", "Right foot", "Flags")} | {
        "Risk": {"flex": 0, "width": 90},
        "Last session": {"minWidth": 180},
    }
    search = dbc.Input(id="find-person", type="search", placeholder="ID, group, profile or flag", autocomplete="off")
    recorded = [member for member in members if member.recordings]
    return tabs.page(
        PATH,
        ui.finding(
            f"{count(len(members), 'participant')}, {len(recorded):,} of them with recordings.",
            source,
            columns.reminder(study),
        ),
        ui.card(
            None,
            ui.field("Search", search, className="d-none" if is_paged(table) else "inline mb-2 justify-content-start"),
            grid(table, "people", [results.person_address(m) for m in members], wide),
        ),
        volunteers.card(study),
        columns.card(study),
        synthetic=any(entry.set.synthetic for member in recorded for entry in member.recordings),
    )


def register(app: Dash, study: Study) -> None:
    columns.register(app, study)
    volunteers.register(app, study)
    app.clientside_callback(
        ClientsideFunction("plantar", "filterGrid"),
        Output("people", "dashGridOptions"),
        Input("find-person", "value"),
        State("people", "dashGridOptions"),
        prevent_initial_call=True,
    )

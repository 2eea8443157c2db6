"""Participants: everyone in the study, in a list that can be searched."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, html

from plantar_dash.analyses.findings import wording
from plantar_dash.analyses.findings.attention import Attention
from plantar_dash.analyses.findings.kinds import RULES
from plantar_dash.analyses.findings.pages import everybody
from plantar_dash.analyses.person.listing import ProfileListing, list_profiles
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.analyses.profiles.features import PreprocessingRequest
from plantar_dash.analyses.profiles.finding import KIND
from plantar_dash.analyses.profiles.in_use import profiles_for
from plantar_dash.analyses.profiles.pages import choosing
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES
from plantar_dash.model.wording import count
from plantar_dash.pipeline.cohort import Selection, reason_left_out
from plantar_dash.pipeline.references import withdrawn_references
from plantar_dash.pipeline.roster import Member, once_per_member, roster
from plantar_dash.present import theme
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.store import Study
from plantar_dash.ui import columns, controls, jobs, results, roles, tabs, ui, volunteers
from plantar_dash.ui.grid import grid, is_paged
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import next_step

PATH = "/participants"


_JOB = "preprocessing"
_COLUMNS = ["Participant", "Group", "Risk", "Left foot", "Right foot", "Last session", "Flags"]
_WRAPPED = {"wrapText": True, "autoHeight": True, "cellClass": "wrapped"}


def _column_options(profiles: ProfileListing) -> dict[str, dict[str, Any]]:
    """The renderers are in assets/shell.js."""
    numbers = {cluster.number for reference in profiles.references for cluster in reference.result.clusters}
    colours = {str(number): theme.profile_colour(number) for number in numbers}
    foot = {"flex": 4, "minWidth": 165, "cellRenderer": "Profile", "cellRendererParams": {"colours": colours}}
    tones = {rule.title.lower(): rule.tone for rule in RULES.values()}
    flags = {"flex": 4, "minWidth": 182, "cellRenderer": "Flags", "cellRendererParams": {"tones": tones}}
    return {
        "Participant": {"flex": 2, "minWidth": 120},
        "Group": {"flex": 3, "minWidth": 104, **_WRAPPED},
        "Risk": {"flex": 1, "minWidth": 78},
        "Left foot": foot | _WRAPPED,
        "Right foot": foot | _WRAPPED,
        "Last session": {"flex": 2, "minWidth": 128, "cellRenderer": "Day", **_WRAPPED},
        "Flags": flags | _WRAPPED,
    }


@once_per_member
def _own_flags(member: Member) -> list[str]:
    words = []
    if member.person.withdrawn:
        words.append("withdrawn")
    if not member.recordings:
        words.append("no recording")
    if any(map(reason_left_out, member.recordings)):
        words.append("left out")
    sides = {entry.label.side for entry in member.recordings if entry.is_of_feet}
    if sides in ({"left"}, {"right"}):
        words.append("one foot")
    words += [flag.kind for entry in member.recordings for flag in entry.quality.flags]
    return words


@once_per_member
def _last_session(member: Member) -> str | None:
    if not member.recordings:
        return None
    last = max(reversed(member.recordings), key=lambda entry: entry.label.time_order).label
    return last.date or f"session {last.session}"


def _row(member: Member, profiles: ProfileListing, findings: list[str]) -> list[Cell]:
    person = member.person
    feet = [profiles.by_foot.get((member.key, side)) for side in SIDES]
    flags = ", ".join(dict.fromkeys([*findings, *_own_flags(member)]))
    return [person.id, person.group, person.risk_category, *feet, _last_session(member), flags]


def _source(study: Study, profiles: ProfileListing) -> list[Any]:
    """Which profiles the list shows or, where it has none, what to do."""
    said = withdrawn_references(study, KIND)
    for reference in profiles.references:
        stored = reference.stored
        said.append(f"Each foot's latest session is placed among “{stored.title}”.")
        if is_unreliable(reference.result) or not reference.result.profiles:
            said.append("Those profiles are not reliable, so the nearest is only a likeness, not a type of foot.")
    if profiles.references:
        return [" ".join(["Choose a person to see their feet.", *said])]
    if not said and next_step.without_cohort(study) is not None:
        return ["Choose a person to see their feet. Profiles need more people."]
    return [" ".join(said) or "No profiles are in use, so no foot has one.", " ", choosing.next_step(study)]


def _waiting(study: Study, profiles: ProfileListing) -> html.Div | None:
    notices = []
    for recording_set, feet in profiles.waiting.items():
        button = ui.small_button("Place them", {"place-new-feet": to_json(recording_set).encode().hex()})
        notices.append(ui.notice(f"Not placed yet: {count(feet, 'new foot')} ({recording_set}).", action=button))
    return html.Div([*notices, jobs.panel(study, _JOB)]) if notices else None


def _headline(people: int, recorded: int, found: Attention) -> str:
    with_recordings = "" if recorded == people else f", {recorded:,} of them with recordings"
    needing = f" {wording.headline(found)}" if found.needing else ""
    return f"{count(people, 'participant')}{with_recordings}.{needing}"


def layout(study: Study, _query: Query) -> list[Any]:
    if not (members := roster(study)):
        return tabs.page(PATH, ui.no_recordings())
    members.sort(key=lambda member: not member.recordings)
    profiles = list_profiles(study, members)
    found = everybody.as_it_stands(study)
    flags = {standing.member.key: everybody.flags(standing) for standing in found.people}
    table = Table(_COLUMNS, [_row(member, profiles, flags.get(member.key, [])) for member in members])
    search = dbc.Input(
        id="find-person", type="search", placeholder="ID, profile or flag", class_name="find-person", autocomplete="off"
    )
    recorded = [member for member in members if member.recordings]
    return tabs.page(
        PATH,
        ui.finding(
            _headline(len(members), len(recorded), found),
            _source(study, profiles),
            columns.reminder(study),
        ),
        _waiting(study, profiles),
        everybody.job_panel(study, found),
        ui.card(
            None,
            ui.field("Search", search, className="d-none" if is_paged(table) else "inline mb-2 justify-content-start"),
            grid(table, "people", [results.person_address(member) for member in members], _column_options(profiles)),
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

    @app.callback(Input({"place-new-feet": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def place_new_feet(_clicks: list[int | None]) -> None:
        if not (button := ui.clicked()):
            return
        recording_set = controls.set_from(bytes.fromhex(button["place-new-feet"]).decode())
        reference = profiles_for(study, recording_set)
        if reference is None:
            raise Refused("These profiles are no longer in use. Reload the page.")
        request = PreprocessingRequest(Selection(recording_set), reference.result.request.preprocessing)
        jobs.start(study, _JOB, request)

    @app.callback(jobs.finished(_JOB), State("url", "pathname"), prevent_initial_call=True)
    @roles.viewer
    def show_placed_feet(ended: dict[str, Any] | None, path: str) -> None:
        if path == PATH and ended and ended["state"] == "done":
            ui.refresh()

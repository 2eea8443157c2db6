"""One person's steps on their footprints, placed with a stored model."""

from typing import Any

from dash import dcc, html

from plantar_dash.analysis.gait.steps import Walk, walk
from plantar_dash.figures.gait import steps_on_footprint
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.report import gait as about
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.web import roles
from plantar_dash.web.components import companion, controls, tabs, ui, withdrawn
from plantar_dash.workflows import gait
from plantar_dash.workflows.cohort import reason_left_out
from plantar_dash.workflows.roster import Member, roster

PATH = "/gait/steps"
_MOST_SHOWN = 12


def _walks(member: Member) -> list[Entry]:
    """Latest first."""
    own = [entry for entry in member.entries if entry.set.activity == "walking"]
    return sorted(own, key=lambda entry: entry.label.time_order[:2], reverse=True)


def _walk(study: Study, entry: Entry) -> Walk | str:
    try:
        signal, layout = recordings.signal(study, entry.id), recordings.layout(study, entry.layout_key)
        return reason_left_out(entry) or walk(signal, layout, entry.label.side, entry.marks)
    except Refused as refusal:
        return str(refusal)


def _tile(entry: Entry, found: Walk | str) -> html.Div:
    label, title = entry.label, str(entry.label).removeprefix(f"{entry.label.participant}, ").capitalize()
    action = "Check the side" if label.side_detected else "Correct"
    correct = dcc.Link(action, href=companion.correction_address(entry)) if roles.has("staff") else None
    if isinstance(found, str):
        return html.Div(
            [html.Div(found, className="absent tall"), html.B(title), ui.caption(correct)], className="tile"
        )
    steps = found.steps
    facts = f"{count(len(steps.features), 'step')} of {steps.contact_s.mean():.2f} s"
    if steps.arch_index is not None:
        facts = f"{steps.contact_s[0]:.2f} s · toe-out {steps.progression_deg:.0f}° · arch index {steps.arch_index:.2f}"
    picture = ui.graph(steps_on_footprint(found, label.side, entry.unit, 340), f"COP lines: {title}")
    return html.Div(
        [picture, html.B(title), ui.caption(facts), ui.caption(entry.set.device, " · " if correct else None, correct)],
        className="tile",
    )


def _placed(study: Study, query: controls.Query, walkers: list[gait.Walker]) -> html.Section:
    stored, chooser = companion.chosen_model(study, query, gait.KIND)
    result = gait.load_gait(study, stored.id) if stored else None
    reasons = [gait.why_not_placeable(walker.entry, result) if result else None for walker in walkers]
    fitting = [walker for walker, reason in zip(walkers, reasons, strict=True) if not reason]
    labels, note = None, "Find gait models to see which ones these steps follow."
    if result and fitting:
        labels, walkers = gait.place_steps(fitting, result)[2], fitting
        note = " · ".join(f"Model {n}: {name.lower()}" for n, name in enumerate(result.names, 1))
    table = about.feet_table(walkers, labels, None if labels is None else result)[0]
    not_placed = [ui.caption(f"Not placed: {reason}") for reason in dict.fromkeys(filter(None, reasons))]
    shown = ui.table(table.columns[1:], [row[1:] for row in table.rows])
    return ui.card("Summary", shown, ui.caption("" if result and not fitting else note), *not_placed, beside=chooser)


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not (members := [member for member in roster(study) if _walks(member)]):
        words = "Upload walks on a pressure plate or on insoles, and their steps are drawn here."
        return tabs.page(PATH, ui.empty("person-walking", "No walks yet", words, ui.go("Upload recordings", "/upload")))
    member, chooser = companion.chosen_person(members, query)
    found = [(entry, _walk(study, entry)) for entry in _walks(member)[:_MOST_SHOWN]]
    walkers = [gait.Walker(entry, one.steps) for entry, one in found if isinstance(one, Walk)]
    steps = sum(len(walker.steps.features) for walker in walkers)
    which = (
        f"the latest {_MOST_SHOWN} recordings" if len(_walks(member)) > _MOST_SHOWN else count(len(found), "recording")
    )
    return tabs.page(
        PATH,
        withdrawn.notices(study, gait.KIND),
        ui.finding(f"{member.person.id} has {count(steps, 'whole step')} in {which}."),
        ui.card(
            "The centre-of-pressure line on the footprint",
            html.Div([_tile(entry, one) for entry, one in found], className="tiles wide"),
            ui.caption("Points 1 to 5 lie at 0, 25, 50, 75 and 100% of contact. Darker sensors peak higher."),
        ),
        _placed(study, query, walkers) if walkers else None,
        synthetic=any(entry.set.synthetic for entry, _ in found),
        middle=chooser,
        analysis=query.get("analysis"),
    )

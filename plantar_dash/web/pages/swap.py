"""The card of the Correct page on which two people who were mixed up are swapped."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, dcc, html

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, natural_order
from plantar_dash.pipeline.correcting import require_entry
from plantar_dash.pipeline.swapping import Swap, both_sides, swap_people
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui
from plantar_dash.ui.recording import correction_draft, reason_draft

_ALL_SESSIONS = "all"
_SESSION = "session "
_CHOICES = [("recording", "value"), ("swap-other", "value"), ("swap-session", "value"), ("swap-kinds", "value")]


def card(study: Study, entry: Entry) -> html.Details | None:
    entries = recordings.entries(study, None)
    others = {one.label.key: one.label.participant for one in entries if one.label.key != entry.label.key}
    if not others:
        return None
    people = dcc.Dropdown(sorted(others.values(), key=natural_order), id="swap-other", placeholder="Choose…")
    sessions = ui.choice("swap-session", {_ALL_SESSIONS: "All sessions of both"}, _ALL_SESSIONS)
    kinds = ui.switch("swap-kinds", {"every": "Every kind", "own": f"Only {entry.kind}"}, "every")
    has_one_kind = len({one.kind for one in entries}) == 1
    fields = [
        ui.field("The other person", people),
        ui.field("What was mixed up", sessions),
        ui.field("Recordings", kinds, className="d-none" if has_one_kind else ""),
    ]
    parts = [
        html.Summary(f"Was {entry.label.participant} mixed up with somebody else?"),
        html.Div(fields, className="columns three mt-2"),
        html.P(id="swap-effect", role="status"),
        ui.caption("Age, weight, sites, events and notes stay with their IDs. A swap is logged and can be undone."),
        dbc.Button("Swap the two people", id="swap-people", disabled=True, class_name="my-2"),
    ]
    return html.Details(parts, className="panel fold")


def _swap(entry_id: int, other: str | None, sessions: str, kinds: str) -> Swap:
    other_session = None if sessions == _ALL_SESSIONS else sessions.removeprefix(_SESSION)
    return Swap(entry_id, other or "", other_session, every_kind=kinds == "every")


def _session_choices(study: Study, entry: Entry, other: str) -> dict[str, str]:
    """The likeliest first: of the same day, or else of the same name."""
    own = entry.label
    labels = {one.label.session: one.label for one in recordings.of_participant(study, other)}.values()
    ordered = sorted(labels, key=lambda one: (not own.date or one.date != own.date, one.session != own.session))
    choices = {}
    for label in ordered:
        day = f" ({label.date})" if label.date and label.date != label.session else ""
        choices[_SESSION + label.session] = f"This session and their session {label.session}{day}"
    return choices | {_ALL_SESSIONS: "All sessions of both"}


def _effect(going: list[Entry], coming: list[Entry]) -> str:
    own = going[0].label.participant
    other = coming[0].label.participant
    return (
        f"{other} gets {count(len(going), 'recording')} from {own}, "
        f"and {own} gets {count(len(coming), 'recording')} from {other}."
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("swap-session", "options"),
        Output("swap-session", "value"),
        Input("swap-other", "value"),
        State("recording", "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def offer_sessions(other: str | None, entry_id: int) -> tuple[list[Any], str]:
        choices = _session_choices(study, require_entry(study, entry_id), other or "")
        return ui.options(choices), next(iter(choices))

    @app.callback(
        Output("swap-effect", "children"),
        Output("swap-people", "disabled"),
        State(*_CHOICES[0]),
        *(Input(*choice) for choice in _CHOICES[1:]),
        prevent_initial_call=True,
    )
    @roles.staff
    def foretell(entry_id: int, other: str | None, sessions: str, kinds: str) -> tuple[str, bool]:
        if not other:
            return "", True
        try:
            return _effect(*both_sides(study, _swap(entry_id, other, sessions, kinds))), False
        except Refused as refusal:
            return str(refusal), True

    @app.callback(
        Input("swap-people", "n_clicks"),
        State("correction-reason", "value"),
        State("seen", "data"),
        *(State(*choice) for choice in _CHOICES),
        prevent_initial_call=True,
    )
    @roles.staff
    def swap(_clicks: int, reason: str | None, seen: str, entry_id: int, *choices: str) -> None:
        swap_people(study, _swap(entry_id, *choices), reason or "", seen)
        ui.refresh("The two people were swapped.", settled=[reason_draft(correction_draft(entry_id))])

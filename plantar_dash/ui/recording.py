"""What the three views of one recording share: choosing it, its flags, and the log of corrections."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, Output, State, dcc, html

from plantar_dash.model.recording import Entry
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.cohort import reason_left_out, study_sets
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import recordings
from plantar_dash.study.corrections import Correction
from plantar_dash.study.store import Study
from plantar_dash.ui import basis, controls, forms, roles, tabs, ui
from plantar_dash.ui.navigation import Query

_MOST_OPTIONS = 300


def _options(entries: list[Entry], chosen: int, search: str = "") -> list[Any]:
    """Only as many as a list can show; typing finds the rest."""
    matches = islice((entry for entry in entries if search.casefold() in entry.title.casefold()), _MOST_OPTIONS)
    shown = {entry.id: entry for entry in [*matches, *(entry for entry in entries if entry.id == chosen)]}
    return [{"label": entry.title, "value": entry.id} for entry in shown.values()]


def _to_correction(entry: Entry) -> list[Any]:
    onwards = [ui.go("Correct or exclude it", ui.address("/preprocessing/correct", recording=entry.id))]
    if entry.kind == "thermogram" and entry.label.side is None:
        onwards.append(ui.go("Outlines", ui.address("/temperature/outlines", image=entry.id), primary=False))
    actions = ui.for_staff(html.Div(onwards, className="d-flex gap-2 justify-content-center align-items-center"))
    return [
        *doubts(entry, offer_correction=False),
        ui.empty("activity", entry.title, f"From {entry.file}. Only pressure recordings have traces.", actions),
    ]


def recording_page(study: Study, query: Query, path: str, content: Callable[[Entry], list[Any]]) -> list[Any]:
    if (entry_id := controls.whole_number(query, "recording")) is None:
        if not (entries := recordings.entries(study)):
            return tabs.page(path, ui.no_recordings())
        largest = study_sets(study)[0][0]
        entry_id = next(entry.id for entry in recordings.parts(entries) if entry.set == largest)
    entry = correcting.require_entry(study, entry_id)
    entries = recordings.entries(study, [entry.kind])
    choices = dcc.Dropdown(_options(entries, entry.id), entry.id, id="recording", clearable=False, maxHeight=360)
    name = html.Label("Recording", htmlFor="recording", className="visually-hidden")
    chooser = html.Div([name, choices], className="chooser")
    owner = member_called(study, entry.label.participant)
    seen = html.Div([dcc.Store("seen", data=correcting.version_of(entry)), basis.person(owner)])
    if entry.kind != "pressure":  # It has no traces or mask, and can only be corrected.
        return ui.page(
            entry.kind.capitalize(),
            *(content if path.endswith("correct") else _to_correction)(entry),
            seen,
            synthetic=entry.set.synthetic,
            beside=chooser,
        )
    return tabs.page(
        path,
        *content(entry),
        seen,
        synthetic=entry.set.synthetic,
        middle=chooser,
        recording=entry.id,
    )


def doubts(entry: Entry, *, offer_correction: bool = True) -> list[Any]:
    """Why a recording is left out, and what is flagged in it."""
    action = (
        ui.go("Correct", ui.address("/preprocessing/correct", recording=entry.id), primary=False)
        if offer_correction and roles.has("staff")
        else None
    )
    notices = (
        [ui.notice([html.B("Left out of analyses. "), reason], "danger", action)]
        if (reason := reason_left_out(entry))
        else []
    )
    words = [flag.words for flag in entry.quality.flags]
    if entry.label.side_detected:
        words.append("The side was detected from the footprint.")
    if entry.label.side is None and entry.kind == "pressure" and not reason:
        words.append("Left or right is not known.")
    if words:
        notices.append(
            ui.notice([html.B("Flagged. " if reason else "Flagged and kept. "), " ".join(words[:8])], "warning", action)
        )
    return notices


def _undo_cell(correction: Correction) -> Any:
    if correction.undone_at:
        return f"Undone {ui.moment(correction.undone_at)}"
    if correction.lapsed:
        return "Ended when the recording was replaced or deleted"
    return ui.for_staff(ui.small_button("Undo", {"undo": correction.id}))


def log_table(log: list[Correction]) -> Any:
    """It cannot be saved, since it holds former names and the people who have withdrawn."""
    if not log:
        return ui.caption("Nothing has been corrected.")
    rows = [
        [
            ui.moment(one.at),
            one.by,
            one.words if one.in_force else html.Del(one.words),
            one.reason,
            _undo_cell(one),
        ]
        for one in log
    ]
    return ui.table(["When", "Who", "What", "Reason", ""], rows, text_columns=4, saveable=False)


def correction_draft(entry_id: int) -> str:
    return f"corrections to {entry_id}"


def reason_draft(form_draft: str) -> str:
    """Apart from the form's draft, since the buttons beside a form use up the reason and leave the rest."""
    return f"{form_draft} reason"


def reason_field(component_id: str, form_draft: str) -> html.Div:
    reason = forms.Draft(reason_draft(form_draft)).keep(dbc.Input(id=component_id, value="", maxlength=200))
    return ui.field("Reason (optional, for the log)", reason)


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("recording", "options"),
        Input("recording", "search_value"),
        State("recording", "value"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def search(words: str | None, chosen: int) -> list[Any]:
        return _options(recordings.entries(study, [correcting.require_entry(study, chosen).kind]), chosen, words or "")

    @app.callback(Input("recording", "value"), prevent_initial_call=True)
    @roles.viewer
    def choose(entry_id: int) -> None:
        ui.refresh(recording=entry_id)

    @app.callback(Input({"undo": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.staff
    def undo(_clicks: list[int | None]) -> None:
        if button := ui.clicked():
            correcting.undo(study, button["undo"])
            ui.refresh("Undone.")

"""Deleting a recording or undoing an upload, after a list of what will go."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, State, dcc, html

from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline import deleting
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, roles, ui
from plantar_dash.ui.navigation import Query

PATH = "/upload/delete"
ROLE = "staff"


def layout(study: Study, query: Query) -> list[Any]:
    entry_id = controls.whole_number(query, "recording")
    number = controls.whole_number(query, "upload") or 0
    if entry_id is not None:
        plan = deleting.plan_deletion(study, entry_id)
        title, button = "Delete a recording", "Delete it"
        question = f"Delete {plan.entries[0].title}?"
        hint = "To keep it but leave it out of analyses, exclude it on its tab Correct."
        back = ui.address("/preprocessing/correct", recording=entry_id)
    else:
        plan = deleting.plan_undo(study, number)
        files = deleting.require_upload(study, number).files
        title, button = "Undo an upload", "Undo the upload"
        question = f"Undo the upload of {files[0].path if len(files) == 1 else count(len(files), 'file')}?"
        hint = deleting.NOT_UNDONE
        back = ui.address("/upload/log", upload=number)
    actions = [dbc.Button(button, id="confirm-deletion", color="danger"), ui.go("Keep it", back, primary=False)]
    return ui.page(
        title,
        ui.finding(question, "Only your own files or a backup can bring it back."),
        ui.card(
            "What will go",
            html.Ul([html.Li(f"{sentence_case(line)}.") for line in plan.lines], className="text-break"),
            *(html.P(note) for note in plan.notes),
            ui.caption(hint),
            html.Div(actions, className="d-flex gap-2 flex-wrap align-items-center mt-3"),
        ),
        dcc.Store("deletion", data={"recording": entry_id, "upload": number, "seen": plan.version}),
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("confirm-deletion", "n_clicks"), State("deletion", "data"), prevent_initial_call=True)
    @roles.staff
    def delete(_clicks: int, agreed: dict[str, Any]) -> None:
        if agreed["recording"] is not None:
            deleting.delete_recording(study, agreed["recording"], agreed["seen"])
            ui.tell("The recording has been deleted.")
            addresses.navigate("/participants")
        else:
            deleting.undo_upload(study, agreed["upload"], agreed["seen"])
            ui.tell("The upload has been undone.")
            addresses.navigate("/upload/log")

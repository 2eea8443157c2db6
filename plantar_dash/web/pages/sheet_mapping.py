"""Say which column of a held list of people is the ID, the weight, the risk category and so on."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, dcc, html

from plantar_dash.model.errors import Refused
from plantar_dash.model.mapping import SHEET_ROLES
from plantar_dash.model.wording import count
from plantar_dash.pipeline.mapping import HeldTable, held_sheet, try_mapping
from plantar_dash.pipeline.uploads import ImportRequest
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, jobs, roles, ui
from plantar_dash.ui.navigation import Query

PATH = "/upload/sheet"
ROLE = "staff"
_FURTHER = "further"


def _columns(held: HeldTable) -> html.Div:
    rows = []
    for index, (name, guess) in enumerate(zip(held.names, held.guesses, strict=True)):
        chosen = str(guess) if guess in SHEET_ROLES else _FURTHER
        choice = ui.choice({"detail": index + 1}, {_FURTHER: "A further column"} | SHEET_ROLES, chosen)
        label = html.Label([html.Span(f"What {name} is", className="visually-hidden"), choice], className="w-100")
        values = " · ".join(row[index][:20] for row in held.preview[:4] if row[index])
        rows.append([[html.B(name), ui.caption(values)], label])
    return ui.table(["Column and first values", "What it is"], rows, text_columns=2)


def layout(study: Study, query: Query) -> list[Any]:
    held = held_sheet(study, controls.whole_number(query, "file") or 0)
    others = f" and {count(len(held.files) - 1, 'more file')} like it" if len(held.files) > 1 else ""
    return ui.page(
        "Upload",
        ui.finding(
            f"Which column of {held.files[0].file}{others} has the participants' IDs?",
            "Choose the study's ID, never a name or a hospital's number, and any details that the sheet has. "
            "Later sheets with the same columns are read the same way.",
            "Values that could identify somebody are shown only by their shape, with # for a digit and x for a letter.",
        ),
        ui.card("Columns", _columns(held)),
        dcc.Store("sheet-file", data=held.files[0].id),
        beside=html.Div(
            [dcc.Link("Back to the upload", href="/upload"), dbc.Button("Save and import", id="save-sheet")],
            className="tools",
        ),
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Input("save-sheet", "n_clicks"),
        State({"detail": ALL}, "value"),
        State("sheet-file", "data"),
        prevent_initial_call=True,
    )
    @roles.staff
    def save(_clicks: int, chosen: list[str], outcome_id: int) -> None:
        if "id" not in chosen:
            raise Refused("Choose the column that has the participants' IDs.")
        if twice := next((role for role in SHEET_ROLES if chosen.count(role) > 1), None):
            raise Refused(f"Two columns are marked as “{SHEET_ROLES[twice]}”. Keep one.")
        answer = ",".join(f"{role}:{chosen.index(role) + 1 if role in chosen else 0}" for role in SHEET_ROLES)
        try_mapping(study, outcome_id, answer)
        jobs.launch(study, "import", ImportRequest(None, outcome_id, answer))
        addresses.navigate("/upload")

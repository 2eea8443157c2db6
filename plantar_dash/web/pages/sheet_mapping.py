"""Say which column of a list of people, held or stored, is the ID, the weight, the risk category and so on."""

from functools import partial
from typing import Any

from dash import ALL, Dash, Input, Output, State, dcc, html

from plantar_dash.model.errors import Refused
from plantar_dash.model.mapping import SHEET_ROLES, kind_question_for
from plantar_dash.model.wording import count
from plantar_dash.pipeline.mapping import HeldTable, held_sheet
from plantar_dash.pipeline.sheet_preview import sheet_preview
from plantar_dash.pipeline.uploads import ImportRequest
from plantar_dash.readers.source import Contents
from plantar_dash.readers.table_kind import RECORDING
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, jobs, roles, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import preview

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
    return ui.table(["Column and first values", "What it is"], rows, text_columns=2, saveable=False)


def layout(study: Study, query: Query) -> list[Any]:
    held = held_sheet(study, controls.whole_number(query, "file") or 0)
    first = held.files[0]
    others = f" and {count(len(held.files) - 1, 'more file')} like it" if len(held.files) > 1 else ""
    other_kind = html.Span(ui.small_button("This is a recording", "sheet-is-recording"), hidden=not held.mapping_key)
    columns = ui.card("Columns", _columns(held), beside=other_kind)
    return ui.page(
        "Upload",
        ui.finding(
            f"What are the columns of {first.file}{others}?",
            "Choose the study's ID, never a name or a hospital's number, and any details that the sheet has. "
            "Later sheets like it are read the same way.",
            *preview.cautions(held),
        ),
        html.Div([columns, preview.card("sheet", first, "save-sheet")], className="columns"),
        dcc.Store("sheet-file", data=first.id),
        beside=html.Div([dcc.Link("Back to the upload", href="/upload")], className="tools"),
    )


def _answer(chosen: list[str]) -> str:
    if "id" not in chosen:
        raise Refused("Choose the column that has the participants' IDs.")
    if twice := next((role for role in SHEET_ROLES if chosen.count(role) > 1), None):
        raise Refused(f"Two columns are marked as “{SHEET_ROLES[twice]}”. Keep one.")
    return ",".join(f"{role}:{chosen.index(role) + 1 if role in chosen else 0}" for role in SHEET_ROLES)


def _people(study: Study, contents: Contents) -> list[Any]:
    found = sheet_preview(study, contents.participants)
    recorded = f", {found.with_recordings:,} with recordings in the study" if found.with_recordings else ""
    rows = [[detail.title, detail.values, f"{detail.people:,}"] for detail in found.details]
    table = ui.table(["Detail", "Values", "People"], rows, text_columns=2, saveable=False)
    said = [html.P([html.B(count(found.people, "participant")), f"{recorded}."])]
    doubts = [ui.notice(doubt, "warning") for doubt in found.doubts]
    return [html.Div([*said, *doubts], role="status"), table if rows else None, ui.caption(" ".join(contents.notes))]


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("sheet-preview", "children"),
        State("sheet-file", "data"),
        Input("sheet-show", "n_clicks"),
        Input({"detail": ALL}, "value"),
    )
    @roles.staff
    def show(outcome_id: int, _clicks: int, chosen: list[str]) -> Any:
        return preview.content(study, outcome_id, lambda: _answer(chosen), partial(_people, study))

    @app.callback(
        Input("save-sheet", "n_clicks"),
        State({"detail": ALL}, "value"),
        State("sheet-file", "data"),
        prevent_initial_call=True,
    )
    @roles.staff
    def save(_clicks: int, chosen: list[str], outcome_id: int) -> None:
        preview.save(study, outcome_id, _answer(chosen))

    @app.callback(Input("sheet-is-recording", "n_clicks"), State("sheet-file", "data"), prevent_initial_call=True)
    @roles.staff
    def call_it_a_recording(_clicks: int, outcome_id: int) -> None:
        question = kind_question_for(held_sheet(study, outcome_id).mapping_key)
        jobs.launch(study, "import", ImportRequest(None, outcome_id, RECORDING, question))
        addresses.navigate("/upload")

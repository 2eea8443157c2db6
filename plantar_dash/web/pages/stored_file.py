"""How a stored file was read, and reading it again with another answer or mapping."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, dcc, html

from plantar_dash.model.errors import Refused
from plantar_dash.model.mapping import MAPPING_QUESTION, SHEET_QUESTION
from plantar_dash.model.recording import Entry
from plantar_dash.model.sway import MARKERS_QUESTION
from plantar_dash.model.wording import count, duration
from plantar_dash.pipeline import deleting, stored_readings
from plantar_dash.pipeline.stored_readings import SettledQuestion, StoredFile
from plantar_dash.pipeline.uploads import ImportRequest
from plantar_dash.readers.mapped import parse_mapping
from plantar_dash.study import outcomes, recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, jobs, roles, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages.upload_log import undo_link

PATH = "/upload/file"
ROLE = "staff"
_MOST_RECORDINGS = 30


def card(study: Study, entry: Entry) -> html.Section:
    """For a recording's own page."""
    file = stored_readings.of_recording(study, entry.id)
    actions = [
        file and ui.go("Read the file again", ui.address(PATH, file=file.outcome.id), primary=False),
        ui.go("Delete this recording", ui.address("/upload/delete", recording=entry.id), primary=False),
    ]
    words = "A wrong mapping, unit or other answer is put right by reading the file again. Corrections are kept."
    return ui.card("Was it imported wrongly?", ui.caption(words), beside=actions)


def _form_link(file: StoredFile, settled: SettledQuestion) -> tuple[str, Any]:
    def link(words: str, path: str) -> Any:
        return ui.go(words, ui.address(path, file=file.outcome.id))

    if settled.question.key.startswith(MAPPING_QUESTION):
        if not settled.answer:
            return settled.message, link("Say what the columns are", "/upload/map")
        mapping = parse_mapping(settled.answer)
        words = f"It was read with the mapping “{mapping.device}”, of {count(len(mapping.sensors), 'sensor')}."
        return words, link("Change the mapping", "/upload/map")
    if settled.question.key.startswith(MARKERS_QUESTION):
        return "Staff said where its markers are.", link("Change the markers", "/upload/markers")
    is_mapped = settled.question.key.startswith(SHEET_QUESTION) and settled.answer
    words = "Staff said what its columns are." if is_mapped else "Its columns were known by their headings."
    return words, link("Change the columns", "/upload/sheet")


def _question(study: Study, file: StoredFile, settled: SettledQuestion) -> html.Section:
    key = settled.question.key
    others = len(stored_readings.read_alike(study, file, key)) - 1
    if not settled.question.options:
        words, link = _form_link(file, settled)
        alike = f" Saving reads {count(others, 'more file')} like it again too." if others else ""
        return ui.card("Mapping", html.P(words + alike, className="mb-0"), beside=link)
    name = {"file": file.outcome.id, "question": key}
    answers = dbc.RadioItems(ui.options(settled.question.options), settled.answer, id=name | {"part": "answer"})
    scope = dbc.Checkbox(
        id=name | {"part": "alike"},
        value=True,
        label=f"Also for {count(others, 'more file')} with this answer, and for later ones"
        if others
        else "Also for later files",
    )
    button = dbc.Button("Read again", id=name | {"part": "read"})
    return ui.card("Answer", html.P(settled.message), answers, html.Hr(), scope, beside=button)


def _recordings(entries: list[Entry]) -> html.Section | None:
    if not entries:
        return None
    rows = [
        [
            ui.link(entry.title, ui.address("/preprocessing", recording=entry.id)),
            str(entry.set),
            duration(entry.duration_s) if entry.duration_s else "",
            ui.link("Delete", ui.address("/upload/delete", recording=entry.id)),
        ]
        for entry in entries[:_MOST_RECORDINGS]
    ]
    unshown = len(entries) - len(rows)
    table = ui.table(["Recording", "Kind", "Duration", ""], rows, text_columns=2, saveable=False)
    return ui.card("What it holds", table, ui.caption(f"And {unshown:,} more.") if unshown else None)


def layout(study: Study, query: Query) -> list[Any]:
    file = stored_readings.of_outcome(study, controls.whole_number(query, "file") or 0)
    if file is None:
        raise Refused(stored_readings.GONE)
    try:
        cards = [_question(study, file, settled) for settled in stored_readings.settled_questions(study, file)]
        hint = "Reading it again keeps corrections and notes. If that fails, it stays as it is."
        if not cards:
            hint = "It needed no mapping or answer. A side, ID or date is changed on the recording's tab Correct."
    except Refused as refusal:
        cards, hint = [], str(refusal)
    file_of = recordings.files_of_recordings(study)
    entries = [entry for entry in recordings.entries(study, None) if file_of[entry.id] == file.sha256]
    (named,) = outcomes.with_folders(study, [file.outcome])
    upload = deleting.require_upload(study, file.imports[-1].id)
    return ui.page(
        "Stored file",
        ui.finding(f"{named.file} was read in the format “{file.format}”.", hint),
        *cards,
        _recordings(entries),
        beside=html.Div(
            [dcc.Link("Its upload", href=ui.address("/upload/log", upload=upload.number)), undo_link(upload)],
            className="tools",
        ),
    )


def register(app: Dash, study: Study) -> None:
    def every(part: str) -> dict[str, Any]:
        return {"file": ALL, "question": ALL, "part": part}

    @app.callback(
        Input(every("read"), "n_clicks"),
        State(every("read"), "id"),
        State(every("answer"), "value"),
        State(every("alike"), "value"),
        prevent_initial_call=True,
    )
    @roles.staff
    def read_again(_clicks: list[int | None], ids: list[Any], answers: list[str], alike: list[bool]) -> None:
        if button := ui.clicked():
            index = ids.index(button)
            if not answers[index]:
                raise Refused("Choose an answer first.")
            request = ImportRequest(None, button["file"], answers[index], button["question"], alone=not alike[index])
            jobs.launch(study, "import", request)
            addresses.navigate("/upload")

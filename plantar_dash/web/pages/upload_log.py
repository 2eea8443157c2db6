"""Every upload, from which one can be undone or its files read again."""

from collections import Counter
from typing import Any

from dash import dcc, html

from plantar_dash.model.outcome import Outcome, Status
from plantar_dash.model.wording import count, listing
from plantar_dash.pipeline import deleting, stored_readings
from plantar_dash.pipeline.deleting import Upload
from plantar_dash.present.table import Table
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, ui, uploaders
from plantar_dash.ui.grid import grid
from plantar_dash.ui.navigation import Query

PATH = "/upload/log"
ROLE = "staff"
# In the order shown: what needs the user comes first.
_STATUS_WORDS: dict[Status, str] = {
    "needs-input": "waiting for an answer",
    "refused": "refused",
    "imported": "imported",
    "duplicate": "already in the study",
    "skipped": "skipped",
}
_WRAPPED = {"wrapText": True, "autoHeight": True, "cellClass": "wrapped"}


def totals_in_words(files: list[Outcome]) -> str:
    totals = Counter("read again" if one.is_rereading else _STATUS_WORDS[one.status] for one in files)
    return listing(f"{totals[said]:,} {said}" for said in (*_STATUS_WORDS.values(), "read again") if totals[said])


def _details(outcome: Outcome) -> str:
    said = [outcome.reason]
    if not uploaders.are_own([outcome]):
        said.append(f"Uploaded by {uploaders.name_of(outcome.uploader)}.")
    if outcome.answered_by is not None and outcome.answered_by != outcome.uploader:
        said.append(f"Answered by {uploaders.name_of(outcome.answered_by)}.")
    return " ".join(said)


def outcome_grid(study: Study, listed: list[Outcome], component_id: str) -> html.Div:
    """A stored file's name leads to how it was read."""
    ordered = sorted(listed, key=lambda outcome: list(_STATUS_WORDS).index(outcome.status))
    table = Table(["File", "Outcome", "Details"], [[o.path, o.status, _details(o)] for o in ordered])
    stored = stored_readings.stored_among(study, (outcome.sha256 for outcome in listed))
    links = [ui.address("/upload/file", file=o.id) if o.sha256 in stored and not o.question else "" for o in ordered]
    columns: dict[str, dict[str, Any]] = {
        "File": {"flex": 2, "pinned": None, **_WRAPPED},
        "Outcome": {"cellRenderer": "Outcome", "flex": 0, "width": 130},
        "Details": {"flex": 4, **_WRAPPED},
    }
    return grid(table, component_id, links if any(links) else (), columns)


def undo_link(upload: Upload) -> Any:
    if not deleting.may_undo(upload) or not upload.has_something_to_undo:
        return None
    return ui.go("Undo this upload", ui.address("/upload/delete", upload=upload.number), primary=False)


def _one_upload(study: Study, upload: Upload) -> list[Any]:
    whose = f"Uploaded by {uploaders.name_of(upload.uploader)}" + (f", {ui.moment(upload.at)}." if upload.at else ".")
    return ui.page(
        f"Upload {upload.number}",
        ui.finding(
            f"{count(len(upload.files), 'file')}: {totals_in_words(upload.files)}.",
            f"{whose} Choose a stored file to see how it was read, or to read it again.",
        ),
        ui.card("Files", outcome_grid(study, upload.files, "logged-files"), beside=undo_link(upload)),
        beside=dcc.Link("All uploads", href=PATH),
    )


def layout(study: Study, query: Query) -> list[Any]:
    if (number := controls.whole_number(query, "upload")) is not None:
        return _one_upload(study, deleting.require_upload(study, number))
    uploads = deleting.uploads(study)
    if not uploads:
        words = "Each upload is listed here, so that it can be put right or undone."
        return ui.page("All uploads", ui.empty("inbox", "Nothing has been uploaded", words, ui.go("Upload", "/upload")))
    rows: list[list[Any]] = [
        [
            f"Upload {upload.number}",
            ui.moment(upload.at) if upload.at else "",
            uploaders.name_of(upload.uploader),
            upload.files[0].file,
            totals_in_words(upload.files),
        ]
        for upload in uploads
    ]
    table = Table(["Upload", "Stored", "By", "First file", "Files"], rows)
    links = [ui.address(PATH, upload=upload.number) for upload in uploads]
    columns: dict[str, dict[str, Any]] = {
        "Stored": {"minWidth": 170},
        "First file": {"flex": 2},
        "Files": {"flex": 3, **_WRAPPED},
    }
    return ui.page(
        "All uploads",
        ui.finding(
            f"{count(len(uploads), 'upload')}, latest first.", "Choose one to undo it, or to read a file again."
        ),
        ui.card(None, grid(table, "uploads", links, columns, saveable=False)),
        beside=dcc.Link("Back to the upload", href="/upload"),
    )

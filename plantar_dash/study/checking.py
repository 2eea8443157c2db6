"""Verifying the catalogue and every stored file."""

import hashlib
import sqlite3
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from plantar_dash.model.arrays import from_json
from plantar_dash.model.layouts import Layout
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.participant import Participant
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.study import recordings
from plantar_dash.study.corrections import Correction
from plantar_dash.study.store import Study

_TYPES: dict[str, type] = {
    **{"recordings": Entry, "layouts": Layout, "participants": Participant},
    **{"outcomes": Outcome, "corrections": Correction, "results": msgspec.Raw, "trials": msgspec.Raw},
}
_UNREADABLE = (OSError, ValueError, EOFError, KeyError, TypeError, NotImplementedError, zipfile.BadZipFile)


@dataclass(frozen=True)
class Checked:
    """`problems` name files by their place in the study, and never by a participant."""

    files: int
    problems: list[str]


def _catalogue_problems(study: Study) -> Iterator[str]:
    yield from (f"The catalogue is damaged: {text}" for (text,) in study.rows("PRAGMA integrity_check") if text != "ok")
    yield from (
        f"Row {row} of {table} refers to something missing."
        for table, row, *_ in study.rows("PRAGMA foreign_key_check")
    )
    for table, kind in _TYPES.items():
        for row, data in study.db.execute(f"SELECT rowid, data FROM {table}"):
            try:
                from_json(data, kind)
            except msgspec.DecodeError:
                yield f"Row {row} of {table} cannot be read."
    lacking = "SELECT id FROM recordings WHERE json_extract(data, '$.layout_key') NOT IN (SELECT key FROM layouts)"
    yield from (f"Recording {entry_id} has no layout." for (entry_id,) in study.rows(lacking))


def _is_whole(study: Study, path: Path, digest: str) -> bool:
    try:
        if path.parent == study.signals:  # Reading every array also verifies its checksum.
            return recordings.signal(study, int(path.stem)).digest() == digest
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == digest
    except _UNREADABLE:
        return False


def check(study: Study, progress: Progress) -> Checked:
    """Safe while others work: a file that they delete meanwhile is not reported."""
    try:
        problems, files = list(_catalogue_problems(study)), recordings.listed_files(study)
    except sqlite3.DatabaseError as error:
        return Checked(0, [f"The catalogue is damaged: {error}"])
    faulty = []
    for number, (path, digest) in enumerate(files.items()):
        progress(number / len(files), f"Checking file {number + 1:,} of {len(files):,}")
        if not _is_whole(study, path, digest):
            faulty.append(path)
    still_listed = recordings.listed_files(study) if faulty else {}
    problems += [
        f"{path.relative_to(study.folder).as_posix()} is {'damaged' if path.exists() else 'missing'}."
        for path in faulty
        if path in still_listed
    ]
    return Checked(len(files), problems)

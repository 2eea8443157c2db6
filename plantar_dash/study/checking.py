"""Verifying the catalogue and every stored file."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from plantar_dash.model.arrays import from_json
from plantar_dash.model.clinic import Event, Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.participant import Participant
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.study import recordings, samples, stored_files
from plantar_dash.study.corrections import Correction
from plantar_dash.study.fittings import Choices
from plantar_dash.study.store import Study

_TYPES: dict[str, type] = {
    **{"recordings": Entry, "layouts": Layout, "participants": Participant},
    **{"sites": Site, "events": Event, "fittings": Choices},
    **{"outcomes": Outcome, "corrections": Correction, "results": msgspec.Raw, "trials": msgspec.Raw},
}
_ROWS_AT_ONCE = 50


@dataclass(frozen=True)
class Checked:
    """`problems` and `repaired` name files by their place in the study, and never by a participant."""

    files: int
    problems: list[str]
    repaired: list[str]


def _data_of(study: Study, table: str) -> Iterator[tuple[int, str]]:
    """A few rows at a time, since nobody can commit while a query runs."""
    order = f"ORDER BY rowid LIMIT {_ROWS_AT_ONCE}"
    last_row = 0
    while rows := study.rows(f"SELECT rowid, data FROM {table} WHERE rowid > ? {order}", last_row):
        yield from rows
        last_row = rows[-1][0]


def _catalogue_problems(study: Study) -> Iterator[str]:
    yield from (f"The catalogue is damaged: {text}" for (text,) in study.rows("PRAGMA integrity_check") if text != "ok")
    yield from (
        f"Row {row} of {table} refers to something missing."
        for table, row, *_ in study.rows("PRAGMA foreign_key_check")
    )
    for table, kind in _TYPES.items():
        for row, data in _data_of(study, table):
            try:
                from_json(data, kind)
            except msgspec.DecodeError:
                yield f"Row {row} of {table} cannot be read."
    lacking = "SELECT id FROM recordings WHERE json_extract(data, '$.layout_key') NOT IN (SELECT key FROM layouts)"
    yield from (f"Recording {entry_id} has no layout." for (entry_id,) in study.rows(lacking))


def catalogue_problems(study: Study) -> list[str]:
    try:
        return list(_catalogue_problems(study))
    except sqlite3.DatabaseError as error:
        return [f"The catalogue is damaged: {error}"]


def is_whole(study: Study, path: Path, digest: str) -> bool:
    if path.parent == study.signals:
        return samples.is_whole(study, int(path.stem), digest)
    return stored_files.is_whole_original(study, digest)


def _rebuild(study: Study, path: Path, digest: str) -> bool:
    if path.parent != study.signals:
        return False
    with suppress(Refused):
        recordings.samples_of(study, int(path.stem))
    return is_whole(study, path, digest)


def check(study: Study, progress: Progress) -> Checked:
    """Rebuilds damaged samples. Safe while others work: a file that they delete meanwhile is not reported."""
    if problems := catalogue_problems(study):
        return Checked(0, problems, [])
    files = stored_files.listed_files(study)
    faulty = []
    repaired = []
    for number, (path, digest) in enumerate(files.items()):
        progress(number / len(files), f"Checking file {number + 1:,} of {len(files):,}")
        if is_whole(study, path, digest):
            continue
        if _rebuild(study, path, digest):
            repaired.append(study.place_of(path))
        else:
            faulty.append(path)
    for entry_id in samples.lost_ids(study):
        if stored_files.signal_path(study, entry_id) in files.keys() - faulty:  # Somebody has put the file back.
            samples.mark_found(study, entry_id)
    still_listed = stored_files.listed_files(study) if faulty else {}
    problems = [stored_files.fault_of(study, path) for path in faulty if path in still_listed]
    if unlisted := stored_files.unlisted_problem(study):
        problems.append(unlisted)
    return Checked(len(files), problems, repaired)

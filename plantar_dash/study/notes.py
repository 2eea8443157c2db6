"""Clinicians' dated notes on a participant."""

import re
from dataclasses import dataclass

from plantar_dash.study import audit
from plantar_dash.study.store import Study, now


@dataclass(frozen=True)
class Note:
    id: int
    at: str
    text: str


def of_participant(study: Study, key: str) -> list[Note]:
    """Latest first."""
    return [
        Note(*row) for row in study.rows("SELECT id, at, text FROM notes WHERE participant = ? ORDER BY id DESC", key)
    ]


def add(study: Study, key: str, text: str) -> None:
    with study.transaction():
        study.write("INSERT INTO notes VALUES (NULL, ?, ?, ?)", key, now(), text)
        audit.record(study, "note", "Added a note", [key])


def delete(study: Study, note_id: int) -> None:
    with study.transaction():
        for (key,) in study.rows("SELECT participant FROM notes WHERE id = ?", note_id):
            study.write("DELETE FROM notes WHERE id = ?", note_id)
            audit.record(study, "note", "Deleted a note", [key])


def erase(study: Study, keys: set[str], mention: re.Pattern[str], blank: str) -> None:
    for note_id, key, text in study.rows("SELECT id, participant, text FROM notes"):
        if key in keys:
            study.write("DELETE FROM notes WHERE id = ?", note_id)
        elif mention.search(text):
            study.write("UPDATE notes SET text = ? WHERE id = ?", mention.sub(blank, text), note_id)

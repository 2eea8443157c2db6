"""Clinicians' dated notes on a participant."""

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
        study.write("INSERT INTO notes (participant, at, text) VALUES (?, ?, ?)", key, now(), text)
        audit.record(study, "note", "Added a note", [key])


def delete(study: Study, note_id: int) -> None:
    with study.transaction():
        for (key,) in study.rows("SELECT participant FROM notes WHERE id = ?", note_id):
            study.write("DELETE FROM notes WHERE id = ?", note_id)
            audit.record(study, "note", "Deleted a note", [key])

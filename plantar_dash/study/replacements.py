"""Whose a replaced recording was, and what they were called. Its corrections and results outlive it."""

from collections.abc import Iterable
from dataclasses import dataclass

from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Replaced:
    recording: int
    key: str
    name: str


def add(study: Study, entry_id: int, key: str, names: Iterable[str]) -> None:
    study.db.executemany("INSERT INTO replaced VALUES (?, ?, ?)", [(entry_id, key, name) for name in names])


def listed(study: Study) -> list[Replaced]:
    """Oldest first."""
    return [Replaced(*row) for row in study.rows("SELECT recording, participant, name FROM replaced ORDER BY rowid")]


def delete(study: Study, replaced: Replaced) -> None:
    study.write("DELETE FROM replaced WHERE recording = ? AND name = ?", replaced.recording, replaced.name)

"""The audit trail: who did what, and when.

A line's words hold only counts, numbers and the names of fields. The participants whom it concerns are listed beside
it, so that erasing them leaves the line and nothing of theirs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.study.store import Study, now

Action = Literal[
    "import",
    "correction",
    "export",
    "erasure",
    "note",
    "analysis",
    "account",
    "login",
    "backup",
    "history",
    "settings",
    "fitting",
]


@dataclass(frozen=True)
class AuditLine:
    """A None among `participants` has been erased."""

    id: int
    at: str
    who: str
    action: Action
    words: str
    participants: list[str | None]


def record(study: Study, action: Action, words: str, participants: Iterable[str] = (), who: str = "") -> int:
    with study.transaction():
        line = study.write("INSERT INTO audit VALUES (NULL, ?, ?, ?, '')", now(), who or ACTOR.get().name, action)
        amend(study, line, words, participants)
    return line


def amend(study: Study, line: int, words: str, more_participants: Iterable[str]) -> None:
    """For work that is committed in parts."""
    study.write("UPDATE audit SET words = ? WHERE id = ?", words, line)
    study.db.executemany("INSERT OR IGNORE INTO audit_subjects VALUES (?, ?)", [(line, k) for k in more_participants])


def lines(study: Study, most: int = -1, before: int | None = None, about: set[str] | None = None) -> list[AuditLine]:
    """Latest first. With `about`, only those that concern a participant with one of these keys."""
    listed = "SELECT json_group_array(participant) FROM audit_subjects WHERE line = id"
    theirs = "SELECT line FROM audit_subjects WHERE participant IN (SELECT value FROM json_each(?3))"
    wanted = f"(?1 IS NULL OR id < ?1) AND (?3 IS NULL OR id IN ({theirs}))"
    query = f"SELECT *, ({listed}) FROM audit WHERE {wanted} ORDER BY id DESC LIMIT ?2"
    sought = None if about is None else to_json(sorted(about))
    return [
        AuditLine(number, at, who, action, words, from_json(keys, list[str | None]))
        for number, at, who, action, words, keys in study.rows(query, before, most, sought)
    ]


def subjects(study: Study) -> set[str]:
    return {key for (key,) in study.rows("SELECT DISTINCT participant FROM audit_subjects") if key}


def erase(study: Study, keys: set[str]) -> None:
    theirs = "participant IN (SELECT value FROM json_each(?))"
    study.write(f"UPDATE audit_subjects SET participant = NULL WHERE {theirs}", to_json(sorted(keys)))

"""Cached measures of single trials, read a few at a time.

A row holds numbers of one recording alone and is deleted with it, so nothing of an erased person stays behind.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from plantar_dash.model.arrays import to_json
from plantar_dash.study.memory import MemoryStudy
from plantar_dash.study.store import Study

_OF_THESE = "settings = ? AND recording IN (SELECT value FROM json_each(?))"


def _current(study: Study, column: str, key: str, bases: Mapping[int, str]) -> dict[int, Any]:
    rows = study.rows(f"SELECT recording, basis, {column} FROM features WHERE {_OF_THESE}", key, to_json(list(bases)))
    found = {entry_id: value for entry_id, basis, value in rows if bases[entry_id] == basis}
    if isinstance(study, MemoryStudy) and study.features_from and len(found) < len(bases):
        return _current(study.features_from, column, key, bases) | found
    return found


def cached_ids(study: Study, key: str, bases: Mapping[int, str]) -> set[int]:
    """`bases` has, by each recording's id, a fingerprint of what its row must have been computed from."""
    return set(_current(study, "NULL", key, bases))


def read(study: Study, key: str, bases: Mapping[int, str]) -> dict[int, str]:
    return _current(study, "data", key, bases)


def write(study: Study, rows: Iterable[tuple[str, int, str, str]]) -> None:
    """Each is a key, a recording's id, a basis and the data. That of a recording that has gone meanwhile is dropped."""
    with study.transaction():
        study.db.executemany(
            "INSERT OR REPLACE INTO features SELECT ?1, id, ?3, ?4 FROM recordings WHERE id = ?2", rows
        )

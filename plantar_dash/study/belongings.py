"""Rows that staff record of a person, and how they stay with that person when the ID changes."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import Field, replace
from typing import Any, ClassVar, Protocol, TypeVar

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.participant import participant_key
from plantar_dash.study import lines, participants
from plantar_dash.study.store import Study

# Each has the columns `id`, `participant` and `former`.
TABLES = ("sites", "events", "fittings", "seen_findings", "notes")


class Owned(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def id(self) -> int: ...

    @property
    def key(self) -> str: ...


Record = TypeVar("Record", bound=Owned)


def recorded_keys(study: Study) -> dict[str, str]:
    """From a sheet's key to that of the recordings, as from 7 to 007."""
    rows = participants.rows_by_key(study, lines.keys(study))
    return {participant_key(person.id): key for key, person in rows.items()}


def by_participant(study: Study, table: str, record_type: type[Record]) -> dict[str, list[Record]]:
    rows = study.rows(f"SELECT id, participant, data FROM {table} ORDER BY id")
    joined = study.until_changed("recorded keys", lambda: recorded_keys(study)) if rows else {}
    found = defaultdict(list)
    for row_id, stored_key, data in rows:
        key = joined.get(stored_key, stored_key)
        found[key].append(replace(from_json(data, record_type), id=row_id, key=key))
    return dict(found)


def of_participant(study: Study, table: str, record_type: type[Record], key: str) -> list[Record]:
    """Everybody's recordings are read only if the table has this person's number under another spelling."""
    number = participants.number_of(key)
    others = study.rows(f"SELECT DISTINCT participant FROM {table} WHERE participant != ?", key)
    if any(participants.number_of(other) == number for (other,) in others):
        return by_participant(study, table, record_type).get(key, [])
    rows = study.rows(f"SELECT id, data FROM {table} WHERE participant = ? ORDER BY id", key)
    return [replace(from_json(data, record_type), id=row_id, key=key) for row_id, data in rows]


def insert(study: Study, table: str, record: Owned) -> int:
    """The key stays out of `data`, so that it is in one place only."""
    data = to_json(replace(record, id=0, key=""))
    return study.write(f"INSERT INTO {table} (participant, data) VALUES (?, ?)", record.key, data)


def delete(study: Study, table: str, row_id: int) -> str | None:
    """Returns whose it was, if it was still there."""
    rows = study.rows(f"SELECT participant FROM {table} WHERE id = ?", row_id)
    study.write(f"DELETE FROM {table} WHERE id = ?", row_id)
    return rows[0][0] if rows else None


def follow(study: Study, old_key: str, new_key: str) -> None:
    """After a recording has been filed under another ID.

    Once nobody is left under the old ID, its rows go along. Each keeps its former keys, so that undoing a merger takes
    back what came with it and nothing else.
    """
    if old_key == new_key:
        return
    is_gone = old_key not in participants.everyone(study)
    for table in TABLES:
        for row_id, stored in study.rows(f"SELECT id, former FROM {table} WHERE participant = ?", old_key):
            former = from_json(stored, list[str])
            if former[-1:] == [new_key]:
                former.pop()
            elif is_gone:
                former.append(old_key)
            else:
                continue
            study.write(
                f"UPDATE {table} SET participant = ?, former = ? WHERE id = ?", new_key, to_json(former), row_id
            )


def forget_former(study: Study, keys: Container[str]) -> None:
    """For an erasure: another person's row may once have been filed under the erased ID."""
    for table in TABLES:
        for row_id, stored in study.rows(f"SELECT id, former FROM {table} WHERE former != '[]'"):
            former = [key for key in from_json(stored, list[str]) if key not in keys]
            study.write(f"UPDATE {table} SET former = ? WHERE id = ?", to_json(former), row_id)

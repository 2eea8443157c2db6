"""Rows that staff record of a person, and how they stay with that person when the ID changes."""

from collections import defaultdict
from dataclasses import replace
from typing import TypeVar

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.clinic import Event, Site
from plantar_dash.model.participant import participant_key
from plantar_dash.study import participants, recordings
from plantar_dash.study.store import Study

Record = TypeVar("Record", Site, Event)


def _recorded_keys(study: Study) -> dict[str, str]:
    """From a sheet's key to that of the recordings, as from 7 to 007."""
    rows = participants.sheet_rows(study, recordings.entries(study, None))
    return {participant_key(person.id): key for key, person in rows.items()}


def by_participant(study: Study, table: str, record_type: type[Record]) -> dict[str, list[Record]]:
    rows = study.rows(f"SELECT id, participant, data FROM {table} ORDER BY id")
    recorded_keys = study.until_changed("recorded keys", lambda: _recorded_keys(study)) if rows else {}
    found = defaultdict(list)
    for row_id, stored_key, data in rows:
        key = recorded_keys.get(stored_key, stored_key)
        found[key].append(replace(from_json(data, record_type), id=row_id, key=key))
    return dict(found)


def insert(study: Study, table: str, record: Site | Event) -> int:
    """The key stays out of `data`, so that it is in one place only."""
    data = to_json(replace(record, id=0, key=""))
    return study.write(f"INSERT INTO {table} (participant, data) VALUES (?, ?)", record.key, data)


def delete(study: Study, table: str, row_id: int) -> str | None:
    """Returns whose it was, if it was still there."""
    rows = study.rows(f"SELECT participant FROM {table} WHERE id = ?", row_id)
    study.write(f"DELETE FROM {table} WHERE id = ?", row_id)
    return rows[0][0] if rows else None

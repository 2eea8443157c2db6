"""Corrections, kept beside what was imported, and the log through which each can be undone."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import participant_key
from plantar_dash.model.wording import listing
from plantar_dash.study import audit
from plantar_dash.study.store import Study, now

RECORDING, PARTICIPANT = "recording", "participant"


@dataclass(frozen=True)
class Change:
    """One field of one recording or participant. Values are JSON; None means as imported."""

    kind: str
    key: str
    field: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Correction:
    at: str
    words: str
    reason: str
    changes: list[Change]
    undone_at: str | None = None
    id: int = 0
    by: str = ""


def edits(study: Study, kind: str) -> dict[str, dict[str, Any]]:
    """The corrected fields in force, by key."""
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, field, value in study.rows("SELECT key, field, value FROM edits WHERE kind = ? ORDER BY field", kind):
        found[key][field] = msgspec.json.decode(value)
    return dict(found)


def _current(study: Study, kind: str, key: str, field: str) -> str | None:
    rows = study.rows("SELECT value FROM edits WHERE kind = ? AND key = ? AND field = ?", kind, key, field)
    return rows[0][0] if rows else None


def _set(study: Study, change: Change, value: str | None) -> None:
    place = (change.kind, change.key, change.field)
    study.write("DELETE FROM edits WHERE kind = ? AND key = ? AND field = ?", *place)
    if value is not None:
        study.write("INSERT INTO edits VALUES (?, ?, ?, ?)", *place, value)


def _audit(study: Study, verb: str, changes: list[Change]) -> None:
    """Under whom each recording was imported, and under whom it has been filed before and after."""
    ids = list(dict.fromkeys(change.key for change in changes if change.kind == RECORDING))
    names = [change.key for change in changes if change.kind == PARTICIPANT]
    names += [key for one in ids for (key,) in study.rows("SELECT participant FROM recordings WHERE id = ?", one)]
    moved = [value for change in changes if change.field == "participant" for value in (change.before, change.after)]
    moved += [_current(study, RECORDING, one, "participant") for one in ids]
    names += [participant_key(msgspec.json.decode(value)) for value in moved if value]
    fields = listing(dict.fromkeys(change.field.replace("_", " ") for change in changes))
    audit.record(study, "correction", f"{verb} {fields}" + (f" of recording {listing(ids)}" if ids else ""), names)


def apply(study: Study, kind: str, fields_by_key: Mapping[Any, Mapping[str, Any]], words: str, reason: str) -> None:
    changes = [
        Change(kind, str(key), field, _current(study, kind, str(key), field), to_json(value))
        for key, fields in fields_by_key.items()
        for field, value in fields.items()
    ]
    correction = Correction(now(), words, reason, changes, by=ACTOR.get().name)
    with study.transaction():
        for change in changes:
            _set(study, change, change.after)
        study.write("INSERT INTO corrections VALUES (NULL, ?)", to_json(correction))
        _audit(study, "Changed", changes)


def log(study: Study) -> list[Correction]:
    """Latest first."""
    rows = study.rows("SELECT id, data FROM corrections ORDER BY id DESC")
    return [replace(from_json(data, Correction), id=correction_id) for correction_id, data in rows]


def undo(study: Study, correction_id: int) -> Correction:
    with study.transaction():
        found = next((one for one in log(study) if one.id == correction_id and not one.undone_at), None)
        if found is None:
            raise Refused("That correction has already been undone.")
        for change in found.changes:
            if _current(study, change.kind, change.key, change.field) != change.after:
                raise Refused("A later correction changed the same thing. Undo that one first.")
            _set(study, change, change.before)
        study.write("UPDATE corrections SET data = ? WHERE id = ?", to_json(replace(found, undone_at=now())), found.id)
        _audit(study, "Undid the change to", found.changes)
    return found


def erase(
    study: Study, keys: set[str], entry_ids: list[int], mention: re.Pattern[str], in_text: re.Pattern[str], blank: str
) -> None:
    """Drop the log's lines about these people and recordings, and blank their ID where others' corrections have it."""
    theirs = {(PARTICIPANT, key) for key in keys} | {(RECORDING, str(entry_id)) for entry_id in entry_ids}
    for one in log(study):
        moved = any(c.field == "participant" for c in one.changes) and mention.search(one.words)
        about_them = (named := mention.match(one.words)) and one.words.startswith((",", ":"), named.end())
        if (
            about_them
            or moved
            or in_text.search(to_json(one))
            or theirs & {(change.kind, change.key) for change in one.changes}
        ):
            study.write("DELETE FROM corrections WHERE id = ?", one.id)
    for kind, key, field, value in study.rows("SELECT kind, key, field, value FROM edits"):
        if (kind, key) in theirs:
            _set(study, Change(kind, key, field, None, None), None)
        elif (
            field != "participant"
            and (blanked := to_json(blanked_text(msgspec.json.decode(value), in_text, blank))) != value
        ):
            _set(study, Change(kind, key, field, None, None), blanked)


def blanked_text(value: Any, mention: re.Pattern[str], blank: str) -> Any:
    """JSON-like data with every match in its texts replaced."""
    if isinstance(value, dict):
        return {name: blanked_text(item, mention, blank) for name, item in value.items()}
    if isinstance(value, list):
        return [blanked_text(item, mention, blank) for item in value]
    return mention.sub(blank, value) if isinstance(value, str) else value

"""Corrections, kept beside what was imported, and the log through which each can be undone."""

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

RECORDING = "recording"
PARTICIPANT = "participant"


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
    """`words` begin with `subject`, the ID under which it was made. It is `lapsed` once its recordings are gone."""

    at: str
    words: str
    reason: str
    changes: list[Change]
    undone_at: str | None = None
    id: int = 0
    by: str = ""
    subject: str = ""
    lapsed: bool = False

    @property
    def in_force(self) -> bool:
        return not self.undone_at and not self.lapsed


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


def _audit_words(changes: list[Change], *, undone: bool) -> str:
    """Only the names of fields, since the trail outlasts an erasure."""
    recording_ids = list(dict.fromkeys(change.key for change in changes if change.kind == RECORDING))
    place = f" of recording {listing(recording_ids)}" if recording_ids else ""
    fields = dict.fromkeys(change.field.replace("_", " ") for change in changes)
    value = changes[0].before if undone else changes[0].after
    is_set = bool(value and msgspec.json.decode(value))
    if list(fields) == ["withdrawn"]:
        return "Stopped using a participant" if is_set else "Resumed using a participant"
    if list(fields) == ["excluded"]:
        return (
            f"Excluded recording {listing(recording_ids)}"
            if is_set
            else f"Included recording {listing(recording_ids)} again"
        )
    return f"{'Undid the change to' if undone else 'Changed'} {listing(fields)}{place}"


def _audit(study: Study, changes: list[Change], *, undone: bool) -> None:
    """Under whom each recording was imported, and under whom it has been filed before and after."""
    ids = list(dict.fromkeys(change.key for change in changes if change.kind == RECORDING))
    names = [change.key for change in changes if change.kind == PARTICIPANT]
    names += [key for one in ids for (key,) in study.rows("SELECT participant FROM recordings WHERE id = ?", one)]
    moved = [value for change in changes if change.field == "participant" for value in (change.before, change.after)]
    moved += [_current(study, RECORDING, one, "participant") for one in ids]
    names += [participant_key(msgspec.json.decode(value)) for value in moved if value]
    audit.record(study, "correction", _audit_words(changes, undone=undone), names)


def apply(
    study: Study, kind: str, fields_by_key: Mapping[Any, Mapping[str, Any]], *, subject: str, words: str, reason: str
) -> None:
    changes = [
        Change(kind, str(key), field, _current(study, kind, str(key), field), to_json(value))
        for key, fields in fields_by_key.items()
        for field, value in fields.items()
    ]
    correction = Correction(now(), words, reason, changes, by=ACTOR.get().name, subject=subject)
    with study.transaction():
        for change in changes:
            _set(study, change, change.after)
        study.write("INSERT INTO corrections VALUES (NULL, ?)", to_json(correction))
        _audit(study, changes, undone=False)


def _standing(changes: list[Change], recording_ids: set[str]) -> list[Change]:
    return [change for change in changes if change.kind == PARTICIPANT or change.key in recording_ids]


def _recording_ids(study: Study) -> set[str]:
    return {str(entry_id) for (entry_id,) in study.rows("SELECT id FROM recordings")}


def log(study: Study) -> list[Correction]:
    """Latest first."""
    recording_ids = _recording_ids(study)
    found = []
    for correction_id, data in study.rows("SELECT id, data FROM corrections ORDER BY id DESC"):
        correction = from_json(data, Correction)
        found.append(replace(correction, id=correction_id, lapsed=not _standing(correction.changes, recording_ids)))
    return found


def rewrite(study: Study, correction: Correction) -> None:
    study.write("UPDATE corrections SET data = ? WHERE id = ?", to_json(correction), correction.id)


def delete(study: Study, correction: Correction) -> None:
    study.write("DELETE FROM corrections WHERE id = ?", correction.id)


def undo(study: Study, correction_id: int) -> Correction:
    """Of a correction to several recordings, what remains is undone when one has been replaced."""
    with study.transaction():
        found = next((one for one in log(study) if one.id == correction_id and not one.undone_at), None)
        if found is None:
            raise Refused("That correction has already been undone.")
        if found.lapsed:
            raise Refused("That recording has been replaced, and its corrections ended with it.")
        changes = _standing(found.changes, _recording_ids(study))
        for change in changes:
            if _current(study, change.kind, change.key, change.field) != change.after:
                raise Refused("A later correction changed the same thing. Undo that one first.")
            _set(study, change, change.before)
        rewrite(study, replace(found, undone_at=now()))
        _audit(study, changes, undone=True)
    return found

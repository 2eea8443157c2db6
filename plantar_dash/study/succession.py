"""Handing what staff have said on to the recording or person that takes another's place, and removing in bulk."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import replace

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.study import belongings, corrections
from plantar_dash.study.fittings import Choices
from plantar_dash.study.store import Study

_AMONG = "IN (SELECT value FROM json_each(?))"


def pass_corrections(study: Study, kind: str, old_key: str, new_key: str, without: Container[str] = ()) -> None:
    """They can still be undone. The fields `without` stay behind, where their corrections lapse."""
    query = "SELECT field FROM edits WHERE kind = ? AND key = ?"
    for (field,) in study.rows(query, kind, old_key):
        if field not in without:
            move = "UPDATE OR REPLACE edits SET key = ? WHERE kind = ? AND key = ? AND field = ?"
            study.write(move, new_key, kind, old_key, field)
    for number, data in study.rows("SELECT id, data FROM corrections WHERE instr(data, ?)", to_json(old_key)):
        correction = from_json(data, corrections.Correction)
        changes = [
            replace(one, key=new_key) if (one.kind, one.key) == (kind, old_key) and one.field not in without else one
            for one in correction.changes
        ]
        corrections.rewrite(study, replace(correction, id=number, changes=changes))


def pass_fittings(study: Study, old_id: int, new_id: int, *, with_apertures: bool) -> None:
    for row_id, data in study.rows("SELECT id, data FROM fittings"):
        stored = from_json(data, Choices)
        apertures = [
            replace(one, recording=new_id) if one.recording == old_id and with_apertures else one
            for one in stored.apertures
        ]
        before, after = (new_id if chosen == old_id else chosen for chosen in (stored.before, stored.after))
        wanted = replace(stored, before=before, after=after, apertures=tuple(apertures))
        if wanted != stored:
            study.write("UPDATE fittings SET data = ? WHERE id = ?", to_json(wanted), row_id)


def remove_recordings(study: Study, entry_ids: Collection[int]) -> None:
    """With the layouts that no other uses, and the checks that they were in. Their files stay."""
    ids = to_json(list(entry_ids))
    study.write(f"DELETE FROM recordings WHERE id {_AMONG}", ids)
    study.write(f"DELETE FROM edits WHERE kind = ? AND CAST(key AS INTEGER) {_AMONG}", corrections.RECORDING, ids)
    study.write("DELETE FROM layouts WHERE key NOT IN (SELECT json_extract(data, '$.layout_key') FROM recordings)")
    study.write(f"DELETE FROM checks WHERE EXISTS (SELECT 1 FROM json_each(recording_ids) WHERE value {_AMONG})", ids)


def set_answers(study: Study, sha256: str, answers: Mapping[str, str]) -> None:
    study.write("UPDATE recordings SET answers = ? WHERE file = ?", to_json(answers), sha256)


def set_contents(study: Study, sha256: str, file_format: str, listed_people: Iterable[str]) -> None:
    study.write("UPDATE files SET format = ? WHERE sha256 = ?", file_format, sha256)
    study.write("DELETE FROM sheet_people WHERE file = ?", sha256)
    study.db.executemany("INSERT OR IGNORE INTO sheet_people VALUES (?, ?)", [(sha256, key) for key in listed_people])


def keys_with_records(study: Study) -> set[str]:
    """Those of whom staff have recorded something, or whose rows a stored file has."""
    keys = set(corrections.edits(study, corrections.PARTICIPANT))
    for table in (*belongings.TABLES, "sheet_people"):
        keys |= {key for (key,) in study.rows(f"SELECT DISTINCT participant FROM {table}")}
    return keys

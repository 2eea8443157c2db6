"""Catalogue lines from before labels had a time of day. They lack the field, where later lines have at least null."""

from plantar_dash.model.arrays import from_json
from plantar_dash.model.recording import Entry
from plantar_dash.study.store import Study

_DATE = "json_extract(data, '$.label.date')"
_TRIAL = "json_extract(data, '$.label.session', '$.label.trial', '$.label.footwear')"
_UNTIMED = f"""
SELECT file, json_set(data, '$.id', id) FROM recordings
WHERE json_type(data, '$.label.time') IS NULL
AND coalesce(json_extract(data, '$.kind'), 'pressure') = 'pressure'
AND (participant, {_DATE}) IN (
    SELECT participant, {_DATE} FROM recordings GROUP BY 1, 2 HAVING count(DISTINCT {_TRIAL}) > 1
)
"""


def untimed(study: Study) -> list[tuple[str, Entry]]:
    """Those that share their day with another trial of the person, each with its file's hash."""
    return [(sha256, from_json(data, Entry)) for sha256, data in study.rows(_UNTIMED)]


def set_time(study: Study, entry_id: int, time: str | None) -> None:
    study.write("UPDATE recordings SET data = json_set(data, '$.label.time', ?) WHERE id = ?", time, entry_id)

"""The set of recordings that a saved result can be used for, and which result a study before format 3 used."""

import sqlite3
from dataclasses import dataclass, field

from plantar_dash.model.arrays import from_json
from plantar_dash.model.recording import RecordingSet


@dataclass(frozen=True)
class _Selection:
    set: RecordingSet | None = None


@dataclass(frozen=True)
class _Signal:
    quantity: str = "pressure"


@dataclass(frozen=True)
class _Request:
    """The fields of any analysis's request that matter here."""

    selection: _Selection = field(default_factory=_Selection)
    preprocessing: _Signal = field(default_factory=_Signal)


def set_of(request_json: str) -> RecordingSet | None:
    return from_json(request_json, _Request).selection.set


def suits_participants(request_json: str) -> bool:
    """Profiles of an insole's temperatures say nothing of the load that a participant's page shows."""
    return from_json(request_json, _Request).preprocessing.quantity == "pressure"


def free_name(db: sqlite3.Connection, result_id: int) -> str:
    """For a result that is put in use without a name."""
    name = f"Analysis {result_id}"
    while db.execute("SELECT 1 FROM reference_names WHERE name = ?", [name]).fetchall():
        name += " (2)"
    return name


# Each row is a result, its row among the names if it has one, and its request. The one that was used comes first.
_EARLIER_PREFERENCE = """
WITH named AS (
    SELECT result, rowid AS line, request, max(version) FROM reference_names WHERE kind = :kind GROUP BY name
), unnamed AS (
    SELECT id AS result, NULL AS line, request FROM results
    WHERE kind = :kind AND id NOT IN (SELECT result FROM reference_names WHERE result IS NOT NULL)
), withdrawn AS (
    SELECT result FROM result_sources JOIN edits ON key = source
    WHERE kind = 'participant' AND field = 'withdrawn' AND value = 'true'
), candidates AS (
    SELECT *, result IS NULL OR result IN withdrawn AS is_withdrawn
    FROM (SELECT result, line, request FROM named UNION ALL SELECT * FROM unnamed)
)
SELECT result, line, candidates.request FROM candidates LEFT JOIN results ON id = result
WHERE line IS NOT NULL OR NOT is_withdrawn
ORDER BY is_withdrawn, line IS NULL, CASE :kind WHEN 'profiles' THEN line END DESC, run_at DESC, id DESC
"""


def mark_in_older_study(db: sqlite3.Connection) -> None:
    """Version 0.2.0 used the last saved result of each set or, where none was saved, the last one that was run."""
    for kind in ("profiles", "gait", "thermal"):
        marked = set()
        for result_id, line, request in db.execute(_EARLIER_PREFERENCE, {"kind": kind}).fetchall():
            if set_of(request) in marked or not suits_participants(request):
                continue
            marked.add(set_of(request))
            if line is None:
                db.execute(
                    "INSERT INTO reference_names (name, version, result, request, kind, in_use) "
                    "VALUES (?, 1, ?, ?, ?, 1)",
                    [free_name(db, result_id), result_id, request, kind],
                )
            else:
                db.execute("UPDATE reference_names SET in_use = 1 WHERE rowid = ?", [line])

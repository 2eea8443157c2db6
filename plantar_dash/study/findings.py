"""What the rules last made of each person, and which findings staff have seen."""

from collections.abc import Iterable
from dataclasses import dataclass

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import to_json
from plantar_dash.study import audit
from plantar_dash.study.store import Study, now

_RECORDING_GONE = "EXISTS (SELECT 1 FROM json_each({}) WHERE value NOT IN (SELECT id FROM recordings))"


@dataclass(frozen=True)
class Seen:
    """`mark` stands for one finding on one state of a person's data, and `topic` for its kind and foot."""

    mark: str
    key: str
    topic: str
    at: str
    who: str
    note: str


def checks(study: Study, keys: Iterable[str]) -> dict[tuple[str, str], tuple[str, str]]:
    """By participant key and subject: the fingerprint of what was checked, and the outcome."""
    rows = study.rows(
        "SELECT participant, subject, basis, data FROM checks WHERE participant IN (SELECT value FROM json_each(?))",
        to_json(list(keys)),
    )
    return {(key, subject): (basis, data) for key, subject, basis, data in rows}


def keep_checks(study: Study, rows: Iterable[tuple[str, str, str, str, str]]) -> None:
    """Each is a key, a subject, the recordings' ids, a basis and the data. Nothing erased meanwhile comes back."""
    with study.transaction():
        study.db.executemany(
            f"INSERT OR REPLACE INTO checks SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT {_RECORDING_GONE.format('?3')}", rows
        )


def erase(study: Study, key: str) -> None:
    """Call once their recordings are gone. One of those may have been checked while filed under somebody else."""
    study.write(f"DELETE FROM checks WHERE participant = ? OR {_RECORDING_GONE.format('recording_ids')}", key)
    study.write("DELETE FROM seen_findings WHERE participant = ?", key)


def seen(study: Study) -> list[Seen]:
    """Earliest first."""
    query = "SELECT mark, participant, topic, at, who, text FROM seen_findings ORDER BY id"
    return [Seen(*row) for row in study.rows(query)]


def mark_seen(study: Study, mark: str, key: str, topic: str, note: str) -> None:
    with study.transaction():
        insert = "INSERT INTO seen_findings (mark, participant, topic, at, who, text) VALUES (?, ?, ?, ?, ?, ?)"
        study.write(insert, mark, key, topic, now(), ACTOR.get().name, note)
        audit.record(study, "note", "Marked a finding as seen", [key])


def reopen(study: Study, mark: str, key: str) -> None:
    with study.transaction():
        if study.rows("SELECT 1 FROM seen_findings WHERE mark = ?", mark):
            study.write("DELETE FROM seen_findings WHERE mark = ?", mark)
            audit.record(study, "note", "Reopened a finding", [key])

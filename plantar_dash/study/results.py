"""Stored results, each with its settings, program version and a fingerprint of its inputs."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from plantar_dash import __version__
from plantar_dash.model.actor import ACTOR
from plantar_dash.model.arrays import Floats, from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.flow import Flow, FlowRow
from plantar_dash.model.recording import Entry
from plantar_dash.study import columns, disk, lines, recordings, volunteers
from plantar_dash.study.renaming import Renaming
from plantar_dash.study.store import Study, now

T = TypeVar("T")
_LARGE_CHARACTERS = 500_000


@dataclass(frozen=True)
class Stored:
    """A result's catalogue line. `name` and `version` are those of the reference it is. `request` is JSON."""

    id: int
    kind: str
    name: str | None
    version: int | None
    run_at: str
    program_version: str
    request: str
    fingerprint: str
    summary: str
    method_version: int

    @property
    def title(self) -> str:
        if self.name is None:
            return f"Analysis {self.id}"
        return self.name if self.version == 1 else f"{self.name} (version {self.version})"


@dataclass(frozen=True)
class Key:
    """What makes two results the same. `request` is JSON, and `fingerprint` is of the data."""

    kind: str
    method_version: int
    request: str
    fingerprint: str


def _stored(study: Study, condition: str, *parameters: object) -> list[Stored]:
    named = "SELECT result, name, version, max(rowid) FROM reference_names GROUP BY result"
    fields = "id, kind, name, version, run_at, program_version, request, fingerprint, summary, method_version"
    query = f"SELECT {fields} FROM results LEFT JOIN ({named}) ON result = id WHERE {condition}"
    own = f"(SELECT at FROM runs WHERE result = id AND who = ?{len(parameters) + 1})"
    rows = study.rows(f"{query} ORDER BY {own} DESC, run_at DESC, id DESC", *parameters, ACTOR.get().owner)
    return [Stored(*row) for row in rows]


def listed(study: Study, kind: str) -> list[Stored]:
    """Latest first, but the actor's own before everybody else's."""
    return _stored(study, "kind = ?", kind)


def get(study: Study, kind: str | None, result_id: int) -> Stored | None:
    """With no `kind`, of any."""
    found = _stored(study, "(?1 IS NULL OR kind = ?1) AND id = ?2", kind, result_id)
    return found[0] if found else None


def own_latest(study: Study, kind: str) -> Stored | None:
    """The one that the actor ran last."""
    found = listed(study, kind)
    return found[0] if found and is_own(study, found[0].id) else None


def own_last_run_s(study: Study, kind: str) -> float:
    """When the actor last ran such an analysis, in seconds since the epoch; 0 for never."""
    query = "SELECT max(at) FROM runs JOIN results ON result = id WHERE kind = ? AND who = ?"
    ((at,),) = study.rows(query, kind, ACTOR.get().owner)
    return datetime.fromisoformat(at).timestamp() if at else 0.0


def identical(study: Study, key: Key) -> Stored | None:
    same = "kind = ? AND method_version = ? AND request = ? AND fingerprint = ? AND program_version = ?"
    found = _stored(study, same, key.kind, key.method_version, key.request, key.fingerprint, __version__)
    return found[0] if found else None


def _note_run(study: Study, result_id: int) -> None:
    study.write(
        "INSERT OR REPLACE INTO runs SELECT id, ?, ? FROM results WHERE id = ?", ACTOR.get().owner, now(), result_id
    )


def reuse(study: Study, key: Key) -> int | None:
    """The id of an identical earlier run, which becomes the latest."""
    if stored := identical(study, key):
        with study.transaction():
            study.write("UPDATE results SET run_at = ? WHERE id = ?", now(), stored.id)
            _note_run(study, stored.id)
    return stored.id if stored else None


def add(study: Study, key: Key, summary: str, result: Any, sources: Iterable[str]) -> int:
    """`sources` name every person and recording that the result rests on, so that it can be erased with them."""
    with study.transaction():
        result_id = study.write(
            "INSERT INTO results (kind, run_at, program_version, request, fingerprint, summary, data, method_version) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            key.kind,
            now(),
            __version__,
            key.request,
            key.fingerprint,
            summary,
            to_json(result),
            key.method_version,
        )
        study.db.executemany("INSERT INTO result_sources VALUES (?, ?)", [(result_id, name) for name in sources])
        used = "SELECT source FROM result_sources WHERE result = ? AND source GLOB 'recording [0-9]*'"
        if study.rows(f"{used} AND CAST(substr(source, 11) AS INTEGER) NOT IN (SELECT id FROM recordings)", result_id):
            raise Refused("A recording was replaced or erased while this ran. Run it again.")
        _note_run(study, result_id)
    return result_id


def complete(study: Study, result_id: int, summary: str, result: Any) -> None:
    """Add a later stage to a result; its request and inputs are the same."""
    study.write("UPDATE results SET summary = ?, data = ? WHERE id = ?", summary, to_json(result), result_id)


def keep_flow(study: Study, result_id: int, flow: Flow) -> None:
    study.write("UPDATE results SET flow = ?1 WHERE id = ?2 AND flow != ?1", to_json(flow), result_id)


def flow(study: Study, result_id: int) -> Flow:
    """As it was when the result was last run. Results of versions before 0.3.0 have none."""
    rows = study.rows("SELECT flow FROM results WHERE id = ?", result_id)
    return from_json(rows[0][0], list[FlowRow]) if rows else []


def _renamed_entries(study: Study) -> list[Entry]:
    if not study.rows("SELECT 1 FROM edits WHERE field IN ('participant', 'session', 'trial') LIMIT 1"):
        return []
    return study.until_changed("renamed", lambda: [one for one in recordings.entries(study, None) if one.is_renamed])


def _as_shown_today(study: Study, result_id: int, data: str, result_type: type[T]) -> T:
    """A large one stays in memory, since decoding it takes longer than all the rest of a page."""
    renamed = _renamed_entries(study)

    def decoded() -> T:
        result = from_json(columns.without_hidden(study, data), result_type)
        return Renaming(recordings.entries(study, None)).applied_to(result) if renamed else result

    if len(data) < _LARGE_CHARACTERS:
        return decoded()
    gone = set(people_in(study, result_id)) - lines.by_person(study).keys() if renamed else set()
    inputs = (result_type, data, columns.hidden_keys(study), renamed, gone)
    return study.kept.recent("results", result_id, inputs, decoded)


def _with_todays_volunteers(study: Study, result: Any) -> Any:
    """Who the volunteers are orders and words a result's groups, and changes none of its numbers."""
    if not hasattr(result, "chosen_volunteers"):
        return result
    chosen = volunteers.chosen(study)
    return result if chosen == result.chosen_volunteers else replace(result, chosen_volunteers=chosen)


def load(study: Study, kind: str, result_id: int, result_type: type[T]) -> T:
    """Threads may share it, so never alter it."""
    for (data,) in study.rows("SELECT data FROM results WHERE kind = ? AND id = ?", kind, result_id):
        return cast(T, _with_todays_volunteers(study, _as_shown_today(study, result_id, data, result_type)))
    raise Refused("This analysis has been deleted. Choose another, or run it again.")


def recording_source(entry_id: int) -> str:
    return f"recording {entry_id}"


def resting_on(study: Study, sources: Iterable[str]) -> list[Stored]:
    """Results that were computed from any of these people or recordings."""
    query = "SELECT result FROM result_sources WHERE source IN (SELECT value FROM json_each(?))"
    return _stored(study, f"id IN ({query})", to_json(sorted(sources)))


def is_own(study: Study, result_id: int) -> bool:
    who = ACTOR.get().owner
    return not who or bool(study.rows("SELECT 1 FROM runs WHERE result = ? AND who = ?", result_id, who))


def people_in(study: Study, result_id: int) -> list[str]:
    query = "SELECT source FROM result_sources WHERE result = ? AND source NOT GLOB 'recording [0-9]*'"
    return [key for (key,) in study.rows(query, result_id)]


def recordings_in(study: Study, result_id: int) -> set[int]:
    query = "SELECT source FROM result_sources WHERE result = ? AND source GLOB 'recording [0-9]*'"
    numbers = (source.removeprefix("recording ") for (source,) in study.rows(query, result_id))
    return {int(number) for number in numbers if number.isdecimal()}


def rests_on_any(study: Study, result_id: int, sources: list[str]) -> bool:
    query = "SELECT 1 FROM result_sources WHERE result = ? AND source IN (SELECT value FROM json_each(?))"
    return bool(study.rows(query, result_id, to_json(sources)))


def delete(study: Study, result_id: int) -> None:
    study.write("DELETE FROM results WHERE id = ?", result_id)


def _array_path(study: Study, result_id: int) -> Path:
    return study.arrays / f"{result_id}.npy"


def has_array(study: Study, key: Key) -> bool:
    """Backups leave arrays out, so the catalogue's line alone does not tell."""
    stored = identical(study, key)
    return stored is not None and _array_path(study, stored.id).exists()


def array(study: Study, key: Key, sources: Iterable[str], compute: Callable[[], Floats]) -> Floats:
    """A large intermediate result, computed once. It is erased like any other, and replaced when its inputs change."""
    if stored := identical(study, key):
        with suppress(OSError, ValueError, EOFError):
            return np.load(_array_path(study, stored.id))
    values = compute()
    with study.transaction():
        study.write("DELETE FROM results WHERE kind = ? AND request = ?", key.kind, key.request)
        result_id = add(study, key, summary="", result=None, sources=sources)
        with study.atomic_file(_array_path(study, result_id)) as stream:
            np.save(stream, values)
    delete_unlisted_arrays(study)
    return values


def delete_unlisted_arrays(study: Study) -> None:
    with study.transaction():
        listed = {_array_path(study, result_id) for (result_id,) in study.rows("SELECT id FROM results")}
        for path in set(study.arrays.glob("*")) - listed:
            disk.delete(path)

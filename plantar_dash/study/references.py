"""Names under which analyses are frozen as references, and which of them participants are compared with.

Saving under a name again makes a new version. Per analysis and set of recordings, at most one reference is in use.
"""

from dataclasses import dataclass

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import RecordingSet
from plantar_dash.study import audit, results
from plantar_dash.study.reference_sets import free_name, set_of, suits_participants
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Reference:
    """`result` is None once a member has been erased. `request` is JSON, kept so that it can be rebuilt."""

    name: str
    version: int
    result: int | None
    request: str

    @property
    def set(self) -> RecordingSet | None:
        return set_of(self.request)


def latest_versions(study: Study, kind: str) -> list[Reference]:
    """In the order of their names."""
    columns = "name, max(version), result, request"
    query = f"SELECT {columns} FROM reference_names WHERE kind = ? GROUP BY name ORDER BY name"
    return [Reference(*row) for row in study.rows(query, kind)]


def in_use(study: Study, kind: str) -> list[Reference]:
    """One per set of recordings, the first saved first. A withdrawn one keeps its place until it is rebuilt."""
    query = "SELECT name, version, result, request FROM reference_names WHERE kind = ? AND in_use ORDER BY rowid"
    return [Reference(*row) for row in study.rows(query, kind)]


def in_use_for(study: Study, kind: str, recording_set: RecordingSet | None) -> Reference | None:
    return next((reference for reference in in_use(study, kind) if reference.set == recording_set), None)


def is_in_use(study: Study, result_id: int) -> bool:
    return bool(study.rows("SELECT 1 FROM reference_names WHERE result = ? AND in_use", result_id))


def _stored(study: Study, result_id: int) -> Stored:
    stored = results.get(study, None, result_id)
    if stored is None:
        raise Refused("This analysis has been deleted. Choose another, or run it again.")
    return stored


def _require_addition(study: Study, stored: Stored, name: str | None) -> None:
    """A viewer may add a name, but not change what the clinic's names stand for."""
    if ACTOR.get().may_act_as("staff"):
        return
    if stored.name:
        raise Refused("Only staff can rename or remove a saved analysis. Nothing was changed.")
    if study.rows("SELECT 1 FROM reference_names WHERE name = ?", name):
        raise Refused(f"“{name}” is taken, and only staff can replace it. Choose another name.")


def _mark(study: Study, stored: Stored, name: str) -> None:
    if earlier := in_use_for(study, stored.kind, set_of(stored.request)):
        unmark = "UPDATE reference_names SET in_use = 0 WHERE name = ? AND version = ?"
        study.write(unmark, earlier.name, earlier.version)
    study.write("UPDATE reference_names SET in_use = 1 WHERE name = ? AND result = ?", name, stored.id)


def _put_in_use(study: Study, stored: Stored, name: str) -> None:
    is_a_change = not is_in_use(study, stored.id)
    _mark(study, stored, name)
    if is_a_change:
        audit.record(study, "analysis", f"Put analysis {stored.id} in use for participants")


def _add_version(study: Study, stored: Stored, name: str) -> None:
    ((version,),) = study.rows("SELECT coalesce(max(version), 0) + 1 FROM reference_names WHERE name = ?", name)
    ((was_in_use,),) = study.rows(
        "SELECT count(*) FROM reference_names WHERE name = ? AND result = ? AND in_use", name, stored.id
    )
    # Its other names stay: a script that saves a second one must not lose the first.
    study.write("DELETE FROM reference_names WHERE name = ? AND result = ?", name, stored.id)
    insert = "INSERT INTO reference_names (name, version, result, request, kind, in_use) VALUES (?, ?, ?, ?, ?, ?)"
    study.write(insert, name, version, stored.id, stored.request, stored.kind, was_in_use)
    audit.record(study, "analysis", f"Saved analysis {stored.id}")


def save(study: Study, result_id: int, name: str) -> None:
    """As the name's next version, which takes over from one that is in use for the same set of recordings."""
    with study.transaction():
        stored = _stored(study, result_id)
        if any(one.name == name and one.result == result_id for one in latest_versions(study, stored.kind)):
            return
        _require_addition(study, stored, name)
        used = in_use_for(study, stored.kind, set_of(stored.request))
        _add_version(study, stored, name)
        if used and used.name == name and suits_participants(stored.request):
            _put_in_use(study, stored, name)


def unsave(study: Study, result_id: int) -> None:
    """Takes all its names away, and so takes it out of use."""
    with study.transaction():
        stored = results.get(study, None, result_id)
        if stored is None or stored.name is None:
            return
        _require_addition(study, stored, None)
        if is_in_use(study, result_id):
            audit.record(study, "analysis", f"Took analysis {result_id} out of use for participants")
        study.write("DELETE FROM reference_names WHERE result = ?", result_id)
        audit.record(study, "analysis", f"Unsaved analysis {result_id}")


def rename(study: Study, result_id: int, name: str) -> None:
    """A name that somebody has typed, which may be empty. It never changes which result is in use."""
    with study.transaction():
        stored = _stored(study, result_id)
        if name == (stored.name or ""):
            return
        _require_addition(study, stored, name)
        was_in_use = is_in_use(study, result_id)
        if not name and was_in_use:
            raise Refused("This is in use for participants, so it needs a name. Nothing was changed.")
        if not name:
            unsave(study, result_id)
            return
        if study.rows("SELECT 1 FROM reference_names WHERE name = ? AND in_use AND result IS NOT ?", name, result_id):
            raise Refused(
                f"“{name}” is in use for participants. Choose another name, or first put this one in use instead."
            )
        study.write("DELETE FROM reference_names WHERE result = ? AND name = ?", result_id, stored.name)
        _add_version(study, stored, name)
        if was_in_use:
            _mark(study, stored, name)


def use(study: Study, result_id: int, name: str | None = None) -> None:
    """Compare participants with this result from now on. `name` says under which of its names."""
    if not ACTOR.get().may_act_as("staff"):
        raise Refused("Only staff can change what participants are compared with. Nothing was changed.")
    with study.transaction():
        stored = _stored(study, result_id)
        if not suits_participants(stored.request):
            raise Refused("Participants are placed by pressure, and these are profiles of temperature.")
        name = name or stored.name
        if name is None:
            name = free_name(study.db, result_id)
            _add_version(study, stored, name)
        _put_in_use(study, stored, name)

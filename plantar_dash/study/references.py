"""Names under which analyses are frozen as references. Saving under a name again makes a new version."""

from dataclasses import dataclass

from plantar_dash.model.actor import ACTOR
from plantar_dash.model.errors import Refused
from plantar_dash.study import audit
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Reference:
    """`result` is None once a member has been erased. `request` is JSON, kept so that it can be rebuilt."""

    name: str
    version: int
    result: int | None
    request: str


def latest_versions(study: Study, kind: str) -> list[Reference]:
    """The last one that staff saved comes first."""
    columns = "name, max(version), result, request"
    query = f"SELECT {columns} FROM reference_names WHERE kind = ? GROUP BY name ORDER BY rowid DESC"
    return [Reference(*row) for row in study.rows(query, kind)]


def in_use(study: Study, kind: str) -> list[Reference]:
    return latest_versions(study, kind)


def _require_addition(study: Study, result_id: int, name: str | None) -> None:
    """A viewer may add a name, but not change what the clinic's names stand for."""
    if study.rows("SELECT 1 FROM reference_names WHERE result = ?", result_id):
        raise Refused("Only staff can rename or remove a saved analysis. Nothing was changed.")
    if study.rows("SELECT 1 FROM reference_names WHERE name = ?", name):
        raise Refused(f"“{name}” is in use, and only staff can replace it. Choose another name.")


def save(study: Study, result_id: int, name: str | None) -> None:
    """With no name, the analysis stops being a reference."""
    with study.transaction():
        kinds = study.rows("SELECT kind FROM results WHERE id = ?", result_id)
        if not name and not study.rows("SELECT 1 FROM reference_names WHERE result = ?", result_id):
            return
        if any(
            (one.name, one.result) == (name, result_id) for (kind,) in kinds for one in latest_versions(study, kind)
        ):
            return
        is_staff = ACTOR.get().may_act_as("staff")
        if not is_staff:
            _require_addition(study, result_id, name)
        version = study.rows("SELECT coalesce(max(version), 0) + 1 FROM reference_names WHERE name = ?", name)[0][0]
        # Two names may share an analysis: a script that saves a second one must not lose the first.
        study.write("DELETE FROM reference_names WHERE result = ?1 AND (?2 IS NULL OR name = ?2)", result_id, name)
        if name:
            # Participants are placed against the last row by default, so a viewer's goes before all others.
            row = None if is_staff else study.rows("SELECT min(rowid) - 1 FROM reference_names")[0][0]
            columns = "rowid, name, version, result, request, kind"
            copied = "SELECT ?, ?, ?, id, request, kind FROM results WHERE id = ?"
            study.write(f"INSERT INTO reference_names ({columns}) {copied}", row, name, version, result_id)
        audit.record(study, "analysis", f"{'Saved' if name else 'Unsaved'} analysis {result_id}")

"""Names under which analyses are frozen as references. Saving under a name again makes a new version."""

import re
from dataclasses import dataclass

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
    """The last one saved comes first."""
    columns = "name, max(version), result, request"
    query = f"SELECT {columns} FROM reference_names WHERE kind = ? GROUP BY name ORDER BY rowid DESC"
    return [Reference(*row) for row in study.rows(query, kind)]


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
        version = study.rows("SELECT coalesce(max(version), 0) + 1 FROM reference_names WHERE name = ?", name)[0][0]
        # Two names may share an analysis: a script that saves a second one must not lose the first.
        study.write("DELETE FROM reference_names WHERE result = ?1 AND (?2 IS NULL OR name = ?2)", result_id, name)
        if name:
            copied = "SELECT ?, ?, id, request, kind FROM results WHERE id = ?"
            study.write(f"INSERT INTO reference_names {copied}", name, version, result_id)
        audit.record(study, "analysis", f"{'Saved' if name else 'Unsaved'} analysis {result_id}")


def erase(study: Study, mention: re.Pattern[str]) -> None:
    for (name,) in study.rows("SELECT DISTINCT name FROM reference_names"):
        if mention.search(name):
            study.write("DELETE FROM reference_names WHERE name = ?", name)

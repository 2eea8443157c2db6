"""Names under which analyses are frozen as reference profiles. Saving under a name again makes a new version."""

from dataclasses import dataclass

from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Reference:
    """`result` is None once a member has been erased. `request` is JSON, kept so that it can be rebuilt."""

    name: str
    version: int
    result: int | None
    request: str


def latest_versions(study: Study) -> list[Reference]:
    """The last one saved comes first."""
    query = "SELECT name, max(version), result, request FROM reference_names GROUP BY name ORDER BY rowid DESC"
    return [Reference(*row) for row in study.rows(query)]


def save(study: Study, result_id: int, name: str | None) -> None:
    """With no name, the analysis stops being a reference."""
    with study.transaction():
        if any((one.name, one.result) == (name, result_id) for one in latest_versions(study)):
            return
        version = study.rows("SELECT coalesce(max(version), 0) + 1 FROM reference_names WHERE name = ?", name)[0][0]
        # Two names may share an analysis: a script that saves a second one must not lose the first.
        study.write("DELETE FROM reference_names WHERE result = ?1 AND (?2 IS NULL OR name = ?2)", result_id, name)
        if name:
            study.write(
                "INSERT INTO reference_names SELECT ?, ?, id, request FROM results WHERE id = ?",
                name,
                version,
                result_id,
            )


def delete(study: Study, name: str) -> None:
    study.write("DELETE FROM reference_names WHERE name = ?", name)

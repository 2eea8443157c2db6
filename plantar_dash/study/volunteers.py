"""The study's setting of which group is the volunteers. It is in no fingerprint, so it outdates no result."""

from plantar_dash.study.store import Study

_FACT = "volunteers"


def chosen(study: Study) -> str | None:
    """A group's name or `NOBODY`; None where the groups' names decide."""
    rows = study.rows("SELECT value FROM facts WHERE name = ?", _FACT)
    return rows[0][0] if rows else None


def store(study: Study, choice: str | None) -> None:
    if choice is None:
        study.write("DELETE FROM facts WHERE name = ?", _FACT)
    else:
        study.write("INSERT OR REPLACE INTO facts VALUES (?, ?)", _FACT, choice)

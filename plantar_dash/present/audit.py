"""The audit trail as a table."""

from plantar_dash.model.wording import natural_order
from plantar_dash.present.table import Cell, Table
from plantar_dash.study import audit, participants
from plantar_dash.study.store import Study


def audit_table(
    study: Study,
    most: int = -1,
    before: int | None = None,
    most_names: int | None = None,
    about: set[str] | None = None,
) -> Table:
    """With `about`, only the lines of the participants with these keys, who are then named first."""
    ids = {key: person.id for key, person in participants.everyone(study).items()}

    def whom(keys: list[str | None]) -> str:
        sought = {ids.get(key, key) for key in about or ()}
        names = [ids.get(key, key) if key else "(erased)" for key in keys]
        names.sort(key=lambda name: (name not in sought, natural_order(name)))
        shown = ", ".join(names[:most_names])
        unshown = len(names) - len(names[:most_names])
        return f"{shown} and {unshown:,} more" if unshown else shown

    rows: list[list[Cell]] = [
        [line.id, line.at[:19].replace("T", " "), line.who, line.action, line.words, whom(line.participants)]
        for line in audit.lines(study, most, before, about)
    ]
    return Table(["Line", "When (UTC)", "Who", "Action", "What", "Participants"], rows)

"""The audit trail as a table."""

from plantar_dash.model.wording import natural_order
from plantar_dash.report.table import Cell, Table
from plantar_dash.study import audit, participants
from plantar_dash.study.store import Study


def audit_table(study: Study, most: int = -1, before: int | None = None, most_names: int | None = None) -> Table:
    ids = {key: person.id for key, person in participants.everyone(study).items()}

    def whom(keys: list[str | None]) -> str:
        names = sorted((ids.get(key, key) if key else "(erased)" for key in keys), key=natural_order)
        shown = names[:most_names]
        return ", ".join(shown) + f" and {len(names) - len(shown):,} more" * (shown != names)

    rows: list[list[Cell]] = [
        [line.id, line.at[:19].replace("T", " "), line.who, line.action, line.words, whom(line.participants)]
        for line in audit.lines(study, most, before)
    ]
    return Table(["Line", "When (UTC)", "Who", "Action", "What", "Participants"], rows)

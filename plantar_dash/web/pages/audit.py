"""The audit trail, for admins."""

from typing import Any

from plantar_dash.report.audit import audit_table
from plantar_dash.report.table import Table
from plantar_dash.study.store import Study
from plantar_dash.web.components import controls, tabs, ui
from plantar_dash.web.components.grid import grid

PATH, ROLE = "/admin", "admin"
_PER_PAGE = 500


def layout(study: Study, query: controls.Query) -> list[Any]:
    table = audit_table(study, _PER_PAGE, controls.whole_number(query, "before"), most_names=3)
    if not table.rows:
        words = "Imports, corrections, exports, erasures and logins are listed here, with who made them."
        return tabs.page(PATH, ui.empty("journal-text", "Nothing has happened yet", words))
    earlier = ui.go("Earlier", ui.address(PATH, before=table.rows[-1][0]), primary=False)
    widths = {
        "When (UTC)": {"minWidth": 165},
        "Who": {"minWidth": 140},
        "What": {"flex": 4},
        "Participants": {"flex": 3},
    }
    shown = grid(Table(table.columns[1:], [row[1:] for row in table.rows]), "audit", columns=widths, saveable=False)
    return tabs.page(
        PATH,
        ui.finding("Who did what, and when.", "Of an erased participant, only the fact that there was one remains."),
        ui.card(
            "Latest first",
            shown,
            beside=[
                earlier if len(table.rows) == _PER_PAGE else None,
                ui.download("All as CSV", "/download/audit.csv"),
            ],
        ),
    )

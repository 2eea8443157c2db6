"""The log of corrections, each with its undo."""

from typing import Any

from plantar_dash.model.wording import count
from plantar_dash.study import corrections
from plantar_dash.study.store import Study
from plantar_dash.ui import recording, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/participants/log"
_MOST_SHOWN = 200


def layout(study: Study, _query: Query) -> list[Any]:
    if not (log := corrections.log(study)):
        words = "Changes to a recording's label, a mask or a person's details are listed here, and can be undone."
        return tabs.page(
            PATH,
            ui.empty(
                "journal-check",
                "Nothing has been corrected",
                words,
                ui.go("See the sessions", "/participants/sessions"),
            ),
        )
    in_force = sum(one.in_force for one in log)
    older = ui.caption(f"These are the latest {_MOST_SHOWN}. Each recording and participant lists all of its own.")
    return tabs.page(
        PATH,
        ui.finding(f"{count(in_force, 'correction')} in force.", "The imported files are never changed."),
        ui.card(None, recording.log_table(log[:_MOST_SHOWN]), older if len(log) > _MOST_SHOWN else None),
    )

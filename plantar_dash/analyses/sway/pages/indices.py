"""The indices of every slot length, K and method that was run."""

from typing import Any

from plantar_dash.analyses.sway.documents import patterns as about
from plantar_dash.analyses.sway.finding import Sway, SwayRun
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.study.store import Study
from plantar_dash.ui import sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway/indices"


def layout(study: Study, query: Query) -> list[Any]:
    def content(result: Sway, run: SwayRun) -> list[Any]:
        best = result.runs[result.best]
        headline = f"Of the choices that were tried, the best fit is {about.plain_run_words(result, best)}."
        method = f"Taken together, the three indices favour {about.run_words(best)}."
        more = "To try other numbers, slot lengths or methods, tick them under Change the analysis."
        return [
            ui.finding(sections.explained(headline, method), more),
            sections.card(about.indices_section(result, run)),
        ]

    return frame.sway_page(study, query, PATH, content)

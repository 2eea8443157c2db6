"""The indices of every slot length, K and method that was run."""

from typing import Any

from plantar_dash.analyses.sway.documents import patterns as about
from plantar_dash.analyses.sway.finding import Sway, SwayRun
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.study.store import Study
from plantar_dash.ui import sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway/indices"
_RUNS_IN_PAPER = 24


def layout(study: Study, query: Query) -> list[Any]:
    def content(result: Sway, run: SwayRun) -> list[Any]:
        best = about.run_words(result.runs[result.best])
        more = "Tick more slot lengths or methods under Change the analysis for the paper's whole tables."
        is_whole = len(result.runs) >= _RUNS_IN_PAPER
        return [
            ui.finding(f"Taken together, the three indices favour {best}.", None if is_whole else more),
            sections.card(about.indices_section(result, run)),
        ]

    return frame.sway_page(study, query, PATH, content)

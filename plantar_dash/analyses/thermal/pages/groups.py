"""Temperature: the groups' thermograms side by side."""

from typing import Any

from plantar_dash.analyses.thermal.documents import groups as about
from plantar_dash.analyses.thermal.finding import Thermal, ThermalRequest
from plantar_dash.analyses.thermal.pages.frame import FRAME
from plantar_dash.contract import Opened
from plantar_dash.pipeline.roster import handles
from plantar_dash.study.store import Study
from plantar_dash.ui import results, sections, ui
from plantar_dash.ui.grid import grid
from plantar_dash.ui.navigation import Query

PATH = "/temperature"
_AVERAGED = "Each sole's median in its latest thermogram, averaged over people."


def layout(study: Study, query: Query) -> list[Any]:
    def content(opened: Opened[ThermalRequest, Thermal]) -> list[Any]:
        result = opened.result
        table, keys = about.people_table(result)
        links = [
            ui.address("/temperature/person", person=one, analysis=opened.stored.id)
            for one in map(handles(study), keys)
        ]
        *first, fit = map(sections.card, about.cohort_sections(result))
        return [
            ui.finding(sections.explained(about.headline(result), _AVERAGED), about.asymmetry_words(result)),
            *first,
            results.left_out_notice(result.left_out),
            ui.card("Each person", grid(table, "thermal-people-table", links)),
            fit,
        ]

    return FRAME.page(study, query, PATH, content)

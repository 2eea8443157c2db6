"""Temperature: the groups' thermograms side by side."""

from typing import Any

from dash import Dash

from plantar_dash.report import thermal as about
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web.components import controls, results, sections, thermal, ui
from plantar_dash.web.components.grid import grid
from plantar_dash.workflows.roster import handles
from plantar_dash.workflows.thermal import Thermal

PATH = "/temperature"


def layout(study: Study, query: controls.Query) -> list[Any]:
    def content(stored: Stored, result: Thermal) -> list[Any]:
        table, keys = about.people_table(result)
        links = [ui.address("/temperature/person", person=one, analysis=stored.id) for one in map(handles(study), keys)]
        *first, fit = map(sections.card, about.cohort_sections(result))
        return [
            ui.finding(about.headline(result), about.asymmetry_words(result)),
            *first,
            results.left_out_notice(result.left_out),
            ui.card("Each person", grid(table, "thermal-people-table", links)),
            fit,
        ]

    return thermal.thermal_page(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    thermal.register(app, study)

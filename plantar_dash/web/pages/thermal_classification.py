"""How well thermograms tell the study's groups apart, beside the majority and age."""

from typing import Any

from plantar_dash.report import thermal_classification as about
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web.components import companion, controls, sections, thermal, ui
from plantar_dash.workflows.thermal import Thermal

PATH = "/temperature/classification"


def layout(study: Study, query: controls.Query) -> list[Any]:
    def content(stored: Stored, result: Thermal) -> list[Any]:
        if isinstance(model := result.model, str):
            return [ui.finding("This analysis has no classifier.", model)]
        return [
            ui.finding(about.headline(model), about.age_words(model.found)),
            sections.card(about.best_section(model)),
            sections.card(about.all_section(model)),
            companion.saving(stored, "A saved model stays as it is, and scores later thermograms under A person."),
        ]

    return thermal.thermal_page(study, query, PATH, content)

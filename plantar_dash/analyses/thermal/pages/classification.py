"""How well thermograms tell the study's groups apart, beside the majority and age."""

from typing import Any

from plantar_dash.analyses.thermal.documents import classification as about
from plantar_dash.analyses.thermal.finding import Thermal, ThermalRequest
from plantar_dash.analyses.thermal.pages.frame import FRAME
from plantar_dash.contract import Opened
from plantar_dash.model.errors import Unavailable
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/temperature/classification"


def layout(study: Study, query: Query) -> list[Any]:
    def content(opened: Opened[ThermalRequest, Thermal]) -> list[Any]:
        model = opened.result.model
        if isinstance(model, Unavailable):
            return [ui.finding("This analysis has no classifier.", model.reason)]
        return [
            ui.finding(
                sections.explained(about.headline(model), about.evidence(model.found)),
                f"{about.accuracy_words(model.found)} {about.age_words(model.found)}",
            ),
            sections.card(about.best_section(model)),
            sections.card(about.all_section(model)),
            companion.saving(
                study, opened.stored, "The model in use stays as it is, and scores later thermograms under A person."
            ),
        ]

    return FRAME.page(study, query, PATH, content)

"""How well an SVM identifies a step's model, and whether steps tell the study's groups apart."""

from typing import Any

from dash import html

from plantar_dash.analyses.gait import document as about
from plantar_dash.analyses.gait.finding import Gait, GaitRequest
from plantar_dash.analyses.gait.pages.frame import FRAME
from plantar_dash.contract import Opened
from plantar_dash.study.store import Study
from plantar_dash.ui import companion, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/gait/identification"


def layout(study: Study, query: Query) -> list[Any]:
    def content(opened: Opened[GaitRequest, Gait]) -> list[Any]:
        result = opened.result
        both = [sections.card(part(result)) for part in (about.identification_section, about.groups_section)]
        return [
            ui.finding(about.agreement_words(result), about.NOT_DIAGNOSTIC),
            html.Div(both, className="columns"),
            companion.saving(
                study, opened.stored, "The model in use stays as it is, and places later steps under A person's steps."
            ),
        ]

    return FRAME.page(study, query, PATH, content)

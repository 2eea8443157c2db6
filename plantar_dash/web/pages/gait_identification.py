"""How well an SVM identifies a step's model, and whether steps tell the study's groups apart."""

from typing import Any

from dash import html

from plantar_dash.report import gait as about
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web.components import companion, controls, gait, sections, ui
from plantar_dash.workflows.gait import Gait

PATH = "/gait/identification"


def layout(study: Study, query: controls.Query) -> list[Any]:
    def content(stored: Stored, result: Gait) -> list[Any]:
        both = [sections.card(part(result)) for part in (about.identification_section, about.groups_section)]
        return [
            ui.finding(about.agreement_words(result), about.NOT_DIAGNOSTIC),
            html.Div(both, className="columns"),
            companion.saving(stored, "A saved model stays as it is, and places later steps under A person's steps."),
        ]

    return gait.gait_page(study, query, PATH, content)

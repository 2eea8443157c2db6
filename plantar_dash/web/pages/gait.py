"""Gait: the models of the centre-of-pressure line, and whose steps are in them."""

from typing import Any

from dash import Dash

from plantar_dash.report import gait as about
from plantar_dash.report import gait_people
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web.components import controls, gait, results, sections, ui
from plantar_dash.web.components.grid import grid
from plantar_dash.workflows.gait import Gait
from plantar_dash.workflows.roster import handles

PATH = "/gait"


def layout(study: Study, query: controls.Query) -> list[Any]:
    def content(stored: Stored, result: Gait) -> list[Any]:
        table, entries = gait_people.feet_table(result.sample.walkers, result.placed)
        handle_of = handles(study)
        links = [
            ui.address("/gait/steps", person=handle_of(entry.label.key), walk=f"visit-{entry.id}", analysis=stored.id)
            for entry in entries
        ]
        source = ui.caption(gait_people.source_words(result.placed))
        people = ui.card("Each person's steps, by visit", grid(table, "gait-feet-table", links), source)
        return [
            ui.finding(about.headline(result), about.firmness(result)),
            sections.card(about.models_section(result)),
            sections.card(about.composition_section(result)),
            results.left_out_notice(result.left_out),
            None if result.request.example else people,
        ]

    return gait.gait_page(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    gait.register(app, study)

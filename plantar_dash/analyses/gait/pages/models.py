"""Gait: the models of the centre-of-pressure line, and whose steps are in them."""

from typing import Any

from plantar_dash.analyses.gait import document as about
from plantar_dash.analyses.gait import people as gait_people
from plantar_dash.analyses.gait.finding import Gait, GaitRequest
from plantar_dash.analyses.gait.pages.frame import FRAME
from plantar_dash.contract import Opened
from plantar_dash.pipeline.roster import handles
from plantar_dash.study.store import Study
from plantar_dash.ui import results, sections, ui
from plantar_dash.ui.grid import grid
from plantar_dash.ui.navigation import Query

PATH = "/gait"


def layout(study: Study, query: Query) -> list[Any]:
    def content(opened: Opened[GaitRequest, Gait]) -> list[Any]:
        result = opened.result
        table, entries = gait_people.feet_table(result.sample.walkers, result.placed)
        handle_of = handles(study)
        links = [
            ui.address(
                "/gait/steps", person=handle_of(entry.label.key), walk=f"visit-{entry.id}", analysis=opened.stored.id
            )
            for entry in entries
        ]
        source = ui.caption(gait_people.source_words(result.placed))
        people = ui.card("Each person's steps, by visit", grid(table, "gait-feet-table", links), source)
        return [
            ui.finding(
                about.headline(result), sections.explained(about.firmness(result), about.firmness_evidence(result))
            ),
            sections.card(about.models_section(result)),
            sections.card(about.composition_section(result)),
            results.left_out_notice(result.left_out),
            None if result.request.example else people,
        ]

    return FRAME.page(study, query, PATH, content)

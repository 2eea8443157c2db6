"""Sway: each pattern's centre, who is in it, and each person's patterns over time."""

from typing import Any

from plantar_dash.analyses.sway.documents import patterns as about
from plantar_dash.analyses.sway.documents.trials import detail_columns
from plantar_dash.analyses.sway.finding import Sway, SwayRun
from plantar_dash.analyses.sway.pages import frame
from plantar_dash.study.store import Study
from plantar_dash.ui import results, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/sway"


def layout(study: Study, query: Query) -> list[Any]:
    def content(result: Sway, run: SwayRun) -> list[Any]:
        details = {heading: heading for heading in detail_columns(result.measured)}
        chosen = query["detail"] if query.get("detail") in details else next(iter(details), "")
        detail = ui.view_choice("detail", "Compare with", details, chosen) if details else None
        return [
            ui.finding(about.headline(result, run), about.steadiness(result, run)),
            sections.card(about.centres_section(result, run, query), frame.part_choice(result, query)),
            sections.card(about.characteristics_section(result, run, query), detail),
            sections.card(about.over_time_section(result, run)),
            results.left_out_notice(result.left_out),
        ]

    return frame.sway_page(study, query, PATH, content)

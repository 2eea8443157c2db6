"""Sway: each pattern's centre, who is in it, and each person's patterns over time."""

from typing import Any

from dash import Dash

from plantar_dash.report import sway as about
from plantar_dash.report.sway_trials import detail_columns
from plantar_dash.study.store import Study
from plantar_dash.web.components import controls, results, sections, sway, ui
from plantar_dash.workflows.sway import Run, Sway

PATH = "/sway"


def layout(study: Study, query: controls.Query) -> list[Any]:
    def content(result: Sway, run: Run) -> list[Any]:
        details = {heading: heading for heading in detail_columns(result.measured)}
        chosen = query["detail"] if query.get("detail") in details else next(iter(details), "")
        detail = ui.view_choice("detail", "Compare with", details, chosen) if details else None
        return [
            ui.finding(about.headline(result, run), about.steadiness(result, run)),
            sections.card(about.centres_section(result, run, query), sway.part_choice(result, query)),
            sections.card(about.characteristics_section(result, run, query), detail),
            sections.card(about.over_time_section(result, run)),
            results.left_out_notice(result.left_out),
        ]

    return sway.sway_page(study, query, PATH, content)


def register(app: Dash, study: Study) -> None:
    sway.register(app, study)

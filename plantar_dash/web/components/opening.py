"""Buttons that run an analysis and then show it, and clicks on a foot that open its recording."""

from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, ctx, dcc, html

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.study.store import Study
from plantar_dash.web import jobs, roles
from plantar_dash.web.components import ui
from plantar_dash.workflows.jobs import OPEN
from plantar_dash.workflows.profiles import ProfileRequest, answer_at_once


def button(words: str, request: ProfileRequest, *, primary: bool = False) -> dbc.Button:
    """Needs `panel` on the same page."""
    look: dict[str, Any] = {} if primary else {"size": "sm", "outline": True, "color": "secondary"}
    label = [words, " ", ui.icon("arrow-right")]
    return dbc.Button(label, id={"open": to_json(request).encode().hex()}, className="text-nowrap", **look)


def panel(study: Study, then_show: str = "/profiles") -> html.Div:
    return html.Div([jobs.panel(study, OPEN), dcc.Store({"then-show": 0}, data=then_show)], className="floating")


def clickable_feet(name: str) -> dict[str, str]:
    """The id for a graph whose points carry a recording's id."""
    return {"feet": name}


def register(app: Dash, study: Study) -> None:
    @app.callback(Input({"open": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def run(_clicks: list[int | None]) -> None:
        if pressed := ui.clicked():
            request = from_json(bytes.fromhex(pressed["open"]).decode(), ProfileRequest)
            jobs.start(study, OPEN, request, answer_at_once(study, request))

    @app.callback(jobs.finished(OPEN), State({"then-show": ALL}, "data"), prevent_initial_call=True)
    @roles.viewer
    def show(ended: dict[str, Any], paths: list[str]) -> None:
        if ended["result"]:
            # The job's number makes the address new even where the page is already showing this analysis.
            ui.navigate(paths[0], analysis=ended["result"], run=ended.get("job"))

    @app.callback(Input({"feet": ALL}, "clickData"), State({"foot-query": ALL}, "data"), prevent_initial_call=True)
    @roles.viewer
    def open_foot(_clicks: list[Any], queries: list[dict[str, str]]) -> None:
        for click in (trigger["value"] for trigger in ctx.triggered if trigger["value"]):
            if isinstance(recording := click["points"][0].get("customdata"), int):
                ui.navigate("/preprocessing", recording=recording, **queries[0])

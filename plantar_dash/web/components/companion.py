"""The frame around a companion analysis: its settings, its job, its states and its downloads."""

from collections.abc import Callable, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, State, html

from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web import jobs
from plantar_dash.web.components import ui


def settings(study: Study, kind: str, words: str | None, fields: Sequence[Any], action: str) -> html.Div:
    """Folded away behind `words`, which describe the analysis that is shown; open where there is none."""
    run = html.Div(dbc.Button(action, id=f"run-{kind}"), className="field")
    summary = html.Summary(["Change the analysis", html.Span(words, className="caption ms-2")] if words else "Settings")
    form = html.Details(
        [summary, html.Div([*fields, run], className="toolbar")], open=not words, className="panel fold"
    )
    return html.Div([form, jobs.panel(study, kind)])


def downloads(stored: Stored, **view: Any) -> list[html.A]:
    """`view` has any settings of the page that the files should follow."""
    return [
        ui.download(words, ui.address(f"/download/{stored.id}/{name}", **view))
        for words, name in (("Report", "report.html"), ("Excel", "tables.xlsx"))
    ]


def register(app: Dash, study: Study, kind: str, states: Sequence[State], request_from: Callable[..., Any]) -> None:
    """The button of `settings` runs `request_from(*values of states)`, and the page then shows that result."""

    @app.callback(Input(f"run-{kind}", "n_clicks"), *states, prevent_initial_call=True)
    def run(_clicks: int, *values: Any) -> None:
        jobs.start(study, kind, request_from(*values))

    @app.callback(jobs.finished(kind), prevent_initial_call=True)
    def show(ended: dict[str, Any]) -> None:
        if ended["result"]:
            ui.refresh(analysis=ended["result"])

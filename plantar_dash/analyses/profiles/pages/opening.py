"""Clicks on a foot in a figure, which open its recording."""

from typing import Any

from dash import ALL, Dash, Input, State, ctx

from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, roles


def clickable_feet(name: str) -> dict[str, str]:
    """The id for a graph whose points carry a recording's id."""
    return {"feet": name}


def register(app: Dash, study: Study) -> None:
    @app.callback(Input({"feet": ALL}, "clickData"), State({"foot-query": ALL}, "data"), prevent_initial_call=True)
    @roles.viewer
    def open_foot(_clicks: list[Any], queries: list[dict[str, str]]) -> None:
        for click in (trigger["value"] for trigger in ctx.triggered if trigger["value"]):
            if isinstance(recording := click["points"][0].get("customdata"), int):
                addresses.navigate("/preprocessing", recording=recording, **queries[0])

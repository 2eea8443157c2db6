"""For somebody new to the demo: the three things most worth seeing."""

from typing import Any

from dash import ALL, Dash, Input, ctx, dcc, html, set_props
from flask import has_request_context, request

from plantar_dash.pipeline.roster import roster
from plantar_dash.study.store import Study
from plantar_dash.ui import roles, ui
from plantar_dash.web.demo_study import is_demo

_RELIEVED = "demo-p04"
# A cookie holds for every port, and the demo's may change from one start to the next.
_COOKIE = "plantar_dash_tour"
_YEAR_S = 365 * 24 * 3600


def line(study: Study) -> html.Div | None:
    if not is_demo(study) or (has_request_context() and _COOKIE in request.cookies):
        return None
    stops = {"the ways in which feet are loaded": "/profiles", "the study as slides": "/slides"}
    for member in roster(study):
        if member.key == _RELIEVED and member.recordings and not member.person.withdrawn:
            stops = {
                "an insole that relieves a hot spot": ui.address("/participants/fitting", person=member.handle)
            } | stops
    parts: list[Any] = [
        html.B("New here? See"),
        html.Ol([html.Li(dcc.Link(words, href=href)) for words, href in stops.items()]),
        html.Button(id={"tour": "dismiss"}, className="btn-close", **ui.attributes(aria_label="Dismiss these hints")),
    ]
    return html.Div(parts, id="tour", className="tour")


def register(app: Dash) -> None:
    @app.callback(Input({"tour": ALL}, "n_clicks"), prevent_initial_call=True)
    @roles.viewer
    def dismiss(_clicks: list[int | None]) -> None:
        if ui.clicked():
            ctx.response.set_cookie(_COOKIE, "seen", max_age=_YEAR_S, httponly=True, samesite="Lax")
            set_props("tour", {"hidden": True})

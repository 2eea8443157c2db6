"""The app factory: the shell with its sidebar, and the table of pages."""

import secrets
import time
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl

import dash_bootstrap_components as dbc
from dash import ALL, ClientsideFunction, Dash, Input, Output, ctx, dcc, html, set_props
from dash.exceptions import PreventUpdate
from flask import has_request_context

from plantar_dash.model.actor import ACTOR, LAUNCH_LINK
from plantar_dash.model.errors import Refused
from plantar_dash.study.store import Study
from plantar_dash.web import access, jobs, roles, routes
from plantar_dash.web.components import (
    analysis_form,
    basis,
    companion,
    controls,
    forms,
    grid,
    opening,
    recording,
    ui,
    withdrawn,
)
from plantar_dash.web.pages import (
    accounts,
    audit,
    clustering,
    correct,
    details,
    follow_up,
    gait,
    gait_identification,
    gait_steps,
    groups,
    log,
    mapping,
    markers,
    mask,
    methods,
    overview,
    participants,
    password,
    person,
    preprocessing,
    present,
    profiles,
    release,
    saved,
    sensor_groups,
    sensors,
    sessions,
    sway,
    sway_conditions,
    sway_differences,
    sway_indices,
    sway_trials,
    thermal,
    thermal_classification,
    thermal_outlines,
    thermal_person,
    trust,
    upload,
    warming,
    working,
)
from plantar_dash.workflows import uploads
from plantar_dash.workflows.progress import words_for

PAGES: dict[str, ModuleType] = {
    page.PATH: page
    for page in (
        *(overview, upload, mapping, markers),
        *(preprocessing, mask, correct),
        *(clustering, methods, groups, saved),
        *(profiles, trust, working, release),
        *(participants, sessions, log, person, follow_up, details, present),
        *(sensors, sensor_groups),
        *(audit, accounts, password),
        *(sway, sway_conditions, sway_differences, sway_indices, sway_trials),
        *(thermal, thermal_person, thermal_classification, thermal_outlines, warming),
        *(gait, gait_identification, gait_steps),
    )
}
roles.OF_PAGES.update({path: getattr(page, "ROLE", "viewer") for path, page in PAGES.items()})
_SIDEBAR = (
    ("Overview", "/", "house"),
    ("Upload", "/upload", "upload"),
    ("Preprocessing", "/preprocessing", "activity"),
    ("Clustering", "/clustering", "diagram-3"),
    ("Profiles", "/profiles", "person-standing"),
    ("Participants", "/participants", "people"),
    ("Sensors", "/sensors", "grid-3x3-gap"),
    ("Gait", "/gait", "person-walking"),
    ("Temperature", "/temperature", "thermometer-half"),
    ("Sway", "/sway", "arrows-move"),
    ("Admin", "/admin", "shield-lock"),
)


def _assets_folder() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "assets" if (package / "assets").is_dir() else package.parent / "assets"


def _who() -> html.Form:
    name = dcc.Link([ui.icon("person-circle"), ACTOR.get().name], href="/account")
    return html.Form([name, ui.small_button("Log out", "log-out")], action="/logout", method="post", className="who")


def _shell() -> html.Div:
    links = [
        dbc.NavLink([ui.icon(symbol), html.Span(name)], href=path, active="exact" if path == "/" else "partial")
        for name, path, symbol in _SIDEBAR
        if not has_request_context() or roles.may_open(path)
    ]
    sidebar = [
        dcc.Link([html.Img(src="/assets/logo.svg", alt=""), "Plantar Dash"], href="/", className="brand"),
        html.Nav(links, className="nav"),
        _who() if has_request_context() and ACTOR.get() != LAUNCH_LINK else None,
        html.P("Plantar Dash describes and compares. It does not diagnose.", className="disclaimer"),
    ]
    return html.Div(
        [
            html.A("Skip to the page", href="#page", className="visually-hidden-focusable skip"),
            html.Aside(sidebar, className="sidebar"),
            html.Main(id="page", tabIndex=-1),
            dbc.Toast(
                id="problem",
                header="That did not work",
                is_open=False,
                dismissable=True,
                class_name="problem",
            ),
            dbc.Toast(
                id="confirmation", is_open=False, duration=4000, class_name="problem done", header_class_name="d-none"
            ),
            dcc.Location("url", refresh="callback-nav"),
            *(
                dcc.Store(name)
                for name in ("address", "job-to-launch", "job-launched", "uploaded-batch", "refresh", "view")
            ),
        ],
        className="shell",
    )


def _show_problem(error: Exception) -> None:
    if not isinstance(error, PreventUpdate):
        set_props("problem", {"children": words_for(error), "is_open": True})


def _failed(path: str, error: Exception) -> list[Any]:
    """Leads to the start of the part that was asked for or, where that is what failed, to the overview."""
    title, start, _ = next(
        (one for one in _SIDEBAR[1:] if f"{path}/".startswith(f"{one[1]}/")), ("Plantar Dash", "/", "")
    )
    lost = start in ("/", path.rstrip("/")) or not roles.may_open(start)
    onwards = ui.go("Go to the overview", "/") if lost else ui.go(f"Go to {title}", start)
    return ui.page(title, ui.empty("question-circle", "This cannot be shown", words_for(error), onwards))


def render_page(study: Study, path: str, search: str) -> Any:
    page = PAGES.get(path.rstrip("/") or "/")
    try:
        if page is None:
            raise Refused("There is no page at this address.")
        roles.require(roles.OF_PAGES[page.PATH])
        return page.layout(study, dict(parse_qsl(search.lstrip("?"))))
    except Exception as error:
        return _failed(path, error)


def create_app(study: Study, token: str, hosts: Sequence[str] = ()) -> Dash:
    jobs.start_workers()
    uploads.delete_abandoned(study)
    app = Dash(
        __name__,
        title="Plantar Dash",
        update_title=None,
        assets_folder=str(_assets_folder()),
        external_stylesheets=routes.STYLE_SHEETS,
        suppress_callback_exceptions=True,
        background_callback_manager=jobs.JobManager(study),
        on_error=_show_problem,
        enable_mcp=False,
    )
    app.server.secret_key = secrets.token_hex(32)
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", '<link rel="icon" href="/assets/logo.svg"><!--{%favicon%}-->'
    )
    app.layout = _shell

    # The address bar, not dcc.Location, knows the view: controls write their settings there.
    app.clientside_callback(
        ClientsideFunction("plantar", "currentView"),
        Output("view", "data"),
        Input("url", "href"),
        Input("refresh", "data"),
    )

    @app.callback(Output("page", "children"), Input("view", "data"))
    @roles.viewer
    def route(view: dict[str, Any]) -> Any:
        forms.SETTLED.set(view.get("settled") or {})
        grid.SEARCHES.set(view.get("searches") or {})
        stamp = basis.drawn_now(study)
        # A new key makes React build the page afresh, rather than reuse the last page's controls.
        return html.Div([*render_page(study, view["path"], view["search"]), stamp], key=secrets.token_hex(4))

    app.clientside_callback(ClientsideFunction("plantar", "showAddress"), Input("address", "data"))

    @app.callback(Input({"view": ALL}, "value"), prevent_initial_call=True)
    @roles.viewer
    def change_view(_values: list[Any]) -> None:
        # Controls that have only just appeared fire too, all at once, and must not draw the page again.
        if len(ctx.triggered) == 1 and (control := ui.clicked()):
            ui.refresh(**{control["view"]: ctx.triggered[0]["value"]})

    @app.callback(Input({"search": ALL}, "value"), prevent_initial_call=True)
    @roles.viewer
    def search(_values: list[Any]) -> None:
        if len(ctx.triggered) == 1 and ctx.triggered_id:
            searches = {control["id"]["search"]: control.get("value") for control in ctx.inputs_list[0]}
            set_props("refresh", {"data": {"query": {}, "searches": searches, "at": time.time()}})

    jobs.register(app, study)
    controls.register(app)
    forms.register(app)
    analysis_form.register(app, study)
    companion.register_saving(app, study)
    withdrawn.register(app, study)
    opening.register(app, study)
    recording.register(app, study)
    for page in PAGES.values():
        if hasattr(page, "register"):
            page.register(app, study)
    dash_endpoints = set(app.server.view_functions)
    routes.add_routes(app.server, study, PAGES)
    access.protect(app, study, token, hosts, dash_endpoints)
    return app

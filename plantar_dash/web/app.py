"""The app factory: the shell with its sidebar, and drawing the page that the address names."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import dash_bootstrap_components as dbc
from dash import ALL, MATCH, ClientsideFunction, Dash, Input, Output, ctx, dcc, html, set_props
from dash.exceptions import PreventUpdate
from flask import has_request_context

from plantar_dash import analyses
from plantar_dash.model.actor import ACTOR, LAUNCH_LINK
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import uploads
from plantar_dash.pipeline.progress import words_for
from plantar_dash.study.store import Study
from plantar_dash.ui import (
    addresses,
    basis,
    companion,
    controls,
    forms,
    grid,
    jobs,
    navigation,
    recording,
    roles,
    tabs,
    ui,
    walk_drop,
    withdrawn,
)
from plantar_dash.web import access, routes, workers
from plantar_dash.web.site import GROUPS, PARTS, UPKEEP

navigation.PARTS[:] = PARTS
PAGES = navigation.pages()
_SIDEBAR = [part for part in PARTS if part.icon]
_STORES = ("view", "address-change", "address-shown", "job-to-launch", "job-launched", "uploaded-batch")
# Loaded early, since Plotly measures its labels only once.
_FONT = '<link rel="preload" href="/assets/fonts/inter-latin.woff2" as="font" type="font/woff2" crossorigin>'


def _assets_folder() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "assets" if (package / "assets").is_dir() else package.parent / "assets"


def _who() -> html.Form:
    name = dcc.Link([ui.icon("person-circle"), ACTOR.get().name], href="/account")
    return html.Form([name, ui.small_button("Log out", "log-out")], action="/logout", method="post", className="who")


def _links(parts: list[navigation.Part]) -> list[dbc.NavLink]:
    return [
        dbc.NavLink(
            [ui.icon(part.icon), html.Span(part.title)],
            href=part.path,
            active="exact" if part.path == "/" else "partial",
        )
        for part in parts
        if part.icon and (not has_request_context() or navigation.may_open(part.path))
    ]


def _group(title: str, parts: list[navigation.Part]) -> html.Div:
    heading = html.Span(title, className="nav-title", **ui.attributes(aria_hidden="true"))
    return html.Div([heading, *_links(parts)], className="nav-group", role="group", **ui.attributes(aria_label=title))


def _shell() -> html.Div:
    links = [_group(title, parts) for title, parts in GROUPS.items()]
    links.append(html.Div(_links(UPKEEP), className="nav-group upkeep"))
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
            *map(dcc.Store, _STORES),
        ],
        className="shell",
    )


def _show_problem(error: Exception) -> None:
    if not isinstance(error, PreventUpdate):
        set_props("problem", {"children": words_for(error), "is_open": True})


def _failed(path: str, error: Exception) -> list[Any]:
    """Leads to the start of the part that was asked for or, where that is what failed, to the overview."""
    part = next((one for one in _SIDEBAR[1:] if f"{path}/".startswith(f"{one.path}/")), None)
    title = part.title if part else "Plantar Dash"
    start = part.path if part else "/"
    lost = start in ("/", path.rstrip("/")) or not navigation.may_open(start)
    onwards = ui.go("Go to the overview", "/") if lost else ui.go(f"Go to {title}", start)
    return ui.page(title, ui.empty("question-circle", "This cannot be shown", words_for(error), onwards))


def render_page(study: Study, path: str, search: str) -> Any:
    page = PAGES.get(path.rstrip("/") or "/")
    try:
        if page is None:
            raise Refused("There is no page at this address.")
        roles.require(navigation.least_role(page))
        query = dict(parse_qsl(search.lstrip("?")))
        with tabs.following(query):
            return page.layout(study, query)
    except Exception as error:
        return _failed(path, error)


def create_app(study: Study, token: str, hosts: Sequence[str] = ()) -> Dash:
    workers.start_workers()
    uploads.delete_abandoned(study)
    app = Dash(
        __name__,
        title="Plantar Dash",
        update_title=None,
        assets_folder=str(_assets_folder()),
        external_stylesheets=routes.STYLE_SHEETS,
        suppress_callback_exceptions=True,
        background_callback_manager=workers.JobManager(study),
        on_error=_show_problem,
        enable_mcp=False,
    )
    app.server.secret_key = secrets.token_hex(32)
    app.index_string = app.index_string.replace("<html>", '<html lang="en">').replace(
        "{%favicon%}", f'<link rel="icon" href="/assets/logo.svg">{_FONT}<!--{{%favicon%}}-->'
    )
    app.layout = _shell

    # The address bar, not dcc.Location, knows the view. See assets/address.js.
    app.clientside_callback(ClientsideFunction("address", "follow"), Input("url", "href"))
    for function, store in (("change", "address-change"), ("show", "address-shown")):
        app.clientside_callback(
            ClientsideFunction("address", function), Input(store, "data"), prevent_initial_call=True
        )
    # Dash calls back for a component that has just appeared only if that is an output too.
    app.clientside_callback(
        ClientsideFunction("address", "pin"), Output({"pinned": MATCH}, "clear_data"), Input({"pinned": MATCH}, "data")
    )

    @app.callback(Output("page", "children"), Input("view", "data"), prevent_initial_call=True)
    @roles.viewer
    def route(view: dict[str, Any]) -> Any:
        forms.SETTLED.set(view.get("settled") or {})
        grid.SEARCHES.set(view.get("searches") or {})
        stamp = basis.drawn_now(study)
        # A new key makes React build the page afresh, rather than reuse the last page's controls.
        return html.Div([*render_page(study, view["path"], view["search"]), stamp], key=secrets.token_hex(4))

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
            addresses.search(searches)

    workers.register(app)
    jobs.register(app, study)
    controls.register(app)
    forms.register(app)
    companion.register_saving(app, study)
    withdrawn.register(app, study, analyses.by_name())
    recording.register(app, study)
    walk_drop.register(app, study)
    for part in PARTS:
        for register in part.callbacks:
            register(app, study)
    for page in PAGES.values():
        if hasattr(page, "register"):
            page.register(app, study)
    dash_endpoints = set(app.server.view_functions)
    routes.add_routes(app.server, study, PAGES)
    access.protect(app, study, token, hosts, dash_endpoints)
    return app

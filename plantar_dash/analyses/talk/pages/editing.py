"""The controls that change a talk's slides. Each change is a step in the browser's history, so Back undoes it."""

from typing import Any
from urllib.parse import parse_qsl

import dash_bootstrap_components as dbc
from dash import ALL, Dash, Input, State, ctx, html

from plantar_dash.analyses.talk.deck import Talk, keys_in, listed, with_added
from plantar_dash.analyses.talk.sources import case_name
from plantar_dash.model.errors import Refused
from plantar_dash.present.slides import Slide
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, roles, ui

KEYS = "slide-keys"
DROPPED = "slide-dropped"
ANALYSIS = "analysis"
SHOWN = "shown"
PRESSED = "pressed"
_STEPS = {"up": -1, "down": 1}


def button_id(action: Any, key: Any) -> dict[str, Any]:
    return {"slide-action": action, "slide": key}


def adder(kind: str, name: str, choices: dict[str, str]) -> html.Div | None:
    """A choice with its own button, since the arrow keys change a closed list's value."""
    if not choices:
        return None
    select = dbc.Select(ui.options(choices), id={"slide-source": kind}, placeholder="Choose…", size="sm")
    named = ui.attributes(aria_label=f"Add {name.lower()}")
    add = html.Button("Add", id={"add-slides": kind}, className="btn btn-outline-secondary btn-sm", **named)
    return html.Div([html.Label([name, select]), add])


def moved(keys: list[str], key: str, place: int) -> list[str]:
    others = [other for other in keys if other != key]
    others.insert(max(place, 0), key)
    return others


def _go_to(keys: list[str], shown: str | None, pressed: str | None = None) -> None:
    addresses.advance(slides=listed(keys_in(listed(keys))), **{SHOWN: shown, PRESSED: pressed})


def _add(keys: list[str], slides: list[Slide]) -> None:
    _go_to(with_added(keys, slides), slides[0].key, "show")


def _remove(keys: list[str], key: str) -> None:
    """The focus goes to the slide that takes its place."""
    others = [other for other in keys if other != key]
    neighbour = others[min(keys.index(key), len(others) - 1)] if others else None
    _go_to(others, neighbour, "remove")


def register(app: Dash, study: Study) -> None:
    shown = [State(KEYS, "data"), State("view", "data")]

    def talk_in(view: dict[str, Any]) -> Talk:
        return Talk(study, dict(parse_qsl(view["search"].lstrip("?"))))

    @app.callback(Input(button_id(ALL, ALL), "n_clicks"), *shown, prevent_initial_call=True)
    @roles.viewer
    def press(_clicks: list[int | None], keys: list[str], view: dict[str, Any]) -> None:
        if not (button := ui.clicked()):
            return
        action, key = button["slide-action"], button["slide"]
        if action == "add":
            _add(keys, [talk_in(view).slide(key)])
        elif action == "remove":
            _remove(keys, key)
        elif action in _STEPS:
            _go_to(moved(keys, key, keys.index(key) + _STEPS[action]), key, action)
        else:
            addresses.redraw({SHOWN: key, PRESSED: action})

    @app.callback(Input(DROPPED, "data"), State(KEYS, "data"), prevent_initial_call=True)
    @roles.viewer
    def drop(dropped: dict[str, Any] | None, keys: list[str]) -> None:
        if dropped:
            _go_to(moved(keys, dropped["slide"], dropped["place"]), dropped["slide"], "show")

    sources = State({"slide-source": ALL}, "value")

    @app.callback(Input({"add-slides": ALL}, "n_clicks"), sources, *shown, prevent_initial_call=True)
    @roles.viewer
    def add_source(_clicks: list[int | None], _values: list[str], keys: list[str], view: dict[str, Any]) -> None:
        if not (button := ui.clicked()):
            return
        kind = button["add-slides"]
        values = {select["id"]["slide-source"]: select.get("value") for select in ctx.states_list[0]}
        if not values[kind]:
            raise Refused("Choose from the list first, then press Add.")
        slides = talk_in(view).source(values[kind] if kind == ANALYSIS else case_name(kind, values[kind])).slides
        _add(keys, [slide for slide in slides if slide.kind == "finding" and not slide.appendix])

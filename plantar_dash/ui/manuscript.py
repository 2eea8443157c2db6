"""The way from a result to its Table 1, its methods paragraph and its Python call."""

from typing import Any
from urllib.parse import parse_qsl

from dash import ALL, Dash, Input, State, html

from plantar_dash import __version__
from plantar_dash.contract import AnyAnalysis, Opened
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.filtering.words import where_words
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.present.methods import MethodsText, paragraph
from plantar_dash.present.python_call import PythonCall, script
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, roles, ui

PATH = "/manuscript"
_LOOK = "btn btn-outline-secondary btn-sm"


def button(opened: Opened[Any, Any], words: str) -> html.Button:
    is_withdrawn = rests_on_withdrawn(opened.study, opened.stored.id)
    button_id = {"manuscript": opened.stored.id, "as": words}
    return html.Button([ui.icon("journal-text"), " ", words], id=button_id, disabled=is_withdrawn, className=_LOOK)


def copy_button(words: str, **source: str) -> html.Button:
    """assets/saving.js copies the text `data_copy`, or what the server has at `data_copy_from`."""
    return html.Button([ui.icon("clipboard"), " ", words], className=_LOOK, **ui.attributes(**source))


def copy_as_python(opened: Opened[Any, Any]) -> html.Button:
    return copy_button("Copy as Python", data_copy_from=f"/download/{opened.stored.id}/repeat.py")


def bar(analysis: AnyAnalysis, opened: Opened[Any, Any]) -> html.Section | None:
    """At the foot of every page of a result."""
    if rests_on_withdrawn(opened.study, opened.stored.id):
        return None
    buttons = [
        button(opened, "Table 1 and methods"),
        copy_as_python(opened) if analysis.has_python_call(opened) else None,
    ]
    return ui.card("For the manuscript", beside=buttons, className="manuscript-bar")


def unstored_card(study: Study, text: MethodsText, call: PythonCall) -> html.Section:
    """For a page that stores no result, and so is drawn again whenever its settings change."""
    selection = call.selection or Selection()
    words = paragraph(text, selection, where_words(study, selection.where), __version__)
    buttons = [
        copy_button("Copy the paragraph", data_copy=words),
        copy_button("Copy as Python", data_copy=script(study, call)),
    ]
    return ui.card("For the manuscript", ui.caption(words), beside=buttons)


def register(app: Dash) -> None:
    @app.callback(
        Input({"manuscript": ALL, "as": ALL}, "n_clicks"),
        State("url", "pathname"),
        State("url", "search"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def open_page(_clicks: list[int | None], path: str, search: str | None) -> None:
        """It takes the view along as it is now, since sliders change the address without drawing the page again."""
        if pressed := ui.clicked():
            view = {name: value for name, value in parse_qsl((search or "").lstrip("?")) if name not in ("job", "path")}
            addresses.navigate(PATH, **(view | {"analysis": pressed["manuscript"], "page": path}))

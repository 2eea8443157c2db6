"""Say which of a held file's markers lie on which part of the body."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, dcc, html

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES
from plantar_dash.model.sway import COM, JOINTS, SITES
from plantar_dash.model.wording import count, sentence_case
from plantar_dash.pipeline.mapping import HeldMarkers, held_markers
from plantar_dash.readers.sway.sites import to_answer
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, roles, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.web.pages import preview

PATH = "/upload/markers"
ROLE = "staff"
_TITLE = "Say where the markers are"
_NONE = ","  # No marker's name has a comma.
_PLACES = {
    COM: "If the system computed one",
    "shoulder": "Acromion",
    "hip": "A third of the way from the greater trochanter to the iliac spine, or the nearest marker",
    "knee": "Lateral epicondyle",
    "ankle": "Lateral malleolus",
    "toe": "Head of the fifth metatarsal",
}


def _choice(held: HeldMarkers, site: str) -> html.Label:
    guess = "+".join(held.guesses.get(site, (_NONE,)))
    names = {_NONE: "Not recorded"} | {name: name for name in held.names}
    names.setdefault(guess, "Between " + guess.replace("+", " and "))
    words = html.Span(sentence_case(site), className="visually-hidden")
    return html.Label([words, ui.choice({"site": site}, names, guess)], className="w-100 marker-choice")


def layout(study: Study, query: Query) -> list[Any]:
    held = held_markers(study, controls.whole_number(query, "file") or 0)
    titles = {part: [html.B(sentence_case(part)), ui.caption(place)] for part, place in _PLACES.items()}
    rows = [[titles[joint], *(_choice(held, f"{side} {joint}") for side in SIDES)] for joint in JOINTS]
    table = ui.table(["Site", "Left", "Right"], [*rows, [titles[COM], _choice(held, COM), ""]], text_columns=3)
    cards = [
        ui.card("Markers", html.Div(table, className="column-choices")),
        preview.card("markers", held.files[0], "save-markers"),
    ]
    others = f" and {count(len(held.files) - 1, 'more file')}" if len(held.files) > 1 else ""
    return ui.page(
        _TITLE,
        ui.finding(
            f"{held.files[0].file}{others}: {count(len(held.names), 'marker')}, not all with familiar names.",
            "Choose those that you have. With both ankles and a point above them, the body shows its own axes. "
            "Later files with these markers are read the same way.",
        ),
        html.Div(cards, className="columns wide-left align-items-start"),
        dcc.Store("markers-file", data=held.files[0].id),
        beside=dcc.Link("Back to the upload", href="/upload"),
    )


def _answer(ids: list[dict[str, str]], names: list[str]) -> str:
    chosen = {one["site"]: name for one, name in zip(ids, names, strict=True) if name != _NONE}
    if not (answer := to_answer({site: (chosen[site],) for site in SITES if site in chosen})):
        raise Refused("Choose at least one marker above the ankles.")
    return answer


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("markers-preview", "children"),
        Input("markers-show", "n_clicks"),
        Input({"site": ALL}, "value"),
        State({"site": ALL}, "id"),
        State("markers-file", "data"),
    )
    @roles.staff
    def show(_clicks: int, names: list[str], ids: list[dict[str, str]], outcome_id: int) -> Any:
        return preview.content(study, outcome_id, lambda: _answer(ids, names))

    @app.callback(
        Input("save-markers", "n_clicks"),
        State({"site": ALL}, "id"),
        State({"site": ALL}, "value"),
        State("markers-file", "data"),
        prevent_initial_call=True,
    )
    @roles.staff
    def save(_clicks: int, ids: list[dict[str, str]], names: list[str], outcome_id: int) -> None:
        preview.save(study, outcome_id, _answer(ids, names))

"""The feet that were found in a thermogram, and the clicks and loops that correct them."""

import re
from typing import Any

import dash_bootstrap_components as dbc
import numpy as np
from dash import Dash, Input, Output, Patch, State, dcc, html

from plantar_dash.analyses.thermal import outlining, thermograms
from plantar_dash.analyses.thermal.figures.outline import drag_mode, outline_map
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES, Entry, Side
from plantar_dash.numerics.soles.segmentation import Outline, corrected_feet, outlines
from plantar_dash.numerics.soles.shape import doubt_about
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.roster import handles
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, roles, tabs, ui
from plantar_dash.ui.navigation import Query

PATH = "/temperature/outlines"
_WHOLE: dict[str, bool] = {}
_TOOLS = {"click": "Click", "trim": "Trim", "draw": "Draw"}
_CORNER = re.compile(r"\s*(\d{1,5})[\s,]+(\d{1,5})\s*")


def _is_whole(study: Study, entry: Entry) -> bool:
    """The database's feet are known to be cut out. Any other image is read once to tell."""
    if entry.label.identity != "published" and entry.digest not in _WHOLE:
        _WHOLE[entry.digest] = not np.isnan(recordings.thermogram(study, entry.id).temperature_c).any()
    return _WHOLE.get(entry.digest, False)


def _is_listed(study: Study, entry: Entry, asked_for: int | None) -> bool:
    """A foot that came cut out needs checking only if it is in doubt."""
    return bool(entry.id == asked_for or entry.loops or entry.quality.flags or _is_whole(study, entry))


def _name(entry: Entry) -> str:
    when = f"{entry.label.date or f'session {entry.label.session}'} {entry.label.trial}".strip()
    name = ", ".join(filter(None, (entry.label.participant, when, entry.label.side)))
    if entry.quality.unusable:
        return f"{name} (no foot found)"
    return f"{name} (to check)" if entry.quality.flags else name


def _nothing_to_outline(*, has_thermograms: bool) -> html.Div:
    if has_thermograms:
        words = "Every thermogram in this study came with its foot already cut out."
        return ui.empty("check-circle", "No outlines to check", words, ui.go("See the feet", "/temperature/person"))
    words = "Upload a FLIR JPEG or a matrix of temperatures. Its feet are then outlined here for you to check."
    return ui.empty("thermometer-half", "No thermograms yet", words, ui.go("Upload thermograms", "/upload"))


def _finding(entry: Entry, image: Floats, found: list[Outline]) -> html.Div:
    if not found:
        remedy = "click on each of them" if roles.has("staff") else "staff can mark them"
        return ui.finding("No foot was found, so this image is left out.", f"If it shows feet, {remedy}.")
    if doubt := doubt_about(corrected_feet(image, entry)):
        remedy = "Choose Trim, and drag a loop" if roles.has("staff") else "Staff can draw a loop"
        return ui.finding(doubt, f"It gives no all-clear and no score. {remedy} round the sole alone.")
    headline = "Both feet were found." if len(found) == 2 else f"Only the {found[0].side} foot was found."
    return ui.finding(headline, "Check that each outline follows the sole, and that left and right are correct.")


def _origin(entry: Entry, side: Side) -> str:
    for loop in entry.loops:
        if loop.side == side:
            return "Trimmed" if loop.trims else "Drawn"
    return "Set by hand" if any(seed[0] == side for seed in entry.seeds) else "Automatic"


def _tools(query: Query, tool: str) -> list[Any]:
    side = "right" if query.get("side") == "right" else "left"
    sides = ui.switch("seed-side", {one: f"{one.title()} foot" for one in SIDES}, side)
    corners = dbc.Input(id="loop-corners", placeholder="170,10; 250,165", autocomplete="off")
    typed = ui.field(
        "Or type the loop's corners as x,y",
        corners,
        "Read them off the image's axes. Two corners make a box, and more make a polygon.",
    )
    return [
        ui.field("Correct the", sides, "Seen from below, toes up, a left foot's big toe is on the left."),
        ui.field(
            "Tool",
            ui.switch("loop-use", _TOOLS, tool),
            "Trim keeps what stands out from the background inside the loop. Draw takes all of it as the sole.",
        ),
        ui.caption(
            "Click in the middle of a sole to grow its outline. To trim or draw one, drag a loop round the sole. "
            "Changes are logged, and can be undone under ",
            dcc.Link("Corrections", href="/participants/log"),
            ".",
        ),
        typed,
        html.Div(ui.small_button("Save the loop", "save-loop"), className="mb-3"),
    ]


def _content(study: Study, entry: Entry, query: Query) -> list[Any]:
    try:
        image = thermograms.image_of(study, entry)
    except Refused as refusal:
        return [ui.finding("This image cannot be used.", str(refusal))]
    found = outlines(image, entry.label.side, entry.seeds, entry.loops)
    rows = [
        [one.side.title(), _origin(entry, one.side), f"{one.mask.sum():,}", f"{np.median(image[one.mask]):.1f}"]
        for one in found
    ]
    graph_id = "outline-map" if roles.has("staff") else None  # Without it, a click sets nothing off.
    tool = query.get("loop") or "click"
    tool = tool if tool in _TOOLS else "click"
    figure = outline_map(image, found, entry.seeds, takes_loops=tool != "click")
    picture = ui.graph(figure, "The thermogram with each foot's outline", graph_id)
    is_corrected = bool(entry.seeds or entry.loops)
    correction = ui.card(
        "Correct an outline" if roles.has("staff") else "The feet",
        ui.for_staff(_tools(query, tool)),
        ui.table(["Foot", "Outline", "Pixels", "Median (°C)"], rows, text_columns=2) if rows else None,
        beside=ui.for_staff(ui.small_button("Reset the seeds and loops", "reset-seeds", hidden=not is_corrected)),
    )
    cards = html.Div([ui.card("Outlines and seeds", picture), correction], className="columns wide-left")
    return [
        _finding(entry, image, found),
        cards,
        dcc.Store("outlined", data=entry.id),
        dcc.Store("seen", data=correcting.version_of(entry)),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    entries = recordings.entries(study, thermograms.KINDS)
    asked_for = controls.whole_number(query, "image")
    listed = {one.id: one for one in entries if _is_listed(study, one, asked_for)}
    if not listed:
        return tabs.page(PATH, _nothing_to_outline(has_thermograms=bool(entries)))
    handle_of = handles(study)
    own = [one for one in listed.values() if handle_of(one.label.key) == query.get("person")]
    first = max(own or listed.values(), key=lambda one: (bool(one.quality.unusable), bool(one.quality.flags)))
    entry = listed.get(asked_for or 0, first)
    chooser = ui.view_choice("image", "Image", {str(one.id): _name(one) for one in listed.values()}, str(entry.id))
    content = _content(study, entry, query)
    person = handle_of(entry.label.key)
    return tabs.page(PATH, html.Div(chooser, className="mb-3"), *content, synthetic=entry.set.synthetic, person=person)


def parse_corners(text: str) -> list[tuple[float, float]]:
    """`x,y; x,y` as rows and columns."""
    corners = [_CORNER.fullmatch(part) for part in text.strip("; ").split(";")]
    if not all(corners):
        raise Refused("Write each corner as x,y in whole numbers, with semicolons between them: 170,10; 250,165.")
    return [(int(corner[2]), int(corner[1])) for corner in corners if corner]


def register(app: Dash, study: Study) -> None:
    chosen = State("outlined", "data"), State("seen", "data")
    tools = State("seed-side", "value"), State("loop-use", "value")

    def save_loop(points: list[tuple[float, float]], side: Side, use: str, entry_id: int, seen: str) -> None:
        if side in SIDES:
            outlining.set_loop(study, entry_id, side, points, trims=use != "draw", seen=seen)
            ui.refresh(f"The {side} foot's outline is saved.", image=entry_id, side=side, loop=use)

    @app.callback(Output("outline-map", "figure"), Input("loop-use", "value"), prevent_initial_call=True)
    @roles.staff
    def choose_tool(tool: str) -> Patch:
        figure = Patch()
        figure["layout"]["dragmode"] = drag_mode(takes_loops=tool != "click")
        return figure

    @app.callback(Input("outline-map", "clickData"), *tools, *chosen, prevent_initial_call=True)
    @roles.staff
    def set_seed(click: dict[str, Any] | None, side: Side, use: str, entry_id: int, seen: str) -> None:
        if click and side in SIDES and use == "click":
            point = click["points"][0]
            outlining.set_seed(study, entry_id, side, (round(point["y"]), round(point["x"])), seen)
            ui.refresh(f"The {side} foot's seed is saved.", image=entry_id, side=side, loop=use)

    @app.callback(Input("outline-map", "selectedData"), *tools, *chosen, prevent_initial_call=True)
    @roles.staff
    def drag_loop(selection: dict[str, Any] | None, side: Side, use: str, entry_id: int, seen: str) -> None:
        if lasso := (selection or {}).get("lassoPoints"):
            save_loop(list(zip(lasso["y"], lasso["x"], strict=True)), side, use, entry_id, seen)

    typing = Input("save-loop", "n_clicks"), Input("loop-corners", "n_submit"), State("loop-corners", "value")

    @app.callback(*typing, *tools, *chosen, prevent_initial_call=True)
    @roles.staff
    def type_loop(
        _clicks: int, _submits: int, text: str | None, side: Side, use: str, entry_id: int, seen: str
    ) -> None:
        if ui.clicked():
            save_loop(parse_corners(text or ""), side, use, entry_id, seen)

    @app.callback(Input("reset-seeds", "n_clicks"), *chosen, prevent_initial_call=True)
    @roles.staff
    def reset(_clicks: int, entry_id: int, seen: str) -> None:
        outlining.reset(study, entry_id, seen)
        ui.refresh("The outlines are automatic again.", image=entry_id)

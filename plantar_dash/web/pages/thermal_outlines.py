"""The feet that were found in a whole thermogram, and the click that corrects a seed."""

from typing import Any

import numpy as np
from dash import Dash, Input, State, dcc, html

from plantar_dash.analysis.thermal.pose import FOOT_MISFIT, pose_of
from plantar_dash.analysis.thermal.segmentation import Outline, outlines
from plantar_dash.figures.thermal_outline import outline_map
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES, Entry, Side
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.web import roles
from plantar_dash.web.components import controls, tabs, ui
from plantar_dash.workflows import correcting, thermograms

PATH = "/temperature/outlines"
_WHOLE: dict[str, bool] = {}


def _image(study: Study, entry: Entry) -> Floats:
    return recordings.signal(study, entry.id).values.astype(float)


def _is_whole(study: Study, entry: Entry) -> bool:
    """The database's feet are known to be cut out. Any other image is read once to tell."""
    if entry.label.identity != "published" and entry.digest not in _WHOLE:
        _WHOLE[entry.digest] = not np.isnan(_image(study, entry)).any()
    return _WHOLE.get(entry.digest, False)


def _name(entry: Entry) -> str:
    when = f"{entry.label.date or f'session {entry.label.session}'} {entry.label.trial}".strip()
    return f"{entry.label.participant}, {when}" + " (no foot found)" * bool(entry.quality.unusable)


def _nothing_to_outline(*, has_thermograms: bool) -> html.Div:
    if has_thermograms:
        words = "Every thermogram in this study came with its foot already cut out."
        return ui.empty("check-circle", "No outlines to check", words, ui.go("See the feet", "/temperature/person"))
    words = "Upload a FLIR JPEG or a matrix of temperatures. Its feet are then outlined here for you to check."
    return ui.empty("thermometer-half", "No thermograms yet", words, ui.go("Upload thermograms", "/upload"))


def _finding(found: list[Outline]) -> html.Div:
    if not found:
        remedy = "click on each of them" if roles.has("staff") else "staff can mark them"
        return ui.finding("No foot was found, so this image is left out.", f"If it shows feet, {remedy}.")
    headline = "Both feet were found." if len(found) == 2 else f"Only the {found[0].side} foot was found."
    return ui.finding(headline, "Check that each outline follows the sole, and that left and right are correct.")


def _content(entry: Entry, image: Floats, side: str) -> list[Any]:
    found, by_hand = outlines(image, entry.label.side, entry.seeds), {seed[0] for seed in entry.seeds}
    rows = [
        [
            one.side.title(),
            "Set by hand" if one.side in by_hand else "Automatic",
            f"{one.mask.sum():,}",
            f"{np.median(image[one.mask]):.1f}",
        ]
        for one in found
    ]
    graph_id = "outline-map" if roles.has("staff") else None  # Without it, a click sets nothing off.
    picture = ui.graph(outline_map(image, found, entry.seeds), "The thermogram with each foot's outline", graph_id)
    chooser = ui.switch("seed-side", {s: f"{s.title()} foot" for s in SIDES}, side)
    how = ui.caption(
        "Click in the middle of the sole; the outline grows from there. Seen from below with the toes up, a "
        "left foot has its big toe on the left. Changes are logged, and can be undone under ",
        dcc.Link("Corrections", href="/participants/log"),
        ".",
    )
    correction = ui.card(
        "Correct a seed" if roles.has("staff") else "Seeds",
        ui.for_staff([ui.field("A click on the image marks the", chooser), how]),
        ui.table(["Foot", "Seed", "Pixels", "Median (°C)"], rows, text_columns=2) if rows else None,
        beside=ui.for_staff(ui.small_button("Reset the seeds", "reset-seeds", hidden=not entry.seeds)),
    )
    cards = html.Div([ui.card("Outlines and seeds", picture), correction], className="columns wide-left")
    return [
        _finding(found),
        cards,
        dcc.Store("outlined", data=entry.id),
        dcc.Store("seen", data=correcting.version_of(entry)),
    ]


def layout(study: Study, query: controls.Query) -> list[Any]:
    entries = recordings.entries(study, thermograms.KINDS)
    whole = {one.id: one for one in entries if _is_whole(study, one)}
    if not whole:
        return tabs.page(PATH, _nothing_to_outline(has_thermograms=bool(entries)))
    first = max(whole.values(), key=lambda one: bool(one.quality.unusable))
    entry = whole.get(controls.whole_number(query, "image") or 0, first)
    chooser = ui.view_choice("image", "Image", {str(one.id): _name(one) for one in whole.values()}, str(entry.id))
    content = _content(entry, _image(study, entry), "right" if query.get("side") == "right" else "left")
    return tabs.page(PATH, html.Div(chooser, className="mb-3"), *content, synthetic=entry.set.synthetic)


def register(app: Dash, study: Study) -> None:
    chosen = State("outlined", "data"), State("seen", "data")

    @app.callback(Input("outline-map", "clickData"), State("seed-side", "value"), *chosen, prevent_initial_call=True)
    @roles.staff
    def set_seed(click: dict[str, Any] | None, side: Side, entry_id: int, seen: str) -> None:
        if not click or side not in SIDES:
            return
        entry, point = correcting.require_entry(study, entry_id), click["points"][0]
        image, seed = _image(study, entry), (side, round(point["y"]), round(point["x"]))
        clicked = [one for one in outlines(image, side, [seed]) if one.seed == seed[1:]]
        if not clicked:
            raise Refused("Nothing stands out from the background there. Click in the middle of a sole.")
        others = [old for old in entry.seeds if old[0] != side]
        # Naming a foot anew takes its earlier seed away. Two feet that have grown together keep one each.
        if pose_of(clicked[0].mask).misfit < FOOT_MISFIT:
            others = [old for old in others if not clicked[0].mask[old[1:]]]
        correcting.correct_recording(study, entry_id, {"seeds": tuple(sorted([*others, seed]))}, seen=seen)
        ui.refresh(f"The {side} foot's seed is saved.", image=entry_id, side=side)

    @app.callback(Input("reset-seeds", "n_clicks"), *chosen, prevent_initial_call=True)
    @roles.staff
    def reset(_clicks: int, entry_id: int, seen: str) -> None:
        correcting.correct_recording(study, entry_id, {"seeds": ()}, seen=seen)
        ui.refresh("The seeds are automatic again.", image=entry_id)

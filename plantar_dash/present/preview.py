"""Small figures by which staff can tell whether a mapping is right: the mean step, and the standing body."""

from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.recording import SIDES
from plantar_dash.model.sway import COM, JOINTS
from plantar_dash.model.wording import sentence_case
from plantar_dash.pipeline.previewing import CONTACT_PCT, Roll
from plantar_dash.present import theme

_VIEWS = {"From behind": 0, "From the right": 1}  # Each has this axis of the body from left to right.


def roll_figure(roll: Roll, height_px: int) -> theme.Figure:
    lines = [
        {
            "name": name,
            "x": CONTACT_PCT.tolist(),
            "y": theme.rounded(load),
            "mode": "lines",
            "line": {"color": theme.series_colour(index), "width": 2, "dash": dash},
            "hoverinfo": "skip",
        }
        for index, (name, load, dash) in enumerate((("Heel", roll.heel, "solid"), ("Forefoot", roll.forefoot, "dash")))
    ]
    return theme.figure(
        lines,
        height_px,
        xaxis=theme.axis("Mean step (% of contact)", showgrid=False),
        yaxis=theme.axis("Load", tickvals=[0, 0.5, 1], tickformat=".0%"),
        showlegend=True,
        margin={"l": 52, "r": 8, "t": 30, "b": 40},
    )


def _chain(places_cm: dict[str, Floats], sites: list[str], across: int, **style: Any) -> dict[str, Any]:
    present = [site for site in sites if site in places_cm]
    return {
        "x": theme.rounded([places_cm[site][across] for site in present], 1),
        "y": theme.rounded([places_cm[site][2] for site in present], 1),
        "text": [sentence_case(site) for site in present],
        "hovertemplate": "%{text}<extra></extra>",
        "xaxis": f"x{across + 1}" if across else "x",
        "showlegend": bool(present) and across == 0 and "name" in style,
        "mode": "lines+markers",
        **style,
    }


def body_figure(places_cm: dict[str, Floats]) -> theme.Figure:
    """From behind and from the right, to one scale, with heights above the lowest marker."""
    every_cm = np.array(list(places_cm.values()))
    origin_cm = np.array([*every_cm[:, :2].mean(axis=0), every_cm[:, 2].min()])
    centred_cm = {site: place - origin_cm for site, place in places_cm.items()}
    traces = []
    for across in _VIEWS.values():
        for joint in ("shoulder", "hip"):
            pair = [f"{side} {joint}" for side in SIDES]
            traces.append(_chain(centred_cm, pair, across, mode="lines", line={"color": theme.NEUTRAL, "width": 2}))
        for index, side in enumerate(SIDES):
            line = {"color": theme.series_colour(index), "width": 2.5}
            limb = [f"{side} {joint}" for joint in JOINTS]
            traces.append(_chain(centred_cm, limb, across, name=side.capitalize(), line=line, marker={"size": 8}))
        cross = {"symbol": "x", "size": 10, "color": theme.INK}
        traces.append(_chain(centred_cm, [COM], across, name="Centre of mass", mode="markers", marker=cross))
    behind, beside = (theme.axis(view, showgrid=False, showticklabels=False, scaleanchor="y") for view in _VIEWS)
    return theme.figure(
        traces,
        360,
        xaxis=behind | {"domain": [0, 0.5]},
        xaxis2=beside | {"domain": [0.5, 1], "anchor": "y"},
        yaxis=theme.axis("Height (cm)"),
        showlegend=True,
        margin={"l": 48, "r": 8, "t": 30, "b": 36},
    )

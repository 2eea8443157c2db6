"""Pressure pictures: feet seen from above in their own unit, with the hot spots named beside them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import Side
from plantar_dash.numerics.pictures import PeakPicture
from plantar_dash.present import theme
from plantar_dash.present.pressure_scale import BAR_PX, PressureScale, colour_bar, kept_scale
from plantar_dash.present.sensor_traces import PlacedFoot, sensor_traces

_BETWEEN_FEET_MM = 32.0
_AROUND_MM = 4.0
_LEADER_MM = 10.0
_CALLOUT_WIDTH_PX = 76
_CALLOUT_HEIGHT_PX = 42
_SIDE_NAME_PX = 20
_LEAST_DETAILED_PX = 330
_RING_PX = 25
_DOT_HEAD = 6  # Among Plotly's arrowheads.
_ALARM = "#a3141f"


@dataclass(frozen=True)
class Callout:
    """Points at a region's highest sensor. The one that `is_highest` stands out."""

    region: str
    value: str
    is_over_limit: bool = False
    is_highest: bool = False


@dataclass(frozen=True, eq=False)
class PicturedFoot:
    picture: PeakPicture
    side: Side | None
    callouts: Sequence[Callout] = ()
    sites: Sequence[Site] = ()


def known_values(picture: PeakPicture) -> Floats:
    return picture.values[~np.isnan(picture.values)]


def has_point_sensors(picture: PeakPicture) -> bool:
    return picture.sole is not None and picture.sole.shapes_mm is None


def shows_numbers(picture: PeakPicture, height: int) -> bool:
    return has_point_sensors(picture) and height >= _LEAST_DETAILED_PX


def side_by_side(feet: Sequence[PicturedFoot]) -> list[PlacedFoot]:
    placed = []
    free_from_mm = 0.0
    for foot in feet:
        lower, upper = PlacedFoot(foot.picture, foot.side).corners_mm
        placed.append(PlacedFoot(foot.picture, foot.side, shift_mm=free_from_mm - lower[0], sites=foot.sites))
        free_from_mm += upper[0] - lower[0] + _BETWEEN_FEET_MM
    return placed


def sole_axes(placed: Sequence[PlacedFoot], beside_mm: float = 0.0) -> dict[str, Any]:
    """A millimetre is as long across as along."""
    corners_mm = np.vstack([foot.corners_mm for foot in placed])
    room_mm = np.array([_AROUND_MM + beside_mm, _AROUND_MM])
    x_range, y_range = theme.rounded(np.transpose([corners_mm.min(axis=0) - room_mm, corners_mm.max(axis=0) + room_mm]))
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    return {"xaxis": hidden | {"range": x_range, "scaleanchor": "y"}, "yaxis": hidden | {"range": y_range}}


def side_names(placed: Sequence[PlacedFoot]) -> list[dict[str, Any]]:
    names = []
    for foot in placed:
        lower, upper = foot.corners_mm
        words = foot.side.capitalize() if foot.side else "Side not known"
        font = {"size": 13, "color": theme.INK, "weight": 600}
        names.append(theme.label(words, float(lower[0] + upper[0]) / 2, 0, yref="y domain", yanchor="top", font=font))
    return names


def highest_place_mm(placed: PlacedFoot, region: str) -> Floats | None:
    picture = placed.picture
    if region not in picture.region_names:
        return None
    is_own = (picture.region_of == picture.region_names.index(region)) & ~np.isnan(picture.values)
    if not is_own.any():
        return None
    return placed.centres_mm[is_own][np.argmax(picture.values[is_own])]


def spread_out(wanted: Floats, least_gap: float, lowest: float, highest: float) -> Floats:
    """Rising places, moved up and then down so that they keep their distance and stay between the ends."""
    gaps = least_gap * np.arange(len(wanted))
    raised = np.maximum.accumulate(np.maximum(wanted, lowest) - gaps)
    return np.minimum(raised, highest - gaps[-1]) + gaps


def _callout(
    callout: Callout, at_mm: Floats, label_mm: tuple[float, float], *, on_left: bool, at_circle: bool
) -> dict[str, Any]:
    standoff_px = _RING_PX // 2 if callout.is_highest or at_circle else 0
    colour = _ALARM if callout.is_over_limit else theme.INK
    name = theme.text(callout.region).replace(" midfoot", " mid.")
    return {
        "text": f"<span style='font-size:15px'><b>{callout.value}</b></span><br>{name}",
        "x": round(float(at_mm[0]), 1),
        "y": round(float(at_mm[1]), 1),
        "ax": round(label_mm[0], 1),
        "ay": round(label_mm[1], 1),
        "axref": "x",
        "ayref": "y",
        "xanchor": "right" if on_left else "left",
        "align": "right" if on_left else "left",
        "arrowhead": 0 if standoff_px else _DOT_HEAD,
        "arrowwidth": 1.6 if callout.is_highest else 1,
        "arrowcolor": theme.INK,
        "standoff": standoff_px,
        "bgcolor": colour if callout.is_highest else theme.PAPER,
        "borderpad": 3,
        "font": {"size": 11, "color": theme.PAPER if callout.is_highest else colour},
    }


def _ring(at_mm: Floats) -> dict[str, Any]:
    """Pale inside dark, so that it shows on every colour."""
    x, y = theme.rounded(at_mm, 1)
    line = {"color": [theme.PAPER, theme.INK], "width": [1.5, 2.2]}
    marker = {"size": [_RING_PX - 3, _RING_PX], "color": "rgba(0,0,0,0)", "opacity": 1, "line": line}
    return {"type": "scatter", "x": [x, x], "y": [y, y], "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def _callouts(
    placed: PlacedFoot, callouts: Sequence[Callout], gap_mm: float, *, on_left: bool, at_circles: bool
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """A ring round the highest place, and the labels at the foot's outer side."""
    places_mm = {callout: highest_place_mm(placed, callout.region) for callout in callouts}
    found = [(callout, at_mm) for callout, at_mm in places_mm.items() if at_mm is not None]
    if not found:
        return [], []
    found.sort(key=lambda pair: pair[1][1])
    lower, upper = placed.corners_mm
    label_x_mm = float(lower[0] - _LEADER_MM if on_left else upper[0] + _LEADER_MM)
    wanted_mm = np.array([at_mm[1] for _, at_mm in found])
    if at_circles:  # A level line would cross the numbers of the neighbouring sensors.
        wanted_mm += gap_mm
    gap_mm = min(gap_mm, (upper[1] - lower[1]) / len(found))
    labels_y_mm = spread_out(wanted_mm, gap_mm, lower[1] + gap_mm / 2, upper[1] - gap_mm / 2).tolist()
    rings = [_ring(at_mm) for callout, at_mm in found if callout.is_highest]
    labels = [
        _callout(callout, at_mm, (label_x_mm, y_mm), on_left=on_left, at_circle=at_circles)
        for (callout, at_mm), y_mm in zip(found, labels_y_mm, strict=True)
    ]
    return rings, labels


def feet_picture(feet: Sequence[PicturedFoot], scale: PressureScale, height: int) -> theme.Figure:
    """One foot or both, at one size, with their callouts and the scale."""
    placed = side_by_side(feet)
    axes = sole_axes(placed, beside_mm=_LEADER_MM)
    gap_mm = _CALLOUT_HEIGHT_PX * np.ptp(axes["yaxis"]["range"]) / (height - _SIDE_NAME_PX)
    data = []
    annotations = side_names(placed)
    for number, (foot, own) in enumerate(zip(feet, placed, strict=True)):
        at_circles = shows_numbers(foot.picture, height)
        rings, labels = _callouts(own, foot.callouts, gap_mm, on_left=number == 0, at_circles=at_circles)
        data += sensor_traces(own, scale, detailed=height >= _LEAST_DETAILED_PX) + rings
        annotations += labels
    margin = {"l": _CALLOUT_WIDTH_PX, "r": _CALLOUT_WIDTH_PX + BAR_PX, "t": 2, "b": _SIDE_NAME_PX, "autoexpand": False}
    return theme.figure([*data, colour_bar(scale)], height, annotations=annotations, margin=margin, **axes)


def small_feet(feet: Sequence[PicturedFoot], scale: PressureScale, height: int) -> theme.Figure:
    """One foot or both with their sides' names, without callouts or the scale."""
    placed = side_by_side(feet)
    data = [trace for foot in placed for trace in sensor_traces(foot, scale, detailed=False)]
    names = [name | {"font": {"size": 11, "color": theme.MUTED}} for name in side_names(placed)]
    margin = {"l": 2, "r": 2, "t": 2, "b": _SIDE_NAME_PX, "autoexpand": False}
    return theme.figure(
        data,
        height,
        annotations=names,
        margin=margin,
        meta=theme.NARROW,
        coloraxis=kept_scale(scale),
        **sole_axes(placed),
    )


def pressure_picture(
    picture: PeakPicture,
    side: Side | None,
    *,
    height: int = 340,
    scale: PressureScale,
    sites: Sequence[Site] = (),
) -> theme.Figure:
    """One foot without its scale, which `scale_figure` draws."""
    placed = PlacedFoot(picture, side, sites=sites)
    data = sensor_traces(placed, scale, detailed=height >= _LEAST_DETAILED_PX)
    margin = {"l": 2, "r": 2, "t": 2, "b": 2}
    return theme.figure(
        data, height, margin=margin, meta=theme.NARROW, coloraxis=kept_scale(scale), **sole_axes([placed])
    )

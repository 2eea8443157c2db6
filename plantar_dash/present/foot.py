"""The one drawing of a foot: an insole seen from above, with a smooth field and the true sensors on top."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import Site
from plantar_dash.model.layouts import OUTLINE, WIDTH, Layout, Region, outline_edges
from plantar_dash.model.places import MIDDLES
from plantar_dash.model.recording import Side
from plantar_dash.present import theme
from plantar_dash.present.pressure_scale import difference_scale, kept_scale, load_scale
from plantar_dash.present.sites import ROUND_A_SENSOR_PX, SMALL_PX, on_side, site_traces

X_RANGE = (-0.215, 0.215)
Y_RANGE = (-0.015, 1.015)

_PAST_THE_FIELD = (-0.235, 0.235)  # An axis that ends within the field leaves a hairline of it at the edge.
GRID_X = np.linspace(*X_RANGE, 36)
GRID_Y = np.linspace(*Y_RANGE, 84)
_FADE_RADIUS = 0.16


def to_plane(positions: Any, side: Side | None) -> Floats:
    """(across, along) as drawn. The big toe of a right foot is on the left."""
    points = (np.array(positions, dtype=float) - [0.5, 0]) * [WIDTH, 1]
    return points * [-1, 1] if side == "left" else points


def from_plane(x: float, y: float) -> tuple[float, float]:
    """(across, along) of a point on a drawn right foot."""
    return round(x / WIDTH + 0.5, 3), round(y, 3)


def region_points(layout: Layout, side: Side | None) -> Floats:
    return to_plane([(region.across, region.along) for region in layout.regions], side)


@cache
def outline(side: Side | None) -> Floats:
    """A closed Catmull-Rom curve through the outline's points."""
    points = to_plane(OUTLINE, side)
    before, after, beyond = (np.roll(points, shift, axis=0) for shift in (1, -1, -2))
    cubic = [
        2 * points,
        after - before,
        2 * before - 5 * points + 4 * after - beyond,
        3 * (points - after) + beyond - before,
    ]
    powers = np.linspace(0, 1, 8, endpoint=False)[:, None] ** np.arange(4)
    curve = np.einsum("tp,psc->stc", powers, cubic).reshape(-1, 2) / 2
    return np.vstack([curve, curve[:1]])


def _line(points: Floats, **style: Any) -> dict[str, Any]:
    x, y = theme.rounded(points.T, 4)
    plain = {"type": "scatter", "mode": "lines", "hoverinfo": "skip", "showlegend": False}
    return plain | {"x": x, "y": y, "line": {"simplify": False, **style.pop("line")}, **style}


def edge(side: Side | None) -> list[dict[str, Any]]:
    """The outline, and around it a paper-coloured frame that clips the field with a clean edge."""
    inner = outline(side)
    frame = np.array([(0, -0.1), (0.3, -0.1), (0.3, 1.1), (-0.3, 1.1), (-0.3, -0.1), (0, -0.1)])
    around = np.vstack([inner, frame[:: -1 if side == "left" else 1]])  # Opposite turns leave the inside open.
    return [
        _line(around, fill="toself", fillcolor=theme.PAPER, line={"width": 0}),
        _line(inner, line={"color": "#6b7a82", "width": 1.3}),
    ]


def blank(side: Side | None) -> dict[str, Any]:
    """An empty insole to draw on."""
    return edge(side)[1] | {"fill": "toself", "fillcolor": "#f4f6f7"}


def field_weights(points: Floats) -> Floats:
    """Inverse-distance weighting, which never overshoots, fading out where no sensor is near."""
    squared = (GRID_X[None, :, None] - points[:, 0]) ** 2 + (GRID_Y[:, None, None] - points[:, 1]) ** 2
    weights = 1 / (squared + 0.0006) ** 2
    nearness = 1 - np.prod(1 - np.exp(-((squared / _FADE_RADIUS**2) ** 1.25)), axis=2)
    return weights * (nearness / weights.sum(axis=2))[:, :, None]


@lru_cache(maxsize=32)
def _field_weights(regions: tuple[Region, ...], side: Side | None) -> Floats:
    return field_weights(region_points(Layout("", regions), side))


def foot_axes() -> dict[str, Any]:
    hidden = {"visible": False, "fixedrange": True}
    return {"xaxis": hidden | {"range": X_RANGE, "scaleanchor": "y"}, "yaxis": hidden | {"range": Y_RANGE}}


def site_mm(site: Site, sensors_mm: Floats, width_mm: float, length_mm: float) -> Floats:
    """On one of its region's `sensors_mm`, so that the mark lies on what is measured for it, if there are any."""
    middle, place = to_plane([MIDDLES[site.region], site.place or MIDDLES[site.region]], site.side)
    size_mm = np.array([width_mm / WIDTH, length_mm])
    if not len(sensors_mm):
        return place * size_mm
    wanted_mm = sensors_mm.mean(axis=0) + (place - middle) * size_mm
    return sensors_mm[np.linalg.norm(sensors_mm - wanted_mm, axis=1).argmin()]


def site_marks(layout: Layout, side: Side | None, sites: Sequence[Site], size_px: int) -> list[dict[str, Any]]:
    """Round the region's sensor or, where the device has none there, at the site's own place."""
    sensors = dict(zip(layout.clinical_names, region_points(layout, side), strict=True))

    def point_of(site: Site) -> Floats:
        return sensors.get(site.region, to_plane(site.place or MIDDLES[site.region], side))

    return site_traces(on_side(sites, side), point_of, size_px)


def _type_px(numbers: Sequence[str], marker_px: int) -> float:
    """As large as lets the longest number stay inside its circle."""
    share = {1: 0.62, 2: 0.62, 3: 0.46}.get(max(map(len, numbers)), 0.4)
    return max(round(share * marker_px, 1), 8.5)


def foot_parts(
    layout: Layout, rpp: Floats, side: Side | None, marker_px: int = 21, sites: Sequence[Site] = ()
) -> tuple[list[Any], dict[str, Any]]:
    """Traces and layout entries on the first pair of axes. Markers under 16 px carry no number."""
    points = region_points(layout, side)
    numbered = marker_px >= 16
    field = {
        "type": "heatmap",
        **{"x0": GRID_X[0], "dx": GRID_X[1] - GRID_X[0], "y0": GRID_Y[0], "dy": GRID_Y[1] - GRID_Y[0]},
        "z": (100 * _field_weights(layout.regions, side) @ rpp).round().astype(int).tolist(),
        **{"zmin": 0, "zmax": 100, "zsmooth": "best", "colorscale": theme.LOAD_SCALE},
        **{"showscale": False, "hoverinfo": "skip"},
    }
    numbers = [f"{100 * value:.0f}" for value in rpp]
    sensors = {
        "type": "scatter",
        "mode": "markers+text" if numbered else "markers",
        "x": theme.rounded(points[:, 0]),
        "y": theme.rounded(points[:, 1]),
        "text": numbers,
        "customdata": [theme.text(name) for name in layout.clinical_names],
        "textfont": {"size": _type_px(numbers, marker_px), "color": theme.INK, "weight": 600},
        "marker": {
            "size": marker_px,
            "color": theme.PAPER,
            "opacity": 1,
            "line": {"color": theme.INK, "width": 0.7},
        },
        "hovertemplate": f"%{{customdata}}: %{{text}}% relative {layout.quantity}<extra></extra>",
        "showlegend": False,
        "cliponaxis": False,
    }
    marks = site_marks(layout, side, sites, ROUND_A_SENSOR_PX if numbered else SMALL_PX)
    scale = kept_scale(load_scale("%", 100), f"Relative {layout.quantity}")
    return [field, *edge(side), *marks, sensors], foot_axes() | {"coloraxis": scale}


def foot_map(
    layout: Layout, rpp: Floats, side: Side | None = "right", height: int = 340, sites: Sequence[Site] = ()
) -> theme.Figure:
    """Every foot map shares the scale 0 to 100 %."""
    traces, parts = foot_parts(layout, rpp, side, marker_px=min(21, height // 16) if height >= 260 else 5, sites=sites)
    for axis in ("xaxis", "yaxis"):
        parts[axis]["constrain"] = "domain"  # Plotly would widen the range at each resize, and never narrow it again.
    parts["xaxis"]["range"] = _PAST_THE_FIELD
    return theme.figure(traces, height, margin={"l": 2, "r": 2, "t": 2, "b": 2}, meta=theme.NARROW, **parts)


def scaled_map(
    layout: Layout,
    values: Floats,
    side: Side | None,
    top: float,
    unit: str,
    *,
    signed: bool = False,
    height: int = 340,
    sites: Sequence[Site] = (),
) -> theme.Figure:
    """Values in any unit, from 0 to `top` or, for a difference, from minus `top` to `top`."""
    drawn = foot_map(layout, values / top, side, height, sites)
    field, *_, sensors = drawn["data"]
    if signed:
        field |= {"zmin": -100, "colorscale": [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]]}
    scale = difference_scale(unit, top) if signed else load_scale(unit, top)
    drawn["layout"]["coloraxis"] = kept_scale(scale)
    sign = "+" if signed else ""
    sensors["text"] = [f"{round(value):{sign}}" for value in values]
    sensors["hovertemplate"] = f"%{{customdata}}: %{{text}} {unit}<extra></extra>"
    sensors["textfont"]["size"] = _type_px(sensors["text"], sensors["marker"]["size"])
    return drawn


def placing_map(sensors: dict[str, tuple[float, float]]) -> theme.Figure:
    """An empty right insole that reports where it is clicked, with the sensors placed so far."""
    along = np.arange(0.02, 0.99, 0.015)
    spots = to_plane([(a, y) for y in along for a in np.arange(*outline_edges(y), 0.04)], "right")
    x, y = theme.rounded(spots.T)
    data = [
        blank("right"),
        {"x": x, "y": y, "mode": "markers", "marker": {"size": 8, "opacity": 0}, "hoverinfo": "none"},
    ]
    if sensors:
        x, y = theme.rounded(to_plane(list(sensors.values()), "right").T)
        names = {
            "text": [theme.text(name[:14]) for name in sensors],
            "textposition": "top center",
            "textfont": {"size": 10},
        }
        data.append(
            {
                "x": x,
                "y": y,
                "mode": "markers+text",
                "marker": {"size": 13, "color": theme.ACCENT},
                "hoverinfo": "skip",
                **names,
            }
        )
    return theme.figure(data, 400, **foot_axes())

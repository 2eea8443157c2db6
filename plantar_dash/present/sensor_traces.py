"""One foot's sensors as traces in millimetres: a matrix's cells, an insole's shapes, or points on a smooth field."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import Side
from plantar_dash.model.regions import NO_REGION
from plantar_dash.numerics.pictures import PeakPicture
from plantar_dash.present import foot, theme
from plantar_dash.present.pressure_scale import PressureScale
from plantar_dash.present.sites import LARGE_PX, ROUND_A_SENSOR_PX, SMALL_PX, on_side, site_traces

Trace = dict[str, Any]

_EDGE = "#7d8d96"
_BORDER = "rgba(28,43,51,0.28)"
_COLOUR_LEVELS = 80
_POINT_PX = 23
_SMALL_POINT_PX = 5


@dataclass(frozen=True, eq=False)
class PlacedFoot:
    """A picture that is moved `shift_mm` to the right, to make room for the other foot.

    `sites` may be all of the person's: those of this side are drawn.
    """

    picture: PeakPicture
    side: Side | None
    shift_mm: float = 0.0
    sites: Sequence[Site] = ()

    @property
    def centres_mm(self) -> Floats:
        """Has the shape of the picture's values, and a last axis for x and y."""
        picture = self.picture
        if picture.sole:
            return picture.sole.centres_mm + np.array([self.shift_mm, 0])
        return np.stack(np.meshgrid(np.asarray(picture.x_mm) + self.shift_mm, np.asarray(picture.y_mm)), axis=-1)

    @property
    def shapes_mm(self) -> list[Floats]:
        sole = self.picture.sole
        if sole is None or sole.shapes_mm is None:
            return []
        return [shape + np.array([self.shift_mm, 0]) for shape in sole.shapes_mm]

    @property
    def corners_mm(self) -> tuple[Floats, Floats]:
        """The lower left and the upper right of all that is drawn."""
        if self.picture.is_grid:
            points_mm = self.centres_mm.reshape(-1, 2)
        elif self.shapes_mm:
            points_mm = np.vstack(self.shapes_mm)
        else:
            points_mm = foot.outline(self.side) * self.picture.length_mm + np.array([self.shift_mm, 0])
        return points_mm.min(axis=0), points_mm.max(axis=0)

    def site_mm(self, site: Site) -> Floats:
        picture = self.picture
        shift_mm = np.array([self.shift_mm, 0])
        is_own = np.array([*picture.region_names, None])[picture.region_of] == site.region  # `NO_REGION` is the last.
        point_mm = foot.site_mm(site, self.centres_mm[is_own] - shift_mm, picture.width_mm, picture.length_mm)
        return np.clip(point_mm + shift_mm, *self.corners_mm)


def _region_names(picture: PeakPicture) -> list[Any]:
    names = np.array([*map(theme.text, picture.region_names), "No region"])
    return names[picture.region_of].tolist()  # `NO_REGION` counts from the end.


def _levels(values: Floats, scale: PressureScale) -> list[Any]:
    return np.where(np.isnan(values), np.array(None), values.astype(float).round(scale.decimals)).tolist()


def _heatmap(x_mm: Floats, y_mm: Floats, values: Floats, scale: PressureScale) -> Trace:
    return {
        "type": "heatmap",
        "x": theme.rounded(x_mm, 2),
        "y": theme.rounded(y_mm, 2),
        "z": _levels(values, scale),
        "zmin": scale.bottom,
        "zmax": scale.top,
        "colorscale": scale.plotly_stops,
        "showscale": False,
        "hoverinfo": "skip",
    }


def _lines_between(labels: Ints, centres_mm: Floats, colour: str) -> Trace:
    """Along every side of a cell whose neighbour there has another label."""
    half_mm = (centres_mm[1, 1] - centres_mm[0, 0]) / 2
    beside = centres_mm[:, :-1][labels[:, :-1] != labels[:, 1:]]
    below = centres_mm[:-1][labels[:-1] != labels[1:]]
    starts = np.vstack([beside + half_mm * [1, -1], below + half_mm * [-1, 1]])
    ends = np.vstack([beside, below]) + half_mm
    breaks = np.full(starts.shape, None)
    x, y = np.hstack([starts.round(1), ends.round(1), breaks]).reshape(-1, 2).T.tolist()
    line = {"color": colour, "width": 1}
    return {"type": "scatter", "x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}


def _cells(placed: PlacedFoot, scale: PressureScale, *, detailed: bool) -> list[Trace]:
    picture = placed.picture
    centres_mm = placed.centres_mm
    cells = _heatmap(centres_mm[0, :, 0], centres_mm[:, 0, 1], picture.values, scale)
    outline = _lines_between((picture.region_of != NO_REGION).astype(int), centres_mm, _EDGE)
    if not detailed:
        return [cells, outline]
    cells |= {
        "text": _region_names(picture),
        "hoverinfo": "text",
        "hoverongaps": False,
        "hovertemplate": f"%{{text}}: %{{z}} {scale.unit}<extra></extra>",
    }
    return [cells, _lines_between(picture.region_of, centres_mm, _BORDER), outline]


def _centres(placed: PlacedFoot, scale: PressureScale) -> Trace:
    """A marker on each sensor, which tells its region and its value."""
    readings = [
        "not measured" if np.isnan(value) else f"{scale.number(value)} {scale.unit}" for value in placed.picture.values
    ]
    x, y = theme.rounded(placed.centres_mm.T, 1)
    return {
        "type": "scatter",
        "x": x,
        "y": y,
        "mode": "markers",
        "marker": {"opacity": 0},
        "hovertext": [f"{name}: {words}" for name, words in zip(_region_names(placed.picture), readings, strict=True)],
        "hoverinfo": "text",
    }


def _filled(shapes_mm: Sequence[Floats], colour: str, line_px: float) -> Trace:
    x: list[float | None] = []
    y: list[float | None] = []
    for shape_mm in shapes_mm:
        own_x, own_y = theme.rounded(np.vstack([shape_mm, shape_mm[:1]]).T, 1)
        x += [*own_x, None]
        y += [*own_y, None]
    style = {"mode": "lines", "line": {"color": _BORDER, "width": line_px}, "fill": "toself", "fillcolor": colour}
    return {"type": "scatter", "x": x[:-1], "y": y[:-1], "hoverinfo": "skip", **style}


def recolourable_traces(placed: PlacedFoot, scale: PressureScale) -> list[Trace]:
    """For a film, whose frames must have the same traces. So a sensor with a shape has one of its own."""
    if placed.picture.is_grid or not placed.shapes_mm:
        return sensor_traces(placed, scale, detailed=False)
    colours = scale.colours(placed.picture.values)
    shapes = [_filled([shape_mm], colour, 0.3) for shape_mm, colour in zip(placed.shapes_mm, colours, strict=True)]
    return shapes + site_traces(on_side(placed.sites, placed.side), placed.site_mm, SMALL_PX)


def _shapes(placed: PlacedFoot, scale: PressureScale, *, detailed: bool) -> list[Trace]:
    """Plotly's time goes with the number of traces, so there is one for each level of colour.

    The levels are counted from the limit, so that none spans it. A detailed picture has its values on hover.
    """
    values = placed.picture.values
    origin = scale.limit or 0
    step = (scale.top - scale.bottom) / _COLOUR_LEVELS
    levels = origin + step * np.floor((values - origin) / step)
    by_colour = defaultdict(list)
    for shape_mm, colour in zip(placed.shapes_mm, scale.colours(levels), strict=True):
        by_colour[colour].append(shape_mm)
    shapes = [_filled(shapes_mm, colour, 0.7 if detailed else 0.3) for colour, shapes_mm in by_colour.items()]
    return [*shapes, _centres(placed, scale)] if detailed else shapes


def _points(placed: PlacedFoot, scale: PressureScale, *, detailed: bool) -> list[Trace]:
    values = placed.picture.values
    length_mm = placed.picture.length_mm
    is_known = ~np.isnan(values)
    on_plane = (placed.centres_mm - np.array([placed.shift_mm, 0])) / length_mm
    smooth = foot.field_weights(on_plane[is_known]) @ values[is_known]
    field = _heatmap(foot.GRID_X * length_mm + placed.shift_mm, foot.GRID_Y * length_mm, smooth, scale)
    edge = foot.edge(placed.side)
    for line in edge:
        line["x"] = theme.rounded(np.array(line["x"]) * length_mm + placed.shift_mm, 1)
        line["y"] = theme.rounded(np.array(line["y"]) * length_mm, 1)
    sensors = _centres(placed, scale) | {
        "mode": "markers+text" if detailed else "markers",
        "text": ["–" if np.isnan(value) else scale.number(value) for value in values],
        "textfont": {"size": 9.5, "color": theme.INK, "weight": 600},
        "marker": {
            "size": _POINT_PX if detailed else _SMALL_POINT_PX,
            "color": theme.PAPER,
            "line": {"color": theme.INK, "width": 0.7},
        },
    }
    return [field | {"zsmooth": "best"}, *edge, sensors]


def outline_of_places(placed: PlacedFoot, marked: Mask) -> Trace:
    """A dark line round the marked cells or sensors. `marked` has the shape of the picture's values."""
    line = {"color": theme.INK, "width": 2}
    if placed.picture.is_grid:
        return _lines_between(marked.astype(int), placed.centres_mm, theme.INK) | {"line": line}
    if all_shapes_mm := placed.shapes_mm:
        shapes_mm = [all_shapes_mm[sensor] for sensor in np.flatnonzero(marked)]
        return _filled(shapes_mm, theme.INK, 0) | {"fill": "none", "line": line}
    x, y = theme.rounded(placed.centres_mm[marked].T, 1)
    ring = {"size": _POINT_PX + 3, "color": "rgba(0,0,0,0)", "line": line}
    return {"type": "scatter", "x": x, "y": y, "mode": "markers", "marker": ring, "hoverinfo": "skip"}


def sensor_traces(placed: PlacedFoot, scale: PressureScale, *, detailed: bool) -> list[Trace]:
    """Only a `detailed` picture is large enough for numbers and the borders of regions."""
    site_px = LARGE_PX
    if placed.picture.is_grid:
        traces = _cells(placed, scale, detailed=detailed)
    elif placed.shapes_mm:
        traces = _shapes(placed, scale, detailed=detailed)
    else:
        traces = _points(placed, scale, detailed=detailed)
        site_px = ROUND_A_SENSOR_PX
    sites = on_side(placed.sites, placed.side)
    return traces + site_traces(sites, placed.site_mm, site_px if detailed else SMALL_PX)

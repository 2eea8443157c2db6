"""The one drawing of a foot: an insole seen from above, with a smooth field and the true sensors on top."""

from functools import cache
from typing import Any

import numpy as np

from plantar_dash.figures import theme
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Side

WIDTH = 0.39  # of a foot whose length is 1
X_RANGE, Y_RANGE = (-0.215, 0.215), (-0.015, 1.015)

# (across, along) round the insole: from the heel up the arch, over the big toe and down the lateral edge.
_OUTLINE = np.array(
    [
        *[(0.57, 0.000), (0.37, 0.024), (0.255, 0.095), (0.228, 0.195), (0.240, 0.305), (0.215, 0.410)],
        *[(0.120, 0.510), (0.022, 0.605), (-0.012, 0.715), (-0.004, 0.835), (0.070, 0.942), (0.235, 0.998)],
        *[(0.460, 0.982), (0.700, 0.900), (0.900, 0.778), (1.000, 0.645), (0.998, 0.525), (0.952, 0.390)],
        *[(0.912, 0.255), (0.892, 0.115), (0.780, 0.026)],
    ]
)
_GRID_X, _GRID_Y = np.linspace(*X_RANGE, 36), np.linspace(*Y_RANGE, 84)
_FADE_RADIUS = 0.135


def to_plane(positions: Any, side: Side | None) -> Floats:
    """(across, along) as drawn. The big toe of a right foot is on the left."""
    points = (np.array(positions, dtype=float) - [0.5, 0]) * [WIDTH, 1]
    return points * [-1, 1] if side == "left" else points


def region_points(layout: Layout, side: Side | None) -> Floats:
    return to_plane([(region.across, region.along) for region in layout.regions], side)


@cache
def _outline_path(side: Side | None) -> str:
    """A closed Catmull-Rom curve through the outline's points, as SVG."""
    points = to_plane(_OUTLINE, side)
    tangents = (np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)) / 6
    segments = np.hstack([points + tangents, np.roll(points - tangents, -1, axis=0), np.roll(points, -1, axis=0)])
    curves = "".join("C{:.4f},{:.4f} {:.4f},{:.4f} {:.4f},{:.4f}".format(*segment) for segment in segments)
    return "M{:.4f},{:.4f}".format(*points[0]) + curves + "Z"


def _field(points: Floats, values: Floats) -> Floats:
    """Inverse-distance weighting, which never overshoots, fading out where no sensor is near."""
    squared = (_GRID_X[None, :, None] - points[:, 0]) ** 2 + (_GRID_Y[:, None, None] - points[:, 1]) ** 2
    weights = 1 / (squared + 0.0006) ** 2
    nearness = 1 - np.prod(1 - np.exp(-((squared / _FADE_RADIUS**2) ** 1.25)), axis=2)
    return nearness * (weights @ values) / weights.sum(axis=2)


def foot_parts(layout: Layout, rpp: Floats, side: Side | None, marker_px: int = 21) -> tuple[list[Any], dict[str, Any]]:
    """Traces and layout entries on the first pair of axes. Markers under 16 px carry no number."""
    points, numbered = region_points(layout, side), marker_px >= 16
    field = {
        "type": "heatmap",
        **{"x0": _GRID_X[0], "dx": _GRID_X[1] - _GRID_X[0], "y0": _GRID_Y[0], "dy": _GRID_Y[1] - _GRID_Y[0]},
        "z": (100 * _field(points, rpp)).round().astype(int).tolist(),
        **{"zmin": 0, "zmax": 100, "zsmooth": "best", "colorscale": theme.LOAD_SCALE},
        **{"showscale": False, "hoverinfo": "skip"},
    }
    sensors = {
        "type": "scatter",
        "mode": "markers+text" if numbered else "markers",
        "x": theme.rounded(points[:, 0]),
        "y": theme.rounded(points[:, 1]),
        "text": [f"{100 * value:.0f}" for value in rpp],
        "customdata": [theme.text(name) for name in layout.region_names],
        "textfont": {"size": 10, "color": theme.INK, "weight": 600},
        "marker": {
            "size": marker_px,
            "color": theme.PAPER,
            "opacity": 1,
            "line": {"color": theme.INK, "width": 0.7},
        },
        "hovertemplate": "%{customdata}: %{text}% relative pressure<extra></extra>",
        "showlegend": False,
        "cliponaxis": False,
    }
    outline = {"type": "path", "path": _outline_path(side), "layer": "between", "xref": "x", "yref": "y"}
    # Paper-coloured everywhere but inside the outline, which clips the field with a clean edge.
    stencil = outline | {"path": "M-1,-1L1,-1L1,2L-1,2Z" + _outline_path(side), "fillrule": "evenodd"}
    hidden = {"visible": False, "fixedrange": True}
    return [field, sensors], {
        "shapes": [
            stencil | {"fillcolor": theme.PAPER, "opacity": 1, "line": {"width": 0}},
            outline | {"line": {"color": "#6b7a82", "width": 1.4}, "opacity": 1},
        ],
        "xaxis": hidden | {"range": X_RANGE, "scaleanchor": "y"},
        "yaxis": hidden | {"range": Y_RANGE},
    }


def foot_map(layout: Layout, rpp: Floats, side: Side | None = "right", height: int = 340) -> theme.Figure:
    """Every foot map shares the scale 0 to 100 %."""
    traces, parts = foot_parts(layout, rpp, side, marker_px=21 if height >= 300 else 5)
    return theme.figure(traces, height, margin={"l": 2, "r": 2, "t": 2, "b": 2}, **parts)

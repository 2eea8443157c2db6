"""A whole thermogram with the outline and seed of each foot."""

import math
from typing import Any

import numpy as np
from skimage.measure import approximate_polygon, find_contours

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.soles.segmentation import Outline, Seeds
from plantar_dash.present import theme

_MOST_CELLS_ACROSS = 320
_LINE_COLOURS = {"left": "#35e0ff", "right": "#8dff70"}


def _edge(outline: Outline) -> dict[str, Any]:
    contour = max(find_contours(np.pad(outline.mask, 1)), key=len)
    corners = approximate_polygon(contour, tolerance=0.5) - 1
    y, x = theme.rounded(corners.T, 1)
    line = {"color": _LINE_COLOURS[outline.side], "width": 2}
    return {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}


def drag_mode(*, takes_loops: bool) -> str:
    """The axes are fixed, so zooming leaves the mouse to clicks."""
    return "lasso" if takes_loops else "zoom"


def outline_map(image: Floats, outlines: list[Outline], seeds: Seeds, *, takes_loops: bool = False) -> theme.Figure:
    """A click reports the column as x and the row as y, also where a large image is drawn coarser.

    A loop is reported in the same way. The axes are there for typing one.
    """
    step = math.ceil(max(image.shape) / _MOST_CELLS_ACROSS)
    coolest_c, warmest_c = theme.rounded(np.nanpercentile(image, [0.5, 99.5]), 1)
    heat = {
        "type": "heatmap",
        "z": theme.rounded(image[::step, ::step], 1),
        "x0": 0,
        "dx": step,
        "y0": 0,
        "dy": step,
        "zmin": coolest_c,
        "zmax": warmest_c,
        "colorscale": theme.LOAD_SCALE,
        "reversescale": True,
        "colorbar": {"title": {"text": "°C"}, "thickness": 12, "outlinewidth": 0},
        "hovertemplate": "%{z:.1f} °C<extra></extra>",
    }
    points = {one.side: one.seed for one in outlines} | {side: (row, column) for side, row, column in seeds}
    marks = {
        "x": [column for _, column in points.values()],
        "y": [row for row, _ in points.values()],
        "mode": "markers",
        "marker": {"size": 11, "color": [_LINE_COLOURS[side] for side in points], "line": {"width": 2}},
        "hoverinfo": "skip",
    }
    names = [
        theme.label(
            side.title(), column, row, yshift=20, bgcolor=_LINE_COLOURS[side], font={"size": 13, "color": theme.INK}
        )
        for side, (row, column) in points.items()
    ]
    # Plotly reports a loop only while there is some marker that it could select.
    selectable = {"x": [0], "y": [0], "mode": "markers", "marker": {"opacity": 0}, "hoverinfo": "skip"}
    frame: dict[str, Any] = {"showgrid": False, "ticks": "outside", "constrain": "domain"}
    return theme.figure(
        [heat, *map(_edge, outlines), marks, selectable],
        460,
        xaxis=theme.axis("x", range=[-0.5, image.shape[1] - 0.5], **frame),
        yaxis=theme.axis("y", range=[len(image) - 0.5, -0.5], scaleanchor="x", **frame),
        annotations=names,
        dragmode=drag_mode(takes_loops=takes_loops),
    )

"""COP lines on the foot, and how firmly steps belong to their models."""

from typing import Any

import numpy as np

from plantar_dash.analyses.gait.method.steps import BOX, KEY_SHARES, GaitWalk
from plantar_dash.model.arrays import Floats, evenly
from plantar_dash.model.layouts import WIDTH
from plantar_dash.model.recording import Side
from plantar_dash.present import foot, theme

_MOST_LINES = 30
_LINE_POINTS = 40
_MOST_BARS = 300
_EITHER_FOOT = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def _xy(points: Floats, width: float) -> dict[str, Any]:
    """From shares of the footprint: (along, to the right)."""
    return {"x": theme.rounded((points[:, 1] - 0.5) * width), "y": theme.rounded(points[:, 0])}


def _bundle(lines: list[Floats], width: float, colour: str, opacity: float) -> dict[str, Any]:
    shown = [lines[i][evenly(len(lines[i]), _LINE_POINTS)] for i in evenly(len(lines), _MOST_LINES)]
    pieces: list[Floats] = [np.empty((0, 2))]
    for line in shown:
        pieces += [line, np.full((1, 2), np.nan)]  # Plotly lifts the pen at NaN.
    joined = np.vstack(pieces)
    style = {"mode": "lines", "line": {"color": colour, "width": 1}, "opacity": opacity, "hoverinfo": "skip"}
    return _xy(joined, width) | style


def _five_points(points: Floats, width: float, colour: str, *, joined: bool) -> dict[str, Any]:
    return _xy(points, width) | {
        "mode": "lines+markers+text" if joined else "markers+text",
        "line": {"color": colour, "width": 3},
        "marker": {"size": 16, "color": colour, "line": {"color": theme.PAPER, "width": 1.5}},
        "text": [str(n) for n in range(1, len(points) + 1)],
        "textfont": {"color": theme.PAPER, "size": 10, "weight": 700},
        "customdata": theme.rounded(100 * KEY_SHARES),
        "hovertemplate": "At %{customdata}% of contact: %{y:.0%} of the length<extra></extra>",
        "cliponaxis": False,
    }


def _on_foot(data: list[dict[str, Any]], height: int, width: float = WIDTH) -> theme.Figure:
    axes = foot.foot_axes()
    axes["xaxis"]["range"] = [-0.55 * width, 0.55 * width]
    axes["yaxis"]["range"] = [-0.04, 1.04]
    return theme.figure(data, height, margin={"l": 2, "r": 2, "t": 2, "b": 2}, **axes)


def model_line(centre: Floats, members: Floats, side: Side | None, colour: str, height: int = 320) -> theme.Figure:
    """Rows of ten features, in shares of the footprint. A model of both sides gets the plain box of the paper."""
    ground = foot.blank(side or "right")
    if side is None:
        ground |= _xy(_EITHER_FOOT, WIDTH)
    bundle = _bundle(list(members.reshape(-1, 5, 2)), WIDTH, colour, opacity=0.3)
    return _on_foot([ground, bundle, _five_points(centre.reshape(5, 2), WIDTH, colour, joined=True)], height)


def steps_on_footprint(walk: GaitWalk, side: Side | None, unit: str | None, height: int = 380) -> theme.Figure:
    """Each sensor's peak, every step's line, and the mean of the five points."""
    width = walk.width_to_length or WIDTH
    marker = {
        "size": min(26, 0.47 * height / np.sqrt(len(walk.peak))),
        "color": theme.rounded(walk.peak, 1),
        "colorscale": theme.LOAD_SCALE,
        "cmin": 0,
        "opacity": 0.75,
    }
    hover = f"Peak %{{marker.color}} {unit or 'raw units'}<extra></extra>"
    five_points = walk.steps.features.mean(axis=0).reshape(5, 2) / BOX
    data = [] if walk.width_to_length else [foot.blank(side)]
    data += [
        _xy(walk.sensors, width) | {"mode": "markers", "marker": marker, "hovertemplate": hover},
        _bundle(walk.lines, width, theme.INK, opacity=0.95 if len(walk.lines) < 3 else 0.4),
        _five_points(five_points, width, theme.ACCENT, joined=False),
    ]
    return _on_foot(data, height, max(width, WIDTH))


def membership_bars(memberships: Floats, height: int) -> theme.Figure:
    """One bar per step, sorted by model and then by how firmly it belongs."""
    order = np.lexsort((-memberships.max(axis=1), memberships.argmax(axis=1)))
    ranks = evenly(len(order), _MOST_BARS)
    bars = [
        {
            "type": "bar",
            "name": f"Model {number}",
            "x0": 1,
            "dx": len(order) / len(ranks),
            "y": theme.rounded(100 * shares, 1),
            "marker": {"color": theme.profile_colour(number), "line": {"width": 0}},
            "hovertemplate": "%{y}%",
        }
        for number, shares in enumerate(memberships[order[ranks]].T, 1)
    ]
    return theme.figure(
        bars,
        height,
        xaxis=theme.axis("Steps, sorted by model", showgrid=False),
        yaxis=theme.axis("Membership (%)", range=[0, 100]),
        barmode="stack",
        bargap=0,
        showlegend=True,
        hovermode="x unified",
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    )

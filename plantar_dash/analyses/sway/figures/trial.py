"""One trial's sway: its path with the ellipse, and its traces."""

import math
from typing import Any

import numpy as np

from plantar_dash.analyses.sway.method.measures import ellipse_cm
from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.standing.trial import PreparedTrial
from plantar_dash.present import theme
from plantar_dash.present.traces import extremes

DIRECTIONS = ("Side to side", "Front to back")
_PATH_POINTS = 2000
_TRACE_POINTS = 1000


def reach_cm(trial: PreparedTrial) -> float:
    """How far the axes must reach to show both the path and its ellipse."""
    path_cm = np.nanmax(abs(trial.path_cm))
    outline_cm = abs(ellipse_cm(trial)).max()
    return 1.08 * float(max(path_cm, outline_cm))


def _outline(points_cm: Floats, **style: Any) -> dict[str, Any]:
    x, y = theme.rounded(points_cm.T)
    return {"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", **style}


def sway_path(trial: PreparedTrial, reach: float, height: int = 340) -> theme.Figure:
    """Seen from above. Paths that are compared share their `reach`, in cm."""
    thinning = math.ceil(len(trial.path_cm) / _PATH_POINTS)
    ellipse = _outline(
        ellipse_cm(trial), fill="toself", fillcolor="rgba(213,94,0,0.07)", line={"color": "#d55e00", "width": 1.5}
    )
    path = _outline(trial.path_cm[::thinning], line={"color": theme.ACCENT, "width": 0.9})
    return theme.figure(
        [ellipse, path],
        height,
        xaxis=theme.axis(f"{DIRECTIONS[0]} (cm)", range=[-reach, reach], constrain="domain"),
        yaxis=theme.axis(f"{DIRECTIONS[1]} (cm)", range=[-reach, reach], constrain="domain", scaleanchor="x"),
    )


def sway_traces(trial: PreparedTrial, reach: float, height: int = 340) -> theme.Figure:
    lines = []
    for number, name in enumerate(DIRECTIONS):
        positions_cm = trial.path_cm[:, number]
        shown = extremes(np.nan_to_num(positions_cm), _TRACE_POINTS)
        line = {
            "x": theme.rounded(shown / trial.rate_hz, 2),
            "y": theme.rounded(positions_cm[shown]),
            "mode": "lines",
            "line": {"color": theme.series_colour(number), "width": 1.1},
            "name": name,
            "hovertemplate": "%{y} cm",
        }
        lines.append(line)
    return theme.figure(
        lines,
        height,
        xaxis=theme.axis("Time (s)", showgrid=False, showline=True),
        yaxis=theme.axis("From the mean position (cm)", range=[-reach, reach]),
        showlegend=True,
        hovermode="x unified",
    )

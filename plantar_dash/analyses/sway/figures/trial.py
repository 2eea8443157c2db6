"""One trial's sway: its path with the ellipse, and its traces."""

import numpy as np

from plantar_dash.analyses.sway.method.measures import ellipse_cm
from plantar_dash.numerics.standing.trial import Trial
from plantar_dash.present import theme
from plantar_dash.present.traces import extremes

DIRECTIONS = ("Side to side", "Front to back")
_PATH_POINTS, _TRACE_POINTS = 2000, 1000


def reach_cm(trial: Trial) -> float:
    return 1.08 * float(max(np.nanmax(abs(trial.path_cm)), abs(ellipse_cm(trial)).max()))


def sway_path(trial: Trial, reach: float, height: int = 340) -> theme.Figure:
    """Seen from above. Paths that are compared share their `reach`, in cm."""
    path = trial.path_cm[:: -(-len(trial.path_cm) // _PATH_POINTS)]
    ellipse, line = (dict(zip("xy", theme.rounded(points.T), strict=True)) for points in (ellipse_cm(trial), path))
    plain, limits = {"mode": "lines", "hoverinfo": "skip"}, {"range": [-reach, reach], "constrain": "domain"}
    data = [
        ellipse
        | plain
        | {"fill": "toself", "fillcolor": "rgba(213,94,0,0.07)", "line": {"color": "#d55e00", "width": 1.5}},
        line | plain | {"line": {"color": theme.ACCENT, "width": 0.9}},
    ]
    x_axis = theme.axis(f"{DIRECTIONS[0]} (cm)", **limits)
    return theme.figure(
        data, height, xaxis=x_axis, yaxis=theme.axis(f"{DIRECTIONS[1]} (cm)", scaleanchor="x", **limits)
    )


def sway_traces(trial: Trial, reach: float, height: int = 340) -> theme.Figure:
    data = []
    for number, (name, values) in enumerate(zip(DIRECTIONS, trial.path_cm.T, strict=True)):
        shown = extremes(np.nan_to_num(values), _TRACE_POINTS)
        style = {"mode": "lines", "line": {"color": theme.series_colour(number), "width": 1.1}, "name": name}
        points = {"x": theme.rounded(shown / trial.rate_hz, 2), "y": theme.rounded(values[shown])}
        data.append(points | style | {"hovertemplate": "%{y} cm"})
    return theme.figure(
        data,
        height,
        xaxis=theme.axis("Time (s)", showgrid=False, showline=True),
        yaxis=theme.axis("From the mean position (cm)", range=[-reach, reach]),
        **{"showlegend": True, "hovermode": "x unified"},
    )

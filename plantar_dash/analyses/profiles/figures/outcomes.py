"""The profiles' odds ratios, and their feet's time to an ulcer."""

from collections.abc import Mapping

import numpy as np

from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.numerics.inference.results import OutcomeRatio, SurvivalCurve
from plantar_dash.present import theme

_DAYS_A_MONTH = 365.25 / 12
_WIDEST_RATIO = 300.0


def _name(profile: Cluster) -> str:
    return theme.text(f"{profile.number} {profile.name}")


def ratio_forest(ratios: Mapping[Cluster, OutcomeRatio], outcome: str) -> theme.Figure:
    """On a log scale. An interval that leaves the plot ends in an arrow, and a clear result has a filled point."""
    traces = []
    for profile, found in ratios.items():
        if found.low is None:
            continue
        colour = theme.profile_colour(profile.number)
        true = np.array([found.low, found.ratio, found.high], dtype=float)
        drawn = np.nan_to_num(true, nan=np.inf).clip(1 / _WIDEST_RATIO, _WIDEST_RATIO)
        is_cut = drawn != true
        marker = {
            "symbol": ["triangle-left", "circle", "triangle-right"],
            "size": [10 * int(is_cut[0]), 0 if is_cut[1] else 12, 10 * int(is_cut[2])],
            "color": [colour, colour if found.significant else theme.PAPER, colour],
            "line": {"color": colour, "width": 2},
            "opacity": 1,
        }
        look = {"mode": "lines+markers", "line": {"color": colour, "width": 2.5}, "hoverinfo": "skip"}
        traces.append({"x": theme.rounded(drawn, 5), "y": [_name(profile)] * 3, "marker": marker, **look})
    reach = float(np.log10(_WIDEST_RATIO)) + 0.1
    ticks = {"tickvals": [0.01, 0.1, 1, 10, 100], "ticktext": ["0.01", "0.1", "1", "10", "100"]}
    title = f"Odds ratio (95% interval)<br>{theme.text(outcome)}"
    x_axis = theme.axis(title, type="log", range=[-reach, reach])
    y_axis = theme.axis(type="category", range=[len(traces) - 0.5, -0.5], showgrid=False)
    return theme.figure(traces, 86 + 34 * len(traces), xaxis=x_axis | ticks, yaxis=y_axis, shapes=[theme.rule(x=1)])


def ulcer_free_curves(curves: Mapping[Cluster, SurvivalCurve]) -> theme.Figure:
    """Kaplan-Meier curves. A tick marks the end of a foot's follow-up."""
    traces = []
    for profile, curve in curves.items():
        colour = theme.profile_colour(profile.number)
        ticks = {"symbol": "line-ns", "size": np.where(curve.censored, 8, 0).tolist()}
        traces.append(
            {
                "name": _name(profile),
                "x": theme.rounded(curve.days / _DAYS_A_MONTH, 2),
                "y": theme.rounded(100 * curve.event_free, 1),
                "mode": "lines+markers",
                "line": {"shape": "hv", "color": colour, "width": 2.2},
                "marker": ticks | {"line": {"color": colour, "width": 1.2}},
                "customdata": curve.at_risk.tolist(),
                "hovertemplate": "%{y}% at %{x} months, of %{customdata} feet still followed<extra></extra>",
            }
        )
    x_axis = theme.axis("Months since the foot's first recording", showgrid=False, showline=True, rangemode="tozero")
    y_axis = theme.axis("Feet with no new ulcer (%)", range=[0, 104])
    return theme.figure(traces, 290, xaxis=x_axis, yaxis=y_axis, showlegend=True)

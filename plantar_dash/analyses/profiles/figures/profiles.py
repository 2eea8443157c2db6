"""One profile's boxplots, time curves and groups, and the silhouette against k."""

from collections.abc import Mapping, Sequence
from typing import Any

from plantar_dash.analyses.profiles.method.result import Curves, Score
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout, Quantity
from plantar_dash.numerics.clustering.search import SILHOUETTE_BANDS
from plantar_dash.present import theme
from plantar_dash.present.traces import time_unit


def relative_axis(quantity: Quantity = "pressure") -> dict[str, Any]:
    return theme.axis(f"Relative {quantity} (%)", range=[-3, 103], tickvals=[0, 25, 50, 75, 100])


def region_boxes(layout: Layout, box: Floats, *, slanted: bool = False, height: int = 230) -> theme.Figure:
    """A boxplot per region, on a panel shaded by its median (Figures 7.3 and 7.5)."""
    low, q1, median, q3, high = theme.rounded(100 * box.T, 1)
    names = [theme.text(name).replace(" ", " " if slanted else "<br>") for name in layout.clinical_names]
    boxes = {
        "type": "box",
        "x": names,
        **{"lowerfence": low, "q1": q1, "median": median, "q3": q3, "upperfence": high},
        **{
            "fillcolor": theme.PAPER,
            "line": {"color": theme.INK, "width": 1.1},
            "width": 0.5,
            "hoverinfo": "skip",
        },
    }
    panels = {
        "type": "bar",
        "x": names,
        **{"y": [106] * len(names), "base": -3, "width": 0.95},
        "marker": {"color": [theme.load_colour(value / 100) for value in median], "opacity": 0.5},
        "customdata": list(zip(median, q1, q3, low, high, strict=True)),
        "hovertemplate": "Median %{customdata[0]}%<br>Middle half %{customdata[1]} to %{customdata[2]}%<br>"
        "Whiskers %{customdata[3]} to %{customdata[4]}%<extra></extra>",
    }
    regions = theme.axis(type="category", showgrid=False, tickfont={"size": 10.5, "color": theme.MUTED})
    return theme.figure(
        [panels, boxes],
        height,
        xaxis=regions | ({"tickangle": -50} if slanted else {}),
        yaxis=relative_axis(layout.quantity) | {"showgrid": False},
    )


def medoid_curves(layout: Layout, curves: Curves) -> theme.Figure:
    unit, seconds = time_unit(curves.time_s[-1] - curves.time_s[0])
    lines = [
        {
            "name": theme.text(name),
            "x": theme.rounded(curves.time_s / seconds, 2),
            "y": theme.rounded(100 * rpp, 1),
            "mode": "lines",
            "line": {"color": theme.series_colour(i), "width": 1.4},
            "hovertemplate": "%{y}%",
        }
        for i, (name, rpp) in enumerate(zip(layout.clinical_names, curves.rpp, strict=True))
    ]
    return theme.figure(
        lines,
        230,
        xaxis=theme.axis(f"Time ({unit})", showgrid=False, showline=True),
        yaxis=relative_axis(layout.quantity),
        showlegend=True,
        legend={"font": {"size": 11}, "tracegroupgap": 0, "x": 1.01},
        hovermode="x unified",
    )


def group_pie(feet_by_group: Mapping[str, int], colours: Mapping[str, str]) -> theme.Figure:
    pie = {
        "type": "pie",
        "labels": [theme.text(group) for group in feet_by_group],
        "values": list(feet_by_group.values()),
        "marker": {
            "colors": [colours[group] for group in feet_by_group],
            "line": {"color": theme.PAPER, "width": 1},
        },
        **{"sort": False, "direction": "clockwise", "hole": 0.45, "textinfo": "none", "hoverinfo": "percent"},
    }
    return theme.figure([pie], 64, margin={"l": 2, "r": 2, "t": 2, "b": 2})


def _score_line(name: str, colour: str, scores: Sequence[Score], chosen: Score) -> list[dict[str, Any]]:
    line = {
        "name": theme.text(name),
        "x": [score.k for score in scores],
        "y": [score.silhouette for score in scores],
        "mode": "lines+markers",
        "line": {"color": colour, "width": 2},
        "marker": {
            "size": 9,
            "color": [colour if score.qualifies else theme.PAPER for score in scores],
            "line": {"color": colour, "width": 1.6},
        },
        "customdata": [(score.clusters, score.noise) for score in scores],
        "hovertemplate": "Silhouette %{y:.2f}<br>Clusters: %{customdata[0]}"
        + ("<br>Noise points: %{customdata[1]}" if any(score.noise for score in scores) else "")
        + "<extra></extra>",
    }
    ring = {
        **{
            "x": [chosen.k],
            "y": [chosen.silhouette],
            "mode": "markers",
            "hoverinfo": "skip",
            "showlegend": False,
        },
        "marker": {"size": 20, "symbol": "circle-open", "color": colour, "line": {"width": 2}},
    }
    return [line, ring]


def silhouette_by_k(series: Sequence[tuple[str, str, Sequence[Score], Score]], x_title: str) -> theme.Figure:
    """Each series is a name, a colour, its runs and the chosen one, which is ringed (Figure 7.4)."""
    lowest = min([0.0, *(score.silhouette or 0 for _, _, scores, _ in series for score in scores)])
    place = {"xref": "paper", "xanchor": "left"}
    return theme.figure(
        [trace for one in series for trace in _score_line(*one)],
        290,
        xaxis=theme.axis(x_title, dtick=1, showgrid=False, showline=True),
        yaxis=theme.axis(
            "Silhouette of all feet (−1 to 1)", range=[lowest - 0.04, 1.04], showgrid=False, showline=True
        ),
        shapes=[theme.rule(y=least, colour="#c5ced3") | {"layer": "below"} for least in SILHOUETTE_BANDS],
        annotations=[theme.label(name, 1, least, **place) for least, name in SILHOUETTE_BANDS.items()],
        showlegend=len(series) > 1,
        margin={"l": 8, "r": 68, "t": 8, "b": 8},
    )

"""The charts of a sensor reduction."""

import math
from typing import Any

import numpy as np

from plantar_dash.analyses.sensors.method.reduction import Reduction, SensorSet
from plantar_dash.analyses.sensors.method.tree import Group
from plantar_dash.present import theme

BEST = "Best set found"
TREE = "Tree's representatives"
STANDARD = "Standard positions"
COLOURS = {BEST: theme.ACCENT, TREE: theme.series_colour(1), STANDARD: theme.series_colour(5)}
MOST_SERIES = 8
_MOST_MEMBERS = 8


def kept_by_size(reduction: Reduction, size: int) -> theme.Figure:
    def curve(name: str, sets: list[SensorSet], **marker: Any) -> dict[str, Any]:
        return {
            "name": name,
            "x": [len(one.sensors) for one in sets],
            "y": theme.rounded([100 * one.r2 for one in sets], 1),
            "mode": "lines+markers" if len(sets) > 1 else "markers",
            "marker": {"color": COLOURS[name], "size": 5} | marker,
            "hovertemplate": "%{fullData.name}: %{x} keep %{y}%<extra></extra>",
        }

    data = [
        curve(BEST, reduction.best),
        curve(TREE, reduction.from_tree, symbol="square"),
        curve(STANDARD, [reduction.standard], symbol="diamond", size=11),
    ]
    lowest = max(0, min(min(one["y"]) for one in data) - 4)
    return theme.figure(
        data,
        350,
        showlegend=True,
        shapes=[theme.rule(x=size)],
        xaxis=theme.axis("Number of sensors"),
        yaxis=theme.axis("Signal kept (%)", range=[lowest, 101]),
    )


def groups_by_threshold(reduction: Reduction, threshold: float) -> theme.Figure:
    tree = reduction.tree
    sensors = len(reduction.channels)
    steps: dict[str, Any] = {
        "x": theme.rounded([0, *tree.weights], 4),
        "y": list(range(sensors, 0, -1)),
        "mode": "lines",
    }
    knee: dict[str, Any] = {
        "x": [tree.knee],
        "y": [sensors - tree.joined(tree.knee)],
        "mode": "markers+text",
        "text": ["Knee"],
    }
    hover = {"hovertemplate": "%{y} groups at %{x}<extra></extra>"}
    data: list[dict[str, Any]] = [
        steps | hover | {"line": {"shape": "hv", "color": theme.ACCENT}},
        knee | hover | {"textposition": "top right", "marker": {"size": 10, "color": COLOURS[TREE]}},
    ]
    axes = {"xaxis": theme.axis("Threshold (1 − r)"), "yaxis": theme.axis("Groups", rangemode="tozero")}
    return theme.figure(data, 340, shapes=[theme.rule(x=threshold)], **axes)


def correlation_matrix(reduction: Reduction) -> theme.Figure:
    cells = len(reduction.correlation_picture)
    sensors = len(reduction.channels)
    first_of_each_cell = range(0, sensors, math.ceil(sensors / cells))
    numbers = [str(number) for number in reduction.numbers(first_of_each_cell)]
    picture = {
        "type": "heatmap",
        "x": numbers,
        "y": numbers,
        "zmin": -1,
        "zmax": 1,
        "z": (np.array(reduction.correlation_picture) / 100).tolist(),
        "colorscale": [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]],
        "colorbar": {"title": {"text": "r"}, "thickness": 10, "outlinewidth": 0},
        "hovertemplate": "Sensors %{x} and %{y}: r = %{z}<extra></extra>",
    }
    axis = theme.axis("Sensor", type="category", nticks=8, showgrid=False, constrain="domain")
    return theme.figure([picture], 340, xaxis=axis | {"scaleanchor": "y"}, yaxis=axis | {"autorange": "reversed"})


def grouped_series(reduction: Reduction, groups: list[Group], unit: str) -> theme.Figure:
    """A row for each of the first groups: its representative, over some of its other sensors."""
    values = reduction.excerpt_values()
    decimals = 1 if values.max() > 20 else 4
    time_s = theme.rounded(reduction.excerpt_s)
    groups = groups[:MOST_SERIES]
    data = []
    axes = {}
    labels = []
    for rank, group in enumerate(groups):
        row = str(rank + 1) if rank else ""  # Plotly's first axis has no number.
        others = [sensor for sensor in group.sensors if sensor != group.representative]
        stride = len(others) // _MOST_MEMBERS + 1
        for sensor in [*others[::stride], group.representative]:
            central = sensor == group.representative
            (number,) = reduction.numbers([sensor])
            line = {
                "x": time_s,
                "y": theme.rounded(values[:, sensor], decimals),
                "yaxis": f"y{row}",
                "mode": "lines",
                "opacity": 1 if central else 0.3,
                "line": {"color": theme.series_colour(rank), "width": 2 if central else 1},
                "hovertemplate": f"Sensor {number}: %{{y}} {unit}<extra></extra>",
            }
            data.append(line)
        top = 1 - rank / len(groups)
        domain = [max(0, top - 0.92 / len(groups)), top - 0.1 / len(groups)]
        axes[f"yaxis{row}"] = theme.axis(unit, domain=domain, nticks=3)
        place = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "middle"}
        labels.append(theme.label(f"Group {rank + 1}", 1, top - 0.5 / len(groups), **place))
    time_axis = theme.axis("Time (s)", anchor=data[-1]["yaxis"])
    margin = {"l": 8, "r": 60, "t": 8, "b": 8}
    return theme.figure(data, 70 + 80 * len(groups), xaxis=time_axis, annotations=labels, margin=margin, **axes)

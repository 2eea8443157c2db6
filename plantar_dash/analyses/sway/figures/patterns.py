"""Clusters of sway slots: centres, boxplots, warping, and each person's clusters over time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.present import theme

_MOST_LINKS = 75


@dataclass(frozen=True)
class TrialPatterns:
    """The cluster, from 0, of each slot of one trial."""

    name: str
    labels: list[int]


@dataclass(frozen=True)
class IndexOfRun:
    """One validity index of one run: that of the start which was kept, and those of all starts."""

    name: str
    kept: float | None
    starts: list[float | None]


def _line(slot_s: float, values: Floats, name: str, colour: str) -> dict[str, Any]:
    return {
        "x0": 0,
        "dx": slot_s / len(values),
        "y": theme.rounded(values, 5),
        "name": name,
        "mode": "lines",
        "line": {"color": colour, "width": 2.2},
        "hovertemplate": "%{y:.3~g}",
    }


def _over_time(data: list[dict[str, Any]], title: str, **y_options: Any) -> theme.Figure:
    x_axis = theme.axis("Time in the slot (s)", showgrid=False, showline=True)
    y_axis = theme.axis(title, **y_options)
    return theme.figure(data, 290, xaxis=x_axis, yaxis=y_axis, showlegend=True, hovermode="x unified")


def centre_curves(centres: Mapping[int, Floats], slot_s: float, title: str, span: float) -> theme.Figure:
    """A curve per pattern's number. Curves that are compared share the `span` of their axis."""
    lines = [_line(slot_s, own, f"Pattern {n}", theme.profile_colour(n)) for n, own in centres.items()]
    values = np.concatenate(list(centres.values()))
    middle = float(values.max() + values.min()) / 2
    return _over_time(lines, title, range=[middle - 0.55 * span, middle + 0.55 * span])


def warping(pair: Sequence[Floats], path: Ints, slot_s: float, title: str, colours: Sequence[str]) -> theme.Figure:
    """Grey lines join the moments that DTW matches."""
    first, second = pair
    links = path[:: math.ceil(len(path) / _MOST_LINKS)]
    breaks = np.full(len(links), np.nan)  # One after each link, so that a single trace draws them all.
    times_s = np.column_stack([links * slot_s / len(first), breaks])
    values = np.column_stack([first[links[:, 0]], second[links[:, 1]], breaks])
    ties = {
        "x": theme.rounded(times_s.ravel()),
        "y": theme.rounded(values.ravel(), 5),
        "mode": "lines",
        "line": {"color": "#c5ced3", "width": 0.8},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    first_line = _line(slot_s, first, name="First slot", colour=colours[0])
    second_line = _line(slot_s, second, name="Second slot", colour=colours[1])
    return _over_time([ties, first_line, second_line], title)


def cluster_boxes(patterns: Mapping[int, Floats], names: Sequence[str], title: str) -> theme.Figure:
    """Per pattern's number, its slots by the variables in `names`."""
    boxes = []
    for number, values in patterns.items():
        percentiles = np.percentile(values, [5, 25, 50, 75, 95], axis=0)
        low, q1, median, q3, high = theme.rounded(percentiles, 5)
        box = {
            "type": "box",
            "name": f"Pattern {number}",
            "x": list(names),
            "lowerfence": low,
            "q1": q1,
            "median": median,
            "q3": q3,
            "upperfence": high,
            "line": {"width": 1.2},
            "marker": {"color": theme.profile_colour(number)},
        }
        boxes.append(box)
    x_axis = theme.axis(type="category", showgrid=False)
    y_axis = theme.axis(title, rangemode="tozero", hoverformat=".3~g")
    return theme.figure(boxes, height=290, xaxis=x_axis, yaxis=y_axis, boxmode="group", showlegend=True)


def shares_by_value(slots: Mapping[str, Sequence[int]]) -> theme.Figure:
    """Per value of some detail, its slots in each cluster."""
    counts = np.array(list(slots.values()))
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": f"Pattern {number}",
            "x": theme.rounded(100 * own / counts.sum(axis=1), 1),
            "y": [theme.text(value) for value in slots],
            "customdata": own.tolist(),
            "marker": {"color": theme.profile_colour(number)},
            "hovertemplate": "%{x}% (%{customdata} slots)",
        }
        for number, own in enumerate(counts.T, 1)
    ]
    return theme.figure(
        bars,
        height=max(220, 90 + 30 * len(slots)),
        xaxis=theme.axis("Slots (%)", range=[0, 100]),
        yaxis=theme.axis(type="category", autorange="reversed", showgrid=False, ticklabelstandoff=6),
        barmode="stack",
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    )


def _shortened(name: str) -> str:
    """The end stays, since it tells repeated trials apart."""
    return name if len(name) <= 24 else f"{name[:13]}…{name[-10:]}"


def _pattern_grid(cells: list[list[int | None]], clusters: int) -> dict[str, Any]:
    stepped_scale = []
    for label in range(clusters):
        colour = theme.profile_colour(label + 1)
        stepped_scale += [[label / clusters, colour], [(label + 1) / clusters, colour]]
    return {
        "type": "heatmap",
        "z": cells,
        "zmin": 0.5,
        "zmax": clusters + 0.5,
        "colorscale": stepped_scale,
        "showscale": False,
        "xgap": 1,
        "ygap": 18,
        "hoverongaps": False,
        "hovertemplate": "Pattern %{z}<extra></extra>",
    }


def over_time(people: Mapping[str, Sequence[TrialPatterns]], clusters: int) -> theme.Figure:
    """Per person, their trials in order (the paper's Table 6)."""
    trial_width = max(len(trial.labels) for own in people.values() for trial in own) + 1
    width = trial_width * max(len(own) for own in people.values())
    cells: list[list[int | None]] = [[None] * width for _ in people]
    captions: dict[str, Any] = {
        "x": [],
        "y": [],
        "text": [],
        "mode": "text",
        "hoverinfo": "skip",
        "textfont": {"size": 10.5, "color": theme.MUTED},
        "showlegend": False,
    }
    for row, own in enumerate(people.values()):
        for place, trial in enumerate(own):
            left = place * trial_width
            cells[row][left : left + len(trial.labels)] = [label + 1 for label in trial.labels]
            captions["x"].append(left + (len(trial.labels) - 1) / 2)
            captions["y"].append(row - 0.46)
            captions["text"].append(theme.text(_shortened(trial.name)))
    x_axis = theme.axis(
        "Trials in order, each cut into slots",
        showticklabels=False,
        ticks="",
        showgrid=False,
        range=[-0.5, width - 1.5],
    )
    y_axis = theme.axis(
        range=[len(people) - 0.5, -0.8],
        showgrid=False,
        tickvals=list(range(len(people))),
        ticktext=[theme.text(person) for person in people],
        ticklabelstandoff=6,
    )
    legend = [_key(label + 1) for label in range(clusters)]
    data = [_pattern_grid(cells, clusters), captions, *legend]
    return theme.figure(data, height=80 + 33 * len(people), xaxis=x_axis, yaxis=y_axis, showlegend=True)


def _key(number: int) -> dict[str, Any]:
    marker = {"color": theme.profile_colour(number), "symbol": "square", "size": 11}
    return {"x": [None], "y": [None], "mode": "markers", "name": f"Pattern {number}", "marker": marker}


def index_spread(runs: Sequence[IndexOfRun]) -> theme.Figure:
    starts = {
        "x": [run.name for run in runs for _ in run.starts],
        "y": [value for run in runs for value in run.starts],
        "name": "Each start",
        "mode": "markers",
        "marker": {"color": theme.NEUTRAL, "size": 6, "opacity": 0.6},
    }
    kept = {
        "x": [run.name for run in runs],
        "y": [run.kept for run in runs],
        "name": "Lowest cost",
        "mode": "markers",
        "marker": {"color": theme.ACCENT, "size": 13, "symbol": "circle-open", "line": {"width": 2}},
    }
    x_axis = theme.axis(type="category")
    y_axis = theme.axis(rangemode="tozero", hoverformat=".3~g")
    return theme.figure([starts, kept], height=260, xaxis=x_axis, yaxis=y_axis, showlegend=True)

"""Clusters of sway slots: centres, boxplots, warping, and each person's clusters over time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.present import theme

_MOST_LINKS = 75


def _line(slot_s: float, values: Floats, name: str, colour: str, width: float = 2.2) -> dict[str, Any]:
    return {
        **{"x0": 0, "dx": slot_s / len(values), "y": theme.rounded(values, 5), "name": name, "mode": "lines"},
        **{"line": {"color": colour, "width": width}, "hovertemplate": "%{y:.3~g}"},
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
    links = np.asarray(path)[:: -(-len(path) // _MOST_LINKS)]
    gaps = np.full(len(links), np.nan)
    ties = {
        "x": theme.rounded(np.column_stack([links * slot_s / len(pair[0]), gaps]).ravel()),
        "y": theme.rounded(np.column_stack([pair[0][links[:, 0]], pair[1][links[:, 1]], gaps]).ravel(), 5),
        **{"mode": "lines", "line": {"color": "#c5ced3", "width": 0.8}, "hoverinfo": "skip", "showlegend": False},
    }
    lines = map(_line, [slot_s] * 2, pair, ("First slot", "Second slot"), colours)
    return _over_time([ties, *lines], title)


def cluster_boxes(patterns: Mapping[int, Floats], names: Sequence[str], title: str) -> theme.Figure:
    """Per pattern's number, its slots by the variables in `names`."""
    boxes = []
    for number, values in patterns.items():
        shares = theme.rounded(np.percentile(values, [5, 25, 50, 75, 95], axis=0), 5)
        boxes.append(
            dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), shares, strict=True))
            | {"type": "box", "x": list(names), "name": f"Pattern {number}", "line": {"width": 1.2}}
            | {"marker": {"color": theme.profile_colour(number)}}
        )
    x_axis, y_axis = (
        theme.axis(type="category", showgrid=False),
        theme.axis(title, rangemode="tozero", hoverformat=".3~g"),
    )
    return theme.figure(boxes, 290, xaxis=x_axis, yaxis=y_axis, boxmode="group", showlegend=True)


def shares_by_value(slots: Mapping[str, Sequence[int]]) -> theme.Figure:
    """Per value of some detail, its slots in each cluster."""
    counts = np.array(list(slots.values()))
    bars = [
        {
            **{"type": "bar", "orientation": "h", "name": f"Pattern {number}", "y": [*map(theme.text, slots)]},
            **{"x": theme.rounded(100 * own / counts.sum(axis=1), 1), "customdata": own.tolist()},
            "marker": {"color": theme.profile_colour(number)},
            "hovertemplate": "%{x}% (%{customdata} slots)",
        }
        for number, own in enumerate(counts.T, 1)
    ]
    return theme.figure(
        bars,
        max(220, 90 + 30 * len(slots)),
        xaxis=theme.axis("Slots (%)", range=[0, 100]),
        yaxis=theme.axis(type="category", autorange="reversed", showgrid=False, ticklabelstandoff=6),
        **{"barmode": "stack", "showlegend": True},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    )


def _shortened(name: str) -> str:
    """The end stays, since it tells repeated trials apart."""
    return name if len(name) <= 24 else f"{name[:13]}…{name[-10:]}"


def over_time(people: Mapping[str, Sequence[tuple[str, Sequence[int]]]], clusters: int) -> theme.Figure:
    """Per person, their trials in order, each with its words and its slots' clusters from 0 (the paper's Table 6)."""
    width = max(len(labels) for own in people.values() for _, labels in own) + 1
    visits = max(map(len, people.values()))
    cells: list[list[int | None]] = [[None] * (width * visits) for _ in people]
    words: dict[str, list[Any]] = {"x": [], "y": [], "text": []}
    for row, own in enumerate(people.values()):
        for visit, (name, labels) in enumerate(own):
            cells[row][visit * width : visit * width + len(labels)] = [label + 1 for label in labels]
            for key, value in zip(
                words, (visit * width + (len(labels) - 1) / 2, row - 0.46, theme.text(_shortened(name))), strict=True
            ):
                words[key].append(value)
    scale = [[(n + edge) / clusters, theme.profile_colour(n + 1)] for n in range(clusters) for edge in (0, 1)]
    slots = {
        **{"type": "heatmap", "z": cells, "zmin": 0.5, "zmax": clusters + 0.5, "colorscale": scale, "showscale": False},
        **{"xgap": 1, "ygap": 18, "hoverongaps": False, "hovertemplate": "Pattern %{z}<extra></extra>"},
    }
    captions = words | {
        "mode": "text",
        "hoverinfo": "skip",
        "textfont": {"size": 10.5, "color": theme.MUTED},
    }
    rows: dict[str, Any] = {
        "tickvals": list(range(len(people))),
        "ticktext": [*map(theme.text, people)],
        "ticklabelstandoff": 6,
    }
    return theme.figure(
        [slots, captions | {"showlegend": False}, *map(_key, range(1, clusters + 1))],
        80 + 33 * len(people),
        xaxis=theme.axis(
            "Trials in order, each cut into slots",
            showticklabels=False,
            ticks="",
            showgrid=False,
            range=[-0.5, width * visits - 1.5],
        ),
        yaxis=theme.axis(range=[len(people) - 0.5, -0.8], showgrid=False, **rows),
        showlegend=True,
    )


def _key(number: int) -> dict[str, Any]:
    marker = {"color": theme.profile_colour(number), "symbol": "square", "size": 11}
    return {"x": [None], "y": [None], "mode": "markers", "name": f"Pattern {number}", "marker": marker}


def index_spread(runs: Sequence[tuple[str, float | None, Sequence[float | None]]], title: str) -> theme.Figure:
    """Per run: its name, its index, and that of each start."""
    starts = {
        **{"x": [name for name, _, own in runs for _ in own], "y": [value for *_, own in runs for value in own]},
        **{"name": "Each start", "mode": "markers", "marker": {"color": theme.NEUTRAL, "size": 6, "opacity": 0.6}},
    }
    kept = {
        **{"x": [name for name, *_ in runs], "y": [value for _, value, _ in runs], "name": "Lowest cost"},
        **{
            "mode": "markers",
            "marker": {"color": theme.ACCENT, "size": 13, "symbol": "circle-open", "line": {"width": 2}},
        },
    }
    y_axis = theme.axis(title, rangemode="tozero", hoverformat=".3~g")
    return theme.figure([starts, kept], 260, xaxis=theme.axis(type="category"), yaxis=y_axis, showlegend=True)

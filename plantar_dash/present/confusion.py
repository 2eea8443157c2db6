"""A confusion matrix."""

from collections.abc import Sequence

import numpy as np

from plantar_dash.present import theme
from plantar_dash.present.composition import groups_by_profile

_BARS_HEIGHT_PX = 300


def confusion_matrix(counts: list[list[int]], names: Sequence[str], true: str, predicted: str) -> theme.Figure:
    """Shaded by each row's shares, so that a small class counts as much as a large one."""
    labels = [theme.text(name) for name in names]
    cells = {
        **{"type": "heatmap", "x": labels, "y": labels, "text": counts, "texttemplate": "%{text:,}"},
        "z": theme.rounded(np.divide(counts, np.maximum(np.sum(counts, axis=1, keepdims=True), 1))),
        **{"colorscale": [[0, "#f4f6f7"], [1, theme.ACCENT]], "zmin": 0, "zmax": 1, "showscale": False},
        **{"xgap": 3, "ygap": 3, "textfont": {"size": 14}, "hovertemplate": "%{z:.0%} of this row<extra></extra>"},
    }
    plain = {"type": "category", "showgrid": False, "constrain": "domain"}
    return theme.figure(
        [cells],
        min(420, 150 + 42 * len(labels)),
        meta=theme.NARROW if len(labels) <= 2 else None,
        xaxis=theme.axis(predicted, **plain),
        yaxis=theme.axis(true, autorange="reversed", **plain),
    )


def recognised_bars(counts: list[list[int]], names: Sequence[str]) -> theme.Figure:
    """The same counts for a room: how many people of each group were put in their own."""
    right = np.diag(counts)
    wrong = np.sum(counts, axis=1) - right
    parts = {"Put in their own group": (right, theme.ACCENT), "Put in another": (wrong, theme.NEUTRAL)}
    figure = groups_by_profile(names, {name: people.tolist() for name, (people, _) in parts.items()}, "People")
    for bars, (_, colour) in zip(figure["data"], parts.values(), strict=True):
        bars["marker"] = {"color": colour}
    figure["layout"]["height"] = _BARS_HEIGHT_PX
    return figure

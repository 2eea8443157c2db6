"""One measure of sway under each condition."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.sway.method.conditions import ConditionCell
from plantar_dash.present import theme

_STRIP_WIDTH = 0.22


def _people(cells: Sequence[ConditionCell], measure: int) -> dict[str, Any]:
    """A strip of dots below each condition's bar."""
    places = [row + 0.14 + np.linspace(0, _STRIP_WIDTH, len(cell.people)) for row, cell in enumerate(cells)]
    return {
        "x": theme.rounded(np.concatenate([cell.values[:, measure] for cell in cells])),
        "y": theme.rounded(np.concatenate(places)),
        "mode": "markers",
        "marker": {"color": theme.NEUTRAL, "size": 5, "opacity": 0.7},
        "hovertemplate": "One person: %{x:.3~g}<extra></extra>",
    }


def by_condition(
    cells: Sequence[ConditionCell], names: Sequence[str], measure: int, title: str, *, with_people: bool
) -> theme.Figure:
    """Each condition's median, with a bar over the middle half of its people."""
    lower, median, upper = np.array([cell.quartiles[:, measure] for cell in cells]).T
    rows = list(range(len(cells)))
    middle_half = {
        "type": "data",
        "array": theme.rounded(upper - median),
        "arrayminus": theme.rounded(median - lower),
        "color": theme.ACCENT,
        "thickness": 3,
        "width": 0,
    }
    medians = {
        "x": theme.rounded(median, 6),  # Its label must round as the table does.
        "y": rows,
        "error_x": middle_half,
        "mode": "markers+text",
        "texttemplate": "%{x:.3r}",
        "textposition": "top right",
        "marker": {"color": theme.ACCENT, "size": 11},
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    y_axis = theme.axis(
        tickvals=rows,
        ticktext=[theme.text(name) for name in names],
        range=[len(cells) - 0.5, -0.6],
        ticklabelstandoff=8,
        showgrid=False,
    )
    data = [_people(cells, measure), medians] if with_people else [medians]
    x_axis = theme.axis(title, rangemode="tozero", showline=True)
    return theme.figure(data, 70 + 56 * len(cells), xaxis=x_axis, yaxis=y_axis)

"""One measure in each region, over a study's feet."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plantar_dash.model.arrays import evenly
from plantar_dash.present import theme

_MOST_DOTS = 60  # More would hide the box.
_LEAST_FEET_FOR_A_BOX = 5


def _box(place: int, values: Sequence[float]) -> dict[str, Any]:
    least, lower, median, upper, most = theme.rounded(np.percentile(values, [0, 25, 50, 75, 100]), 1)
    return {
        "type": "box",
        "x": [place],
        "lowerfence": [least],
        "q1": [lower],
        "median": [median],
        "q3": [upper],
        "upperfence": [most],
        "width": 0.55,
        "fillcolor": theme.STANDING,
        "line": {"color": theme.ACCENT, "width": 1.4},
        "hoverinfo": "y",
    }


def regional_spread(values_by_region: Mapping[str, Sequence[float]], axis_title: str) -> theme.Figure:
    """A dot for each foot, on a box of the quartiles and the range. Of many feet, dots at even ranks are drawn."""
    random = np.random.default_rng(0)
    data = []
    for place, values in enumerate(values_by_region.values()):
        if len(values) >= _LEAST_FEET_FOR_A_BOX:
            data.append(_box(place, values))
        dots = np.sort(values)[evenly(len(values), _MOST_DOTS)]
        data.append(
            {
                "x": theme.rounded(place + random.uniform(-0.18, 0.18, len(dots))),
                "y": theme.rounded(dots, 1),
                "mode": "markers",
                "marker": {"size": 6, "color": theme.ACCENT, "opacity": 0.6},
                "hoverinfo": "y",
            }
        )
    names = [theme.text(name) for name in values_by_region]
    return theme.figure(
        data,
        280,
        xaxis=theme.axis(tickvals=list(range(len(names))), ticktext=names, showgrid=False, showline=True),
        yaxis=theme.axis(axis_title, rangemode="tozero"),
    )

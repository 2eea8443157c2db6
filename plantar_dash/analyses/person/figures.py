"""One person's feet against the volunteers' range."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from plantar_dash.analyses.person.visits import VolunteerRange
from plantar_dash.analyses.profiles.figures.profiles import relative_axis
from plantar_dash.model.arrays import Floats
from plantar_dash.present import theme

_STYLES = {"left": ("#0072b2", "triangle-left"), "right": ("#d55e00", "triangle-right")}


def against_volunteers(
    regions: list[str], feet: Mapping[str, Floats], usual: VolunteerRange | None, height: int
) -> theme.Figure:
    names = [theme.text(name) for name in regions]
    data = list[dict[str, Any]]()
    if usual:
        low, high = (100 * np.clip(usual.mean + sign * 2 * usual.sd, 0, 1) for sign in (-1, 1))
        band = {"x": names, "y": theme.rounded(high - low, 1), "base": theme.rounded(low, 1), "width": 0.5}
        data.append(
            band | {"type": "bar", "name": "Volunteers' range", "marker": {"color": "#cfe8e8"}, "hoverinfo": "skip"}
        )
    for side, rpp in feet.items():
        colour, symbol = _STYLES.get(side, (theme.INK, "circle"))
        marker = {"color": colour, "symbol": symbol, "size": 13, "line": {"color": theme.PAPER, "width": 1}}
        points = {
            "x": names,
            "y": theme.rounded(100 * rpp, 1),
            "mode": "markers",
            "marker": marker,
            "cliponaxis": False,
        }
        data.append(points | {"name": f"{side.capitalize()} foot", "hovertemplate": "%{x}: %{y}%<extra></extra>"})
    return theme.figure(
        data, height, xaxis=theme.axis(type="category", showgrid=False), yaxis=relative_axis(), showlegend=True
    )

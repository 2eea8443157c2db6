"""Stacked bars: how the groups make up each cluster."""

from collections.abc import Mapping, Sequence

from plantar_dash.model.participant import NO_GROUP
from plantar_dash.present import theme


def groups_by_profile(
    profiles: Sequence[str], feet_by_group: Mapping[str, Sequence[int]], counted: str = "Feet"
) -> theme.Figure:
    colours = theme.group_colours(list(feet_by_group), NO_GROUP)
    names = [theme.text(name) for name in profiles]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": theme.text(group),
            "y": names,
            "x": list(feet),
            "marker": {"color": colours[group]},
        }
        | {
            "text": [number or "" for number in feet],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "hoverinfo": "x",
        }
        for group, feet in feet_by_group.items()
    ]
    rows = theme.axis(type="category", autorange="reversed", showgrid=False, tickfont={"size": 13}, ticklabelstandoff=6)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    height = min(400, 90 + 52 * len(names))
    return theme.figure(
        bars, height, xaxis=theme.axis(counted), yaxis=rows, barmode="stack", showlegend=True, legend=legend
    )

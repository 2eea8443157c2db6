"""Insole temperatures over the standing episodes, and each region's warming."""

from collections.abc import Mapping, Sequence

import numpy as np

from plantar_dash.analyses.thermal.method.warming import Warming
from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import Site
from plantar_dash.model.participant import NO_GROUP
from plantar_dash.present import theme
from plantar_dash.present.sites import site_suffix
from plantar_dash.present.traces import time_unit


def temperature_curves(
    regions: Sequence[str], foot: Warming, limits_c: tuple[float, float], sites: Sequence[Site]
) -> theme.Figure:
    """Standing is shaded, and the regions with one of this foot's `sites` are bold."""
    watched = {site.region for site in sites}
    unit, seconds = time_unit(foot.time_s[-1])
    lines = [
        {
            "name": theme.text(name) + site_suffix(sites, name),
            "x": theme.rounded(foot.time_s / seconds, 2),
            "y": curve.tolist(),
            "mode": "lines",
            "line": {"color": theme.series_colour(i), "width": 3.2 if name in watched else 1.6},
            "hovertemplate": "%{y} °C",
        }
        for i, (name, curve) in enumerate(zip(regions, foot.curves_c, strict=True))
        if not np.isnan(curve).all()
    ]
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
    return theme.figure(
        lines,
        300,
        xaxis=theme.axis(f"Time ({unit})", showgrid=False, showline=True),
        yaxis=theme.axis("Temperature (°C)", range=limits_c),
        shapes=[
            band | {"x0": a, "x1": b, "fillcolor": theme.STANDING} for a, b in (foot.episodes_s / seconds).tolist()
        ],
        showlegend=True,
        legend={"font": {"size": 11}, "x": 1.01},
        hovermode="x unified",
    )


def warming_by_group(regions: Sequence[str], groups: Mapping[str, tuple[Floats, Floats]]) -> theme.Figure:
    """Per group, each region's mean and standard deviation over people."""
    colours = theme.group_colours(list(groups), NO_GROUP)
    bars = [
        {
            "type": "bar",
            "name": theme.text(group),
            "x": [*map(theme.text, regions)],
            "y": theme.rounded(mean, 2),
            "error_y": {"array": theme.rounded(sd, 2), "color": theme.MUTED, "thickness": 1, "width": 3},
            "marker": {"color": colours[group]},
            "hovertemplate": "%{x}: %{y} °C<extra></extra>",
        }
        for group, (mean, sd) in groups.items()
    ]
    return theme.figure(
        bars, 260, xaxis=theme.axis(type="category"), yaxis=theme.axis("Warming (°C)"), showlegend=len(groups) > 1
    )

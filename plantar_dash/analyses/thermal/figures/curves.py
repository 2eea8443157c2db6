"""Densities and lengthwise profiles of temperature, and ROC curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.thermal.method.density import STEP_C, Densities
from plantar_dash.analyses.thermal.method.features import PROFILE_PLACES
from plantar_dash.analyses.thermal.method.regions import LIMITS, REGIONS
from plantar_dash.analyses.thermal.method.scores import FALSE_POSITIVE_RATES, Performance
from plantar_dash.model.arrays import Floats
from plantar_dash.model.recording import Side
from plantar_dash.present import theme

_FAINTEST = 0.003  # Of the highest density; fainter tails are cut off.


def _line(name: str, colour: str, dash: str = "solid", /, **data: Any) -> dict[str, Any]:
    return {"mode": "lines", "name": theme.text(name), "line": {"color": colour, "width": 2.2, "dash": dash}, **data}


def region_densities(feet: Sequence[Densities], height: int = 230) -> list[theme.Figure]:
    """A figure for each, on the same axes: the regions over the whole foot."""
    top = max(float(foot.values.max()) for foot in feet)
    seen = np.concatenate(
        [foot.temperature_c[foot.values.max(axis=0) > _FAINTEST * foot.values.max()] for foot in feet]
    )
    span = [float(seen.min()), float(seen.max())]

    def drawn(foot: Densities) -> theme.Figure:
        colours = [theme.NEUTRAL, *map(theme.series_colour, range(4))]
        lattice = {"x0": foot.start * STEP_C, "dx": STEP_C}
        lines = [
            _line(name.capitalize(), colour, y=theme.rounded(values), hovertemplate="%{x:.1f} °C", **lattice)
            for name, colour, values in zip(REGIONS, colours, foot.values, strict=True)
        ]
        lines[0] |= {"fill": "tozeroy", "fillcolor": theme.GRID}
        return theme.figure(
            lines,
            height,
            xaxis=theme.axis("Temperature (°C)", range=span),
            yaxis=theme.axis("Density (per °C)", range=[0, 1.05 * top]),
            showlegend=True,
            legend={"orientation": "h", "y": 1, "yanchor": "bottom", "font": {"size": 11}, "traceorder": "normal"},
        )

    return [drawn(foot) for foot in feet]


def lengthwise(profiles: Sequence[tuple[str, str, Side, Floats]], height: int = 280) -> theme.Figure:
    """Each has a name, a colour, a side and its row means. Right feet are dotted."""
    common: dict[str, Any] = {"x": theme.rounded(100 * PROFILE_PLACES), "hovertemplate": "%{y:.1f} °C"}
    lines = [
        _line(name, colour, "solid" if side == "left" else "dot", y=theme.rounded(profile_c, 2), **common)
        for name, colour, side, profile_c in profiles
    ]
    names = zip(REGIONS[1:], LIMITS, LIMITS[1:], strict=False)
    return theme.figure(
        lines,
        height,
        xaxis=theme.axis("From the toes (% of the length)", range=[0, 100], tickvals=[100 * x for x in LIMITS]),
        yaxis=theme.axis("Mean across the sole (°C)"),
        annotations=[theme.label(name.title(), 50 * (a + b), 0, yref="paper", yanchor="top") for name, a, b in names],
        showlegend=True,
        hovermode="x unified",
    )


def roc_curves(models: Sequence[tuple[str, Performance]], age: Performance | None, height: int = 330) -> theme.Figure:
    """The first has its 95% band. The diagonal is the majority's curve."""
    rates = theme.rounded(100 * FALSE_POSITIVE_RATES)
    _, first = models[0]
    low, high = 100 * first.band
    band = {
        "x": rates + rates[::-1],
        "y": theme.rounded([*low, *high[::-1]], 1),
        "mode": "none",
        "fill": "toself",
        "fillcolor": "rgba(0,114,178,0.13)",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    coloured = [(name, found, theme.series_colour(number)) for number, (name, found) in enumerate(models)]
    if age:
        coloured.append(("Age alone", age, theme.INK))
    hover = "Sensitivity %{y:.0f}% at %{x:.0f}% false positives"
    lines = []
    for name, found, colour in coloured:
        x, y = theme.rounded(100 * found.roc, 1)
        lines.append(_line(f"{name} ({found.auc.value:.2f})", colour, x=x, y=y, hovertemplate=hover))
    majority = _line("Majority (0.50)", theme.NEUTRAL, "dash", x=[0, 100], y=[0, 100], hoverinfo="skip")
    return theme.figure(
        [band, *lines, majority],
        height,
        xaxis=theme.axis("False positives, 1 − specificity (%)", range=[-1, 101]),
        yaxis=theme.axis("Sensitivity (%)", range=[-1, 102]),
        showlegend=True,
        legend={"x": 0.99, "xanchor": "right", "y": 0.02, "yanchor": "bottom", "traceorder": "normal"},
    )

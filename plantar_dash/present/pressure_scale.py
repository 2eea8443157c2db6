"""The colours of pressure pictures. In kPa they are the same for everybody, and turn from cool to warm at the limit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.present import theme

RAW_UNITS = "raw units"
BAR_PX = 78

_TOP_KPA = 800.0
_LEAST_PX_FOR_ALL_TICKS = 150
# Lightness falls on each side of the limit. Blue against orange is also told apart by the colour-blind.
_UNDER_LIMIT = ("#f1f5f8", "#c3dcec", "#88bcdd", "#4f95c8")
_OVER_LIMIT = ("#ffa630", "#f0592b", "#cc1f35", "#96093f", "#5e0a44", "#2b0a33")
_FALL_TO_RISE = ("#2166ac", "#f7f7f7", "#b2182b")
_NOT_MEASURED = "#b5b5b5"


@dataclass(frozen=True)
class PressureScale:
    """`stops` are shares of the way from `bottom` to `top`, each with its colour. Beyond them it stays the same."""

    unit: str
    bottom: float
    top: float
    stops: tuple[tuple[float, str], ...]
    limit: float | None = None

    def colour(self, value: float) -> str:
        return theme.colour_at((value - self.bottom) / (self.top - self.bottom), self.stops)

    def colours(self, values: Floats) -> list[str]:
        """Grey for a value that is not known."""
        colours = theme.colours_at(np.nan_to_num((values - self.bottom) / (self.top - self.bottom)), self.stops)
        return [_NOT_MEASURED if unknown else own for own, unknown in zip(colours, np.isnan(values), strict=True)]

    @property
    def plotly_stops(self) -> list[list[Any]]:
        return [list(stop) for stop in self.stops]

    @property
    def decimals(self) -> int:
        """Enough for two hundred levels or more."""
        return max(0, int(np.ceil(np.log10(200 / self.top))))

    def number(self, value: float) -> str:
        sign = "+" if self.bottom < 0 else ""
        decimals = max(0, self.decimals - 1)
        return f"{value:{sign}.{decimals}f}"


def _spread(colours: tuple[str, ...], first: float = 0.0, last: float = 1.0) -> tuple[tuple[float, str], ...]:
    return tuple(zip(np.linspace(first, last, len(colours)).tolist(), colours, strict=True))


def _round_top(values: Iterable[float]) -> float:
    """The next half of a power of ten above the largest size."""
    largest = max(map(abs, values), default=0.0) or 1.0
    step = 10.0 ** np.floor(np.log10(largest)) / 2
    return float(step * np.ceil(largest / step))


def scale_for(unit: str | None, values: Iterable[float], limit_kpa: float) -> PressureScale:
    """In kPa it is fixed. Newtons depend on a sensor's size and raw values on its make, so they span `values`."""
    if unit != "kPa":
        return load_scale(unit or RAW_UNITS, _round_top(values))
    top_kpa = max(_TOP_KPA, 2 * limit_kpa)
    at_limit = limit_kpa / top_kpa
    stops = _spread(_UNDER_LIMIT, last=at_limit) + _spread(_OVER_LIMIT, first=at_limit)
    return PressureScale(unit, 0.0, top_kpa, stops, limit_kpa)


def load_scale(unit: str, top: float) -> PressureScale:
    return PressureScale(unit, 0.0, top, _spread(theme.LOAD_COLOURS))


def difference_scale(unit: str, top: float) -> PressureScale:
    return PressureScale(unit, -top, top, _spread(_FALL_TO_RISE))


def colour_bar(scale: PressureScale, *, is_short: bool = False) -> dict[str, Any]:
    """A trace that draws nothing but the scale, in a right margin of `BAR_PX`."""
    bar: dict[str, Any] = {
        "title": {"text": scale.unit, "side": "top", "font": {"size": 11}},
        "thickness": 12,
        "len": 0.92,
        "outlinewidth": 0,
        "xref": "container",
        "x": 1,
        "xanchor": "right",
        "xpad": 2,
        "ticks": "outside",
        "ticklen": 3,
        "tickfont": {"size": 11, "color": theme.INK},
    }
    if scale.limit:
        plain = [tick for tick in np.linspace(0, scale.top, 5)[:-1] if abs(tick - scale.limit) > scale.top / 10]
        if is_short:
            plain = []
        bar["tickvals"] = [*plain, scale.limit, scale.top]
        bar["ticktext"] = [
            *(f"{tick:g}" for tick in plain),
            f"<b>{scale.limit:g}</b> limit",
            f"{scale.top:g}+",
        ]
    marker = {
        "color": [scale.bottom],
        "cmin": scale.bottom,
        "cmax": scale.top,
        "colorscale": scale.plotly_stops,
        "showscale": True,
        "colorbar": bar,
    }
    return {"type": "scatter", "x": [None], "y": [None], "mode": "markers", "marker": marker, "hoverinfo": "skip"}


def kept_scale(scale: PressureScale, meaning: str = "") -> dict[str, Any]:
    """A layout's `coloraxis` that no trace uses. The page shows the scale elsewhere, and a saved figure draws this."""
    marker = colour_bar(scale)["marker"]
    bar = marker["colorbar"] | {"len": 0.8}
    if meaning:
        bar["title"] = bar["title"] | {"text": f"{meaning} ({scale.unit})", "side": "right"}
    return {"cmin": scale.bottom, "cmax": scale.top, "colorscale": scale.plotly_stops, "colorbar": bar}


def scale_figure(scale: PressureScale, height: int) -> theme.Figure:
    """The scale alone, to stand beside a row of small pictures."""
    hidden = {"visible": False, "fixedrange": True}
    bar = colour_bar(scale, is_short=height < _LEAST_PX_FOR_ALL_TICKS)
    margin = {"l": 8, "r": 8, "t": 8, "b": 8, "autoexpand": False}  # A long label would leave Plotly no room for axes.
    return theme.figure([bar], height, margin=margin, xaxis=hidden, yaxis=hidden, meta=theme.NARROW)

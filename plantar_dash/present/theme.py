"""One look for every figure."""

import html
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from plantar_dash.model.participant import PATIENT, VOLUNTEER

# Plotly's own objects validate every property, which costs more than drawing. The tests validate these instead.
Figure: TypeAlias = dict[str, Any]

INK, MUTED, GRID, ACCENT, PAPER = "#1c2b33", "#566770", "#e6ebee", "#0b6575", "#ffffff"
NEUTRAL = "#9aa7ae"
FONT = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif"
NARROW = "narrow"  # As a layout's `meta`: in a row, this figure leaves the width to the others.
STANDING = "rgba(11,101,117,0.08)"

# Okabe and Ito's colour-blind safe set, then Paul Tol's muted one.
_SERIES = (
    "#0072b2",
    "#d55e00",
    "#008a65",
    "#b85c94",
    "#b07a00",
    "#332288",
    "#3d97c9",
    "#882255",
    "#6b7a1f",
    "#555555",
)
_GROUPS = {PATIENT: "#33475b", VOLUNTEER: "#8ecfd0"}
_OTHER_GROUPS = ("#ddcc77", "#cc6677", "#88a9ee", "#44aa99", "#aa4499", "#999933")

# Magma, reversed: its lightness falls evenly as the load rises.
LOAD_COLOURS = (
    "#fcfdbf",
    "#fecf92",
    "#fe9f6d",
    "#f7705c",
    "#de4968",
    "#b73779",
    "#8c2981",
    "#641a80",
    "#3b0f70",
)
LOAD_SCALE = [[i / (len(LOAD_COLOURS) - 1), colour] for i, colour in enumerate(LOAD_COLOURS)]

# Every graph gets this: by default Plotly adds a button that uploads the figure's data to its cloud.
CONFIG = {"showSendToCloud": False, "displaylogo": False, "displayModeBar": False, "showTips": False}


def text(users_text: object) -> str:
    """Plotly renders tags and live links in labels, so everything that users wrote passes through here."""
    return html.escape(str(users_text), quote=False)


def series_colour(index: int) -> str:
    return _SERIES[index % len(_SERIES)]


def profile_colour(number: int | None) -> str:
    return series_colour(number - 1) if number else NEUTRAL


def group_colours(groups: list[str], unknown: str = "") -> dict[str, str]:
    others = [group for group in groups if group not in (*_GROUPS, unknown)]
    colours = {group: _OTHER_GROUPS[i % len(_OTHER_GROUPS)] for i, group in enumerate(others)}
    return {group: (_GROUPS | colours).get(group, "#d5dbde") for group in groups}


def channels_at(share: Any, stops: Sequence[Sequence[Any]]) -> list[Any]:
    """Red, green and blue on a scale whose `stops` are each a share and its colour.

    Of two stops at one share, the later holds there.
    """
    shares = [stop_share for stop_share, _ in stops]
    channels = np.array([list(bytes.fromhex(colour[1:])) for _, colour in stops])
    return [np.interp(share, shares, channel) for channel in channels.T]


def colours_at(shares: Any, stops: Sequence[Sequence[Any]]) -> list[str]:
    channels = np.column_stack(channels_at(shares, stops)).round().astype(np.uint8)
    return [f"#{colour.tobytes().hex()}" for colour in channels]


def colour_at(share: float, stops: Sequence[Sequence[Any]]) -> str:
    return colours_at([share], stops)[0]


def load_colour(share: float) -> str:
    return colour_at(share, LOAD_SCALE)


def rounded(values: Any, decimals: int = 3) -> list[Any]:
    return np.round(np.asarray(values, dtype=float), decimals).tolist()


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": 12, "color": MUTED}, "standoff": 8},
        "tickfont": {"size": 11, "color": MUTED},
        "gridcolor": GRID,
        "linecolor": NEUTRAL,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
        **options,
    }


def label(words: str, x: float, y: float, **options: Any) -> dict[str, Any]:
    return {
        "text": words,
        "x": x,
        "y": y,
        "showarrow": False,
        "font": {"size": 11, "color": MUTED},
        **options,
    }


def rule(*, x: float | None = None, y: float | None = None, colour: str = MUTED) -> dict[str, Any]:
    """A dashed line right across the plot."""
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    if x is None:
        ends = {"y0": y, "y1": y, "x0": 0, "x1": 1, "xref": "paper"}
    return {"type": "line", "line": {"color": colour, "width": 1, "dash": "dash"}, **ends}


def figure(data: list[dict[str, Any]], height: int, **layout: Any) -> Figure:
    return {
        "data": data,
        "layout": {
            "height": height,
            "font": {"family": FONT, "size": 12, "color": INK},
            "paper_bgcolor": PAPER,
            "plot_bgcolor": PAPER,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "showlegend": False,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": {"size": 12}},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": PAPER, "bordercolor": NEUTRAL, "font": {"family": FONT, "color": INK}},
            **layout,
        },
    }

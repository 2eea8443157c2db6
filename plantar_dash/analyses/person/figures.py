"""One person's charts: against the volunteers, over the contact, left against right, and over the visits."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from plantar_dash.analyses.measures.method.curves import ForceCurve
from plantar_dash.analyses.measures.method.frames import CONTACT_PERCENT
from plantar_dash.analyses.person.views import side_word
from plantar_dash.analyses.person.volunteers import RegionRange
from plantar_dash.model.arrays import Floats
from plantar_dash.model.clinic import Site
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.present import theme
from plantar_dash.present.pressure_scale import PressureScale, kept_scale
from plantar_dash.present.sites import site_suffix

_STYLES = {
    "left": ("#0072b2", "triangle-left"),
    "right": ("#d55e00", "triangle-right"),
    "unknown": (theme.INK, "circle"),
}
_FORCE_HEIGHT_PX = 400
_ROW_PX = 24


def _range_bars(ranges: Mapping[str, RegionRange]) -> list[dict[str, Any]]:
    """Bars from one percentile to another, and a line at the median."""
    names = [theme.text(name) for name in ranges]
    low, q1, median, q3, high = np.transpose(
        [[one.low, one.q1, one.median, one.q3, one.high] for one in ranges.values()]
    )

    def band(name: str, bottom: Floats, top: Floats, colour: str) -> dict[str, Any]:
        heights = {"y": theme.rounded(top - bottom, 1), "base": theme.rounded(bottom, 1), "width": 0.5}
        return {"type": "bar", "name": name, "x": names, "marker": {"color": colour}, "hoverinfo": "skip"} | heights

    mark = {"symbol": "line-ew", "size": 26, "line": {"color": theme.ACCENT, "width": 1.5}}
    middle = {"x": names, "y": theme.rounded(median, 1), "mode": "markers", "marker": mark, "hoverinfo": "skip"}
    return [
        band("Volunteers' range", low, high, "#dcefef"),
        band("Their middle half", q1, q3, "#aedada"),
        middle | {"name": "Their median"},
    ]


def against_volunteers(
    regions: list[str],
    feet: Mapping[Side | None, Mapping[str, float]],
    ranges: Mapping[str, RegionRange],
    measure: str,
    height: int,
) -> theme.Figure:
    shown = {region: ranges[region] for region in regions if region in ranges}
    data = _range_bars(shown) if shown else []
    for side, values in feet.items():
        colour, symbol = _STYLES[side_word(side)]
        points = {
            "x": [theme.text(name) for name in values],
            "y": theme.rounded(list(values.values()), 1),
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": 13, "line": {"color": theme.PAPER, "width": 1}},
            "cliponaxis": False,
            "name": f"{side_word(side).capitalize()} foot",
            "hovertemplate": "%{x}: %{y}<extra></extra>",
        }
        data.append(points)
    x_axis = theme.axis(type="category", showgrid=False, categoryarray=[theme.text(name) for name in regions])
    y_axis = theme.axis(measure, rangemode="tozero")
    return theme.figure(data, height, xaxis=x_axis, yaxis=y_axis, barmode="overlay", showlegend=True)


def force_curves(curves: Mapping[Side | None, ForceCurve], unit: str) -> theme.Figure:
    percent = CONTACT_PERCENT.tolist()
    data = []
    for side, curve in curves.items():
        colour, _ = _STYLES[side_word(side)]
        around = np.concatenate([curve.mean + curve.sd, np.maximum(curve.mean - curve.sd, 0)[::-1]])
        band = {
            "x": percent + percent[::-1],
            "y": theme.rounded(around, 1),
            "mode": "none",
            "fill": "toself",
            "fillcolor": colour,
            "opacity": 0.18,
            "hoverinfo": "skip",
            "showlegend": False,
        }
        mean = {
            "x": percent,
            "y": theme.rounded(curve.mean, 1),
            "mode": "lines",
            "line": {"color": colour, "width": 2.2},
            "name": f"{side_word(side).capitalize()} foot",
            "hovertemplate": f"%{{y}} {unit}",
        }
        data += [band, mean]
    return theme.figure(
        data,
        _FORCE_HEIGHT_PX,
        xaxis=theme.axis("Contact (%)", range=[0, 100]),
        yaxis=theme.axis("Force (N)" if unit == "N" else "Load (%)", rangemode="tozero"),
        showlegend=True,
        hovermode="x",
    )


def left_against_right(peaks: Mapping[str, tuple[float, float]], scale: PressureScale) -> theme.Figure:
    """`peaks` are each region's left and right. The bars go outwards from the middle."""
    names = [theme.text(name) for name in peaks]
    data = []
    for side, outwards, own in zip(SIDES, (-1, 1), np.transpose(list(peaks.values())), strict=True):
        colour, _ = _STYLES[side]
        data.append(
            {
                "type": "bar",
                "orientation": "h",
                "y": names,
                "x": theme.rounded(outwards * own),
                "text": [scale.number(peak) for peak in own],
                "textposition": "outside",
                "cliponaxis": False,
                "marker": {"color": colour},
                "name": f"{side.capitalize()} foot",
                "hoverinfo": "skip",
            }
        )
    reach = 1.2 * max(map(max, peaks.values()))
    return theme.figure(
        data,
        70 + _ROW_PX * len(peaks),
        xaxis=theme.axis(f"Peak ({scale.unit})", range=[-reach, reach], showticklabels=False, showgrid=False),
        yaxis=theme.axis(type="category", autorange="reversed"),
        barmode="overlay",
        showlegend=True,
    )


def regions_over_visits(
    titles: Sequence[str], peaks: Sequence[Mapping[str, float]], scale: PressureScale, sites: Sequence[Site]
) -> theme.Figure:
    """One foot, with a row for each region and a column for each visit, in the colours of the pictures."""
    regions = list(dict.fromkeys(region for own in peaks for region in own))
    cells = {
        "type": "heatmap",
        "y": [theme.text(region) + site_suffix(sites, region) for region in regions],
        "z": [[own.get(region) for own in peaks] for region in regions],
        "text": [[scale.number(own[region]) if region in own else "" for own in peaks] for region in regions],
        "texttemplate": "%{text}",
        "textfont": {"size": 12},
        "zmin": scale.bottom,
        "zmax": scale.top,
        "colorscale": scale.plotly_stops,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    ticks = [theme.text(title).replace(", ", "<br>") for title in titles]
    return theme.figure(
        [cells],
        60 + _ROW_PX * len(regions),
        xaxis=theme.axis(tickvals=list(range(len(titles))), ticktext=ticks, side="top", showgrid=False, ticks=""),
        yaxis=theme.axis(type="category", autorange="reversed", showgrid=False, ticks=""),
        coloraxis=kept_scale(scale),
    )

"""Raw against cleaned and smoothed traces, one panel per region around the insole (the paper's Figure 7.1)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.clinic import Site
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Flag
from plantar_dash.numerics.preprocess import Prepared
from plantar_dash.present import foot, theme
from plantar_dash.present.sites import on_side, site_suffix

_RAW_POINTS = 1000
_SMOOTH_POINTS = 600
_MARKED_POINTS = 160
_MOST_SHADED = 60
_WALKING_VIEW_S = 8.0
_COLUMNS = ((0.0, 0.385), (0.615, 1.0))
_PANEL_GAP = 0.062
_FLAG_COLOUR = "#b3261e"


def extremes(values: Floats, points: int) -> Ints:
    """Indices of the lowest and highest value in each of `points / 2` bins, so no peak is lost."""
    if len(values) <= points:
        return np.arange(len(values))
    size = -(-len(values) // (points // 2))
    bins = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    starts = np.arange(len(bins)) * size
    return np.unique(np.minimum(np.r_[starts + bins.argmin(axis=1), starts + bins.argmax(axis=1)], len(values) - 1))


def time_unit(duration_s: float) -> tuple[str, float]:
    return ("min", 60.0) if duration_s >= 300 else ("s", 1.0)


def _panel_traces(
    prepared: Prepared, region: int, view: slice, time: Floats, limits: tuple[float, float]
) -> list[dict[str, Any]]:
    bottom, top = limits
    raw = prepared.raw[region, view]
    smooth = prepared.smoothed[region, view]
    marked = np.flatnonzero(raw != prepared.cleaned[region, view])
    episodes = prepared.episodes
    episodes = episodes[(episodes[:, 1] > view.start) & (episodes[:, 0] < view.stop)]
    spans = time[episodes - [0, 1]] if len(episodes) <= _MOST_SHADED else np.empty((0, 2))
    breaks = prepared.breaks - view.start
    breaks = breaks[(breaks > 0) & (breaks < len(raw))]
    decimals = max(0, 3 - int(np.log10(top)))

    def trace(name: str, values: Floats, shown: Ints, **style: Any) -> dict[str, Any]:
        x = theme.rounded(time[view][shown])
        y = theme.rounded(values[shown], decimals)
        if "line" in style:  # No line crosses a bout of the recording's other part.
            for place in np.unique(np.searchsorted(shown, breaks))[::-1].tolist():
                x.insert(place, None)
                y.insert(place, None)
        return {
            "name": name,
            "x": x,
            "y": y,
            "mode": "lines",
            "hovertemplate": f"{name}: %{{y}}<extra></extra>",
            **style,
        }

    shading = {
        "name": "Standing" if prepared.activity == "standing" else "Foot contact",
        "x": theme.rounded(np.repeat(spans, 2)),
        "y": [-top, 2 * top, 2 * top, -top] * len(spans),
        **{"mode": "none", "fill": "toself", "fillcolor": theme.STANDING, "hoverinfo": "skip"},
    }
    inset = 0.02 * (top - bottom)
    marked = marked[extremes(raw[marked], _MARKED_POINTS)]
    # A spike beyond the panel is marked at its edge by an arrowhead, and keeps its own value on hover.
    symbols = np.select([raw[marked] > top, raw[marked] < bottom], ["triangle-up", "triangle-down"], "circle")
    marker = {"color": "#d55e00", "symbol": symbols.tolist(), "size": np.where(symbols == "circle", 3.5, 8).tolist()}
    return [
        shading,
        trace("Raw", raw, extremes(raw, _RAW_POINTS), line={"color": "#b3bec4", "width": 0.8}),
        trace(
            "Replaced",
            np.clip(raw, bottom + inset, top - inset),
            marked,
            mode="markers",
            marker=marker | {"opacity": 1, "line": {"width": 0}},
            cliponaxis=False,
            customdata=theme.rounded(raw[marked], decimals),
            hovertemplate="Replaced: %{customdata}<extra></extra>",
        ),
        trace(
            "Cleaned and smoothed",
            smooth,
            extremes(smooth, _SMOOTH_POINTS),
            line={"color": theme.ACCENT, "width": 1.7},
        ),
    ]


def _flagged(flags: list[Flag], seconds: float, visible: float, top: float) -> list[dict[str, Any]]:
    """A red bar along the panel's top for each flagged time, never too short to see."""
    spans = [
        (start / seconds, max(end / seconds, start / seconds + 0.004 * visible), flag.kind)
        for flag in flags
        for start, end in flag.spans_s
    ]
    bars = {
        "name": "Flagged",
        "x": [value for start, end, _ in spans for value in (start, end, None)],
        "y": [0.96 * top] * 3 * len(spans),
        "text": [kind for *_, kind in spans for _ in range(3)],
        **{"mode": "lines", "line": {"color": _FLAG_COLOUR, "width": 5}, "hovertemplate": "%{text}<extra></extra>"},
    }
    return [bars] if spans else []


def traces_around_foot(
    prepared: Prepared,
    layout: Layout,
    entry: Entry,
    zoom: tuple[float, float] | None = None,
    sites: Sequence[Site] = (),
) -> theme.Figure:
    """`zoom` is the visible range in the time axis's unit; the points sent are spent on it."""
    heat = prepared.quantity == "temperature"
    layout = replace(layout, quantity=prepared.quantity)
    side = entry.label.side
    unit = "°C" if heat else entry.unit
    time_name, seconds = time_unit(entry.duration_s)
    time = prepared.time_s / seconds
    first_view = min(time[-1], time[0] + _WALKING_VIEW_S / seconds) if prepared.activity == "walking" else time[-1]
    zoom = tuple(np.clip(zoom or (time[0], first_view), time[0], time[-1]).tolist())
    start, stop = np.searchsorted(time, zoom)
    view = slice(max(0, start - 1), stop + 1)
    most = float(prepared.raw.max())
    top = max(min(most, 1.7 * float(prepared.smoothed.max())), 1e-9) * 1.05
    bottom = min(0.0, float(prepared.smoothed.min())) - 0.04 * top
    if heat:
        bottom = float(prepared.smoothed.min()) - 0.5
        top = max(float(prepared.smoothed.max()) + 0.5, 1)

    data, parts = foot.foot_parts(layout, prepared.used_rpp().mean(axis=1, dtype=float), side, sites=sites)
    parts["xaxis"]["domain"] = [_COLUMNS[0][1], _COLUMNS[1][0]]
    parts["yaxis"]["range"] = [-0.1, 1.1]
    points = foot.region_points(layout, side)
    annotations = []
    leaders = []
    # Medial regions go on the medial side; tilting the divide gives that side the heel.
    order = sorted(range(len(points)), key=lambda i: layout.regions[i].across + 0.25 * layout.regions[i].along)
    halves = [order[: len(order) // 2], order[len(order) // 2 :]][:: -1 if side == "left" else 1]
    number = 1
    named = set[Any]()
    for column, regions in enumerate(halves):
        for row, region in enumerate(sorted(regions, key=lambda i: -layout.regions[i].along)):
            number += 1
            x = f"x{number}"
            y = f"y{number}"
            height = (1 + _PANEL_GAP) / len(regions)
            lower = max(0, 1 - (row + 1) * height + _PANEL_GAP)
            upper = 1 - row * height
            last = row == len(regions) - 1
            parts[f"xaxis{number}"] = theme.axis(
                f"Time ({time_name})" if last else "",
                **{"domain": _COLUMNS[column], "anchor": y, "range": zoom, "showticklabels": last},
                **{"fixedrange": False, "showgrid": False, "showline": True, "automargin": False},
                **({"matches": "x2"} if number > 2 else {}),
            )
            parts[f"yaxis{number}"] = theme.axis(
                unit or "raw units",
                **{"domain": [lower, upper], "anchor": x, "side": ("left", "right")[column], "nticks": 4},
                range=[bottom, top],
                automargin=False,
            )
            flags = [
                flag
                for flag in entry.quality.flags
                if layout.regions[region].name in (flag.regions or layout.region_names)
            ]
            data += [
                trace | {"xaxis": x, "yaxis": y, "legendgroup": trace["name"], "showlegend": trace["name"] not in named}
                for trace in [
                    *_panel_traces(prepared, region, view, time, (bottom, top)),
                    *_flagged(flags, seconds, np.ptp(zoom), top),
                ]
            ]
            named = {trace.get("name") for trace in data}
            name = f"<b>{theme.text(layout.clinical_names[region])}</b>"
            if kinds := dict.fromkeys(flag.kind for flag in flags if flag.regions):
                name += f' <span style="color:{_FLAG_COLOUR}">⚠ {", ".join(kinds)}</span>'
            if layout.regions[region].name in entry.marks.amputated:
                name += " (amputated)"
            name += site_suffix(on_side(sites, side), layout.clinical_names[region])
            place = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
            annotations.append(theme.label(name, _COLUMNS[column][0], upper, font={"size": 12}, **place))
            edge = (-1, 1)[column]
            level = -0.1 + 1.2 * (lower + upper) / 2
            leaders += [points[region], (0.235 * edge, level), (5 * edge, level), (np.nan, np.nan)]
    x, y = theme.rounded(np.transpose(leaders))
    line = {"color": "rgba(60,75,85,0.55)", "width": 0.8}
    data.insert(3, {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False})
    return theme.figure(
        data,
        520,
        **parts,
        annotations=annotations,
        showlegend=True,
        legend={"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1.05, "yanchor": "bottom"},
        margin={"l": 52, "r": 52, "t": 56, "b": 44},
        dragmode="zoom",
    )

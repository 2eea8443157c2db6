"""A comparison's figures: the foot by region, the forest plot, each person's value, and the mean pictures."""

from dataclasses import replace
from textwrap import wrap
from typing import Any

import numpy as np

from plantar_dash.analyses.differences import wording
from plantar_dash.analyses.differences.results import ComparedPictures, Differences
from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.wording import p_value, sentence_case
from plantar_dash.numerics.inference.results import MeanDifference, PictureDifference
from plantar_dash.present import foot, theme
from plantar_dash.present.pressure import PicturedFoot, side_by_side, sole_axes
from plantar_dash.present.pressure_scale import BAR_PX, PressureScale, colour_bar, difference_scale, scale_for
from plantar_dash.present.sensor_traces import outline_of_places, sensor_traces

Trace = dict[str, Any]

HEIGHT_PX = 430
_PEOPLE_HEIGHT_PX = 330
_LOWER, _HIGHER = "#2166ac", "#b2182b"
_BORDER = "#c5ced3"
_NOT_FOUND = "#6b7a82"
_HATCHED = {"shape": "/", "fgcolor": theme.NEUTRAL, "bgcolor": theme.PAPER, "size": 6, "solidity": 0.12}
_DARK_FROM = 0.6  # Of the scale's half: from here on, a number needs white type.
_NAME_CHARACTERS = 22
_AXIS_CHARACTERS = 32  # What fits on a phone, and in a report beside the foot.


def _name(words: str, characters: int = _NAME_CHARACTERS) -> str:
    return "<br>".join(map(theme.text, wrap(words, characters, max_lines=3, placeholder="…")))


def _nearer_part(polygon: Floats, own: Floats, other: Floats) -> Floats:
    """The part of a closed polygon that is nearer to `own` than to `other`."""
    beyond = (polygon - (own + other) / 2) @ (other - own)
    kept = []
    for start, end, at_start, at_end in zip(polygon, polygon[1:], beyond, beyond[1:], strict=False):
        if at_start <= 0:
            kept.append(start)
        if (at_start <= 0) != (at_end <= 0):
            kept.append(start + (end - start) * at_start / (at_start - at_end))
    return np.array([*kept, *kept[:1]]).reshape(-1, 2)


def _region_shapes(points: Floats) -> list[Floats]:
    """A right sole, divided among the nearest of these points."""
    shapes = []
    for own in points:
        shape = foot.outline("right")
        for other in points:
            if not np.array_equal(own, other):
                shape = _nearer_part(shape, own, other)
        shapes.append(shape)
    return shapes


def _middle(shape: Floats) -> Floats:
    """The centre of a closed polygon's area."""
    (x, y), (next_x, next_y) = shape[:-1].T, shape[1:].T
    double_areas = x * next_y - next_x * y
    return np.asarray(double_areas @ (shape[:-1] + shape[1:]) / (3 * double_areas.sum()))


def _polygon(shape: Floats, **style: Any) -> Trace:
    x, y = theme.rounded(shape.T, 4)
    return {"type": "scatter", "x": x, "y": y, "mode": "lines", "hoverinfo": "skip", **style}


def _estimate_words(result: Differences, row: MeanDifference) -> str:
    if row.difference is None or row.low is None or row.high is None:
        return "not tested"
    decimals = wording.decimals_of(result)
    difference, low, high = (wording.number(one, decimals, signed=True) for one in (row.difference, row.low, row.high))
    return f"{difference} ({low} to {high})"


def _hover(result: Differences, row: MeanDifference) -> str:
    chance = "" if row.p_adjusted is None else f", {theme.text(p_value(row.p_adjusted))}"
    return f"{theme.text(result.region_of(row))}: {_estimate_words(result, row)}{chance}"


def _reach(result: Differences) -> float:
    """To the ends of the intervals, so that differences that may be chance stay pale."""
    return max((abs(end) for row in result.rows for end in (row.low, row.high) if end is not None), default=1.0)


def _short_unit(result: Differences) -> str:
    return "points" if result.measure.unit == "%" else result.measure.unit or ""


def foot_of_differences(result: Differences, level: str) -> theme.Figure:
    """Each region in the colour of its difference, on one scale for all levels. Those that were found are outlined."""
    rows = {result.region_of(row): row for row in result.rows_of(level)}
    scale = difference_scale(_short_unit(result), _reach(result))
    points = foot.to_plane(list(result.places.values()), "right")
    decimals = wording.decimals_of(result)
    fills, outlines, labels = [], [], []
    for region, shape in zip(result.places, _region_shapes(points), strict=True):
        row = rows.get(region)
        difference = row.difference if row else None
        paint = {"fillpattern": _HATCHED} if difference is None else {"fillcolor": scale.colour(difference)}
        fills.append(_polygon(shape, fill="toself", line={"color": _BORDER, "width": 1}, **paint))
        if row is None or difference is None:
            continue
        if row.significant:
            outlines.append(_polygon(shape, line={"color": theme.INK, "width": 2}))
        font = {
            "size": 11 if region.startswith("MTH") else 13,
            "weight": 700 if row.significant else 400,
            "color": theme.PAPER if abs(difference) > _DARK_FROM * scale.top else theme.INK,
        }
        words = wording.number(difference, decimals, signed=True)
        x, y = theme.rounded(_middle(shape))
        is_narrow = region.startswith("MTH") and len(words) > 3
        labels.append(theme.label(words, x, y, font=font, textangle=-90 * is_narrow, hovertext=_hover(result, row)))
    data = [*fills, foot.edge("right")[1], *outlines, colour_bar(scale)]
    margin = {"l": 2, "r": 52, "t": 2, "b": 2, "autoexpand": False}
    return theme.figure(data, HEIGHT_PX, annotations=labels, margin=margin, **foot.foot_axes())


def _colour_of(row: MeanDifference) -> str:
    if not row.significant:
        return _NOT_FOUND
    return _HIGHER if (row.difference or 0) > 0 else _LOWER


def _interval(result: Differences, row: MeanDifference, y: float, *, is_unadjusted: bool = False) -> list[Trace]:
    if row.difference is None:
        return []
    colour = theme.NEUTRAL if is_unadjusted else _colour_of(row)
    line = {"color": colour, "width": 1 if is_unadjusted else 3 if row.significant else 1.6}
    marker = {
        "size": 6 if is_unadjusted else 11,
        "symbol": "diamond" if is_unadjusted else "circle",
        "color": colour if row.significant or is_unadjusted else theme.PAPER,
        "line": {"color": colour, "width": 1.6},
    }
    hover = ("Unadjusted, " if is_unadjusted else "") + _hover(result, row)
    plain = {"type": "scatter", "showlegend": False}
    return [
        plain | {"x": [row.low, row.high], "y": [y, y], "mode": "lines", "line": line, "hoverinfo": "skip"},
        plain | {"x": [row.difference], "y": [y], "mode": "markers", "marker": marker} | _hovering([hover]),
    ]


def _hovering(texts: list[str]) -> Trace:
    return {"hovertext": texts, "hoverinfo": "text"}


def _legend_entry(name: str, colour: str, fill: str, symbol: str = "circle") -> Trace:
    marker = {"size": 9, "symbol": symbol, "color": fill, "line": {"color": colour, "width": 1.6}}
    return {"type": "scatter", "x": [None], "y": [None], "mode": "markers", "name": name, "marker": marker}


def _forest_legend(result: Differences, rows: list[MeanDifference]) -> list[Trace]:
    entries = [
        _legend_entry(f"Found to be {wording.direction(result, sign)}", colour, colour)
        for sign, colour in ((-1, _LOWER), (1, _HIGHER))
        if colour in map(_colour_of, rows)
    ]
    if not all(row.significant for row in rows):
        entries.append(_legend_entry("May be chance", _NOT_FOUND, theme.PAPER))
    if any(map(result.unadjusted_of, rows)):
        entries.append(_legend_entry("Unadjusted", theme.NEUTRAL, theme.NEUTRAL, "diamond"))
    return entries


def _forest_range(result: Differences) -> list[float]:
    """The same for every level, with 0 in it."""
    ends = [0.0, *(end for row in (*result.rows, *result.unadjusted) for end in (row.low, row.high) if end is not None)]
    room = 0.07 * (max(ends) - min(ends))
    return [min(ends) - room, max(ends) + room]


def forest(result: Differences, level: str) -> theme.Figure:
    rows = result.rows_of(level)
    data = _forest_legend(result, rows)
    for place, row in enumerate(rows):
        if unadjusted := result.unadjusted_of(row):
            data += _interval(result, unadjusted, place + 0.28, is_unadjusted=True)
        data += _interval(result, row, place)
    names = [theme.text(result.region_of(row)) if len(rows) > 1 else "" for row in rows]
    title = wording.with_unit(sentence_case(wording.contrast_words(result, level)), result.measure.difference_unit)
    return theme.figure(
        data,
        HEIGHT_PX if result.places else _PEOPLE_HEIGHT_PX,
        xaxis=theme.axis(_name(title, _AXIS_CHARACTERS), showline=True, range=_forest_range(result)),
        yaxis=theme.axis(
            tickvals=list(range(len(rows))),
            ticktext=[f"<b>{name}</b>" if row.significant else name for name, row in zip(names, rows, strict=True)],
            tickfont={"size": 13, "color": theme.INK},
            ticklabelstandoff=8,
            showgrid=len(rows) > 1,
            range=[len(rows) - 0.4, -0.6],
        ),
        shapes=[theme.rule(x=0, colour=theme.INK)],
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
        margin={"l": 8, "r": 8, "t": 28, "b": 8},
    )


def _changes(before: dict[str, float], after: dict[str, float]) -> list[Trace]:
    """A line for each person, in the colour of its direction."""
    traces = []
    for colour, rises in ((_HIGHER, True), (_LOWER, False)):
        own = [key for key in before if (after[key] > before[key]) == rises]
        traces.append(
            {
                "type": "scatter",
                "x": [0, 1, None] * len(own),
                "y": [value for key in own for value in (before[key], after[key], None)],
                "mode": "lines+markers",
                "line": {"color": colour, "width": 1.2},
                "marker": {"size": 6},
                "opacity": 0.6,
                "hoverinfo": "y",
            }
        )
    return traces


def _dots(place: int, values: list[float]) -> Trace:
    across = place + np.random.default_rng(0).uniform(-0.16, 0.16, len(values))
    marker = {"size": 7, "color": theme.ACCENT if place else theme.NEUTRAL, "opacity": 0.7}
    return {
        "type": "scatter",
        "x": theme.rounded(across),
        "y": values,
        "mode": "markers",
        "marker": marker,
        "hoverinfo": "y",
    }


def each_person(result: Differences, row: MeanDifference) -> theme.Figure:
    """The unadjusted values behind one row, with each level's mean as a bar."""
    before = result.means_in(result.reference, row.column)
    after = result.means_in(row.level, row.column)
    if result.paired:
        before = {key: value for key, value in before.items() if key in after}
        after = {key: after[key] for key in before}
        data = _changes(before, after)
    else:
        data = [_dots(place, list(own.values())) for place, own in enumerate((before, after))]
    labels = []
    for place, own in enumerate((before, after)):
        mean = float(np.mean(list(own.values())))
        bar = np.array([[place - 0.22, mean], [place + 0.22, mean]])
        data.append(_polygon(bar, line={"color": theme.INK, "width": 3}))
        beside = {"xanchor": "left" if place else "right", "font": {"size": 13, "color": theme.INK, "weight": 600}}
        words = wording.number(mean, wording.decimals_of(result))
        labels.append(theme.label(words, place + (0.24 if place else -0.24), mean, **beside))
    names = [_name(wording.label_of(result, level)) for level in (result.reference, row.level)]
    measure = result.measure
    return theme.figure(
        data,
        _PEOPLE_HEIGHT_PX,
        xaxis=theme.axis(
            tickvals=[0, 1], ticktext=names, tickfont={"size": 13}, range=[-0.6, 1.6], showgrid=False, showline=True
        ),
        yaxis=theme.axis(wording.with_unit(sentence_case(measure.words), measure.unit), hoverformat=".4~r"),
        annotations=labels,
    )


def _feet(
    pictures: ComparedPictures, named: dict[str, Floats], scale: PressureScale, marked: Mask | None = None
) -> theme.Figure:
    """Values on the common foot, side by side over their names."""
    common = pictures.common
    on_foot = [replace(common, values=np.where(np.isnan(common.values), np.nan, values)) for values in named.values()]
    placed = side_by_side([PicturedFoot(picture, "right") for picture in on_foot])
    data = [trace for one in placed for trace in sensor_traces(one, scale, detailed=True)]
    if marked is not None and marked.any():
        data.append(outline_of_places(placed[-1], marked))
    below = {"yref": "y domain", "yanchor": "top", "font": {"size": 13, "color": theme.INK, "weight": 600}}
    names = [
        theme.label(_name(name), float(np.mean(one.corners_mm, axis=0)[0]), 0, **below)
        for name, one in zip(named, placed, strict=True)
    ]
    margin = {"l": 2, "r": BAR_PX - 24, "t": 2, "b": 52, "autoexpand": False}
    return theme.figure([*data, colour_bar(scale)], HEIGHT_PX, annotations=names, margin=margin, **sole_axes(placed))


def mean_pictures(result: Differences, pictures: ComparedPictures, test: PictureDifference) -> theme.Figure:
    """Every level's mean shares one scale. It has no limit, since a mean is lower than each foot's own peak."""
    means = [np.asarray(mean) for one in pictures.tests for mean in (one.mean_reference, one.mean_level)]
    scale = replace(scale_for(None, [float(mean.max()) for mean in means], limit_kpa=0), unit=pictures.unit)
    named = {
        wording.label_of(result, result.reference): np.asarray(test.mean_reference),
        wording.label_of(result, test.level): np.asarray(test.mean_level),
    }
    return _feet(pictures, named, scale)


def _difference_in(test: PictureDifference) -> Floats:
    """Where no test could be made, that of the plain means."""
    return np.asarray(test.mean_level) - np.asarray(test.mean_reference) if test.difference is None else test.difference


def difference_picture(pictures: ComparedPictures, test: PictureDifference) -> theme.Figure:
    top = max(float(np.abs(_difference_in(one)).max()) for one in pictures.tests) or 1.0
    return _feet(pictures, {"Difference": _difference_in(test)}, difference_scale(pictures.unit, top), test.surviving)

"""A slide's row of pictures: as large as the room allows, with their captions and each scale once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from plantar_dash.present import theme
from plantar_dash.present.document import Picture
from plantar_dash.present.pressure_scale import BAR_PX, kept_scale, load_scale
from plantar_dash.present.slides import Slide
from plantar_dash.present.staging.shapes import (
    Box,
    FigureShape,
    Lettering,
    PanelShape,
    Shape,
    fitted_alike,
    one_line_if_near,
    printable,
)

_GAP_PX = 16
_SCALE_ZOOM = 1.45
_SCALE_WIDTH_PX = BAR_PX * _SCALE_ZOOM
_MOST_SCALE_HEIGHT_PX = 400
_FOOT_ASPECT = 0.46
_MOST_FOOT_CELL_PX = 300
_CHART_TYPE_PX = 21
_CHART_WIDTH_EM = 34
_CHART_ZOOMS = (1.35, 1.7)
_LEAST_MAP_ZOOM = 1.15  # With more, the numbers of neighbouring regions would touch.
_LEAST_CHART_WIDTH_PX = 400
_LEAST_PLOT_WIDTH_PX = 290
_MOST_CHART_HEIGHT_PX = 570
_NAME = Lettering(22, bold=True, align="center")
_CAPTION = Lettering(19, theme.MUTED, align="center")
_CAPTION_ROOM_PX = 56
_MARK_PX = 5


def _is_scale_alone(figure: theme.Figure) -> bool:
    return bool(figure["data"]) and all(trace.get("x") == [None] for trace in figure["data"])


def _is_to_scale(figure: theme.Figure) -> bool:
    """Such as a foot, whose marks and numbers were sized for its height."""
    return any("scaleanchor" in figure["layout"].get(axis, {}) for axis in ("xaxis", "yaxis"))


def _is_narrow(picture: Picture) -> bool:
    return picture.figure["layout"].get("meta") == theme.NARROW


def _is_foot(picture: Picture) -> bool:
    return _is_narrow(picture) and _is_to_scale(picture.figure)


def want_height(slide: Slide) -> bool:
    """A foot or two gain more from the slide's whole height than from its whole width."""
    shown = _subjects(slide)
    if len(shown) == 1:
        return _is_narrow(shown[0]) or _is_to_scale(shown[0].figure)
    return len(shown) == 2 and all(map(_is_foot, shown))


def _subjects(slide: Slide) -> list[Picture]:
    """Without those that are only a scale."""
    return [picture for picture in slide.pictures if not _is_scale_alone(picture.figure)]


def _missing_scale(figure: theme.Figure) -> dict[str, Any] | None:
    """The colour axis that a figure keeps without drawing it."""
    parts = [part for trace in figure["data"] for part in (trace, trace.get("marker", {}))]
    is_drawn = any(part.get("coloraxis") or part.get("showscale") for part in parts)
    return None if is_drawn else figure["layout"].get("coloraxis")


def _scales(slide: Slide) -> list[dict[str, Any] | None]:
    """For each picture, the scale that follows it. A shared scale follows the last of those that share it."""
    scales = [_missing_scale(picture.figure) for picture in _subjects(slide)]
    if slide.scale and not any(scales):
        scales[-1] = kept_scale(load_scale("%", 100), f"Relative {slide.scale}")
    return [scale if scale != following else None for scale, following in zip(scales, [*scales[1:], None], strict=True)]


def _placed(figure: theme.Figure, box: Box, zoom: float, description: str) -> FigureShape:
    size = {"width": round(box.width / zoom), "height": round(box.height / zoom)}
    return FigureShape(box, figure | {"layout": figure["layout"] | size}, zoom, printable(description))


def _scale_shape(scale: dict[str, Any], beside: Box) -> FigureShape:
    marker = {"color": [scale["cmin"]], "coloraxis": "coloraxis"}
    trace = {"type": "scatter", "x": [None], "y": [None], "mode": "markers", "marker": marker}
    hidden = {"visible": False}
    axis = scale | {"colorbar": scale["colorbar"] | {"len": 1, "x": 0, "xanchor": "left"}}
    margin = {"l": 0, "r": 0, "t": 4, "b": 4, "autoexpand": False}
    figure = theme.figure([trace], 0, xaxis=hidden, yaxis=hidden, coloraxis=axis, margin=margin)
    box = replace(beside, left=beside.right + _GAP_PX, width=_SCALE_WIDTH_PX)
    return _placed(figure, box.middle(min(box.height, _MOST_SCALE_HEIGHT_PX)), _SCALE_ZOOM, "The colour scale")


def _zoom(picture: Picture, box: Box) -> float:
    growth = box.height / picture.figure["layout"]["height"]
    if _is_foot(picture):
        return growth
    margin = picture.figure["layout"]["margin"]
    least_width_px = max(_LEAST_CHART_WIDTH_PX, margin.get("l", 0) + _LEAST_PLOT_WIDTH_PX + margin.get("r", 0))
    most_for_width = max(box.width / least_width_px, 1)
    least, most = _CHART_ZOOMS
    if _is_to_scale(picture.figure):
        least = _LEAST_MAP_ZOOM
    return min(max(growth, least), most, most_for_width)


def _with_font(part: dict[str, Any], name: str, least_px: float) -> dict[str, Any]:
    font = part.get(name, {})
    return part | {name: font | {"size": max(font.get("size", 0), round(least_px, 1))}}


def _readable(figure: theme.Figure, box: Box, zoom: float) -> theme.Figure:
    """A lone pair of axes gets type for the back of a room, as far as every row can keep its name."""
    layout = dict(figure["layout"])
    if "xaxis2" in layout or _is_to_scale(figure):
        return figure
    least_px = min(_CHART_TYPE_PX, box.width / _CHART_WIDTH_EM) / zoom
    rows = {name for trace in figure["data"] for name in trace.get("y", []) if isinstance(name, str)}
    row_count = max(len(rows), len(layout.get("yaxis", {}).get("tickvals", [])), 1)
    for name, tick_px in (("xaxis", least_px), ("yaxis", min(least_px, box.height / zoom / row_count / 2))):
        if layout.get(name, {}).get("automargin"):
            title = _with_font(layout[name].get("title", {}), "font", least_px)
            layout[name] = _with_font(layout[name], "tickfont", tick_px) | {"title": title}
    layout["legend"] = _with_font(layout.get("legend", {}), "font", least_px)
    return figure | {"layout": _with_font(layout, "font", least_px)}


def _without_hairline(figure: theme.Figure) -> theme.Figure:
    """Once enlarged, a foot's field shows faintly where the axes cut it off."""
    if not (_is_to_scale(figure) and any(trace.get("zsmooth") for trace in figure["data"])):
        return figure
    edges = {"type": "rect", "xref": "x domain", "yref": "y domain", "x0": 0, "x1": 1, "y0": 0, "y1": 1}
    shapes = [*figure["layout"].get("shapes", []), edges | {"line": {"color": theme.PAPER, "width": 2}}]
    return figure | {"layout": figure["layout"] | {"shapes": shapes}}


def _cells(pictures: Sequence[Picture], scales: Sequence[Any], room: Box) -> list[Box]:
    """A chart is three times as wide as a foot, and a row of few feet stands in the middle."""
    after_px = [_GAP_PX + (_SCALE_WIDTH_PX if scale else 0) for scale in scales]
    free_px = room.width - sum(after_px) + (0 if scales[-1] else _GAP_PX)
    shares = [1 if _is_foot(picture) else 3 for picture in pictures]
    share_px = free_px / sum(shares)
    if all(map(_is_foot, pictures)):
        share_px = min(share_px, _MOST_FOOT_CELL_PX)
    left = room.left + (free_px - share_px * sum(shares)) / 2
    cells = []
    for share, gap_px in zip(shares, after_px, strict=True):
        cells.append(replace(room, left=left, width=share * share_px))
        left = cells[-1].right + gap_px
    return cells


def row(slide: Slide, room: Box) -> list[Shape]:
    pictures = _subjects(slide)
    scales = _scales(slide)
    cells = _cells(pictures, scales, room)
    is_lone_chart = len(pictures) == 1 and not _is_foot(pictures[0])  # The slide's title says what it shows.
    caption_rooms = [replace(cell, height=_CAPTION_ROOM_PX) for cell in cells]
    lettering = one_line_if_near(max((one.title for one in pictures), key=len), _NAME, cells[0].width)
    names = fitted_alike(["" if is_lone_chart else one.title for one in pictures], lettering, caption_rooms)
    captions = fitted_alike([one.caption for one in pictures], _CAPTION, caption_rooms)
    mark_px = 3 * _MARK_PX if any(one.colour for one in pictures) else _MARK_PX
    names_px = max(name.box.height for name in names)
    words_px = mark_px + names_px + max(caption.box.height for caption in captions)
    figure_px = room.height - words_px
    if all(map(_is_foot, pictures)):
        figure_px = min(figure_px, cells[0].width / _FOOT_ASPECT)
    else:
        figure_px = min(figure_px, _MOST_CHART_HEIGHT_PX)
    top = room.middle(figure_px + words_px).top

    shapes: list[Shape] = []
    for picture, scale, cell, name, caption in zip(pictures, scales, cells, names, captions, strict=True):
        box = replace(cell, top=top, height=figure_px)
        description = ". ".join(filter(None, [picture.title or slide.title, picture.caption]))
        zoom = _zoom(picture, box)
        shapes.append(_placed(_without_hairline(_readable(picture.figure, box, zoom)), box, zoom, description))
        if picture.colour:
            mark = replace(box.inset(box.width / 2 - 24, 0), top=box.bottom + _MARK_PX, height=_MARK_PX)
            shapes.append(PanelShape(mark, picture.colour, _MARK_PX / 2))
        shapes.append(replace(name, box=replace(name.box, top=box.bottom + mark_px)))
        shapes.append(replace(caption, box=replace(caption.box, top=box.bottom + mark_px + names_px)))
        if scale:
            shapes.append(_scale_shape(scale, box))
    return shapes

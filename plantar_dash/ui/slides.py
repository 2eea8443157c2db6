"""A slide on a page. It grows and shrinks with the width that it is given; see assets/slides.css."""

import secrets
from typing import Any

from dash import dcc, html
from plotly.io.json import to_json_plotly

from plantar_dash.present import theme
from plantar_dash.present.slides import Slide
from plantar_dash.present.staging.arranging import COUNT_BOX, arrange
from plantar_dash.present.staging.shapes import Box, CellsShape, FigureShape, PanelShape, Shape, TextShape
from plantar_dash.ui import ui


def _at(box: Box, **style: Any) -> dict[str, Any]:
    return {name: round(px, 1) for name, px in vars(box).items()} | style


def _text(text: TextShape, title_tag: Any) -> Any:
    lettering = text.lettering
    weight = 650 if lettering.bold else 400
    style = _at(
        text.box, fontSize=lettering.size_px, fontWeight=weight, color=lettering.colour, textAlign=lettering.align
    )
    if lettering.role == "title":
        return title_tag(text.paragraphs, style=style)
    if lettering.role == "points":
        return html.Ul([html.Li(words) for words in text.paragraphs], style=style)
    return html.Div([html.P(words) for words in text.paragraphs], style=style)


def _figure(shape: FigureShape, *, is_due: bool) -> html.Div:
    """Still, since a click on it turns the slide. One that is not due waits for assets/present.js to draw it."""
    size = {name: shape.figure["layout"][name] for name in ("width", "height")}
    config: Any = theme.CONFIG | {"staticPlot": True}
    graph = dcc.Graph(figure=shape.figure, config=config, responsive=False, style=size)
    style = _at(shape.box, **size, transform=f"scale({shape.zoom:.4f})")
    content: dict[str, Any] = {"children": graph}
    if not is_due:
        content = {"id": f"figure-{secrets.token_hex(6)}", **ui.attributes(data_graph=to_json_plotly(graph))}
    spoken = ui.attributes(aria_label=shape.description)
    return html.Div(**content, className="slide-figure", style=style, role="img", **spoken)


def _table(shape: CellsShape) -> html.Table:
    def row(tag: Any, number: int) -> html.Tr:
        texts = enumerate(shape.rows[number])
        cells = [tag(words, className="" if place < shape.text_columns else "number") for place, words in texts]
        return html.Tr(cells, style={"height": shape.heights_px[number]})

    columns = html.Colgroup([html.Col(style={"width": width_px}) for width_px in shape.widths_px])
    body = html.Tbody([row(html.Td, number) for number in range(1, len(shape.rows))])
    return html.Table([columns, html.Thead(row(html.Th, 0)), body], style=_at(shape.box, fontSize=shape.size_px))


def _drawn(shape: Shape, title_tag: Any, *, is_due: bool) -> Any:
    match shape:
        case TextShape():
            return _text(shape, title_tag)
        case PanelShape():
            return html.Div(style=_at(shape.box, background=shape.colour, borderRadius=shape.radius_px))
        case FigureShape():
            return _figure(shape, is_due=is_due)
        case CellsShape():
            return _table(shape)


def slide_view(slide: Slide, count: str = "", *, is_due: bool = True) -> html.Div:
    """With a `count`, such as "2 / 9", the slide is the whole page. Without one it is a preview."""
    arranged = arrange(slide)
    parts = [_drawn(shape, html.H1 if count else html.H3, is_due=is_due) for shape in arranged.shapes]
    parts.append(html.Span(count, className="count", style=_at(COUNT_BOX, color=arranged.faint_ink)))
    return html.Div(
        html.Div(parts, className="slide-sheet", style={"background": arranged.ground}), className="slide-frame"
    )

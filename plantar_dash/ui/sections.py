"""A document's section on a page or a slide."""

from typing import Any

from dash import html

from plantar_dash.present import theme
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.ui import ui


def explained(words: str, method: str) -> list[Any] | str:
    """A plain sentence, with the method's name and figures on hover and on keyboard focus."""
    return [words, ui.explain(method)] if words and method else words


def scale_legend(title: str, top: float, unit: str) -> html.Div:
    """For feet that are drawn from 0 to `top` in a measure's own unit."""
    bar = html.Span(className="scale", style={"background": f"linear-gradient(90deg,{','.join(theme.LOAD_COLOURS)})"})
    return html.Div([html.Span(title), html.Span("0"), bar, f"{top:,.0f} {unit}"], className="legend")


def facts(items: list[Fact]) -> html.Div:
    return html.Div(
        [html.Div([html.B(one.value), one.meaning], className=f"stat fact {one.tone}") for one in items],
        className="stats",
    )


def _picture(picture: Picture, section: Section) -> html.Figure:
    title = html.B([ui.swatch(picture.colour) if picture.colour else None, picture.title])
    caption = html.Figcaption([title, html.Div(picture.caption, className="caption")]) if picture.title else None
    narrow = "foot" if picture.figure["layout"].get("meta") == theme.NARROW else ""
    return html.Figure([ui.graph(picture.figure, picture.title or section.title), caption], className=narrow)


def content(section: Section) -> list[Any]:
    """Everything but the title."""
    table = section.table
    return [
        *(html.P(words, className="lead-words") for words in section.lead),
        facts(section.facts) if section.facts else None,
        *(html.Div([_picture(picture, section) for picture in row], className="pictures") for row in section.pictures),
        ui.table(table.columns, table.rows, section.text_columns) if table else None,
        html.Div(
            [ui.caption(" ".join(section.notes)), ui.load_legend(section.scale) if section.scale else None],
            className="footer",
        ),
    ]


def card(section: Section, beside: Any = None) -> html.Section:
    return ui.card(section.title, *content(section), beside=beside)

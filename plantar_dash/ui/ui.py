"""The small parts that give every page the same look and the same states."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

import dash_bootstrap_components as dbc
from dash import ctx, dcc, html, set_props
from dash.development.base_component import Component

from plantar_dash.model.arrays import to_json
from plantar_dash.model.recording import RecordingSet
from plantar_dash.present import theme
from plantar_dash.present.table import Cell, Table
from plantar_dash.study.accounts import PASSWORD_LENGTHS
from plantar_dash.ui import addresses, navigation, roles

PASSWORD_WORDS = f"New password ({PASSWORD_LENGTHS[0]} characters or more)"
_NOTICE_ICONS = {
    "info": "info-circle",
    "success": "check-circle",
    "warning": "exclamation-triangle",
    "danger": "x-octagon",
}


def attributes(**named: Any) -> dict[str, Any]:
    """HTML attributes whose names have hyphens, such as aria-label."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def icon(name: str) -> html.I:
    return html.I(className=f"bi bi-{name}", **attributes(aria_hidden="true"))


def address(path: str, **query: Any) -> str:
    stated = urlencode({name: value for name, value in query.items() if value is not None})
    return f"{path}?{stated}" if stated else path


def tell(words: str) -> None:
    """From a callback: a short confirmation that fades by itself."""
    set_props("confirmation", {"children": words, "is_open": True})


def refresh(words: str = "", *, settled: Sequence[str] = (), **query: Any) -> None:
    """From a callback: draw the present view again, with any changes to its address.

    `settled` names the drafts that have been saved or discarded. All others stay in their forms.
    """
    addresses.redraw(query, settled=settled)
    set_props("problem", {"is_open": False})
    if words:
        tell(words)


def moment(iso: str) -> str:
    local = datetime.fromisoformat(iso).astimezone()
    return f"{local.day} {local:%b %Y, %H:%M}"


def clicked() -> Any:
    """The id behind this call of a callback, or None if a button that has only just appeared set it off."""
    return next((ctx.triggered_prop_ids[t["prop_id"]] for t in ctx.triggered if t["value"]), None)


def page(title: str, *content: Any, synthetic: bool = False, beside: Any = None) -> list[Any]:
    heading = [
        html.H1(title),
        badge("Synthetic data", "synthetic") if synthetic else None,
        html.Div(beside, className="ms-auto"),
    ]
    return [html.Header(heading, className="page-head"), *content]


def finding(headline: Any, *details: Any) -> html.Div:
    """The plain sentence that opens a page."""
    return html.Div(
        [headline and html.P(headline, className="headline"), *(html.P(d) for d in details if d)], className="finding"
    )


def card(title: Any, *content: Any, beside: Any = None, className: str = "") -> html.Section:
    head = html.Div([html.H2(title), html.Div(beside, className="tools")], className="panel-head") if title else None
    return html.Section([head, *content], className=f"panel {className}")


def caption(*words: Any) -> html.P:
    return html.P(list(words), className="caption")


def notice(words: Any, tone: str = "info", action: Any = None) -> html.Div:
    parts = [icon(_NOTICE_ICONS[tone]), html.Div(words, className="flex-grow-1"), action]
    return html.Div(parts, className=f"notice {tone}", role="alert" if tone == "danger" else "note")


def quiet(line: Any, *details: Any) -> html.Details | html.P:
    """One calm line, such as what was left out. Any `details` are a click below it, a paragraph for each text."""
    below = [html.P(part) if isinstance(part, str) else part for part in details if part is not None and part != ""]
    if not below:
        return html.P(line, className="quiet")
    return html.Details([html.Summary(line), html.Div(below)], className="quiet")


def empty(symbol: str, title: str, words: str, action: Any = None) -> html.Div:
    return html.Div([icon(symbol), html.H2(title), html.P(words), action], className="panel empty")


def no_recordings() -> html.Div:
    words = "Upload insole recordings first; this page then fills by itself."
    return empty("inbox", "No recordings yet", words, go("Upload recordings", "/upload"))


def link(words: Any, href: str, **options: Any) -> dcc.Link | html.Span:
    """Plain words for somebody who may not open that page."""
    if navigation.may_open(href):
        return dcc.Link(words, href=href, **options)
    return html.Span(words, **options)


def go(words: str, href: str, *, primary: bool = True) -> dcc.Link | html.Span | None:
    """A step is offered only to those who may take it. Where it is the only way on, others are told whom to ask."""
    if not navigation.may_open(href):
        return html.Span(f"Ask a member of staff to {words.lower()}.", className="caption") if primary else None
    look = "btn-primary" if primary else "btn-outline-secondary btn-sm"
    return dcc.Link([words, " ", icon("arrow-right")], href=href, className=f"btn {look} text-nowrap")


def small_button(words: Any, component_id: Any, *, hidden: bool = False) -> html.Button:
    return html.Button(words, id=component_id, hidden=hidden, className="btn btn-outline-secondary btn-sm")


def for_staff(content: Any) -> html.Div:
    """Hidden from viewers, to spare them the refusal that the server would give."""
    return html.Div(content, hidden=not roles.has("staff"))


def confirmed_button(words: str, component_id: Any, question: str) -> dcc.ConfirmDialogProvider:
    """Its `submit_n_clicks` counts only once the question is answered with yes."""
    return dcc.ConfirmDialogProvider(
        html.Button(words, className="btn btn-outline-secondary btn-sm"), id=component_id, message=question
    )


def download(words: str, href: str) -> html.A:
    return html.A([icon("download"), " ", words], href=href, download="", className="btn btn-outline-secondary btn-sm")


def takeaway(buttons: list[Any]) -> html.Div:
    """A whole page's downloads, which sit to the right of the finding that follows."""
    return html.Div(buttons, className="tools takeaway")


def badge(words: str, tone: str = "neutral") -> html.Span:
    return html.Span(words, className=f"tag {tone}")


def synthetic_badge(kind: RecordingSet | None) -> html.Span | None:
    return badge("Synthetic data", "synthetic") if kind and kind.synthetic else None


def explain(words: str) -> html.Span:
    """Help that shows on hover and on keyboard focus."""
    spoken = attributes(aria_label=words, data_help=words)
    return html.Span(icon("question-circle"), className="help", tabIndex=0, role="img", **spoken)


def field(name: Any, control: Any, help_words: str | None = None, className: str = "") -> html.Div:
    title = html.Div([html.Label(name, htmlFor=control.id), help_words and explain(help_words)], className="field-name")
    return html.Div([title, control], className=f"field {className}")


def options(words_by_value: dict[Any, str]) -> list[Any]:
    return [{"value": value, "label": words} for value, words in words_by_value.items()]


def choice(component_id: Any, choices: dict[str, str], value: str) -> dbc.Select:
    return dbc.Select(options(choices), value, id=component_id)


def view_choice(name: str, title: str, choices: dict[str, str], value: str) -> html.Label:
    """Choosing sets `name` in the address and draws the view again."""
    return html.Label(
        [title, dbc.Select(options(choices), value, id={"view": name}, size="sm")], className="view-choice"
    )


def switch(component_id: str, choices: dict[str, str], value: str) -> dbc.RadioItems:
    """A few choices side by side."""
    return dbc.RadioItems(
        options(choices),
        value,
        id=component_id,
        class_name="segments",
        input_class_name="btn-check",
        label_class_name="segment",
        label_checked_class_name="chosen",
    )


def graph(
    figure: theme.Figure, description: str, component_id: Any = None, *, zoomable: bool = False, title: str = ""
) -> html.Div:
    """Every graph comes from here. It is saved under its `title`, or else its description (see assets/figures.js)."""
    config: Any = theme.CONFIG | ({"doubleClick": "autosize"} if zoomable else {})
    style = {"height": figure["layout"]["height"]}
    named = {"id": component_id} if component_id else {}
    drawn = dcc.Graph(figure=figure, config=config, responsive=True, style=style, **named)
    save = [
        html.Button(kind.upper(), title=f"Save this figure as {kind.upper()}", **attributes(data_format=kind))
        for kind in ("svg", "png")
    ]
    whole_row = "Save this row of figures as lettered panels"
    save.append(html.Button("Panels", title=whole_row, **attributes(data_format="svg", data_panels="row")))
    return html.Div(
        [html.Div(drawn, role="img", **attributes(aria_label=description)), html.Div(save, className="save")],
        className="graph",
        **attributes(data_title=title or description),
    )


def load_legend(quantity: str = "pressure") -> html.Div:
    bar = html.Span(className="scale", style={"background": f"linear-gradient(90deg,{','.join(theme.LOAD_COLOURS)})"})
    meaning = (
        f"Relative {quantity}: 0% is the lowest and 100% the highest value that any sensor of that foot "
        "showed. Circles are the sensors. Colour between them is interpolated, and fades where nothing was measured."
    )
    return html.Div(
        [html.Span(f"Relative {quantity}"), explain(meaning), html.Span("0%"), bar, "100%"], className="legend"
    )


def swatch(colour: str) -> html.Span:
    return html.Span(className="swatch", style={"background": colour})


def meter(share: float, words: str, *, faint: bool = False) -> html.Span:
    """A number with a bar from 0 to 1."""
    bar = html.Span(html.Span(style={"width": f"{max(share, 0):.0%}"}), className="bar")
    return html.Span([words, bar], className="meter" + (" faint" if faint else ""))


def stats(*items: tuple[str, str]) -> html.Div:
    return html.Div(
        [html.Div([html.B(value), html.Span(name)], className="stat") for value, name in items],
        className="stats",
    )


def _plain_text(part: Any) -> Cell:
    if isinstance(part, list):
        return " ".join(str(words).strip() for one in part if (words := _plain_text(one)) not in (None, "", " "))
    if isinstance(part, html.Button | dbc.Button | dbc.Select):
        return None
    return _plain_text(getattr(part, "children", getattr(part, "value", None))) if isinstance(part, Component) else part


def _first_link(part: Any) -> str:
    if isinstance(part, list | tuple):
        return next(filter(None, map(_first_link, part)), "")
    if isinstance(part, Component):
        return getattr(part, "href", "") or _first_link(getattr(part, "children", None))
    return ""


def save_table(content: Table, links: Sequence[str] = ()) -> html.Div:
    """See assets/saving.js. A row's link to a person or a recording tells the server whose row it is."""
    shown = {"columns": content.columns, "rows": content.rows, "links": links or [""] * len(content.rows)}
    button = html.Button("CSV", title="Save this table as CSV", **attributes(data_table=to_json(shown)))
    return html.Div(button, className="save")


def table(
    columns: Sequence[Any], rows: Sequence[Sequence[Any]], text_columns: int = 1, *, saveable: bool = True
) -> html.Div:
    """For a few rows. Columns after the first `text_columns` are set to the right."""

    def cells(tag: Any, values: Sequence[Any]) -> html.Tr:
        return html.Tr([tag(value, className="" if i < text_columns else "number") for i, value in enumerate(values)])

    shown = html.Table([html.Thead(cells(html.Th, columns)), html.Tbody([cells(html.Td, row) for row in rows])])
    content = Table([str(_plain_text(name)) for name in columns], [[*map(_plain_text, row)] for row in rows])
    saving = save_table(content, [_first_link(row) for row in rows]) if saveable else None
    return html.Div([html.Div(shown, className="plain-table", tabIndex=0), saving], className="saveable")

"""Where a presenter picks and orders slides. The choice is the address; see also assets/choosing.js."""

from contextlib import suppress
from typing import Any

from dash import dcc, html

from plantar_dash import analyses
from plantar_dash.analyses.talk import cases
from plantar_dash.analyses.talk.deck import Talk, listed
from plantar_dash.analyses.talk.pages import editing
from plantar_dash.analyses.talk.sources import FEET, FITTING, source_name
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.pipeline.roster import roster
from plantar_dash.present.slides import Slide
from plantar_dash.study import results
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.ui.slides import slide_view

PATH = "/slides"
_MOVES = {"up": ("arrow-up", "Move up"), "down": ("arrow-down", "Move down"), "remove": ("x-lg", "Remove")}


def _button(action: str, key: str, words: Any, query: Query, **options: Any) -> html.Button:
    """The one that was pressed gets the focus back, since the page is drawn anew."""
    has_focus = (query.get(editing.PRESSED), query.get(editing.SHOWN)) == (action, key)
    return html.Button(words, id=editing.button_id(action, key), **options, **ui.attributes(data_focus=int(has_focus)))


def _words(topic: str, title: str) -> list[html.Span]:
    return [html.Span(topic, className="topic"), html.Span(title)]


def _row(number: int, key: str, slide: Slide | Refused, query: Query, *, is_shown: bool) -> html.Li:
    if isinstance(slide, Refused):
        words = _words("Cannot be shown", str(slide))
    else:
        words = _words(f"Appendix · {slide.topic}" if slide.appendix else slide.topic, slide.title)
    moves = [
        _button(action, key, ui.icon(symbol), query, title=name, **ui.attributes(aria_label=f"{name}: slide {number}"))
        for action, (symbol, name) in _MOVES.items()
    ]
    current = ui.attributes(aria_current=str(is_shown).lower())
    parts = [html.B(number), _button("show", key, words, query, className="slide-words", **current), *moves]
    look = "refused" if isinstance(slide, Refused) else "shown" if is_shown else ""
    return html.Li(parts, className=look, draggable="true", **ui.attributes(data_slide=key))


def _chosen(talk: Talk) -> dict[str, Slide | Refused]:
    """A slide that may no longer be shown keeps its row, so that it can be removed."""
    chosen: dict[str, Slide | Refused] = {}
    for key in talk.keys:
        try:
            chosen[key] = talk.slide(key)
        except Refused as refusal:
            chosen[key] = refusal
    usable = [slide for slide in chosen.values() if isinstance(slide, Slide)]
    return chosen | {slide.key: slide for slide in talk.finished(usable)}


def _left_out(talk: Talk, query: Query) -> html.Section | None:
    """The other slides of the story, and of whatever has been added."""
    offered = []
    with suppress(Refused):
        offered += talk.offered()
    for name in dict.fromkeys(map(source_name, talk.keys)):
        with suppress(Refused):
            offered += talk.source(name).slides
    unused = {slide.key: slide for slide in offered if slide.key not in talk.keys}
    rows = []
    for slide in talk.finished(list(unused.values())):
        topic = "Case" if talk.person_of(slide) else slide.topic
        title = "The findings that were shown" if slide.kind == "conclusion" else slide.title
        named = ui.attributes(aria_label=f"Add: {title}")
        add = _button("add", slide.key, ui.icon("plus-lg"), query, title="Add", **named)
        rows.append(html.Li([html.Div(_words(topic, title), className="slide-words"), add]))
    return ui.card("Not in the talk", html.Ul(rows, className="slide-list")) if rows else None


def _adding(study: Study) -> html.Section:
    stored = {
        str(one.id): f"{analysis.title}: {one.summary} ({one.title})"
        for analysis in analyses.by_name().values()
        for one in results.listed(study, analysis.name)
    }
    members = [member for member in roster(study) if member.entries and not member.person.withdrawn]
    with_feet = {member.handle: member.person.id for member in members}
    with_fitting = {member.handle: member.person.id for member in members if cases.may_have_fitting(member)}
    fields = [
        editing.adder(editing.ANALYSIS, "An analysis", stored),
        editing.adder(FITTING, "A fitting, before and after", with_fitting),
        editing.adder(FEET, "A person's feet", with_feet),
    ]
    note = ui.caption("A case is shown by a number, with no ID, date or note.")
    return ui.card("Add slides", html.Div(fields, className="slide-adders"), note)


def _preview(talk: Talk, slide: Slide) -> html.Div:
    notes = html.Details([html.Summary("Speaker's notes"), *map(ui.caption, slide.notes)], className="fold")
    below: list[Any] = [notes if slide.notes else None]
    if person := talk.person_of(slide):
        below.append(ui.link("Whose case is this?", ui.address("/participants/person", person=person)))
    return html.Div([slide_view(slide), html.Div(below, className="below")], className="panel slide-preview")


def _finding(chosen: dict[str, Slide | Refused]) -> html.Div:
    if not chosen:
        return ui.finding("The talk has no slides yet.", "Add an analysis or a case. Profiles give a whole story.")
    usable = [slide for slide in chosen.values() if isinstance(slide, Slide)]
    if refused := len(chosen) - len(usable):
        return ui.finding(f"{count(refused, 'slide')} can no longer be shown.", "Remove what is marked, then present.")
    appendix = sum(slide.appendix for slide in usable)
    behind = f", with {appendix} more as an appendix" if appendix else ""
    return ui.finding(
        f"A talk of {count(len(usable) - appendix, 'slide')} is ready{behind}.",
        "Drag the slides into your order, or use the arrows. Bookmark this page to keep your choice.",
    )


def _tools(talk: Talk, chosen: dict[str, Slide | Refused]) -> html.Div:
    buttons = []
    if talk.is_own_choice:
        buttons.append(ui.go("Start again", ui.address(PATH, **talk.settings), primary=False))
    if not talk.story:
        buttons.append(ui.go("Find profiles", "/clustering", primary=False))
    if chosen and all(isinstance(slide, Slide) for slide in chosen.values()):
        buttons.append(ui.go("Present or save", ui.address("/present", **talk.settings, slides=listed(talk.keys))))
    return html.Div(buttons, className="tools")


def layout(study: Study, query: Query) -> list[Any]:
    if not roster(study):
        return ui.page("Present", ui.no_recordings())
    talk = Talk(study, query)
    notices = []
    try:
        chosen = _chosen(talk)
    except Refused as refusal:
        notices.append(ui.notice(str(refusal), "warning"))
        talk = Talk(study, {**query, "slides": listed([])})
        chosen = {}
    if talk.is_out_of_date:
        notices.append(ui.notice("An analysis in this talk is out of date. Run it again first.", "warning"))
    usable = {key: slide for key, slide in chosen.items() if isinstance(slide, Slide)}
    shown = usable.get(query.get(editing.SHOWN, "")) or next(iter(usable.values()), None)
    rows = [_row(number, *own, query, is_shown=own[1] is shown) for number, own in enumerate(chosen.items(), 1)]
    order = html.Ol(rows, id="slide-order", className="slide-list", **ui.attributes(aria_label="The slides in order"))
    left = [html.Div(order, className="panel") if rows else None, _left_out(talk, query)]
    right = [_preview(talk, shown) if shown else None, _adding(study)]
    return ui.page(
        "Present",
        *notices,
        _finding(chosen),
        html.Div([html.Div(left), html.Div(right)], className="slide-chooser"),
        dcc.Store(editing.KEYS, data=list(chosen)),
        dcc.Store(editing.DROPPED),
        addresses.pinned(PATH, **talk.settings),
        synthetic=any(slide.synthetic for slide in usable.values()),
        beside=_tools(talk, chosen),
    )

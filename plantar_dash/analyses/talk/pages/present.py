"""The stage: a deck on the whole screen, with nobody's identifier. See assets/present.js."""

from typing import Any

from dash import dcc, html

from plantar_dash.analyses.talk import saving
from plantar_dash.analyses.talk.deck import deck_at
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.present.slides import Deck, Slide
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, ui
from plantar_dash.ui.navigation import Query
from plantar_dash.ui.slides import slide_view

PATH = "/present"


def _ended(query: Query) -> list[Any]:
    """Where leaving lands, since the screen may still be on the projector."""
    chosen = {name: value for name, value in query.items() if name not in ("ended", "slide")}
    onwards = [
        ui.go("Present again", ui.address(PATH, **chosen), primary=False),
        ui.go("Choose slides", ui.address("/slides", **chosen), primary=False),
        ui.go("Back to the profiles", ui.address("/profiles", analysis=chosen.get("analysis")), primary=False),
    ]
    words = "The other pages show participants' IDs. Disconnect the projector or stop sharing before you go on."
    buttons = html.Div(onwards, className="d-flex flex-wrap gap-2 justify-content-center")
    return ui.page("Present", ui.empty("easel", "The presentation has ended", words, buttons))


def _slide(slide: Slide, count: str, *, is_current: bool) -> html.Section:
    notes = [html.P(words) for words in slide.notes or ["This slide has no notes."]]
    parts = [slide_view(slide, count, is_due=is_current), html.Div(notes, className="speaker-notes", tabIndex=0)]
    return html.Section(parts, className="slide current" if is_current else "slide")


def _button(symbol: str, words: str, name: str, hint: str) -> html.Button:
    return html.Button([ui.icon(symbol), html.Span(words)], id=name, title=hint)


def _tools(deck: Deck) -> html.Nav:
    leave = [ui.icon("x-lg"), html.Span("Leave")]
    buttons = [
        _button("chevron-left", "Back", "slide-back", "Left arrow or Backspace"),
        _button("chevron-right", "Next", "slide-next", "Space, right arrow or a click"),
        _button("arrows-fullscreen", "Full screen", "full-screen", "F or F5"),
        _button("card-text", "Notes", "slide-notes", "N shows the speaker's notes, on this screen"),
        _button("file-earmark-pdf", "PDF", "save-pdf", "Choose “Save as PDF” in the window that opens"),
        _button("file-earmark-slides", "PowerPoint", "save-powerpoint", "With editable text and the speaker's notes"),
        dcc.Link(leave, href=ui.address(PATH, **deck.query, ended=1), id="leave-slides", title="Esc"),
    ]
    return html.Nav(buttons, **ui.attributes(aria_label="Slides"))


def layout(study: Study, query: Query) -> list[Any]:
    if query.get("ended"):
        return _ended(query)
    try:
        deck = deck_at(study, query)
    except Refused as refusal:
        return ui.page(
            "Present", ui.empty("easel", "This cannot be presented", str(refusal), ui.go("Choose slides", "/slides"))
        )
    if not deck.slides:
        words = "Find profiles first, or choose another analysis or a case."
        return ui.page("Present", ui.empty("easel", "Nothing to present yet", words, ui.go("Choose slides", "/slides")))
    total = len(deck.slides)
    first = min(max(controls.whole_number(query, "slide") or 1, 1), total)
    slides = [
        _slide(one, f"{number} / {total}", is_current=number == first) for number, one in enumerate(deck.slides, 1)
    ]
    shown = to_json({"query": dict(deck.query), "fingerprint": saving.fingerprint(deck)})
    stage = html.Div(slides, className="stage", **ui.attributes(aria_live="polite"))
    return [
        html.Div([stage, _tools(deck)], id="slides", **ui.attributes(data_deck=shown)),
        addresses.pinned(PATH, **deck.query),
    ]

"""Presentation mode: an analysis's story, full screen, with nobody's identifier. See assets/present.js."""

from dataclasses import replace
from typing import Any

from dash import dcc, html

from plantar_dash.analyses.profiles.documents.outcomes import outcome_sections
from plantar_dash.analyses.profiles.documents.sections import slides
from plantar_dash.analyses.profiles.outcomes.testing import outcomes_to_report
from plantar_dash.analyses.profiles.pages.frames import RESULT_VIEWS
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.study.store import Study
from plantar_dash.ui import addresses, controls, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/present"


def _ended(result_id: int) -> list[Any]:
    """Where leaving lands, since the screen may still be on the projector."""
    onwards = [
        ui.go("Present again", ui.address(PATH, analysis=result_id), primary=False),
        ui.go("Back to the profiles", ui.address("/profiles", analysis=result_id), primary=False),
    ]
    words = "The other pages show participants' IDs. Disconnect the projector or stop sharing before you go on."
    buttons = html.Div(onwards, className="d-flex gap-2 justify-content-center")
    return ui.page("Present", ui.empty("easel", "The presentation has ended", words, buttons))


def layout(study: Study, query: Query) -> list[Any]:
    if not (opened := RESULT_VIEWS.opened_at(study, query)):
        return ui.page(
            "Present",
            ui.empty("easel", "Nothing to present yet", "Find profiles first.", ui.go("Find profiles", "/clustering")),
        )
    stored = opened.stored
    result = opened.result
    if query.get("ended"):
        return _ended(stored.id)
    if rests_on_withdrawn(study, stored.id):
        words = "Somebody in this analysis has withdrawn. Run it again without them, then present that."
        return ui.page("Present", ui.empty("easel", "This cannot be presented", words))
    story = slides(result, outcome_sections(result, outcomes_to_report(replace(opened, view={}))))
    first = min(max(controls.whole_number(query, "slide") or 1, 1), len(story))
    pages = [
        html.Section(
            [
                html.H1([one.title, " ", ui.synthetic_badge(result.set)]),
                *sections.content(one),
                html.Span(f"{number} / {len(story)}", className="count"),
            ],
            className="slide" + (" current" if number == first else ""),
        )
        for number, one in enumerate(story, 1)
    ]
    buttons = [
        *(
            ui.small_button(words, name)
            for words, name in (("← Back", "slide-back"), ("Next →", "slide-next"), ("Full screen (F)", "full-screen"))
        ),
        dcc.Link(
            "Leave (Esc)",
            href=ui.address(PATH, analysis=stored.id, ended=1),
            id="leave-slides",
            className="btn btn-outline-secondary btn-sm",
        ),
    ]
    return [
        html.Div([html.Div(pages, className="stage"), html.Nav(buttons, className="tools")], id="slides"),
        addresses.pinned(PATH, analysis=stored.id),
    ]

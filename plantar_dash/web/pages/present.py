"""Presentation mode: an analysis's story, full screen, with nobody's identifier. See assets/present.js."""

from typing import Any

from dash import dcc, html

from plantar_dash.report.study import slides
from plantar_dash.study.store import Study
from plantar_dash.web.components import controls, results, sections, ui

PATH = "/present"


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not (found := results.requested(study, query)):
        return ui.page(
            "Present",
            ui.empty("easel", "Nothing to present yet", "Find profiles first.", ui.go("Find profiles", "/clustering")),
        )
    stored, result = found
    story = slides(result)
    first = min(max(controls.whole_number(query, "slide") or 1, 1), len(story))
    pages = [
        html.Section(
            [
                html.H1([one.title, " ", ui.synthetic_badge(result.set)]),
                *sections.content(one),
                html.Span(f"{number} / {len(story)}", className="count"),
            ],
            className="slide" + " current" * (number == first),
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
            href=ui.address("/profiles", analysis=stored.id),
            id="leave-slides",
            className="btn btn-outline-secondary btn-sm",
        ),
    ]
    return [html.Div([html.Div(pages, className="stage"), html.Nav(buttons, className="tools")], id="slides")]

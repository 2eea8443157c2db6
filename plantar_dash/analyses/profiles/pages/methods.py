"""Compare methods: every distance with every algorithm (the paper's part A)."""

from dataclasses import replace
from typing import Any

from dash import html

from plantar_dash.analyses.profiles.analysis import METHODS
from plantar_dash.analyses.profiles.comparisons import MethodComparison, MethodRow
from plantar_dash.analyses.profiles.documents import comparisons, sentences
from plantar_dash.analyses.profiles.figures.profiles import silhouette_by_k
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.analyses.profiles.pages.frames import CLUSTERING, ProfileFrame
from plantar_dash.contract import Opened
from plantar_dash.present import theme
from plantar_dash.study.store import Study
from plantar_dash.ui import results, sections, ui
from plantar_dash.ui.navigation import Query

PATH = "/clustering/methods"


def _row(comparison: MethodComparison, row: MethodRow) -> list[Any]:
    score = row.best
    marks = [ui.badge("Best", "success")] if row == comparison.best and score.qualifies else []
    marks += [] if score.qualifies else [ui.badge("No usable profiles")]
    return [
        html.B(sentences.DISTANCES[row.method.distance]) if row.method.algorithm == "kmedoids" else "",
        [sentences.ALGORITHMS[row.method.algorithm], " ", *marks],
        html.Span(comparisons.clusters_words(score), className="text-nowrap"),
        "–"
        if score.silhouette is None
        else ui.meter(score.silhouette, f"{score.silhouette:.2f}", faint=not score.qualifies),
        CLUSTERING.button("Open", replace(comparison.request, method=row.method), "/profiles"),
    ]


def _curves(comparison: MethodComparison, distance: str) -> html.Div:
    rows = [row for row in comparison.rows if row.method.distance == distance]
    series = [
        (sentences.ALGORITHMS[r.method.algorithm], theme.series_colour(i), r.scores, r.best) for i, r in enumerate(rows)
    ]
    title = sentences.DISTANCES[distance]
    return html.Div(
        [html.H3(title), ui.graph(silhouette_by_k(series, "k, or minPts for DBSCAN"), title)], className="profile-row"
    )


def _content(opened: Opened[ProfileRequest, MethodComparison]) -> list[Any]:
    comparison = opened.result
    separation = ["Separation", ui.explain(cards.SILHOUETTE_HELP)]
    columns = ["Feet compared by", "Method", "Clusters", separation, ""]
    tried = dict.fromkeys(row.method.distance for row in comparison.rows)
    return [
        ui.finding(
            sections.explained(comparisons.methods_finding(comparison), comparisons.best_words(comparison)),
            sections.explained(
                "Their scores compare only roughly. Open a method to see its feet, and whether they can be trusted.",
                comparisons.ROUGHLY,
            ),
        ),
        ui.card(
            "The best run of each method",
            ui.table(columns, [_row(comparison, row) for row in comparison.rows], text_columns=4),
            ui.caption(
                "Usable profiles are two or more, of at least five people each, that hold 80% of the feet. The best "
                "method is not thereby reliable: open it for the verdict."
            ),
            *map(ui.caption, comparisons.methods_notes(comparison)),
            ui.caption(sentences.settings_words(comparison.request, method=False)),
            beside=results.download(opened, "Download CSV", "methods.csv"),
        ),
        cards.silhouette_card(*(_curves(comparison, distance) for distance in tried)),
    ]


class MethodsFrame(ProfileFrame[MethodComparison]):
    analysis = METHODS
    action = "Compare all methods"
    has_method = False

    def invitation(self) -> html.Div:
        words = "Tries every way of comparing and grouping these feet, and marks the one that separates them best."
        return ui.empty("table", "Which method suits these feet?", words)


FRAME = MethodsFrame()


def layout(study: Study, query: Query) -> list[Any]:
    return FRAME.page(study, query, PATH, _content)

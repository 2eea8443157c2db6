"""Clustering: choose a cohort and a method, run it, and see how k was chosen."""

from typing import Any

from dash import html

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.figures import maps
from plantar_dash.analyses.profiles.figures.profiles import silhouette_by_k
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.analyses.profiles.pages import form as analysis_form
from plantar_dash.analyses.profiles.pages.frames import CLUSTERING, OpenedProfiles
from plantar_dash.present import theme
from plantar_dash.study.store import Study
from plantar_dash.ui import in_use, results, ui
from plantar_dash.ui.navigation import Query

PATH = "/clustering"


def _content(opened: OpenedProfiles) -> list[Any]:
    result = opened.result
    x_title = analysis_form.k_name(result.request.method.algorithm)
    curve = silhouette_by_k([("", theme.ACCENT, result.scores, result.chosen)], x_title)
    onward = html.Div(
        [
            results.download(opened, "Report", "report.html"),
            ui.go(f"See the {result.noun}s", ui.address("/profiles", analysis=opened.stored.id)),
        ],
        className="tools",
    )
    return [
        ui.finding(
            [f"{sentences.headline(result)}. ", None if result.trust else cards.verdict_badge(result)],
            cards.verdict_words(result),
            sentences.repeats_words(result),
        ),
        ui.card(
            None,
            cards.small_profiles(result, 250),
            html.Div([cards.legend(result, maps.load_scale_of([result])), onward], className="footer mt-2"),
        ),
        ui.quiet("How they were found", sentences.settings_words(result.request)),
        in_use.notice(opened.study, opened.stored),
        cards.left_out(opened.study, result),
        cards.silhouette_card(ui.graph(curve, f"Silhouette against {x_title}")),
    ]


def layout(study: Study, query: Query) -> list[Any]:
    return CLUSTERING.page(study, query, PATH, _content)

"""Compare methods: every distance with every algorithm (the paper's part A)."""

from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, html

from plantar_dash.figures import theme
from plantar_dash.figures.profiles import silhouette_by_k
from plantar_dash.report import comparisons, sentences
from plantar_dash.study import recordings
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web import jobs, roles
from plantar_dash.web.components import analysis_form, cards, controls, opening, results, tabs, ui
from plantar_dash.workflows.comparisons import METHODS, MethodComparison, MethodRow
from plantar_dash.workflows.profiles import ProfileRequest

PATH = "/clustering/methods"


def _row(comparison: MethodComparison, row: MethodRow) -> list[Any]:
    score = row.best
    marks = [ui.badge("Best", "success")] if row == comparison.best and score.qualifies else []
    marks += [] if score.qualifies else [ui.badge("No usable profiles")]
    return [
        html.B(row.method.distance, title=sentences.DISTANCES[row.method.distance])
        if row.method.algorithm == "kmedoids"
        else "",
        [sentences.ALGORITHMS[row.method.algorithm], " ", *marks],
        comparisons.clusters_words(score),
        "–"
        if score.silhouette is None
        else ui.meter(score.silhouette, f"{score.silhouette:.2f}", faint=not score.qualifies),
        opening.button("Open", replace(comparison.request, method=row.method)),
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


def _result(study: Study, found: tuple[Stored, MethodComparison] | None) -> list[Any]:
    if found is None:
        words = "Runs all three distances with all five algorithms, each from 2 to 10, and marks the best."
        return [ui.empty("table", "Which method suits these feet?", words)]
    stored, comparison = found
    kind = comparison.request.selection.set
    columns = ["Distance", "Algorithm", "Clusters", "Silhouette", ""]
    return [
        results.out_of_date(study, stored, comparison.request.selection, None),
        ui.finding(
            [comparisons.methods_finding(comparison), " ", ui.synthetic_badge(kind)],
            comparisons.ROUGHLY,
        ),
        ui.card(
            "The best run of each method",
            ui.table(columns, [_row(comparison, row) for row in comparison.rows], text_columns=4),
            ui.caption(
                "Usable profiles are two or more, of at least five people each, that hold 80% of the feet. The best "
                "method is not thereby reliable: open it for the verdict."
            ),
            ui.caption(sentences.settings_words(comparison.request, method=False)),
            beside=results.download(study, stored.id, "Download CSV", "methods.csv"),
        ),
        cards.silhouette_card(*(_curves(comparison, distance) for distance in sentences.DISTANCES)),
    ]


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not recordings.entries(study):
        return tabs.page(PATH, ui.no_recordings())
    found = results.requested_of(study, query, METHODS, MethodComparison)
    button = dbc.Button("Compare all methods", id="compare-methods")
    form = analysis_form.form(study, found[1].request if found else ProfileRequest(), button, method=False)
    outcome = html.Div([jobs.panel(study, METHODS), html.Div(_result(study, found), id="methods-result")])
    return tabs.page(PATH, html.Div([form, outcome], className="columns narrow-left"), opening.panel(study))


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("compare-methods", "n_clicks"), *analysis_form.STATE, prevent_initial_call=True)
    @roles.viewer
    def run(_clicks: int, *values: Any) -> None:
        jobs.start(study, METHODS, analysis_form.request_from(*values))

    @app.callback(Output("methods-result", "children"), jobs.finished(METHODS), prevent_initial_call=True)
    @roles.viewer
    def show(ended: dict[str, Any]) -> Any:
        ui.show_address(PATH, analysis=ended["result"])
        return _result(
            study, results.requested_of(study, {"analysis": str(ended["result"])}, METHODS, MethodComparison)
        )

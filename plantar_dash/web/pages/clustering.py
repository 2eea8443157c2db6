"""Clustering: choose a cohort and a method, run it, and see how k was chosen."""

from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, html, set_props

from plantar_dash.figures import theme
from plantar_dash.figures.profiles import silhouette_by_k
from plantar_dash.report import sentences
from plantar_dash.study import recordings
from plantar_dash.study.results import Stored, is_own
from plantar_dash.study.store import Study
from plantar_dash.web import jobs, roles
from plantar_dash.web.components import analysis_form, cards, controls, results, tabs, ui
from plantar_dash.workflows import cohort
from plantar_dash.workflows.profiles import KIND, ProfileRequest, Profiles, answer_at_once

PATH = "/clustering"


def _result(study: Study, found: tuple[Stored, Profiles] | None) -> list[Any]:
    if found is None:
        words = "The defaults suit most studies: press Find profiles. The result appears here, and is kept."
        return [ui.empty("diagram-3", "Ready to find profiles", words)]
    stored, result = found
    x_title = analysis_form.k_name(result.request.method.algorithm)
    curve = silhouette_by_k([("", theme.ACCENT, result.scores, result.chosen)], x_title)
    return [
        results.out_of_date(study, stored, result.request.selection, None),
        ui.card(
            [
                sentences.headline(result),
                " ",
                cards.verdict_badge(result),
                " ",
                ui.synthetic_badge(result.set),
            ],
            html.P(sentences.verdict(result)),
            cards.small_profiles(result),
            html.Div(
                [ui.caption(sentences.settings_words(result.request)), ui.load_legend(result.layout.quantity)],
                className="footer",
            ),
            beside=ui.go(f"See the {result.noun}s", ui.address("/profiles", analysis=stored.id)),
        ),
        results.left_out(study, result),
        cards.silhouette_card(ui.graph(curve, f"Silhouette against {x_title}")),
    ]


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not (sets := cohort.sets_by_size(recordings.entries(study))):
        return tabs.page(PATH, ui.no_recordings())
    found = results.requested(study, query)
    request = found[1].request if found else ProfileRequest()
    if "analysis" not in query:  # The largest set is the default, even if the last analysis was of another.
        own = found and is_own(study, found[0].id)
        request = request if own and request.selection.set == sets[0][0] else ProfileRequest()
    if like := recordings.entry(study, controls.whole_number(query, "like") or 0):
        request = replace(request, selection=cohort.Selection(like.set), preprocessing=controls.preprocessing_in(query))
    form = analysis_form.form(study, request, dbc.Button("Find profiles", id="find-profiles"))
    outcome = html.Div([jobs.panel(study, KIND), html.Div(_result(study, found), id="clustering-result")])
    return tabs.page(PATH, html.Div([form, outcome], className="columns narrow-left"))


def register(app: Dash, study: Study) -> None:
    def shown(result_id: int | None) -> list[Any]:
        ui.show_address(PATH, analysis=result_id)
        return _result(study, results.requested(study, {"analysis": str(result_id)}))

    @app.callback(Input("find-profiles", "n_clicks"), *analysis_form.STATE, prevent_initial_call=True)
    @roles.viewer
    def run(_clicks: int, *values: Any) -> None:
        request = analysis_form.request_from(*values)
        if result_id := answer_at_once(study, request):  # In this very reply, to save a round trip.
            jobs.clear(KIND)
            set_props("clustering-result", {"children": shown(result_id)})
        else:
            jobs.start(study, KIND, request)

    @app.callback(Output("clustering-result", "children"), jobs.finished(KIND), prevent_initial_call=True)
    @roles.viewer
    def show(ended: dict[str, Any]) -> Any:
        return shown(ended["result"])

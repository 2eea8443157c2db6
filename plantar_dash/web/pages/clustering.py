"""Clustering: choose a cohort and a method, run it, and see how k was chosen."""

from dataclasses import replace
from typing import Any

import dash_bootstrap_components as dbc
from dash import Dash, Input, Output, State, html, no_update

from plantar_dash.analysis.clustering.search import K_RANGE
from plantar_dash.analysis.profiles.settings import Method
from plantar_dash.figures import theme
from plantar_dash.figures.profiles import silhouette_by_k
from plantar_dash.model.recording import RecordingSet
from plantar_dash.report import sentences
from plantar_dash.study import recordings
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study
from plantar_dash.web import jobs
from plantar_dash.web.components import controls, results, ui
from plantar_dash.workflows import cohort
from plantar_dash.workflows.profiles import KIND, ProfileRequest, Profiles, stored_profiles

_EVERYONE, _BALANCED, _GROUP = "everyone", "balanced", "group:"
_AUTOMATIC = "automatic"
_K_NAMES = {False: "Number of profiles (k)", True: "Neighbours needed (minPts)"}


def _cohort_options(study: Study, kind: RecordingSet) -> dict[str, str]:
    groups = cohort.group_names(cohort.select(study, cohort.Selection(kind)).people)
    options = {_EVERYONE: "Everyone"} | {_GROUP + name: f"Group “{name}”" for name in groups}
    return options | ({_BALANCED: "Equally many from each group"} if len(groups) > 1 else {})


def _settings(study: Study, request: ProfileRequest, sets: list[tuple[RecordingSet, int]]) -> html.Section:
    selection, method = request.selection, request.method
    kind = selection.set if selection.set in dict(sets) else None
    cohorts = _cohort_options(study, kind or sets[0][0])
    who = _GROUP + selection.group if selection.group else _EVERYONE if selection.balanced_seed is None else _BALANCED
    ks = {_AUTOMATIC: "Automatic (best silhouette)"} | {str(k): str(k) for k in sorted({*K_RANGE, method.k or 2})}
    seed = dbc.Input(id="seed", type="number", min=0, max=2**32 - 1, step=1, value=method.seed)
    return ui.card(
        "Settings",
        controls.set_field(sets, kind),
        ui.field("Cohort", ui.choice("cohort", cohorts, who if who in cohorts else _EVERYONE)),
        ui.field(
            "Compare feet by",
            ui.choice("distance", sentences.DISTANCES, method.distance),
            "rpp compares the mean relative pressure of each region. pairs compares how regions rise and fall "
            "together. centers first sorts each region's loads into a few levels.",
        ),
        ui.field(
            "Method",
            ui.choice("algorithm", sentences.ALGORITHMS, method.algorithm),
            "k-medoids gathers feet around real, typical feet. DBSCAN finds dense groups and sets unusual feet aside. "
            "The linkages merge the nearest groups step by step.",
        ),
        html.Div(
            [
                html.Label(_K_NAMES[method.algorithm == "dbscan"], htmlFor="k", id="k-name", className="field-name"),
                ui.choice("k", ks, str(method.k or _AUTOMATIC)),
            ],
            className="field",
        ),
        html.Details(
            [
                html.Summary("Preprocessing and seed"),
                *controls.preprocessing_fields(request.preprocessing),
                ui.field("Seed", seed, "The same seed and recordings always give the same result."),
            ],
            open=request.preprocessing != ProfileRequest().preprocessing,
        ),
        dbc.Button("Find profiles", id="find-profiles", class_name="w-100"),
        className="settings",
    )


def _result(study: Study, found: tuple[Stored, Profiles] | None) -> list[Any]:
    if found is None:
        words = "The defaults suit most studies: press Find profiles. The result appears here, and is kept."
        return [ui.empty("diagram-3", "Ready to find profiles", words)]
    stored, result = found
    x_title = _K_NAMES[result.request.method.algorithm == "dbscan"]
    curve = silhouette_by_k([("", theme.ACCENT, result.scores, result.chosen)], x_title)
    meaning = "How much closer feet are to their own cluster than to the next one, from −1 to 1. Higher is better."
    return [
        results.out_of_date(study, stored, result.request.selection, None),
        ui.card(
            [sentences.headline(result), " ", ui.synthetic_badge() if result.set.synthetic else None],
            html.P(sentences.structure(result)),
            results.small_profiles(result),
            html.Div([ui.caption(sentences.settings_words(result.request)), ui.load_legend()], className="footer"),
            beside=ui.go("See the profiles", ui.address("/profiles", analysis=stored.id)),
        ),
        results.left_out(study, result),
        ui.card(
            ["How well each choice separates the feet (silhouette)", ui.explain(meaning)],
            ui.graph(curve, f"Silhouette against {x_title}"),
            ui.caption(
                "The ring marks the run shown. A hollow point cannot be chosen automatically: it lacks two profiles "
                "of five people or more that hold 80% of the feet."
            ),
        ),
    ]


def layout(study: Study, query: controls.Query) -> list[Any]:
    if not (sets := cohort.sets_by_size(recordings.entries(study))):
        return ui.no_recordings("Clustering")
    found = results.requested(study, query)
    request = found[1].request if found else ProfileRequest()
    if "analysis" not in query:  # The largest set is the default, even if the last analysis was of another.
        request = request if request.selection.set == sets[0][0] else ProfileRequest()
    if like := recordings.entry(study, controls.whole_number(query, "like") or 0):
        request = replace(request, selection=cohort.Selection(like.set), preprocessing=controls.preprocessing_in(query))
    outcome = html.Div([jobs.panel(study, KIND), html.Div(_result(study, found), id="clustering-result")])
    return ui.page("Clustering", html.Div([_settings(study, request, sets), outcome], className="columns narrow-left"))


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("cohort", "options"),
        Output("cohort", "value"),
        Input("set", "value"),
        prevent_initial_call=True,
    )
    def offer_cohorts(kind: str) -> tuple[list[dict[str, str]], str]:
        return ui.options(_cohort_options(study, controls.set_from(kind))), _EVERYONE

    @app.callback(Output("k-name", "children"), Input("algorithm", "value"), prevent_initial_call=True)
    def name_k(algorithm: str) -> str:
        return _K_NAMES[algorithm == "dbscan"]

    @app.callback(
        Input("find-profiles", "n_clicks"),
        *(State(name, "value") for name in ("set", "cohort", "distance", "algorithm", "k", "seed")),
        *controls.PREPROCESSING_STATE,
        prevent_initial_call=True,
    )
    def run(_clicks: int, kind: str, who: str, distance: Any, algorithm: Any, k: str, seed: Any, *values: Any) -> None:
        method = Method(distance, algorithm, None if k == _AUTOMATIC else int(k), int(seed or 0))
        selection = cohort.Selection(
            controls.set_from(kind),
            who.removeprefix(_GROUP) if who.startswith(_GROUP) else None,
            method.seed if who == _BALANCED else None,
        )
        request = ProfileRequest(selection, controls.preprocessing_from(*values), method)
        if earlier := stored_profiles(study, request):
            jobs.announce(KIND, earlier)
        else:
            jobs.start(study, KIND, request)

    @app.callback(Output("clustering-result", "children"), jobs.finished(KIND), prevent_initial_call=True)
    def show(ended: dict[str, Any]) -> Any:
        if not ended["result"]:
            return no_update
        ui.show_address("/clustering", analysis=ended["result"])
        return _result(study, results.requested(study, {"analysis": str(ended["result"])}))

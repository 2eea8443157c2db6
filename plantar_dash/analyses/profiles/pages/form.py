"""The settings of a profile analysis as a form, shared by the three pages that run one."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from dash import Dash, Input, Output, State, html

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.wording import sentence_case
from plantar_dash.numerics.clustering.search import K_RANGE
from plantar_dash.pipeline.cohort import Selection, select, study_sets
from plantar_dash.study import recordings
from plantar_dash.study.store import Study
from plantar_dash.ui import controls, forms, roles, ui

CONTROL_IDS = ("set", "cohort", "distance", "algorithm", "k", "seed", *controls.PREPROCESSING_IDS)
_AUTOMATIC = "automatic"
_METHODS = sentences.ALGORITHMS | {"kmedoids": "Typical feet (k-medoids)", "dbscan": "Dense groups (DBSCAN)"}


def k_name(algorithm: str) -> str:
    return "Neighbours needed (minPts)" if algorithm == "dbscan" else "Number of clusters (k)"


def _cohort_value(selection: Selection) -> str:
    return to_json(Selection(None, tuple(sorted(selection.groups)), None if selection.balanced_seed is None else 0))


def _cohorts(study: Study, kind: RecordingSet, *, pairs: bool) -> dict[str, str]:
    groups = select(study, Selection(kind)).groups.names
    if pairs and len(groups) > 1:
        selections = [Selection(groups=pair) for pair in combinations(groups[:12], 2)]
    else:
        selections = [Selection(), *(Selection(groups=(name,)) for name in groups)]
        selections += [Selection(balanced_seed=0)] * (len(groups) > 1)
    return {_cohort_value(one): sentence_case(sentences.cohort_words(one)) for one in selections}


def _method_fields(method: Method) -> list[html.Div]:
    ks = {_AUTOMATIC: "Automatic"} | {str(k): str(k) for k in sorted({*K_RANGE, method.k or 2})}
    return [
        ui.field(
            "Compare feet by",
            ui.choice("distance", sentences.DISTANCES, method.distance),
            "rpp compares the mean relative level of each region. pairs compares how regions rise and fall "
            "together. centers first sorts each region's values into a few levels. For walks, peaks compares each "
            "region's peak pressure in kPa, and impulses its share of the force-time integral.",
        ),
        ui.field(
            "Method",
            ui.choice("algorithm", _METHODS, method.algorithm),
            "k-medoids gathers feet around real, typical feet. DBSCAN finds dense groups and sets unusual feet aside. "
            "The linkages merge the nearest groups step by step.",
        ),
        ui.field(html.Span(k_name(method.algorithm), id="k-name"), ui.choice("k", ks, str(method.k or _AUTOMATIC))),
    ]


def fields(study: Study, request: ProfileRequest, *, method: bool, pairs: bool) -> list[Any]:
    """With `pairs` the cohort is two groups to compare. Without `method` its fields are hidden."""
    sets = study_sets(study)
    kind = request.selection.set if request.selection.set in dict(sets) else None
    cohorts = _cohorts(study, kind or sets[0][0], pairs=pairs)
    who = _cohort_value(request.selection)
    seed = forms.number_input("seed", request.method.seed)
    return [
        controls.set_field(sets, kind),
        ui.field(
            "Groups" if pairs else "Cohort",
            ui.choice("cohort", cohorts, who if who in cohorts else next(iter(cohorts))),
        ),
        controls.quantity_field(request.preprocessing, recordings.entries(study)),
        html.Div(_method_fields(request.method), hidden=not method, className="method-fields"),
        html.Details(
            [
                html.Summary("Preprocessing and seed"),
                *controls.preprocessing_fields(request.preprocessing),
                ui.field("Seed", seed, "The same seed and recordings always give the same result."),
            ],
            open=replace(request.preprocessing, quantity="pressure") != ProfileRequest().preprocessing,
        ),
    ]


def _seed_from(typed: str | None) -> int:
    seed = forms.typed_number(typed, "Seed") or 0.0
    if not seed.is_integer() or not 0 <= seed < 2**32:
        raise Refused(f"The seed must be a whole number from 0 to {2**32 - 1}.")
    return int(seed)


def request_from(kind: str, who: str, distance: Any, algorithm: Any, k: str, seed: Any, *values: Any) -> ProfileRequest:
    """From the values of `CONTROL_IDS`."""
    method = Method(distance, algorithm, None if k == _AUTOMATIC else int(k), _seed_from(seed))
    chosen = from_json(who, Selection)
    balanced_seed = None if chosen.balanced_seed is None else method.seed
    selection = replace(chosen, set=controls.set_from(kind), balanced_seed=balanced_seed)
    return ProfileRequest(selection, controls.preprocessing_from(*values), method)


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("cohort", "options"),
        Output("cohort", "value"),
        Input("set", "value"),
        State("url", "pathname"),
        prevent_initial_call=True,
    )
    @roles.viewer
    def offer_cohorts(kind: str, path: str) -> tuple[list[Any], str]:
        cohorts = _cohorts(study, controls.set_from(kind), pairs=path.endswith("groups"))
        return ui.options(cohorts), next(iter(cohorts))

    @app.callback(Output("k-name", "children"), Input("algorithm", "value"), prevent_initial_call=True)
    @roles.viewer
    def name_k(algorithm: str) -> str:
        return k_name(algorithm)

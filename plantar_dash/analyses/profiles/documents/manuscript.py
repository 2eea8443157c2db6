"""What a manuscript says of the profile analyses, and the calls that repeat them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from plantar_dash.analyses.profiles.comparisons import GroupComparison, MethodComparison
from plantar_dash.analyses.profiles.documents import sections, sentences
from plantar_dash.analyses.profiles.documents.outcomes import outcome_methods
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles
from plantar_dash.analyses.profiles.method.settings import RELEASE_THRESHOLDS
from plantar_dash.analyses.profiles.outcomes.testing import ProfileOutcomes
from plantar_dash.model.wording import count, listing
from plantar_dash.present.methods import MethodsText
from plantar_dash.present.python_call import PythonCall
from plantar_dash.present.table_one import Breakdown

RELEASE_PAGE = "/profiles/release"
_LIBRARIES = ("scipy", "kmedoids")
_MIXED = "Feet differ"


def _release_below(result: Profiles, view: Mapping[str, str]) -> float | None:
    """None unless the view is that of pressure release."""
    if view.get("page") != RELEASE_PAGE or result.set.activity != "standing":
        return None
    offered = {f"{share:g}": share for share in RELEASE_THRESHOLDS}
    return offered.get(view.get("below", ""), result.request.release_below)


def methods(result: Profiles, view: Mapping[str, str], outcomes: ProfileOutcomes | None) -> MethodsText:
    said = sections.methods_sentences(result)
    if below := _release_below(result, view):
        said.append(
            f"Pressure release was the share of standing samples whose total load was below {below:.0%} of its "
            "standing median. It was tested on one value per person, by two-sided t-tests (paired between episodes, "
            "Welch's between groups) without adjustment for their number."
        )
    if outcomes:
        return MethodsText(
            [*said, *outcome_methods(outcomes)], (*_LIBRARIES, "statsmodels"), result.request.method.seed
        )
    return MethodsText(said, _LIBRARIES, result.request.method.seed)


def comparison_methods(result: MethodComparison) -> MethodsText:
    request = result.request
    distances = dict.fromkeys(row.method.distance for row in result.rows)
    algorithms = dict.fromkeys(sentences.ALGORITHMS[row.method.algorithm] for row in result.rows)
    said = [
        f"We analysed {count(result.feet, 'foot')} ({request.selection.set}; "
        f"{sentences.preprocessing_words(request.preprocessing)}).",
        f"Each of the distances {listing(distances)} was combined with each algorithm: {listing(algorithms)}.",
        "Each combination's number of clusters, or minPts, was chosen by mean silhouette, preferring runs in which "
        "two or more clusters of at least five people held 80% of the feet.",
    ]
    return MethodsText(said, _LIBRARIES, request.method.seed)


def groups_methods(result: GroupComparison) -> MethodsText:
    repeated = (
        "The same was done in each group alone and in a sample of equally many people from both, and the profiles "
        "of these analyses were matched by the feet that they share."
    )
    return MethodsText([*sections.methods_sentences(result.both), repeated], _LIBRARIES, result.request.method.seed)


def request_call(request: ProfileRequest, *shown: str) -> PythonCall:
    preprocessing = request.preprocessing
    arguments = {
        "preset": preprocessing.preset,
        "signal": preprocessing.quantity,
        "fence_iqr": preprocessing.fence_iqr,
        "span": preprocessing.span,
        "samples": preprocessing.samples,
        "distance": request.method.distance,
        "algorithm": request.method.algorithm,
        "k": request.method.k,
        "release_below": request.release_below,
        "seed": request.method.seed,
    }
    return PythonCall("profiles", arguments, request.selection, shown)


def python_call(result: Profiles, view: Mapping[str, str], outcomes: ProfileOutcomes | None) -> PythonCall:
    if below := _release_below(result, view):
        return request_call(replace(result.request, release_below=below), "release", "release_tests")
    checked = ["verdict", "stability"] if result.trust else []
    call = request_call(result.request, "summary", *checked)
    if outcomes is None:
        return call
    asked = {"outcome": outcomes.outcome.typed, "adjust": [column.name for column in outcomes.adjust] or None}
    shown = ("outcomes", "time_to_ulcer") if outcomes.hazards else ("outcomes",)
    return replace(call, arguments={**call.arguments, **asked}, shown=(*call.shown, *shown))


def by_profile(result: Profiles) -> Breakdown:
    """Each person counts once, so those whose feet are not all in one profile have a column of their own."""
    titles = {cluster.number: cluster.title for cluster in result.shown}
    of_person = defaultdict(set)
    for foot, number in zip(result.feet, result.shown_numbers, strict=True):
        of_person[foot.entry.label.key].add(titles[number] if number else f"In no {result.noun}")
    column_of = {key: own.pop() if len(own) == 1 else _MIXED for key, own in of_person.items()}
    return Breakdown(result.noun.capitalize(), column_of, list(titles.values()))

"""The paper's two comparisons, of methods and of groups, and the comparison of two stored analyses."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from plantar_dash.analysis.clustering import search
from plantar_dash.analysis.clustering.matching import best_pairs
from plantar_dash.analysis.clustering.stability import cross_table
from plantar_dash.analysis.profiles.distances import distance_matrix
from plantar_dash.analysis.profiles.result import Foot, Score
from plantar_dash.analysis.profiles.settings import Algorithm, Distance, Method
from plantar_dash.model.errors import Refused
from plantar_dash.study import results
from plantar_dash.study.store import Study
from plantar_dash.workflows.preprocessing import measure, require_enough_to_cluster
from plantar_dash.workflows.profiles import ProfileRequest, Profiles, compute_profiles, pinned, reviewed
from plantar_dash.workflows.progress import Progress, part, silent

METHODS, GROUPS = "methods", "groups"


@dataclass(frozen=True)
class MethodRow:
    method: Method
    best: Score
    scores: list[Score]


@dataclass(frozen=True)
class MethodComparison:
    """Table 7.1 of the paper."""

    request: ProfileRequest
    feet: int
    rows: list[MethodRow]

    @property
    def best(self) -> MethodRow:
        return max(self.rows, key=lambda row: search.merit(row.best.qualifies, row.best.silhouette))


def compare_methods(study: Study, request: ProfileRequest, progress: Progress = silent) -> int:
    request, selected = pinned(study, replace(request, method=Method(seed=request.method.seed)))
    if earlier := results.reuse(study, METHODS, request, selected.fingerprint):
        return earlier
    measured = measure(study, selected, request.preprocessing, part(progress, 0, 0.3))
    require_enough_to_cluster(measured)
    people, rows = measured.cohort.person_of_foot, list[MethodRow]()
    total = len(get_args(Distance)) * len(get_args(Algorithm))
    for distance in get_args(Distance):
        distances = distance_matrix(measured.features, distance)
        for algorithm in get_args(Algorithm):
            runs = []
            for run in search.sweep(
                distances, people, algorithm, search.candidates(distances, algorithm), request.method.seed
            ):
                runs.append(run)
                progress(0.3 + 0.7 * len(rows) / total, f"Method {len(rows) + 1} of {total}")
            method = replace(request.method, distance=distance, algorithm=algorithm)
            rows.append(MethodRow(method, Score.of(search.best_run(runs)), [Score.of(run) for run in runs]))
        del distances
    result = MethodComparison(request, len(people), rows)
    return results.add(study, METHODS, request, selected.fingerprint, f"{total} methods", result, selected.sources)


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """Part B of the paper: each of two groups alone, both together, and a balanced sample of both."""

    request: ProfileRequest
    first: Profiles
    second: Profiles
    both: Profiles
    balanced: Profiles
    chosen_volunteers: str | None = None


def compare_groups(study: Study, request: ProfileRequest, progress: Progress = silent) -> int:
    """Compares the selection's two groups or, where it names none, the study's first two."""
    request, selected = pinned(study, replace(request, selection=replace(request.selection, balanced_seed=None)))
    names = selected.groups.names
    if len(names) < 2:
        raise Refused("Comparing groups needs recordings of two groups. Add a participant sheet with a group column.")
    if len(names) > 2 or any(person.group is None for person in selected.people.values()):
        request, selected = pinned(
            study, replace(request, selection=replace(request.selection, groups=tuple(names[:2])))
        )
    if earlier := results.reuse(study, GROUPS, request, selected.fingerprint):
        return earlier
    selections = {
        **{f"Group “{name}”": replace(request.selection, groups=(name,)) for name in names[:2]},
        "Both groups": request.selection,
        "Balanced sample": replace(request.selection, balanced_seed=request.method.seed),
    }
    found = []
    for step, (title, selection) in enumerate(selections.items()):
        own, cohort = pinned(study, replace(request, selection=selection))
        try:
            profiles = compute_profiles(study, own, cohort, part(progress, step / 4, (step + 0.5) / 4))
        except Refused as refusal:
            raise Refused(f"{title}: {refusal}") from None
        found.append(reviewed(study, profiles, cohort, part(progress, (step + 0.5) / 4, (step + 1) / 4)))
    first, second, both, balanced = found
    result = GroupComparison(request, first, second, both, balanced)
    return results.add(study, GROUPS, request, selected.fingerprint, " and ".join(names[:2]), result, selected.sources)


@dataclass(frozen=True, eq=False)
class Movement:
    """Between two analyses, for the feet in both. `counts` is shown clusters by shown clusters, unusual feet last."""

    shared: int
    counts: list[list[int]]
    pairs: dict[int, int]
    moved: list[tuple[Foot, Foot]]


def movement(before: Profiles, after: Profiles) -> Movement:
    """Numbers follow size, so profiles are first paired by the feet that they share."""
    later = {foot.entry.id: foot for foot in after.feet}
    feet = [(foot, later[foot.entry.id]) for foot in before.feet if foot.entry.id in later]
    if not feet:
        raise Refused("These two analyses have no foot in common. Choose two of the same cohort.")
    places = []
    for side, result in enumerate((before, after)):
        index = {cluster.number: i for i, cluster in enumerate(result.shown)}
        places.append(np.array([index.get(pair[side].cluster or 0, len(index)) for pair in feet]))
    counts = np.zeros((len(before.shown) + 1, len(after.shown) + 1), dtype=int)
    found = cross_table(*places)
    counts[: found.shape[0], : found.shape[1]] = found
    pairs = best_pairs(-counts[:-1, :-1].astype(float), np.ones_like(counts[:-1, :-1], dtype=bool))
    pairs = {a: b for a, b in pairs.items() if counts[a, b]} | {len(before.shown): len(after.shown)}
    moved = [pair for pair, a, b in zip(feet, *places, strict=True) if pairs.get(a) != b]
    return Movement(len(feet), counts.tolist(), pairs, moved)

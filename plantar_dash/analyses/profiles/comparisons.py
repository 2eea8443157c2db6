"""The paper's two comparisons, of methods and of groups, and the comparison of two stored analyses."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from plantar_dash.analyses.profiles.features import measure_feet, require_enough_to_cluster
from plantar_dash.analyses.profiles.finding import ProfileRequest, Profiles, find_profiles, reviewed, select_feet
from plantar_dash.analyses.profiles.method.distances import distance_matrix
from plantar_dash.analyses.profiles.method.result import ClusteredFoot, Score
from plantar_dash.analyses.profiles.method.settings import Algorithm, Distance, Method
from plantar_dash.model.arrays import Ints
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.clustering import search
from plantar_dash.numerics.clustering.matching import best_pairs
from plantar_dash.numerics.clustering.stability import cross_table
from plantar_dash.pipeline.progress import Progress, part
from plantar_dash.pipeline.running import Selected
from plantar_dash.study.store import Study

METHODS = "methods"
GROUPS = "groups"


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


def select_for_methods(study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
    """Every method is tried, so only the seed is kept of the one that was asked for."""
    return select_feet(study, replace(request, method=Method(seed=request.method.seed)))


def compare_methods(study: Study, selected: Selected[ProfileRequest], progress: Progress) -> MethodComparison:
    request = selected.request
    measured = measure_feet(study, selected.cohort, request.preprocessing, part(progress, 0, 0.3))
    require_enough_to_cluster(measured)
    people = measured.cohort.person_of_foot
    rows: list[MethodRow] = []
    total = len(get_args(Distance)) * len(get_args(Algorithm))
    for distance in get_args(Distance):
        distances = distance_matrix(measured.features, distance)
        for algorithm in get_args(Algorithm):
            runs = []
            ks = search.candidates(distances, algorithm)
            for run in search.sweep(distances, people, algorithm, ks, request.method.seed):
                runs.append(run)
                progress(0.3 + 0.7 * len(rows) / total, f"Method {len(rows) + 1} of {total}")
            method = replace(request.method, distance=distance, algorithm=algorithm)
            rows.append(MethodRow(method, Score.of(search.best_run(runs)), [Score.of(run) for run in runs]))
        del distances
    return MethodComparison(request, len(people), rows)


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """Part B of the paper: each of two groups alone, both together, and a balanced sample of both."""

    request: ProfileRequest
    first: Profiles
    second: Profiles
    both: Profiles
    balanced: Profiles
    chosen_volunteers: str | None = None


def select_two_groups(study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
    """The selection's two groups or, where it names none, the study's first two."""
    selected = select_feet(study, replace(request, selection=replace(request.selection, balanced_seed=None)))
    names = selected.cohort.groups.names
    if len(names) < 2:
        raise Refused("Comparing groups needs recordings of two groups. Add a participant sheet with a group column.")
    two_groups = replace(selected.request.selection, groups=tuple(names[:2]))
    return select_feet(study, replace(request, selection=two_groups))


def compare_groups(study: Study, selected: Selected[ProfileRequest], progress: Progress) -> GroupComparison:
    request = selected.request
    names = request.selection.groups
    selections = {
        **{f"Group “{name}”": replace(request.selection, groups=(name,)) for name in names},
        "Both groups": request.selection,
        "Balanced sample": replace(request.selection, balanced_seed=request.method.seed),
    }
    found = []
    for step, (title, selection) in enumerate(selections.items()):
        own = select_feet(study, replace(request, selection=selection))
        try:
            profiles = find_profiles(study, own, part(progress, step / 4, (step + 0.5) / 4))
        except Refused as refusal:
            raise Refused(f"{title}: {refusal}") from None
        found.append(reviewed(study, profiles, own.cohort, part(progress, (step + 0.5) / 4, (step + 1) / 4)))
    first, second, both, balanced = found
    return GroupComparison(request, first, second, both, balanced)


@dataclass(frozen=True, eq=False)
class Movement:
    """Between two analyses, for the feet in both. `counts` is shown clusters by shown clusters, unusual feet last."""

    shared: int
    counts: list[list[int]]
    pairs: dict[int, int]
    moved: list[tuple[ClusteredFoot, ClusteredFoot]]


def _places(result: Profiles, feet: list[ClusteredFoot]) -> Ints:
    """Each foot's index among the shown clusters. Unusual feet come after those."""
    index = {cluster.number: place for place, cluster in enumerate(result.shown)}
    return np.array([index.get(foot.cluster or 0, len(index)) for foot in feet])


def movement(before: Profiles, after: Profiles) -> Movement:
    """Numbers follow size, so profiles are first paired by the feet that they share."""
    later = {trial.id: foot for foot in after.feet for trial in foot.trials}
    feet = [(foot, later[foot.entry.id]) for foot in before.feet if foot.entry.id in later]
    if not feet:
        raise Refused("These two analyses have no foot in common. Choose two of the same cohort.")
    rows = _places(before, [old for old, _ in feet])
    columns = _places(after, [new for _, new in feet])
    counts = np.zeros((len(before.shown) + 1, len(after.shown) + 1), dtype=int)
    found = cross_table(rows, columns)
    counts[: found.shape[0], : found.shape[1]] = found

    among_shown = counts[:-1, :-1]
    best = best_pairs(-among_shown.astype(float), np.ones_like(among_shown, dtype=bool))
    pairs = {row: column for row, column in best.items() if counts[row, column]}
    pairs[len(before.shown)] = len(after.shown)
    moved = [foot for foot, row, column in zip(feet, rows, columns, strict=True) if pairs.get(row) != column]
    return Movement(shared=len(feet), counts=counts.tolist(), pairs=pairs, moved=moved)

"""The paper's two comparisons, of methods and of groups, and the comparison of two stored analyses."""

from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np

from plantar_dash.analyses.profiles import loads
from plantar_dash.analyses.profiles.features import MIN_FEET, MeasuredFeet, measure_feet, require_enough_to_cluster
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
    """It has its own number of `feet` where some lack what its distance compares."""

    method: Method
    best: Score
    scores: list[Score]
    feet: int | None = None


@dataclass(frozen=True)
class MethodComparison:
    """Table 7.1 of the paper. `not_tried` says why, by distance."""

    request: ProfileRequest
    feet: int
    rows: list[MethodRow]
    not_tried: dict[str, str] = field(default_factory=dict)

    @property
    def best(self) -> MethodRow:
        return max(self.rows, key=lambda row: search.merit(row.best.qualifies, row.best.silhouette))


def select_for_methods(study: Study, request: ProfileRequest) -> Selected[ProfileRequest]:
    """Every method is tried, so only the seed is kept of the one that was asked for."""
    return select_feet(study, replace(request, method=Method(seed=request.method.seed)))


def _feet_for(study: Study, measured: MeasuredFeet, distance: Distance, progress: Progress) -> MeasuredFeet:
    if reason := loads.why_unsuitable(measured.cohort, measured.cohort.layout.quantity, distance):
        raise Refused(reason)
    own = loads.with_loads(study, measured, distance, progress)
    if len(own.feet) < MIN_FEET:
        raise Refused(f"Too few feet have what the {distance} distance compares. {own.left_out[-1].reason}")
    return own


def compare_methods(study: Study, selected: Selected[ProfileRequest], progress: Progress) -> MethodComparison:
    request = selected.request
    measured = measure_feet(study, selected.cohort, request.preprocessing, part(progress, 0, 0.3))
    require_enough_to_cluster(measured)
    not_tried: dict[str, str] = {}
    rows: list[MethodRow] = []
    total = len(get_args(Distance)) * len(get_args(Algorithm))
    for distance in get_args(Distance):
        so_far = 0.3 + 0.7 * len(rows) / total
        try:
            own = _feet_for(study, measured, distance, part(progress, so_far, so_far))
        except Refused as refusal:
            not_tried[distance] = str(refusal)
            continue
        people = own.cohort.person_of_foot
        feet = len(own.feet) if len(own.feet) < len(measured.feet) else None
        distances = distance_matrix(own.features, distance)
        for algorithm in get_args(Algorithm):
            runs = []
            ks = search.candidates(distances, algorithm)
            for run in search.sweep(distances, people, algorithm, ks, request.method.seed):
                runs.append(run)
                progress(0.3 + 0.7 * len(rows) / total, f"Trying {algorithm} with the {distance} distance")
            method = replace(request.method, distance=distance, algorithm=algorithm)
            rows.append(MethodRow(method, Score.of(search.best_run(runs)), [Score.of(run) for run in runs], feet))
        del distances
    return MethodComparison(request, len(measured.feet), rows, not_tried)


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

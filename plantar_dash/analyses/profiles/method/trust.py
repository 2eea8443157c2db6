"""Whether profiles can be trusted. See docs/methods.md for the rules and what they cannot catch."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal

import numpy as np

from plantar_dash.analyses.profiles.method.distances import euclidean
from plantar_dash.analyses.profiles.method.neighbours import (
    SILHOUETTE_ABOVE,
    Neighbours,
    mean_silhouette,
    nearest_neighbours,
)
from plantar_dash.analyses.profiles.method.result import ClusteredFoot
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.progress import Progress
from plantar_dash.numerics.clustering import density, stability
from plantar_dash.numerics.clustering.search import JudgedClustering, clusterer

Verdict = Literal["reliable", "tentative", "no reliable profiles"]
STABLE_FROM = 0.75
# Hennig's reading of the mean Jaccard overlap: the lower limit of each band.
STABILITY_BANDS = {0.85: "highly stable", STABLE_FROM: "stable", 0.6: "doubtful", 0.0: "unstable"}


@dataclass(frozen=True, eq=False)
class Trust:
    """Judged on the feet in profiles. `stability` is by cluster number.

    `silhouette` is under `rpp`, except that `peaks` and `impulses` are judged by themselves.
    With fewer than two profiles there is nothing to judge, and the figures are empty. Results stored before
    version 0.3.0 have no `neighbours`.
    """

    qualifies: bool
    silhouette: float | None
    null_silhouettes: list[float]
    stability: dict[int, float]
    neighbours: list[Neighbours] = field(default_factory=list)

    @property
    def nulls_beaten(self) -> int:
        return sum(null < (self.silhouette or 0) for null in self.null_silhouettes)

    @property
    def beats_chance(self) -> bool:
        return self.nulls_beaten == stability.NULL_COHORTS

    @property
    def is_separated(self) -> bool:
        return (self.silhouette or 0) > SILHOUETTE_ABOVE

    @property
    def not_apart(self) -> list[Neighbours]:
        return [pair for pair in self.neighbours if not pair.are_apart]

    @property
    def unstable(self) -> list[int]:
        return [number for number, jaccard in self.stability.items() if jaccard < STABLE_FROM]

    @property
    def verdict(self) -> Verdict:
        if not (self.qualifies and self.beats_chance):
            return "no reliable profiles"
        is_firm = self.is_separated and not self.not_apart and not self.unstable
        return "reliable" if is_firm else "tentative"


def _recluster(distances: Floats, run: JudgedClustering, method: Method) -> Callable[[Floats], Ints]:
    """The same method with its parameters fixed: eps and minPts, or one cluster for each profile."""
    if method.algorithm == "dbscan":
        eps = density.eps_for(distances, run.k)
        return lambda part: density.dbscan(part, run.k, eps)
    return lambda part: clusterer(part, method.algorithm, method.seed, stability.repeat_starts(len(part)))(
        min(len(run.profiles), len(part))
    )


def assess(
    points: Floats,
    distances: Floats,
    people: Ints,
    run: JudgedClustering,
    method: Method,
    progress: Progress,
    known_nulls: Sequence[float] = (),
) -> Trust:
    """`known_nulls` are those of an earlier run with the same seed and the same feet in its profiles."""
    if len(run.profiles) < 2:
        return Trust(False, None, [], {})
    labels = np.where(np.isin(run.labels, run.profiles), run.labels, density.NOISE)
    inside = labels != density.NOISE
    silhouette = mean_silhouette(points[inside], labels[inside])

    jaccards = []
    nulls = []
    for each in stability.resampled_jaccards(
        distances,
        labels,
        people,
        _recluster(distances, run, method),
        method.seed,
        thinned=method.algorithm == "kmedoids",
    ):
        jaccards.append(each[run.profiles])
        progress(
            0.3 * len(jaccards) / stability.RESAMPLES,
            f"Drawing the people again: {len(jaccards)} of {stability.RESAMPLES}",
        )
    for null in known_nulls or stability.null_silhouettes(
        points[inside], len(set(people[inside])), euclidean, method.seed
    ):
        nulls.append(null)
        progress(
            0.3 + 0.7 * len(nulls) / stability.NULL_COHORTS,
            f"Comparing with chance: {len(nulls)} of {stability.NULL_COHORTS}",
        )
    means = np.nanmean(jaccards, axis=0).tolist()
    by_number = {label + 1: mean for label, mean in zip(run.profiles, means, strict=True)}
    neighbours = nearest_neighbours(points[inside], labels[inside], people[inside], method.seed)
    return Trust(run.qualifies, silhouette, nulls, by_number, neighbours)


@dataclass(frozen=True)
class Agreement:
    """How often paired feet share a cluster, with each person counted once, and how often any two feet do."""

    people: int
    share: float
    by_chance: float


def _agreement(
    feet: Sequence[ClusteredFoot], related: Callable[[ClusteredFoot, ClusteredFoot], bool]
) -> Agreement | None:
    clustered = [foot for foot in feet if foot.cluster and foot.entry.label.side]
    by_person = defaultdict(list)
    for foot in clustered:
        by_person[foot.entry.label.key].append(foot)
    matches = ([a.cluster == b.cluster for a, b in combinations(own, 2) if related(a, b)] for own in by_person.values())
    if not (shares := [np.mean(pairs) for pairs in matches if pairs]):
        return None
    sizes = np.bincount([foot.cluster or 0 for foot in clustered])
    return Agreement(len(shares), float(np.mean(shares)), float(((sizes / sizes.sum()) ** 2).sum()))


def left_right_agreement(feet: Sequence[ClusteredFoot]) -> Agreement | None:
    return _agreement(
        feet, lambda a, b: a.entry.label.session == b.entry.label.session and a.entry.label.side != b.entry.label.side
    )


def repeat_agreement(feet: Sequence[ClusteredFoot]) -> Agreement | None:
    return _agreement(
        feet, lambda a, b: a.entry.label.session != b.entry.label.session and a.entry.label.side == b.entry.label.side
    )

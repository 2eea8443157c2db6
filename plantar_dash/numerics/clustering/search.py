"""Running an algorithm over its range, and choosing the run to show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.numerics.clustering.density import NOISE, dbscan
from plantar_dash.numerics.clustering.linkage import cut, merge_tree
from plantar_dash.numerics.clustering.medoids import k_medoids, silhouettes

K_RANGE = range(2, 11)
MIN_PROFILE_PEOPLE = 5
MIN_PROFILE_COVER = 0.8
# Kaufman and Rousseeuw's reading of the mean silhouette: the lower limit of each band.
SILHOUETTE_BANDS = {0.7: "strong", 0.5: "reasonable", 0.25: "weak"}


@dataclass(frozen=True)
class JudgedClustering:
    """One clustering. `k` is what was asked for: the number of clusters, or minPts for DBSCAN.

    `labels` number the clusters from 0 by size, largest first, with -1 for noise. `profiles` lists the
    clusters of enough people, and `cover` is the share of feet in them.
    """

    k: int
    labels: list[int]
    silhouette: float | None
    profiles: list[int]
    cover: float

    @property
    def clusters(self) -> int:
        return max(self.labels) + 1

    @property
    def noise(self) -> int:
        return self.labels.count(NOISE)

    @property
    def qualifies(self) -> bool:
        """The silhouette alone would favour one outlier against all the rest, or many tiny clusters."""
        return len(self.profiles) >= 2 and self.cover >= MIN_PROFILE_COVER


def clusterer(distances: Floats, algorithm: str, seed: int, starts: int | None = None) -> Callable[[int], Ints]:
    """A function from k to labels, which shares work between values of k."""
    if not np.isfinite(distances.sum()):
        raise ValueError("A distance is not finite")
    if algorithm == "kmedoids":
        return partial(k_medoids, distances, seed=seed, starts=starts)
    if algorithm == "dbscan":
        return partial(dbscan, distances)
    return partial(cut, merge_tree(distances, algorithm))


def by_size(labels: Ints) -> Ints:
    """Renumber clusters from the largest; of two the same size, the one with the earlier point comes first."""
    names, first, sizes = np.unique(labels[labels != NOISE], return_index=True, return_counts=True)
    number = np.full(labels.max() + 2, NOISE)
    order = np.lexsort((first, -sizes))
    number[names[order]] = np.arange(len(names))
    return number[labels]


def judge(distances: Floats, labels: Ints, people: Ints, k: int) -> JudgedClustering:
    """Noise counts as one group in the silhouette, as in the paper's Table 7.1."""
    labels = by_size(labels)
    profiles = []
    for cluster in range(labels.max() + 1):
        if len(np.unique(people[labels == cluster])) >= MIN_PROFILE_PEOPLE:
            profiles.append(cluster)
    silhouette = None
    if len(np.unique(labels)) > 1:
        silhouette = float(silhouettes(distances, labels).mean())
    cover = float(np.isin(labels, profiles).mean())
    return JudgedClustering(k=k, labels=labels.tolist(), silhouette=silhouette, profiles=profiles, cover=cover)


def candidates(distances: Floats, algorithm: str, chosen: int | None = None) -> list[int]:
    """The values of k to try: 2 to 10 as far as the cohort allows, and the chosen one."""
    points = len(distances)
    first_of_equals = {int(np.argmax(row == 0)) for row in distances}
    distinct = len(first_of_equals)
    if distinct < 2:
        raise Refused("All feet are the same under this distance, so there is nothing to cluster. Try another.")
    most = points if algorithm == "dbscan" else min(points - 1, distinct)
    if chosen is not None and chosen > most:
        feet = count(points, "foot")
        if distinct < points:
            feet += f", only {distinct} of them distinct"
        raise Refused(
            f"Too few feet for k = {chosen}: the cohort has {feet}. Choose {most} or less, or add recordings."
        )
    ks = {k for k in K_RANGE if k <= most}
    if chosen:
        ks.add(chosen)
    return sorted(ks)


def sweep(distances: Floats, people: Ints, algorithm: str, ks: Sequence[int], seed: int) -> Iterator[JudgedClustering]:
    labels_for = clusterer(distances, algorithm, seed)
    return (judge(distances, labels_for(k), people, k) for k in ks)


def merit(qualifies: bool, silhouette: float | None) -> tuple[bool, float]:
    """What runs are ranked by: those that qualify first, then the silhouette."""
    return qualifies, -2.0 if silhouette is None else round(silhouette, 6)


def best_run(runs: Sequence[JudgedClustering]) -> JudgedClustering:
    return max(runs, key=lambda run: merit(run.qualifies, run.silhouette))

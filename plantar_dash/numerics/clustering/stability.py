"""Whether clusters come back when the people are drawn again, and whether chance would do as well."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse.linalg import eigsh

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.numerics.clustering.density import NOISE
from plantar_dash.numerics.clustering.medoids import k_medoids, silhouettes
from plantar_dash.numerics.clustering.search import K_RANGE

RESAMPLES = 100
NULL_COHORTS = 99
# A smaller null cohort reaches higher silhouettes by chance, so this limit errs on the strict side.
MOST_NULL_POINTS = 300
# Likewise, a smaller resample finds a cluster again less often.
MOST_DRAWS = 500


def repeat_starts(points: int) -> int:
    """Starts for a clustering that is one of hundreds. See docs/validation.md for what the fewer cost."""
    return 20 if points <= 60 else 3


def cross_table(first: Ints, second: Ints) -> Ints:
    """How many points have each pair of labels; noise is left out."""
    both = (first != NOISE) & (second != NOISE)
    table = np.zeros((first.max() + 1, second.max() + 1), dtype=int)
    np.add.at(table, (first[both], second[both]), 1)
    return table


def resampled_jaccards(
    distances: Floats,
    labels: Ints,
    people: Ints,
    recluster: Callable[[Floats], Ints],
    seed: int,
    *,
    thinned: bool = False,
) -> Iterator[Floats]:
    """Per resample of people, each cluster's best Jaccard overlap with a new one; NaN if it was not drawn.

    Points labelled as noise take no part. A `thinned` resample has at most `MOST_DRAWS` draws.
    """
    random = np.random.default_rng([seed, 1])
    everyone = np.unique(people[labels != NOISE])
    draws = min(len(everyone), MOST_DRAWS) if thinned else len(everyone)
    for _ in range(RESAMPLES):
        drawn_people = random.choice(everyone, draws)
        drawn = np.flatnonzero(np.isin(people, drawn_people) & (labels != NOISE))
        again = np.full(len(labels), NOISE)
        again[drawn] = recluster(distances[np.ix_(drawn, drawn)])
        shared = cross_table(labels, again)
        sizes = np.bincount(labels[drawn], minlength=len(shared))
        union = sizes[:, None] + shared.sum(axis=0) - shared
        jaccards = shared / np.maximum(union, 1)
        yield np.where(sizes > 0, jaccards.max(axis=1, initial=0), np.nan)


def null_silhouettes(points: Floats, size: int, euclidean: Callable[[Floats], Floats], seed: int) -> Iterator[float]:
    """The best k-medoids silhouette of cohorts with no clusters, spread like `points` along their principal axes."""
    sds = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) / np.sqrt(len(points) - 1)
    random = np.random.default_rng([seed, 2])
    size = min(size, MOST_NULL_POINTS)
    for _ in range(NULL_COHORTS):
        unit_variance = random.uniform(-np.sqrt(3), np.sqrt(3), size=(size, len(sds)))
        distances = euclidean(unit_variance * sds)
        runs = (k_medoids(distances, k, seed, starts=repeat_starts(size)) for k in K_RANGE if k < size)
        yield max(float(silhouettes(distances, labels).mean()) for labels in runs)


def plane_map(distances: Floats) -> tuple[Floats, float]:
    """Points in two dimensions (classical scaling), and the share of the spread that they show."""
    inner = distances**2
    inner -= inner.mean(axis=0, dtype=float)
    inner -= inner.mean(axis=1, dtype=float, keepdims=True)
    inner *= -0.5
    start = np.random.default_rng(0).random(len(inner), dtype=inner.dtype)
    variances, axes = eigsh(inner, k=2, which="LA", v0=start)
    ascending = axes * np.sqrt(np.maximum(variances, 0))
    points = ascending[:, ::-1].astype(float)
    points *= np.where(points[0] > 0, -1, 1)  # An axis has no direction of its own.
    share_shown = float(variances.sum() / np.trace(inner, dtype=float))
    return points, min(1.0, share_shown)

"""Fuzzy c-means with m = 2."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats

STARTS = 20
MOST_ROUNDS = 100
TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class FuzzyClusters:
    """Numbered by size, largest first."""

    centres: Floats
    objective: float


def _padded(points: Floats) -> Floats:
    """Columns of (x, |x|², 1), so that one product gives every squared distance."""
    return np.vstack([points.T, (points**2).sum(axis=1), np.ones(len(points))])


def _shares(padded: Floats, centres: Floats) -> tuple[Floats, float]:
    """Memberships as clusters by points, and the objective that they reach. One array is reused, for speed."""
    coefficients = np.column_stack([-2 * centres, np.ones(len(centres)), (centres**2).sum(axis=1)])
    squared_distances = coefficients @ padded
    np.maximum(squared_distances, 1e-14, out=squared_distances)
    nearness = np.reciprocal(squared_distances, out=squared_distances)
    cost = 1 / nearness.sum(axis=0)
    nearness *= cost
    return nearness, float(cost.sum())


def memberships(points: Floats, centres: Floats) -> Floats:
    """Points by clusters; each row sums to 1."""
    middle = centres.mean(axis=0)
    shares, _ = _shares(_padded(points - middle), centres - middle)
    return shares.T


def _converged(padded: Floats, start: Floats) -> FuzzyClusters:
    shares, _ = _shares(padded, start)
    for _ in range(MOST_ROUNDS):
        sums = shares**2 @ padded.T
        centres = sums[:, :-2] / sums[:, -1:]
        previous = shares
        shares, objective = _shares(padded, centres)
        change = np.subtract(previous, shares, out=previous)
        if max(change.max(), -change.min()) < TOLERANCE:
            break
    return FuzzyClusters(centres, objective)


def fuzzy_c_means(points: Floats, clusters: int, seed: int, starts: int = STARTS) -> FuzzyClusters:
    """The least objective of several seeded starts. Needs at least as many distinct points as clusters."""
    random = np.random.default_rng([seed, clusters])
    middle = points.mean(axis=0)
    centred = points - middle
    padded = _padded(centred)
    distinct = np.unique(centred, axis=0)
    # Random memberships would put every centre at the mean, from where they part only slowly.
    runs = [_converged(padded, start=random.choice(distinct, clusters, replace=False)) for _ in range(starts)]
    best = min(runs, key=lambda run: run.objective)
    shares, _ = _shares(padded, best.centres)
    sizes = np.bincount(shares.argmax(axis=0), minlength=clusters)
    order = np.lexsort((*best.centres.T, -sizes))
    return FuzzyClusters(best.centres[order] + middle, best.objective)

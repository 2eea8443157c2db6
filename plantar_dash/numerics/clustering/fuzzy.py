"""Fuzzy c-means with m = 2."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats

STARTS, MOST_ROUNDS, TOLERANCE = 20, 100, 1e-5


@dataclass(frozen=True, eq=False)
class FuzzyClusters:
    """Numbered by size, largest first."""

    centres: Floats
    objective: float


def _padded(points: Floats) -> Floats:
    """Columns of (x, |x|², 1), so that one product gives every squared distance."""
    return np.vstack([points.T, (points**2).sum(axis=1), np.ones(len(points))])


def _shares(padded: Floats, centres: Floats) -> tuple[Floats, float]:
    """Clusters by points, and the objective that these memberships reach."""
    nearness = np.column_stack([-2 * centres, np.ones(len(centres)), (centres**2).sum(axis=1)]) @ padded
    np.reciprocal(np.maximum(nearness, 1e-14, out=nearness), out=nearness)
    cost = 1 / nearness.sum(axis=0)
    nearness *= cost
    return nearness, float(cost.sum())


def memberships(points: Floats, centres: Floats) -> Floats:
    """Points by clusters; each row sums to 1."""
    middle = centres.mean(axis=0)
    return _shares(_padded(points - middle), centres - middle)[0].T


def _converged(padded: Floats, shares: Floats) -> FuzzyClusters:
    for _ in range(MOST_ROUNDS):
        sums = shares**2 @ padded.T
        centres = sums[:, :-2] / sums[:, -1:]
        before, (shares, objective) = shares, _shares(padded, centres)
        before -= shares
        if max(before.max(), -before.min()) < TOLERANCE:
            break
    return FuzzyClusters(centres, objective)


def fuzzy_c_means(points: Floats, clusters: int, seed: int, starts: int = STARTS) -> FuzzyClusters:
    """The least objective of several seeded starts. Needs at least as many distinct points as clusters."""
    middle, random = points.mean(axis=0), np.random.default_rng([seed, clusters])
    padded, distinct = _padded(points - middle), np.unique(points - middle, axis=0)
    # Random memberships would put every centre at the mean, from where they part only slowly.
    firsts = (_shares(padded, random.choice(distinct, clusters, replace=False))[0] for _ in range(starts))
    best = min((_converged(padded, shares) for shares in firsts), key=lambda run: run.objective)
    sizes = np.bincount(_shares(padded, best.centres)[0].argmax(axis=0), minlength=clusters)
    return FuzzyClusters(best.centres[np.lexsort((*best.centres.T, -sizes))] + middle, best.objective)

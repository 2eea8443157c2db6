"""Whether each profile is apart from its nearest neighbour, judged on those two alone. See docs/methods.md."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from plantar_dash.analyses.profiles.method.distances import euclidean, euclidean_blocks
from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.numerics.clustering.stability import MOST_NULL_POINTS
from plantar_dash.numerics.episodes import two_level_threshold

SILHOUETTE_ABOVE = 0.5
CHANCE_CUTS_BEATEN = 0.95
_CHANCE_CUTS = 500


@dataclass(frozen=True)
class Neighbours:
    """Two profiles by number, one of which is the other's nearest. The figures are Euclidean, on the feet's points."""

    first: int
    second: int
    silhouette: float
    gap: float
    gap_by_chance: float

    @property
    def are_apart(self) -> bool:
        """Silhouette alone would pass the two halves of a pattern that is stretched in one direction."""
        return self.silhouette > SILHOUETTE_ABOVE and self.gap > self.gap_by_chance


def mean_silhouette(points: Floats, labels: Ints) -> float:
    """Euclidean, a block of rows at a time, so that no second distance matrix is held."""
    own = np.unique(labels, return_inverse=True)[1]
    members = np.eye(own.max() + 1)[own]
    sizes = members.sum(axis=0)
    sums = np.vstack([block @ members for block in euclidean_blocks(points)])
    within = (sums * members).sum(axis=1) / (sizes[own] - 1)
    nearest = np.where(members, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((nearest - within) / np.maximum(np.maximum(nearest, within), 1e-300)))


def _gap(first: Floats, second: Floats) -> float:
    """The distance between two groups' medians on a line, in mean deviations of a point from its own median."""
    first_median = np.median(first, axis=-1)
    second_median = np.median(second, axis=-1)
    deviation = np.abs(np.concatenate([first - first_median, second - second_median])).mean()
    return float(abs(first_median - second_median) / max(deviation, 1e-9))


@lru_cache(maxsize=MOST_NULL_POINTS)
def _gap_by_chance(people: int, seed: int) -> float:
    """The gap that few even spreads of so many people exceed, when each is cut at its best place."""
    spreads = np.sort(np.random.default_rng([seed, 3]).random((_CHANCE_CUTS, people)))
    gaps = []
    for spread in spreads:
        below = spread < two_level_threshold(spread)
        gaps.append(_gap(spread[below], spread[~below]))
    return float(np.quantile(gaps, CHANCE_CUTS_BEATEN))


def nearest_neighbours(points: Floats, labels: Ints, people: Ints, seed: int) -> list[Neighbours]:
    """Each profile with the one whose mean is nearest, every pair once. `labels` count from 0, with no noise."""
    profiles = np.unique(labels)
    means = np.array([points[labels == profile].mean(axis=0) for profile in profiles])
    between = euclidean(means)
    np.fill_diagonal(between, np.inf)
    pairs = {(min(own, nearest), max(own, nearest)) for own, nearest in enumerate(between.argmin(axis=1))}

    found = []
    for one, other in sorted(pairs):
        first = int(profiles[one])
        second = int(profiles[other])
        both = np.isin(labels, [first, second])
        along = points @ (means[other] - means[one])
        size = min(len(np.unique(people[both])), MOST_NULL_POINTS)
        found.append(
            Neighbours(
                first=first + 1,
                second=second + 1,
                silhouette=mean_silhouette(points[both], labels[both]),
                gap=_gap(along[labels == first], along[labels == second]),
                gap_by_chance=_gap_by_chance(size, seed),
            )
        )
    return found

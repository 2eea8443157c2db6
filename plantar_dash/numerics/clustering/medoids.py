"""k-medoids and silhouettes on a distance matrix, from the `kmedoids` package.

That is imported on first use, since it loads scikit-learn, which takes longer than most commands.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from plantar_dash.model.arrays import Floats, Ints

if TYPE_CHECKING:
    from kmedoids import KMedoidsResult

MANY_POINTS = 2000
_SAMPLED_POINTS = 1000
_SAMPLES = 4


def default_starts(points: int) -> int:
    """Small cohorts can afford enough starts to find the optimum nearly always."""
    return 100 if points <= 300 else 20


def classic_run(distances: Floats, k: int) -> "KMedoidsResult":
    """Build-and-swap PAM."""
    import kmedoids

    return kmedoids.fastpam1(distances, k, init="build")


def seeded_runs(distances: Floats, k: int, seed: int, starts: int) -> Iterator["KMedoidsResult"]:
    """FasterPAM from random medoids."""
    import kmedoids

    generator = np.random.default_rng([seed, k])
    for _ in range(starts):
        start = generator.choice(len(distances), k, replace=False).astype(np.uintp)
        yield kmedoids.fasterpam(distances.T, start, n_cpu=1)  # It reads by columns, and the matrix is symmetric.


def cheapest(losses: Sequence[float]) -> int:
    """The earliest wins a tie. A gain within rounding is a tie, because rounding depends on the unit."""
    best = 0
    for index, loss in enumerate(losses):
        if loss < losses[best] * (1 - 1e-6):
            best = index
    return best


def _best_run(distances: Floats, k: int, seed: int, starts: int) -> "KMedoidsResult":
    import kmedoids

    if len(distances) <= MANY_POINTS:
        runs = [classic_run(distances, k), *seeded_runs(distances, k, seed, starts)]
        return runs[cheapest([run.loss for run in runs])]
    # A start costs the square of the points. So the starts are tried on samples, and only the best on them all.
    random = np.random.default_rng([seed, k, 5])
    candidates = []
    for number in range(_SAMPLES):
        sample = np.sort(random.choice(len(distances), _SAMPLED_POINTS, replace=False))
        run = _best_run(distances[np.ix_(sample, sample)], k, seed=seed + number, starts=starts // _SAMPLES)
        candidates.append(sample[run.medoids])
    losses = [distances[medoids].min(axis=0).sum(dtype=float) for medoids in candidates]
    start = candidates[cheapest(losses)]
    return kmedoids.fasterpam(distances, start.astype(np.uintp), n_cpu=1)


def k_medoids(distances: Floats, k: int, seed: int, starts: int | None = None) -> Ints:
    """Labels of the cheapest among classic PAM and `starts` seeded runs of FasterPAM."""
    if starts is None:
        starts = default_starts(len(distances))
    return np.asarray(_best_run(distances, k, seed, starts).labels, dtype=int)


def silhouettes(distances: Floats, labels: Ints) -> Floats:
    """One value per point; 0 for a point alone in its cluster. Needs two labels or more."""
    import kmedoids

    _, per_point = kmedoids.silhouette(distances, labels, samples=True)
    return np.nan_to_num(per_point)


def medoid(distances: Floats, members: Ints) -> tuple[int, float]:
    """The member nearest to all the others, and its summed distance to them."""
    sums = np.array([distances[member, members].sum(dtype=float) for member in members])
    best = int(np.argmax(sums <= sums.min() * (1 + 1e-9)))
    return int(members[best]), float(sums[best])

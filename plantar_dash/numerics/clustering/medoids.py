"""k-medoids and silhouettes on a distance matrix, from the `kmedoids` package."""

from collections.abc import Iterator, Sequence

import kmedoids
import numpy as np

from plantar_dash.model.arrays import Floats, Ints

MANY_POINTS, _SAMPLED_POINTS, _SAMPLES = 2000, 1000, 4


def default_starts(points: int) -> int:
    """Small cohorts can afford enough starts to find the optimum nearly always."""
    return 100 if points <= 300 else 20


def classic_run(distances: Floats, k: int) -> kmedoids.KMedoidsResult:
    """Build-and-swap PAM. A run has `labels`, `medoids` and `loss`."""
    return kmedoids.fastpam1(distances, k, init="build")


def seeded_runs(distances: Floats, k: int, seed: int, starts: int) -> Iterator[kmedoids.KMedoidsResult]:
    """FasterPAM from random medoids."""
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


def _best_run(distances: Floats, k: int, seed: int, starts: int) -> kmedoids.KMedoidsResult:
    if len(distances) <= MANY_POINTS:
        runs = [classic_run(distances, k), *seeded_runs(distances, k, seed, starts)]
        return runs[cheapest([run.loss for run in runs])]
    # A start costs the square of the points. So the starts are tried on samples, and only the best on them all.
    random, found = np.random.default_rng([seed, k, 5]), []
    for number in range(_SAMPLES):
        sample = np.sort(random.choice(len(distances), _SAMPLED_POINTS, replace=False))
        found.append(sample[_best_run(distances[np.ix_(sample, sample)], k, seed + number, starts // _SAMPLES).medoids])
    start = found[cheapest([distances[own].min(axis=0).sum(dtype=float) for own in found])]
    return kmedoids.fasterpam(distances, start.astype(np.uintp), n_cpu=1)


def k_medoids(distances: Floats, k: int, seed: int, starts: int | None = None) -> Ints:
    """Labels of the cheapest among classic PAM and `starts` seeded runs of FasterPAM."""
    starts = default_starts(len(distances)) if starts is None else starts
    return np.asarray(_best_run(distances, k, seed, starts).labels, dtype=int)


def silhouettes(distances: Floats, labels: Ints) -> Floats:
    """One value per point; 0 for a point alone in its cluster. Needs two labels or more."""
    return np.nan_to_num(kmedoids.silhouette(distances, labels, samples=True)[1])


def medoid(distances: Floats, members: Ints) -> tuple[int, float]:
    """The member nearest to all the others, and its summed distance to them."""
    sums = np.array([distances[member, members].sum(dtype=float) for member in members])
    best = int(np.argmax(sums <= sums.min() * (1 + 1e-9)))
    return int(members[best]), float(sums[best])

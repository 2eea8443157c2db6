"""Times the test of pictures beside SciPy's permutation test and spm1d's, on the same 100 pictures and one thread.

python3 run.py uv run --with spm1d python -m benchmarks.permutations [--permutations N]
"""

import argparse
import time

import numpy as np
import spm1d
from scipy.ndimage import gaussian_filter
from scipy.stats import permutation_test
from threadpoolctl import threadpool_limits

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.inference.pictures import PERMUTATIONS, compare_pictures

PICTURE = (50, 20)
PATIENTS = 40
VOLUNTEERS = 60


def by_plantar_dash(pictures: Floats, permutations: int) -> float:
    people = [f"P{number}" for number in range(len(pictures))]
    groups = ["patient"] * PATIENTS + ["volunteer"] * VOLUNTEERS
    (found,) = compare_pictures(pictures, people, groups, "volunteer", paired=False, permutations=permutations)
    return float(np.nanmax(np.abs(found.t)))


def _largest_welch_t(first: Floats, second: Floats, axis: int) -> Floats:
    variance = sum(group.var(axis=axis, ddof=1) / group.shape[axis] for group in (first, second))
    return np.abs((first.mean(axis=axis) - second.mean(axis=axis)) / np.sqrt(variance)).max(axis=-1)


def by_scipy(pictures: Floats, permutations: int) -> float:
    """SciPy shuffles people's numbers, so that a picture stays whole and the largest t can be taken."""
    places = pictures.reshape(len(pictures), -1)

    def statistic(first: Floats, second: Floats) -> Floats:
        return _largest_welch_t(places[first.astype(int)], places[second.astype(int)], axis=0)

    groups = np.split(np.arange(len(places)), [PATIENTS])
    return float(permutation_test(groups, statistic, n_resamples=permutations, alternative="greater").statistic)


def by_spm1d(pictures: Floats, permutations: int) -> float:
    places = pictures.reshape(len(pictures), -1)
    test = spm1d.stats.nonparam.ttest2(places[:PATIENTS], places[PATIENTS:])
    return float(np.abs(test.inference(0.05, two_tailed=True, iterations=permutations).z).max())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--permutations", type=int, default=PERMUTATIONS)
    arguments = parser.parse_args()
    noise = np.random.default_rng(0).normal(size=(PATIENTS + VOLUNTEERS, *PICTURE))
    made = 10 + gaussian_filter(noise, (0, 2, 2))
    with threadpool_limits(1):
        for test in (by_plantar_dash, by_scipy, by_spm1d):
            times_s = []
            for _ in range(3):
                started = time.process_time()
                largest = test(made, arguments.permutations)
                times_s.append(time.process_time() - started)
            print(f"{test.__name__}: {np.median(times_s):.2f} s, largest t {largest:.2f}", flush=True)

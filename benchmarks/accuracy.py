"""Measures the figures in docs/validation.md, on the inputs that the tests use.

python3 run.py python -m benchmarks.accuracy
"""

from collections import Counter
from functools import partial
from unittest import mock

import numpy as np

from plantar_dash.analyses.profiles.method.distances import euclidean
from plantar_dash.demo.cohort import cohort
from plantar_dash.numerics import lowess
from plantar_dash.numerics.clustering.medoids import k_medoids, silhouettes
from plantar_dash.numerics.clustering.search import K_RANGE
from tests.analyses.profiles import test_placing, test_trust
from tests.builders import features, standing_foot
from tests.numerics import test_preprocess


def hot_spots() -> None:
    load_kpa = test_preprocess.HOT_SPOT_KPA
    least = 0.12 * load_kpa.min()
    errors, release_errors = [], []
    for seed, seated_share in enumerate(np.linspace(0.25, 0.7, 40)):
        foot = features(standing_foot(np.random.default_rng(seed), load_kpa, seated_share, release_share=0.1)[0])
        errors.append(np.abs(foot.mean_rpp - (load_kpa - least) / (load_kpa.max() - least)).max())
        release_errors.append(abs(foot.release_share(0.2) - 0.1))
    print(f"Hot spot: mean RPP within {max(errors):.3f}; release share within {max(release_errors):.4f}")


def smoothing() -> None:
    gaps = [
        test_preprocess.gap_to_exact_lowess(preset, seed) for preset in ("standard", "published") for seed in range(5)
    ]
    print(f"LOWESS: mean RPP within {max(gaps):.4f} of statsmodels")
    feet = [foot.pressure_kpa for seed in range(4) for _, own in cohort(seed=seed) for foot in own]
    for preset in ("standard", "published"):
        ours = np.array([features(foot, preset).mean_rpp for foot in feet])
        with mock.patch.object(lowess, "lowess", partial(lowess.lowess, stride=1)):
            gap = np.abs(ours - [features(foot, preset).mean_rpp for foot in feet]).max()
        print(f"  {len(feet)} demo feet, {preset}: within {gap:.4f} of the fit at every sample")


def verdicts() -> None:
    def planted(random: np.random.Generator) -> np.ndarray:
        return test_trust.planted(random, random.integers(2, 6))

    cohorts = {"planted": planted, "planted and odd": lambda random: np.vstack([planted(random), test_trust.ODD])}
    for name, draw in (cohorts | test_trust.WITHOUT_PROFILES).items():
        found = [test_trust.judge(random := np.random.default_rng(seed), draw(random)) for seed in range(100, 120)]
        least = min(min(trust.stability.values(), default=1) for trust in found)
        print(f"{name}: {dict(Counter(trust.verdict for trust in found))}, least stability {least:.2f}")


def placing() -> None:
    for distance in ("rpp", "centers", "pairs"):
        cohorts = (test_placing.reference_fresh_and_absent(seed, seed + 1, seed + 2) for seed in range(11, 32, 2))
        correct, unlike = np.transpose([test_placing.rates(*feet, distance) for feet in cohorts])
        print(f"{distance}: {correct.min():.1%} to {correct.max():.1%} correct; at least {unlike.min():.1%} unlike any")


def fewer_starts() -> None:
    random, losses = np.random.default_rng(0), []
    for _ in range(30):
        distances = euclidean(random.random((200, 8)) * 0.6 ** np.arange(8))
        full, few = (
            max(silhouettes(distances, k_medoids(distances, k, 0, n)).mean() for k in K_RANGE) for n in (20, 3)
        )
        losses.append(full - few)
    print(
        f"3 starts for 20 in null cohorts of 200: silhouette lower by {np.mean(losses):.4f}, at most {max(losses):.4f}"
    )


if __name__ == "__main__":
    for measure in (hot_spots, smoothing, verdicts, placing, fewer_starts):
        measure()

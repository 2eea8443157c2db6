import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import silhouette_score

from plantar_dash.analyses.profiles.method import distances
from plantar_dash.analyses.profiles.method.features import pair_lines
from plantar_dash.analyses.profiles.method.naming import profile_names
from plantar_dash.model.layouts import STANDARD
from tests.builders import features, values

EVERY_DISTANCE = st.sampled_from(["rpp", "pairs", "centers"])


def test_pair_lines_are_scipy_s_regressions():
    rpp = np.random.default_rng(0).random((4, 50))
    fits = [stats.linregress(rpp[s], rpp[t]) for s, t in itertools.combinations(range(4), 2)]
    slopes, correlations = pair_lines(rpp)
    assert slopes == pytest.approx([fit.slope for fit in fits])
    assert correlations == pytest.approx([fit.rvalue for fit in fits])


def test_pairs_takes_the_acute_angle():
    # Lines at +60 and -60 degrees meet at 60, not 120; the second pair is parallel.
    slopes, correlations = np.array([[3**0.5, 1], [-(3**0.5), 1]]), np.array([[1, 1], [-0.5, 1]])
    assert distances.pairs(slopes, correlations)[0, 1] == pytest.approx(np.pi / 3 * 0.75 / 2)


def test_centers_by_hand():
    two_levels, three_levels = [0.1, 0.12, 0.11, 0.9, 0.92, 0.91], [0.2, 0.2, 0.5, 0.5, 0.8, 0.8]
    matrix = distances.centers(np.column_stack([two_levels, three_levels, np.full(6, 0.3)]))
    assert matrix[0, 5] == pytest.approx((0.8 * np.log(2) + 0.6 * np.log(3)) / np.log(6))
    assert matrix[0, 1] == 0


@pytest.mark.parametrize("seed", range(5))
def test_region_centres_match_an_exhaustive_search(seed):
    line = np.sort(np.random.default_rng(seed).random(9))

    def optimum(k):
        splits = (np.split(line, cuts) for cuts in itertools.combinations(range(1, 9), k - 1))
        return min(splits, key=lambda groups: sum(group.var() * len(group) for group in groups))

    def silhouette(groups):
        return silhouette_score(line[:, None], np.repeat(range(len(groups)), [len(group) for group in groups]))

    best = max(map(optimum, range(2, 9)), key=silhouette)
    assert distances.region_centres(line) == pytest.approx([group.mean() for group in best])


@given(st.integers(0, 9999), st.integers(3, 12), EVERY_DISTANCE, st.sampled_from(["standard", "published", "raw"]))
def test_distances_are_symmetric_non_negative_and_zero_on_themselves(seed, size, distance, preset):
    pressures = [values(seed + i, 100) for i in range(size)]
    pressures[0][:, seed % 8] = 0
    matrix = distances.distance_matrix([features(foot, preset) for foot in [*pressures, pressures[1]]], distance)
    assert np.array_equal(matrix, matrix.T)
    assert (matrix >= 0).all()
    assert not np.diag(matrix).any()
    assert matrix[1, -1] == 0


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ([0.3, 0.3, 0.6, 1.0, 0.5, 0.3, 0.4, 0.6], "Central forefoot peak"),
        ([0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.9], "Heel peak"),
        ([0.8, 0.8, 0.9, 0.9, 0.9, 0.8, 0.8, 0.9], "Even load"),
        ([0.2, 0.2, 0.5, 0.7, 0.9, 0.9, 0.8, 0.8], "Lateral shift"),
        ([0.5, 0.9, 0.9, 0.9, 0.9, 0.8, 0.0, 0.3], "Whole forefoot load"),
    ],
)
def test_a_name_describes_its_pattern(pattern, name):
    assert profile_names([np.array(pattern)], STANDARD) == [name]


@given(st.integers(0, 9999))
def test_no_two_profiles_share_a_name(seed):
    assert len(set(profile_names(list(np.random.default_rng(seed).uniform(0.6, 1, (10, 8))), STANDARD))) == 10

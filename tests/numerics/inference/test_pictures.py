from itertools import product

import numpy as np
import pytest
from scipy.stats import skew
from statsmodels.regression.linear_model import OLS

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.numerics.inference.pictures import allowing_for_skew, compare_pictures
from plantar_dash.numerics.inference.results import PictureDifference
from plantar_dash.numerics.inference.robust_t import RobustT

PEOPLE = [f"P{number:02}" for number in range(30)]
GROUPS = ["a"] * 18 + ["b"] * 12
IN_B = np.arange(30) >= 18


def noise():
    return 20 + np.random.default_rng(0).normal(size=(30, 20, 15))


def one(pictures, people=PEOPLE, levels=GROUPS, paired=False, **covariates):
    (found,) = compare_pictures(pictures, people, levels, "a", paired=paired, covariates=covariates, permutations=500)
    return found


@pytest.mark.parametrize("columns", [1, 2, 4])
def test_each_draw_is_a_refit_by_statsmodels(columns):
    random = np.random.default_rng(1)
    matrix = np.column_stack([random.normal(size=(30, 2)), np.ones(30), IN_B + 0.5])[:, -columns:]
    response = random.normal(size=(30, 3))
    null = matrix[:, :-1]
    residuals = response - null @ np.linalg.lstsq(null, response)[0]
    signs = random.choice([-1.0, 1.0], size=(130, 30))
    orders = np.argsort(random.random((130, 30)))

    def largest(drawn):
        return max(abs(OLS(place, matrix).fit(cov_type="HC3").tvalues[-1]) for place in drawn.T)

    flipped = RobustT(matrix).largest_when_flipped(response, signs)
    shuffled = RobustT(matrix).largest_when_shuffled(response, orders)
    for draw in (0, 129):
        assert flipped[draw] == pytest.approx(largest(signs[draw, :, np.newaxis] * residuals))
        assert shuffled[draw] == pytest.approx(largest(residuals[np.argsort(orders[draw])]))


def test_only_the_planted_spot_survives_and_the_order_of_rows_changes_nothing():
    pictures = noise()
    pictures[:, 0] = 0
    pictures[IN_B, 18:, 12:] += 4
    found = one(pictures)
    assert found.surviving[18:, 12:].all()
    assert found.surviving.sum() == 6
    assert np.isnan(found.t[0]).all()
    assert found.difference == pytest.approx(pictures[IN_B].mean(axis=0) - pictures[~IN_B].mean(axis=0))
    np.testing.assert_allclose(one(pictures[::-1], PEOPLE[::-1], GROUPS[::-1]).p_adjusted, found.p_adjusted)
    np.testing.assert_array_equal(from_json(to_json(found), PictureDifference).surviving, found.surviving)


def test_a_place_that_only_the_smaller_group_loads_is_tested():
    pictures = noise()
    pictures[~IN_B, 5, 5] = 0
    assert one(pictures).surviving[5, 5]


def test_a_difference_that_is_all_weight_goes_when_adjusted():
    weight_kg = np.random.default_rng(2).normal(70, 5, 30) + 15 * IN_B
    pictures = noise() + weight_kg[:, np.newaxis, np.newaxis]
    assert one(pictures).surviving.all()
    assert not one(pictures, weight=weight_kg).surviving.any()


def test_pairs_show_a_change_that_the_spread_between_people_would_hide():
    pictures = noise() + 10 * np.tile(np.arange(15), 2)[:, np.newaxis, np.newaxis]
    pictures[15:, 3, 3] += 5
    pictures[0] = np.nan
    (found,) = compare_pictures(pictures, PEOPLE[:15] * 2, ["a"] * 15 + ["b"] * 15, "a", paired=True)
    assert found.surviving[3, 3]
    assert (found.people, found.people_lacking) == (14, 1)

    # Every one of the 2**14 flips. The paired t rises with this ratio, whose denominator no flip changes.
    changes = (pictures[16:] - pictures[1:15]).reshape(14, -1)
    ratios = np.abs(np.array(list(product([1, -1], repeat=14))) @ changes) / np.linalg.norm(changes, axis=0)
    largest_t = np.sqrt(13 * ratios.max(axis=1) ** 2 / (14 - ratios.max(axis=1) ** 2))
    mean_skew = skew(changes).mean() / np.sqrt(14)
    own_t = allowing_for_skew(found.t.ravel(), mean_skew) * np.sqrt(14 / 13)  # HC3 errors are larger by this factor.
    exact_p = (largest_t[:, np.newaxis] >= own_t * (1 - 1e-6)).mean(axis=0)
    assert found.p_adjusted.ravel() == pytest.approx(exact_p, abs=0.02)


def test_skew_only_weakens_a_t_that_points_away_from_the_tail():
    t = np.array([3, -3, -30, 0.01])
    assert allowing_for_skew(t, 0) == pytest.approx(np.abs(t), abs=1e-3)
    with_tail, against_tail, large, _ = allowing_for_skew(t, 0.05)
    assert with_tail == pytest.approx(3, abs=1e-3)
    assert against_tail == pytest.approx(3 - 0.05 * (2 * 3**2 + 1) / 6, abs=0.01)
    assert 20 < large < 30


def test_what_cannot_be_tested_says_why():
    assert "nothing to test" in one(np.ones((30, 4, 4))).reason
    few = one(noise()[15:21], PEOPLE[15:21], GROUPS[15:21])
    assert "at least 7" in few.reason
    assert few.surviving is None
    assert few.mean_level.shape == (20, 15)

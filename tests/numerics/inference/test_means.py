import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.numerics.inference.designs import is_paired
from plantar_dash.numerics.inference.means import compare_means
from plantar_dash.numerics.inference.results import MeanDifference

PEOPLE = [f"P{number:02}" for number in range(20)]
GROUPS = ["a"] * 13 + ["b"] * 7
IN_B = np.arange(20) >= 13
VALUES, WEIGHT = np.random.default_rng(0).normal(size=(2, 20))


def one(values, people=PEOPLE, levels=GROUPS, paired=False, **covariates):
    column = np.array(values, dtype=float)[:, np.newaxis]
    (found,) = compare_means(column, people, levels, "a", paired=paired, covariates=covariates)
    return found


def hc3(values, *columns):
    """The last slope and its error, from refits without each person in turn."""
    matrix = np.column_stack(columns).astype(float)
    slope = np.linalg.lstsq(matrix, values)[0][-1]
    refits = [np.linalg.lstsq(np.delete(matrix, n, 0), np.delete(values, n))[0][-1] for n in range(len(values))]
    return slope, np.sqrt(np.square(np.array(refits) - slope).sum())


def test_two_groups_by_hand_with_each_persons_feet_averaged_first():
    # The people's means are 1, 2, 3 and 4, 6, 8, 10, so HC3's variance is 1/2 + (20/3)/3.
    found = one([0, 2, 2, 3, 4, 6, 8, 9, 10, 11], list("AABCDEFGGG"), list("aaaabbbbbb"))
    error = np.sqrt(1 / 2 + 20 / 9)
    assert (found.mean_reference, found.mean_level, found.difference) == pytest.approx((2, 7, 5))
    assert (found.low, found.high) == pytest.approx((5 - 4.302653 * error, 5 + 4.302653 * error))
    assert found.p == pytest.approx(2 * stats.t.sf(5 / error, 2))
    assert found.g == pytest.approx(5 / np.sqrt(22 / 5) * (1 - 3 / 19))
    assert (found.people, found.people_level, found.people_reference) == (7, 4, 3)
    assert from_json(to_json(found), MeanDifference) == found


def test_three_groups_share_one_adjusted_model_and_one_correction():
    groups = np.array(["a"] * 8 + ["b"] * 7 + ["c"] * 5)
    sex = np.array(list("fm" * 10))
    values = np.column_stack([VALUES, VALUES[::-1] + 3 * (groups == "c")])
    covariates = {"weight": WEIGHT, "sex": sex.tolist()}
    found = compare_means(values, PEOPLE, groups.tolist(), "a", paired=False, covariates=covariates)
    slope, error = hc3(values[:, 1], np.ones(20), WEIGHT, sex == "m", groups == "b", groups == "c")
    assert [(each.level, each.column) for each in found] == [("b", 0), ("b", 1), ("c", 0), ("c", 1)]
    assert (found[3].difference, found[3].p) == pytest.approx((slope, 2 * stats.t.sf(abs(slope) / error, 4)))
    holm = multipletests([each.p for each in found], method="holm")[1]
    assert [each.p_adjusted for each in found] == pytest.approx(holm)


def test_a_difference_that_is_all_weight_goes_when_adjusted():
    weight_kg = 70 + 5 * WEIGHT + 20 * IN_B
    assert one(3 * weight_kg + VALUES).significant
    adjusted = one(3 * weight_kg + VALUES, weight=weight_kg)
    assert adjusted.low < 0 < adjusted.high < 5
    assert adjusted.adjusted_for == ("weight",)


def test_within_people_is_the_paired_t_test_on_those_with_both_values():
    after = WEIGHT + 1
    values = np.concatenate([VALUES, after[:-1], [np.nan]])
    found = one(values, PEOPLE * 2, ["a"] * 20 + ["b"] * 20, paired=True, age=list(range(20)) * 2)
    expected = stats.ttest_rel(after[:-1], VALUES[:-1])
    assert (found.p, found.low, found.high) == pytest.approx((expected.pvalue, *expected.confidence_interval()))
    assert found.changes == pytest.approx(sorted((after - VALUES)[:-1]))
    assert found.g == pytest.approx(expected.statistic / np.sqrt(19) * (1 - 3 / 71))
    assert (found.people, found.people_lacking, found.adjusted_for) == (19, 1, ())
    assert "does not change within a person" in found.notes[0]


def test_within_people_adjusts_for_the_change_in_a_covariate():
    speed = np.concatenate([np.ones(20), 2 + WEIGHT])
    found = one([*np.zeros(20), *VALUES], PEOPLE * 2, ["a"] * 20 + ["b"] * 20, paired=True, speed=speed)
    slope, error = hc3(VALUES, 1 + WEIGHT, np.ones(20))
    assert (found.difference, found.p) == pytest.approx((slope, 2 * stats.t.sf(abs(slope) / error, 18)))


def test_somebody_with_a_foot_in_each_group_counts_once():
    people = PEOPLE + PEOPLE[13:16]
    levels = GROUPS + ["a"] * 3
    found = one([*VALUES, 99, 99, 99], people, levels)
    assert (found.people, found.p) == (20, pytest.approx(one(VALUES).p))
    assert "both groups" in found.notes[0]
    assert not is_paired(people, levels, "a")
    assert is_paired(PEOPLE * 2, ["a"] * 20 + ["b"] * 20, "a")


def test_people_without_a_value_a_group_or_a_covariate_are_counted():
    found = one([np.nan, *VALUES[1:]], levels=[*GROUPS[:-1], None], weight=[*WEIGHT[:5], None, *WEIGHT[6:]])
    assert (found.people, found.people_lacking) == (17, 3)


@pytest.mark.parametrize(
    ("values", "others", "reason"),
    [
        (np.full(20, 0.1), {}, "no spread"),
        (IN_B * 0.1, {}, "no spread"),
        (np.full(20, np.nan), {}, "at least 3"),
        (VALUES, {"levels": ["a"] * 18 + ["b"] * 2}, "at least 3"),
        (VALUES, {"levels": ["b"] * 20}, "at least 3"),
        (VALUES, {"clinic": GROUPS}, "cannot be told apart from clinic"),
        (VALUES, {"name": PEOPLE}, "too few people"),
        (3 * WEIGHT, {"weight": WEIGHT}, "determine this measure"),
        (
            [*VALUES, *VALUES + 1],
            {"people": PEOPLE * 2, "levels": ["a"] * 20 + ["b"] * 20, "paired": True},
            "no spread",
        ),
    ],
)
def test_what_cannot_be_tested_says_why(values, others, reason):
    found = one(values, **others)
    assert reason in found.reason
    assert (found.p, found.p_adjusted, found.low, found.significant) == (None, None, None, False)


def test_covariates_that_add_nothing_change_nothing():
    found = one(VALUES, weight=WEIGHT, pounds=2.2 * WEIGHT, site=["x"] * 20)
    assert found.p == pytest.approx(one(VALUES, weight=WEIGHT).p)
    assert (found.adjusted_for, len(found.notes)) == (("weight",), 2)


def test_somebody_alone_in_a_category_is_set_aside():
    found = one(VALUES, shoe=["boot"] + ["flat"] * 19)
    assert (found.people, found.p) == (19, pytest.approx(one(VALUES[1:], PEOPLE[1:], GROUPS[1:]).p))
    assert "nobody else shares" in found.notes[0]


def test_a_small_group_that_is_all_zero_is_not_taken_as_known_exactly():
    people = [str(number) for number in range(103)]
    found = one([0, 1] * 50 + [0] * 3, people, ["a"] * 100 + ["b"] * 3)  # One time in eight, by chance.
    assert found.p > 1 / 8


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 0, 1, 2.5, 7, np.nan]),
            st.sampled_from("ABCDEFGHIJKLMNOP"),
            st.sampled_from(["a", "a", "b", "b", "c", None]),
            st.sampled_from(["x", "x", "y", "z", None]),
        ),
        min_size=30,
        max_size=60,
    ),
    st.booleans(),
)
def test_any_rows_give_a_p_or_a_reason_whatever_their_order_and_unit(rows, paired):
    def compared(rows, unit):
        values, people, levels, kinds = zip(*rows, strict=True)
        column = unit * np.array(values)[:, np.newaxis]
        found = compare_means(column, people, levels, "a", paired=paired, covariates={"kind": kinds})
        return sorted(found, key=lambda each: each.level)

    for found, again in zip(compared(rows, 1), compared(rows[::-1], 1e-6), strict=True):
        assert bool(found.reason) == (found.p is None)
        assert again.p == pytest.approx(found.p)
        if found.p is not None:
            assert 0 < found.p <= found.p_adjusted <= 1
            assert (found.p < 0.05) == (not found.low <= 0 <= found.high)

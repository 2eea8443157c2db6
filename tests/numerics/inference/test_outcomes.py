import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats
from statsmodels.duration.survfunc import SurvfuncRight

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.numerics.inference.odds import odds_ratios
from plantar_dash.numerics.inference.results import OutcomeRatio
from plantar_dash.numerics.inference.survival import hazard_ratios, survival_curves


def feet_of(table, feet=2):
    """Outcomes, people and levels from the people with and without the outcome, in a profile and outside it."""
    outcomes = np.repeat([1, 0, 1, 0], table)
    levels = np.repeat(["in", "in", "out", "out"], table)
    people = np.arange(sum(table)).astype(str)
    return tuple(np.repeat(column, feet).tolist() for column in (outcomes, people, levels))


@pytest.mark.parametrize("feet", [1, 2])
def test_odds_by_hand_and_a_second_foot_that_repeats_the_first_adds_nothing(feet):
    found = odds_ratios(*feet_of([6, 4, 5, 15], feet))[0]
    # Woolf's variance, with each group's part enlarged by Mancl and DeRouen's (n / (n - 1))².
    error = np.sqrt((1 / 6 + 1 / 4) * (10 / 9) ** 2 + (1 / 5 + 1 / 15) * (20 / 19) ** 2)
    reach = stats.t.ppf(0.975, 9) * error
    assert (found.ratio, found.low, found.high) == pytest.approx(4.5 * np.exp([0, -reach, reach]), rel=1e-5)
    assert (found.method, found.people, found.events_level) == ("gee", 30, 6 * feet)
    assert from_json(to_json(found), OutcomeRatio) == found


def test_an_empty_cell_gives_fishers_test_on_people():
    inside, outside = odds_ratios(*feet_of([0, 12, 9, 11]))
    table = [[0, 12], [9, 11]]
    assert (inside.method, inside.ratio, inside.low) == ("exact", 0, 0)
    assert inside.high == pytest.approx(stats.contingency.odds_ratio(table).confidence_interval().high)
    assert inside.p == pytest.approx(2 * stats.fisher_exact(table, "less").pvalue)
    assert (outside.ratio, outside.high, outside.low) == (None, None, pytest.approx(1 / inside.high))


def test_a_profile_is_not_blamed_for_ulcers_of_the_other_foot():
    people = [str(number // 2) for number in range(40)]
    found = odds_ratios([0, 1] * 8 + [0] * 24, people, ["in", "out"] * 8 + ["out"] * 24)[0]
    assert (found.events_level, found.ratio, found.p) == (0, None, None)
    assert "other feet" in found.reason


def test_the_exact_test_adjusts_too():
    light = feet_of([0, 18, 0, 2], feet=1)
    heavy = feet_of([0, 2, 12, 6], feet=1)
    rows = light[0] + heavy[0], [str(number) for number in range(40)], light[2] + heavy[2]
    assert odds_ratios(*rows)[0].significant
    adjusted = odds_ratios(*rows, covariates={"weight": [60] * 20 + [100] * 20})[0]
    assert (adjusted.method, adjusted.adjusted_for) == ("exact", ("weight",))
    assert adjusted.p == pytest.approx(2 * (8 / 20) * (7 / 19))  # Only the heavy people tell anything.


def test_adjusting_keeps_a_real_association_and_removes_one_that_is_all_weight():
    random = np.random.default_rng(0)
    weight = random.normal(size=300)
    exposed = weight + random.normal(size=300) > 0
    rows = np.arange(300).astype(str).tolist(), np.where(exposed, "in", "out").tolist()
    by_weight = random.random(300) < special.expit(2 * weight)
    by_profile = random.random(300) < special.expit(2 * exposed - 1)
    assert odds_ratios(by_weight, *rows)[0].significant
    assert not odds_ratios(by_weight, *rows, covariates={"weight": weight})[0].significant
    real = odds_ratios(by_profile, *rows, covariates={"weight": weight})[0]
    assert 1 < real.low < np.exp(2) < real.high


def test_what_cannot_be_tested_says_why():
    outcomes, people, levels = feet_of([3, 3, 3, 3])
    assert "No foot" in odds_ratios([0] * 24, people, levels)[0].reason
    assert "Every foot" in odds_ratios([1] * 24, people, levels)[0].reason
    assert "at least 3" in odds_ratios(*feet_of([1, 1, 5, 5]))[0].reason
    assert "told apart from clinic" in odds_ratios(outcomes, people, levels, covariates={"clinic": levels})[0].reason
    assert odds_ratios([None] * 24, people, levels)[0].people_lacking == 12
    with pytest.raises(ValueError, match="1, 0 or unknown"):
        odds_ratios([2] * 24, people, levels)


def followed_feet():
    random = np.random.default_rng(0)
    exposed = random.random(120) < 0.4
    to_ulcer = np.ceil(random.exponential(np.where(exposed, 20, 60))) + 1
    followed = random.integers(1, 80, 120)
    followed[0] = 1  # Lost before the first ulcer.
    return np.minimum(to_ulcer, followed), to_ulcer <= followed, np.arange(120) // 2, exposed


def test_cox_is_breslows_likelihood_with_a_jackknife_by_person():
    days, events, people, exposed = followed_feet()

    def log_ratio(kept):
        def score(slope):
            risks = (days[kept] >= days[kept & events, np.newaxis]) * np.exp(slope * exposed[kept])
            return exposed[kept & events].sum() - (risks @ exposed[kept] / risks.sum(axis=1)).sum()

        return optimize.brentq(score, -5, 5)

    slope = log_ratio(people >= 0)
    error = np.sqrt(sum((log_ratio(people != person) - slope) ** 2 for person in range(60)))
    results = hazard_ratios(days, events, people.astype(str).tolist(), np.where(exposed, "in", "out").tolist())
    found = next(each for each in results if each.level == "in")
    reach = stats.t.ppf(0.975, found.people_level - 1) * error
    assert (found.method, found.ratio) == ("cox", pytest.approx(np.exp(slope)))
    assert np.log(found.high / found.ratio) == pytest.approx(reach, rel=0.01)
    assert found.low < 3 < found.high


def test_curves_are_statsmodels_kaplan_meier():
    days, events, people, _ = followed_feet()
    (curve,) = survival_curves([*days, None, 0], [*events, 1, 0], [*people.astype(str), "X", "Y"], ["all"] * 122)
    expected = SurvfuncRight(days, events)
    at_events = np.isin(curve.days, expected.surv_times)
    assert curve.event_free[at_events] == pytest.approx(expected.surv_prob)
    assert curve.at_risk[at_events] == pytest.approx(expected.n_risk)
    assert (curve.median_days, curve.people, curve.censored.sum()) == (expected.quantile(0.5), 60, (~events).sum())


def test_a_profile_without_events_gets_an_exact_test_of_time():
    found = hazard_ratios([9] * 4 + [1, 2, 3, 4], [0] * 4 + [1] * 4, list("ABCDEFGH"), ["in"] * 4 + ["out"] * 4)[0]
    assert (found.method, found.ratio) == ("exact", 0)
    assert found.p == pytest.approx(2 * (4 / 8) * (3 / 7) * (2 / 6) * (1 / 5))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([1, 5, 5, 30, 90, None]),
            st.sampled_from([0, 0, 1, None]),
            st.sampled_from("ABCDEFGHIJKLMNOP"),
            st.sampled_from(["a", "b", None]),
            st.sampled_from(["x", "x", "y", "z"]),
        ),
        min_size=25,
        max_size=40,
    )
)
def test_any_rows_give_a_p_that_agrees_with_its_interval_or_a_reason(rows):
    days, events, people, levels, kinds = zip(*rows, strict=True)
    odds = odds_ratios(events, people, levels, covariates={"kind": kinds})
    for found in odds + hazard_ratios(days, events, people, levels, covariates={"kind": kinds}):
        assert bool(found.reason) == (found.p is None)
        if found.p is not None:
            assert 0 < found.p <= found.p_adjusted <= 1
            assert (found.p < 0.05) == (not found.low <= 1 <= (found.high or np.inf))


def test_two_profiles_are_one_test_and_three_are_three():
    outcomes, people, levels = feet_of([9, 4, 5, 15])
    for found in odds_ratios(outcomes, people, levels):
        assert found.p_adjusted == found.p
    levels[26:30] = ["third"] * 4
    levels[-8:] = ["third"] * 8
    least = min(odds_ratios(outcomes, people, levels), key=lambda found: found.p)
    assert least.p_adjusted == pytest.approx(3 * least.p)

from dataclasses import replace

import pytest

from plantar_dash.analyses.person.footwear import FootwearRule, check_footwear
from plantar_dash.numerics.estimates import Estimate
from tests.analyses.person.walks import PARTLY_BLIND, UNFIT, dated, with_peaks, with_set

BEFORE = {"MTH2": 300, "MTH3": 250, "Lateral midfoot": 50, "Heel": 190}
RELIEVED = BEFORE | {"MTH2": 190, "MTH3": 170}


@pytest.fixture
def before(foot):
    return dated(with_peaks(foot, BEFORE), "2024-01-31")


@pytest.fixture
def after(before):
    return with_peaks(before, RELIEVED)


def verdicts(before, after, *rule):
    found = check_footwear(before, after, FootwearRule(*rule))
    return found.below_limit.verdict, found.reduced.verdict


@pytest.mark.parametrize(
    ("peaks", "wanted"),
    [((190, 170), ("met", "met")), ((205, 170), ("not met", "met")), ((190, 190), ("met", "not met"))],
)
def test_the_two_criteria(before, peaks, wanted):
    after = with_peaks(before, BEFORE | {"MTH2": peaks[0], "MTH3": peaks[1], "Lateral midfoot": 90})
    assert verdicts(before, after) == wanted
    assert check_footwear(before, after, FootwearRule()).moved_to == ["Lateral midfoot"]
    assert verdicts(before, after, 210, 0.24) == ("met", "met")


def test_the_limit_is_held_against_the_peak_over_2_cm2(before, after):
    small_sensors = replace(after, regions=[replace(region, peak_kpa=Estimate(400)) for region in after.regions])
    assert verdicts(before, small_sensors) == ("met", "met")


@pytest.mark.parametrize("reason", UNFIT)
def test_an_unfit_recording_gets_no_verdict_on_either_side_of_a_comparison(before, after, reason):
    as_after = check_footwear(before, UNFIT[reason](after), FootwearRule())
    as_before = check_footwear(UNFIT[reason](before), after, FootwearRule())
    for finding in (as_after.below_limit, as_after.reduced, as_before.reduced):
        assert (finding.verdict, reason in finding.reason) == ("not assessable", True)


@pytest.mark.parametrize("reason", PARTLY_BLIND)
def test_a_doubtful_sensor_cannot_pass_for_relief_or_undo_a_failure(before, after, reason):
    assert verdicts(before, PARTLY_BLIND[reason](after)) == ("not assessable", "not assessable")
    assert verdicts(before, PARTLY_BLIND[reason](before)) == ("not met", "not met")


def test_the_limit_needs_small_sensors_all_over(before):
    sparse = [with_peaks(before, peaks, dense=False) for peaks in (BEFORE, RELIEVED)]
    assert verdicts(*sparse) == ("not assessable", "met")


def test_the_reduction_needs_one_device_and_known_dates(before, after):
    earlier = {
        "earlier": None,
        "same device": with_set(before, device="other"),
        "dates": dated(before, None),
        "later": dated(before, "2025-01-01"),
    }
    for reason, unfit in earlier.items():
        found = check_footwear(unfit, after, FootwearRule()).reduced
        assert (found.verdict, reason in found.reason) == ("not assessable", True)

import numpy as np
import pytest
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

from plantar_dash.analyses.profiles.method.release import FootRelease, compare_release
from plantar_dash.demo.cohort import cohort
from tests.builders import features, standing_foot


@pytest.mark.parametrize("planted", [0, 0.05, 0.13, 0.2])
@pytest.mark.parametrize("preset", ["standard", "published", "raw"])
def test_the_release_share_is_the_planted_one(planted, preset):
    pressures, _ = standing_foot(np.random.default_rng(0), np.linspace(40, 120, 8), release_share=planted)
    assert features(pressures, preset).release_share(0.2) == pytest.approx(planted, abs=0.02)


def test_the_demo_s_release_is_found_in_every_episode():
    for _, feet in cohort(3, 3, seed=5):
        for foot in feet:
            episodes = np.split(np.arange(len(foot.time_s)), np.flatnonzero(np.diff(foot.standing)) + 1)[::2]
            planted = [foot.released[episode].mean() for episode in episodes]
            assert features(foot.pressure_kpa).episode_release(0.2) == pytest.approx(planted, abs=0.02)


def test_the_threshold_is_a_share_of_the_standing_median():
    pressures = np.tile(np.r_[[100.0] * 7, 30, 15, 2][:, None], 8)
    foot = features(pressures, "raw", phase=np.ones(10, dtype=int))
    assert [foot.release_share(below) for below in (0.05, 0.2, 0.35)] == pytest.approx([0.1, 0.2, 0.3])


def test_the_tests_are_statsmodels_on_one_value_per_person():
    shares = {
        "patient": np.random.default_rng(0).uniform(0, 0.2, (9, 2, 6)),
        "volunteer": np.random.default_rng(1).uniform(0, 0.4, (6, 2, 6)),
    }
    feet = [
        FootRelease(f"{g}{n}", g, foot.mean(), foot)
        for g, people in shares.items()
        for n, own in enumerate(people)
        for foot in own
    ]
    feet.append(FootRelease("patient0", "patient", shares["patient"][0].mean(), np.ones(5)))  # Off the protocol.
    release = compare_release(feet, list(shares))
    tests = {(test.first, test.second): test for test in release.differences}
    patients, volunteers = (people.mean(axis=1) for people in shares.values())
    assert (len(tests), release.compared, release.feet_off_protocol) == (5, (3, 6), 1)

    for episode, pick in ((3, lambda v: v[:, 2]), (6, lambda v: v[:, 5]), (None, lambda v: v.mean(axis=1))):
        ours, theirs = (
            tests[("patient", episode), ("volunteer", episode)],
            CompareMeans.from_data(pick(patients), pick(volunteers)),
        )
        assert (ours.t, ours.p, ours.df) == pytest.approx(theirs.ttest_ind(usevar="unequal"))
        assert (ours.low, ours.high) == pytest.approx(theirs.tconfint_diff(usevar="unequal"))
    ours, theirs = tests[("patient", 6), ("patient", 3)], DescrStatsW(patients[:, 5] - patients[:, 2])
    assert (ours.t, ours.p, ours.df, ours.low, ours.high) == pytest.approx(
        (*theirs.ttest_mean(), *theirs.tconfint_mean())
    )
    mean = release.estimates["volunteer", 3]
    assert (mean.low, mean.high) == pytest.approx(DescrStatsW(volunteers[:, 2]).tconfint_mean())


def test_nothing_is_tested_without_two_people_or_without_spread():
    feet = [FootRelease(name, name[0], 0.0, np.zeros(6)) for name in ("a1", "a2", "b1")]
    assert compare_release(feet, ["a", "b"]).differences == []

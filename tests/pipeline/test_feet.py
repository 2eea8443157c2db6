"""Which trials pool into one foot."""

from dataclasses import replace

import pytest

from plantar_dash.analyses.person.visits import visits
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import recordings
from tests.builders import recording


@pytest.mark.parametrize(
    ("trials", "conditions"),
    [
        (["trial1", "trial2"], [None]),
        (["walk1", "trial2"], [None]),
        (["before", "after"], ["after", "before"]),
        (["trial1_before", "trial2_before", "trial1_after"], ["after", "before"]),
    ],
)
def test_counted_trials_pool_and_named_ones_do_not(study, add, trials, conditions):
    add({f"P01_1_{trial}_L.csv": recording(seed) for seed, trial in enumerate(trials)})
    feet = feet_of(recordings.entries(study))
    assert sorted(foot.condition for foot in feet) == conditions
    assert sum(len(foot.entries) for foot in feet) == len(trials)


def test_trials_of_different_days_do_not_pool(study, add):
    add({"P01_1_trial1_L.csv": recording(0), "P01_1_trial2_L.csv": recording(1)})
    days = zip(recordings.entries(study), ("2026-01-05", "2026-07-05"), strict=True)
    assert len(feet_of(replace(entry, label=replace(entry.label, date=day)) for entry, day in days)) == 2


@pytest.mark.parametrize("name", ["P01_{}_L.csv", "P01_1_{}_L.csv"])
def test_before_comes_before_after(study, add, name):
    add({name.format("after"): recording(0), name.format("before"): recording(1)})
    earlier, later = visits(roster(study)[0])
    assert ("before" in str(earlier), "after" in str(later)) == (True, True)

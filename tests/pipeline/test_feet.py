"""Which trials pool into one foot."""

import pytest

from plantar_dash.pipeline.feet import feet_of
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

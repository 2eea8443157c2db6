"""The first cohorts of the benchmark. So few can show only a gross fault, so the bounds allow for chance."""

import pytest
from scipy.stats import binom

from benchmarks.calibration import PARTS, rates


@pytest.mark.parametrize(
    ("part", "scenario", "cohorts"),
    [
        ("regions", "groups, adjusted", 100),
        ("regions", "paired", 50),
        ("pictures", "groups", 100),
        ("pictures", "paired, skewed with unequal spreads", 80),
        ("outcomes", "of a person", 30),
        ("outcomes", "time to it, adjusted", 30),
    ],
)
def test_cohorts_without_an_effect_seldom_show_one(part, scenario, cohorts):
    false_share, coverage, untested = rates(PARTS[part][scenario], cohorts, seed=0)
    assert false_share <= binom.ppf(0.95, cohorts, 0.05) / cohorts
    assert coverage is None or coverage >= 0.93
    assert untested < cohorts / 2

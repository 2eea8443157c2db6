"""A region whose peak has risen by more than that foot's steps vary."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.measures.comparing import main_peak, regional_peaks
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.offloading.method.doubts import LEAST_REPORTED_KPA
from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.estimates import estimate_of

LEAST_STEPS = 3
_DEVIATIONS = 2
_LEAST_SHARE_OF_HIGHEST = 0.05  # A region that bears next to nothing hardly varies, so any change would count.
_LOADED_SHARE_OF_HIGHEST = 0.5


@dataclass(frozen=True)
class Rise:
    region: str
    before: float
    after: float


def is_beyond_spread(before: Floats, after: Floats, highest: float) -> bool:
    """Of each step's peak. A few steps give an unsure spread, so the means' 95 % intervals must lie apart too."""
    if min(len(before), len(after)) < LEAST_STEPS:
        return False
    old = estimate_of(before)
    new = estimate_of(after)
    deviation = np.sqrt((before.var(ddof=1) + after.var(ddof=1)) / 2)
    least_rise = max(_DEVIATIONS * deviation, _LEAST_SHARE_OF_HIGHEST * highest)
    are_apart = new.low is not None and old.high is not None and new.low > old.high
    return bool(new.mean - old.mean > least_rise) and are_apart


def can_compare(before: FootNumbers, after: FootNumbers) -> bool:
    """Raw units drift between sessions, so only calibrated walks can."""
    same_kind = (before.foot.set, before.unit, main_peak(before)) == (after.foot.set, after.unit, main_peak(after))
    has_steps = all(foot.are_mid_gait and foot.steps >= LEAST_STEPS for foot in (before, after))
    return same_kind and has_steps and bool(after.unit and main_peak(after))


def _step_peaks(foot: FootNumbers, region: str) -> Floats:
    by_measure = foot.per_step.regions.get(region, {}) if foot.per_step else {}
    peaks = by_measure.get(main_peak(foot) or "", np.array([]))
    return peaks[~np.isnan(peaks)]


def rises(before: FootNumbers, after: FootNumbers) -> list[Rise]:
    """Of walks that `can_compare`; the largest first.

    Other footwear is meant to move load to where there was little, so then only well-loaded regions count.
    """
    old = regional_peaks(before)
    new = regional_peaks(after)
    is_same_footwear = before.foot.condition == after.foot.condition
    least_peak = 0 if is_same_footwear else _LOADED_SHARE_OF_HIGHEST * max(new.values())
    if after.unit == "kPa":  # Below this, a sensor only flickers between nothing and its lowest value.
        least_peak = max(least_peak, LEAST_REPORTED_KPA)
    found = [
        Rise(region, old[region], new[region])
        for region in new
        if region in old
        and new[region] >= least_peak
        and is_beyond_spread(_step_peaks(before, region), _step_peaks(after, region), max(old.values()))
    ]
    return sorted(found, key=lambda rise: rise.before - rise.after)

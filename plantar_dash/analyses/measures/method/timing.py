"""Contact and stride times."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.numerics.estimates import Estimate, estimate_of_known

_STRIDE_WITHIN = 0.5  # Of the median. Further off, a contact was missed or counted twice.
_LEAST_STRIDES_TO_VARY = 3
_STEPS_PER_STRIDE = 2


@dataclass(frozen=True)
class Timing:
    """`stride_cv` is the strides' standard deviation over their mean. Cadence counts the steps of both feet."""

    contact_s: Estimate | None = None
    stride_s: Estimate | None = None
    stride_cv: float | None = None

    @property
    def cadence_per_min(self) -> float | None:
        return 60 * _STEPS_PER_STRIDE / self.stride_s.mean if self.stride_s else None


def stride_times_s(start_s: Floats, place_in_walk: Ints, bout: Ints) -> Floats:
    """From each measured step to the next, and NaN unless that is the very next contact of the same bout."""
    follows = (np.diff(place_in_walk) == 1) & (np.diff(bout) == 0)
    strides_s = np.append(np.where(follows, np.diff(start_s), np.nan), np.nan)
    if follows.any():
        strides_s[np.abs(strides_s / np.nanmedian(strides_s) - 1) > _STRIDE_WITHIN] = np.nan
    return strides_s


def timing_of(contact_s: Floats, stride_s: Floats, *, is_fine: bool) -> Timing:
    """Unless the rate `is_fine`, strides differ by their rounding to frames more than by anything else."""
    known_s = stride_s[~np.isnan(stride_s)]
    stride_cv = None
    if is_fine and len(known_s) >= _LEAST_STRIDES_TO_VARY:
        stride_cv = float(known_s.std(ddof=1) / known_s.mean())
    return Timing(estimate_of_known(contact_s), estimate_of_known(stride_s), stride_cv)

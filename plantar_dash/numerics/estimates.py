"""A mean with its 95 % interval."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from plantar_dash.model.arrays import Floats


@dataclass(frozen=True)
class Estimate:
    """The interval needs two values."""

    mean: float
    low: float | None = None
    high: float | None = None


def estimate_of(values: Floats) -> Estimate:
    """By Student's t, from one value or more."""
    mean = float(values.mean())
    if len(values) < 2:
        return Estimate(mean)
    standard_error = values.std(ddof=1) / np.sqrt(len(values))
    reach = float(stdtrit(len(values) - 1, 0.975) * standard_error)
    return Estimate(mean, mean - reach, mean + reach)


def estimate_of_known(values: Floats) -> Estimate | None:
    """Without the values that are NaN."""
    known = values[~np.isnan(values)]
    return estimate_of(known) if len(known) else None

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


def _reach(count: Floats | int, variance: Floats | float) -> Floats:
    """From the mean to either end of its interval."""
    return np.asarray(stdtrit(count - 1, 0.975) * np.sqrt(variance / count))


def estimate_of(values: Floats) -> Estimate:
    """By Student's t, from one value or more."""
    mean = float(values.mean())
    if len(values) < 2:
        return Estimate(mean)
    reach = float(_reach(len(values), float(values.var(ddof=1))))
    return Estimate(mean, mean - reach, mean + reach)


def estimates_of_sums(counts: Floats, sums: Floats, squares: Floats) -> list[Estimate | None]:
    """Many at once, each from its number of values, their sum and the sum of their squares."""
    means = sums / counts.clip(min=1)
    variances = (squares - sums * means).clip(min=0) / (counts - 1).clip(min=1)
    reaches = _reach(counts.clip(min=2), variances)
    estimates: list[Estimate | None] = []
    for count, mean, reach in zip(counts.tolist(), means.tolist(), reaches.tolist(), strict=True):
        if count < 2:
            estimates.append(Estimate(mean) if count else None)
        else:
            estimates.append(Estimate(mean, mean - reach, mean + reach))
    return estimates


def estimate_of_known(values: Floats) -> Estimate | None:
    """Without the values that are NaN."""
    known = values[~np.isnan(values)]
    return estimate_of(known) if len(known) else None

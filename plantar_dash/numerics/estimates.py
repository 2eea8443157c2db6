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


def _estimates(counts: Floats, means: Floats, squared_deviations: Floats) -> list[Estimate | None]:
    variances = squared_deviations / (counts - 1).clip(min=1)
    reaches = _reach(counts.clip(min=2), variances)
    estimates: list[Estimate | None] = []
    for count, mean, reach in zip(counts.tolist(), means.tolist(), reaches.tolist(), strict=True):
        if count < 2:
            estimates.append(Estimate(mean) if count else None)
        else:
            estimates.append(Estimate(mean, mean - reach, mean + reach))
    return estimates


def estimates_of_sums(counts: Floats, sums: Floats, squares: Floats) -> list[Estimate | None]:
    """Many at once, each from its number of values, their sum and the sum of their squares."""
    means = sums / counts.clip(min=1)
    return _estimates(counts, means, (squares - sums * means).clip(min=0))


def estimates_of_known(rows: Floats) -> list[Estimate | None]:
    """One for each row, without the values that are NaN."""
    is_known = ~np.isnan(rows)
    counts = is_known.sum(axis=1)
    means = np.where(is_known, rows, 0).sum(axis=1) / counts.clip(min=1)
    deviations = np.where(is_known, rows - means[:, None], 0)
    return _estimates(counts, means, (deviations**2).sum(axis=1))


def estimate_of_known(values: Floats) -> Estimate | None:
    """Without the values that are NaN."""
    known = values[~np.isnan(values)]
    return estimate_of(known) if len(known) else None

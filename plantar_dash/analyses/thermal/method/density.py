"""Gaussian kernel densities of temperatures, on one lattice so that they can be averaged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Ints

STEP_C = 0.1
_REACH = 4  # Bandwidths.
_GROUP_WIDTH = 5  # Steps.


@dataclass(frozen=True, eq=False)
class Densities:
    """One row per sample, per °C. The first column lies `start` steps above 0 °C."""

    start: int
    values: Floats

    @property
    def temperature_c(self) -> Floats:
        return (self.start + np.arange(self.values.shape[1])) * STEP_C


def _smoothed(values: Floats | Ints, width: float, reach: int) -> Floats:
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    return np.convolve(values, kernel / kernel.sum(), "same")


def densities(samples_c: Sequence[Floats]) -> Densities:
    """With Scott's bandwidth, but at least a step. Each value is shared between its two lattice points.

    An empty sample has a density of 0 throughout.
    """
    samples = [sample / STEP_C for sample in samples_c]
    widths = [max(1.0, float(sample.std()) * len(sample) ** -0.2) if len(sample) else 1.0 for sample in samples]
    reach = int(_REACH * max(widths)) + 1
    start = int(np.floor(min(sample.min(initial=np.inf) for sample in samples))) - reach
    size = int(np.ceil(max(sample.max(initial=-np.inf) for sample in samples))) + reach + 2 - start
    rows = []
    for sample, width in zip(samples, widths, strict=True):
        places = sample - start
        below = places.astype(int)
        to_lower = np.bincount(below, weights=below + 1 - places, minlength=size)
        to_upper = np.bincount(below + 1, weights=places - below, minlength=size)
        counts = to_lower + to_upper
        rows.append(_smoothed(counts, width, reach) / (max(len(sample), 1) * STEP_C))
    return Densities(start, np.round(rows, 4))


def mean_densities(feet: Sequence[Densities]) -> Densities:
    """Smoothed once more, or else every person would leave a bump of their own."""
    reach = _REACH * _GROUP_WIDTH
    start = min(foot.start for foot in feet) - reach
    end = max(foot.start + foot.values.shape[1] for foot in feet)
    total = np.zeros((len(feet[0].values), end + reach - start))
    for foot in feet:
        first = foot.start - start
        total[:, first : first + foot.values.shape[1]] += foot.values
    feet_with_region = np.sum([foot.values.any(axis=1) for foot in feet], axis=0)
    means = total / np.maximum(feet_with_region, 1)[:, None]
    return Densities(start, np.round([_smoothed(row, _GROUP_WIDTH, reach) for row in means], 4))

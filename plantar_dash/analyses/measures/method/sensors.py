"""Each sensor over a walk's steps, as totals that pool across trials."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.measures.method.frames import Frames
from plantar_dash.model.arrays import Floats, Ints, field_values

_QUIET_KPA = 5.0
_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class SensorTotals:
    """In kPa, with a value for each sensor. `steps` counts those in which its peak is known: none if it is faulty.

    `swing` is the most that it moves within a step. A step is quiet if it hardly moves, and otherwise loaded.
    A place is the 2 cm² round the sensor, or the sensor itself where the device is no matrix.
    """

    steps: Floats
    quiet_steps: Floats
    swing: Floats
    peak_sum: Floats
    loaded_sum: Floats
    place_sum: Floats
    place_squares: Floats


def totals_of(frames: Frames, place_peaks_kpa: Floats) -> SensorTotals:
    """`place_peaks_kpa` is steps by sensors."""
    peaks = frames.highest(frames.values).astype(float)
    is_known = ~np.isnan(peaks) & ~frames.faulty
    places = np.where(is_known, place_peaks_kpa.astype(float), 0)
    swings = np.where(is_known, peaks - np.minimum.reduceat(frames.values, frames.starts), 0)
    is_loaded = swings > _QUIET_KPA
    return SensorTotals(
        steps=is_known.sum(axis=0).astype(float),
        quiet_steps=(is_known & ~is_loaded).sum(axis=0).astype(float),
        swing=swings.max(axis=0).round(_DECIMALS),
        peak_sum=np.where(is_known, peaks, 0).sum(axis=0).round(_DECIMALS),
        loaded_sum=np.where(is_loaded, peaks, 0).sum(axis=0).round(_DECIMALS),
        place_sum=places.sum(axis=0).round(_DECIMALS),
        place_squares=(places**2).sum(axis=0).round(_DECIMALS),
    )


def summed(trials: Sequence[SensorTotals], channels: Sequence[Ints], sensors: int) -> SensorTotals:
    """`channels` says, for each trial, which of all the `sensors` its own are."""
    pooled = {name: np.zeros(sensors) for name in field_values(trials[0])}
    for trial, own in zip(trials, channels, strict=True):
        for name, values in field_values(trial).items():
            pool = np.maximum if name == "swing" else np.add
            pool.at(pooled[name], own, values)
    return SensorTotals(**pooled)

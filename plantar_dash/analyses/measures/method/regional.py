"""The measures of one region, from its sensors' frames."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from plantar_dash.analyses.measures.method.frames import Frames
from plantar_dash.model.arrays import Floats, Ints, per_row

STANDING_PERCENTILE = 95
_N_PER_KPA_CM2 = 0.1

# By the measure's name: a value for each step, or one for all standing. What a device cannot give is absent.
Values: TypeAlias = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Readings:
    """Some `sensors` of cleaned frames, with what is known of them.

    `comparable_kpa` is their highest pressure over 2 cm², per frame.
    """

    frames: Frames
    sensors: Ints
    unit: str | None
    areas_cm2: Floats | None
    covers_sole: bool
    comparable_kpa: Floats | None = None

    @property
    def gives_force(self) -> bool:
        return self.unit == "N" or (self.unit == "kPa" and self.areas_cm2 is not None)

    @cached_property
    def load(self) -> Floats:
        """Per frame: the force in newtons if the device `gives_force`, or else the sum of the readings."""
        if self.unit == "N" or self.areas_cm2 is None:
            return self.total
        n_per_kpa = _N_PER_KPA_CM2 * self.areas_cm2[self.sensors]
        return per_row(lambda block: block[:, self.sensors] @ n_per_kpa, self.frames.values)

    @property
    def total(self) -> Floats:
        return per_row(lambda block: block[:, self.sensors].sum(axis=1, dtype=float), self.frames.values)

    @cached_property
    def highest(self) -> Floats:
        return highest_sensor(self.frames.values, self.sensors)

    @cached_property
    def impulse(self) -> Floats:
        """Per step, of the `load`."""
        return self.frames.integral(self.load)


def highest_sensor(values: Floats, sensors: Ints) -> Floats:
    """Per frame. A region of a footprint that has no sensors is one that the foot did not load."""
    return per_row(lambda block: block[:, sensors].max(axis=1, initial=0), values).astype(float)


def _peaks(readings: Readings, peak_of: Callable[[Floats], Floats]) -> Values:
    found: Values = {}
    if readings.unit == "kPa":
        found["peak_kpa"] = peak_of(readings.highest)
    if readings.unit is None:
        found["peak_raw"] = peak_of(readings.highest)
    if readings.comparable_kpa is not None:
        # A window at the border reaches into the next region, whose load must not pass for this one's.
        in_window_kpa = peak_of(readings.comparable_kpa)
        found["comparable_peak_kpa"] = np.minimum(in_window_kpa, found["peak_kpa"])
    if readings.gives_force:
        found["peak_force_n"] = peak_of(readings.load)
    if readings.unit == "kPa" and readings.covers_sole and readings.areas_cm2 is not None:
        sensors = readings.sensors
        areas_cm2 = readings.areas_cm2[sensors]
        # Unlike a comparison, the step function keeps NaN.
        loaded_cm2 = per_row(lambda block: np.heaviside(block[:, sensors], 0) @ areas_cm2, readings.frames.values)
        found["contact_area_cm2"] = peak_of(loaded_cm2)
    return found


def _percent(part: Floats, whole: Floats) -> Floats:
    return 100 * part / np.where(whole > 0, whole, np.nan)


def walking_values(readings: Readings, foot: Readings, *, with_peaks: bool) -> Values:
    frames = readings.frames
    found = _peaks(readings, frames.highest) if with_peaks else {}
    if readings.unit == "kPa":
        found["pti_kpa_s"] = frames.integral(readings.highest)
    if readings.gives_force:
        found["fti_n_s"] = readings.impulse
    found["load_share_pct"] = _percent(readings.impulse, foot.impulse)
    return found


def standing_peak(per_frame: Floats) -> Floats:
    """As an array of one value, like those of steps."""
    known = per_frame[~np.isnan(per_frame)]
    return np.array([np.percentile(known, STANDING_PERCENTILE) if len(known) else np.nan])


def _standing_mean(per_frame: Floats) -> Floats:
    known = per_frame[~np.isnan(per_frame)]
    return np.array([known.mean() if len(known) else np.nan])


def standing_values(readings: Readings, foot: Readings) -> Values:
    found = _peaks(readings, standing_peak)
    if readings.unit == "kPa":
        found["mean_kpa"] = _standing_mean(readings.total) / max(len(readings.sensors), 1)
    mean_load = _standing_mean(readings.load)
    if readings.gives_force:
        found["mean_force_n"] = mean_load
    found["load_share_pct"] = _percent(mean_load, _standing_mean(foot.load))
    return found

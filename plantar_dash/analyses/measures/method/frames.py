"""The frames of a recording that are measured, with brief losses bridged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask, row_slices, taken_rows
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Signal

CONTACT_PERCENT = np.arange(101.0)
_LONGEST_BRIDGED_S = 0.06
_LONGEST_BRIDGED_FRAMES = 2.5
_MOSTLY_LOST = 0.5


@dataclass(frozen=True, eq=False)
class Frames:
    """Steps laid end to end, or all standing as one stretch. `values` may be changed, and is frames by sensors.

    A value that is not known is NaN, and so is whatever is computed from it. `faulty` sensors read 0.
    """

    values: Floats
    time_s: Floats
    starts: Ints
    frame_s: float
    faulty: Mask

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts, append=len(self.time_s))

    @cached_property
    def durations_s(self) -> Floats:
        """Each frame lasts until the next, and the last of a step as long as frames usually do."""
        durations_s = np.diff(self.time_s, append=np.nan)
        durations_s[self.starts + self.lengths - 1] = self.frame_s
        return durations_s

    @cached_property
    def percent_times_s(self) -> Floats:
        """Steps by the times at 0 to 100 % of their contact."""
        first_s = self.time_s[self.starts]
        last_s = self.time_s[self.starts + self.lengths - 1]
        return np.linspace(first_s, last_s, len(CONTACT_PERCENT), axis=1)

    def highest(self, per_frame: Floats) -> Floats:
        """Per step."""
        return np.maximum.reduceat(per_frame, self.starts)

    def highest_of(self, of_block: Callable[[Floats], Floats]) -> Floats:
        """Per step and sensor, of a function that gives an array like the frames that it is given."""
        highest = np.full((len(self.starts), self.values.shape[1]), -np.inf, dtype=self.values.dtype)
        step_of_row = np.repeat(np.arange(len(self.starts)), self.lengths)
        for rows in row_slices(self.values):
            steps, starts = np.unique(step_of_row[rows], return_index=True)
            highest[steps] = np.maximum(highest[steps], np.maximum.reduceat(of_block(self.values[rows]), starts))
        return highest

    def integral(self, per_frame: Floats) -> Floats:
        """Per step."""
        return np.add.reduceat(per_frame * self.durations_s, self.starts)


def _longest_bridged_s(frame_s: float) -> float:
    return max(_LONGEST_BRIDGED_S, _LONGEST_BRIDGED_FRAMES * frame_s)


def _bridged(time_s: Floats, trace: Floats, at_s: Floats, longest_s: float) -> Floats:
    """A sensor's values at times when it lost them: on a line across a brief loss, and otherwise NaN."""
    known = ~np.isnan(trace)
    limits_s = np.concatenate([[-np.inf], time_s[known], [np.inf]])
    loss_s = np.diff(limits_s)[np.searchsorted(time_s[known], at_s)]
    return np.where(loss_s <= longest_s, np.interp(at_s, time_s[known], trace[known]), np.nan)


def _gathered(signal: Signal, rows: Ints, starts: Ints, marked_faulty: Sequence[int], *, overwrite: bool) -> Frames:
    time_s = signal.time_s[rows]
    frame_s = float(np.median(np.diff(time_s if len(rows) > 1 else signal.time_s)))
    parts = row_slices(signal.values[: len(rows)])
    lost = np.sum([np.isnan(signal.values[rows[part]]).sum(axis=0) for part in parts], axis=0)
    faulty = lost > _MOSTLY_LOST * len(rows)
    faulty[list(marked_faulty)] = True
    if faulty.all():
        raise Refused("Every sensor is marked as faulty, or lost most of its values.")
    bridges = {}
    for sensor in np.flatnonzero((lost > 0) & ~faulty):
        trace = signal.values[:, sensor]
        own = np.flatnonzero(np.isnan(trace[rows]))
        bridges[sensor] = own, _bridged(signal.time_s, trace, time_s[own], _longest_bridged_s(frame_s))

    values = taken_rows(signal.values, rows, overwrite=overwrite).astype(np.float32, copy=False)
    values[:, faulty] = 0
    for sensor, (own, bridge) in bridges.items():
        values[own, sensor] = bridge
    return Frames(values, time_s, starts, frame_s, faulty)


def frames_of_steps(signal: Signal, spans: Ints, marked_faulty: Sequence[int], *, overwrite: bool = False) -> Frames:
    """`spans` has each step's first row and its end. A gap in time makes its step's values unknown."""
    lengths = spans[:, 1] - spans[:, 0]
    starts = np.cumsum(lengths) - lengths
    rows = np.arange(lengths.sum()) + np.repeat(spans[:, 0] - starts, lengths)
    frames = _gathered(signal, rows, starts, marked_faulty, overwrite=overwrite)
    frames.values[frames.durations_s > _longest_bridged_s(frames.frame_s)] = np.nan
    return frames


def frames_of_standing(
    signal: Signal, standing: Mask, marked_faulty: Sequence[int], *, overwrite: bool = False
) -> Frames:
    if not standing.any():
        raise Refused("The recording has no standing.")
    return _gathered(signal, np.flatnonzero(standing), np.array([0]), marked_faulty, overwrite=overwrite)

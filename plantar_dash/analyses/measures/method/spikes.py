"""Telling an electrical spike from a sharp load. Nothing else is changed, so no peak is smoothed."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.spatial import KDTree

from plantar_dash.analyses.measures.method.frames import Frames
from plantar_dash.model.arrays import Floats, Ints, Mask, evenly, quantiles, row_slices

# A leap lasts one or two frames, and exceeds both of these.
_LEAP_OF_OWN_LEVEL = 0.5
_LEAP_OF_USUAL_PEAK = 0.2
_FRAMES_FOR_USUAL_PEAK = 5000
# In walking, a true load changes more between frames that lie further apart.
_FAST_FRAME_S = 0.01
_LONGEST_PAIR_S = 0.05

_LANDING_S = 0.12
_HARDEST_LANDING_OF_USUAL_PEAK = 3.0
_LOADED_OF_USUAL_PEAK = 0.1

_LEAST_STEPS_TO_RECUR = 3
_PHASES = 20
_PHASES_ALIKE = 5
_RECURS_WITHIN = 1.5

_NEIGHBOURS = 8
_LEAST_NEIGHBOURS_LEAPING = 3
_NEIGHBOURS_LEAP = 0.25


def _sliding(extreme: np.ufunc, values: Floats, frames: int) -> Floats:
    length = len(values) - frames + 1
    return reduce(extreme, (values[first : first + length] for first in range(frames)))


def _steady(values: Floats, widest_leap: int) -> Floats:
    """Without any peak of that many frames or fewer: a morphological opening."""
    if len(values) <= widest_leap:
        return values.copy()
    padded = np.pad(values, ((widest_leap, widest_leap), (0, 0)), constant_values=-np.inf)
    return _sliding(np.maximum, _sliding(np.minimum, padded, widest_leap + 1), widest_leap + 1)


def _steady_blocks(values: Floats, widest_leap: int) -> Iterator[tuple[slice, Floats]]:
    """As `_steady`, some rows at a time."""
    for rows in row_slices(values):
        before = min(rows.start, widest_leap)
        steady = _steady(values[rows.start - before : rows.stop + widest_leap], widest_leap)
        yield rows, steady[before : before + rows.stop - rows.start]


def _usual_peak(values: Floats, widest_leap: int) -> float:
    """The high level of the most loaded sensor."""
    is_sampled = np.zeros(len(values), dtype=bool)
    is_sampled[evenly(len(values), _FRAMES_FOR_USUAL_PEAK)] = True
    sample = np.vstack([steady[is_sampled[rows]] for rows, steady in _steady_blocks(values, widest_leap)])
    return float(quantiles(np.nan_to_num(sample), 0.95, axis=0).max())


def _leaps(values: Floats, steady: Floats, usual_peak: float, of_own_level: float) -> Mask:
    return values - steady > np.maximum(of_own_level * steady, _LEAP_OF_USUAL_PEAK * usual_peak)


def _step_of(frames: Frames, rows: Ints) -> Ints:
    return np.searchsorted(frames.starts, rows, side="right") - 1


def _recurs(frames: Frames, trace: Floats, rows: Ints) -> Mask:
    """Whether half of the steps reach about as high, at about that point of the contact."""
    if len(frames.starts) < _LEAST_STEPS_TO_RECUR:
        return np.zeros(len(rows), dtype=bool)
    lengths = frames.lengths
    phase_starts = frames.starts[:, None] + lengths[:, None] * np.arange(_PHASES) // _PHASES
    highest = np.maximum.reduceat(np.nan_to_num(trace), phase_starts.ravel()).reshape(-1, _PHASES)
    usual = np.quantile(maximum_filter1d(highest, _PHASES_ALIKE, axis=1), 0.5, axis=0, method="higher")
    steps = _step_of(frames, rows)
    phases = (rows - frames.starts[steps]) * _PHASES // lengths[steps]
    return trace[rows] <= _RECURS_WITHIN * usual[phases]


def _shared_by_neighbours(values: Floats, steady: Floats, leaps: Mask, centres_mm: Floats) -> Mask:
    """For each leap. A foot loads a patch of sensors, and a fault hits one of them, a line of them or all."""
    rows, sensors = np.nonzero(leaps)
    _, nearest = KDTree(centres_mm).query(centres_mm[sensors], k=min(_NEIGHBOURS + 1, len(centres_mm)))
    rises = values[rows[:, None], nearest] - steady[rows[:, None], nearest]
    leaping = (rises[:, 1:] >= _NEIGHBOURS_LEAP * rises[:, :1]).sum(axis=1)
    hits_most = leaps.mean(axis=1)[rows] > 0.5
    return (leaping >= _LEAST_NEIGHBOURS_LEAPING) & ~hits_most


def _lone_leaps(
    values: Floats, widest_leap: int, usual_peak: float, of_own_level: float, dense_centres_mm: Floats | None = None
) -> Iterator[tuple[int, Ints]]:
    """Each sensor that has leaps which its neighbours do not share, with their rows."""
    found = []
    for rows, steady in _steady_blocks(values, widest_leap):
        leaps = _leaps(values[rows], steady, usual_peak, of_own_level)
        if dense_centres_mm is not None and leaps.any():
            leaps[np.nonzero(leaps)] = ~_shared_by_neighbours(values[rows], steady, leaps, dense_centres_mm)
        found.append(np.argwhere(leaps) + np.array([rows.start, 0]))
    leap_rows, sensors = np.vstack(found).T
    return ((sensor, leap_rows[sensors == sensor]) for sensor in np.unique(sensors))


def remove_standing_spikes(frames: Frames) -> int:
    """In place. Returns how many values were spikes."""
    values = frames.values
    widest_leap = 2
    spikes = 0
    for sensor, rows in _lone_leaps(values, widest_leap, _usual_peak(values, widest_leap), _LEAP_OF_OWN_LEVEL):
        values[rows, sensor] = _steady(values[:, [sensor]], widest_leap)[rows, 0]
        spikes += len(rows)
    return spikes


def remove_walking_spikes(frames: Frames, dense_centres_mm: Floats | None) -> int:
    """In place. Returns how many values were spikes. `dense_centres_mm` is given where sensors adjoin.

    A leap is a true load if its neighbours share it, if it recurs from step to step, or if it could be the landing.
    """
    values = frames.values
    widest_leap = 2 if 2 * frames.frame_s <= _LONGEST_PAIR_S else 1
    usual_peak = _usual_peak(values, widest_leap)
    slowness = max(1.0, frames.frame_s / _FAST_FRAME_S)
    since_contact_s = frames.time_s - np.repeat(frames.time_s[frames.starts], frames.lengths)
    is_landing = since_contact_s <= _LANDING_S
    spikes = 0
    for sensor, rows in _lone_leaps(values, widest_leap, usual_peak, _LEAP_OF_OWN_LEVEL * slowness, dense_centres_mm):
        trace = values[:, sensor]
        steady = _steady(trace[:, None], widest_leap)[:, 0]
        landing_load = frames.highest(np.where(is_landing, steady, 0))
        lands_here = landing_load[_step_of(frames, rows)] > _LOADED_OF_USUAL_PEAK * usual_peak
        is_bearable = trace[rows] <= _HARDEST_LANDING_OF_USUAL_PEAK * usual_peak
        is_strike = is_landing[rows] & lands_here & is_bearable
        spike_rows = rows[~(is_strike | _recurs(frames, trace, rows))]
        trace[spike_rows] = steady[spike_rows]
        spikes += len(spike_rows)
    return spikes

"""Sensors that reached the end of their range. Most files do not state that range, so it is read from the samples."""

from collections.abc import Iterable

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, count_per_column, each_column
from plantar_dash.numerics.episodes import runs, true_runs

_LEAST_AT_TOP = 4
_LEAST_LEVELS = 6
_NEAR_LEVELS = 3
_ONE_LEVEL_SHARE = 0.02  # Steps can be uneven, so the next value below counts as near within this share.
_TOP_LEVELS = 20
_FLAT_SAMPLES = 3
_FEW_SENSORS = 32
_AMPLE_VALUES = 8_000_000
# Among many sensors, a lightly loaded one spans so few levels that it rests on its highest by chance.
_LOADED_SHARE = 0.5
_LEAST_AT_OWN_TOP = 8


def _resolution(levels: Floats) -> float:
    """The step between neighbouring values near the top.

    Few samples leave levels out, which overstates it. A sum of sensors has small steps too, which understate it.
    """
    steps = np.diff(levels)
    at_least = np.quantile(steps, 0.25, method="lower")
    near_top = min(np.median(steps[-_TOP_LEVELS:]), 0.01 * np.ptp(levels))
    return float(max(at_least, near_top))


def _stays(trace: Floats, top: float) -> Ints:
    """For how many samples it stays each time that it reaches the top. An electrical spike is no load."""
    starts, ends = true_runs(trace == top).T
    padded = np.pad(trace, 1, constant_values=np.nan)
    higher_neighbour = np.fmax(padded[starts], padded[ends + 1])
    is_spike = (ends - starts == 1) & (higher_neighbour < top / 2)
    return (ends - starts)[~is_spike]


def _held_samples(trace: Floats, top: float) -> float:
    """How long a high value usually lasts. It is over 1 where a logger writes faster than its sensors are read."""
    starts, ends = runs(trace).T
    is_high = (trace[starts] < top) & (trace[starts] > (top + np.nanmin(trace)) / 2)
    return float(np.median((ends - starts)[is_high])) if is_high.any() else 1.0


def _is_cut_off(traces: Iterable[Floats], top: float, least_at_top: int) -> bool:
    """Whether these sensors pile up at `top`. A round peak spends about as long on the next three levels together."""
    trace = np.concatenate([np.append(one, np.float32(np.nan)) for one in traces])
    if np.count_nonzero(trace == top) < least_at_top:
        return False
    levels, counts = np.unique(trace[trace < top], return_counts=True)
    levels = levels.astype(float)
    if len(levels) < _LEAST_LEVELS:
        return False
    stays = _stays(trace, top)
    held = _held_samples(trace, top)
    is_near = levels > top - (_NEAR_LEVELS + 0.5) * _resolution(levels)
    is_near[-1] |= top - levels[-1] < _ONE_LEVEL_SHARE * top
    if stays.sum() < least_at_top * held or stays.sum() <= 2 * counts[is_near].sum():
        return False
    # Steps that repeat exactly also reach one value often, but neither stay there nor favour it.
    is_flat = stays.max() >= _FLAT_SAMPLES * held
    is_favoured = stays.sum() > 2 * counts[-_NEAR_LEVELS:].max()
    return bool(is_flat or is_favoured)


def saturated_sensors(values: Floats, peaks: Floats, stated_limit: float | None) -> Ints:
    """`values` is samples by sensors. A ceiling may be the whole device's, or one sensor's own."""
    saturated = np.zeros(len(peaks), dtype=bool)
    top = peaks.max(initial=0)
    if top <= 0:
        return np.flatnonzero(saturated)
    if stated_limit:
        saturated |= peaks >= 0.99 * stated_limit

    highest = np.flatnonzero(peaks == top)
    enough = min(_FEW_SENSORS, 1 + _AMPLE_VALUES // len(values))
    if _is_cut_off(each_column(values, highest[:enough]), top, _LEAST_AT_TOP):
        saturated[highest] = True

    least_peak = _LOADED_SHARE * top if len(peaks) > _FEW_SENSORS else 0
    is_often_at_peak = count_per_column(lambda block: block == peaks, values) >= _LEAST_AT_OWN_TOP
    suspects = np.flatnonzero(~saturated & (peaks > least_peak) & is_often_at_peak)
    for sensor, trace in zip(suspects, each_column(values, suspects), strict=True):
        saturated[sensor] = _is_cut_off([trace], peaks[sensor], _LEAST_AT_OWN_TOP)
    return np.flatnonzero(saturated)

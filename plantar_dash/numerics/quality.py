"""Doubts about a recording. They are shown and never acted on: a region at zero or at the limit may be the sickest."""

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Flag, Marks, Signal
from plantar_dash.model.wording import count, duration, listing
from plantar_dash.numerics.episodes import runs, true_runs
from plantar_dash.numerics.preprocess import Prepared

_MOST_SPANS = 40
_FEW_CHANNELS = 32  # In a dense insole many sensors are rightly never loaded.
_STUCK_SHARE, _STUCK_S = 0.25, 10.0
_GAP_STEPS = 5
_SHORT_STANDING_S, _SHORT_STEPS = 60, 3


def _spans_s(time_s: Floats, stretches: Ints) -> tuple[tuple[float, float], ...]:
    """The longest few, from their first sample to their last."""
    longest = stretches[np.sort(np.argsort(stretches[:, 0] - stretches[:, 1], kind="stable")[:_MOST_SPANS])]
    return tuple((round(float(time_s[start]), 3), round(float(time_s[end - 1]), 3)) for start, end in longest)


def _is_stuck(stretch: Ints, time_s: Floats, trace: Floats, others: Floats) -> bool:
    """One value for a long time, above the sensor's resting value, while the others move."""
    start, end = stretch
    long = end - start >= _STUCK_SHARE * len(trace) and time_s[end - 1] - time_s[start] >= _STUCK_S
    loaded = end - start == len(trace) or trace[start] > np.nanmin(trace)
    return bool(long and loaded and np.ptp(np.nan_to_num(others[start:end])) > 0.2 * np.ptp(np.nan_to_num(others)))


def _is_saturated(trace: Floats, limit: float | None) -> bool:
    """At the device's stated limit, or piled up at its own maximum, which a true peak seldom reaches twice."""
    top = np.nanmax(trace)
    if limit and top >= 0.99 * limit:
        return True
    at_top, once = int((trace == top).sum()), len(true_runs(trace == top)) == 1
    if at_top < max(20 if once else 5, 0.005 * len(trace)):
        return False
    counts = np.unique(trace[trace < top], return_counts=True)[1]
    return len(counts) > 5 and at_top > 2 * counts[-3:].sum()


def _sensor_flags(signal: Signal, layout: Layout, marks: Marks) -> list[Flag]:
    time_s, traces = signal.time_s, np.ascontiguousarray(signal.values.T)
    peaks = np.nan_to_num(np.fmax.reduce(traces, axis=1))
    total = np.nansum(traces, axis=0, dtype=float)
    region_of = {sensor: region.name for region in layout.regions for sensor in region.sensors}
    known = {*marks.faulty, *(sensor for sensor, name in region_of.items() if name in marks.amputated)}
    few, names, flags = layout.channels <= _FEW_CHANNELS, layout.sensor_names(), []
    unloaded = [
        region.name
        for region in layout.regions
        if region.name not in marks.amputated and peaks[list(region.sensors)].max(initial=0) <= 0
    ]
    if unloaded:
        words = f"No load at all at {listing(unloaded)}: a dead sensor, or a region that bears none."
        flags.append(Flag("zero", words, tuple(unloaded)))
    candidates = range(len(traces)) if few else np.flatnonzero(peaks >= 0.9 * peaks.max())[:_FEW_CHANNELS].tolist()
    for sensor in (sensor for sensor in candidates if sensor not in known):
        trace, where = traces[sensor], tuple(filter(None, [region_of.get(sensor)]))
        stretches = runs(trace)
        longest = stretches[np.argmax(stretches[:, 1] - stretches[:, 0])]
        if peaks[sensor] <= 0:
            if region_of.get(sensor) not in unloaded:
                flags.append(Flag("dead", f"{names[sensor]} never shows any load.", where))
        elif _is_saturated(trace, layout.saturation_kpa):
            words = f"{names[sensor]} is saturated at {peaks[sensor]:.4g}, so its true peak is higher."
            flags.append(Flag("saturated", words, where, _spans_s(time_s, true_runs(trace == peaks[sensor]))))
        elif _is_stuck(longest, time_s, trace, total - trace):
            stuck_s = float(np.ptp(time_s[slice(*longest)]))
            words = f"{names[sensor]} is stuck at {trace[longest[0]]:.4g} for {duration(stuck_s)}."
            flags.append(Flag("stuck", words, where, _spans_s(time_s, longest[None])))
    return flags


def _time_flags(signal: Signal) -> list[Flag]:
    time_s, flags = signal.time_s, []
    steps_s = np.diff(time_s)
    if len(gaps := np.flatnonzero(steps_s > _GAP_STEPS * np.median(steps_s))):
        words = f"{count(len(gaps), 'gap')} in time, of up to {steps_s.max():.3g} s."
        flags.append(Flag("gap", words, (), _spans_s(time_s, np.column_stack([gaps, gaps + 2]))))
    if (lost := np.isnan(signal.values.sum(axis=1))).any():
        words = f"{count(int(lost.sum()), 'sample')} ({lost.mean():.1%}) lost a value."
        flags.append(Flag("lost samples", words, (), _spans_s(time_s, true_runs(lost))))
    return flags


def _length_flags(foot: Prepared, layout: Layout) -> list[Flag]:
    if foot.activity == "standing":
        standing_s = float(np.diff(foot.episodes_s).sum())
        short, words = standing_s < _SHORT_STANDING_S, f"Only {duration(standing_s)} of standing."
    else:  # A plate is meant to give one step at a time.
        short = layout.in_shoe and len(foot.episodes) < _SHORT_STEPS
        words = f"Only {count(len(foot.episodes), 'foot contact')}."
    return [Flag("short", words)] if short else []


def flags(signal: Signal, layout: Layout, marks: Marks, foot: Prepared | None) -> tuple[Flag, ...]:
    """`foot` is None for a recording that cannot be prepared at all."""
    return (*_sensor_flags(signal, layout, marks), *_time_flags(signal), *(_length_flags(foot, layout) if foot else []))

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
_STUCK_SHARE = 0.25
_STUCK_S = 10.0
_GAP_STEPS = 5
_SHORT_STANDING_S = 60
_SHORT_STEPS = 3


def _spans_s(time_s: Floats, stretches: Ints) -> tuple[tuple[float, float], ...]:
    """The longest few, from their first sample to their last."""
    lengths = stretches[:, 1] - stretches[:, 0]
    longest_first = np.argsort(-lengths, kind="stable")
    longest = stretches[np.sort(longest_first[:_MOST_SPANS])]
    return tuple((round(float(time_s[start]), 3), round(float(time_s[end - 1]), 3)) for start, end in longest)


def _is_stuck(stretch: Ints, time_s: Floats, trace: Floats, others: Floats) -> bool:
    """One value for a long time, above the sensor's resting value, while the others move."""
    start, end = stretch
    long = end - start >= _STUCK_SHARE * len(trace) and time_s[end - 1] - time_s[start] >= _STUCK_S
    loaded = end - start == len(trace) or trace[start] > np.nanmin(trace)
    if not (long and loaded):
        return False
    others = np.nan_to_num(others)
    return bool(np.ptp(others[start:end]) > 0.2 * np.ptp(others))


def _is_saturated(trace: Floats, limit: float | None) -> bool:
    """At the device's stated limit, or piled up at its own maximum, which a true peak seldom reaches twice."""
    top = np.nanmax(trace)
    if limit and top >= 0.99 * limit:
        return True
    at_top = int((trace == top).sum())
    once = len(true_runs(trace == top)) == 1
    if at_top < max(20 if once else 5, 0.005 * len(trace)):
        return False
    _, counts = np.unique(trace[trace < top], return_counts=True)
    return len(counts) > 5 and at_top > 2 * counts[-3:].sum()


def _sensors_to_check(peaks: Floats) -> list[int]:
    """All of a few sensors, and of many only the most loaded."""
    if len(peaks) <= _FEW_CHANNELS:
        return list(range(len(peaks)))
    most_loaded = np.flatnonzero(peaks >= 0.9 * peaks.max())
    return most_loaded[:_FEW_CHANNELS].tolist()


def _sensor_flags(signal: Signal, layout: Layout, marks: Marks) -> list[Flag]:
    time_s = signal.time_s
    traces = np.ascontiguousarray(signal.values.T)
    peaks = np.nan_to_num(np.fmax.reduce(traces, axis=1))
    total = np.nansum(traces, axis=0, dtype=float)
    region_of = {sensor: region.name for region in layout.regions for sensor in region.sensors}
    amputated = {sensor for sensor, name in region_of.items() if name in marks.amputated}
    explained = amputated | set(marks.faulty)
    names = layout.sensor_names()
    flags = []
    unloaded = [
        region.name
        for region in layout.regions
        if region.name not in marks.amputated and peaks[list(region.sensors)].max(initial=0) <= 0
    ]
    if unloaded:
        words = f"No load at all at {listing(unloaded)}: a dead sensor, or a region that bears none."
        flags.append(Flag("zero", words, regions=tuple(unloaded)))
    for sensor in _sensors_to_check(peaks):
        if sensor in explained:
            continue
        trace = traces[sensor]
        regions = (region_of[sensor],) if sensor in region_of else ()
        stretches = runs(trace)
        longest = stretches[np.argmax(stretches[:, 1] - stretches[:, 0])]
        if peaks[sensor] <= 0:
            if region_of.get(sensor) not in unloaded:
                flags.append(Flag("dead", f"{names[sensor]} never shows any load.", regions=regions))
        elif _is_saturated(trace, layout.saturation_kpa):
            words = f"{names[sensor]} is saturated at {peaks[sensor]:.4g}, so its true peak is higher."
            spans_s = _spans_s(time_s, true_runs(trace == peaks[sensor]))
            flags.append(Flag("saturated", words, regions=regions, spans_s=spans_s))
        elif _is_stuck(longest, time_s, trace, total - trace):
            start, end = longest
            stuck_s = float(np.ptp(time_s[start:end]))
            words = f"{names[sensor]} is stuck at {trace[start]:.4g} for {duration(stuck_s)}."
            flags.append(Flag("stuck", words, regions=regions, spans_s=_spans_s(time_s, longest[None])))
    return flags


def _time_flags(signal: Signal) -> list[Flag]:
    time_s = signal.time_s
    flags = []
    steps_s = np.diff(time_s)
    gaps = np.flatnonzero(steps_s > _GAP_STEPS * np.median(steps_s))
    if len(gaps):
        words = f"{count(len(gaps), 'gap')} in time, of up to {steps_s.max():.3g} s."
        flags.append(Flag("gap", words, spans_s=_spans_s(time_s, np.column_stack([gaps, gaps + 2]))))
    lost = np.isnan(signal.values.sum(axis=1))
    if lost.any():
        words = f"{count(int(lost.sum()), 'sample')} ({lost.mean():.1%}) lost a value."
        flags.append(Flag("lost samples", words, spans_s=_spans_s(time_s, true_runs(lost))))
    return flags


def _length_flags(foot: Prepared, layout: Layout) -> list[Flag]:
    if foot.activity == "standing":
        standing_s = float(np.diff(foot.episodes_s).sum())
        short = standing_s < _SHORT_STANDING_S
        words = f"Only {duration(standing_s)} of standing."
    else:  # A plate is meant to give one step at a time.
        short = layout.in_shoe and len(foot.episodes) < _SHORT_STEPS
        words = f"Only {count(len(foot.episodes), 'foot contact')}."
    return [Flag("short", words)] if short else []


def flags(signal: Signal, layout: Layout, marks: Marks, foot: Prepared | None) -> tuple[Flag, ...]:
    """`foot` is None for a recording that cannot be prepared at all."""
    found = _sensor_flags(signal, layout, marks) + _time_flags(signal)
    if foot:
        found += _length_flags(foot, layout)
    return tuple(found)

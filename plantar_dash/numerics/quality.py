"""Doubts about a recording. They are shown and never acted on: a region at zero or at the limit may be the sickest."""

from functools import partial

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask, each_column, per_column, per_row
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Flag, Marks, Signal
from plantar_dash.model.wording import count, duration, listing
from plantar_dash.numerics.episodes import runs, true_runs
from plantar_dash.numerics.footprints import footprint
from plantar_dash.numerics.preprocess import Prepared
from plantar_dash.numerics.saturation import saturated_sensors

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


def _longest(stretches: Ints) -> Ints:
    return np.array(stretches[np.argmax(stretches[:, 1] - stretches[:, 0])])


def _stuck_stretch(signal: Signal, trace: Floats) -> Ints | None:
    """One value for a long time, above the sensor's resting value, while the others move."""
    least_samples = _STUCK_SHARE * len(trace)
    if 1 + np.count_nonzero(trace[1:] == trace[:-1]) < least_samples:
        return None
    stretch = _longest(runs(trace))
    start, end = stretch
    is_long = end - start >= least_samples and signal.time_s[end - 1] - signal.time_s[start] >= _STUCK_S
    is_loaded = end - start == len(trace) or trace[start] > np.nanmin(trace)
    if not (is_long and is_loaded):
        return None
    others = np.nan_to_num(per_row(partial(np.nansum, axis=1, dtype=float), signal.values) - trace)
    return stretch if np.ptp(others[start:end]) > 0.2 * np.ptp(others) else None


def _is_any_at(values: Floats, sensors: list[int], levels: Floats) -> Mask:
    return per_row(lambda block: (block[:, sensors] == levels).any(axis=1), values)


def _saturation_flags(signal: Signal, all_peaks: Floats, sensors: list[int], layout: Layout) -> list[Flag]:
    """One for each of a few sensors, and one for all of a dense device's."""
    names = layout.sensor_names()
    together = [sensors] if sensors and layout.channels > _FEW_CHANNELS else [[sensor] for sensor in sensors]
    found = []
    for own in together:
        peaks = all_peaks[own]
        at_peak = _is_any_at(signal.values, own, peaks)
        if len(own) == 1:
            words = f"{names[own[0]]} is saturated at {peaks.max():.4g}, so its true peak is higher."
        else:
            words = f"{len(own)} sensors are saturated at up to {peaks.max():.4g}, so the true peak is higher."
        regions = tuple(region.name for region in layout.regions if set(region.sensors).intersection(own))
        spans_s = _spans_s(signal.time_s, true_runs(at_peak))
        found.append(Flag("saturated", words, regions=regions, spans_s=spans_s, sensors=tuple(own)))
    return found


def _sensors_to_check(peaks: Floats) -> list[int]:
    """All of a few sensors, and of many only the most loaded."""
    if len(peaks) <= _FEW_CHANNELS:
        return list(range(len(peaks)))
    most_loaded = np.flatnonzero(peaks >= 0.9 * peaks.max())
    return most_loaded[:_FEW_CHANNELS].tolist()


def _sensor_flags(signal: Signal, layout: Layout, marks: Marks) -> list[Flag]:
    time_s = signal.time_s
    peaks = np.nan_to_num(per_column(np.fmax, signal.values))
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
        shown = [layout.sole_names[name] for name in unloaded]
        words = f"No load at all at {listing(shown)}: a dead sensor, or a region that bears none."
        flags.append(Flag("zero", words, regions=tuple(unloaded)))
    sound_peaks = peaks.copy()
    sound_peaks[list(explained)] = 0
    saturated = saturated_sensors(signal.values, sound_peaks, layout.saturation_kpa).tolist()
    flags += _saturation_flags(signal, peaks, saturated, layout)
    to_check = [sensor for sensor in _sensors_to_check(peaks) if sensor not in explained and sensor not in saturated]
    for sensor, trace in zip(to_check, each_column(signal.values, to_check), strict=True):
        regions = (region_of[sensor],) if sensor in region_of else ()
        if peaks[sensor] <= 0:
            if region_of.get(sensor) not in unloaded:
                flags.append(Flag("dead", f"{names[sensor]} never shows any load.", regions=regions, sensors=(sensor,)))
        elif (stuck := _stuck_stretch(signal, trace)) is not None:
            start, end = stuck
            stuck_s = float(np.ptp(time_s[start:end]))
            words = f"{names[sensor]} is stuck at {trace[start]:.4g} for {duration(stuck_s)}."
            spans_s = _spans_s(time_s, stuck[None])
            flags.append(Flag("stuck", words, regions=regions, spans_s=spans_s, sensors=(sensor,)))
    return flags


def _time_flags(signal: Signal) -> list[Flag]:
    time_s = signal.time_s
    flags = []
    steps_s = np.diff(time_s)
    gaps = np.flatnonzero(steps_s > _GAP_STEPS * np.median(steps_s))
    if len(gaps):
        words = f"{count(len(gaps), 'gap')} in time, of up to {steps_s.max():.3g} s."
        flags.append(Flag("gap", words, spans_s=_spans_s(time_s, np.column_stack([gaps, gaps + 2]))))
    lost = np.isnan(per_row(partial(np.sum, axis=1), signal.values))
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


def _side_flags(signal: Signal, layout: Layout, entry: Entry) -> list[Flag]:
    """Only a matrix can tell: other insoles number their sensors alike on both feet. An amputation removes the cues."""
    stated = entry.label.side
    if not layout.matrix or stated is None or entry.label.side_detected or entry.marks.amputated or entry.cut_off:
        return []
    found = footprint(signal, layout)
    if found.side == stated or not found.has_clear_side:
        return []
    words = f"It is filed as the {stated} foot, but its footprint is that of a {found.side} foot. Check the side."
    return [Flag("doubtful side", words)]


def flags(signal: Signal, layout: Layout, entry: Entry, foot: Prepared | None) -> tuple[Flag, ...]:
    """`foot` is None for a recording that cannot be prepared at all."""
    found = _sensor_flags(signal, layout, entry.marks) + _time_flags(signal)
    if foot:
        found += _length_flags(foot, layout) + _side_flags(signal, layout, entry)
    return tuple(found)

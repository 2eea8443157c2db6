"""Measuring one trial, or one step on a plate."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from plantar_dash.analyses.measures.method import regional, spikes, window
from plantar_dash.analyses.measures.method.curves import ForceCurve, curve_of
from plantar_dash.analyses.measures.method.frames import Frames, frames_of_standing, frames_of_steps
from plantar_dash.analyses.measures.method.regional import Readings, Values
from plantar_dash.analyses.measures.method.sensors import SensorTotals, totals_of
from plantar_dash.analyses.measures.method.timing import stride_times_s
from plantar_dash.model.arrays import Floats, Ints, Mask, row_blocks
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.model.regions import REGIONS, Sole
from plantar_dash.numerics.bouts import standing_samples
from plantar_dash.numerics.creases import crease_sensors
from plantar_dash.numerics.steps import steps_of

AMPUTATED = "amputated"
FAULTY_SENSOR = "a faulty sensor is left out"
NO_SOUND_SENSOR = "no sound sensor"
_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class TrialSteps:
    """`peak_force_n` is the whole foot's. What is not known of a step is NaN."""

    start_s: Floats
    contact_s: Floats
    stride_s: Floats
    peak_force_n: Floats
    are_mid_gait: bool
    why_no_peak: str | None


@dataclass(frozen=True, eq=False)
class TrialNumbers:
    """A walk has `steps`, and standing has `standing_s`. `notes` are by region."""

    regions: dict[str, Values]
    notes: dict[str, str]
    spikes: int
    steps: TrialSteps | None = None
    standing_s: float = 0.0


@dataclass(frozen=True, eq=False)
class TrialDrawing:
    """What goes beyond regions. A walk that is too slow for peaks has no `sensor_peaks`.

    Only a walk in shoes, in kPa, has `sensor_totals`.
    """

    sole: Sole
    sensor_peaks: Floats | None
    gives_force: bool
    whole_curve: ForceCurve | None
    curves: dict[str, ForceCurve]
    sensor_totals: SensorTotals | None = None


@dataclass(frozen=True, eq=False)
class Walked:
    """A walk's measured steps, cleaned. A step is not `whole` if the start or the end of the recording cuts it."""

    frames: Frames
    whole: Mask
    stride_s: Floats
    are_mid_gait: bool
    why_no_peak: str | None
    spikes: int


def _level_in_the_air(signal: Signal, spans: Ints, stride_s: Floats) -> Floats:
    """Each sensor's median halfway through the swings. Uncalibrated sensors read well above zero with no load."""
    swings = np.flatnonzero(~np.isnan(stride_s))
    readings = signal.values[(spans[swings, 1] + spans[swings + 1, 0]) // 2]
    if not len(readings):
        return np.zeros(signal.values.shape[1])
    return np.ma.median(np.ma.masked_invalid(readings), axis=0).filled(0)


def _clear_creases(frames: Frames, entry: Entry, layout: Layout, sole: Sole) -> None:
    """Numbers and pictures all come from these frames, so they agree on what is foot."""
    frames.values[:, crease_sensors(frames.values, entry.unit, layout, sole)] = 0


def walked(entry: Entry, signal: Signal, layout: Layout, sole: Sole, *, overwrite: bool = False) -> Walked:
    """`overwrite` gives up the signal's values, so that a long recording is not held twice."""
    steps = steps_of(signal, entry, layout)
    used = set(steps.used)
    places = np.array([place for place, step in enumerate(steps.all) if step in used])
    if not len(places):
        raise Refused("The recording has no step.")
    spans = np.array([(steps.all[place].start, steps.all[place].end) for place in places])
    whole = np.array([not steps.all[place].is_cut for place in places])
    start_s = signal.time_s[spans[:, 0]]
    stride_s = stride_times_s(start_s, places, np.asarray(steps.bout_of)[places])
    stride_s[spans[:, 0] == 0] = np.nan

    in_the_air = _level_in_the_air(signal, spans, stride_s) if entry.unit is None else None
    frames = frames_of_steps(signal, spans, entry.marks.faulty, overwrite=overwrite)
    if in_the_air is not None:
        frames.values[:] -= np.where(frames.faulty, 0, in_the_air)
    found_spikes = 0
    if not steps.why_no_peak:  # At a lower rate every true peak is one or two frames wide.
        found_spikes = spikes.remove_walking_spikes(frames, sole.centres_mm if sole.covers_sole else None)
    _clear_creases(frames, entry, layout, sole)
    return Walked(frames, whole, stride_s, steps.are_mid_gait, steps.why_no_peak, found_spikes)


def _comparable_kpa(frames: Frames, layout: Layout, sole: Sole, regions: dict[str, Ints | None]) -> dict[str, Floats]:
    """Each region's highest pressure over 2 cm², per frame. Empty for a device that cannot give it."""
    if not sole.covers_sole or sole.areas_cm2 is None or sole.areas_cm2.mean() > window.LARGEST_SENSOR_CM2:
        return {}
    parts = defaultdict(list)
    for block in row_blocks(frames.values):
        means = window.window_means(block, layout.matrix, frames.faulty) if layout.matrix else block
        for name, sensors in regions.items():
            if sensors is not None:
                parts[name].append(regional.highest_sensor(means, sensors))
    return {name: np.concatenate(own) for name, own in parts.items()}


def _whole_foot(frames: Frames, entry: Entry, sole: Sole) -> Readings:
    return Readings(frames, np.flatnonzero(~frames.faulty), entry.unit, sole.areas_cm2, sole.covers_sole)


def _region_readings(
    foot: Readings, layout: Layout, sole: Sole, regions: dict[str, Ints | None]
) -> Iterator[tuple[str, Readings]]:
    """Of those that can be measured. They come one by one, since each holds arrays as long as the recording."""
    comparable_kpa = _comparable_kpa(foot.frames, layout, sole, regions) if foot.unit == "kPa" else {}
    for name, sensors in regions.items():
        if sensors is not None:
            yield name, replace(foot, sensors=sensors, comparable_kpa=comparable_kpa.get(name))


def _sound_regions(frames: Frames, layout: Layout, sole: Sole) -> tuple[dict[str, Ints | None], dict[str, str]]:
    """Each region's sound sensors, or None where it cannot be measured; and notes on the regions."""
    regions = sole.regions
    if layout.matrix:  # A region that a footprint lacks was seen, and bore nothing.
        regions = {name: regions.get(name, np.array([], dtype=int)) for name in REGIONS}
    sound_regions: dict[str, Ints | None] = {}
    notes = {}
    for name, sensors in regions.items():
        sound = sensors[~frames.faulty[sensors]]
        sound_regions[name] = sound
        if name in sole.amputated:
            notes[name] = AMPUTATED
            stump_is_loaded = sole.covers_sole and (np.fmax.reduce(frames.values)[sound] > 0).any()
            if not stump_is_loaded:
                sound_regions[name] = None
        elif len(sensors) and not len(sound):
            notes[name] = NO_SOUND_SENSOR
            sound_regions[name] = None
        elif len(sound) < len(sensors):
            notes[name] = FAULTY_SENSOR
    return sound_regions, notes


def _rounded(values: Values) -> Values:
    return {name: own.round(_DECIMALS) for name, own in values.items()}


def _allowing_for_cuts(values: Values, whole: Mask) -> Values:
    """A cut contact has no integral. Where all are cut, each may lack the heel or the toes, so the highest counts."""
    if whole.all():
        return values
    allowed = {}
    for name, own in values.items():
        if name in ("pti_kpa_s", "fti_n_s", "load_share_pct"):
            counts = whole
        elif whole.any():
            counts = np.ones_like(whole)
        else:
            counts = np.arange(len(own)) == np.nan_to_num(own).argmax()
        allowed[name] = np.where(counts, own, np.nan)
    return allowed


def _sensor_peaks(frames: Frames, whole: Mask) -> Floats:
    per_step = np.ma.masked_invalid(frames.highest(frames.values).astype(float))
    peaks = per_step.mean(axis=0) if whole.any() else per_step.max(axis=0)
    return np.where(frames.faulty, np.nan, peaks.filled(np.nan)).round(_DECIMALS)


def _sensor_totals(frames: Frames, layout: Layout) -> SensorTotals:
    if layout.matrix is None:
        return totals_of(frames, frames.highest(frames.values))
    places_kpa = partial(window.window_means, matrix=layout.matrix, faulty=frames.faulty, centred_only=True)
    return totals_of(frames, frames.highest_of(places_kpa))


def _measure_walking(
    entry: Entry, signal: Signal, layout: Layout, sole: Sole, *, overwrite: bool = False
) -> tuple[TrialNumbers, TrialDrawing]:
    walk = walked(entry, signal, layout, sole, overwrite=overwrite)
    frames = walk.frames
    with_peaks = not walk.why_no_peak
    foot = _whole_foot(frames, entry, sole)
    sound_regions, notes = _sound_regions(frames, layout, sole)
    regions: dict[str, Values] = {name: {} for name in sound_regions}
    curves = {}
    for name, readings in _region_readings(foot, layout, sole, sound_regions):
        values = regional.walking_values(readings, foot, with_peaks=with_peaks)
        regions[name] = _rounded(_allowing_for_cuts(values, walk.whole))
        if curve := curve_of(frames, readings.load, walk.whole):
            curves[name] = curve

    contact_s = frames.integral(np.ones(len(frames.time_s)))
    has_peak_force = foot.gives_force and with_peaks
    steps = TrialSteps(
        start_s=frames.time_s[frames.starts].round(_DECIMALS),
        contact_s=np.where(walk.whole, contact_s, np.nan).round(_DECIMALS),
        stride_s=walk.stride_s.round(_DECIMALS),
        peak_force_n=np.where(has_peak_force, frames.highest(foot.load), np.nan).round(_DECIMALS),
        are_mid_gait=walk.are_mid_gait,
        why_no_peak=walk.why_no_peak,
    )
    drawing = TrialDrawing(
        sole=sole,
        sensor_peaks=_sensor_peaks(frames, walk.whole) if with_peaks else None,
        gives_force=foot.gives_force,
        whole_curve=curve_of(frames, foot.load, walk.whole),
        curves=curves,
        sensor_totals=_sensor_totals(frames, layout) if with_peaks and layout.in_shoe and entry.unit == "kPa" else None,
    )
    return TrialNumbers(regions, notes, walk.spikes, steps=steps), drawing


def _measure_standing(
    entry: Entry, signal: Signal, layout: Layout, sole: Sole, *, overwrite: bool = False
) -> tuple[TrialNumbers, TrialDrawing]:
    frames = frames_of_standing(signal, standing_samples(signal, entry), entry.marks.faulty, overwrite=overwrite)
    found_spikes = spikes.remove_standing_spikes(frames)
    _clear_creases(frames, entry, layout, sole)
    foot = _whole_foot(frames, entry, sole)
    sound_regions, notes = _sound_regions(frames, layout, sole)
    regions: dict[str, Values] = {name: {} for name in sound_regions}
    for name, readings in _region_readings(foot, layout, sole, sound_regions):
        regions[name] = _rounded(regional.standing_values(readings, foot))
    standing_s = round(len(frames.time_s) * frames.frame_s, _DECIMALS)
    sensor_peaks = np.concatenate([regional.standing_peak(trace) for trace in frames.values.T])
    sensor_peaks = np.where(frames.faulty, np.nan, sensor_peaks.astype(float)).round(_DECIMALS)
    drawing = TrialDrawing(sole, sensor_peaks, foot.gives_force, whole_curve=None, curves={})
    return TrialNumbers(regions, notes, found_spikes, standing_s=standing_s), drawing


def measure_trial(
    entry: Entry, signal: Signal, layout: Layout, sole: Sole, *, overwrite: bool = False
) -> tuple[TrialNumbers, TrialDrawing]:
    """`entry` is a part of a recording, which has one activity. `overwrite` is as for `walked`."""
    measure = _measure_walking if entry.set.activity == "walking" else _measure_standing
    return measure(entry, signal, layout, sole, overwrite=overwrite)

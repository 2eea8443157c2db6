"""One foot's samples, cleaned, smoothed and scaled to relative plantar pressure (RPP)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask, quantiles, row_slices
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout, Quantity
from plantar_dash.model.recording import Activity, Marks, Phase, Signal
from plantar_dash.model.wording import listing
from plantar_dash.numerics import episodes
from plantar_dash.numerics.bouts import in_part
from plantar_dash.numerics.presets import Preprocessing

MIN_SAMPLES = 3
_NO_MARKS = Marks()
_MOST_IN_DOUBLE_PRECISION = 1_000_000


def _stretches(loaded: Mask, breaks: Ints) -> Ints:
    """Start and end (exclusive) of each stretch with neither a change of load nor a break in it."""
    edges = np.union1d(episodes.runs(loaded), breaks)
    return np.column_stack([edges[:-1], edges[1:]])


@dataclass(frozen=True, eq=False)
class Prepared:
    """Every stage, as regions by samples. `loaded` marks standing or foot contact; `used`, what is analysed.

    `breaks` are the rows before which samples of the recording's other part were taken out. RPP is 0 at the
    smoothed value `least`, and 1 at `most`.
    """

    activity: Activity
    time_s: Floats
    raw: Floats
    cleaned: Floats
    smoothed: Floats
    least: float
    most: float
    loaded: Mask
    used: Mask
    breaks: Ints
    quantity: Quantity = "pressure"

    def rpp_at(self, samples: Ints) -> Floats:
        rpp = self.smoothed.take(samples, axis=1)
        rpp -= self.least
        rpp /= self.most - self.least
        return rpp.clip(0, 1, out=rpp)  # A stub may lie beyond the scale.

    @cached_property
    def rpp(self) -> Floats:
        return self.rpp_at(np.arange(len(self.time_s)))

    def used_rpp(self) -> Floats:
        return self.rpp_at(np.flatnonzero(self.used))

    @property
    def replaced(self) -> Mask:
        return self.cleaned != self.raw

    @property
    def episodes(self) -> Ints:
        stretches = _stretches(self.loaded, self.breaks)
        return stretches[self.loaded[stretches[:, 0]]]

    @property
    def episodes_s(self) -> Floats:
        """The times of each episode's first and last sample."""
        return self.time_s[self.episodes - np.array([0, 1])]


def _precision(signal: Signal) -> type[np.floating]:
    """The stages of a long recording are held as a study holds its samples, in half the memory."""
    return np.float64 if len(signal.time_s) <= _MOST_IN_DOUBLE_PRECISION else np.float32


def region_traces(signal: Signal, layout: Layout, marks: Marks) -> Floats:
    """Regions by samples: the mean of each region's sound sensors. An amputated region bears no load."""
    traces = np.zeros((len(layout.regions), len(signal.time_s)), _precision(signal))
    present = np.array([region.name not in marks.amputated for region in layout.regions])
    sound_sensors = {}
    for index in np.flatnonzero(present):
        region = layout.regions[index]
        sound = [sensor for sensor in region.sensors if sensor not in marks.faulty]
        if sound:
            sound_sensors[index] = sound
        elif region.sensors or not layout.matrix:  # On a matrix, an empty region is one that the foot never loads.
            raise Refused(f"{layout.clinical_names[index]} has no sound sensor, so its load is not known.")
    for rows in row_slices(signal.values):
        block = signal.values[rows]
        for index, sound in sound_sensors.items():
            traces[index, rows] = block[:, sound].mean(axis=1, dtype=float)
    if present.any() and not present.all():
        traces[~present] = np.fmin.reduce(traces[present], axis=None)  # Uncalibrated sensors rest above zero.
    return traces


def _temperature_traces(signal: Signal, layout: Layout) -> Floats:
    if signal.temperature_c is None:
        raise Refused("It has no temperature channels.")
    unmeasured = np.isnan(signal.temperature_c).all(axis=0)
    if unmeasured.any():
        lacking = np.array(layout.clinical_names)[unmeasured].tolist()
        raise Refused(f"It has no temperature for {listing(lacking)}.")
    return signal.temperature_c.T.astype(_precision(signal))


def _outside_fence(values: Floats, lower: Floats, upper: Floats, fence_iqr: float) -> Mask:
    # The margin keeps a value that lies on the fence inside it, whatever unit it was rounded in.
    reach = fence_iqr * (upper - lower) + 1e-6 * (np.abs(lower) + np.abs(upper))
    return (values < lower - reach) | (values > upper + reach)


def _fence_each_sensor(values: Floats, fence_iqr: float) -> None:
    lower, median, upper = quantiles(values, [0.25, 0.5, 0.75], axis=1)[..., None]
    np.copyto(values, median, where=_outside_fence(values, lower, upper, fence_iqr))


def _fence_pooled(values: Floats, fence_iqr: float) -> None:
    lower, upper = quantiles(values, [0.25, 0.75])
    median = quantiles(values, 0.5, axis=1)[:, None]
    np.copyto(values, median, where=_outside_fence(values, lower, upper, fence_iqr))


def _without_spikes(values: Floats) -> Floats:
    """Replace single samples that leap further than the sensor ever moves in a step."""
    cleaned = episodes.median_of_three(values)
    least_leap = 0.1 * np.ptp(cleaned)
    for trace, steady in zip(values, cleaned, strict=True):
        fastest_change = np.quantile(np.abs(np.diff(steady)), 0.995)
        np.copyto(steady, trace, where=np.abs(trace - steady) <= max(3 * fastest_change, least_leap))
    return cleaned


def _hold_within_samples(smoothed: Floats, cleaned: Floats, parts: Ints) -> None:
    """A line fitted across a sudden change of load overshoots at the edge of its stretch."""
    for start, end in parts:
        samples = cleaned[:, start:end]
        fit = smoothed[:, start:end]
        fit.clip(samples.min(axis=1, keepdims=True), samples.max(axis=1, keepdims=True), out=fit)


def _without_stubs(smoothed: Floats, time_s: Floats, standing: Mask, stretches: Ints) -> Floats:
    """A stub has too few samples for fence and fit to tame its noise, so it must not set the scale."""
    stubs = episodes.in_stubs(time_s, standing, stretches)
    return smoothed[:, ~stubs] if stubs.any() else smoothed


def _fenced(raw: Floats, parts: Ints, settings: Preprocessing) -> Floats:
    fence = _fence_pooled if settings.preset == "published" else _fence_each_sensor
    cleaned = raw.copy()
    for start, end in parts:
        fence(cleaned[:, start:end], settings.fence_iqr)
    return cleaned


def _scale(for_scale: Floats) -> tuple[float, float]:
    least = float(for_scale.min())
    most = float(for_scale.max())
    if most - least <= 1e-9 * abs(most):
        raise Refused("Nothing but one constant value is left after cleaning.")
    return least, most


def _loaded_samples(time_s: Floats, raw: Floats, phase: Ints | None, activity: Activity) -> Mask:
    """Standing, or foot contact. `raw` is regions by samples."""
    if activity == "standing":
        return episodes.detect_standing(time_s, raw) if phase is None else phase == Phase.STANDING
    walking = np.ones(len(time_s), dtype=bool) if phase is None else phase == Phase.WALKING
    if not walking.any():
        return walking
    total = raw.sum(axis=0, dtype=float)
    loaded = walking.copy()
    loaded[walking] = total[walking] > episodes.contact_threshold(time_s[walking], total[walking])
    return loaded


def _own_samples(signal: Signal, activity: Activity, settings: Preprocessing) -> Mask:
    if signal.phase is None or (settings.preset == "raw" and settings.samples == "all"):
        return np.ones(len(signal.time_s), dtype=bool)
    return in_part(signal.phase, activity)


def _nothing_loaded(activity: Activity) -> Refused:
    return Refused("There is no standing episode." if activity == "standing" else "There is no foot contact.")


@dataclass(frozen=True, eq=False)
class PartTraces:
    """All that preprocessing needs of a signal: one part's pressure and, if it is asked for, its temperature."""

    activity: Activity
    time_s: Floats
    raw: Floats
    heat: Floats | None
    phase: Ints | None
    breaks: Ints


def part_traces(
    signal: Signal, layout: Layout, activity: Activity, settings: Preprocessing, marks: Marks
) -> PartTraces:
    """A sample that any region has lost is left out."""
    raw = region_traces(signal, layout, marks)
    heat = _temperature_traces(signal, layout) if settings.quantity == "temperature" else None
    whole = ~np.isnan(raw if heat is None else raw + heat).any(axis=0)
    if whole.sum() < MIN_SAMPLES:
        raise Refused(f"Fewer than {MIN_SAMPLES} samples have a value for every region.")
    own = _own_samples(signal, activity, settings)
    whole &= own
    if whole.sum() < MIN_SAMPLES:
        raise _nothing_loaded(activity)
    breaks = episodes.runs(np.cumsum(~own)[whole])[1:, 0]
    if not whole.all():
        raw = raw.compress(whole, axis=1)
    if heat is not None:
        heat = heat.compress(whole, axis=1)
    phase = None if signal.phase is None else signal.phase[whole]
    return PartTraces(activity, signal.time_s[whole], raw, heat, phase, breaks)


def preprocess(
    signal: Signal, layout: Layout, activity: Activity, settings: Preprocessing, marks: Marks = _NO_MARKS
) -> Prepared:
    """Apply a preset, as docs/methods.md defines it, to one part.

    `bouts.with_bouts` gives a signal its phases. One without them is taken to be of this activity alone.
    """
    return preprocess_traces(part_traces(signal, layout, activity, settings, marks), settings)


def preprocess_traces(traces: PartTraces, settings: Preprocessing) -> Prepared:
    activity = traces.activity
    time_s = traces.time_s
    raw = traces.raw
    heat = traces.heat
    published = settings.preset == "published"
    stepping = activity == "walking" and not published
    # A spike in mid-air must not count as a foot contact.
    cleaned = _without_spikes(raw) if stepping and settings.fence_iqr else raw
    loaded = _loaded_samples(time_s, cleaned, traces.phase, activity)
    stretches = _stretches(loaded, traces.breaks)
    used = loaded if settings.samples == "loaded" else np.ones_like(loaded)
    if used.sum() < MIN_SAMPLES:
        raise _nothing_loaded(activity)

    if heat is not None:  # Pressure has told the episodes, and from here on temperature takes its place.
        raw = cleaned = heat
        stepping = False
    in_one_part = published or (heat is not None and activity == "walking")
    parts = np.array([[0, len(time_s)]]) if in_one_part else stretches
    if settings.fence_iqr and not stepping:
        cleaned = _fenced(raw, parts, settings)

    smoothed = for_scale = cleaned
    if settings.span and not stepping:
        from plantar_dash.numerics.lowess import lowess  # It loads slowly.

        window = int(settings.span * len(time_s) + 1e-10)
        smoothed = for_scale = lowess(time_s, cleaned, window, parts=parts)
        if not in_one_part:
            _hold_within_samples(smoothed, cleaned, parts)
            for_scale = _without_stubs(smoothed, time_s, loaded, stretches)

    least, most = _scale(for_scale)
    return Prepared(
        activity=activity,
        time_s=time_s,
        raw=raw,
        cleaned=cleaned,
        smoothed=smoothed,
        least=least,
        most=most,
        loaded=loaded,
        used=used,
        breaks=traces.breaks,
        quantity=settings.quantity,
    )

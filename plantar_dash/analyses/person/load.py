"""Load in kPa, from the device's own sensors, unsmoothed; and the footwear check. See docs/methods.md."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.numerics.episodes import true_runs, whole_steps
from plantar_dash.numerics.preprocess import loaded_samples, phase_of

ELSEWHERE = "Elsewhere"
LEAST_STEPS = 12
_LARGEST_SENSOR_CM2 = 2.2
_MOVED_SHARE, _MOVED_KPA = 0.1, 10.0


@dataclass(frozen=True, eq=False)
class Load:
    """Per region, and last for any sensors outside them all. In walking all but `highest_kpa` are means over steps."""

    entry: Entry
    regions: list[str]
    steps: int | None
    peak_kpa: Floats
    highest_kpa: Floats
    mean_kpa: Floats
    integral_kpa_s: Floats
    sensor_cm2: float | None


def measure_load(entry: Entry, signal: Signal, layout: Layout) -> Load:
    """`layout` has this foot's regions. Samples in which a sound sensor lost its value are left out."""
    if entry.unit != "kPa":
        raise Refused("The recording is not calibrated in kPa.")
    walking, phase = entry.set.activity == "walking", phase_of(signal, entry.set.activity, entry.marks)
    sound = np.delete(signal.values, entry.marks.faulty, axis=1)
    known = np.flatnonzero(~np.isnan(sound.sum(axis=1)))
    time_s = signal.time_s[known]
    runs = true_runs(
        loaded_samples(time_s, sound[known].T, None if phase is None else phase[known], entry.set.activity)
    )
    if not (spans := [known[start:end] for start, end in (whole_steps(time_s, runs) if walking else runs)]):
        raise Refused("The recording has no whole step." if walking else "The recording has no standing episode.")
    parts = spans if walking else [np.concatenate(spans)]
    frame_s = float(np.median(np.diff(time_s)))  # Of this foot's own samples: rows between may be the other foot's.

    groups = {region.name: set(region.sensors) for region in layout.regions if region.name not in entry.marks.amputated}
    groups[ELSEWHERE] = set(range(layout.channels)).difference(*(region.sensors for region in layout.regions))
    rows = {}
    for name, own in groups.items():
        if sensors := sorted(own - set(entry.marks.faulty)):
            values = signal.values[:, sensors].astype(float)
            top = np.fmax.reduce(values, axis=1)
            per_part = [(np.nanmax(top[p]), np.nanmean(values[p]), np.nansum(top[p]) * frame_s) for p in parts]
            peak, mean, integral = np.mean(per_part, axis=0)
            rows[name] = (peak, np.nanmax(top), mean, integral)
    peak, highest, mean, integral = np.transpose(list(rows.values()))
    return Load(entry, list(rows), len(spans) if walking else None, peak, highest, mean, integral, layout.sensor_cm2)


@dataclass(frozen=True)
class FootwearRule:
    """The IWGDF 2023 guideline's definition of demonstrated pressure relief in walking."""

    below_kpa: float = 200.0
    lower_by: float = 0.3

    def __post_init__(self) -> None:
        if not (0 < self.below_kpa <= 5000 and 0 < self.lower_by < 1):
            raise Refused("The limit must be above 0 kPa, and the reduction between 0 and 100%.")


@dataclass(frozen=True)
class Finding:
    verdict: Literal["met", "not met", "not assessable"]
    reason: str


@dataclass(frozen=True)
class FootwearCheck:
    below_limit: Finding
    reduced: Finding
    moved_to: list[str]


def _why_unfit(load: Load | str) -> str | None:
    if isinstance(load, str):
        return load
    if not load.entry.set.in_shoe:
        return "The recording is barefoot, not in a shoe."
    if load.steps is None:
        return "The recording is of standing, not walking."
    if load.steps < LEAST_STEPS:
        return f"It needs {LEAST_STEPS} whole steps, and the recording has {load.steps}."
    if any(flag.kind == "saturated" for flag in load.entry.quality.flags):
        return "A sensor is saturated, so the true peak is not known."
    return None


def _below_limit(after: Load | str, rule: FootwearRule) -> Finding:
    if (reason := _why_unfit(after)) or isinstance(after, str):
        return Finding("not assessable", str(reason))
    if after.entry.marks.faulty or not after.sensor_cm2 or after.sensor_cm2 > _LARGEST_SENSOR_CM2:
        return Finding("not assessable", "It needs the whole sole covered by sound sensors of about 2 cm² or less.")
    worst = int(np.argmax(after.peak_kpa))
    reason = f"The highest peak is {after.peak_kpa[worst]:.0f} kPa ({after.regions[worst]})."
    return Finding("met" if after.peak_kpa[worst] < rule.below_kpa else "not met", reason)


def _why_not_comparable(before: Load | str | None, after: Load | str) -> str | None:
    if reason := _why_unfit(after):
        return reason
    if before is None:
        return "It needs an earlier recording of this foot to compare with."
    if (reason := _why_unfit(before)) or isinstance(before, str) or isinstance(after, str):
        return f"Before: {reason}"
    if before.entry.set != after.entry.set or before.regions != after.regions:
        return "The two recordings are not from the same device, with the same regions."
    first, second = before.entry.label.date, after.entry.label.date
    if not first or not second:
        return "It needs the dates of both recordings."
    return "The recording chosen as before is the later one." if first > second else None


def check_footwear(before: Load | str | None, after: Load | str, rule: FootwearRule) -> FootwearCheck:
    """A text in place of a load says why there is none."""
    if (reason := _why_not_comparable(before, after)) or not isinstance(before, Load) or not isinstance(after, Load):
        return FootwearCheck(_below_limit(after, rule), Finding("not assessable", str(reason)), [])
    # Relief is asked for where the pressure was high: at or over the limit, or else at the highest place.
    targets = np.flatnonzero(before.peak_kpa >= min(rule.below_kpa, before.peak_kpa.max()))
    falls = 1 - after.peak_kpa[targets] / before.peak_kpa[targets]
    changes = (
        f"{after.regions[i]} {'fell' if f >= 0 else 'rose'} by {abs(f):.1%}"
        for i, f in zip(targets, falls, strict=True)
    )
    reduced = Finding("met" if (falls >= rule.lower_by - 1e-9).all() else "not met", "; ".join(changes) + ".")
    rise = after.peak_kpa - before.peak_kpa
    moved = np.flatnonzero(rise > np.maximum(_MOVED_KPA, _MOVED_SHARE * before.peak_kpa))
    return FootwearCheck(_below_limit(after, rule), reduced, [after.regions[i] for i in moved])

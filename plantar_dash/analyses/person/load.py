"""Load in kPa, from the device's own sensors, unsmoothed; and the footwear check. See docs/methods.md."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.numerics.bouts import standing_samples
from plantar_dash.numerics.steps import steps_of

ELSEWHERE = "Elsewhere"
LEAST_STEPS = 12
_LARGEST_SENSOR_CM2 = 2.2
_MOVED_SHARE = 0.1
_MOVED_KPA = 10.0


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
    walking = entry.set.activity == "walking"
    sound = np.delete(signal.values, entry.marks.faulty, axis=1)
    known = np.flatnonzero(~np.isnan(sound.sum(axis=1)))
    time_s = signal.time_s[known]
    if walking:
        spans = [known[(known >= step.start) & (known < step.end)] for step in steps_of(signal, entry, layout).whole]
    else:
        spans = [known[standing_samples(signal, entry)[known]]]
    if not sum(map(len, spans)):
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
class CriterionResult:
    verdict: Literal["met", "not met", "not assessable"]
    reason: str


@dataclass(frozen=True)
class FootwearCheck:
    below_limit: CriterionResult
    reduced: CriterionResult
    moved_to: list[str]


def _assessable(load: Load | Unavailable) -> Load | Unavailable:
    """The load, if the guideline's criteria can be applied to it."""
    if isinstance(load, Unavailable):
        return load
    if not load.entry.set.in_shoe:
        return Unavailable("The recording is barefoot, not in a shoe.")
    if load.steps is None:
        return Unavailable("The recording is of standing, not walking.")
    if load.steps < LEAST_STEPS:
        return Unavailable(f"It needs {LEAST_STEPS} whole steps, and the recording has {load.steps}.")
    if any(flag.kind == "saturated" for flag in load.entry.quality.flags):
        return Unavailable("A sensor is saturated, so the true peak is not known.")
    return load


def _not_assessable(reason: str) -> CriterionResult:
    return CriterionResult("not assessable", reason)


def _below_limit(after: Load, rule: FootwearRule) -> CriterionResult:
    if after.entry.marks.faulty or not after.sensor_cm2 or after.sensor_cm2 > _LARGEST_SENSOR_CM2:
        return _not_assessable("It needs the whole sole covered by sound sensors of about 2 cm² or less.")
    worst = int(np.argmax(after.peak_kpa))
    reason = f"The highest peak is {after.peak_kpa[worst]:.0f} kPa ({after.regions[worst]})."
    return CriterionResult("met" if after.peak_kpa[worst] < rule.below_kpa else "not met", reason)


def _comparable(before: Load | Unavailable | None, after: Load) -> Load | Unavailable:
    """The earlier load, if the later one can be compared with it."""
    if before is None:
        return Unavailable("It needs an earlier recording of this foot to compare with.")
    before = _assessable(before)
    if isinstance(before, Unavailable):
        return Unavailable(f"Before: {before.reason}")
    if before.entry.set != after.entry.set or before.regions != after.regions:
        return Unavailable("The two recordings are not from the same device, with the same regions.")
    first_date = before.entry.label.date
    second_date = after.entry.label.date
    if not first_date or not second_date:
        return Unavailable("It needs the dates of both recordings.")
    if first_date > second_date:
        return Unavailable("The recording chosen as before is the later one.")
    return before


def _reduced(before: Load, after: Load, rule: FootwearRule) -> CriterionResult:
    """Relief is asked for where the pressure was high: at or over the limit, or else at the highest place."""
    targets = np.flatnonzero(before.peak_kpa >= min(rule.below_kpa, before.peak_kpa.max()))
    falls = 1 - after.peak_kpa[targets] / before.peak_kpa[targets]
    changes = []
    for region, fall in zip(targets, falls, strict=True):
        verb = "fell" if fall >= 0 else "rose"
        changes.append(f"{after.regions[region]} {verb} by {abs(fall):.1%}")
    is_met = (falls >= rule.lower_by - 1e-9).all()
    return CriterionResult("met" if is_met else "not met", "; ".join(changes) + ".")


def check_footwear(before: Load | Unavailable | None, after: Load | Unavailable, rule: FootwearRule) -> FootwearCheck:
    after = _assessable(after)
    if isinstance(after, Unavailable):
        neither = _not_assessable(after.reason)
        return FootwearCheck(below_limit=neither, reduced=neither, moved_to=[])
    below_limit = _below_limit(after, rule)
    before = _comparable(before, after)
    if isinstance(before, Unavailable):
        return FootwearCheck(below_limit, reduced=_not_assessable(before.reason), moved_to=[])
    rise_kpa = after.peak_kpa - before.peak_kpa
    moved = np.flatnonzero(rise_kpa > np.maximum(_MOVED_KPA, _MOVED_SHARE * before.peak_kpa))
    return FootwearCheck(
        below_limit, reduced=_reduced(before, after, rule), moved_to=[after.regions[region] for region in moved]
    )

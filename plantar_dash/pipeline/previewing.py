"""What a file would become under a mapping that is not saved yet, and what looks wrong about that."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.recording import SIDES, Entry, Recording, SwayTrial
from plantar_dash.model.wording import listing
from plantar_dash.numerics.steps import Steps, steps_of
from plantar_dash.pipeline.describing import describe_all
from plantar_dash.readers.source import Contents

CONTACT_PCT = np.linspace(0, 100, 21)
_MOST_AVERAGED_STEPS = 50
_HEEL_END = 0.3  # of the foot's length
_FOREFOOT_START = 0.55
# Wide on purpose: a wrong unit of time is out by a factor of 60 or 1,000.
_USUAL_RATE_HZ = (0.9, 2000)
_USUAL_PEAK_KPA = (15, 2500)
_USUAL_SHOULDER_CM = (70, 190)
_LEAST_TOE_REACH_CM = 8.0  # A heel marker lies about 5 cm from the ankle, and the fifth metatarsal head about 12.
_FROM_THE_FLOOR = ("toe", "ankle", "knee", "hip", "shoulder")


@dataclass(frozen=True, eq=False)
class Roll:
    """The load on the heel and on the forefoot at each of `CONTACT_PCT` in the mean step, as shares of its own top."""

    heel: Floats
    forefoot: Floats

    @property
    def is_backwards(self) -> bool:
        heel_pct, forefoot_pct = (np.average(CONTACT_PCT, weights=load) for load in (self.heel, self.forefoot))
        return bool(forefoot_pct < heel_pct - 5)


@dataclass(frozen=True, eq=False)
class FootPreview:
    """`peaks` has each region's highest value."""

    entry: Entry
    recording: Recording
    steps: Steps
    peaks: Floats
    roll: Roll | None


@dataclass(frozen=True, eq=False)
class BodyPreview:
    """Each site's mean place: to the right, forward and up."""

    entry: Entry
    places_cm: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Preview:
    """`entries` are all that the file gives. `feet` and `body` are of the first trial of their kind."""

    entries: list[Entry]
    feet: list[FootPreview]
    body: BodyPreview | None
    doubts: list[str]
    notes: tuple[str, ...]


def rate_hz(entry: Entry) -> float:
    return (entry.samples - 1) / entry.duration_s if entry.duration_s else 0.0


def _roll(foot: Recording, steps: Steps) -> Roll | None:
    values = foot.signal.values
    along = np.array([position[1] for position in foot.layout.positions or ()])
    contacts = [step for step in steps.used if step.end - step.start > 2][:_MOST_AVERAGED_STEPS]
    if not contacts or len(along) != values.shape[1]:
        return None
    curves = []
    for is_own in (along < _HEEL_END, along > _FOREFOOT_START):
        own = [np.nan_to_num(values[step.start : step.end, is_own]).clip(0).sum(axis=1) for step in contacts]
        curve = np.mean([np.interp(CONTACT_PCT, np.linspace(0, 100, len(one)), one) for one in own], axis=0)
        if not curve.any():
            return None
        curves.append(curve / curve.max())
    return Roll(*curves)


def _foot(entry: Entry, foot: Recording) -> FootPreview:
    steps = steps_of(foot.signal, entry, foot.layout)
    sensor_peaks = np.nan_to_num(np.fmax.reduce(foot.signal.values)).clip(0)
    peaks = np.array([sensor_peaks[list(region.sensors)].max(initial=0) for region in foot.layout.regions])
    return FootPreview(entry, foot, steps, peaks, _roll(foot, steps))


def _body(entry: Entry, trial: Recording) -> BodyPreview:
    sites = trial.layout.points
    mean_cm = np.nanmean(trial.samples.require(SwayTrial).positions_cm, axis=0)
    return BodyPreview(entry, dict(zip(sites, np.split(mean_cm, len(sites)), strict=True)))


def _timing_doubts(entry: Entry) -> list[str]:
    slowest_hz, fastest_hz = _USUAL_RATE_HZ
    if 0 < rate_hz(entry) < slowest_hz:
        return [f"That is one sample every {round(1 / rate_hz(entry), 1):g} s. Is the time in milliseconds?"]
    if rate_hz(entry) > fastest_hz:
        return ["That is faster than such devices sample. Is the time in seconds?"]
    return []


def _foot_doubts(foot: FootPreview) -> list[str]:
    doubts = []
    side = foot.entry.label.side
    forefoot = f"{side} forefoot" if side else "forefoot"
    if foot.roll and foot.roll.is_backwards:
        doubts.append(f"The {forefoot} is loaded before the heel. Are the heel's and the toes' sensors exchanged?")
    least_kpa, most_kpa = _USUAL_PEAK_KPA
    if foot.entry.unit == "kPa" and not least_kpa <= foot.peaks.max() <= most_kpa:
        doubts.append(f"A highest pressure of {foot.peaks.max():,.0f} kPa is unlikely. Is the sensors' unit right?")
    return doubts


def _side_doubts(places_cm: dict[str, Floats], side: str) -> list[str]:
    own = {joint: places_cm[f"{side} {joint}"] for joint in _FROM_THE_FLOOR if f"{side} {joint}" in places_cm}
    doubts = [
        f"The {side} {lower} lies above the {upper}. Are their markers exchanged?"
        for lower, upper in pairwise(own)
        if own[lower][2] > own[upper][2] + 2
    ]
    if {"toe", "ankle"} <= own.keys() and (reach_cm := own["toe"][1] - own["ankle"][1]) < _LEAST_TOE_REACH_CM:
        doubts.append(f"The {side} toe lies only {abs(reach_cm):.0f} cm from the ankle, or behind it. Is it the heel?")
    if {"shoulder", "ankle"} <= own.keys():
        height_cm = own["shoulder"][2] - own["ankle"][2]
        if height_cm > 0 and not _USUAL_SHOULDER_CM[0] < height_cm < _USUAL_SHOULDER_CM[1]:
            doubts.append(f"The {side} shoulder is {height_cm:,.0f} cm above the ankle, which is unlikely.")
    return doubts


def _body_doubts(body: BodyPreview) -> list[str]:
    places = body.places_cm
    doubts = [doubt for side in SIDES for doubt in _side_doubts(places, side)]
    pairs = [joint for joint in _FROM_THE_FLOOR if {f"left {joint}", f"right {joint}"} <= places.keys()]
    if crossed := [f"{joint}s" for joint in pairs if places[f"left {joint}"][0] > places[f"right {joint}"][0]]:
        doubts.append(f"The {listing(crossed)} are crossed. Are left and right exchanged?")
    return doubts


def preview_of(contents: Contents) -> Preview:
    described = describe_all(contents.recordings, path="")
    entries = [entry for entry, _ in described]
    first_trials = {entry.kind: entry.label.slot[:-1] for entry in reversed(entries)}
    first = [(entry, one) for entry, one in described if entry.label.slot[:-1] == first_trials[entry.kind]]
    feet = [_foot(entry, one) for entry, one in first if entry.kind == "pressure" and not one.layout.matrix]
    body = next((_body(entry, one) for entry, one in first if entry.kind == "sway"), None)
    doubts = _timing_doubts(entries[0]) if entries else []
    doubts += [doubt for foot in feet for doubt in _foot_doubts(foot)]
    doubts += _body_doubts(body) if body else []
    doubts += [f"It would be left out of analyses: {why}" for entry, _ in first if (why := entry.quality.unusable)]
    return Preview(entries, feet, body, list(dict.fromkeys(doubts)), contents.notes)

"""What could pass for relief and be none: a doubtful sensor, a slower walk, or a device that sees too little."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from heapq import nsmallest
from math import dist

from plantar_dash.analyses.offloading.method.footprint import LOADED_KPA, by_cell, moved_back, shift_between
from plantar_dash.analyses.offloading.method.types import Doubt, DoubtKind, Sensor, Walk, When

MOST_CONTACT_GROWTH = 0.1
_CLEARLY_LOADED_KPA = 100.0
# A sensor is silent if it moves by less than both of these, so that a light load that halves is still a load.
_MOST_SILENT_KPA = 5.0
_MOST_SILENT_SHARE = 0.1
_NEIGHBOURS_WITHIN_PITCHES = 1.5
_NEIGHBOURS = 4
LEAST_REPORTED_KPA = 20.0  # pedar gives 0 for anything under 15 or 20 kPa.
_MOST_QUIET_SHARE = 0.02  # Of the steps. Fewer hardly move a mean.
_NEAR_THE_TOP_SHARE = 0.8


def _is_beside_clear_load(sensor: Sensor, walk: Walk, pitch_mm: float) -> bool:
    loaded = (other for other in walk.sensors.values() if other.peak_kpa >= _CLEARLY_LOADED_KPA)
    return any(dist(other.centre_mm, sensor.centre_mm) <= _NEIGHBOURS_WITHIN_PITCHES * pitch_mm for other in loaded)


def _is_too_faint_to_miss(earlier: Sensor, after: Walk) -> bool:
    """A load under what an insole reports shows in some walks and not in others. Beside a high load it may be dead."""
    if earlier.peak_kpa >= LEAST_REPORTED_KPA or not after.covers_sole:
        return False
    others = (other for other in after.sensors.values() if other.centre_mm != earlier.centre_mm)
    nearest = nsmallest(_NEIGHBOURS, others, key=lambda other: dist(other.centre_mm, earlier.centre_mm))
    return all(other.peak_kpa < _CLEARLY_LOADED_KPA for other in nearest)


def _gone_silent(before: Walk, after: Walk) -> Iterator[Sensor]:
    """A footprint's faint rim comes and goes from walk to walk, and a foot that has moved leaves cells behind."""
    cells = by_cell(before)
    shift = shift_between(before, after)
    for key, earlier in before.sensors.items():
        later = after.sensors.get(key)
        expected_kpa = earlier.peak_kpa
        if earlier.cell:
            source = cells.get(moved_back(earlier.cell, shift))
            expected_kpa = min(expected_kpa, source.peak_kpa if source else 0)
        if expected_kpa <= LOADED_KPA:
            continue
        silent_up_to_kpa = min(_MOST_SILENT_KPA, _MOST_SILENT_SHARE * expected_kpa)
        if later and (later.swing_kpa > silent_up_to_kpa or "faulty" in later.faults):
            continue
        sensor = later or earlier
        if after.pitch_mm is None:
            if not _is_too_faint_to_miss(earlier, after):
                yield sensor
        elif expected_kpa >= _CLEARLY_LOADED_KPA or _is_beside_clear_load(sensor, after, after.pitch_mm):
            yield sensor


def _drops_out(sensor: Sensor, walk: Walk, limit_kpa: float) -> bool:
    """A lightly loaded sensor rightly misses some steps, so only one that could decide the verdict counts."""
    if sensor.quiet_steps <= _MOST_QUIET_SHARE * sensor.steps:
        return False
    near_the_top_kpa = _NEAR_THE_TOP_SHARE * walk.peaks[sensor.region].mean if sensor.region in walk.peaks else 0
    return sensor.loaded_kpa >= min(limit_kpa, max(_CLEARLY_LOADED_KPA, near_the_top_kpa))


def _doubtful_sensors(before: Walk, after: Walk, limit_kpa: float) -> Iterator[tuple[DoubtKind, When, Sensor]]:
    for sensor in before.sensors.values():
        for kind in sorted(sensor.faults - {"silent"}):
            yield kind, "before", sensor
    most_steps = max((sensor.steps for sensor in after.sensors.values()), default=0)
    for sensor in after.sensors.values():
        for kind in sorted(sensor.faults):
            yield kind, "after", sensor
        if sensor.faults:
            continue
        # A sensor that fails part of the way lowers its mean as surely as one that was dead from the start.
        if sensor.steps < most_steps:
            yield "lost values", "after", sensor
        elif _drops_out(sensor, after, limit_kpa):
            yield "drops out", "after", sensor
    for sensor in _gone_silent(before, after):
        yield "silent", "after", sensor


def _sensor_doubts(before: Walk, after: Walk, sites: Collection[str], limit_kpa: float) -> list[Doubt]:
    centres_mm: dict[tuple[DoubtKind, When, str], set[tuple[float, float]]] = defaultdict(set)
    for kind, when, sensor in _doubtful_sensors(before, after, limit_kpa):
        centres_mm[kind, when, sensor.region].add(sensor.centre_mm)
    for region in sites:  # No reading at all is no evidence of relief, even if there was none before either.
        if region in after.peaks and after.peaks[region].mean <= 0:
            centres_mm.setdefault(("silent", "after", region), set())
    return [Doubt(kind, when, region, tuple(sorted(own))) for (kind, when, region), own in centres_mm.items()]


def doubts_about(
    before: Walk, after: Walk, sites: Collection[str], apertures: Collection[str], limit_kpa: float
) -> list[Doubt]:
    """`apertures` are the regions where staff have confirmed that nothing touches the silent sensors."""
    doubts = []
    if not (before.covers_sole and after.covers_sole):
        doubts.append(Doubt("sparse"))
    for doubt in _sensor_doubts(before, after, sites, limit_kpa):
        if not (doubt.may_be_aperture and doubt.region in apertures):
            doubts.append(doubt)
    if before.contact_s and after.contact_s:
        growth = after.contact_s / before.contact_s - 1
        if round(growth, 6) > MOST_CONTACT_GROWTH:
            doubts.append(Doubt("slower", growth=growth))
    return doubts

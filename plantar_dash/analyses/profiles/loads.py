"""What the `peaks` and `impulses` distances compare: one of each region's clinical measures, over a foot's steps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.analyses.measures import measuring
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.measures.trials import AMPUTATED
from plantar_dash.analyses.profiles.features import MeasuredFeet
from plantar_dash.analyses.profiles.method.features import FootFeatures
from plantar_dash.analyses.profiles.method.settings import LOADS, Distance
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Quantity
from plantar_dash.model.regions import toes_to_heel
from plantar_dash.pipeline.cohort import Cohort, LeftOut
from plantar_dash.pipeline.feet import Foot, feet_of
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.study.store import Study


def why_unsuitable(cohort: Cohort, quantity: Quantity, distance: Distance) -> str | None:
    """As far as can be told before anything is measured."""
    if distance not in LOADS:
        return None
    if quantity != "pressure":
        return f"The {distance} distance compares pressure, not {quantity}."
    if cohort.set.activity != "walking":
        return f"The {distance} distance needs steps, and these recordings are of standing."
    if distance == "peaks" and cohort.entries and all(entry.unit != "kPa" for entry in cohort.entries):
        return "The peaks distance needs pressure in kPa, which these recordings lack."
    return None


def are_measured(study: Study, cohort: Cohort, distance: Distance) -> bool:
    return distance not in LOADS or not measuring.unmeasured(study, feet_of(cohort.entries))


def _load_at(numbers: FootNumbers, name: str, distance: Distance) -> float:
    region = numbers.region(name)
    if region is None:
        raise Refused(f"It has no sensor at {name}.")
    if estimate := region.estimate(LOADS[distance].measure):
        return estimate.mean
    if AMPUTATED in (region.note or ""):  # What is gone bears nothing.
        return 0.0
    raise Refused(f"Its {LOADS[distance].title.lower()} at {name} is not known: {region.note or 'no whole step'}.")


def loads_of(numbers: FootNumbers, distance: Distance, regions: Sequence[str]) -> Floats:
    """A foot that lacks a region's value is refused, since any stand-in would decide its profile."""
    if distance == "peaks" and numbers.unit != "kPa":
        raise Refused("It is not in kPa, so it has no peak pressure.")
    if distance == "peaks" and numbers.why_no_peak:
        raise Refused(numbers.why_no_peak)
    return np.array([_load_at(numbers, name, distance) for name in regions])


def _usual_regions(measured: Sequence[FootNumbers]) -> list[str]:
    """Those in which most feet have sensors."""
    feet_with = Counter(region.name for numbers in measured for region in numbers.regions)
    return toes_to_heel([name for name, feet in feet_with.items() if 2 * feet > len(measured)])


def foot_with_loads(
    study: Study, foot: Foot, features: FootFeatures, distance: Distance, regions: Sequence[str]
) -> FootFeatures:
    if distance not in LOADS:
        return features
    measured, left_out = measuring.measure_feet(study, [foot])
    if not measured:
        raise Refused(left_out[0].reason)
    return replace(features, loads=loads_of(measured[0], distance, regions))


def with_loads(study: Study, measured: MeasuredFeet, distance: Distance, progress: Progress = silent) -> MeasuredFeet:
    """The feet that have what this distance compares. The others join those left out."""
    if distance not in LOADS:
        return measured
    numbered, unmeasurable = measuring.measure_feet(study, measured.feet, progress)
    numbers_by_trial = {numbers.foot.entries[0].id: numbers for numbers in numbered}
    regions = _usual_regions(numbered)
    feet = []
    features = []
    left_out = list(measured.left_out)
    reasons = {one.entry.id: one for one in unmeasurable}
    for foot, own in zip(measured.feet, measured.features, strict=True):
        numbers = numbers_by_trial.get(foot.entries[0].id)
        if numbers is None:
            left_out += [reasons[entry.id] for entry in foot.entries]
            continue
        try:
            features.append(replace(own, loads=loads_of(numbers, distance, regions)))
        except Refused as refusal:
            left_out += [LeftOut(entry, str(refusal)) for entry in foot.entries]
        else:
            feet.append(foot)
    cohort = measured.cohort.only([foot.entries[0] for foot in feet])
    return replace(measured, cohort=cohort, features=features, left_out=left_out, feet=feet, load_regions=regions)

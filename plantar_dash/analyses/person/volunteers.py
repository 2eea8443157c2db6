"""The range of the volunteers' feet that a visit is set against."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.measures import measuring
from plantar_dash.analyses.measures.comparing import main_peak
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.person.views import PersonView, VisitView
from plantar_dash.analyses.profiles import features
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import RecordingSet, Side
from plantar_dash.pipeline.cohort import Cohort, Selection, select
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.present.disclosure import LEAST_PEOPLE
from plantar_dash.study.store import Study

# With fewer, the outer percentiles would be the lowest and the highest person's own values.
LEAST_VOLUNTEERS = 10
PERCENTILES = (10, 25, 50, 75, 90)
RELATIVE = "relative"
_MEANS = {"kPa": "mean_kpa", "N": "mean_force_n"}
# Each volunteer's key, with a value per region of one of their feet.
_Feet = Iterable[tuple[str, Mapping[str, float]]]


@dataclass(frozen=True)
class RegionRange:
    """The `PERCENTILES` of one value per person."""

    people: int
    low: float
    q1: float
    median: float
    q3: float
    high: float


@dataclass(frozen=True)
class VolunteerRange:
    """`regions` are those that enough of the group's `people` have a value for.

    `release` is the mean and SD of their share of standing time with released pressure.
    """

    group: str
    people: int
    regions: dict[str, RegionRange]
    release: tuple[float, float] | None = None


def compared_measure(view: VisitView) -> str:
    """The best calibrated measure that all the visit's feet have. Raw units differ between insoles of one make."""
    unit = view.visit.unit
    if unit not in _MEANS or not view.measured:
        return RELATIVE
    peaks = {main_peak(foot) for foot in view.measured}
    return (peaks.pop() if len(peaks) == 1 else None) or _MEANS[unit]


def _by_region(foot: FootNumbers, measure: str) -> dict[str, float]:
    return {region.name: value.mean for region in foot.regions if (value := region.estimate(measure))}


def own_values(view: VisitView) -> dict[Side | None, dict[str, float]]:
    """Each foot's `compared_measure` by region. Relative pressure is in percent."""
    measure = compared_measure(view)
    if measure == RELATIVE:
        return {
            foot.side: dict(zip(foot.layout.clinical_names, 100 * foot.features.mean_rpp, strict=True))
            for foot in view.feet
        }
    return {foot.foot.side: values for foot in view.measured if (values := _by_region(foot, measure))}


def _one_per_person(feet: _Feet) -> dict[str, list[float]]:
    """By region. Someone with many sessions must not count for more than someone with one."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for key, foot in feet:
        for region, value in foot.items():
            values[region][key].append(value)
    return {region: [float(np.mean(own)) for own in people.values()] for region, people in values.items()}


def _other_volunteers(study: Study, recording_set: RecordingSet, own_key: str | None) -> tuple[str, Cohort] | None:
    try:
        cohort = select(study, Selection(recording_set))
    except Refused:
        return None
    group = cohort.groups.volunteers
    others = {key for key, person in cohort.people.items() if person.group == group and key != own_key}
    if group is None or not others:
        return None
    return group, cohort.only([entry for entry in cohort.entries if entry.label.key in others])


def measure_ahead(study: Study, recording_set: RecordingSet) -> None:
    """An import measures walks alone, so the first patient's page would wait for every volunteer's stand."""
    if recording_set.activity != "standing" or not (found := _other_volunteers(study, recording_set, None)):
        return
    _, volunteers = found
    measuring.measure_ahead(study, [foot for foot in feet_of(volunteers.entries) if foot.unit in _MEANS])


def _calibrated(study: Study, volunteers: Cohort, view: VisitView) -> _Feet:
    feet = [foot for foot in feet_of(volunteers.entries) if foot.unit == view.visit.unit]
    measured = measuring.measure_means(study, feet, ("volunteers", volunteers.set))
    measure = compared_measure(view)
    return [(one.foot.key, one.means.get(measure, {})) for one in measured]


def _relative(study: Study, volunteers: Cohort, view: VisitView) -> _Feet:
    measured = features.measure_feet(study, volunteers, view.preprocessing)
    return [
        (entry.label.key, dict(zip(volunteers.layout.clinical_names, 100 * foot.mean_rpp, strict=True)))
        for entry, foot in zip(measured.cohort.entries, measured.features, strict=True)
    ]


def _release(study: Study, volunteers: Cohort, view: VisitView) -> tuple[float, float] | None:
    if view.visit.set.activity != "standing":
        return None
    measured = features.measure_feet(study, volunteers, view.preprocessing)
    feet = [
        (entry.label.key, {"whole foot": share})
        for entry, foot in zip(measured.cohort.entries, measured.features, strict=True)
        if (share := foot.release_share(RELEASE_BELOW)) is not None
    ]
    shares = _one_per_person(feet).get("whole foot", [])
    return (float(np.mean(shares)), float(np.std(shares, ddof=1))) if len(shares) >= LEAST_PEOPLE else None


def volunteer_range(study: Study, view: VisitView, own_key: str) -> VolunteerRange | None:
    """Of the visit's set, and without the person themself. None where nobody else is a volunteer."""
    if not (found := _other_volunteers(study, view.visit.set, own_key)):
        return None
    group, volunteers = found
    measure_feet = _relative if compared_measure(view) == RELATIVE else _calibrated
    values = _one_per_person(measure_feet(study, volunteers, view))
    regions = {
        region: RegionRange(len(own), *np.percentile(own, PERCENTILES).tolist())
        for region, own in values.items()
        if len(own) >= LEAST_VOLUNTEERS
    }
    people = max(map(len, values.values()), default=0)
    return VolunteerRange(group, people, regions, _release(study, volunteers, view))


def visit_and_range(study: Study, view: PersonView, own_key: str) -> tuple[VisitView, VolunteerRange | None]:
    """The visit that is shown or, where only that has a range, the one that gives the profile."""
    usual = volunteer_range(study, view.shown, own_key)
    if view.profiled is view.shown or (usual and usual.regions):
        return view.shown, usual
    other = volunteer_range(study, view.profiled, own_key)
    return (view.profiled, other) if other and other.regions else (view.shown, usual)

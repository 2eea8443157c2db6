"""One participant: their visits, each foot's profile and load, and how they compare with the study."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.person.load import Load, measure_load
from plantar_dash.analyses.profiles.features import features_of_foot, measure_feet
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.in_use import ReferenceProfiles, profiles_for, why_none_in_use
from plantar_dash.analyses.profiles.method.features import FootFeatures
from plantar_dash.analyses.profiles.method.placing import Placement
from plantar_dash.analyses.profiles.method.result import ClusteredFoot
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, RecordingSet, Side
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection, reason_left_out, select
from plantar_dash.pipeline.feet import Foot, feet_of
from plantar_dash.pipeline.preprocessing import signal_and_regions
from plantar_dash.pipeline.roster import Member
from plantar_dash.study import recordings
from plantar_dash.study.store import Study

# With fewer, a range would say little and would give away individuals' values.
LEAST_VOLUNTEERS = 5


@dataclass(frozen=True)
class Visit:
    """The recordings of one session in one footwear and set: of each foot, the longest trial."""

    entries: list[Entry]

    @property
    def id(self) -> int:
        return self.entries[0].id

    @property
    def set(self) -> RecordingSet:
        return self.entries[0].set

    def __str__(self) -> str:
        return f"{self.entries[0].label.occasion}, {self.set.activity}"


def visits(member: Member) -> list[Visit]:
    """Earliest first, and within one day in the order of their sessions."""
    feet_by_visit: dict[object, dict[Side | None, Entry]] = defaultdict(dict)
    best_last = sorted(member.entries, key=lambda entry: (not entry.lost, entry.samples))
    for entry in best_last:
        # A lost recording with no other trial stays, so that its visit says why a foot is missing.
        if not reason_left_out(entry) or (entry.lost and not entry.marks.excluded):
            visit_key = (entry.label.session.casefold(), entry.label.footwear, entry.set)
            feet_by_visit[visit_key][entry.label.side] = entry
    found = []
    for feet in feet_by_visit.values():
        found.append(Visit([feet[side] for side in ("left", "right", None) if side in feet]))
    return sorted(found, key=lambda visit: (visit.entries[0].label.time_order, visit.id))


def main_visit(every: list[Visit], profiled_sets: Container[RecordingSet], chosen_id: int | None = None) -> Visit:
    """The chosen one, or else the latest for which profiles are in use, or else the latest."""
    chosen = [visit for visit in every if visit.id == chosen_id]
    profiled = [visit for visit in every if visit.set in profiled_sets]
    return (chosen or profiled or every)[-1]


@dataclass(frozen=True, eq=False)
class FootView:
    entry: Entry
    layout: Layout
    features: FootFeatures
    placement: Placement | None
    load: Load | Unavailable


@dataclass(frozen=True, eq=False)
class VisitView:
    """`problems` name the feet that cannot be analysed under the profiles' settings.

    `withdrawn` says why the profiles in use for its set cannot be used, if they cannot.
    """

    visit: Visit
    feet: list[FootView]
    problems: list[str]
    against: ReferenceProfiles | None
    withdrawn: str | None

    @property
    def reference(self) -> Profiles | None:
        return self.against.result if self.against else None

    @property
    def preprocessing(self) -> Preprocessing:
        return self.reference.request.preprocessing if self.reference else Preprocessing()

    def foot(self, side: Side | None) -> FootView | None:
        return next((foot for foot in self.feet if foot.entry.label.side == side), None)


def foot_of(entry: Entry, own: list[Entry]) -> Foot:
    """This trial with the other usable ones of its foot, out of the person's `own` recordings."""
    usable = [part for part in recordings.parts(own) if part.set == entry.set and not reason_left_out(part)]
    for foot in feet_of(usable):
        if any(trial.id == entry.id for trial in foot.entries):
            return foot
    return Foot([entry])


def _foot_view(study: Study, entry: Entry, view: VisitView) -> FootView:
    signal, layout = signal_and_regions(study, entry)
    foot = foot_of(entry, recordings.of_participant(study, entry.label.participant))
    features = features_of_foot(study, foot, view.preprocessing)
    load: Load | Unavailable
    try:
        load = measure_load(entry, signal, layout)
    except Refused as refusal:
        load = Unavailable(str(refusal))
    placement = None
    if view.against and view.against.can_place:
        placement = view.against.placement(foot, features)
    return FootView(entry, layout, features, placement, load)


def view_visits(study: Study, chosen: list[Visit], analysis_id: int | None = None) -> list[VisitView]:
    """Each against the chosen analysis where that fits its set, or else against the profiles in use for it."""
    sets = {visit.set for visit in chosen}
    profiles = {recording_set: profiles_for(study, recording_set, analysis_id) for recording_set in sets}
    withdrawn = {recording_set: why_none_in_use(study, recording_set) for recording_set in sets}
    views = []
    for visit in chosen:
        view = VisitView(visit, feet=[], problems=[], against=profiles[visit.set], withdrawn=withdrawn[visit.set])
        for entry in visit.entries:
            try:
                view.feet.append(_foot_view(study, entry, view))
            except Refused as refusal:
                view.problems.append(f"The {entry.label.side or 'unknown'} foot cannot be analysed. {refusal}")
        views.append(view)
    return views


@dataclass(frozen=True, eq=False)
class VolunteerRange:
    """Mean and standard deviation over volunteers' feet: per region of mean RPP, and of the release share."""

    group: str
    people: int
    mean: Floats
    sd: Floats
    release: tuple[float, float] | None


def volunteer_range(study: Study, view: VisitView, own_key: str) -> VolunteerRange | None:
    try:
        cohort = select(study, Selection(view.visit.set))
    except Refused:
        return None
    group = cohort.groups.volunteers
    if group is None:
        return None
    others = {key for key, person in cohort.people.items() if person.group == group and key != own_key}
    volunteers = cohort.only([entry for entry in cohort.entries if entry.label.key in others])
    measured = measure_feet(study, volunteers, view.preprocessing)
    people = len(measured.cohort.people)
    if people < LEAST_VOLUNTEERS:
        return None

    # Someone with many sessions must not count for more than someone with one.
    person_of_foot = measured.cohort.person_of_foot
    weights = 1 / np.bincount(person_of_foot)[person_of_foot]
    # A column per region, and a last one for the release share.
    values = np.array([[*foot.mean_rpp, foot.release_share(RELEASE_BELOW) or 0] for foot in measured.features])
    mean = np.average(values, axis=0, weights=weights)
    sd = np.sqrt(np.diag(np.cov(values.T, aweights=weights)))
    release = None
    if view.visit.set.activity == "standing":
        release = (float(mean[-1]), float(sd[-1]))
    return VolunteerRange(group, people, mean=mean[:-1], sd=sd[:-1], release=release)


def similar_feet(foot: FootView, reference: Profiles, most: int = 3) -> list[tuple[ClusteredFoot, float]]:
    """Other people's feet that are nearest in mean RPP, one per person."""
    others = [other for other in reference.feet if other.entry.label.key != foot.entry.label.key]
    nearest: dict[str, tuple[ClusteredFoot, float]] = {}
    gaps = [float(np.linalg.norm(other.mean_rpp - foot.features.mean_rpp)) for other in others]
    for index in np.argsort(gaps, kind="stable"):
        nearest.setdefault(others[index].entry.label.key, (others[index], gaps[index]))
    return list(nearest.values())[:most]

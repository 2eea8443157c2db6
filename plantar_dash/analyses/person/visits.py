"""One participant: their visits, each foot's profile and load, and how they compare with the study."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.analyses.person.load import Load, measure_load
from plantar_dash.analyses.profiles.features import measure
from plantar_dash.analyses.profiles.finding import Profiles, load_profiles
from plantar_dash.analyses.profiles.method.features import FootFeatures, foot_features
from plantar_dash.analyses.profiles.method.placing import Placement, place
from plantar_dash.analyses.profiles.method.result import Foot
from plantar_dash.analyses.profiles.method.settings import RELEASE_BELOW
from plantar_dash.analyses.profiles.references import usable_analyses, why_unusable
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, RecordingSet, Side
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection, reason_left_out, select
from plantar_dash.pipeline.preprocessing import signal_and_regions
from plantar_dash.pipeline.roster import Member
from plantar_dash.study.results import Stored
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
    found: dict[object, dict[Side | None, Entry]] = defaultdict(dict)
    for entry in sorted(member.entries, key=lambda entry: (not entry.lost, entry.samples)):
        # A lost recording with no other trial stays, so that its visit says why a foot is missing.
        if not reason_left_out(entry) or (entry.lost and not entry.marks.excluded):
            found[entry.label.session.casefold(), entry.label.footwear, entry.set][entry.label.side] = entry
    ordered = (Visit([feet[side] for side in ("left", "right", None) if side in feet]) for feet in found.values())
    return sorted(ordered, key=lambda visit: (visit.entries[0].label.time_order, visit.id))


def main_visit(study: Study, every: list[Visit], chosen_id: int | None = None) -> Visit:
    """The chosen one, or else the latest for which there are profiles, or else the latest."""
    profiled = {kind for kind in {visit.set for visit in every} if usable_analyses(study, kind)}
    return max(reversed(every), key=lambda visit: (visit.id == chosen_id, visit.set in profiled))


@dataclass(frozen=True, eq=False)
class FootView:
    """`load` is the reason where there is none."""

    entry: Entry
    layout: Layout
    features: FootFeatures
    placement: Placement | None
    load: Load | str


@dataclass(frozen=True, eq=False)
class VisitView:
    """`problems` name the feet that cannot be analysed under the profiles' settings.

    `withdrawn` says which profiles of its set are out of use, and why.
    """

    visit: Visit
    feet: list[FootView]
    problems: list[str]
    stored: Stored | None
    reference: Profiles | None
    withdrawn: list[str]

    @property
    def preprocessing(self) -> Preprocessing:
        return self.reference.request.preprocessing if self.reference else Preprocessing()

    def foot(self, side: Side | None) -> FootView | None:
        return next((foot for foot in self.feet if foot.entry.label.side == side), None)


def _foot_view(study: Study, entry: Entry, settings: Preprocessing, reference: Profiles | None) -> FootView:
    signal, layout = signal_and_regions(study, entry)
    features = foot_features(preprocess(signal, layout, entry.set.activity, settings, entry.marks))
    load: Load | str
    try:
        load = measure_load(entry, signal, layout)
    except Refused as refusal:
        load = str(refusal)
    if reference is None or not reference.yardstick.anchors:
        return FootView(entry, layout, features, None, load)
    placement = place(features, reference.yardstick)
    own = [
        n
        for foot, n in zip(reference.feet, reference.shown_numbers, strict=True)
        if (foot.entry.id, foot.entry.label.side, foot.entry.marks) == (entry.id, entry.label.side, entry.marks)
    ]
    if own:  # A member keeps the profile that the clustering gave it.
        placement = (
            replace(placement, cluster=own[0])
            if own[0] in (None, placement.nearest)
            else Placement(own[0], own[0], 0, None, None)
        )
    return FootView(entry, layout, features, placement, load)


def view_visits(study: Study, chosen: list[Visit], analysis_id: int | None = None) -> list[VisitView]:
    """Each against the chosen analysis where that fits its set, or else against the set's first usable one."""
    against: dict[RecordingSet, tuple[Stored | None, Profiles | None]] = {}
    withdrawn = {kind: why_unusable(study, kind) for kind in {visit.set for visit in chosen}}
    views = []
    for visit in chosen:
        if visit.set not in against:
            usable = sorted(usable_analyses(study, visit.set), key=lambda stored: stored.id != analysis_id)
            against[visit.set] = (usable[0], load_profiles(study, usable[0].id)) if usable else (None, None)
        view = VisitView(visit, [], [], *against[visit.set], withdrawn[visit.set])
        for entry in visit.entries:
            try:
                view.feet.append(_foot_view(study, entry, view.preprocessing, view.reference))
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
    measured = measure(study, cohort.only([e for e in cohort.entries if e.label.key in others]), view.preprocessing)
    if len(measured.cohort.people) < LEAST_VOLUNTEERS:
        return None
    # Someone with many sessions must not count for more than someone with one.
    person = measured.cohort.person_of_foot
    weights = 1 / np.bincount(person)[person]
    values = np.array([[*foot.mean_rpp, foot.release_share(RELEASE_BELOW) or 0] for foot in measured.features])
    mean, sd = np.average(values, axis=0, weights=weights), np.sqrt(np.diag(np.cov(values.T, aweights=weights)))
    release = (float(mean[-1]), float(sd[-1])) if view.visit.set.activity == "standing" else None
    return VolunteerRange(group, len(measured.cohort.people), mean[:-1], sd[:-1], release)


def similar_feet(foot: FootView, reference: Profiles, most: int = 3) -> list[tuple[Foot, float]]:
    """Other people's feet that are nearest in mean RPP, one per person."""
    others = [other for other in reference.feet if other.entry.label.key != foot.entry.label.key]
    nearest: dict[str, tuple[Foot, float]] = {}
    gaps = [float(np.linalg.norm(other.mean_rpp - foot.features.mean_rpp)) for other in others]
    for index in np.argsort(gaps, kind="stable"):
        nearest.setdefault(others[index].entry.label.key, (others[index], gaps[index]))
    return list(nearest.values())[:most]

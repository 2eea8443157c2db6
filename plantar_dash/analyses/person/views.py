"""A visit as it is shown: each foot's measures and profile, and how they compare with the study."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.measures.comparing import regional_peaks
from plantar_dash.analyses.measures.measuring import measure_foot
from plantar_dash.analyses.measures.results import FootMeasures
from plantar_dash.analyses.person.visits import Visit, counterpart, latest_walk_in_kpa, main_visit, named_visit
from plantar_dash.analyses.profiles.features import features_of_foot
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.in_use import (
    ReferenceProfiles,
    profiles_for,
    sets_with_profiles,
    why_none_in_use,
)
from plantar_dash.analyses.profiles.method.features import FootFeatures
from plantar_dash.analyses.profiles.method.placing import Placement
from plantar_dash.analyses.profiles.method.result import ClusteredFoot
from plantar_dash.model.clinic import Site
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Side
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.feet import Foot
from plantar_dash.present.pressure import known_values
from plantar_dash.present.pressure_scale import PressureScale, scale_for
from plantar_dash.study import clinic, recordings, sites
from plantar_dash.study.store import Study


def side_word(side: Side | None) -> str:
    return side or "unknown"


def shared_scale(unit: str | None, feet: Iterable[FootMeasures], limit_kpa: float) -> PressureScale:
    highest = []
    for foot in feet:
        if foot.picture:
            highest.append(known_values(foot.picture).max(initial=0))
        elif foot.foot.set.is_one_force:
            highest += regional_peaks(foot).values()
    return scale_for(unit, highest, limit_kpa)


@dataclass(frozen=True, eq=False)
class FootView:
    """A foot's relative pressure, and where that places it among the profiles."""

    side: Side | None
    layout: Layout
    features: FootFeatures
    placement: Placement | None


@dataclass(frozen=True, eq=False)
class VisitView:
    """`measured` has the feet in their own unit, and `feet` in relative pressure. `problems` say why one is missing.

    `withdrawn` says why the profiles in use for its set cannot be used, if they cannot.
    `limit_kpa` is the study's, and `sites` are those on the feet that this visit has.
    """

    visit: Visit
    measured: list[FootMeasures]
    feet: list[FootView]
    problems: list[str]
    against: ReferenceProfiles | None
    withdrawn: str | None
    limit_kpa: float
    sites: list[Site]

    @property
    def scale(self) -> PressureScale:
        return shared_scale(self.visit.unit, self.measured, self.limit_kpa)

    @property
    def reference(self) -> Profiles | None:
        return self.against.result if self.against else None

    @property
    def preprocessing(self) -> Preprocessing:
        return self.reference.request.preprocessing if self.reference else Preprocessing()

    def foot(self, side: Side | None) -> FootView | None:
        return next((foot for foot in self.feet if foot.side == side), None)

    def measures(self, side: Side | None) -> FootMeasures | None:
        return next((measures for measures in self.measured if measures.foot.side == side), None)


def _foot_view(study: Study, foot: Foot, view: VisitView) -> FootView | Unavailable:
    try:
        features = features_of_foot(study, foot, view.preprocessing)
    except Refused as refusal:
        return Unavailable(str(refusal))
    layout = recordings.layout(study, foot.entries[0].layout_key)
    placement = None
    if view.against and view.against.can_place:
        try:
            placement = view.against.placement(foot, features)
        except Refused as refusal:
            view.problems.append(f"The {side_word(foot.side)} foot cannot be placed among the profiles. {refusal}")
    return FootView(foot.side, layout, features, placement)


def _add_foot(study: Study, foot: Foot, view: VisitView) -> None:
    name = f"{side_word(foot.side)} foot"
    measures = measure_foot(study, foot)
    if isinstance(measures, Unavailable):
        view.problems.append(f"The {name} cannot be analysed. {measures.reason}")
    else:
        view.measured.append(measures)
    if foot.set.is_one_force:
        return
    relative = _foot_view(study, foot, view)
    if isinstance(relative, FootView):
        view.feet.append(relative)
    elif not isinstance(measures, Unavailable):
        view.problems.append(f"The {name} has no relative pressure. {relative.reason}")


def view_visits(study: Study, chosen: Sequence[Visit], analysis_id: int | None = None) -> list[VisitView]:
    """Each against the chosen analysis where that fits its set, or else against the profiles in use for it."""
    sets = {visit.set for visit in chosen}
    profiles = {recording_set: profiles_for(study, recording_set, analysis_id) for recording_set in sets}
    withdrawn = {recording_set: why_none_in_use(study, recording_set) for recording_set in sets}
    limit_kpa = clinic.settings(study).limit_kpa
    views = []
    for visit in chosen:
        sides = {foot.side for foot in visit.feet}
        view = VisitView(
            visit,
            measured=[],
            feet=[],
            problems=[],
            against=profiles[visit.set],
            withdrawn=withdrawn[visit.set],
            limit_kpa=limit_kpa,
            sites=[site for site in sites.of_participant(study, visit.label.key) if site.side in sides],
        )
        for foot in visit.feet:
            _add_foot(study, foot, view)
        views.append(view)
    return views


@dataclass(frozen=True, eq=False)
class PersonView:
    """What a person's page and their report open with. `beside` is barefoot where `shown` is in shoe, or the reverse.

    `profiled` gives the profile. It is `shown`, unless that has none and another visit has.
    """

    shown: VisitView
    beside: VisitView | None
    profiled: VisitView

    @property
    def pictured(self) -> list[VisitView]:
        return [self.shown, self.beside] if self.beside else [self.shown]


def view_person(
    study: Study, every: Sequence[Visit], visit_name: str | None = None, analysis_id: int | None = None
) -> PersonView:
    """Unless a visit is named, it opens on a walk, since that is when pressure is highest."""
    with_profile = main_visit(every, sets_with_profiles(study))
    named = named_visit(every, visit_name)
    visit = named or latest_walk_in_kpa(every) or with_profile
    (shown,) = view_visits(study, [visit], analysis_id)

    beside = None
    if other := counterpart(every, visit):
        (beside,) = view_visits(study, [other])
    profiled = shown
    if not named and visit != with_profile:
        (candidate,) = view_visits(study, [with_profile], analysis_id)
        if candidate.against:
            profiled = candidate
    return PersonView(shown, beside, profiled)


def similar_feet(foot: FootView, own_key: str, reference: Profiles, most: int = 3) -> list[tuple[ClusteredFoot, float]]:
    """Other people's feet that are nearest in mean RPP, one per person."""
    others = [other for other in reference.feet if other.entry.label.key != own_key]
    nearest: dict[str, tuple[ClusteredFoot, float]] = {}
    gaps = (
        np.linalg.norm([other.mean_rpp for other in others] - foot.features.mean_rpp, axis=1) if others else np.empty(0)
    )
    for index in np.argsort(gaps, kind="stable"):
        nearest.setdefault(others[index].entry.label.key, (others[index], float(gaps[index])))
        if len(nearest) == most:
            break
    return list(nearest.values())

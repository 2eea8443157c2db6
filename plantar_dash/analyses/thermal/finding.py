"""From a study's thermograms to stored features, group curves and classifiers; and scoring new ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from plantar_dash.analyses.thermal import amputations
from plantar_dash.analyses.thermal.method.asymmetry import ThermalSite
from plantar_dash.analyses.thermal.method.classification import (
    LEAST_PEOPLE,
    WHOLE_FEET_ONLY,
    Classification,
    classify,
    enough,
)
from plantar_dash.analyses.thermal.method.density import mean_densities
from plantar_dash.analyses.thermal.method.features import SoleCurves, SoleFeatures, measure
from plantar_dash.analyses.thermal.thermograms import KINDS, feet_of
from plantar_dash.analyses.thermal.visits import ThermalVisit, doubts_by_side, visits
from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.groups import Groups, groups_among
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import NO_GROUP, Participant
from plantar_dash.model.recording import (
    SIDES,
    Angiosome,
    Entry,
    RecordingSet,
    Samples,
    Side,
    ThermalPicture,
    Thermogram,
)
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.model.wording import listing
from plantar_dash.numerics.soles.segmentation import corrected_feet
from plantar_dash.numerics.soles.shape import doubt_about
from plantar_dash.pipeline.cohort import Cohort, LeftOut, Selection, select, sets_by_size
from plantar_dash.pipeline.describing import measure_files
from plantar_dash.pipeline.measuring import measure_each
from plantar_dash.pipeline.progress import Progress, part, silent
from plantar_dash.pipeline.running import Selected
from plantar_dash.study import events, recordings, results
from plantar_dash.study.store import Study

KIND = "thermal"
METHOD_VERSION = 3
_UNLIKE_ELONGATION = 0.92  # Below this ratio, one foot may lack enough to shift its regions.
_UNLIKE_LENGTH = 0.95  # Below this ratio, one outline may take in a leg.
_FEATURES_ONLY = Unavailable("Only the features were asked for.")
# For each foot of an image: what was measured, and any doubt about its outline.
_ImageMeasures = list[tuple[SoleFeatures, SoleCurves, str | None]]


@dataclass(frozen=True)
class ThermalRequest:
    """`positive` is told from the group `against`, or from all others. `features_only` skips left against right too."""

    selection: Selection = field(default_factory=Selection)
    positive: str | None = None
    against: str | None = None
    seed: int = 0
    features_only: bool = False


@dataclass(frozen=True, eq=False)
class MeasuredSole:
    """`doubt` says why the outline may not be the sole alone. Such a foot enters no statistic and no model."""

    entry: Entry
    features: SoleFeatures
    doubt: str | None = None


@dataclass(frozen=True, eq=False)
class GroupCurves:
    group: str
    side: Side
    mean: SoleCurves


@dataclass(frozen=True)
class SoleComparison:
    """Left against right in a person's latest session that allows it.

    With a `doubt` about an outline, the sites' names mean nothing, since the outline places them.
    """

    key: str
    session: str
    flagged: list[ThermalSite]
    confirmed: list[ThermalSite]
    not_compared: list[str] = field(default_factory=list)
    doubt: str | None = None


@dataclass(frozen=True, eq=False)
class GroupClassifier:
    positive: str
    against: list[str]
    found: Classification


@dataclass(frozen=True, eq=False)
class Thermal:
    """`feet` are in order of time. Read `model`, which is stored as either `trained` or `untrained`."""

    request: ThermalRequest
    set: RecordingSet
    people: dict[str, Participant]
    feet: list[MeasuredSole]
    curves: list[GroupCurves]
    pairs: list[SoleComparison]
    left_out: list[LeftOut]
    chosen_volunteers: str | None = None
    trained: GroupClassifier | None = None
    untrained: Unavailable = _FEATURES_ONLY

    @property
    def model(self) -> GroupClassifier | Unavailable:
        return self.trained or self.untrained

    @property
    def named_groups(self) -> Groups:
        return groups_among(self.people.values(), self.chosen_volunteers)

    def group_of(self, key: str) -> str:
        return self.people[key].group or NO_GROUP

    @cached_property
    def groups(self) -> list[str]:
        names = list(self.named_groups.names)
        if any(not person.group for person in self.people.values()):
            names.append(NO_GROUP)
        return names

    @cached_property
    def latest(self) -> list[MeasuredSole]:
        """Each person once per side, by their latest outline that is not in doubt."""
        by_side = {(foot.entry.label.key, foot.features.side): foot for foot in self.feet if not foot.doubt}
        return list(by_side.values())

    def feet_in(self, group: str, side: Side | None = None) -> list[MeasuredSole]:
        own = (foot for foot in self.latest if self.group_of(foot.entry.label.key) == group)
        return [foot for foot in own if side in (None, foot.features.side)]


def thermogram_sets(study: Study) -> list[tuple[RecordingSet, int]]:
    return sets_by_size(recordings.entries(study, KINDS))


def _group_called(name: str | None, named: Groups) -> str | None:
    if not name:
        return None
    group = named.called(name)
    if not group:
        raise Refused(f"No thermogram belongs to a group “{name}”. The groups are: {', '.join(named.names) or 'none'}.")
    return group


def _compared_groups(request: ThermalRequest, named: Groups) -> tuple[str, list[str]] | Unavailable:
    """The positive group and the others."""
    groups = named.names
    positive = _group_called(request.positive, named)
    against = _group_called(request.against, named)
    if positive and positive == against:
        raise Refused("A group cannot be told from itself. Choose two different groups.")
    if len(groups) < 2:
        return Unavailable("Classification needs two groups. Add a participant sheet with a group column.")
    if not positive:
        if len(groups) > 2:
            return Unavailable(f"There are {len(groups)} groups ({listing(groups)}). Choose which to tell apart.")
        positive = next(name for name in groups if name != against)  # The patients come first.
    if against:
        return positive, [against]
    return positive, [group for group in groups if group != positive]


def select_thermograms(study: Study, request: ThermalRequest) -> Selected[ThermalRequest]:
    """The group to recognise is named here, since by default it follows staff's choice of the volunteers."""
    cohort = select(study, request.selection, KINDS)
    history = events.by_participant(study)
    entries = [amputations.with_history(entry, history.get(entry.label.key, [])) for entry in cohort.entries]
    cohort = replace(cohort, entries=entries)
    selection = replace(request.selection, set=cohort.set)
    if request.features_only:
        return Selected(ThermalRequest(selection, features_only=True), cohort)
    request = replace(request, selection=selection, against=_group_called(request.against, cohort.groups))
    compared = _compared_groups(request, cohort.groups)
    if not isinstance(compared, Unavailable):
        positive, _ = compared
        request = replace(request, positive=positive)
    return Selected(request, cohort)


def _train(result: Thermal, progress: Progress) -> GroupClassifier | Unavailable:
    compared = _compared_groups(result.request, result.named_groups)
    if isinstance(compared, Unavailable):
        return compared
    name, against = compared
    in_groups = [foot for group in (name, *against) for foot in result.feet_in(group)]
    feet = [foot for foot in in_groups if not foot.features.missing_share]
    if not feet:
        return Unavailable("Classification needs whole feet, and there are none.")
    keys, people = np.unique([foot.entry.label.key for foot in feet], return_inverse=True)
    positive = np.array([result.people[key].group == name for key in keys])
    if not enough(positive):
        sizes = f"{positive.sum()} and {(~positive).sum()}"
        return Unavailable(f"Classification needs at least {LEAST_PEOPLE} people in each group, and there are {sizes}.")
    ages = np.array([result.people[key].age_years for key in keys], dtype=float)
    found = classify([foot.features for foot in feet], people, positive, ages, result.request.seed, progress)
    return GroupClassifier(positive=name, against=against, found=found)


def _latest_comparison(key: str, latest_first: list[ThermalVisit]) -> SoleComparison | None:
    for visit in latest_first:
        if visit.doubt and not visit.flagged:
            return None  # Nor may an earlier all-clear stand in for this session.
        if visit.asymmetry and visit.asymmetry.comparable:
            return SoleComparison(
                key=key,
                session=visit.entry.label.session,
                flagged=visit.flagged,
                confirmed=visit.confirmed,
                not_compared=[] if visit.doubt else visit.asymmetry.not_compared,
                doubt=visit.doubt,
            )
    return None


def _pairs(study: Study, cohort: Cohort, progress: Progress) -> list[SoleComparison]:
    by_person = defaultdict(list)
    for entry in cohort.entries:
        by_person[entry.label.key].append(replace(entry, attached=()))  # Pictures and angiosomes need not be read.
    pairs = []
    for number, (key, entries) in enumerate(by_person.items()):
        progress(number / len(by_person), "Comparing left with right")
        found, _ = visits(study, entries)
        if pair := _latest_comparison(key, found):
            pairs.append(pair)
    return pairs


def _needs_partner(feet: list[MeasuredSole]) -> bool:
    """Whether one of a session's feet may be a stump, or take in a leg."""
    elongations = [foot.features.elongation or 1.0 for foot in feet]
    lengths_px = [foot.features.length_px for foot in feet]
    return (
        min(elongations) < _UNLIKE_ELONGATION * max(elongations)
        or min(lengths_px) < _UNLIKE_LENGTH * max(lengths_px)
        or any(foot.features.missing_share or foot.entry.marks.amputated for foot in feet)
    )


def _beside_partners(study: Study, curves: dict[MeasuredSole, SoleCurves]) -> dict[MeasuredSole, SoleCurves]:
    """Images are measured one by one. Only its partner's image shows a stump's true length, or a short leg."""
    sessions = defaultdict(list)
    for foot in curves:
        sessions[foot.entry.label.key, foot.entry.label.session].append(foot)
    found = dict(curves)
    for feet in filter(_needs_partner, sessions.values()):
        by_source = {(foot.entry.id, foot.features.side): foot for foot in feet}
        entries = {foot.entry.id: foot.entry for foot in feet}
        own_visits, _ = visits(study, list(entries.values()))
        for visit in own_visits:
            for side, entry_id in visit.sources.items():
                if visit.feet[side].missing_share or side in visit.doubts:
                    features, own_curves = measure(visit.feet[side])
                    del found[by_source[entry_id, side]]
                    found[MeasuredSole(entries[entry_id], features, visit.doubts.get(side))] = own_curves
    return found


def _mean_curves(curves: list[SoleCurves]) -> SoleCurves:
    profile_c = np.ma.masked_invalid([one.profile_c for one in curves]).mean(axis=0).filled(np.nan).round(3)
    return SoleCurves(mean_densities([one.densities for one in curves]), profile_c)


def _group_curves(result: Thermal, curves: dict[MeasuredSole, SoleCurves]) -> list[GroupCurves]:
    means = []
    for group in result.groups:
        for side in SIDES:
            if feet := result.feet_in(group, side):
                means.append(GroupCurves(group, side, _mean_curves([curves[foot] for foot in feet])))
    return means


def _in_doubt(feet: list[MeasuredSole]) -> list[LeftOut]:
    consequence = "That foot is left out of the groups' statistics and the classifier. See Temperature, Outlines."
    return [LeftOut(foot.entry, f"{foot.doubt} {consequence}") for foot in feet if foot.doubt]


def analyse_thermograms(study: Study, selected: Selected[ThermalRequest], progress: Progress) -> Thermal:
    def measure_stored(entry: Entry, _layout: Layout) -> _ImageMeasures:
        soles = amputations.marked(entry, feet_of(study, entry))
        doubts = doubts_by_side(soles)
        return [(*measure(sole), doubts.get(sole.side)) for sole in soles]

    cohort = selected.cohort
    key = fingerprint(KIND, METHOD_VERSION)
    measured = measure_each(study, cohort, key, measure_stored, _ImageMeasures, part(progress, 0, 0.3))
    if not measured.features:
        raise Refused(f"No thermogram could be analysed.{measured.example_left_out}")
    curves = {}
    for entry, image in zip(measured.cohort.entries, measured.features, strict=True):
        for features, own_curves, doubt in image:
            curves[MeasuredSole(entry, features, doubt)] = own_curves
    curves = _beside_partners(study, curves)
    feet = sorted(curves, key=lambda foot: (foot.entry.label.key, foot.entry.label.time_order))
    result = Thermal(
        request=selected.request,
        set=cohort.set,
        people=measured.cohort.people,
        feet=feet,
        curves=[],
        pairs=[],
        left_out=[*measured.left_out, *_in_doubt(feet)],
        chosen_volunteers=cohort.chosen_volunteers,
    )
    result = replace(result, curves=_group_curves(result, curves))
    if selected.request.features_only:
        return result
    model = _train(result, part(progress, 0.3, 0.8))
    result = replace(result, pairs=_pairs(study, measured.cohort, part(progress, 0.8, 1)))
    if isinstance(model, Unavailable):
        return replace(result, untrained=model)
    return replace(result, trained=model)


def load_thermal(study: Study, result_id: int) -> Thermal:
    return results.load(study, KIND, result_id, Thermal)


def model_for(entry: Entry, result: Thermal) -> GroupClassifier:
    """The result's model, if it may score this recording."""
    if isinstance(result.model, Unavailable):
        raise Refused(f"This analysis has no model. {result.model.reason}")
    if entry.set != result.set:
        raise Refused(f"It is of another kind ({entry.set}) than the model ({result.set}).")
    return result.model


def scorable(model: GroupClassifier, feet: Collection[ThermalFoot]) -> list[SoleFeatures]:
    """One person's whole feet, measured. Refused unless they are soles like those that the model has seen."""
    if doubt := doubt_about(feet):
        raise Refused(doubt)
    features = [measure(foot)[0] for foot in feet if not foot.missing_share]
    if not features:
        raise Refused(WHOLE_FEET_ONLY)
    for one in features:
        model.found.require_familiar(one)
    return features


def feet_in_files(
    study: Study, files: Iterable[tuple[str, Path]], result: Thermal, progress: Progress = silent
) -> tuple[list[list[MeasuredSole]], list[tuple[str, str]]]:
    """The feet that this model can score, by person and session, and the path and reason for all else."""

    def feet(entry: Entry, samples: Samples, _layout: Layout) -> list[MeasuredSole]:
        if isinstance(samples, Angiosome | ThermalPicture):  # The model takes the whole image alone.
            return []
        model = model_for(entry, result)
        temperature_c = samples.require(Thermogram).temperature_c.astype(float)
        upright = amputations.marked(entry, corrected_feet(temperature_c, entry))
        return [MeasuredSole(entry, features) for features in scorable(model, upright)]

    sessions = defaultdict(list)
    refused = []
    for one in measure_files(study, files, feet, progress):
        if isinstance(one.outcome, Unavailable):
            refused.append((one.path, one.outcome.reason))
            continue
        for foot in one.outcome:
            sessions[foot.entry.label.key, foot.entry.label.session].append(foot)
    return list(sessions.values()), refused

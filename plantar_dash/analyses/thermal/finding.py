"""From a study's thermograms to stored features, group curves and classifiers; and scoring new ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from plantar_dash.analyses.thermal import amputations
from plantar_dash.analyses.thermal.method.asymmetry import Site
from plantar_dash.analyses.thermal.method.classification import (
    LEAST_PEOPLE,
    WHOLE_FEET_ONLY,
    Classification,
    classify,
    enough,
)
from plantar_dash.analyses.thermal.method.density import mean_densities
from plantar_dash.analyses.thermal.method.features import Curves, FootFeatures, measure
from plantar_dash.analyses.thermal.thermograms import KINDS, feet_of
from plantar_dash.analyses.thermal.visits import visits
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
from plantar_dash.pipeline.measuring import measure_each
from plantar_dash.pipeline.progress import Progress, part, silent
from plantar_dash.pipeline.running import Selected
from plantar_dash.study import recordings, results
from plantar_dash.study.store import Study

KIND = "thermal"
METHOD_VERSION = 2
_UNLIKE_ELONGATION = 0.92  # Below this ratio, one foot may lack enough to shift its regions.


@dataclass(frozen=True)
class ThermalRequest:
    """`positive` is told from the group `against`, or from all others. `features_only` skips left against right too."""

    selection: Selection = field(default_factory=Selection)
    positive: str | None = None
    against: str | None = None
    seed: int = 0
    features_only: bool = False


@dataclass(frozen=True, eq=False)
class Foot:
    entry: Entry
    features: FootFeatures


@dataclass(frozen=True, eq=False)
class GroupCurves:
    group: str
    side: Side
    mean: Curves


@dataclass(frozen=True)
class Pair:
    """Left against right in a person's latest session that allows it."""

    key: str
    session: str
    flagged: list[Site]
    confirmed: list[Site]
    not_compared: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Model:
    positive: str
    against: list[str]
    found: Classification


@dataclass(frozen=True, eq=False)
class Thermal:
    """`feet` are in order of time. `model` is the reason where there is none."""

    request: ThermalRequest
    set: RecordingSet
    people: dict[str, Participant]
    feet: list[Foot]
    curves: list[GroupCurves]
    pairs: list[Pair]
    model: Model | str
    left_out: list[LeftOut]
    chosen_volunteers: str | None = None

    @property
    def named_groups(self) -> Groups:
        return groups_among(self.people.values(), self.chosen_volunteers)

    def group_of(self, key: str) -> str:
        return self.people[key].group or NO_GROUP

    @cached_property
    def groups(self) -> list[str]:
        return [*self.named_groups.names, *[NO_GROUP] * any(not person.group for person in self.people.values())]

    @cached_property
    def latest(self) -> list[Foot]:
        """Each person once per side."""
        return list({(foot.entry.label.key, foot.features.side): foot for foot in self.feet}.values())

    def feet_in(self, group: str, side: Side | None = None) -> list[Foot]:
        own = (foot for foot in self.latest if self.group_of(foot.entry.label.key) == group)
        return [foot for foot in own if side in (None, foot.features.side)]


def thermogram_sets(study: Study) -> list[tuple[RecordingSet, int]]:
    return sets_by_size(recordings.entries(study, KINDS))


def _compared_groups(request: ThermalRequest, named: Groups) -> tuple[str, list[str]] | str:
    """The positive group and the others, or why there are none."""
    groups = named.names

    def called(name: str | None) -> str | None:
        if name and not named.called(name):
            raise Refused(f"No thermogram belongs to a group “{name}”. The groups are: {', '.join(groups) or 'none'}.")
        return name and named.called(name)

    positive, against = called(request.positive), called(request.against)
    if positive and positive == against:
        raise Refused("A group cannot be told from itself. Choose two different groups.")
    if len(groups) < 2:
        return "Classification needs two groups. Add a participant sheet with a group column."
    if not positive:
        if len(groups) > 2:
            return f"There are {len(groups)} groups ({listing(groups)}). Choose which to tell apart."
        positive = next(name for name in groups if name != against)  # The patients come first.
    return positive, [against] if against else [group for group in groups if group != positive]


def select_thermograms(study: Study, request: ThermalRequest) -> Selected[ThermalRequest]:
    """The group to recognise is named here, since by default it follows staff's choice of the volunteers."""
    cohort = select(study, request.selection, KINDS)
    request = replace(request, selection=replace(request.selection, set=cohort.set))
    compared = _compared_groups(request, cohort.groups)
    if not request.features_only and not isinstance(compared, str):
        request = replace(request, positive=compared[0])
    return Selected(request, cohort)


def _model(result: Thermal, progress: Progress) -> Model | str:
    if isinstance(compared := _compared_groups(result.request, result.named_groups), str):
        return compared
    name, against = compared
    feet = [foot for group in (name, *against) for foot in result.feet_in(group) if not foot.features.missing_share]
    if not feet:
        return "Classification needs whole feet, and there are none."
    keys, people = np.unique([foot.entry.label.key for foot in feet], return_inverse=True)
    positive = np.array([result.people[key].group == name for key in keys])
    if not enough(positive):
        sizes = f"{positive.sum()} and {(~positive).sum()}"
        return f"Classification needs at least {LEAST_PEOPLE} people in each group, and there are {sizes}."
    ages = np.array([result.people[key].age_years for key in keys], dtype=float)
    found = classify([foot.features for foot in feet], people, positive, ages, result.request.seed, progress)
    return Model(name, against, found)


def _pairs(study: Study, cohort: Cohort, progress: Progress) -> list[Pair]:
    own, pairs = defaultdict(list), []
    for entry in cohort.entries:
        own[entry.label.key].append(replace(entry, attached=()))  # Pictures and angiosomes need not be read.
    for number, (key, entries) in enumerate(own.items()):
        progress(number / len(own), "Comparing left with right")
        for visit in visits(study, entries)[0]:
            if visit.doubt and not visit.flagged:
                break  # Nor may an earlier all-clear stand in for this session.
            if visit.asymmetry and visit.asymmetry.comparable:
                session = visit.entry.label.session
                pairs.append(Pair(key, session, visit.flagged, visit.confirmed, visit.asymmetry.not_compared))
                break
    return pairs


def _with_true_lengths(study: Study, curves: dict[Foot, Curves]) -> dict[Foot, Curves]:
    """Images are measured one by one. A stump is measured again, at the length that its partner's image shows."""
    sessions = defaultdict(list)
    for foot in curves:
        sessions[foot.entry.label.key, foot.entry.label.session].append(foot)
    found = dict(curves)
    for feet in sessions.values():
        elongations = [foot.features.elongation or 1.0 for foot in feet]
        unlike = min(elongations) < _UNLIKE_ELONGATION * max(elongations)
        if not unlike and not any(foot.features.missing_share or foot.entry.marks.amputated for foot in feet):
            continue
        by_source = {(foot.entry.id, foot.features.side): foot for foot in feet}
        entries = {foot.entry.id: foot.entry for foot in feet}
        for visit in visits(study, list(entries.values()))[0]:
            for side, entry_id in visit.sources.items():
                if visit.feet[side].missing_share:
                    features, own_curves = measure(visit.feet[side])
                    del found[by_source[entry_id, side]]
                    found[Foot(entries[entry_id], features)] = own_curves
    return found


def _mean_curves(curves: list[Curves]) -> Curves:
    profile_c = np.ma.masked_invalid([one.profile_c for one in curves]).mean(axis=0).filled(np.nan).round(3)
    return Curves(mean_densities([one.densities for one in curves]), profile_c)


def analyse_thermograms(study: Study, selected: Selected[ThermalRequest], progress: Progress) -> Thermal:
    def measure_stored(entry: Entry, _layout: Layout) -> list[tuple[FootFeatures, Curves]]:
        return [measure(foot) for foot in amputations.marked(entry, feet_of(study, entry))]

    request = selected.request
    cohort = selected.cohort
    key, kind = fingerprint(KIND, METHOD_VERSION), list[tuple[FootFeatures, Curves]]
    measured = measure_each(study, cohort, key, measure_stored, kind, part(progress, 0, 0.3))
    if not measured.features:
        raise Refused(f"No thermogram could be analysed.{measured.example_left_out}")
    images = zip(measured.cohort.entries, measured.features, strict=True)
    curves = {Foot(entry, features): own for entry, feet in images for features, own in feet}
    curves = _with_true_lengths(study, curves)
    feet = sorted(curves, key=lambda foot: (foot.entry.label.key, foot.entry.label.time_order))
    reason = "Only the features were asked for."
    result = Thermal(request, cohort.set, measured.cohort.people, feet, [], [], reason, measured.left_out)
    means = [
        GroupCurves(group, side, _mean_curves([curves[foot] for foot in own]))
        for group in result.groups
        for side in SIDES
        if (own := result.feet_in(group, side))
    ]
    result = replace(result, curves=means, chosen_volunteers=cohort.chosen_volunteers)
    if not request.features_only:
        model = _model(result, part(progress, 0.3, 0.8))
        result = replace(result, model=model, pairs=_pairs(study, measured.cohort, part(progress, 0.8, 1)))
    return result


def load_thermal(study: Study, result_id: int) -> Thermal:
    return results.load(study, KIND, result_id, Thermal)


def model_for(entry: Entry, result: Thermal) -> Model:
    """The result's model, if it may score this recording."""
    if isinstance(result.model, str):
        raise Refused(f"This analysis has no model. {result.model}")
    if entry.set != result.set:
        raise Refused(f"It is of another kind ({entry.set}) than the model ({result.set}).")
    return result.model


def scorable(model: Model, feet: Collection[ThermalFoot]) -> list[FootFeatures]:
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
) -> tuple[list[list[Foot]], list[tuple[str, str]]]:
    """The feet that this model can score, by person and session, and the path and reason for all else."""
    from plantar_dash.pipeline.describing import measure_files

    def feet(entry: Entry, samples: Samples, _layout: Layout) -> list[Foot]:
        if isinstance(samples, Angiosome | ThermalPicture):  # The model takes the whole image alone.
            return []
        model = model_for(entry, result)
        temperature_c = samples.require(Thermogram).temperature_c.astype(float)
        upright = amputations.marked(entry, corrected_feet(temperature_c, entry))
        return [Foot(entry, features) for features in scorable(model, upright)]

    found, sessions = measure_files(study, files, feet, progress), defaultdict(list)
    for foot in (foot for one in found if not isinstance(one.outcome, Unavailable) for foot in one.outcome):
        sessions[foot.entry.label.key, foot.entry.label.session].append(foot)
    return list(sessions.values()), [
        (one.path, one.outcome.reason) for one in found if isinstance(one.outcome, Unavailable)
    ]

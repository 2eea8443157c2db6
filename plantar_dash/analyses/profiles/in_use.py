"""The profiles that participants are placed against. Their list, pages and reports all ask here."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from plantar_dash.analyses.profiles.features import measure_feet
from plantar_dash.analyses.profiles.finding import KIND, NONE_RELIABLE, Profiles, load_profiles
from plantar_dash.analyses.profiles.loads import foot_with_loads
from plantar_dash.analyses.profiles.method.features import FootFeatures
from plantar_dash.analyses.profiles.method.placing import Placement, place
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry, RecordingSet
from plantar_dash.pipeline.cohort import Cohort
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.references import rests_on_withdrawn, usable_in_use, withdrawn_words
from plantar_dash.study import references, results
from plantar_dash.study.reference_sets import set_of, suits_participants
from plantar_dash.study.results import Stored
from plantar_dash.study.store import Study


def _as_measured(trial: Entry) -> object:
    return trial.id, trial.label.side, trial.marks


@dataclass(frozen=True, eq=False)
class ReferenceProfiles:
    study: Study
    stored: Stored
    result: Profiles
    is_in_use: bool

    @cached_property
    def _members(self) -> dict[frozenset[object], int | None]:
        numbered = zip(self.result.feet, self.result.shown_numbers, strict=True)
        return {frozenset(map(_as_measured, foot.trials)): number for foot, number in numbered}

    @cached_property
    def _left_out(self) -> set[object]:
        return {_as_measured(one.entry) for one in self.result.left_out}

    def _trials(self, foot: Foot) -> frozenset[object]:
        return frozenset(map(_as_measured, foot.entries)) - self._left_out

    @property
    def can_place(self) -> bool:
        return bool(self.result.yardstick.anchors)

    def has_member(self, foot: Foot) -> bool:
        """A foot that has been corrected since, or has gained or lost a trial, is not the one that was clustered."""
        return self._trials(foot) in self._members

    def number_of_member(self, foot: Foot) -> int | None:
        return self._members[self._trials(foot)]

    def placement(self, foot: Foot, features: FootFeatures) -> Placement:
        """`features` are those of its trials, pooled. A member keeps the profile that the clustering gave it.

        It is refused if it lacks what the distance compares.
        """
        rule = self.result.yardstick
        placement = place(foot_with_loads(self.study, foot, features, rule.distance, rule.load_regions), rule)
        if not self.has_member(foot):
            return placement
        number = self.number_of_member(foot)
        if number is None or number == placement.nearest:
            return replace(placement, cluster=number)
        return Placement(cluster=number, nearest=number, distance=0, runner_up=None, margin=None)

    def numbers_of(
        self, study: Study, feet: Sequence[Foot], people: dict[str, Participant]
    ) -> list[int | Unavailable | None]:
        """Each foot's profile, or None where it is unlike any. Only feet that were not clustered are measured."""
        trials = [entry for foot in feet if not self.has_member(foot) for entry in foot.entries if not entry.lost]
        cohort = Cohort(set=self.result.set, layout=self.result.layout, entries=trials, people=people)
        measured = measure_feet(study, cohort, self.result.request.preprocessing)
        by_trial = {}
        for foot, features in zip(measured.feet, measured.features, strict=True):
            with suppress(Refused):
                by_trial[foot.entries[0].id] = self.placement(foot, features).cluster

        def number_of(foot: Foot) -> int | Unavailable | None:
            if self.has_member(foot) and not all(entry.lost for entry in foot.entries):
                return self.number_of_member(foot)
            placed = (by_trial[entry.id] for entry in foot.entries if entry.id in by_trial)
            return next(placed, Unavailable("Cannot be analysed"))

        return [number_of(foot) for foot in feet]


def sets_with_profiles(study: Study) -> list[RecordingSet]:
    """The sets of recordings for which profiles are in use."""
    return [reference.set for reference in usable_in_use(study, KIND) if reference.set]


def why_none_in_use(study: Study, recording_set: RecordingSet) -> str | None:
    """A sentence, where a withdrawal or an erasure has suspended this set's profiles."""
    reference = references.in_use_for(study, KIND, recording_set)
    return withdrawn_words(study, reference, KIND) if reference else None


def _usable(study: Study, result_id: int | None, recording_set: RecordingSet) -> Stored | None:
    stored = results.get(study, KIND, result_id) if result_id else None
    if stored is None or set_of(stored.request) != recording_set or not suits_participants(stored.request):
        return None
    return None if rests_on_withdrawn(study, stored.id) else stored


def usable_analyses(study: Study, recording_set: RecordingSet) -> list[Stored]:
    """What a foot of this set can be placed against: the profiles in use, then the other saved ones."""
    saved = [*references.in_use(study, KIND), *references.latest_versions(study, KIND)]
    result_ids = dict.fromkeys(reference.result for reference in saved)
    usable = [_usable(study, result_id, recording_set) for result_id in result_ids]
    return [stored for stored in usable if stored]


def candidates(study: Study, recording_set: RecordingSet | None = None) -> Iterator[Stored]:
    """What staff could put in use, for this set or for any."""
    for stored in results.listed(study, KIND):
        fits = recording_set is None or set_of(stored.request) == recording_set
        if fits and suits_participants(stored.request) and not rests_on_withdrawn(study, stored.id):
            yield stored


def found_no_profiles(study: Study, recording_set: RecordingSet | None = None) -> Stored | None:
    """The latest analysis, if every one of the `candidates` has ended without reliable profiles."""
    latest = None
    for stored in candidates(study, recording_set):
        if not stored.summary.startswith(NONE_RELIABLE):
            return None
        latest = latest or stored
    return latest


def profiles_for(study: Study, recording_set: RecordingSet, chosen_id: int | None = None) -> ReferenceProfiles | None:
    """The analysis that was chosen, where it fits this set, or else the profiles in use."""
    reference = references.in_use_for(study, KIND, recording_set)
    in_use_id = reference.result if reference else None
    stored = _usable(study, chosen_id, recording_set) or _usable(study, in_use_id, recording_set)
    if stored is None:
        return None
    return ReferenceProfiles(study, stored, load_profiles(study, stored.id), is_in_use=stored.id == in_use_id)

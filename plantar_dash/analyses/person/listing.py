"""Everybody's profiles at once, for the list of participants: the same as each person's own page opens with."""

from collections import defaultdict
from dataclasses import dataclass, field

from plantar_dash.analyses.person.visits import foot_of, main_visit, visits
from plantar_dash.analyses.profiles.features import measure_feet, unmeasured
from plantar_dash.analyses.profiles.in_use import ReferenceProfiles, profiles_for, sets_with_profiles
from plantar_dash.model.recording import RecordingSet, Side
from plantar_dash.pipeline.cohort import Cohort
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.roster import Member
from plantar_dash.study.store import Study

# More new recordings than this would hold the page up, so they are left to a job.
MOST_MEASURED_AT_ONCE = 60
NOT_PLACED_YET = "Not placed yet"
_NOT_ANALYSABLE = "Cannot be analysed"


@dataclass
class ProfileListing:
    """`by_foot` is by participant key and side. `waiting` counts the recordings of a set that await measuring."""

    references: list[ReferenceProfiles] = field(default_factory=list)
    by_foot: dict[tuple[str, Side | None], str] = field(default_factory=dict)
    waiting: dict[RecordingSet, int] = field(default_factory=dict)


def _profile_words(reference: ReferenceProfiles, number: int | None) -> str:
    for cluster in reference.result.clusters:
        if cluster.number == number:
            return f"{cluster.number} {cluster.name}"
    return f"Unlike any {reference.result.noun}"


def _words_by_recording(
    study: Study, reference: ReferenceProfiles, feet: list[Foot], members: list[Member]
) -> dict[int, str]:
    """Every trial has its foot's words."""
    words = {entry.id: _NOT_ANALYSABLE for foot in feet for entry in foot.entries}

    def say(foot: Foot, text: str) -> None:
        words.update({entry.id: text for entry in foot.entries})

    newcomers = []
    for foot in feet:
        if all(entry.lost for entry in foot.entries):
            continue
        if reference.has_member(foot):
            say(foot, _profile_words(reference, reference.number_of_member(foot)))
        else:
            newcomers.append(foot)

    settings = reference.result.request.preprocessing
    trials = [entry for foot in newcomers for entry in foot.entries]
    put_off = {entry.id for entry in unmeasured(study, trials, settings)[MOST_MEASURED_AT_ONCE:]}
    foot_by_trial = {}
    for foot in newcomers:
        if any(entry.id in put_off for entry in foot.entries):
            say(foot, NOT_PLACED_YET)
        else:
            foot_by_trial |= {entry.id: foot for entry in foot.entries}
    cohort = Cohort(
        set=reference.result.set,
        layout=reference.result.layout,
        entries=[entry for entry in trials if entry.id in foot_by_trial],
        people={member.key: member.person for member in members},
    )
    measured = measure_feet(study, cohort, settings)
    for analysed, features in zip(measured.feet, measured.features, strict=True):
        placement = reference.placement(analysed, features)
        say(foot_by_trial[analysed.entries[0].id], _profile_words(reference, placement.cluster))
    return words


def list_profiles(study: Study, members: list[Member]) -> ProfileListing:
    profiled_sets = sets_with_profiles(study)
    feet_by_set: dict[RecordingSet, list[Foot]] = defaultdict(list)
    for member in members:
        if own_visits := visits(member):
            visit = main_visit(own_visits, profiled_sets)
            feet_by_set[visit.set] += [foot_of(entry, member.entries) for entry in visit.entries]

    listing = ProfileListing()
    for recording_set in profiled_sets:
        reference = profiles_for(study, recording_set)
        if reference is None:
            continue
        listing.references.append(reference)
        if not reference.can_place:
            continue
        feet = feet_by_set[recording_set]
        words = _words_by_recording(study, reference, feet, members)
        for foot in feet:
            listing.by_foot[foot.key, foot.side] = words[foot.entries[0].id]
        if waiting := list(words.values()).count(NOT_PLACED_YET):
            listing.waiting[recording_set] = waiting
    return listing

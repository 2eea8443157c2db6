"""Everybody's profiles at once, for the list of participants: the same as each person's own page opens with."""

from collections import defaultdict
from dataclasses import dataclass, field

from plantar_dash.analyses.person.visits import main_visit, visits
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
    """`by_foot` is by participant key and side. `waiting` counts the feet of a set that await measuring."""

    references: list[ReferenceProfiles] = field(default_factory=list)
    by_foot: dict[tuple[str, Side | None], str] = field(default_factory=dict)
    waiting: dict[RecordingSet, int] = field(default_factory=dict)


def _profile_words(reference: ReferenceProfiles, number: int | None) -> str:
    for cluster in reference.result.clusters:
        if cluster.number == number:
            return f"{cluster.number} {cluster.name}"
    return f"Unlike any {reference.result.noun}"


def _words_by_foot(
    study: Study, reference: ReferenceProfiles, feet: list[Foot], members: list[Member]
) -> dict[tuple[str, Side | None], str]:
    words = {(foot.key, foot.side): _NOT_ANALYSABLE for foot in feet}
    newcomers = []
    for foot in feet:
        if all(entry.lost for entry in foot.entries):
            continue
        if reference.has_member(foot):
            words[foot.key, foot.side] = _profile_words(reference, reference.number_of_member(foot))
        else:
            newcomers += foot.entries

    settings = reference.result.request.preprocessing
    for entry in unmeasured(study, newcomers, settings)[MOST_MEASURED_AT_ONCE:]:
        words[entry.label.key, entry.label.side] = NOT_PLACED_YET
    cohort = Cohort(
        set=reference.result.set,
        layout=reference.result.layout,
        entries=[entry for entry in newcomers if words[entry.label.key, entry.label.side] != NOT_PLACED_YET],
        people={member.key: member.person for member in members},
    )
    measured = measure_feet(study, cohort, settings)
    for foot, features in zip(measured.feet, measured.features, strict=True):
        words[foot.key, foot.side] = _profile_words(reference, reference.placement(foot, features).cluster)
    return words


def list_profiles(study: Study, members: list[Member]) -> ProfileListing:
    profiled_sets = sets_with_profiles(study)
    feet_by_set: dict[RecordingSet, list[Foot]] = defaultdict(list)
    for member in members:
        if own_visits := visits(member):
            visit = main_visit(own_visits, profiled_sets)
            feet_by_set[visit.set] += visit.feet

    listing = ProfileListing()
    for recording_set in profiled_sets:
        reference = profiles_for(study, recording_set)
        if reference is None:
            continue
        listing.references.append(reference)
        if not reference.can_place:
            continue
        words = _words_by_foot(study, reference, feet_by_set[recording_set], members)
        listing.by_foot |= words
        if waiting := list(words.values()).count(NOT_PLACED_YET):
            listing.waiting[recording_set] = waiting
    return listing

"""Everybody's profiles at once, for the list of participants: the same as each person's own page opens with."""

from collections import defaultdict
from dataclasses import dataclass, field

from plantar_dash.analyses.person.visits import main_visit, visits
from plantar_dash.analyses.profiles.features import unmeasured
from plantar_dash.analyses.profiles.in_use import ReferenceProfiles, profiles_for, sets_with_profiles
from plantar_dash.model.errors import Unavailable
from plantar_dash.model.recording import RecordingSet, Side
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.roster import Member
from plantar_dash.study.store import Study

# More new recordings than this would hold the page up, so they are left to a job.
MOST_MEASURED_AT_ONCE = 60
NOT_PLACED_YET = "Not placed yet"


@dataclass
class ProfileListing:
    """`by_foot` is by participant key and side. `waiting` counts the feet of a set that await measuring."""

    references: list[ReferenceProfiles] = field(default_factory=list)
    by_foot: dict[tuple[str, Side | None], str] = field(default_factory=dict)
    waiting: dict[RecordingSet, int] = field(default_factory=dict)


def _profile_words(reference: ReferenceProfiles, number: int | Unavailable | None) -> str:
    if isinstance(number, Unavailable):
        return number.reason
    for cluster in reference.result.clusters:
        if cluster.number == number:
            return f"{cluster.number} {cluster.name}"
    return f"Unlike any {reference.result.noun}"


def _words_by_foot(
    study: Study, reference: ReferenceProfiles, feet: list[Foot], members: list[Member]
) -> dict[tuple[str, Side | None], str]:
    newcomers = [entry for foot in feet if not reference.has_member(foot) for entry in foot.entries if not entry.lost]
    too_many = unmeasured(study, newcomers, reference.result.request.preprocessing)[MOST_MEASURED_AT_ONCE:]
    words = {(entry.label.key, entry.label.side): NOT_PLACED_YET for entry in too_many}
    placed = [foot for foot in feet if (foot.key, foot.side) not in words]
    numbers = reference.numbers_of(study, placed, {member.key: member.person for member in members})
    for foot, number in zip(placed, numbers, strict=True):
        words[foot.key, foot.side] = _profile_words(reference, number)
    return words


def _kept_words(
    study: Study, reference: ReferenceProfiles, feet: list[Foot], members: list[Member]
) -> dict[tuple[str, Side | None], str]:
    """As `_words_by_foot`. A foot is placed again only when its person's data have changed."""
    by_place = {(foot.key, foot.side): foot for foot in feet}
    by_key = {member.key: member for member in members}

    def placed(places: list[tuple[str, Side | None]]) -> dict[tuple[str, Side | None], str]:
        words = _words_by_foot(study, reference, [by_place[place] for place in places], members)
        return {place: own for place, own in words.items() if own != NOT_PLACED_YET}

    inputs = {place: (reference.stored.id, by_key[foot.key], foot) for place, foot in by_place.items()}
    known = study.kept.each_at_once(("profiles of feet", reference.result.set), inputs, placed)
    return {place: known.get(place, NOT_PLACED_YET) for place in by_place}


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
        words = _kept_words(study, reference, feet_by_set[recording_set], members)
        listing.by_foot |= words
        if waiting := list(words.values()).count(NOT_PLACED_YET):
            listing.waiting[recording_set] = waiting
    return listing

"""A foot whose profile has changed, or that has none of the profiles in use."""

from collections import defaultdict
from collections.abc import Sequence

from plantar_dash.analyses.findings.kinds import Check, Evidence, Finding, foot_words
from plantar_dash.analyses.person.visits import Visit, is_earlier, visits
from plantar_dash.analyses.profiles.documents.sentences import is_unreliable
from plantar_dash.analyses.profiles.in_use import ReferenceProfiles, profiles_for, sets_with_profiles
from plantar_dash.model.errors import Unavailable
from plantar_dash.model.recording import Side
from plantar_dash.pipeline.feet import Foot
from plantar_dash.pipeline.roster import Member
from plantar_dash.study.store import Study

_Session = tuple[Visit, Foot]


def _last_two(own: list[Visit]) -> list[list[_Session]]:
    """For each foot its latest session, and then the one before if there is one."""
    by_side: dict[Side | None, list[_Session]] = defaultdict(list)
    for visit in reversed(own):
        for foot in visit.feet:
            by_side[foot.side].append((visit, foot))
    found = []
    for side, (latest, *others) in by_side.items():
        earlier = [session for session in others if side and is_earlier(session[0], latest[0])]
        found.append([latest, *earlier[:1]])
    return found


def _name(reference: ReferenceProfiles, number: int | None) -> str:
    for cluster in reference.result.profiles:
        if cluster.number == number:
            return f"profile {number} ({cluster.name})"
    return "unlike any profile"


def _judge(
    reference: ReferenceProfiles, sessions: list[_Session], numbers: list[int | Unavailable | None], result: Check
) -> None:
    visit, foot = sessions[0]
    now, *earlier = numbers
    subject = f"The {foot_words(foot.side)}"
    if isinstance(now, Unavailable):
        result.gaps.append(f"{subject} could not be placed among the profiles.")
        return
    result.was_judged = True
    changed_from = [number for number in earlier if number != now and not isinstance(number, Unavailable)]
    if now is None:
        words = f"{subject} is unlike any profile in use."
        words += "".join(f" Before, it had {_name(reference, number)}." for number in changed_from)
        evidence = Evidence("/participants/person", {"visit": visit.key})
        result.findings.append(Finding("unknown profile", foot.side, words, evidence, foot.date))
    elif changed_from:
        words = f"{subject} changed from {_name(reference, changed_from[0])} to {_name(reference, now)}."
        evidence = Evidence("/participants/person/follow-up", {"before": sessions[1][0].key, "after": visit.key})
        result.findings.append(Finding("changed profile", foot.side, words, evidence, foot.date))


def check_each(study: Study, members: Sequence[Member]) -> list[Check]:
    """Profiles that are not reliable raise nothing: a change between them may mean nothing."""
    results = {member.key: Check() for member in members}
    every_visit = [visits(member) for member in members]
    for recording_set in sets_with_profiles(study):
        reference = profiles_for(study, recording_set)
        if not (reference and reference.can_place and reference.result.profiles) or is_unreliable(reference.result):
            continue
        histories = []
        for own in every_visit:
            histories += _last_two([visit for visit in own if visit.set == recording_set])
        feet = [foot for sessions in histories for _, foot in sessions]
        numbers = iter(reference.numbers_of(study, feet, {member.key: member.person for member in members}))
        for sessions in histories:
            _, foot = sessions[0]
            _judge(reference, sessions, [next(numbers) for _ in sessions], results[foot.key])
    return list(results.values())

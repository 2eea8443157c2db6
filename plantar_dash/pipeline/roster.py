"""Everyone in the study, with their recordings."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, TypeVar

from plantar_dash.model.errors import Refused
from plantar_dash.model.mentions import Mentions
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry, Kind
from plantar_dash.model.wording import natural_order
from plantar_dash.study import erasure, lines, participants
from plantar_dash.study.store import Study

T = TypeVar("T")


@dataclass(frozen=True)
class Member:
    """`handle` stands for the person in addresses, which browsers and proxies keep, so that the ID never does."""

    key: str
    handle: str
    person: Participant
    recordings: list[Entry]
    worked_out: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def of_kind(self, kind: Kind) -> list[Entry]:
        return [entry for entry in self.recordings if entry.kind == kind]

    @cached_property
    def entries(self) -> list[Entry]:
        """The recordings of pressure."""
        return self.of_kind("pressure")


def once_per_member(work: Callable[[Member], T]) -> Callable[[Member], T]:
    """For what depends on the member alone. A member outlasts every change that does not concern them."""

    @wraps(work)
    def kept(member: Member) -> T:
        if work not in member.worked_out:
            member.worked_out[work] = work(member)
        return member.worked_out[work]

    return kept


def handles(study: Study) -> Callable[[str], str]:
    """From a participant's key to their handle."""
    disguise = erasure.disguise(study)
    return lambda key: disguise(f"address of {key}")[:12]


def roster(study: Study) -> list[Member]:
    return list(study.until_changed("roster", lambda: _members(study)))


def _member(key: str, handle: str, person: Participant, own: list[Entry]) -> Member:
    return Member(key, handle, person, [entry for entry in own if entry.kind != "thermogram part"])


def _members(study: Study) -> list[Member]:
    handle = handles(study)
    people = participants.everyone(study)
    own = lines.by_person(study)
    # Entries that differ only in their named folders count as equal.
    inputs = {key: (people[key], own.get(key), [one.named_folders for one in own.get(key, ())]) for key in people}
    members = study.kept.each("roster", inputs, lambda key: _member(key, handle(key), people[key], own.get(key, [])))
    return [members[key] for key in sorted(members, key=natural_order)]


def recorded_members(study: Study, keys: Iterable[str]) -> list[Member]:
    """Those of these few who have recordings, without reading everybody's."""
    handle = handles(study)
    own = {key: lines.of_person(study, key) for key in keys}
    people = participants.recorded_among_all(study, [entry for entries in own.values() for entry in entries])
    return [_member(key, handle(key), person, own[key]) for key, person in people.items()]


def without_others(study: Study, member: Member) -> Callable[[str], str]:
    """Takes everybody else's ID out of what staff wrote, for a file that is about this member alone."""
    others = Mentions({other.person.id for other in roster(study) if other.key != member.key}, [member.person.id])
    return lambda text: others.replace(text, "another participant")


def member_at(study: Study, handle: str, also: Iterable[Member] = ()) -> Member:
    if found := next((member for member in (*roster(study), *also) if member.handle == handle), None):
        return found
    raise Refused("This participant is no longer in the study. Choose another under Participants.")


def member_called(study: Study, participant: str, also: Iterable[Member] = ()) -> Member:
    key = participant_key(participant.strip())
    if found := next((member for member in (*roster(study), *also) if member.key == key), None):
        return found
    raise Refused(f"The study has no participant “{participant}”. Check the ID.")

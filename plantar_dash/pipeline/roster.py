"""Everyone in the study, with their recordings."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from plantar_dash.model.errors import Refused
from plantar_dash.model.mentions import Mentions
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry, Kind
from plantar_dash.model.wording import natural_order
from plantar_dash.study import erasure, participants, recordings
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Member:
    """`handle` stands for the person in addresses, which browsers and proxies keep, so that the ID never does."""

    key: str
    handle: str
    person: Participant
    recordings: list[Entry]

    def of_kind(self, kind: Kind) -> list[Entry]:
        return [entry for entry in self.recordings if entry.kind == kind]

    @property
    def entries(self) -> list[Entry]:
        """The recordings of pressure."""
        return self.of_kind("pressure")


def handles(study: Study) -> Callable[[str], str]:
    """From a participant's key to their handle."""
    disguise = erasure.disguise(study)
    return lambda key: disguise(f"address of {key}")[:12]


def roster(study: Study) -> list[Member]:
    return list(study.until_changed("roster", lambda: _members(study)))


def _members(study: Study) -> list[Member]:
    own = defaultdict(list)
    handle = handles(study)
    for entry in recordings.entries(study, None):
        if entry.kind != "thermogram part":
            own[entry.label.key].append(entry)
    people = participants.everyone(study)
    return [Member(key, handle(key), people[key], own[key]) for key in sorted(people, key=natural_order)]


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

"""Two people whose recordings were filed under each other's IDs. One correction gives each their own."""

from dataclasses import dataclass

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.pipeline import correcting
from plantar_dash.study import corrections, recordings
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Swap:
    """Between the person of one recording and the `other`.

    That recording's session changes places with `other_session`. With None, all their sessions do.
    Unless it is of `every_kind`, only recordings of that one's kind move.
    """

    entry_id: int
    other: str
    other_session: str | None = None
    every_kind: bool = True


def _of_person(study: Study, participant: str, session: str | None, kind: str | None) -> list[Entry]:
    """A thermogram's parts follow it by themselves."""
    own = [entry for entry in recordings.of_participant(study, participant) if entry.kind != "thermogram part"]
    return [entry for entry in own if session in (None, entry.label.session) and kind in (None, entry.kind)]


def both_sides(study: Study, swap: Swap) -> tuple[list[Entry], list[Entry]]:
    """The recordings that would go to the other person, and those that would come from them."""
    entry = correcting.require_entry(study, swap.entry_id)
    kind = None if swap.every_kind else entry.kind
    session = None if swap.other_session is None else entry.label.session
    coming = _of_person(study, swap.other, swap.other_session, kind)
    if not coming:
        raise Refused("That person has no such recordings to swap. To move this one alone, change its participant.")
    if coming[0].label.key == entry.label.key:
        raise Refused("Choose another person than this recording's own.")
    return _of_person(study, entry.label.participant, session, kind), coming


def swap_people(study: Study, swap: Swap, reason: str = "", seen: str | None = None) -> None:
    """Details, sites, events and notes stay with their IDs. `seen` is the user's `version_of` the recording."""
    with study.transaction():
        correcting.require_unchanged(correcting.require_entry(study, swap.entry_id), seen)
        going, coming = both_sides(study, swap)
        own = going[0].label
        other = coming[0].label
        changes: dict[int, dict[str, str]] = {}
        for entries, place in ((going, other), (coming, own)):
            fields = {"participant": place.participant}
            if swap.other_session not in (None, own.session):
                fields["session"] = place.session
            changes |= {entry.id: fields for entry in entries}
        sessions = "all sessions" if swap.other_session is None else f"session {own.session}"
        words = (
            f"{own.participant}, {sessions}: participant from {own.participant} to {other.participant} "
            f"and the reverse, in {count(len(changes), 'recording')}"
        )
        corrections.apply(study, corrections.RECORDING, changes, subject=own.participant, words=words, reason=reason)
        for participant in (own.participant, other.participant):
            moved = [entry for entry in recordings.of_participant(study, participant) if entry.id in changes]
            correcting.require_free_places(study, moved)

"""Whether a foot had had an ulcer when it was recorded. Every analysis that asks this asks here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from plantar_dash.model.clinic import Event
from plantar_dash.model.mapping import SHEET_ROLES
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Side
from plantar_dash.model.visits import by_heading, visit_heading
from plantar_dash.model.yes_no import YES, answer_in
from plantar_dash.readers.foot_words import has_foot_words, is_only_a_side, places_in
from plantar_dash.study import events, lines, sites
from plantar_dash.study.store import Study


def is_after(event: Event, day: str | None) -> bool:
    """Only where the dates leave no doubt."""
    return bool(day and event.date and event.date > day[: len(event.date)])


def ulcer_records(study: Study) -> dict[str, list[Event]]:
    """By key. A site that was marked without an event counts as an undated ulcer."""
    found = {key: [one for one in own if one.kind == "ulcer"] for key, own in events.by_participant(study).items()}
    for key, own in sites.by_participant(study).items():
        marked = [site for site in own if site.kind == "ulcer" and not site.event_id]
        found.setdefault(key, []).extend(Event(0, key, "ulcer", None, site.side) for site in marked)
    return found


def sides_stated(history: str | None) -> set[Side]:
    """Those that an answer such as "left hallux, 2019" names. It is empty if any of its places lacks a side."""
    places = places_in(history) if history and answer_in(history) else []
    has_bare_side = any(map(is_only_a_side, places))  # As in "hallux, left".
    if not has_bare_side and any(has_foot_words(place.text) and not place.sides for place in places):
        return set()
    return {side for place in places for side in place.sides}


def had_ulcer(
    side: Side | None, day: str | None, ulcers: Sequence[Event], stated: bool | None, history: str | None = None
) -> bool | None:
    """Of that foot where the sides are known, and otherwise of the person. A later ulcer is no history.

    `stated` is the sheet's answer, which counts where no earlier ulcer is recorded. `history` is that answer in the
    sheet's own words, which may name a side.
    """
    sides = {ulcer.side for ulcer in ulcers if not is_after(ulcer, day)} | sides_stated(history)
    if not sides:
        return stated
    return side in sides or side is None or None in sides


def recorded_history(study: Study) -> dict[str, set[str]]:
    """The keys of those who had an ulcer or an amputation by their first recording, by the detail that it answers."""
    people = lines.by_person(study)

    def first_day(key: str) -> str | None:
        return min((entry.label.date for entry in people.get(key, ()) if entry.label.date), default=None)

    def keys_of(records: Mapping[str, Sequence[Event]], kind: str) -> set[str]:
        return {
            key
            for key, own in records.items()
            if any(one.kind == kind and not is_after(one, first_day(key)) for one in own)
        }

    return {
        "ulcer_history": keys_of(ulcer_records(study), "ulcer"),
        "amputation": keys_of(events.by_participant(study), "amputation"),
    }


def _with_yes(person: Participant, detail: str) -> Participant:
    """At every visit. A sheet's own words for yes are kept, since they may name the side."""
    heading = SHEET_ROLES[detail]
    at_visits = {visit_heading(visit, heading): text for visit, text in by_heading(person)[heading].items()}
    other = person.other | {name: YES for name, text in at_visits.items() if not answer_in(text)}
    stated = getattr(person, detail)
    answer: dict[str, Any] = {detail: stated if answer_in(stated) else YES}
    return replace(person, **answer, other=other)


def with_recorded_history(study: Study, people: Mapping[str, Participant]) -> dict[str, Participant]:
    """What staff recorded outranks a sheet's answer."""
    known = dict(people)
    for detail, keys in study.until_changed("recorded history", lambda: recorded_history(study)).items():
        known |= {key: _with_yes(known[key], detail) for key in keys & known.keys()}
    return known

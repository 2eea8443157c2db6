"""A participant's dated ulcers, amputations and reviews."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from plantar_dash.model.clinic import EXTENTS, Event
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES
from plantar_dash.model.regions import REGIONS
from plantar_dash.study import audit, belongings, dates
from plantar_dash.study.store import Study

LONGEST_NOTE = 300


def _latest_first(own: list[Event]) -> list[Event]:
    return sorted(own, key=lambda event: (event.date or "", event.id), reverse=True)


def by_participant(study: Study) -> dict[str, list[Event]]:
    """By key, latest first. People without events are left out."""
    found = study.until_changed("events", lambda: belongings.by_participant(study, "events", Event))
    return {key: _latest_first(own) for key, own in found.items()}


def of_participant(study: Study, key: str) -> list[Event]:
    """Latest first."""
    return _latest_first(belongings.of_participant(study, "events", Event, key))


def _check(study: Study, event: Event) -> None:
    if event.date:
        dates.require_possible(study, event.key, event.date)
    if event.kind == "review" and not event.has_day:
        raise Refused("A review needs its day, such as 2025-03-31.")
    if event.kind == "amputation" and (event.side is None or event.extent not in EXTENTS):
        raise Refused("Choose the foot, and what was amputated.")
    if event.side not in (*SIDES, None) or event.region not in (*REGIONS, None):
        raise Refused("Choose the foot and the region from the lists.")
    if len(event.note) > LONGEST_NOTE:
        raise Refused(f"The note can have up to {LONGEST_NOTE} characters. Shorten it.")


def add(study: Study, event: Event) -> Event:
    """Returns it with its id. One that is there already, as after a double click, is not recorded again."""
    _check(study, event)
    with study.transaction():
        for known in of_participant(study, event.key):
            if known == replace(event, id=known.id):
                return known
        event_id = belongings.insert(study, "events", event)
        audit.record(study, "history", "Recorded an event", [event.key])
    return replace(event, id=event_id)


def delete(study: Study, event_id: int) -> None:
    with study.transaction():
        if key := belongings.delete(study, "events", event_id):
            audit.record(study, "history", "Deleted an event", [key])


def _says_no_more(event: Event, other: Event) -> bool:
    """Whether `other` may be the same ulcer, with all that `event` says of it."""
    return (
        event.side in (None, other.side)
        and event.region in (None, other.region)
        and (other.date or "").startswith(event.date or "")
    )


def _is_listed_again(listed: Event, known: Event) -> bool:
    """A listed ulcer's note has a place that is no region, which is not just any place."""
    return _says_no_more(listed, known) and listed.note in ("", known.note)


def _is_completed_by(known: Event, listed: Event) -> bool:
    may_be_elsewhere = known.region is None and known.note and known.date != listed.date
    return _says_no_more(known, listed) and not may_be_elsewhere


def _merge_own(study: Study, listed: list[Event], known: list[Event]) -> int:
    """Each known ulcer answers for one that is listed. Those that agree most are matched first."""
    new = []
    for event in sorted(listed, key=lambda one: -one.detail):
        if same := [other for other in known if _is_listed_again(event, other)]:
            known.remove(min(same, key=lambda other: other.detail))
        else:
            new.append(event)
    for event in new:
        vaguer = next((other for other in known if _is_completed_by(other, event)), None)
        if vaguer:
            known.remove(vaguer)
            belongings.delete(study, "events", vaguer.id)
        belongings.insert(study, "events", replace(event, note=vaguer.note or event.note) if vaguer else event)
    return len(new)


def merge(study: Study, listed: Sequence[Event]) -> int:
    """A sheet's ulcers. Returns how many are new or now more complete; none is recorded twice, and none is lost."""
    if not listed:
        return 0
    known = by_participant(study)
    recorded_keys = belongings.recorded_keys(study)
    changed = 0
    for key, own in groupby(sorted(dict.fromkeys(listed), key=lambda event: event.key), key=lambda event: event.key):
        ulcers = [event for event in known.get(recorded_keys.get(key, key), []) if event.kind == "ulcer"]
        changed += _merge_own(study, list(own), ulcers)
    return changed

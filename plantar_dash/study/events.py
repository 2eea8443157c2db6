"""A participant's dated ulcers, amputations and reviews."""

from dataclasses import replace

from plantar_dash.model.clinic import Event
from plantar_dash.study import audit, belongings
from plantar_dash.study.store import Study


def _read(study: Study) -> dict[str, list[Event]]:
    found = belongings.by_participant(study, "events", Event)
    for own in found.values():
        own.sort(key=lambda event: (event.date or "", event.id), reverse=True)
    return found


def by_participant(study: Study) -> dict[str, list[Event]]:
    """By key, latest first. People without events are left out."""
    return dict(study.until_changed("events", lambda: _read(study)))


def of_participant(study: Study, key: str) -> list[Event]:
    """Latest first."""
    return list(by_participant(study).get(key, []))


def add(study: Study, event: Event) -> Event:
    """Returns it with its id."""
    with study.transaction():
        event_id = belongings.insert(study, "events", event)
        audit.record(study, "history", "Recorded an event", [event.key])
    return replace(event, id=event_id)


def delete(study: Study, event_id: int) -> None:
    with study.transaction():
        if key := belongings.delete(study, "events", event_id):
            audit.record(study, "history", "Deleted an event", [key])

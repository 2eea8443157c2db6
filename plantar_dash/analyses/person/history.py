"""What is said of a person's risk, sites and events."""

from collections.abc import Sequence

from plantar_dash.model.clinic import Event, Site, place_words, plain_place
from plantar_dash.model.participant import Participant
from plantar_dash.model.wording import count, date_words, listing
from plantar_dash.model.yes_no import answer_in
from plantar_dash.pipeline.roster import Member
from plantar_dash.present.document import Fact
from plantar_dash.study import events, sites
from plantar_dash.study.store import Study

_NOT_RECORDED = "not recorded"
_HIGHEST_RISK = 3
_MOST_IN_HEADLINE = 6
_MOST_IN_FACT = 3


def _where(event: Event) -> str:
    if event.extent:
        return f"{event.side} {event.extent}"
    if event.region:
        return place_words(event.side, event.region) + ("" if event.side else " (side not known)")
    return f"{event.side} foot" if event.side else "place not known"


def event_words(event: Event) -> str:
    return "review" if event.kind == "review" else f"{event.kind}, {_where(event)}"


def _some(places: Sequence[str], most: int) -> str:
    named = list(dict.fromkeys(places))
    if len(named) > most:
        named[most - 1 :] = [count(len(named) - most + 1, "more place")]
    return listing(named)


def headline(own: Sequence[Site]) -> str:
    if not own:
        return "No site is marked on these feet."
    first = own[0]
    others = [site.where for site in own if site.where != first.where]
    return f"Watch the {_some([plain_place(first.side, first.region), *others], _MOST_IN_HEADLINE)}."


def details(person: Participant, own_sites: Sequence[Site], own_events: Sequence[Event]) -> list[str]:
    """What follows the headline: the ulcers that mark no site, and the last review."""
    sentences = ["A site shows on the pictures of that foot, and every fitting checks it."]
    unplaced = [event for event in own_events if event.kind == "ulcer" and event.site is None]
    if unplaced:
        sentences.append(
            f"The side or region of {count(len(unplaced), 'ulcer')} is missing, so no site is marked there."
        )
    elif answer_in(person.ulcer_history) and not any(site.kind == "ulcer" for site in own_sites):
        sentences.append("The details give an ulcer history, but not its place.")
    if review := next((event for event in own_events if event.kind == "review"), None):
        sentences.append(f"The last review was on {date_words(review.date)}.")
    return sentences


def _history_fact(stated: str | None, recorded: Sequence[str], meaning: str) -> Fact:
    """`stated` is from the sheet or the details. What is `recorded` in the history outranks a "no" there."""
    if not recorded:
        is_possible = stated and answer_in(stated) is not False
        return Fact(stated or _NOT_RECORDED, meaning, "warning" if is_possible else "neutral")
    value = stated if stated and answer_in(stated) else "yes"
    return Fact(value, f"{meaning}: {_some(recorded, _MOST_IN_FACT)}", "warning")


def _risk_fact(risk: int | None, *, has_history: bool) -> Fact:
    """The category is the clinician's to set, so one that the history calls into question is only pointed out."""
    meaning = "Risk category (IWGDF 0–3)"
    if risk is None:
        return Fact(_NOT_RECORDED, meaning)
    if has_history and risk < _HIGHEST_RISK:
        return Fact(str(risk), "Risk category: check it against the history", "warning")
    return Fact(str(risk), meaning, "warning" if risk >= 2 else "neutral")


def risk_facts(study: Study, member: Member) -> list[Fact]:
    person = member.person
    own_events = events.of_participant(study, member.key)
    ulcers = [site.where for site in sites.of_participant(study, member.key) if site.kind == "ulcer"]
    ulcers += [_where(event) for event in own_events if event.kind == "ulcer" and event.site is None]
    amputations = [_where(event) for event in own_events if event.kind == "amputation"]
    body: list[str] = [person.sex] if person.sex else []
    if person.age_years is not None:
        body.append(f"{person.age_years:g} years")
    if person.weight_kg is not None:
        body.append(f"{person.weight_kg:g} kg")
    return [
        _risk_fact(person.risk_category, has_history=bool(ulcers or amputations)),
        _history_fact(person.ulcer_history, ulcers, "Ulcer history"),
        _history_fact(person.amputation, amputations, "Amputation"),
        Fact(person.group or "no group", ", ".join(body)),
    ]

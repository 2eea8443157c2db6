"""Each person's first and latest session."""

from collections import defaultdict
from collections.abc import Iterable

from plantar_dash.model.chronology import is_earlier
from plantar_dash.model.recording import Entry


def _is_usable(entry: Entry) -> bool:
    return not (entry.marks.excluded or entry.quality.unusable)


def _sessions(entries: list[Entry]) -> list[list[Entry]]:
    """Of one person. One name on two days is two sessions; an undated recording joins its session's only day."""
    days = defaultdict(set)
    for entry in entries:
        if entry.label.date:
            days[entry.label.session.casefold()].add(entry.label.date)
    sessions = defaultdict(list)
    for entry in entries:
        name = entry.label.session.casefold()
        only_day = min(days[name]) if len(days[name]) == 1 else None
        sessions[name, entry.label.date or only_day].append(entry)
    return list(sessions.values())


def _comes_before(session: list[Entry], other: list[Entry]) -> bool:
    answers = {is_earlier(one.label, another.label) for one in session for another in other}
    return answers - {None} == {True}


def _outermost(sessions: list[list[Entry]], *, first: bool) -> list[Entry] | None:
    for session in sessions:
        pairs = ((session, other) if first else (other, session) for other in sessions if other is not session)
        if all(_comes_before(*pair) for pair in pairs):
            return session
    return None


def _outermost_of(own: list[Entry], *, first: bool) -> list[Entry] | None:
    """Of one person. Where all are dated and can be analysed, a day with one session settles it quickly."""
    if all(entry.label.date and _is_usable(entry) for entry in own):
        day = (min if first else max)(entry.label.date or "" for entry in own)
        that_day = [entry for entry in own if entry.label.date == day]
        if len({entry.label.session for entry in that_day}) == 1:
            return that_day
    sessions = _sessions(own)
    usable = [one for one in sessions if any(map(_is_usable, one))]
    return _outermost(usable or sessions, first=first)


def outermost_sessions(entries: Iterable[Entry], *, first: bool) -> tuple[list[Entry], list[Entry]]:
    """The recordings of each person's first or latest session in each set; and those whose order nothing tells.

    A session in which nothing can be analysed is passed over, if the person has another.
    """
    by_person = defaultdict(list)
    for entry in entries:
        by_person[entry.label.key, entry.set].append(entry)
    chosen, unordered = [], []
    for own in by_person.values():
        if session := _outermost_of(own, first=first):
            chosen += session
        else:
            unordered += own
    return chosen, unordered

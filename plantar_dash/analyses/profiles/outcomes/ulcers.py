"""Whether a foot had had an ulcer when it was recorded, and how long it then stayed free of one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from plantar_dash.model.clinic import WHOLE_FOOT, Event
from plantar_dash.model.recording import Side


def _is_after(event: Event, day: str | None) -> bool:
    """Only where the dates leave no doubt."""
    return bool(day and event.date and event.date > day[: len(event.date)])


def had_ulcer(
    side: Side | None, day: str | None, own: Sequence[Event], marked: Sequence[Side], stated: bool | None
) -> bool | None:
    """Of that foot where the ulcers' sides are known, and otherwise of the person. A later ulcer is no history.

    `marked` are the sides with the site of an undated previous ulcer, and `stated` is the sheet's answer.
    """
    sides = {*marked, *(event.side for event in own if event.kind == "ulcer" and not _is_after(event, day))}
    if not sides:
        return stated
    return side in sides or side is None or None in sides


@dataclass(frozen=True)
class UlcerTime:
    """`days` run to the first ulcer or, without one, to the end of follow-up."""

    days: int
    has_ulcer: bool


def _day_of(event: Event) -> date | None:
    """The middle of a month stands for it. A year alone is too rough."""
    if event.date is None or "-" not in event.date:
        return None
    return date.fromisoformat(event.date if event.has_day else f"{event.date}-15")


def time_to_ulcer(
    side: Side, recorded: date, own: Sequence[Event], visits: Iterable[date], today: date
) -> UlcerTime | None:
    """None where the foot was not seen again, or where its next ulcer's side or date is unclear."""
    day = recorded.isoformat()
    later = [event for event in own if not event.had_happened_by(day)]
    ulcers = [event for event in later if event.kind == "ulcer" and event.side in (side, None)]
    if ulcers:
        first = min(ulcers, key=lambda event: (event.date or "", event.side is None))
        end = _day_of(first) if first.side and _is_after(first, day) else None
    else:
        contacts = [one for one in (*visits, *map(_day_of, later)) if one and one <= today]
        losses = [_day_of(event) for event in later if event.extent == WHOLE_FOOT and event.side == side]
        end = min([max(contacts, default=recorded), *filter(None, losses)])
    return UlcerTime((end - recorded).days, bool(ulcers)) if end and end > recorded else None

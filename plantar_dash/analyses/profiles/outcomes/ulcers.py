"""How long a foot stayed free of an ulcer after it was recorded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from plantar_dash.model.clinic import WHOLE_FOOT, Event
from plantar_dash.model.recording import Side
from plantar_dash.pipeline.ulcer_history import is_after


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
        end = _day_of(first) if first.side and is_after(first, day) else None
    else:
        contacts = [one for one in (*visits, *map(_day_of, later)) if one and one <= today]
        losses = [_day_of(event) for event in later if event.extent == WHOLE_FOOT and event.side == side]
        end = min([max(contacts, default=recorded), *filter(None, losses)])
    return UlcerTime((end - recorded).days, bool(ulcers)) if end and end > recorded else None

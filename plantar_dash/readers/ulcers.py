"""The columns of a participant sheet that list previous ulcers: their side, site and date."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from plantar_dash.model.clinic import Event, why_impossible
from plantar_dash.model.identifying import is_plain
from plantar_dash.model.recording import Side
from plantar_dash.model.wording import listing
from plantar_dash.readers import times
from plantar_dash.readers.foot_words import FootPlace, has_foot_words, is_only_a_side, places_in
from plantar_dash.readers.headers import HeadedTable, aliases
from plantar_dash.readers.numbers import MISSING
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

ROLE_START = "ulcer "

_PARTS = aliases(
    {
        "side": "side foot laterality seite fuss",
        "site": "site sites location localisation localization place region lokalisation stelle ort",
        "date": "date dates year datum jahr",
    }
)
_ULCER = re.compile(r"(?:previous|prior|past)?(?:ulcer|ulkus|ulcus)|of|des")
_NO_ULCER = {*MISSING, "no", "nein", "keine", "kein", "0", "false"}
_MONTH_FORMATS = ("%Y-%m", "%Y/%m", "%m/%Y", "%m.%Y", "%m-%Y", "%b %Y", "%B %Y", "%b-%Y")
# The general parser would turn the slip 2025-13-01 into 13 January.
_DAY_FORMATS = {r"\d{4}-\d+-\d+": "%Y-%m-%d", r"\d+\.\d+\.\d{4}": "%d.%m.%Y"}
_BETWEEN_DATES = re.compile(r"[;+&|\n]|\b(?:and|und)\b|(?<=\d{4}),", re.IGNORECASE)
_MOST_LINES_NAMED = 8
_MOST_QUOTED = 60
_GAPS = {
    "side": "the ulcer's side is missing or unclear, so it marks no site. Write left or right",
    "site": "the ulcer's place is none of the ten regions, so it marks no site. Write one such as MTH1, hallux or heel",
    "date": "the ulcer's date is unclear or impossible, so it is kept without one. Write it like 2024-01-31 or 2024",
}


def role_of(name: str) -> str | None:
    """For a heading's spelling. `ulcer_site_2` and `Ulcer 2 site` are of a person's second ulcer."""
    if not re.search(r"ulcer|ul[kc]us", name):
        return None
    part = _PARTS.get(_ULCER.sub("", re.sub(r"\d", "", name)))
    return part and f"{ROLE_START}{part} {re.sub(r'[^0-9]', '', name) or 1}"


def loose_date(text: str, *, day_first: bool) -> str:
    """In ISO form, as far as it is given: a day, a month or a year. Raises ValueError."""
    if year := re.fullmatch(r"(\d{4})(\.0)?", text):
        return year[1]
    for month_format in _MONTH_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, month_format).isoformat()[:7]
    for pattern, day_format in _DAY_FORMATS.items():
        if re.fullmatch(pattern, text):
            return datetime.strptime(text, day_format).date().isoformat()
    return times.parse_date(text, day_first=day_first).isoformat()


@dataclass
class ListedUlcers:
    """`gaps` has the lines on which a side, a site or a date could not be taken."""

    events: list[Event] = field(default_factory=list)
    gaps: dict[str, list[int]] = field(default_factory=dict)

    @property
    def notes(self) -> tuple[str, ...]:
        """They quote no cell, since a row that has slipped can put a name there and messages are kept."""
        notes = []
        for part, every_line in self.gaps.items():
            lines: list[object] = [*dict.fromkeys(every_line)]
            if len(lines) > _MOST_LINES_NAMED:
                lines[_MOST_LINES_NAMED:] = [f"{len(lines) - _MOST_LINES_NAMED} more"]
            notes.append(f"{'Lines' if len(lines) > 1 else 'Line'} {listing(lines)}: {_GAPS[part]}.")
        return tuple(notes)


def _places(site_cell: str) -> list[FootPlace]:
    """In "heel, left" the side is no place of its own."""
    places = places_in(site_cell)
    named = [place for place in places if not is_only_a_side(place)]
    sides = tuple(side for place in places if is_only_a_side(place) for side in place.sides)
    if len(named) > 1 and sides:  # Which of them it belongs to is not known.
        return named
    return [FootPlace(place.text, place.sides or sides, place.region) for place in named or [FootPlace("", (), None)]]


def _sides_of_each(places: list[FootPlace], side_cell: str) -> list[tuple[Side, ...]]:
    """One side serves every place, and a list of sides goes with a list of places. A contradiction gives none."""
    listed = [item.sides if is_only_a_side(item) else () for item in places_in(side_cell)]
    if len(places) == 1 and all(listed):
        listed = [tuple(side for sides in listed for side in sides)]
    elif len(listed) == 1:
        listed *= len(places)
    elif len(listed) != len(places):
        listed = [()] * len(places)
    found = []
    for place, stated in zip(places, listed, strict=True):
        is_contradicted = stated and not set(place.sides) <= set(stated)
        found.append(() if is_contradicted else place.sides or stated)
    return found


def _dates(date_cell: str, read_date: Callable[[str], str]) -> list[str | None]:
    dates: list[str | None] = []
    for text in filter(None, map(str.strip, _BETWEEN_DATES.split(date_cell))):
        try:
            date = read_date(text)
        except ValueError:
            date = None
        dates.append(None if date is None or why_impossible(date) else date)
    return dates


def _note(site_cell: str) -> str:
    if not site_cell:
        return ""
    if has_foot_words(site_cell) or is_plain(site_cell):
        return f"Imported with the place “{site_cell[:_MOST_QUOTED]}”."
    return "Imported with a place that could not be read."


def _ulcers_of_row(key: str, cells: Mapping[str, str], read_date: Callable[[str], str]) -> list[Event]:
    places = _places(cells["site"])
    spots = [
        (side, place.region)
        for place, sides in zip(places, _sides_of_each(places, cells["side"]), strict=True)
        for side in sides or (None,)
    ]
    dates = _dates(cells["date"], read_date) or [None]
    if len(spots) == 1:
        spots *= len(dates)
    elif len(dates) != len(spots):
        dates = [dates[0] if len(dates) == 1 else None] * len(spots)
    return [
        Event(0, key, "ulcer", date, side, region, note="" if region else _note(cells["site"]))
        for (side, region), date in zip(spots, dates, strict=True)
    ]


def _cells_by_line(column: Column | None) -> dict[int, str]:
    if column is None:
        return {}
    texts = column.values(lambda text: "" if text.casefold() in _NO_ULCER else text)
    return dict(zip(column.lines.tolist(), texts, strict=True))


def add_ulcers(found: ListedUlcers, data: HeadedTable, keys_by_line: Mapping[int, str], source: Source) -> None:
    """An ulcer whose side, place or date is unclear is kept all the same, with what is known of it."""
    numbers = dict.fromkeys(role.split()[-1] for role in data.columns if role.startswith(ROLE_START))
    for number in numbers:
        columns = {part: data.columns.get(f"{ROLE_START}{part} {number}") for part in _GAPS}
        texts = {part: _cells_by_line(column) for part, column in columns.items()}
        day_first = columns["date"] is not None and times.day_comes_first(columns["date"], source)
        for line, key in keys_by_line.items():
            cells = {part: by_line.get(line, "") for part, by_line in texts.items()}
            if not any(cells.values()):
                continue
            for event in _ulcers_of_row(key, cells, partial(loose_date, day_first=day_first)):
                found.events.append(event)
                is_known = {"side": event.side, "site": event.region, "date": event.date or not cells["date"]}
                for part in _GAPS:
                    if not is_known[part]:
                        found.gaps.setdefault(part, []).append(line)

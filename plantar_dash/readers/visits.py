"""A sheet with a row per visit, in which weight and the like may change."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from plantar_dash.model.mapping import SHEET_ROLES
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.readers import times
from plantar_dash.readers.feet import LABEL_ROLES
from plantar_dash.readers.headers import Header, split_unit
from plantar_dash.readers.names import session_name
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

_MAY_CHANGE = ("age_years", "height_cm", "weight_kg", "risk_category", "ulcer_history", "amputation")
_VISIT_NAMES = ("redcapeventname", "eventname", "visitnumber", "visitno", "timepoint", "besuch", "visite", "termin")
_DATE_NAMES = ("visitdate", "dateofvisit")
NOTE = "Details change between visits. Each person has their latest, and each visit's are kept as further columns."

Listed = list[tuple[int, Participant]]


def _column(header: Header, role: str, names: tuple[str, ...]) -> Column | None:
    for column in header.read().unknown:
        name = split_unit(column.name)[0]
        if name in names or LABEL_ROLES.get(name) == role:
            return column
    return None


def _visit_numbers(header: Header, listed: Listed, source: Source) -> dict[int, int]:
    """By line: as stated, or counted by date, or else in the order in which the sheet first names the visits."""
    lines = [line for line, _ in listed]
    visits = _column(header, "session", _VISIT_NAMES)
    texts = dict(zip(visits.lines.tolist(), visits.values(session_name), strict=True)) if visits else {}
    named = {line: texts[line] for line in lines if texts.get(line)}
    if named and all(name.isdecimal() for name in named.values()):
        return {line: int(name) for line, name in named.items()}
    if dates := _column(header, "date", _DATE_NAMES):
        dates = dates.keeping([line in lines for line in dates.lines.tolist()])
        distinct, codes = times.read_dates(dates, source)
        days = {line: day for line, code in zip(lines, codes, strict=True) if (day := distinct[code])}
        keys = {line: participant_key(person.id) for line, person in listed}
        own_days = defaultdict(set)
        for line, day in days.items():
            own_days[keys[line]].add(day)
        return {line: sorted(own_days[keys[line]]).index(day) + 1 for line, day in days.items()}
    order = list(dict.fromkeys(named.values()))
    return {line: order.index(name) + 1 for line, name in named.items()}


def _changing(listed: Listed) -> list[str]:
    def changes(detail: str) -> bool:
        stated = {(participant_key(person.id), getattr(person, detail)) for _, person in listed}
        keys = [key for key, value in stated if value is not None]
        return len(keys) > len(set(keys))

    return list(filter(changes, _MAY_CHANGE))


def by_visit(header: Header, listed: Listed, source: Source) -> Listed | None:
    """Rows that agree, with the latest details and a further column per visit. None if no visits tell them apart."""
    changing = _changing(listed)
    numbers = _visit_numbers(header, listed, source) if changing else {}
    if not numbers:
        return None
    latest: dict[str, dict[str, Any]] = defaultdict(dict)
    kept: dict[str, dict[str, str]] = defaultdict(dict)
    for line, person in sorted(listed, key=lambda row: numbers.get(row[0], 0)):
        key = participant_key(person.id)
        for detail in changing:
            if (value := getattr(person, detail)) is None:
                continue
            text = value if isinstance(value, str) else f"{value:g}"
            heading = f"Visit {numbers.get(line)}: {SHEET_ROLES[detail]}"
            if line not in numbers or kept[key].setdefault(heading, text) != text:
                return None
            latest[key][detail] = value
    rows = []
    for line, person in listed:
        key = participant_key(person.id)
        rows.append((line, replace(person, **latest[key], other=person.other | kept[key])))
    return rows

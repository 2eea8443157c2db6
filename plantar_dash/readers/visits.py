"""A sheet with a row per visit, in which weight and the like may change."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import Any

from plantar_dash.model.columns import column_key
from plantar_dash.model.mapping import SHEET_ROLES
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.time_words import is_named_earlier
from plantar_dash.model.visits import MAY_CHANGE, visit_heading
from plantar_dash.readers import times
from plantar_dash.readers.feet import LABEL_ROLES, REPEAT_NAMES, VISIT_DATE_NAMES, VISIT_NAMES
from plantar_dash.readers.headers import Header, split_unit
from plantar_dash.readers.names import session_name
from plantar_dash.readers.numbers import MISSING
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

NOTE = (
    "Details change between visits. A recording has those of the visit with its session's number, and otherwise the "
    "latest. Each visit's are kept as further columns."
)
_SESSION_NAMES = {*VISIT_NAMES.split(), *(name for name, role in LABEL_ROLES.items() if role == "session")}
_DATE_NAMES = {*VISIT_DATE_NAMES.split(), *(name for name, role in LABEL_ROLES.items() if role == "date")}
_OCCASIONS = {*_SESSION_NAMES, *_DATE_NAMES, *REPEAT_NAMES.split(), "redcaprepeatinstrument", "repeatinstrument"}
_ARM = re.compile(r"_arm_\d+$| \(arm \d+.*\)$", re.IGNORECASE)  # REDCap names an event once for each arm.
_DATE = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{2,4}\b.*|[2-6]\d{4}(\.\d+)?|(19|20)\d{6}")

Listed = list[tuple[int, Participant]]
# By line.
Numbers = dict[int, int]


def names_the_occasion(heading: str) -> bool:
    return split_unit(heading)[0] in _OCCASIONS


def _column(columns: list[Column], names: Collection[str]) -> Column | None:
    return next((column for column in columns if split_unit(column.name)[0] in names), None)


def _texts(column: Column | None) -> dict[int, str]:
    cells = zip(column.lines.tolist(), column.values(str), strict=True) if column else ()
    return {line: text for line, text in cells if text.casefold() not in MISSING}


def _counted(moments: Mapping[int, Any], keys: dict[int, str]) -> Numbers:
    """Each person's visits from 1."""
    own = defaultdict(set)
    for line, moment in moments.items():
        own[keys[line]].add(moment)
    return {line: sorted(own[keys[line]]).index(moment) + 1 for line, moment in moments.items()}


def _by_date(dates: Column, keys: dict[int, str], source: Source) -> Numbers:
    distinct, codes = times.read_dates(dates, source)
    days = {line: distinct[code] for line, code in zip(dates.lines.tolist(), codes, strict=True)}
    return _counted({line: day for line, day in days.items() if day}, keys)


def _by_name(names: dict[int, str], keys: dict[int, str]) -> Numbers:
    """In the order that the names tell, or else that of each person's rows. Anybody may have missed a visit."""
    own = defaultdict(list)
    for line, name in names.items():
        own[keys[line]].append(name)
    pairs = dict.fromkeys(pair for listed in own.values() for pair in combinations(dict.fromkeys(listed), 2))
    order = TopologicalSorter[str](dict.fromkeys(names.values(), ()))
    for first, second in combinations(dict.fromkeys(names.values()), 2):
        is_earlier = is_named_earlier(first, second)
        for earlier, later, is_told in ((first, second, is_earlier), (second, first, is_earlier is False)):
            if is_told or (is_earlier is None and (earlier, later) in pairs):
                order.add(later, earlier)
    try:
        numbers = {name: number for number, name in enumerate(order.static_order(), 1)}
    except CycleError:
        return {}
    return {line: numbers[name] for line, name in names.items()}


def _numberings(header: Header, listed: Listed, source: Source, *, stated_only: bool) -> Iterator[Numbers]:
    """The ways to number the rows' visits, the surest first."""
    keys = {line: participant_key(person.id) for line, person in listed}
    data = header.read()
    data = data.keeping([line in keys for line in data.columns["id"].lines.tolist()])
    visits = data.columns.get("visit") or _column(data.unknown, _SESSION_NAMES)
    dates = _column(data.unknown, _DATE_NAMES)
    names = {line: session_name(_ARM.sub("", text)).casefold() for line, text in _texts(visits).items()}
    if names and all(map(_DATE.fullmatch, names.values())):
        dates = visits
        names = {}
    is_numbered = all(map(str.isdecimal, names.values()))
    if is_numbered:
        yield {line: int(name) for line, name in names.items()}
    if stated_only:
        return
    if dates:
        yield _by_date(dates, keys, source)
    events = {line: int(name) for line, name in names.items()} if is_numbered else _by_name(names, keys)
    yield events
    repeats = _texts(_column(data.unknown, REPEAT_NAMES.split()))
    if repeats and all(map(str.isdecimal, repeats.values())):
        if not names:
            yield {line: int(text) for line, text in repeats.items()}
        yield _counted({line: (event, int(repeats.get(line, 1))) for line, event in events.items()}, keys)


def _changes(listed: Listed, detail: str) -> bool:
    stated = {(participant_key(person.id), getattr(person, detail)) for _, person in listed}
    keys = [key for key, value in stated if value is not None]
    return len(keys) > len(set(keys))


def _per_visit(cells: list[tuple[int, str, Any]], numbers: Numbers) -> dict[str, dict[int, Any]] | None:
    """Of cells with their line and person: by person and visit. None if a cell has no visit, or a visit two values."""
    values: dict[str, dict[int, Any]] = defaultdict(dict)
    for line, key, value in cells:
        if value is None:
            continue
        if line not in numbers or values[key].setdefault(numbers[line], value) != value:
            return None
    return values


def _spread(listed: Listed, numbers: Numbers, details: list[str], headings: list[str]) -> Listed | None:
    latest: dict[str, dict[str, Any]] = defaultdict(dict)
    further: dict[str, dict[str, str]] = defaultdict(dict)
    rows = [(line, participant_key(person.id), person) for line, person in listed]
    for detail in details:
        values = _per_visit([(line, key, getattr(person, detail)) for line, key, person in rows], numbers)
        if values is None:
            return None
        for key, own in values.items():
            latest[key][detail] = own[max(own)]
            for number, value in sorted(own.items()):
                text = value if isinstance(value, str) else f"{value:g}"
                further[key][visit_heading(number, SHEET_ROLES[detail])] = text
    for heading in headings:
        values = _per_visit([(line, key, person.other.get(heading)) for line, key, person in rows], numbers)
        for key, own in (values or {}).items():
            further[key][heading] = own[max(own)]
            further[key] |= {visit_heading(number, heading): text for number, text in sorted(own.items())}
    return [(line, replace(person, **latest[key], other=person.other | further[key])) for line, key, person in rows]


def by_visit(header: Header, listed: Listed, varying: Collection[str], source: Source) -> tuple[Listed, bool]:
    """Rows with the latest values and a further column per visit, and whether any changed.

    `varying` are the keys of the free columns to keep per visit. Rows that no visits tell apart stay as they are.
    """
    changing = [detail for detail in MAY_CHANGE if _changes(listed, detail)]
    names = dict.fromkeys(header.grid.head[header.row])
    headings = [name for name in names if column_key(name) in varying and not names_the_occasion(name)]
    # Each visit may come in a sheet of its own, and the weight is what analyses adjust for.
    with_weight = list(dict.fromkeys([*changing, "weight_kg"]))
    for numbers in filter(None, _numberings(header, listed, source, stated_only=not (changing or headings))):
        spread = _spread(listed, numbers, with_weight, headings) or _spread(listed, numbers, changing, headings)
        if spread and spread != listed:
            return spread, bool(changing or headings)
    return listed, False

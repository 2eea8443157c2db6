"""Participant sheets: a row per person or per visit, or several that agree. See docs/formats.md."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from plantar_dash.model.columns import FreeColumn, free_columns, held_back_notes, person_without
from plantar_dash.model.errors import Refused
from plantar_dash.model.identifying import is_plain
from plantar_dash.model.participant import PATIENT, PLAUSIBLE, VOLUNTEER, Participant, participant_key
from plantar_dash.model.recording import Rows
from plantar_dash.model.sway import TrialRow
from plantar_dash.model.units import CM_PER, KG_PER
from plantar_dash.readers import ulcers, visits
from plantar_dash.readers.headers import HeadedTable, Header, aliases, spelling
from plantar_dash.readers.names import DATABASE_GROUPS
from plantar_dash.readers.numbers import MISSING, digits_and_unit, read_numbers
from plantar_dash.readers.sheet_headers import headers, is_list_without_header, is_thermogram_workbook, open_question
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.table import Column, tidy

_SEXES = aliases(
    {
        "f": "f w female woman weiblich",
        "m": "m male man männlich",
        "other": "d x other diverse divers nonbinary intersex",
    }
)
_GROUPS = aliases({PATIENT: "patient patients", VOLUNTEER: "volunteer volunteers"})
_SHEET_GROUPS = {"controlgroup": VOLUNTEER, "dmgroup": PATIENT}
_SUMMARY = re.compile(r"(totals?|grand ?total|sum|summe|mean|average|median|sd)\W*|(total )?n ?= ?\d+", re.IGNORECASE)

_FACTORS = {
    "age_years": dict.fromkeys(("years", "y", "yrs", "jahre"), 1.0),
    "height_cm": CM_PER,
    "weight_kg": KG_PER,
    "risk_category": dict.fromkeys(("iwgdf", "0-3", "iwgdf0-3"), 1.0),
}


class _DiscreetColumn(Column):
    """A row that has slipped can put a name or a birth date under any heading, and messages are kept."""

    def place(self, row: int) -> str:
        if is_plain(tidy(self.cells[row].as_py())):
            return super().place(row)
        return f"Line {self.lines[row]}, column “{self.name}”: the cell"


def discreet(column: Column) -> Column:
    return _DiscreetColumn(column.name, column.cells, column.lines)


def _without_foot_columns(data: HeadedTable) -> HeadedTable:
    """Temperatures come from the matrices. Further headers and the rows of averages name nobody."""
    ids = data.columns["id"]
    people = data.keeping([text not in ("", ids.name) for text in ids.values(str)])
    return replace(people, unknown=[])


def _database_group(participant_id: str | None, stated: str | None) -> str | None:
    match = re.fullmatch(r"(CG|DM)\d{3}", participant_id or "")
    return DATABASE_GROUPS[match[1]] if match and stated in (None, match[1]) else stated


def is_about_person(ids: list[str | None], values: list[str | None]) -> bool:
    """Not so a column that differs between one person's rows, as in a table of feet or trials."""
    stated = {(participant_key(one or ""), value) for one, value in zip(ids, values, strict=True) if value is not None}
    return len(stated) == len(dict(stated))


def recognises(source: Source) -> bool:
    return bool(open_question(source) or headers(source) or is_list_without_header(source))


def read(source: Source) -> Contents:
    if question := open_question(source):
        raise question
    if not (found_headers := headers(source)):
        raise Refused("This looks like a list of people without a header. Add a first row that names the columns.")
    tables = []
    notes = []
    for header in found_headers:
        listed = read_rows(header, source)
        if at_visits := visits.by_visit(header, listed, source):
            notes = [visits.NOTE]
        tables.append((header, at_visits or listed))
    held = held_back(person for _, listed in tables for _, person in listed)
    people: dict[str, Participant] = {}
    rows = []
    for header, listed in tables:
        left_out = {column.key for column in held} | varying(person for _, person in listed)
        for line, whole in listed:
            person = person_without(whole, left_out)
            known = people.get(participant_key(person.id), person)
            merged = known.updated_with(person)
            if merged.updated_with(known) != merged:
                raise Refused(
                    f"Line {line} lists {person.id} again, with different details. Keep one row per participant, or "
                    "number the rows in a column “visit”. Group and sex must agree."
                )
            people[participant_key(person.id)] = merged
            rows.append((participant_key(person.id), Rows(header.grid.name, np.array([line]))))
    if not people:
        raise Refused("The sheet lists no participants. Add one row per person below the header.")
    found = listed_ulcers(tables, source)
    return Contents(
        participants=tuple(people.values()),
        participant_rows=tuple(rows),
        notes=(*held_back_notes(held), *notes, *found.notes),
        held_back=held,
        ulcers=tuple(found.events),
    )


def listed_ulcers(
    tables: Iterable[tuple[Header, list[tuple[int, Participant]]]], source: Source
) -> ulcers.ListedUlcers:
    found = ulcers.ListedUlcers()
    for header, listed in tables:
        if any(role and role.startswith(ulcers.ROLE_START) for role in header.roles):
            keys_by_line = {line: participant_key(person.id) for line, person in listed}
            ulcers.add_ulcers(found, header.read(), keys_by_line, source)
    return found


def held_back(people: Iterable[Participant], trials: Iterable[TrialRow] = ()) -> tuple[FreeColumn, ...]:
    """Free columns reach viewers and workbooks, where people are to be known by their ID alone."""
    return tuple(column for column in free_columns(people, trials) if column.reason_to_hold_back)


def varying(people: Iterable[Participant]) -> set[str]:
    """The keys of the free columns that differ between one person's rows."""
    return {column.key for column in free_columns(people) if len(column.of_people) < len(column.cells)}


def _without_summaries(data: HeadedTable) -> HeadedTable:
    """A row of totals says so in place of an ID or, with no ID, in its first cell."""
    ids = data.columns["id"]
    first = dict(zip(data.table.columns[0].lines, data.table.columns[0].values(str), strict=True))
    return data.keeping(
        [not _SUMMARY.fullmatch(text or first[line]) for line, text in zip(ids.lines, ids.values(str), strict=True)]
    )


def read_rows(header: Header, source: Source) -> list[tuple[int, Participant]]:
    """Each row with its line, and still with every free column."""
    data = header.read()
    data.table.require_whole_rows(allow_short=True)
    is_workbook = is_thermogram_workbook(header)
    if is_workbook:
        data = _without_foot_columns(data)
    data = _without_summaries(data)
    details = {role: column for role, column in data.columns.items() if not role.startswith(ulcers.ROLE_START)}
    data = replace(data, columns={role: discreet(column) for role, column in details.items()})
    fields: dict[str, list[Any]] = {role: column.values(cell_text) for role, column in data.columns.items()}
    other = {column.name: column.values(cell_text) for column in data.unknown if column.name}
    is_gaitpdb = {"study", "subjnum", "hoehnyahr"} <= set(map(spelling, other))

    fields |= _measures(data, source)
    if is_workbook:
        fields.setdefault("group", [_SHEET_GROUPS.get(spelling(header.grid.name))] * len(fields["id"]))
    if "group" in fields:
        groups = _GROUPS | (aliases({PATIENT: "1 pd", VOLUNTEER: "2 co"}) if is_gaitpdb else {})
        fields["group"] = [text and groups.get(spelling(text), text) for text in fields["group"]]
        fields["group"] = list(map(_database_group, fields["id"], fields["group"]))
    if "sex" in fields:
        codes = {"1": "m", "2": "f"} if is_gaitpdb else _sex_codes(data.columns["sex"], source)
        fields["sex"] = data.columns["sex"].values(_sex_parser({**_SEXES, **codes}))
    if is_gaitpdb:
        # The published list has Juc010 for JuCo10.
        fields["id"] = [text and re.sub(r"^(..)c0(?=\d\d$)", r"\1Co", text) for text in fields["id"]]

    rows = []
    for row, line in enumerate(data.columns["id"].lines):
        if fields["id"][row] is None:
            raise Refused(f"Line {line} has details but no participant. Fill in the ID or delete the line.")
        cells = {name: values[row] for name, values in other.items()}
        extras = {name: text for name, text in cells.items() if text is not None}
        rows.append((line, Participant(**{role: values[row] for role, values in fields.items()}, other=extras)))
    return rows


def cell_text(text: str) -> str | None:
    return None if text.casefold() in MISSING - {"none"} else text


def _legend(heading: str) -> dict[str, str]:
    """The codes that a heading such as "Sex (1=m, 2=f)" explains."""
    pairs = re.findall(r"(\d) ?[=:] ?([^\W\d_]+)", heading)
    legend = {code: _SEXES[spelling(word)] for code, word in pairs if spelling(word) in _SEXES}
    return legend if len(legend) > 1 else {}


def _male_and_female_codes(column: Column, texts: list[str], source: Source) -> dict[str, str | None]:
    codes = {"0", "1", "2"} & set(texts)
    if not codes:
        return {}
    partners = sorted(codes - {"1"}) or ["2"]
    meanings: dict[str, dict[str, str | None]] = {}
    options = {}
    for other in partners:
        suffix = f"-with-{other}" if len(partners) > 1 else ""
        for one, another in (("male", "female"), ("female", "male")):
            options[f"1-is-{one}{suffix}"] = f"1 is {one}, {other} is {another}"
            meanings[f"1-is-{one}{suffix}"] = {"1": one[0], other: another[0]}
    message = f"{column.place(texts.index(min(codes)))} is a code. Say what the codes for sex mean."
    return meanings[source.ask(message, f"sex-codes-{''.join(sorted(['1', *partners]))}", options)]


def _sex_codes(column: Column, source: Source) -> dict[str, str | None]:
    texts = column.values(lambda text: text.removesuffix(".0"))
    meanings: dict[str, str | None] = {**_legend(column.name)}
    meanings = meanings or _male_and_female_codes(column, texts, source)
    for code in sorted(set(texts) - set(meanings)):
        if re.fullmatch(r"\d|99", code):
            answer = source.ask(
                f"{column.place(texts.index(code))} is a further code for sex. Say what it means.",
                f"sex-code-{code}",
                {f"{code}-is-other": "Another sex", f"{code}-is-unknown": "Not known"},
            )
            meanings[code] = "other" if answer.endswith("other") else None
    return meanings


def _sex_parser(sexes: Mapping[str, str | None]) -> Callable[[str], str | None]:
    def parse(text: str) -> str | None:
        name = spelling(text.removesuffix(".0"))
        if cell_text(text) is not None and name not in sexes:
            raise ValueError("is not a sex. Write f, m or other, or leave the cell empty.")
        return sexes.get(name)

    return parse


def _measures(data: HeadedTable, source: Source) -> dict[str, list[float | None]]:
    roles = [role for role in _FACTORS if role in data.columns]
    numbers = read_numbers([data.columns[role] for role in roles], source, [None] * len(roles))
    measures: dict[str, list[float | None]] = {}
    for role, values in zip(roles, numbers, strict=True):
        factors = _FACTORS[role]
        least, most, meaning = PLAUSIBLE[role]
        column = data.columns[role]
        units_of_cells = column.values(lambda text: digits_and_unit(text)[1])
        units = [own or data.units[role] for own in units_of_cells]
        scale = [factors.get(unit, np.inf) if unit else 1.0 for unit in units]
        with np.errstate(invalid="ignore"):
            scaled = values * np.array(scale)
        if role == "height_cm":
            # Nobody is under 3 cm or over 3 m tall, so each value shows its own unit.
            scaled = np.where(values < 3, values * 100, np.where(scaled > 9000, values, scaled))
        wrong = ~np.isnan(values) & ~((scaled >= least) & (scaled <= most))
        if role == "risk_category":
            wrong |= np.nan_to_num(values) % 1 != 0
        if wrong.any():
            raise column.refusal(int(np.argmax(wrong)), f"is not {meaning}. Correct it or empty the cell.")
        kind = int if role == "risk_category" else float
        measures[role] = [None if np.isnan(value) else kind(round(value, 2)) for value in scaled]
    return measures

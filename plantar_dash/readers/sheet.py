"""Participant sheets: a row per person or per visit, or several that agree. See docs/formats.md."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from plantar_dash.model.columns import FreeColumn, column_key, free_columns, held_back_notes, person_without
from plantar_dash.model.errors import Refused
from plantar_dash.model.mapping import SHEET_ROLES
from plantar_dash.model.participant import PATIENT, VOLUNTEER, Participant, participant_key
from plantar_dash.model.recording import Rows
from plantar_dash.model.sway import TrialRow
from plantar_dash.model.wording import listing
from plantar_dash.readers import limits, ulcers, visits
from plantar_dash.readers.headers import HeadedTable, Header, aliases, spelling
from plantar_dash.readers.names import DATABASE_GROUPS, without_zero_decimals
from plantar_dash.readers.sheet_cells import cell_text, discreet, measures_in, sex_codes, sex_parser
from plantar_dash.readers.sheet_headers import headers, is_list_without_header, is_thermogram_workbook, open_question
from plantar_dash.readers.source import Contents, Source

_GROUPS = aliases({PATIENT: "patient patients", VOLUNTEER: "volunteer volunteers"})
_SHEET_GROUPS = {"controlgroup": VOLUNTEER, "dmgroup": PATIENT}
_SUMMARY = re.compile(r"(totals?|grand ?total|sum|summe|mean|average|median|sd)\W*|(total )?n ?= ?\d+", re.IGNORECASE)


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
        its_people = [person for _, person in listed]
        changing = varying(its_people) - {column.key for column in held_back(its_people)}
        listed, has_changes = visits.by_visit(header, listed, changing, source)
        if has_changes:
            notes = [visits.NOTE]
        tables.append((header, listed))
    held = held_back(person for _, listed in tables for _, person in listed)
    notes += _left_out_notes(tables, held)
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


def _left_out_notes(tables: list[tuple[Header, visits.Listed]], held: Iterable[FreeColumn]) -> list[str]:
    held_keys = {column.key for column in held}
    headings: dict[str, None] = {}
    for header, listed in tables:
        keys = varying(person for _, person in listed) - held_keys
        names = (name for name in header.grid.head[header.row] if not visits.names_the_occasion(name))
        headings |= {f"“{name}”": None for name in names if column_key(name) in keys}
    if not headings:
        return []
    return [
        f"Left out, as one person's rows differ in them and no visit tells those apart: {listing(headings)}. "
        "Give such values a column each, or number the rows in a column “visit”."
    ]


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
    if (columns := sum(map(bool, header.grid.head[header.row]))) > limits.MAX_SHEET_COLUMNS:
        raise Refused(
            f"The sheet has {columns:,} columns, and the limit is {limits.MAX_SHEET_COLUMNS:,}. Export only those "
            "that the study needs."
        )
    data = header.read()
    data.table.require_whole_rows(allow_short=True)
    is_workbook = is_thermogram_workbook(header)
    if is_workbook:
        data = _without_foot_columns(data)
    data = _without_summaries(data)
    details = {role: column for role, column in data.columns.items() if role in SHEET_ROLES and role != "visit"}
    data = replace(data, columns={role: discreet(column) for role, column in details.items()})
    fields: dict[str, list[Any]] = {role: column.values(cell_text) for role, column in data.columns.items()}
    fields["id"] = without_zero_decimals(fields["id"])
    other = {column.name: column.values(cell_text) for column in data.unknown if column.name}
    is_gaitpdb = {"study", "subjnum", "hoehnyahr"} <= set(map(spelling, other))

    fields |= measures_in(data, source)
    if is_workbook:
        fields.setdefault("group", [_SHEET_GROUPS.get(spelling(header.grid.name))] * len(fields["id"]))
    if "group" in fields:
        groups = _GROUPS | (aliases({PATIENT: "1 pd", VOLUNTEER: "2 co"}) if is_gaitpdb else {})
        fields["group"] = [text and groups.get(spelling(text), text) for text in fields["group"]]
        fields["group"] = list(map(_database_group, fields["id"], fields["group"]))
    if "sex" in fields:
        codes = {"1": "m", "2": "f"} if is_gaitpdb else sex_codes(data.columns["sex"], source)
        fields["sex"] = data.columns["sex"].values(sex_parser(codes))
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

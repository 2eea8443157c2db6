"""Participants' details, and how they are joined to recordings."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.study.store import Study


def listed(study: Study) -> dict[str, Participant]:
    """Everyone on a participant sheet, by key."""
    return {key: from_json(data, Participant) for key, data in study.rows("SELECT * FROM participants ORDER BY key")}


def merge(study: Study, people: Iterable[Participant]) -> tuple[int, int]:
    """Returns how many people are new, and how many had details changed."""
    known, new, changed = listed(study), 0, 0
    for person in people:
        before = known.get(key := participant_key(person.id))
        after = before.updated_with(person) if before else person
        if after != before:
            study.write("INSERT OR REPLACE INTO participants VALUES (?, ?)", key, to_json(after))
            new, changed = new + (before is None), changed + (before is not None)
    return new, changed


def _by_number(keys: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key in keys:
        groups[re.sub(r"^0+(?=\d+$)|(?<=\d)\.0$", "", key)].append(key)
    return groups


def sheet_rows(study: Study, entries: Iterable[Entry]) -> dict[str, Participant]:
    """The sheet's row for each recorded person who has one.

    Spreadsheets turn 007 into 7, so the two are joined when nobody else has that number.
    """
    sheet, keys = listed(study), {entry.label.key for entry in entries}
    rows = {key: sheet[key] for key in keys & sheet.keys()}
    on_sheet = _by_number(sheet)
    for number, recorded in _by_number(keys).items():
        if len(recorded) == 1 and len(on_sheet[number]) == 1:
            rows[recorded[0]] = sheet[on_sheet[number][0]]
    return rows


def recorded(study: Study, entries: list[Entry]) -> dict[str, Participant]:
    """Everyone behind `entries`, by key, with whatever is known of them."""
    rows, people = sheet_rows(study, entries), {}
    spellings: dict[str, str] = {}
    for label in (entry.label for entry in entries):
        if label.key not in people:
            person = Participant(label.participant, label.group)
            person = person.updated_with(rows.get(label.key, person))
            group = person.group and spellings.setdefault(person.group.casefold(), person.group)
            people[label.key] = replace(person, group=group)
    return people

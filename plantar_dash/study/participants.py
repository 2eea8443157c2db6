"""Participants' details, and how they are joined to recordings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import msgspec

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.columns import person_without
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.study import columns, corrections, lines, recordings
from plantar_dash.study.store import Study

_NUMBERED = re.compile(r"(?:([^\W\d_]+)[ _-]?)?0*(\d+)(?:\.0)?")


def listed(study: Study) -> dict[str, Participant]:
    """Everyone on a participant sheet, by key. This is not for showing: it has the hidden columns too."""
    query = "SELECT * FROM participants ORDER BY key"
    return dict(study.until_changed("listed", lambda: {k: from_json(v, Participant) for k, v in study.rows(query)}))


def merge(study: Study, people: Sequence[Participant]) -> tuple[int, int]:
    """Returns how many people are new, and how many had details changed."""
    known = listed(study) if people else {}
    new = 0
    changed = 0
    for person in people:
        before = known.get(key := participant_key(person.id))
        after = before.updated_with(person) if before else person
        if after != before:
            study.write("INSERT OR REPLACE INTO participants VALUES (?, ?)", key, to_json(after))
            new = new + (before is None)
            changed = changed + (before is not None)
    return new, changed


@lru_cache(maxsize=20_000)
def number_of(key: str) -> str:
    """Equal for 007 and 7, and for P007 and P-7."""
    match = _NUMBERED.fullmatch(key)
    return "".join(match.groups("")) if match else key


def _by_number(keys: Iterable[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key in keys:
        groups[number_of(key)].append(key)
    return groups


def sheet_rows(study: Study, entries: Iterable[Entry]) -> dict[str, Participant]:
    return rows_by_key(study, {entry.label.key for entry in entries})


def rows_by_key(study: Study, keys: set[str]) -> dict[str, Participant]:
    """The sheet's row for each recorded person who has one.

    Spreadsheets turn 007 into 7 and people type P-7 for P007, so the two are joined when nobody else has that number.
    """
    sheet = listed(study)
    rows = {key: sheet[key] for key in keys & sheet.keys()}
    on_sheet = _by_number(sheet)
    for number, recorded in _by_number(keys).items():
        if len(recorded) == 1 and len(on_sheet[number]) == 1:
            rows[recorded[0]] = sheet[on_sheet[number][0]]
    return rows


def _corrected(people: dict[str, Participant], rows: dict[str, Participant], study: Study) -> dict[str, Participant]:
    """What was corrected on the sheet's 7 still holds once recordings of 007 have come."""
    edits = corrections.edits(study, corrections.PARTICIPANT)
    spellings = dict[str, str]()
    for key, person in people.items():
        if own := edits.get(participant_key(rows.get(key, person).id), {}) | edits.get(key, {}):
            person = msgspec.convert(msgspec.to_builtins(person) | own, Participant)
        group = person.group and spellings.setdefault(person.group.casefold(), person.group)
        people[key] = person if group == person.group else replace(person, group=group)
    return people


def _imported(entries: list[Entry], rows: dict[str, Participant]) -> dict[str, Participant]:
    people = {}
    for entry in entries:
        if (key := entry.label.key) not in people:
            # A group that a file's name gave says nothing once the file turns out to be someone else's.
            person = Participant(
                entry.label.participant, entry.label.group if (entry.imported_as or entry.label).key == key else None
            )
            people[key] = person.updated_with(rows.get(key, person))
    return people


def shown(study: Study, people: dict[str, Participant]) -> dict[str, Participant]:
    """Without the columns that are hidden."""
    if not (hidden := columns.hidden_keys(study)):
        return people
    return {key: person_without(person, hidden) for key, person in people.items()}


def recorded_as_stored(study: Study, entries: list[Entry]) -> dict[str, Participant]:
    """For fingerprints, which must not change when a column is hidden."""
    rows = sheet_rows(study, entries)
    return _corrected(_imported(entries, rows), rows, study)


def all_as_stored(study: Study) -> dict[str, Participant]:
    """`recorded_as_stored` of every recording."""
    return study.until_changed("recorded people", lambda: recorded_as_stored(study, recordings.entries(study, None)))


def recorded(study: Study, entries: list[Entry]) -> dict[str, Participant]:
    """Everyone behind `entries`, by key, with whatever may be shown of them."""
    return shown(study, recorded_as_stored(study, entries))


def recorded_among_all(study: Study, entries: list[Entry]) -> dict[str, Participant]:
    """As `recorded`, for some people's entries: others' IDs decide too which row of a sheet is theirs."""
    rows = rows_by_key(study, lines.keys(study))
    return shown(study, _corrected(_imported(entries, rows), rows, study))


def everyone(study: Study) -> dict[str, Participant]:
    """Those with recordings, and those who are only on a sheet."""
    return dict(study.until_changed("everyone", lambda: _everyone(study)))


def _everyone(study: Study) -> dict[str, Participant]:
    with_recordings = all_as_stored(study)
    rows = rows_by_key(study, set(with_recordings))
    joined = {participant_key(person.id) for person in rows.values()}
    waiting = {key: person for key, person in listed(study).items() if key not in joined}
    return shown(study, _corrected(with_recordings | waiting, rows, study))


def withdrawn_keys(study: Study) -> list[str]:
    keys = {key for key, fields in corrections.edits(study, corrections.PARTICIPANT).items() if fields.get("withdrawn")}
    if any(map(_NUMBERED.fullmatch, keys)):  # Only such an ID can be spelt otherwise in the recordings.
        keys |= {key for key, person in everyone(study).items() if person.withdrawn}
    return sorted(keys)

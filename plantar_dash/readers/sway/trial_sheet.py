"""Sheets with one row per trial: whose it is, its conditions, and what is known of the person."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from plantar_dash.model.columns import column_key, held_back_notes, person_without, trial_without
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.recording import Rows, without_extension
from plantar_dash.model.sway import CONDITION_HEADINGS, DAYS_AFTER_ONSET, TrialRow
from plantar_dash.readers import sheet, sheet_headers, times
from plantar_dash.readers.feet import LABEL_ROLES
from plantar_dash.readers.headers import HeadedTable, Header, split_unit
from plantar_dash.readers.names import session_name, without_zero_decimals
from plantar_dash.readers.numbers import read_numbers
from plantar_dash.readers.sheet_cells import cell_text, discreet
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.table import Column

_FILE_NAMES = ("file", "filename", "trialfile", "trial", "trialname", "trialid", "recording")
_DAYS = re.compile(r"days?(after|since|from|post)(onset|stroke)|onsetdays")
_PDS_TRIAL = re.compile(r"PDS\d\d[OC][RF]\d")


def _pds_id(number: str) -> str:
    """As in its file names. The BDS data set gives the same bare numbers to other people."""
    return f"PDS{number:0>2}" if number.isdecimal() else number


def _file_column(data: HeadedTable) -> Column | None:
    """Trials that are merely counted, as 1, 2 and 3, name no files."""
    columns = {split_unit(column.name)[0]: column for column in data.unknown}
    for heading in (heading for heading in _FILE_NAMES if heading in columns):
        names = [name for name in columns[heading].values(str) if name]
        mostly_distinct = len(set(names)) > 0.6 * len(names)
        if names and (heading.startswith("file") or (mostly_distinct and not all(len(name) < 3 for name in names))):
            return columns[heading]
    return None


def _headers(source: Source) -> list[Header]:
    if not source.starts_like(r"[^\n]*(file|trial|recording)") and not source.is_workbook:
        return []
    found = sheet_headers.headers(source)
    named = [h for h in found if {split_unit(name)[0] for name in h.grid.head[h.row]} & set(_FILE_NAMES)]
    return found if any(_file_column(header.read()) for header in named) else []


def recognises(source: Source) -> bool:
    return bool(_headers(source))


def _sessions(ids: list[str], stated: list[str | None], moments: list[float | str | None]) -> list[str | None]:
    """Without a column for them, a person's visits are counted in order of time."""
    visits: dict[str, set[float | str]] = {}
    for key, moment in zip(ids, moments, strict=True):
        visits.setdefault(key, set()).update([] if moment is None else [moment])
    sessions: list[str | None] = []
    for key, own, moment in zip(ids, stated, moments, strict=True):
        if own:
            sessions.append(session_name(own))
        elif moment is None:
            sessions.append(None)
        else:
            sessions.append(str(sorted(visits[key]).index(moment) + 1))
    return sessions


def _days(column: Column, source: Source) -> list[float | None]:
    (days,) = read_numbers([column], source, [None])
    partial = np.nan_to_num(days) % 1 != 0
    if partial.any():
        raise column.refusal(int(partial.argmax()), "is not a whole number of days. Correct it or empty the cell.")
    return [None if np.isnan(day) else day for day in days.tolist()]


def _spelt_alike(texts: list[str | None]) -> list[str | None]:
    """`Open` and `open.` are one condition, spelt as it first was."""
    first: dict[str, str] = {}
    return [text and first.setdefault(text.casefold().rstrip("."), text) for text in texts]


def _trials(data: HeadedTable, files: Column, source: Source) -> tuple[list[TrialRow], set[str]]:
    """The rows that name a file, and the headings that are about trials and not about people."""
    ids = [text or "" for text in without_zero_decimals(data.columns["id"].values(str))]
    empty: list[None] = [None] * len(ids)
    stated: list[str | None] = [*empty]
    dates = stated
    days = list[float | None](empty)
    details = {}
    taken = {files.name}
    for column in (*data.unknown, *(column for role, column in data.columns.items() if role != "id")):
        name = split_unit(column.name)[0]
        texts = _spelt_alike(column.values(cell_text))
        if column is files or not name:
            continue
        if _DAYS.fullmatch(name):
            days = _days(discreet(column), source)
            details[DAYS_AFTER_ONSET] = [None if day is None else f"{day:g}" for day in days]
        elif LABEL_ROLES.get(name) == "session":
            stated = texts
        elif LABEL_ROLES.get(name) == "date":
            distinct, codes = times.read_dates(column, source)
            dates = [distinct[code] for code in codes]
        elif name in CONDITION_HEADINGS or not sheet.is_about_person([*ids], texts):
            details[column.name] = texts
        else:
            continue
        taken.add(column.name)
    sessions = _sessions([*map(participant_key, ids)], stated, [*days] if DAYS_AFTER_ONSET in details else [*dates])
    rows: dict[str, TrialRow] = {}
    names = [without_extension(text or "").replace("\\", "/").removeprefix("./") for text in files.values(cell_text)]
    owners = Counter(name for name, _ in set(zip(names, map(participant_key, ids), strict=True)))
    for i, written in enumerate(names):
        if written and ids[i]:
            # A name that several people share is looked for in each one's own folder.
            name = written if owners[written] == 1 else f"{ids[i]}/{written}"
            cells = {heading: texts[i] for heading, texts in details.items()}
            own = {heading: text for heading, text in cells.items() if text is not None}
            row = TrialRow(name, ids[i], sessions[i], dates[i], own)
            if rows.setdefault(name.casefold(), row) != row:
                raise files.refusal(i, "is listed twice, with different details. Keep one row per trial.")
    return list(rows.values()), taken


def _read_table(header: Header, source: Source) -> tuple[list[tuple[int, Participant]], list[TrialRow]]:
    """Each row's line and person, and the trials. A workbook's sheet may list people only."""
    listed = sheet.read_rows(header, source)
    data = header.read()
    data = data.keeping(np.isin(data.columns["id"].lines, [line for line, _ in listed]).tolist())
    if not (files := _file_column(data)):
        return listed, []
    rows, taken = _trials(data, files, source)
    if rows and all(_PDS_TRIAL.fullmatch(row.name) for row in rows):
        rows = [replace(row, participant=_pds_id(row.participant)) for row in rows]
        listed = [(line, replace(person, id=_pds_id(person.id))) for line, person in listed]
    about_trials = set(map(column_key, taken))
    return [(line, person_without(person, about_trials)) for line, person in listed], rows


def read(source: Source) -> Contents:
    tables = [(header, *_read_table(header, source)) for header in _headers(source)]
    trials = [row for _, _, rows in tables for row in rows]
    if not trials:
        raise Refused("The sheet lists no trials. Add one row per file below the header.")
    held = sheet.held_back((person for _, listed, _ in tables for _, person in listed), trials)
    held_keys = {column.key for column in held}
    people: dict[str, Participant] = {}
    places = []
    for header, listed, _ in tables:
        left_out = held_keys | sheet.varying(person for _, person in listed)
        for line, whole in listed:
            person = person_without(whole, left_out)
            # Age and weight may change between visits: the person keeps the first, and each trial its own.
            key = participant_key(person.id)
            people[key] = person.updated_with(people.get(key, person))
            places.append((key, Rows(header.grid.name, np.array([line]))))
    found = sheet.listed_ulcers([(header, listed) for header, listed, _ in tables], source)
    return Contents(
        participants=tuple(people.values()),
        notes=(*held_back_notes(held), *found.notes),
        ulcers=tuple(found.events),
        participant_rows=tuple(places),
        trials=tuple(trial_without(row, held_keys) for row in trials),
        held_back=held,
    )

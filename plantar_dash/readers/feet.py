"""Sorting a table's rows into feet, by its participant, session, side and footwear columns."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, as_slice, column_slices
from plantar_dash.model.recording import Label, Side
from plantar_dash.readers import times
from plantar_dash.readers.headers import aliases, spelling
from plantar_dash.readers.names import SIDE_NAMES, session_name, without_zero_decimals
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

PARTICIPANT_NAMES = "participant participantid subject subjectid patientid id pid studyid patient proband"
VISIT_NAMES = "redcapeventname eventname visitnumber visitno timepoint besuch visite termin messzeitpunkt"
VISIT_DATE_NAMES = "visitdate dateofvisit"
REPEAT_NAMES = "redcaprepeatinstance repeatinstance"
LABEL_ROLES = aliases(
    {
        "participant": PARTICIPANT_NAMES,
        "session": "session sessionid visit",
        "side": "side foot",
        "date": "date sessiondate datum",
        "footwear": "footwear shoe shoes",
    }
)


def filled_down(values: Sequence[Hashable], codes: Ints) -> Ints:
    """Codes in which an empty cell repeats the one above, as in a sheet that names each thing once."""
    filled = np.array([value is not None for value in values])[codes]
    same = {value: code for code, value in enumerate(values)}
    canonical = np.array([same[value] for value in values], np.int32)[codes]
    own_or_first_filled = np.where(filled, np.arange(len(codes)), np.argmax(filled))
    return canonical[np.maximum.accumulate(own_or_first_filled, out=own_or_first_filled)]


def _side(text: str) -> Side | None:
    if text and spelling(text) not in SIDE_NAMES:
        raise ValueError("is not a side. Write left or right.")
    return SIDE_NAMES.get(spelling(text))


_LABEL_PARSERS: dict[str, Callable[[str], str | None]] = {
    "participant": lambda text: text or None,
    "session": lambda text: session_name(text) or None,
    "side": _side,
    "footwear": lambda text: text.lower() or None,
}


def _relabelled(label: Label, cells: Mapping[str, str | None]) -> Label:
    participant = cells.get("participant")
    return replace(
        label,
        participant=participant or label.participant,
        identity="stated" if participant else label.identity,
        session=cells.get("session") or label.session,
        side=SIDE_NAMES.get(cells.get("side") or "", label.side),
        date=cells.get("date") or label.date,
        time=cells.get("time") or label.time,
        footwear=cells.get("footwear") or label.footwear,
    )


def with_start(label: Label, time: Column, stamps_s: Floats, rows: Ints | slice, source: Source) -> Label:
    """A foot begins at its own first stamp, since one table may hold several visits. A date column comes first."""
    row = (rows.start or 0) if isinstance(rows, slice) else int(rows[0])
    if times.is_clock(time):
        return times.start_on_clock(time, row, source).on(label)
    return times.start_of_stamp(stamps_s[row]).on(label)


def _numbers_the_samples(column: Column) -> bool:
    """An "id" that differs on every row does, and names no people. The start of a long column shows that."""
    if spelling(column.name) != "id":
        return False
    start = next(column.parts())
    return len(start.distinct()[0]) == len(start.cells) > 2


def feet_in(
    columns: Mapping[str, Column], length: int, label: Label, source: Source
) -> list[tuple[Label, Ints | slice]]:
    """Each foot's label and rows. Columns override what the file's name says."""
    roles = [role for role in _LABEL_PARSERS if role in columns]
    if length and "participant" in roles and _numbers_the_samples(columns["participant"]):
        roles.remove("participant")
    parsed = {role: columns[role].parse(_LABEL_PARSERS[role]) for role in roles}
    if "participant" in parsed:
        ids, codes = parsed["participant"]
        parsed["participant"] = without_zero_decimals(ids), codes
    if not parsed and "date" not in columns:
        return [(label, slice(None))]
    foot_of_row = np.zeros(length, dtype=np.int64)
    for role, (values, codes) in parsed.items():
        parsed[role] = values, filled_down(values, codes)
        foot_of_row *= len(values)
        foot_of_row += parsed[role][1]
    if "date" in columns:
        dates, codes = times.read_dates(columns["date"], source)
        parsed["date"] = dates, filled_down(dates, codes)
    order = np.argsort(foot_of_row, kind="stable")
    rows_of_feet = np.split(order, np.flatnonzero(np.diff(foot_of_row[order])) + 1)
    feet: list[tuple[Label, Ints | slice]] = []
    for rows in sorted(rows_of_feet, key=lambda own: own[0]):
        first_row = {role: values[codes[rows[0]]] for role, (values, codes) in parsed.items()}
        if "date" in columns:
            first_row["time"] = times.time_in(columns["date"].cells[int(rows[0])].as_py().strip())
        feet.append((_relabelled(label, first_row), as_slice(rows)))
    return feet


def values_of_feet(values: Floats, rows_of_feet: Sequence[Ints | slice]) -> list[Floats]:
    """Where feet take turns by row, `values` is sorted by foot in place, so that a long table is not held twice."""
    if all(isinstance(rows, slice) for rows in rows_of_feet):
        return [values[rows] for rows in rows_of_feet]
    all_rows = np.arange(len(values), dtype=np.int32)
    listed = [all_rows[rows] for rows in rows_of_feet]
    order = np.concatenate(listed)
    for columns in column_slices(values, values.shape[1]):
        values[:, columns] = values[order, columns]
    return np.split(values, np.cumsum([len(rows) for rows in listed[:-1]], dtype=int))

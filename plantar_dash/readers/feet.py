"""Sorting a table's rows into feet, by its participant, session, side and footwear columns."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Ints
from plantar_dash.model.recording import Label, Side
from plantar_dash.readers import times
from plantar_dash.readers.headers import aliases, spelling
from plantar_dash.readers.names import SIDE_NAMES, session_name
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

PARTICIPANT_NAMES = "participant participantid subject subjectid patientid id pid studyid patient proband"
LABEL_ROLES = aliases(
    {
        "participant": PARTICIPANT_NAMES,
        "session": "session sessionid visit",
        "side": "side foot",
        "date": "date sessiondate datum",
        "footwear": "footwear shoe shoes",
    }
)


def filled_down(values: list[Any], codes: Ints) -> Ints:
    """Codes in which an empty cell repeats the one above, as in a sheet that names each thing once."""
    filled = np.array([value is not None for value in values])[codes]
    same = {value: code for code, value in enumerate(values)}
    canonical = np.array([same[value] for value in values])[codes]
    return canonical[np.maximum.accumulate(np.where(filled, np.arange(len(codes)), np.argmax(filled)))]


def _side(text: str) -> Side | None:
    if text and spelling(text) not in SIDE_NAMES:
        raise ValueError("is not a side. Write left or right.")
    return SIDE_NAMES.get(spelling(text))


_LABEL_PARSERS: dict[str, Callable[[str], str | None]] = {
    "participant": lambda text: text or None,
    "session": lambda text: session_name(text) or None,
    "side": _side,
    "footwear": lambda text: text.casefold() or None,
}


def feet_in(
    columns: Mapping[str, Column], length: int, label: Label, source: Source
) -> list[tuple[Label, Ints | slice]]:
    """Each foot's label and rows. Columns override what the file's name says."""
    parsed = {role: columns[role].parse(parse) for role, parse in _LABEL_PARSERS.items() if role in columns}
    numbers_rows = "participant" in parsed and spelling(columns["participant"].name) == "id"
    if numbers_rows and len(parsed["participant"][0]) == length > 2:
        del parsed["participant"]  # An "id" that differs on every row numbers the samples, not the people.
    if not parsed and "date" not in columns:
        return [(label, slice(None))]
    foot_of_row = np.zeros(length, dtype=np.int64)
    for role, (values, codes) in parsed.items():
        parsed[role] = values, filled_down(values, codes)
        foot_of_row = np.unique(foot_of_row * len(values) + parsed[role][1], return_inverse=True)[1]
    if "date" in columns:
        dates, codes = times.read_dates(columns["date"], source)
        parsed["date"] = dates, filled_down(dates, codes)
    order = np.argsort(foot_of_row, kind="stable")
    feet: list[tuple[Label, Ints | slice]] = []
    for rows in sorted(np.split(order, np.flatnonzero(np.diff(foot_of_row[order])) + 1), key=lambda own: own[0]):
        stated: dict[str, Any] = {role: v for role, (values, codes) in parsed.items() if (v := values[codes[rows[0]]])}
        feet.append((replace(label, **stated, identity="stated" if "participant" in stated else label.identity), rows))
    return feet

"""The plain format: a time column and one column per region. See docs/formats.md."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Label, Phase, Recording, Side, Signal
from plantar_dash.model.units import SECONDS_PER, SENSOR_UNITS
from plantar_dash.model.wording import listing
from plantar_dash.readers import times
from plantar_dash.readers.headers import HeadedTable, Header, aliases, find_header, spelling
from plantar_dash.readers.names import SIDES, label_from_path, session_name
from plantar_dash.readers.numbers import digits_and_unit, read_numbers
from plantar_dash.readers.source import Contents, Source

PARTICIPANT_NAMES = "participant participantid subject subjectid patientid id pid studyid patient proband"
TIME_NAMES = "time timestamp t seconds elapsed elapsedtime clock clocktime datetime zeit"

_ROLES = aliases(
    {
        "time": TIME_NAMES,
        "participant": PARTICIPANT_NAMES,
        "session": "session sessionid visit",
        "side": "side foot",
        "date": "date sessiondate datum",
        "footwear": "footwear shoe shoes",
        "phase": "phase",
        "synthetic": "synthetic",
    }
)
_REGIONS = aliases(
    {
        "D1": "d1 digitus1 digitusi digit1 hallux bigtoe greattoe toe1",
        **{
            f"MTB-{n}": " ".join(
                prefix + number
                for prefix in ("mtb", "mth", "mt", "met", "mtk", "metatarsal", "metatarsalhead")
                for number in (str(n), roman)
            )
            for n, roman in enumerate(("i", "ii", "iii", "iv", "v"), 1)
        },
        "Lateral": "lateral lat lateralmidfoot midfootlateral midfoot",
        "Calcaneus": "calcaneus calcaneum calc heel c",
    }
)
_PHASES = {
    **dict.fromkeys(("sitting", "seated", "sit"), Phase.SITTING),
    **dict.fromkeys(("standing", "stand", "stance"), Phase.STANDING),
    **dict.fromkeys(("walking", "walk"), Phase.WALKING),
}


def _role(name: str) -> str | None:
    if region := _REGIONS.get(name.replace("pressure", "")):
        return region
    if region := _REGIONS.get(re.sub("temperature?|temp", "", name)):
        return f"{region} temperature"
    return _ROLES.get(name)


def _headers(source: Source) -> list[Header]:
    found = (find_header(grid, _role) for grid in source.grids)
    return [header for header in found if header and len(set(header.roles) & set(STANDARD.region_names)) >= 3]


def recognises(source: Source) -> bool:
    return bool(_headers(source))


def read(source: Source) -> Contents:
    headers = _headers(source)
    recordings: list[Recording] = []
    for header in headers:
        label = label_from_path(source.path)
        if len(headers) > 1:
            label = _label_of_sheet(label, header.grid.name)
        recordings += _read_table(header, label, source)
    return Contents(tuple(recordings))


def _label_of_sheet(file_label: Label, sheet_name: str) -> Label:
    if side := SIDES.get(spelling(sheet_name)):
        return replace(file_label, side=side)
    own = label_from_path(sheet_name)
    return own if own.side else replace(file_label, trial=sheet_name)


def _read_table(header: Header, label: Label, source: Source) -> list[Recording]:
    if missing := [name for name in ("time", *STANDARD.region_names) if name not in header.roles]:
        raise Refused(
            f"Line {header.row + 1} has no column for {listing(missing)}. A recording needs time and all "
            "eight regions; add or rename the column, as in the recording template."
        )
    data = header.read()
    data.table.require_whole_rows()
    clock = times.is_clock(data.columns["time"])
    temperatures = [role for role in data.columns if role.endswith("temperature")]
    roles = [*STANDARD.region_names, *temperatures, *([] if clock else ["time"])]
    columns = [data.columns[role] for role in roles]
    units = {role: data.units[role] or digits_and_unit(data.columns[role].cells[0].as_py())[1] for role in roles}
    numbers = dict(zip(roles, read_numbers(columns, source, list(units.values())), strict=True))

    if clock:
        stamps_s, date = times.read_clock(data.columns["time"], source)
        label = replace(label, date=date)
    else:
        stamps_s = numbers["time"] * _seconds_per(units["time"], numbers["time"], data)
    unit, values = _calibrated(numbers, units, data)
    temperature_c = _celsius(numbers, units) if temperatures else None
    phase = _phases(data) if "phase" in data.columns else None
    synthetic = "synthetic" in data.columns and bool(
        set(data.columns["synthetic"].parse(str.casefold)[0]) & {"1", "1.0", "yes", "true"}
    )

    recordings = []
    for foot, rows in _feet(data, label, source):
        stamps = times.past_midnight(stamps_s[rows]) if clock else stamps_s[rows]
        signal = Signal(
            times.elapsed_s(stamps, data.columns["time"].lines[rows]),
            values[rows],
            None if phase is None else phase[rows],
            None if temperature_c is None else temperature_c[rows],
        )
        if lost := [name for name, column in zip(roles, signal.values.T, strict=False) if np.isnan(column).all()]:
            raise Refused(
                f"The column for {listing(lost)} has no values for {foot}. Export the file again; write 0 "
                "for a region that bears no load."
            )
        recordings.append(Recording(foot, STANDARD, unit, signal, synthetic))
    return recordings


def _seconds_per(unit: str, stamps: Floats, data: HeadedTable) -> float:
    if not unit:
        if 30_000 < stamps[0] < 70_000 and stamps[-1] - stamps[0] < 0.5:
            return times.DAY_S  # A spreadsheet's date and time, saved as its serial number.
        # Stamps this large can only be milliseconds since 1970.
        return 0.001 if stamps[0] > 1e11 else 1.0
    if unit not in SECONDS_PER:
        raise Refused(f"Column “{data.columns['time'].name}”: “{unit}” is not a unit of time. Use s, ms or min.")
    return SECONDS_PER[unit]


def _calibrated(numbers: dict[str, Floats], units: dict[str, str], data: HeadedTable) -> tuple[str | None, Floats]:
    regions = STANDARD.region_names
    for region in regions:
        name = data.columns[region].name
        if units[region] not in SENSOR_UNITS:
            raise Refused(
                f"Column “{name}”: the unit “{units[region]}” is not known. Use kPa, N/cm², mmHg, psi or N, "
                "or no unit for uncalibrated values."
            )
        if SENSOR_UNITS[units[region]][0] != SENSOR_UNITS[units[regions[0]]][0]:
            raise Refused(
                f"The columns “{data.columns[regions[0]].name}” and “{name}” are not in the same kind of "
                "unit. Give every region a unit of pressure, or none."
            )
    values = np.column_stack([numbers[region] * SENSOR_UNITS[units[region]][1] for region in regions])
    return SENSOR_UNITS[units[regions[0]]][0], values


def _celsius(numbers: dict[str, Floats], units: dict[str, str]) -> Floats:
    result = np.full((len(numbers["D1"]), STANDARD.channels), np.nan)
    for i, role in enumerate(f"{region} temperature" for region in STANDARD.region_names):
        if role in numbers:
            offset, scale = {"f": (32, 1.8), "k": (273.15, 1)}.get(spelling(units[role]), (0, 1))
            result[:, i] = (numbers[role] - offset) / scale
    return result


def _filled_down(values: list[Any], codes: Ints) -> Ints:
    """Codes in which an empty cell repeats the one above, as in a sheet that names each thing once."""
    filled = np.array([value is not None for value in values])[codes]
    same = {value: code for code, value in enumerate(values)}
    canonical = np.array([same[value] for value in values])[codes]
    return canonical[np.maximum.accumulate(np.where(filled, np.arange(len(codes)), np.argmax(filled)))]


def _phase(text: str) -> Phase | None:
    if text and spelling(text) not in _PHASES:
        raise ValueError("is not a phase. Write standing, sitting or walking.")
    return _PHASES.get(spelling(text))


def _phases(data: HeadedTable) -> Ints | None:
    values, codes = data.columns["phase"].parse(_phase)
    if set(values) == {None}:
        return None
    return np.array([value or 0 for value in values], dtype=np.int8)[_filled_down(values, codes)]


def _side(text: str) -> Side | None:
    if text and spelling(text) not in SIDES:
        raise ValueError("is not a side. Write left or right.")
    return SIDES.get(spelling(text))


_LABEL_PARSERS: dict[str, Callable[[str], str | None]] = {
    "participant": lambda text: text or None,
    "session": lambda text: session_name(text) or None,
    "side": _side,
    "footwear": lambda text: text.casefold() or None,
}


def _feet(data: HeadedTable, label: Label, source: Source) -> list[tuple[Label, Ints]]:
    """Each foot's label and rows. Columns override what the file's name says."""
    parsed = {role: data.columns[role].parse(parse) for role, parse in _LABEL_PARSERS.items() if role in data.columns}
    if "participant" in parsed and len(parsed["participant"][0]) == len(data.table) > 2:
        del parsed["participant"]  # An "id" that differs on every row numbers the samples, not the people.
    foot_of_row = np.zeros(len(data.table), dtype=np.int64)
    for role, (values, codes) in parsed.items():
        parsed[role] = values, _filled_down(values, codes)
        foot_of_row = np.unique(foot_of_row * len(values) + parsed[role][1], return_inverse=True)[1]
    if "date" in data.columns:
        dates, codes = times.read_dates(data.columns["date"], source)
        parsed["date"] = dates, _filled_down(dates, codes)
    order = np.argsort(foot_of_row, kind="stable")
    feet = []
    for rows in np.split(order, np.flatnonzero(np.diff(foot_of_row[order])) + 1):
        stated: dict[str, Any] = {role: v for role, (values, codes) in parsed.items() if (v := values[codes[rows[0]]])}
        feet.append((replace(label, **stated, identity="stated" if "participant" in stated else label.identity), rows))
    return sorted(feet, key=lambda foot: foot[1][0])

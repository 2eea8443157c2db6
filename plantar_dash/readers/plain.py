"""The plain format: a time column and one column per region. See docs/formats.md."""

import re
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask, as_slice, per_column
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD, standard_with
from plantar_dash.model.recording import Label, Phase, Recording, Rows, Signal
from plantar_dash.model.regions import clinical_name
from plantar_dash.model.units import SENSOR_UNITS
from plantar_dash.model.wording import listing
from plantar_dash.readers import times
from plantar_dash.readers.feet import LABEL_ROLES, feet_in, filled_down, values_of_feet, with_start
from plantar_dash.readers.headers import HeadedTable, Header, aliases, find_header, spelling
from plantar_dash.readers.long_columns import ColumnPieces
from plantar_dash.readers.names import label_from_path, label_of_sheet
from plantar_dash.readers.numbers import digits_and_unit, read_numbers
from plantar_dash.readers.pieces import SampleRows
from plantar_dash.readers.sheet_headers import may_list_people
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.table import Column
from plantar_dash.readers.time_units import unstated_time_unit

_LEAST_REGIONS = 6

_ROLES = LABEL_ROLES | aliases({"time": times.TIME_NAMES, "phase": "phase", "synthetic": "synthetic"})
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


def column_role(name: str) -> str | None:
    if region := _REGIONS.get(name.replace("pressure", "")):
        return region
    if region := _REGIONS.get(re.sub("temperature?|temp", "", name)):
        return f"{region} temperature"
    return _ROLES.get(name)


def _headers(source: Source) -> list[Header]:
    found = (find_header(grid, column_role) for grid in source.grids)
    return [header for header in found if header and _is_plain(header)]


def _is_plain(header: Header) -> bool:
    """Any other table is for the user to map. Numbers under an unknown heading may be a region that seems to lack."""
    regions = len(set(header.roles) & set(STANDARD.region_names))
    if "time" not in header.roles or regions < _LEAST_REGIONS:
        return False
    rows = header.grid.head[header.row + 1 :]
    unknown = (cell for row in rows for role, cell in zip(header.roles, row, strict=False) if not role)
    return regions == STANDARD.channels or not any(digits_and_unit(cell)[0] for cell in unknown)


def recognises(source: Source) -> bool:
    """A list of people's peak pressures can have the same headings."""
    headers = _headers(source)
    return bool(headers) and not may_list_people(headers[0], source)


def read(source: Source) -> Contents:
    headers = _headers(source)
    recordings: list[Recording] = []
    for header in headers:
        label = label_from_path(source.path)
        if len(headers) > 1:
            label = label_of_sheet(label, header.grid.name)
        recordings += _read_table(header, label, source)
    lacking = [name for name in STANDARD.region_names if any(name not in one.layout.region_names for one in recordings)]
    if not lacking:
        return Contents(tuple(recordings))
    note = (
        f"There are no pressures for {listing(map(clinical_name, lacking))}, so nothing is measured there. "
        "Such a foot is compared only with those that lack the same."
    )
    return Contents(tuple(recordings), notes=(note,))


@dataclass(frozen=True)
class _Numbers:
    """A table's samples, with its `columns` of labels. A column of time in numbers has only its first cells."""

    regions: list[str]
    unit: str | None
    values: Floats
    temperature_c: Floats | None
    stamps_s: Floats
    columns: dict[str, Column]
    lines: Ints


def _numbers(header: Header, source: Source) -> _Numbers:
    numeric = {role for role in header.roles if role and role.removesuffix(" temperature") in STANDARD.region_names}
    if ":" not in header.first_cell("time"):
        numeric.add("time")
    pieces = (replace(header, grid=grid).read(numeric) for grid in header.grid.pieces(header.first_row))
    first = next(pieces)
    clock = times.is_clock(first.columns["time"])
    temperatures = [role for role in first.columns if role.endswith("temperature")]
    regions = [name for name in STANDARD.region_names if name in first.columns]
    roles = [*regions, *temperatures]
    if not clock:
        roles.append("time")
    units = {role: first.units[role] or digits_and_unit(str(first.columns[role].cells[0]))[1] for role in roles}
    values = SampleRows(header.grid.most_rows)
    temperature_c = SampleRows(header.grid.most_rows)
    labels = {role: ColumnPieces() for role in first.columns if role not in roles}
    stamps = []
    lines = []
    for data in chain([first], pieces):
        data.table.require_whole_rows()
        columns = [data.columns[role] for role in roles]
        numbers = dict(zip(roles, read_numbers(columns, source, list(units.values())), strict=True))
        unit, calibrated = _calibrated(regions, numbers, units, data)
        values.add(calibrated)
        if temperatures:
            temperature_c.add(_celsius(regions, numbers, units))
        if not clock:
            stamps.append(numbers["time"].copy())  # Arrow would keep its whole block of memory for a view.
        for role, parts in labels.items():
            parts.add(data.columns[role])
        lines.append(data.columns["time"].lines)

    all_lines = np.concatenate(lines)
    whole = {"time": first.columns["time"]} | {role: parts.joined(all_lines) for role, parts in labels.items()}
    if clock:
        stamps_s = times.read_clock(whole["time"], source)
    else:
        all_stamps = np.concatenate(stamps)
        headings = header.grid.head[header.row]
        time_unit = units["time"] or unstated_time_unit(all_stamps, values.values, headings, source)
        stamps_s = times.stamps_in_seconds(all_stamps, time_unit, whole["time"].name)
    return _Numbers(
        regions, unit, values.values, temperature_c.values if temperatures else None, stamps_s, whole, all_lines
    )


def _read_table(header: Header, label: Label, source: Source) -> list[Recording]:
    data = _numbers(header, source)
    clock = times.is_clock(data.columns["time"])
    stamps_s = data.stamps_s
    temperature_c = data.temperature_c
    phase = _phases(data.columns["phase"]) if "phase" in data.columns else None
    synthetic = "synthetic" in data.columns and bool(
        set(data.columns["synthetic"].parse(str.casefold)[0]) & {"1", "1.0", "yes", "true"}
    )

    recordings = []
    feet = feet_in(data.columns, len(data.lines), label, source)
    for (foot, rows), own in zip(feet, values_of_feet(data.values, [rows for _, rows in feet]), strict=True):
        foot = with_start(foot, data.columns["time"], stamps_s, rows, source)
        stamps = times.past_midnight(stamps_s[rows]) if clock else stamps_s[rows]
        lines = data.lines[rows]
        measured = _measured(own, data.regions, foot)
        sensors = as_slice(np.flatnonzero(measured))
        signal = Signal(
            time_s=times.elapsed_s(stamps, lines),
            values=own[:, sensors],
            phase=None if phase is None else phase[rows],
            temperature_c=None if temperature_c is None else temperature_c[rows][:, sensors],
        )
        layout = standard_with(list(compress(data.regions, measured)))
        recordings.append(
            Recording(foot, layout, data.unit, signal, synthetic=synthetic, rows=Rows(header.grid.name, lines))
        )
    return recordings


def _measured(values: Floats, regions: list[str], foot: Label) -> Mask:
    """An insole that lacks a region leaves that column of the template empty."""
    is_empty = np.isnan(per_column(np.fmax, values))
    if len(regions) - is_empty.sum() < _LEAST_REGIONS:
        raise Refused(
            f"The column for {listing(compress(regions, is_empty))} has no values for {foot}. Export the file again "
            "or, if the insole has no sensor there, delete the empty columns."
        )
    return ~is_empty


def _calibrated(
    regions: list[str], numbers: dict[str, Floats], units: dict[str, str], data: HeadedTable
) -> tuple[str | None, Floats]:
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
    values = np.array([numbers[region] for region in regions]).T
    values *= [SENSOR_UNITS[units[region]][1] for region in regions]
    return SENSOR_UNITS[units[regions[0]]][0], values


def _celsius(regions: list[str], numbers: dict[str, Floats], units: dict[str, str]) -> Floats:
    result = np.full((len(numbers[regions[0]]), len(regions)), np.nan)
    for i, role in enumerate(f"{region} temperature" for region in regions):
        if role in numbers:
            offset, scale = {"f": (32, 1.8), "k": (273.15, 1)}.get(spelling(units[role]), (0, 1))
            result[:, i] = (numbers[role] - offset) / scale
    return result


def _phase(text: str) -> Phase | None:
    if text and spelling(text) not in _PHASES:
        raise ValueError("is not a phase. Write standing, sitting or walking.")
    return _PHASES.get(spelling(text))


def _phases(column: Column) -> Ints | None:
    values, codes = column.parse(_phase)
    if set(values) == {None}:
        return None
    return np.array([value or 0 for value in values], dtype=np.int8)[filled_down(values, codes)]

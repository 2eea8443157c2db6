"""Any other table of numbers, read through a mapping that the user gives once for its kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from plantar_dash.model.arrays import as_slice, fingerprint, from_json, has_any_value
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.identifying import heading_identifies, masked, reason_to_hold_back
from plantar_dash.model.mapping import MAPPING_QUESTION, TableMapping
from plantar_dash.model.recording import Recording, Rows, Signal
from plantar_dash.model.units import SECONDS_PER, SENSOR_UNITS
from plantar_dash.readers import times
from plantar_dash.readers.feet import LABEL_ROLES, feet_in, values_of_feet, with_start
from plantar_dash.readers.gathering import Wanted, gather
from plantar_dash.readers.headers import is_units_row, spelling, split_unit
from plantar_dash.readers.names import label_from_path, label_of_sheet
from plantar_dash.readers.numbers import MISSING, digits_and_unit
from plantar_dash.readers.shape import FEW_ROWS, is_steady_clock
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.table import Column, Grid, TextTable
from plantar_dash.readers.time_units import unstated_time_unit
from plantar_dash.readers.turns import in_turns, own_rows

ANY_MAPPING = MAPPING_QUESTION + "any"


@dataclass(frozen=True)
class NumberTable:
    """Where the numbers start. Without a header, `names` are made up."""

    grid: Grid
    header_row: int | None
    first_row: int
    names: list[str]

    @property
    def key(self) -> str:
        """Equal for tables of one kind: the same headings or, with none, the same number of columns."""
        return MAPPING_QUESTION + fingerprint([spelling(name) for name in self.names])[:8]

    @property
    def preview(self) -> list[list[str]]:
        """Rows of data only, masked where a column could identify: the table may be a list of people."""
        rows = [row for row in self.grid.head[self.first_row :] if any(row)]
        rows = [(row + [""] * len(self.names))[: len(self.names)] for row in rows[:6]]
        columns = [_previewed(name, cells) for name, cells in zip(self.names, zip(*rows, strict=True), strict=True)]
        return [list(row) for row in zip(*columns, strict=True)]


def _previewed(heading: str, cells: Sequence[str]) -> list[str]:
    if len(cells) > FEW_ROWS and is_steady_clock(cells) and not heading_identifies(heading):
        return list(cells)  # Staff must see a clock's steps to choose its unit.
    # Nothing says whose each row is, so no label counts as shared.
    stated = [("", cell) for cell in cells if cell.casefold() not in MISSING]
    return list(map(masked, cells) if reason_to_hold_back(heading, stated) else cells)


def _width(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _numbers(row: list[str]) -> int:
    return sum(bool(digits) and len(unit) <= 6 and ":" not in unit for digits, unit in map(digits_and_unit, row))


def find_numbers(grid: Grid) -> NumberTable | None:
    filled = [(index, row) for index, row in enumerate(grid.head) if any(row)]
    numeric = [_numbers(row) >= max(2, sum(map(bool, row)) / 3) for _, row in filled]
    width = max((_width(row) for _, row in filled[-10:]), default=0)
    # A line of export details can hold numbers too, but it is narrower than the table.
    starts = [i for i in range(len(filled) - 1) if numeric[i] and numeric[i + 1] and _width(filled[i][1]) > width / 2]
    if not starts or sum(numeric[starts[0] :]) < 0.8 * len(numeric[starts[0] :]):
        return None
    start = starts[0]
    first = filled[start][1]
    second = filled[start + 1][1]
    if _width(first) == width and not _numbers(first[:1]) and _numbers(second[:1]):
        start += 1  # A header such as "time, 1, 2, 3".
    above = [item for item in filled[:start] if not is_units_row(item[1])][-1:]
    header_row, names = next(((i, row) for i, row in above if _width(row) >= width), (None, []))
    width = max(width, _width(names))
    names = [name or f"Column {i + 1}" for i, name in enumerate((names + [""] * width)[:width])]
    return NumberTable(grid, header_row, filled[start][0], names)


def number_tables(source: Source) -> list[NumberTable]:
    """Of a workbook, the sheets that are of one kind with the first."""
    found = list(filter(None, map(find_numbers, source.grids)))
    return [table for table in found if table.key == found[0].key]


def recognises(source: Source) -> bool:
    return bool(number_tables(source))


def parse_mapping(text: str) -> TableMapping:
    try:
        return from_json(text, TableMapping)
    except msgspec.DecodeError as error:
        raise Refused(f"The mapping cannot be read ({error}). Compare it with docs/formats.md.") from None


def _mapping_for(table: NumberTable, source: Source) -> TableMapping | None:
    answer = source.answers.get(ANY_MAPPING) or source.answers.get(table.key, "")
    return parse_mapping(answer) if answer.lstrip().startswith("{") else None


def given_mapping(source: Source) -> TableMapping | None:
    return _mapping_for(number_tables(source)[0], source)


def read(source: Source) -> Contents:
    tables = number_tables(source)
    mapping = _mapping_for(tables[0], source)
    if mapping is None:
        raise NeedsInput(
            f"This table of {len(tables[0].names)} columns has other headings than a plain recording. "
            "Say once what its columns are, and all tables like it will be read that way.",
            Question(tables[0].key, {}),
        )
    recordings = [foot for table in tables for foot in _read_table(table, mapping, source, several=len(tables) > 1)]
    return Contents(tuple(recordings), notes=(f"Read with the mapping “{mapping.device}”.",), mapping_key=tables[0].key)


def _unmapped(table: TextTable, mapping: TableMapping) -> list[Column]:
    mapped = {*mapping.columns.values(), *(sensor.column for sensor in mapping.sensors)}
    return [column for number, column in enumerate(table.columns, 1) if number not in mapped]


def _date_column(columns: list[Column]) -> dict[str, Column]:
    """A mapping has no place for the date, so its heading decides."""
    dates = [column for column in columns if LABEL_ROLES.get(spelling(column.name)) == "date"]
    return {"date": dates[0]} if dates else {}


def _wall_clock(columns: list[Column]) -> Column | None:
    """Many loggers write the time of day beside the counter that is mapped as their time."""
    headed = (column for column in columns if spelling(column.name) in times.TIME_NAMES.split())
    return next(filter(times.is_clock, headed), None)


def _unit_in(time_heading: str) -> str:
    _, unit = split_unit(time_heading)
    return unit if unit in SECONDS_PER else ""


def _read_table(found: NumberTable, mapping: TableMapping, source: Source, *, several: bool) -> list[Recording]:
    if not all(1 <= n <= len(found.names) for n in (*mapping.columns.values(), *(s.column for s in mapping.sensors))):
        raise Refused(f"The mapping names a column beyond the {len(found.names)} that this table has. Correct it.")
    start = next(found.grid.pieces(found.first_row)).table(found.names, found.first_row)
    start.require_whole_rows()
    columns = {str(role): start.columns[number - 1] for role, number in mapping.columns.items()}
    columns |= _date_column(_unmapped(start, mapping))
    if wall_clock := _wall_clock(_unmapped(start, mapping)):
        columns["wall clock"] = wall_clock
    index_of = dict(zip(columns, start.indices(columns.values()), strict=True))
    time = columns.get("time")
    clock = bool(time and times.is_clock(time))
    unit, factor = SENSOR_UNITS[mapping.unit.casefold()]
    exact = [index_of.pop("time")] if time and not clock else []
    by_foot = [sensor for sensors in mapping.feet.values() for sensor in sensors]
    wanted = Wanted([sensor.column - 1 for sensor in by_foot], factor, exact, [*index_of.values()])
    table = gather(source, found.grid, found.names, found.first_row, wanted)
    columns |= {role: table.texts[index] for role, index in index_of.items()}
    time = columns.get("time")
    wall_clock = columns.get("wall clock")
    lines = table.lines
    label = label_from_path(source.path)
    if several:
        label = label_of_sheet(label, found.grid.name)
    if time and clock:
        stamps_s = times.read_clock(time, source)
    elif time:
        stamps = table.exact[exact[0]]
        time_unit = mapping.time_unit or _unit_in(time.name)
        time_unit = time_unit or unstated_time_unit(stamps, table.values, found.names, source)
        stamps_s = times.stamps_in_seconds(stamps, time_unit, time.name)
    recordings = []
    feet = feet_in(columns, len(lines), label, source)
    for (foot, rows), values in zip(feet, values_of_feet(table.values, [rows for _, rows in feet]), strict=True):
        if wall_clock:
            foot = with_start(foot, wall_clock, np.empty(0), rows, source)
        if time:
            foot = with_start(foot, time, stamps_s, rows, source)
        values_of = {
            side: values[:, as_slice([*map(by_foot.index, sensors)])] for side, sensors in mapping.feet.items()
        }
        if "side" in columns and foot.side in values_of:  # These rows name their foot, so the other's cells are empty.
            values_of = {side: v for side, v in values_of.items() if side == foot.side or has_any_value(v).any()}
        for side, turns in own_rows(values_of).items():
            own_lines = lines[rows][turns]
            own_s = stamps_s[rows][turns] if time else np.arange(len(own_lines)) / (mapping.rate_hz or 1)
            time_s = times.elapsed_s(times.past_midnight(own_s) if clock else own_s, own_lines)
            signal = Signal(time_s, in_turns(values_of[side], turns))
            own = replace(foot, side=side or foot.side)
            place = Rows(found.grid.name, own_lines)
            recordings.append(Recording(own, mapping.layout(mapping.feet[side]), unit, signal, rows=place))
    return recordings

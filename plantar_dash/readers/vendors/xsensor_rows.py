"""XSENSOR insoles, CSV export with a row per frame: each insole's details, then its sensels from `S_1_1` on."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats, row_blocks
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Recording, Side, Signal
from plantar_dash.readers import times
from plantar_dash.readers.feet import feet_in, with_start
from plantar_dash.readers.gathering import Wanted, gather
from plantar_dash.readers.headers import split_unit
from plantar_dash.readers.names import SIDE_NAMES, label_from_path
from plantar_dash.readers.numbers import read_numbers
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.table import Column
from plantar_dash.readers.vendors import common

_HEADER = r'"?frame\b(?=.*\b(?:insole|est\. load)).*\bS_1_1\b'
_SENSEL = re.compile(r"S_(\d{1,3})_(\d{1,3})", re.IGNORECASE)
_N_PER = {"n": 1.0, "lbf": 4.448222, "kgf": 9.80665}
_USUAL_LENGTH_MM = 260.0
_NO_UNIT = (
    "This XSENSOR export states no unit, so its values are uncalibrated and its size is not known. "
    "Export it with the column Units to get kPa."
)


def recognises(source: Source) -> bool:
    return source.starts_like(_HEADER)


def _insoles(columns: list[Column]) -> list[list[Column]]:
    """An insole's columns end with its last sensel. What follows the last insole summarises groups of sensels."""
    is_sensel = np.array([bool(_SENSEL.fullmatch(column.name)) for column in columns])
    ends = (np.flatnonzero(is_sensel & ~np.r_[is_sensel[1:], False]) + 1).tolist()
    return [columns[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _named(columns: list[Column], *names: str) -> Column | None:
    return next((column for column in columns if split_unit(column.name)[0] in names), None)


def _first_cell(column: Column | None) -> str:
    return column.cells[0].as_py().strip() if column else ""


def _side(own: list[Column]) -> Side:
    side = SIDE_NAMES.get(_first_cell(_named(own, "insole", "insoleside")).casefold())
    if side is None:
        raise Refused("No column Insole says Left or Right before these sensels. Export whole insoles, without groups.")
    return side


def _load_column(own: list[Column]) -> Column | None:
    load = _named(own, "estload")
    return load if load and split_unit(load.name)[1] in _N_PER else None


def _pitch_mm(load: Column | None, values_kpa: Floats, source: Source) -> float:
    """No size is printed, but the load gives it away: 1 kPa on 1 mm² is 0.001 N."""
    if load:
        total = sum(np.nansum(read_numbers([part], source)[0]) for part in load.parts())
        load_n = total * _N_PER[split_unit(load.name)[1]]
        total_kpa = sum(np.nansum(block, dtype=float) for block in row_blocks(values_kpa))
        if load_n > 0 and total_kpa > 0:
            return round(float(np.sqrt(1000 * load_n / total_kpa)), 1)
        if not total_kpa:  # An unworn insole, which is left out later.
            return 1.0
    raise Refused("The size of the sensels follows from the column Est. Load, in N or lbf. Export it as well.")


def _sensels(own: list[Column]) -> tuple[int, int, list[Column]]:
    """Rows, columns, and the sensels row by row."""
    at = {(int(match[1]), int(match[2])): column for column in own if (match := _SENSEL.fullmatch(column.name))}
    rows, columns = np.max(list(at), axis=0).tolist()
    if len(at) != rows * columns:
        raise Refused(f"The header names {len(at)} of {rows} by {columns} sensels. Export all of them.")
    return rows, columns, [at[place] for place in sorted(at)]


def read(source: Source) -> Contents:
    grid, header_row = common.table_below(source, _HEADER)
    names = grid.row(header_row)
    start = next(grid.pieces(header_row + 1)).table(names, header_row + 1)
    start.require_whole_rows()
    if not len(start):
        raise common.no_samples()
    time = _named(start.columns, "time")
    if time is None or not times.is_clock(time):
        raise Refused(f"Line {header_row + 1} has no column Time with a clock time. Export it as well.")
    date = _named(start.columns, "date")
    peak = _named(start.columns, "peakpressure")
    written = _first_cell(_named(start.columns, "units")) or (split_unit(peak.name)[1] if peak else "")
    unit, factor = common.unit_and_factor(written)
    insoles = _insoles(start.columns)
    sensels = [_sensels(own) for own in insoles]
    texts = filter(None, [time, date, *map(_load_column, insoles)])
    sensors = start.indices(column for _, _, columns in sensels for column in columns)
    table = gather(source, grid, names, header_row + 1, Wanted(sensors, factor, texts=start.indices(texts)))

    def whole(column: Column) -> Column:
        return table.texts[start.indices([column])[0]]

    stamps_s = times.read_clock(whole(time), source)
    time_s = times.elapsed_s(times.past_midnight(stamps_s), table.lines)
    ((label, rows),) = feet_in({"date": whole(date)} if date else {}, len(time_s), label_from_path(source.path), source)
    label = with_start(label, whole(time), stamps_s, rows, source)

    recordings = []
    first = 0
    for own, (height, width, _) in zip(insoles, sensels, strict=True):
        values = table.values[:, first : first + height * width]
        first += height * width
        load = _load_column(own)
        pitch_mm = _pitch_mm(load and whole(load), values, source) if unit == "kPa" else _USUAL_LENGTH_MM / height
        layout = matrix_layout(
            "XSENSOR", Matrix(height, width, pitch_mm, pitch_mm, first_row_on_top=True), in_shoe=True
        )
        recordings.append(Recording(replace(label, side=_side(own)), layout, unit, Signal(time_s, values)))
    if len({one.label.side for one in recordings}) < len(recordings):
        raise Refused("This export has several blocks of sensels for one foot. Export whole insoles, without groups.")
    return Contents(tuple(recordings), notes=() if unit else (_NO_UNIT,))

"""stappone, CSV: twelve uncalibrated sensors per sole. The file numbers its soles but does not say their sides."""

from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import as_slice
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD, Layout
from plantar_dash.model.recording import Recording, Signal
from plantar_dash.readers.feet import values_of_feet
from plantar_dash.readers.gathering import Wanted
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.times import elapsed_s, start_since_1970
from plantar_dash.readers.vendors import common

_POSITIONS = (
    *[(0.19, 0.87), (0.14, 0.68), (0.33, 0.50), (0.51, 0.69), (0.32, 0.69), (0.69, 0.67)],
    *[(0.76, 0.37), (0.71, 0.11), (0.87, 0.64), (0.41, 0.22), (0.43, 0.09), (0.60, 0.83)],
)
LAYOUT = Layout("stappone", STANDARD.regions, _POSITIONS).with_sensors(
    [n - 1 for n in numbers] for numbers in ((1,), (2,), (5,), (4,), (6,), (9,), (7,), (8, 11))
)
_HEADER = r"(?=.*sole.?id)(?=.*pressure.?01)"


def recognises(source: Source) -> bool:
    return source.starts_like(_HEADER)


def read(source: Source) -> Contents:
    grid, header_row = common.table_below(source, _HEADER, one_word_headings=True)
    names = [name.casefold().replace(" ", "_") for name in grid.row(header_row)]
    wanted = ["sole_id", "timestamp", *(f"pressure_{n:02}" for n in range(1, 13))]
    if missing := [name for name in wanted if name not in names]:
        raise Refused(f"Line {header_row + 1} has no column {missing[0]}. Export the recording with all its columns.")
    sole, stamp, *sensors = map(names.index, wanted)
    corrupt = [names.index("corrupt")] if "corrupt" in names else []
    table = common.samples_below(source, grid, names, header_row, Wanted(sensors, exact=[sole, stamp, *corrupt]))
    soles = table.exact[sole]
    stamps = table.exact[stamp]
    values = table.values
    lines = table.lines
    if np.isnan(soles).any():
        raise Refused(f"Line {lines[np.argmax(np.isnan(soles))]} does not give the sole's number. Fill it in.")
    for column in corrupt:
        values[table.exact[column] > 0] = np.nan
    label = label_from_path(source.path)
    stamps_s = stamps if 1e9 < stamps[0] < 1e10 else stamps / 1000  # Since 1970; as exported, in milliseconds.
    label = start_since_1970(stamps_s[0]).on(label)
    numbers = np.unique(soles)
    recordings = []
    rows_of_soles = [as_slice(np.flatnonzero(soles == number)) for number in numbers]
    for number, own, own_values in zip(numbers, rows_of_soles, values_of_feet(values, rows_of_soles), strict=True):
        signal = Signal(elapsed_s(stamps_s[own], lines[own]).round(6), own_values)
        foot = label if len(numbers) == 1 else replace(label, side=None, trial=f"sole {number:g}")
        recordings.append(Recording(foot, LAYOUT, None, signal))
    return Contents(tuple(recordings))

"""A table of steps that are already reduced to five points of their COP line: columns c1x, c1y to c5x, c5y."""

import numpy as np

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import STEP_FEATURES, Recording, Rows, StepTable
from plantar_dash.model.wording import listing
from plantar_dash.readers.feet import LABEL_ROLES, feet_in
from plantar_dash.readers.headers import Header, find_header
from plantar_dash.readers.names import label_from_path, label_of_sheet
from plantar_dash.readers.numbers import read_numbers
from plantar_dash.readers.source import Contents, Source

_ROLES = LABEL_ROLES | {name: name for name in STEP_FEATURES}


def _headers(source: Source) -> list[Header]:
    found = (find_header(grid, _ROLES.get) for grid in source.grids)
    return [header for header in found if header and len(set(header.roles) & set(STEP_FEATURES)) >= 6]


def recognises(source: Source) -> bool:
    return bool(_headers(source))


def _read_table(header: Header, source: Source, *, several: bool) -> list[Recording]:
    if missing := [name for name in STEP_FEATURES if name not in header.roles]:
        raise Refused(f"Line {header.row + 1} has no column {listing(missing)}. A step needs all ten features.")
    data = header.read()
    label = label_from_path(source.path)
    data.table.require_whole_rows()
    columns = [data.columns[name] for name in STEP_FEATURES]
    values = np.array(read_numbers(columns, source)).T
    for row, column in np.argwhere(~(values >= 0))[:1]:
        raise columns[column].refusal(row, "is not a place on the footprint. Give a number from 0, or delete the line.")
    # Shares of each feature's maximum and cells of the footprint must never be clustered together.
    device = "table of scaled COP points" if values.max() <= 1 else "table of COP points"
    label = label_of_sheet(label, header.grid.name) if several else label
    return [
        Recording(
            foot,
            Layout(device, (), in_shoe=False),
            None,
            StepTable(cop_points=values[rows]),
            rows=Rows(header.grid.name, columns[0].lines[rows]),
        )
        for foot, rows in feet_in(data.columns, len(values), label, source)
    ]


def read(source: Source) -> Contents:
    headers = _headers(source)
    return Contents(tuple(one for header in headers for one in _read_table(header, source, several=len(headers) > 1)))

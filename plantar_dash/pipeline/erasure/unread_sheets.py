"""A person's rows on the sheets of a workbook that no reader takes, such as a list of contacts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Rows
from plantar_dash.pipeline.erasure.identity import Identity
from plantar_dash.pipeline.file_parts import FilePart
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Grid, tidy
from plantar_dash.study.participants import number_of


@dataclass(frozen=True)
class UnreadRows:
    theirs: list[Rows] = field(default_factory=list)
    others: list[Rows] = field(default_factory=list)


def _keyed_rows(grid: Grid) -> Iterator[tuple[int, list[str]]]:
    for line, row in grid.numbered_rows():
        yield line, [participant_key(tidy(cell)) for cell in row]


def _column_of_ids(grid: Grid, known_keys: set[str]) -> int | None:
    """Of the columns that read as IDs, the one that names the most people."""
    known = set(map(number_of, known_keys))
    cells_by_column = defaultdict(set)
    for _, row in _keyed_rows(grid):
        for index, cell in enumerate(row):
            if cell:
                cells_by_column[index].add(cell)
    people_by_column = {}
    for index, cells in cells_by_column.items():
        ids = {cell for cell in cells if number_of(cell) in known}
        numbers = {cell for cell in cells if cell.isdecimal()}
        # Bare numbers may be codes or scores, unless they are mostly IDs and cover most people.
        if ids - numbers or 2 * len(ids) > max(len(known), len(numbers)):
            people_by_column[index] = len(ids)
    return max(sorted(people_by_column), key=people_by_column.__getitem__, default=None)


def _their_lines(grid: Grid, who: Identity, known_keys: set[str]) -> set[int]:
    if participant_key(tidy(grid.name)) in who.keys:
        return {line for line, _ in grid.numbered_rows()}
    column = _column_of_ids(grid, known_keys)
    if column is None:
        return set()
    lines = set()
    key = ""
    for line, row in _keyed_rows(grid):
        key = row[column] or key  # An empty cell repeats the one above.
        if key and who.is_row_of(key):
            lines.add(line)
    return lines


def unread_rows(source: Source, parts: list[FilePart], who: Identity) -> UnreadRows:
    """`parts` are what was read. Where one has no rows, it is not known which sheets are left."""
    found = UnreadRows()
    if not source.is_workbook or not all(part.rows for part in parts):
        return found
    read_sheets = {part.rows.sheet for part in parts if part.rows}
    known_keys = {part.key for part in parts} | who.keys
    for grid in source.grids:
        if grid.name in read_sheets:
            continue
        theirs = _their_lines(grid, who, known_keys)
        others = {line for line, _ in grid.numbered_rows()} - theirs
        if theirs:
            found.theirs.append(Rows(grid.name, np.array(sorted(theirs))))
        if others:
            found.others.append(Rows(grid.name, np.array(sorted(others))))
    return found

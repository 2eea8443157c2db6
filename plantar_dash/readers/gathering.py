"""A table of samples, read piece by piece: its sensors as numbers, and its few other columns as they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.readers.long_columns import ColumnPieces
from plantar_dash.readers.numbers import is_in_range, read_numbers
from plantar_dash.readers.pieces import SampleRows
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column, Grid, TextGrid


@dataclass(frozen=True)
class Wanted:
    """Columns by index. `sensors` are multiplied by their `factors`, and the `exact` ones keep double precision."""

    sensors: Sequence[int]
    factors: Sequence[float] | float = 1.0
    exact: Sequence[int] = ()
    texts: Sequence[int] = ()


@dataclass(frozen=True)
class Gathered:
    """`values` is rows by sensors, with NaN for a missing value. The other columns are by their index."""

    values: Floats
    exact: dict[int, Floats]
    texts: dict[int, Column]
    lines: Ints


def _of_piece(source: Source, grid: Grid, names: Sequence[str], first_row: int, wanted: Wanted) -> Gathered:
    numeric = [*wanted.exact, *wanted.sensors]
    numbers = None
    texts = {}
    if isinstance(grid, TextGrid) and not wanted.texts and len(set(numeric)) == len(numeric):
        numbers = grid.plain_numbers(len(names), first_row, numeric)
    if isinstance(grid, TextGrid) and numbers is not None and is_in_range(numbers.ravel()):
        lines = grid.lines_of(numbers.shape[1], first_row)
    else:
        table = grid.table(names, first_row)
        table.require_whole_rows()
        numbers = np.array(read_numbers([table.columns[index] for index in numeric], source))
        texts = {index: table.columns[index] for index in wanted.texts}
        lines = table.columns[0].lines
    values = numbers[len(wanted.exact) :].T
    values *= wanted.factors
    exact = {index: numbers[place].copy() for place, index in enumerate(wanted.exact)}
    return Gathered(values, exact, texts, lines)


def gather(source: Source, grid: Grid, names: Sequence[str], first_row: int, wanted: Wanted) -> Gathered:
    samples = SampleRows(grid.most_rows)
    exact = []
    texts = {index: ColumnPieces() for index in wanted.texts}
    lines = []
    for piece in grid.pieces(first_row):
        part = _of_piece(source, piece, names, first_row, wanted)
        samples.add(part.values)
        exact.append(part.exact)
        for index, column in part.texts.items():
            texts[index].add(column)
        lines.append(part.lines)
    all_lines = np.concatenate(lines)
    return Gathered(
        values=samples.values,
        exact={index: np.concatenate([part[index] for part in exact]) for index in wanted.exact},
        texts={index: parts.joined(all_lines) for index, parts in texts.items()},
        lines=all_lines,
    )

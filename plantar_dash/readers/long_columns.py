"""A column of text through all pieces of a large file. It is kept compressed, as it may be most of the file."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from plantar_dash.model.arrays import Ints
from plantar_dash.readers.table import Column


class _CompressedCells:
    """Like an array of texts, it has a length and gives one cell."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self._first_rows = [0]

    def add(self, cells: pa.Array) -> None:
        batch = pa.record_batch({"cells": cells})
        stream = pa.BufferOutputStream()
        with pa.ipc.new_stream(stream, batch.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            writer.write(batch)
        self._pieces.append(stream.getvalue().to_pybytes())
        self._first_rows.append(len(self) + len(cells))

    def __len__(self) -> int:
        return self._first_rows[-1]

    def _piece(self, number: int) -> pa.Array:
        return pa.ipc.open_stream(self._pieces[number]).read_next_batch()["cells"]

    def __getitem__(self, row: int) -> pa.Scalar:
        number = bisect_right(self._first_rows, row) - 1
        return self._piece(number)[row - self._first_rows[number]]

    def pieces(self) -> Iterator[tuple[pa.Array, slice]]:
        """Each with its rows."""
        for number in range(len(self._pieces)):
            yield self._piece(number), slice(*self._first_rows[number : number + 2])


@dataclass(frozen=True)
class LongColumn(Column):
    cells: _CompressedCells

    def parts(self) -> Iterator[Column]:
        return (Column(self.name, cells, self.lines[rows]) for cells, rows in self.cells.pieces() if len(cells))

    def edited(self, edit: Callable[[pa.Array], pa.Array]) -> Column:
        cells = _CompressedCells()
        for part in self.parts():
            cells.add(edit(part.cells))
        return LongColumn(self.name, cells, self.lines)

    def distinct(self) -> tuple[list[str], Ints]:
        code_of: dict[str, int] = {}
        codes = []
        for part in self.parts():
            texts, own_codes = part.distinct()
            codes.append(np.array([code_of.setdefault(text, len(code_of)) for text in texts], np.int32)[own_codes])
        return list(code_of), np.concatenate(codes)


class ColumnPieces:
    """Gathers a column's part in each piece. That of a small file, which is one piece, stays as it is."""

    def __init__(self) -> None:
        self._earlier = _CompressedCells()
        self._last: Column | None = None

    def add(self, part: Column) -> None:
        if self._last is not None:
            self._earlier.add(self._last.cells)
        self._last = part

    def joined(self, lines: Ints) -> Column:
        """Once, after the last part. `lines` are those of all the parts."""
        assert self._last is not None
        if not len(self._earlier):
            return self._last
        self._earlier.add(self._last.cells)
        return LongColumn(self._last.name, self._earlier, lines)

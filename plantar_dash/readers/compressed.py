"""A long movie's samples, kept compressed. Most cells of most frames bear nothing, so they shrink many times."""

from typing import Any, TypeAlias, cast

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike

from plantar_dash.model.arrays import Floats, Ints, as_slice

_CODEC = "zstd"
_Index: TypeAlias = int | slice | Ints


class CompressedRows:
    """Frames by sensors in single precision, gathered piece after piece like `SampleRows`.

    It stands in for an array that is only read. Indexing unpacks the rows that it names, and a NumPy function that is
    given the whole unpacks them all. It has none of an array's arithmetic: take `row_blocks` of it for that.
    """

    dtype = np.dtype(np.float32)

    def __init__(self) -> None:
        self._pieces: list[bytes] = []
        self._first_rows = [0]
        self._sensors = 0
        self._last_unpacked: tuple[int, Floats] | None = None

    def add(self, rows: Floats) -> None:
        self._pieces.append(pa.compress(np.ascontiguousarray(rows, self.dtype).data, _CODEC, asbytes=True))
        self._first_rows.append(len(self) + len(rows))
        self._sensors = rows.shape[1]

    @property
    def values(self) -> Floats:
        return cast(Floats, self)

    def __len__(self) -> int:
        return self._first_rows[-1]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self._sensors

    @property
    def size(self) -> int:
        return len(self) * self._sensors

    def _piece(self, number: int) -> Floats:
        """The rows that are asked for next mostly begin in the piece that was unpacked last."""
        last = self._last_unpacked
        if last is None or last[0] != number:
            last = self._last_unpacked = number, self._unpacked(number)
        return last[1]

    def _unpacked(self, number: int) -> Floats:
        rows = self._first_rows[number + 1] - self._first_rows[number]
        data = pa.decompress(self._pieces[number], rows * self._sensors * self.dtype.itemsize, _CODEC)
        return np.frombuffer(data, self.dtype).reshape(rows, self._sensors)

    def __getitem__(self, key: _Index | tuple[_Index, _Index]) -> Floats:
        """Where both rows and sensors are listed, it gives each of those sensors in each of those rows."""
        row_index, sensors = key if isinstance(key, tuple) else (key, slice(None))
        rows = np.arange(len(self))[row_index]
        shape_of_row = np.arange(self._sensors)[sensors].shape
        values = np.empty((rows.size, *shape_of_row), self.dtype)
        piece_of_row = np.searchsorted(self._first_rows, rows.ravel(), side="right") - 1
        for number in np.unique(piece_of_row):
            places = np.flatnonzero(piece_of_row == number)
            in_piece = rows.ravel()[places] - self._first_rows[number]
            values[as_slice(places)] = self._piece(number)[as_slice(in_piece)][:, sensors]
        return values.reshape(rows.shape + shape_of_row)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
        return np.asarray(self[:], dtype)

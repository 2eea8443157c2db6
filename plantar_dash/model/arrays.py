"""Array aliases and helpers, and JSON for the frozen types that hold them."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from functools import reduce
from typing import Any, TypeAlias, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]
Ints: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]

T = TypeVar("T")
VALUES_AT_ONCE = 1_000_000
_MOST_PASSES = 16


def evenly(length: int, most: int) -> Ints:
    """At most `most` indices, evenly spread, with the first and the last."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)


def as_slice(indices: Ints | Sequence[int]) -> Ints | slice:
    """A slice where the indices follow each other, since that selects without copying."""
    if len(indices) and (np.diff(indices) == 1).all():
        return slice(int(indices[0]), int(indices[-1]) + 1)
    return np.asarray(indices, dtype=int)


def quantiles(values: Floats, shares: float | Sequence[float], axis: int | None = None) -> Floats:
    """NumPy's, after sorting. That takes half the time of its own selection in thousands of values."""
    ordered = np.sort(values, axis=axis)
    return np.asarray(np.quantile(ordered, shares, axis=axis, overwrite_input=True))


def row_slices(values: NDArray[Any]) -> Iterator[slice]:
    """Some rows at a time, so that the arrays in between stay small however long a recording is."""
    rows = max(1, VALUES_AT_ONCE // max(1, math.prod(values.shape[1:])))
    return (slice(first, first + rows) for first in range(0, max(1, len(values)), rows))


def row_blocks(values: Floats) -> Iterator[Floats]:
    return (values[rows] for rows in row_slices(values))


def per_row(of_block: Callable[[Floats], Any], values: Floats) -> NDArray[Any]:
    """For a function that gives a result for each row."""
    results = [of_block(values[rows]) for rows in row_slices(values)]
    return results[0] if len(results) == 1 else np.concatenate(results)


def has_any_value(values: Floats) -> Mask:
    """For each row, whether any sensor did not lose it."""
    return per_row(lambda block: ~np.isnan(block).all(axis=1), values)


def per_column(combine: np.ufunc, values: Floats) -> Floats:
    """As `combine.reduce`. With `np.fmax` it gives each sensor's peak."""
    return reduce(combine, map(combine.reduce, row_blocks(values)))


def count_per_column(test: Callable[[Floats], Mask], values: Floats) -> Ints:
    return reduce(np.add, (np.count_nonzero(test(block), axis=0) for block in row_blocks(values)))


def column_slices(values: Floats, columns: int) -> Iterator[slice]:
    """Of that many columns, several at a time, since taking even one passes through all of a long recording."""
    together = max(VALUES_AT_ONCE // max(1, len(values)), math.ceil(values.shape[1] / _MOST_PASSES))
    return (slice(first, first + together) for first in range(0, columns, together))


def column_blocks(values: Floats, columns: Ints | Sequence[int]) -> Iterator[Floats]:
    """Copies."""
    return (values[:, np.asarray(columns[some])] for some in column_slices(values, len(columns)))


def each_column(values: Floats, columns: Ints | Sequence[int]) -> Iterator[Floats]:
    for block in column_blocks(values, columns):
        yield from map(np.ascontiguousarray, block.T)


def taken_rows(values: Floats, rows: Ints, *, overwrite: bool) -> Floats:
    """With `overwrite`, many are moved to the top of `values`. They must rise, or one would spoil another."""
    if not overwrite or values.size <= VALUES_AT_ONCE:
        return values[rows]
    top = values[: len(rows)]
    for part in row_slices(top):
        top[part] = values[rows[part]]
    return top


def as_single(values: Floats) -> Floats:
    """In the precision of a study. Values that have it already stay as they are, also compressed ones."""
    return values if values.dtype == np.float32 else values.astype(np.float32)


def _to_builtin(value: Any) -> Any:
    return value.tolist()


def _to_array(_type: type, value: Any) -> Floats:
    # JSON has no NaN: it is written as null, which becomes NaN again here.
    return np.array(value, dtype=float)


def to_json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=_to_builtin).decode()


def from_json(text: str, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind, dec_hook=_to_array)


def fingerprint(*values: Any) -> str:
    """A short key that changes when any of the values does."""
    return hashlib.sha256(to_json(values).encode()).hexdigest()[:32]


def field_values(frozen: Any) -> dict[str, Any]:
    """Unlike `vars`, this includes the fields that decoding left at their defaults."""
    return {field.name: getattr(frozen, field.name) for field in fields(frozen)}

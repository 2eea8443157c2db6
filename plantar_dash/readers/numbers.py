"""Numbers as people write them: either decimal mark, grouped thousands, a unit in the cell."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plantar_dash.model.arrays import Floats, fingerprint
from plantar_dash.readers.headers import unit_spelling
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

MISSING = frozenset(("", "nan", "na", "n/a", "#n/a", "n.a.", "null", "none", "-", "–", "—", "?", "unknown"))
_LARGEST = 1e30

_GROUPING_SPACE = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_NUMBER_AND_UNIT = re.compile(r"([-+]?[\d.,]*\d[.,]?(?:e[-+]?\d+)?) ?(.*)")
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}


def digits_and_unit(text: str) -> tuple[str, str]:
    """`1 234,5 kPa` gives `("1234,5", "kpa")`; the digits are empty where there is no number."""
    text = _GROUPING_SPACE.sub("", unicodedata.normalize("NFKC", text).casefold().strip().replace("−", "-"))
    match = _NUMBER_AND_UNIT.fullmatch(text)
    return (match[1], unit_spelling(match[2])) if match else ("", "")


def _own_decimal_mark(digits: str) -> str | None:
    """The decimal mark that these digits show by themselves."""
    marks = re.findall(r"[.,]", digits)
    if not marks or _EITHER_WAY.fullmatch(digits):
        return None
    if len(marks) > 1 and len(set(marks)) == 1:
        return "." if marks[0] == "," else ","
    return str(marks[-1])


def _table_decimal_mark(columns: Sequence[Column], source: Source) -> str:
    """The mark for cells such as 1,234 that can be read either way, taken from the other cells."""
    shown, unclear = set(), {}
    for column in columns:
        texts, codes = column.distinct()
        for code, text in enumerate(texts):
            digits = digits_and_unit(text)[0]
            if mark := _own_decimal_mark(digits):
                shown.add(mark)
            elif _EITHER_WAY.fullmatch(digits) and digits[-4] not in unclear:
                unclear[digits[-4]] = column.place(int(np.argmax(codes == code)))
    if len(shown) == 1:
        return shown.pop()
    if not unclear or (not shown and "," not in unclear):
        return "."
    answer = source.ask(
        f"{next(iter(unclear.values()))} can be a decimal or a number of thousands. Say which mark is the decimal one.",
        "decimal-mark-" + fingerprint([column.name for column in columns])[:8],
        {"point": "The point: 1,234 is over a thousand", "comma": "The comma: 1,234 is about one"},
    )
    return "." if answer == "point" else ","


def _parse(text: str, table_mark: str, unit: str | None) -> float:
    if text.casefold() in MISSING:
        return np.nan
    digits, cell_unit = digits_and_unit(text)
    mark = _own_decimal_mark(digits) or table_mark
    if _GROUPED[mark].fullmatch(digits):
        digits = digits.replace("," if mark == "." else ".", "")
    try:
        value = float(digits.replace(",", "."))
    except ValueError:
        value = np.inf
    if abs(value) > _LARGEST:
        raise ValueError("is not a number. Correct it, or empty the cell if the value was lost.")
    if cell_unit and unit is not None and cell_unit != unit:
        raise ValueError("is not a plain number. Keep only the number, and put its unit in the header.")
    return value


def is_in_range(values: Floats) -> bool:
    return bool(max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) <= _LARGEST)


def _start(cells: pa.Array) -> bytes:
    text = cells.buffers()[2]
    return text[:2000].to_pybytes() if text else b""


def _floats(cells: pa.Array) -> Floats:
    # Unlike to_numpy, DLPack does not import pandas, which would double a command's start-up time.
    if b" " in _start(cells):
        cells = pc.ascii_trim_whitespace(cells)
    offsets = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
    if (filled := offsets[1:] != offsets[:-1]).all():
        return np.from_dlpack(cells.cast(pa.float64())).astype(float, copy=False)
    lengths = pc.binary_length(cells)
    values = np.full(len(cells), np.nan)
    values[filled] = np.from_dlpack(cells.filter(lengths.cast(pa.bool_())).cast(pa.float64()))
    return values


def _swap_marks(cells: pa.Array) -> pa.Array:
    """Commas become points and points commas, so that a cell with a point fails the quick reading."""
    valid, offsets, text = cells.buffers()
    swapped = pa.py_buffer(text.to_pybytes().translate(bytes.maketrans(b",.", b".,")) if text else b"")
    return pa.Array.from_buffers(pa.string(), len(cells), [valid, offsets, swapped], offset=cells.offset)


def _cast(columns: Sequence[Column], *, decimal_comma: bool) -> list[Floats] | None:
    """The quick reading of a table that holds nothing but plain numbers."""
    cells = [column.cells for column in columns]
    if decimal_comma:
        sample = (text.strip() for column in cells if b"," in _start(column) for text in column[:200].to_pylist())
        if "," not in map(_own_decimal_mark, sample):
            return None
        cells = [_swap_marks(column) for column in cells]
    try:
        arrays = [_floats(column) for column in cells]
    except pa.ArrowInvalid:
        return None
    return arrays if all(map(is_in_range, arrays)) else None


def read_numbers(columns: Sequence[Column], source: Source, units: Sequence[str | None] = ()) -> list[Floats]:
    """Each column as floats, with NaN for a missing value.

    A cell may repeat its column's entry in `units`; None there lets the caller deal with any unit.
    """
    if arrays := _cast(columns, decimal_comma=True) or _cast(columns, decimal_comma=False):
        return arrays
    mark = _table_decimal_mark(columns, source)
    parsed = [
        column.parse(partial(_parse, table_mark=mark, unit=unit))
        for column, unit in zip(columns, units or [""] * len(columns), strict=True)
    ]
    return [np.array(values)[codes] for values, codes in parsed]

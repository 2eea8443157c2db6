"""Numbers as people write them: either decimal mark, grouped thousands, a unit in the cell."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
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
_SAMPLED_CELLS = 200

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
    shown = set()
    unclear = {}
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


def _has(cells: pa.Array, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(cells, mark)).as_py())


def _floats(cells: pa.Array) -> Floats:
    if _has(cells[:_SAMPLED_CELLS], " "):
        cells = pc.ascii_trim_whitespace(cells)
    filled = pc.binary_length(cells).to_numpy() > 0
    if filled.all():
        return np.asarray(cells.cast(pa.float64()))
    values = np.full(len(cells), np.nan)
    values[filled] = cells.filter(filled).cast(pa.float64()).to_numpy()
    return values


def _cast(columns: Sequence[pa.Array]) -> list[Floats] | None:
    """The quick reading of a table that holds nothing but plain numbers with decimal points."""
    try:
        arrays = [_floats(cells) for cells in columns]
    except pa.ArrowInvalid:
        return None
    return arrays if all(map(is_in_range, arrays)) else None


def _cast_with_decimal_commas(columns: Sequence[pa.Array]) -> list[Floats] | None:
    starts = (cells[:_SAMPLED_CELLS] for cells in columns)
    sample = (text.strip() for start in starts if _has(start, ",") for text in start.to_pylist())
    if "," not in map(_own_decimal_mark, sample):
        return None
    if any(_has(cells, ".") for cells in columns):  # It may group thousands.
        return None
    return _cast([pc.replace_substring(cells, ",", ".", max_replacements=1) for cells in columns])


def read_numbers(columns: Sequence[Column], source: Source, units: Sequence[str | None] = ()) -> list[Floats]:
    """Each column as floats, with NaN for a missing value.

    A cell may repeat its column's entry in `units`; None there lets the caller deal with any unit.
    """
    if any(pa.types.is_floating(column.cells.type) for column in columns):
        floats = [column.cells.to_numpy(zero_copy_only=False) for column in columns]
        if all(map(is_in_range, floats)):
            return floats
        columns = [replace(column, cells=column.cells.cast(pa.string()).fill_null("")) for column in columns]
    cells = [column.cells for column in columns]
    arrays = _cast_with_decimal_commas(cells) or _cast(cells)
    if arrays:
        return arrays
    mark = _table_decimal_mark(columns, source)
    parsed = [
        column.parse(partial(_parse, table_mark=mark, unit=unit))
        for column, unit in zip(columns, units or [""] * len(columns), strict=True)
    ]
    return [np.array(values)[codes] for values, codes in parsed]

"""What vendors' exports have in common: keyed header lines, a table below them, or frame after frame."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.csv

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.units import SENSOR_UNITS
from plantar_dash.readers.headers import unit_spelling
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import HEAD_ROWS, Table, TextGrid
from plantar_dash.readers.times import parse_date

NUMBER = r"(\d+(?:[.,]\d+)?)"
_AGAIN = "The export is damaged or cut off; export or copy it again."


def damaged(what: str) -> Refused:
    return Refused(f"{what} {_AGAIN}")


def optional(text: str, pattern: str) -> str | None:
    match = re.search(pattern, text, re.IGNORECASE | re.MULTILINE)
    return match[1] if match else None


def stated(text: str, pattern: str, what: str) -> str:
    if (found := optional(text, pattern)) is None:
        raise damaged(f"The header does not give {what}.")
    return found


def positive(text: str, pattern: str, what: str) -> float:
    if not 0 < (value := float(stated(text, pattern, what).replace(",", "."))) < 1e6:
        raise damaged(f"The header gives {value:g} for {what}.")
    return value


def date_in(text: str, pattern: str) -> str | None:
    """For vendors that write the day first or name the month. A date that cannot be read stays unknown."""
    with suppress(ValueError):
        return parse_date(optional(text, pattern) or "", day_first=True).isoformat()
    return None


def unit_and_factor(written: str) -> tuple[str | None, float]:
    if (known := SENSOR_UNITS.get(unit_spelling(written))) is None:
        raise Refused(f"The header's unit “{written[:12]}” is not known. Export the recording in kPa.")
    return known


def table_below(source: Source, header_pattern: str) -> tuple[TextGrid, int]:
    """The export as a grid, and the index of the line that matches."""
    for index, line in enumerate(source.flat_text[:200_000].split("\n", HEAD_ROWS)[:HEAD_ROWS]):
        if re.match(header_pattern, line, re.IGNORECASE):
            return TextGrid(source.flat_text, max("\t;,", key=line.count)), index
    raise damaged("The line of column names is missing.")


def whole_table(grid: TextGrid, names: Sequence[str], first_row: int) -> Table:
    table = grid.table(names, first_row)
    table.require_whole_rows()
    if not len(table):
        raise damaged("There are no samples below the header.")
    return table


def lines_from(text: str, start: int, lines: int) -> str:
    """The next `lines` lines, or as many as there are."""
    match = re.compile(rf"(?:.*\n){{0,{lines - 1}}}.*").match(text, start)
    return match[0] if match else ""


def _numbers(text: str, separators: str) -> Floats:
    """Every number in the text, in order. Arrow reads them quickest one to a line."""
    table = bytes.maketrans(separators.encode(), b"\n" * len(separators))
    data = text.encode().translate(table.replace(b",", b"."), b' "') + b"\n"
    column = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=["value"], use_threads=False),
        pyarrow.csv.ParseOptions(delimiter="\x1f", quote_char=False),
        pyarrow.csv.ConvertOptions(column_types={"value": pa.float64()}, null_values=[]),
    ).column(0)
    return np.concatenate([np.empty(0), *(np.from_dlpack(chunk) for chunk in column.chunks)])


def read_frames(blocks: Sequence[str], size: int, separators: str) -> Floats:
    """Frames by `size` values, from the text of each frame. A comma that separates nothing is a decimal mark."""

    def parse(text: str, frames: int) -> Floats | None:
        with suppress(pa.ArrowInvalid):
            if (values := _numbers(text, separators)).size == frames * size and not (np.abs(values) > 1e30).any():
                return values.reshape(frames, size)
        return None

    if len(blocks) < 2 or size < 1:
        raise damaged("There are fewer than two frames.")
    if (frames := parse("\n".join(blocks), len(blocks))) is not None:
        return frames
    bad = next(number for number, block in enumerate(blocks, 1) if parse(block, 1) is None)
    raise damaged(f"Frame {bad} of {len(blocks)} does not hold {size} numbers.")


def frame_numbers(numbers: Sequence[str]) -> Ints:
    """Frame numbers counted from 0. They may skip, but must rise."""
    counted = np.array([int(number[:12]) for number in numbers])
    if (back := np.diff(counted) <= 0).any():
        raise damaged(f"The frame numbers stop rising at frame {np.argmax(back) + 2} of {len(counted)}.")
    return counted - counted[0]

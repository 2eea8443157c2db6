"""What vendors' exports have in common: keyed header lines, a table below them, or frame after frame."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.units import SENSOR_UNITS
from plantar_dash.readers import limits, spaces
from plantar_dash.readers.compressed import CompressedRows
from plantar_dash.readers.gathering import Gathered, Wanted, gather
from plantar_dash.readers.headers import unit_spelling
from plantar_dash.readers.numbers import is_in_range
from plantar_dash.readers.pieces import SampleRows
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import HEAD_ROWS, TextGrid
from plantar_dash.readers.times import parse_date

NUMBER = r"(\d+(?:[.,]\d+)?)"
_AGAIN = "The export is damaged or cut off; export or copy it again."
ONLY_A_PART = "Unless only a part was exported on purpose, it is cut off: export or copy it again."
_ROUNDING_S = 0.1
_LONG_MOVIE_BYTES = 100_000_000


def damaged(what: str) -> Refused:
    return Refused(f"{what} {_AGAIN}")


def only_pictures() -> Refused:
    return Refused(
        "This export holds a still picture of pressure, not a recording. Export the recording with all its frames."
    )


def shortfall(time_s: Floats, stated_s: float) -> tuple[str, ...]:
    """A note if samples are missing. An export of a chosen stretch is as short, so the file is not refused."""
    time_s = time_s[~np.isnan(time_s)]  # A row of units has no time.
    if not len(time_s):
        return ()
    frame_s = float(np.median(np.diff(time_s))) if len(time_s) > 1 else 0.0
    held_s = time_s[-1] - time_s[0] + frame_s
    if stated_s - held_s <= max(_ROUNDING_S, 2 * frame_s):
        return ()
    return (f"The header states {stated_s:.1f} s, but the file holds {held_s:.1f} s. {ONLY_A_PART}",)


def optional(text: str, pattern: str) -> str | None:
    match = re.search(pattern, text, re.IGNORECASE | re.MULTILINE)
    return match[1] if match else None


def stated(text: str, pattern: str, what: str) -> str:
    found = optional(text, pattern)
    if found is None:
        raise damaged(f"The header does not give {what}.")
    return found


def positive(text: str, pattern: str, what: str) -> float:
    value = float(stated(text, pattern, what).replace(",", "."))
    if not 0 < value < 1e6:
        raise damaged(f"The header gives {value:g} for {what}.")
    return value


def date_in(text: str, pattern: str) -> str | None:
    """For vendors that write the day first or name the month. A date that cannot be read stays unknown."""
    with suppress(ValueError):
        return parse_date(optional(text, pattern) or "", day_first=True).isoformat()
    return None


def unit_and_factor(written: str) -> tuple[str | None, float]:
    known = SENSOR_UNITS.get(unit_spelling(written))
    if known is None:
        raise Refused(f"The header's unit “{written[:12]}” is not known. Export the recording in kPa.")
    return known


def _with_tabs(source: Source, header_row: int) -> TextGrid:
    *above, header, below = (source.flat_start + "\n").split("\n", header_row + 1)
    headings = spaces.bracketed_headings(header)

    def tabbed(text: str) -> str:
        rows = spaces.with_tabs(text.split("\n"), len(headings))
        if not headings or rows is None:
            raise Refused(
                f"Below line {header_row + 1}, spaces stand between the values, and not every line has one value for "
                "each heading. The spaces do not show which cells are empty. Use the file as it was exported."
            )
        return "\n".join(rows)

    def later() -> Iterator[str]:
        return map(tabbed, source.later_flat_pieces())

    start = "\n".join([*above, "\t".join(headings), tabbed(below.removesuffix("\n"))])
    return TextGrid(start, "\t", later if source.is_in_pieces else None)


def table_below(source: Source, header_pattern: str, *, one_word_headings: bool = False) -> tuple[TextGrid, int]:
    """The export as a grid, and the index of the line that matches."""
    later = source.later_flat_pieces if source.is_in_pieces else None
    for index, line in enumerate(lines_from(source.flat_start, 0, HEAD_ROWS).split("\n")):
        if not re.match(header_pattern, line.lstrip(" "), re.IGNORECASE):
            continue
        separator = max("\t;,|", key=line.count)
        if separator in line:
            return TextGrid(source.flat_start, separator, later), index
        if one_word_headings:
            return TextGrid(source.flat_start, later=later), index
        return _with_tabs(source, index), index
    raise damaged("The line of column names is missing.")


def no_samples() -> Refused:
    return damaged("There are no samples below the header.")


def samples_below(source: Source, grid: TextGrid, names: Sequence[str], header_row: int, wanted: Wanted) -> Gathered:
    table = gather(source, grid, names, header_row + 1, wanted)
    if not len(table.lines):
        raise no_samples()
    return table


def lines_from(text: str, start: int, lines: int) -> str:
    """The next `lines` lines, or as many as there are."""
    match = re.compile(rf"(?:.*\n){{0,{lines - 1}}}.*").match(text, start)
    return match[0] if match else ""


def _numbers(text: bytes, separator: str) -> Floats:
    """Every number in the text, in order. Arrow reads them quickest one to a line."""
    marks, padding = (b"\t ", b'"') if separator.isspace() else (separator.encode(), b' "')
    table = bytes.maketrans(marks, b"\n" * len(marks)).replace(b",", b".")
    column = pyarrow.csv.read_csv(
        pa.BufferReader(text.translate(table, padding) + b"\n"),
        pyarrow.csv.ReadOptions(column_names=["value"], use_threads=False),
        pyarrow.csv.ParseOptions(delimiter="\x1f", quote_char=False),
        pyarrow.csv.ConvertOptions(column_types={"value": pa.float64()}, null_values=[]),
    ).column(0)
    return np.asarray(column)


def _frames(blocks: Sequence[str], rows: int, columns: int, separator: str, outside: str) -> Floats | None:
    """Most rows of a pressure matrix are empty and alike, so each distinct line is read only once."""
    lines = pc.split_pattern(pa.array(blocks, pa.string()), "\n").flatten().dictionary_encode()
    distinct = lines.dictionary
    text = "\n".join(distinct.to_pylist())
    if outside:
        text = text.replace(outside, "nan")
    try:
        values = _numbers(text.encode(), separator)
    except pa.ArrowInvalid:
        return None
    is_row = pc.binary_length(pc.ascii_ltrim(distinct, f' "{separator}')).to_numpy() > 0
    row_of_distinct = np.cumsum(is_row) - 1
    codes = lines.indices.to_numpy()
    order = row_of_distinct[codes[is_row[codes]]]
    if values.size != is_row.sum() * columns or len(order) != len(blocks) * rows or not is_in_range(values):
        return None
    return values.reshape(-1, columns).take(order, axis=0).reshape(len(blocks), -1)


class FrameReader:
    """Gathers a matrix's frames from their texts. A comma that separates nothing is decimal.

    `count_frames` counts those of the whole file, and cells that are marked as `outside` become NaN.
    """

    def __init__(
        self,
        source: Source,
        rows: int,
        columns: int,
        separator: str,
        count_frames: Callable[[], int],
        outside: str = "",
    ) -> None:
        self._rows = rows
        self._read = partial(_frames, rows=rows, columns=columns, separator=separator, outside=outside)
        self._columns = columns
        self._count_frames = count_frames
        is_compressed = source.may_compress and len(source.content) > _LONG_MOVIE_BYTES
        self._samples = CompressedRows() if is_compressed else SampleRows(count_frames)

    def read(self, blocks: Sequence[str]) -> Floats:
        """Frames by cells, for the frames that follow those which were added."""
        if not blocks or self._rows < 1 or self._columns < 1:
            raise damaged("There are no frames.")
        frames = self._read(blocks)
        if frames is not None:
            return frames
        bad = (number for number, block in enumerate(blocks, 1) if self._read([block]) is None)
        raise damaged(
            f"Frame {len(self._samples) + next(bad, 1)} of {self._count_frames()} does not hold {self._rows} rows "
            f"of {self._columns} numbers."
        )

    def add(self, frames: Floats) -> None:
        limits.check_samples(len(self._samples) + len(frames))
        self._samples.add(frames)

    def values(self) -> Floats:
        if len(self._samples) == 1:
            raise only_pictures()
        return self._samples.values


def frame_numbers(numbers: Sequence[str]) -> Ints:
    """Frame numbers counted from 0. They may skip, but must rise."""
    counted = np.array([int(number[:12]) for number in numbers])
    back = np.diff(counted) <= 0
    if back.any():
        raise damaged(f"The frame numbers stop rising at frame {np.argmax(back) + 2} of {len(counted)}.")
    return counted - counted[0]

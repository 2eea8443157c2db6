"""A trial's table: its headings, its numbers and its time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.readers import times
from plantar_dash.readers.headers import is_units_row, spelling, split_unit, unit_spelling
from plantar_dash.readers.numbers import is_in_range, read_numbers
from plantar_dash.readers.source import Source
from plantar_dash.readers.sway.common import question_key
from plantar_dash.readers.table import Grid, TextGrid
from plantar_dash.readers.times import TIME_NAMES

TIMES = (*TIME_NAMES.split(), "ftime", "mocaptime", "times", "timesec")
FRAMES = ("frame", "frames", "field", "mocapframe", "sample", "samples", "index", "framenumber", "deviceframe")
_RATES_HZ = (20, 25, 30, 40, 50, 60, 100, 120, 150, 200, 240, 250, 500, 1000)
_WORD_START = re.compile(r"\n[^\W\d_]")
_STATED_RATE = re.compile(r"(?:rate|frequency)(?: ?[\[(]hz[\])])?[ :=]+(\d+(?:[.,]\d+)?)|(\d+(?:[.,]\d+)?) ?hz\b")


def name_and_unit(heading: str) -> tuple[str, str]:
    """The `Y` of `COP_Y` is an axis, not years."""
    name, unit = split_unit(heading)
    return (name + unit, "") if unit in ("x", "y", "z", "ml", "ap") else (name, unit)


def heading_rows(source: Source) -> Iterator[tuple[Grid, int]]:
    """Every row that could be a header."""
    for grid in source.grids:
        for index, row in enumerate(grid.head):
            if len(_WORD_START.findall("\n" + "\n".join(row[:12]))) > 1:
                yield grid, index


def _short_row_notes(short_lines: Sequence[int]) -> tuple[str, ...]:
    if not short_lines:
        return ()
    return (
        f"The last columns are missing in {count(len(short_lines), 'row')}, first on line {short_lines[0]}, and count "
        "as lost there. If cells were deleted from the middle of a row, export the file again.",
    )


@dataclass(frozen=True)
class Columns:
    """`names` are the headings' spellings without their `units`."""

    grid: Grid
    headings: list[str]
    names: list[str]
    units: list[str]
    first_row: int

    @classmethod
    def under(cls, grid: Grid, row: int, headings: Sequence[str] = ()) -> "Columns":
        headings = list(headings or grid.head[row])
        while not headings[-1]:
            headings.pop()
        names, units = map(list, zip(*map(name_and_unit, headings), strict=True))
        row += 1
        while row < len(grid.head) and (not any(below := grid.head[row]) or is_units_row(below)):
            units = [unit or unit_spelling(cell) for unit, cell in zip(units, below + [""] * len(units), strict=False)]
            row += 1
        return cls(grid, headings, names, ["" if unit == "-" else unit for unit in units], row)

    def find(self, *names: str) -> int | None:
        return next((self.names.index(name) for name in names if name in self.names), None)

    def unit_of(self, wanted: Sequence[int]) -> str:
        stated = {self.units[i] for i in wanted} - {""}
        if len(stated) > 1:
            raise Refused("The positions are in different units. Export them all in one.")
        return "".join(stated)

    def stated_above(self, pattern: str, *keys: str) -> str:
        """A detail from the lines above the table: it matches `pattern`, and stands beside or below one of `keys`."""
        rows = self.grid.head[: self.first_row]
        for row, next_row in pairwise(rows):
            for i, cell in enumerate(row):
                key, _, own = cell.partition(":")
                if spelling(key) in keys:
                    near = (own.strip(), *row[i + 1 : i + 2], *next_row[i : i + 1])
                    return next((text for text in near if re.fullmatch(pattern, text, re.IGNORECASE)), "")
        return ""

    @property
    def stated_rate_hz(self) -> float:
        """0 where the lines above the table give none."""
        above = "\n".join(" ".join(row) for row in self.grid.head[: self.first_row]).casefold()
        match = _STATED_RATE.search(above)
        written = (match[1] or match[2]) if match else self.stated_above(r"\d+([.,]\d+)?", "frequency", "rate")
        return float(written.replace(",", ".") or 0)

    def _rate_hz(self, source: Source) -> float:
        if self.stated_rate_hz:
            return self.stated_rate_hz
        message = "The file gives neither times nor a sampling rate. Say how many samples it has a second."
        return float(
            source.ask(message, question_key("sway-rate-", self.names), {str(r): f"{r} Hz" for r in _RATES_HZ})
        )

    def read(
        self, source: Source, wanted: Sequence[int], rate_hz: float | None = None
    ) -> tuple[Floats, Floats, tuple[str, ...]]:
        """Seconds from 0, samples by wanted columns, and notes. A stated rate outranks times, which may be rounded."""
        notes: tuple[str, ...] = ()
        time = None if rate_hz else self.find(*TIMES)
        counter = self.find(*FRAMES) if time is None else time
        every = [*wanted] if counter is None else [*wanted, counter]
        values = None
        if isinstance(self.grid, TextGrid):
            values = self.grid.plain_numbers(len(self.names), self.first_row, every)
        if values is not None and is_in_range(values.ravel()) and not np.isnan(values[len(wanted) :]).any():
            lines: Ints = np.arange(values.shape[1]) + self.first_row + 1
        else:
            table = self.grid.table(self.headings, self.first_row)
            # Some exports end a row at the last marker that was seen, but only a cut-off file ends on such a row.
            table.require_whole_rows(allow_short=not set(table.short_lines) & set(table.columns[0].lines[-1:]))
            if len(table) < 2:
                raise Refused("There are no samples below the header. Export the file again.")
            lines = table.columns[0].lines
            notes = _short_row_notes(table.short_lines)
            is_clock = time is not None and times.is_clock(table.columns[time])
            numeric = wanted if is_clock else every
            values = np.array(
                read_numbers([table.columns[i] for i in numeric], source, [self.units[i] for i in numeric])
            )
            if time is not None and is_clock:
                clock_s = times.past_midnight(times.read_clock(table.columns[time], source))
                return times.elapsed_s(clock_s, lines), values.T, notes
        stamps = np.arange(float(len(lines))) if counter is None else values[-1]
        step = np.median(np.diff(times.elapsed_s(stamps, lines)))
        # Nobody samples sway less than once a second: steps of 1 count frames, and larger ones are milliseconds.
        if time is not None and (self.units[time] or step != 1):
            stamps = times.stamps_in_seconds(
                stamps, self.units[time] or ("ms" if step > 1 else ""), self.headings[time]
            )
        else:
            stamps = stamps / (rate_hz or self._rate_hz(source))
        return times.elapsed_s(stamps, lines), values[: len(wanted)].T, notes

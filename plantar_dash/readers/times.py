"""Dates and clock times, however they are spelt."""

import datetime
import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc
from dateutil import parser

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Label
from plantar_dash.model.units import SECONDS_PER
from plantar_dash.readers.numbers import MISSING
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

TIME_NAMES = "time timestamp t seconds elapsed elapsedtime clock clocktime datetime zeit"
DAY_S = 86_400
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})\b")
_CLOCK = re.compile(
    r"(?:(?P<date>.*?)[ T,]+)?(?P<h>\d{1,3}):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d))?(?P<fraction>[.,]\d+)?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|(?P<sign>[-+])(?P<zone_h>\d\d):?(?P<zone_m>\d\d)?)?",
    re.IGNORECASE,
)
_TIME_OF_DAY = re.compile(
    r"(?P<h>\d{1,2})[:.](?P<m>[0-5]\d)(?:[:.](?P<s>[0-5]\d)(?:[.,]\d+)?)?\s?(?:(?P<half>[ap])\.?\s?m\.?)?",
    re.IGNORECASE,
)
# As it stands in a longer text. A date such as 25.04.23 has no colon.
CLOCK_IN_TEXT = r"(?<![\d:+-])(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:[^\S\n]?[ap]\.?[^\S\n]?m\b\.?)?)"
_SERIAL_DAY = re.compile(r"[2-6]\d{4}([.,]\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d{6})(?:[T _-]?(\d\d)(\d\d)(\d\d)?)?(?:[.,]\d+)?")
_SINCE_1970 = re.compile(r"(1\d{9})(?:\d{3})*(?:[.,]\d+)?")
_UNIX_EPOCH = datetime.datetime(1970, 1, 1)


@dataclass(frozen=True)
class Start:
    """When a recording began, as far as its file says."""

    date: str | None = None
    time: str | None = None

    def on(self, label: Label) -> Label:
        return replace(label, date=label.date or self.date, time=label.time or self.time)


def time_of_day(text: str) -> str | None:
    """`14.05`, `2:05 p.m.` and `2:05:00.34PM` all give `14:05:00`. Anything else gives None."""
    if not (clock := _TIME_OF_DAY.fullmatch(text.strip())):
        return None
    hours = int(clock["h"])
    if clock["half"] and hours <= 12:
        hours = hours % 12 + (12 if clock["half"].casefold() == "p" else 0)
    return f"{hours:02}:{clock['m']}:{clock['s'] or '00'}" if hours < 24 else None


def _start_at(epoch: datetime.datetime, seconds: float) -> Start:
    # A spreadsheet's fraction of a day may fall just short of the second.
    moment = epoch + datetime.timedelta(seconds=round(seconds, 2))
    return Start(moment.date().isoformat(), f"{moment:%H:%M:%S}")


def start_since_1970(stamp_s: float) -> Start:
    """In UTC, since such a stamp has no zone. A number outside the years 2001 to 2286 counts something else."""
    return _start_at(_UNIX_EPOCH, float(stamp_s)) if 1e9 < stamp_s < 1e10 else Start()


def _numeric_start(text: str) -> Start | None:
    """A spreadsheet's serial number, digits such as 20240131143000, or a stamp since 1970."""
    if _SERIAL_DAY.fullmatch(text):
        midnight = datetime.datetime.combine(_EXCEL_EPOCH, datetime.time())
        return _start_at(midnight, float(text.replace(",", ".")) * DAY_S)
    if match := _COMPACT.fullmatch(text):
        day = match[1]
        return Start(f"{day[:4]}-{day[4:6]}-{day[6:]}", time_of_day(":".join(filter(None, match.groups()[1:]))))
    if match := _SINCE_1970.fullmatch(text):
        return start_since_1970(int(match[1]))
    return None


def time_in(text: str) -> str | None:
    """The time that follows a date. Spreadsheets add midnight to a date that has none."""
    time = None
    if start := _numeric_start(text):
        time = start.time
    elif clock := re.search(CLOCK_IN_TEXT, text, re.IGNORECASE):
        time = time_of_day(clock[1])
    return None if time == "00:00:00" else time


def parse_date(text: str, *, day_first: bool) -> datetime.date:
    if (start := _numeric_start(text)) and start.date:
        text = start.date
    elif text.isdecimal():
        raise ValueError("does not show which digits are the day, month and year. Write it like 2024-01-31.")
    day_first = day_first and bool(_DAY_AND_MONTH.match(text))
    dates = (
        parser.parse(text, default=datetime.datetime(2000 + n, n, n), dayfirst=day_first, ignoretz=True).date()
        for n in (1, 3)
    )
    try:
        # The parser fills in what is missing, so where its default shows, another tells whether the date was whole.
        first = next(dates)
        if 1 not in (first.year - 2000, first.month, first.day) or first == next(dates):
            return first
    except (ValueError, OverflowError):
        pass
    raise ValueError("is not a date. Write it like 2024-01-31.")


def day_comes_first(column: Column, source: Source) -> bool:
    # Without what follows the date, a column of stamps has few distinct texts.
    days = column.edited(lambda cells: pc.utf8_slice_codeunits(pc.utf8_ltrim_whitespace(cells), 0, len("31/01/2024 ")))
    texts, codes = days.distinct()
    matches = {code: match for code, text in enumerate(texts) if (match := _DAY_AND_MONTH.match(text.strip()))}
    orders = {int(m[1]) > 12 or m[2] == "." for m in matches.values() if m[2] == "." or max(int(m[1]), int(m[3])) > 12}
    unclear = [code for code, m in matches.items() if int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12]
    if len(orders) == 1 or not unclear:
        return True in orders
    answer = source.ask(
        f"{column.place(int(np.argmax(codes == unclear[0])))} can be day first or month first. Say which.",
        "date-order",
        {"day-first": "Day first: 03/04 is 3 April", "month-first": "Month first: 03/04 is March 4"},
    )
    return answer == "day-first"


def read_dates(column: Column, source: Source) -> tuple[list[str | None], Ints]:
    """The distinct dates in ISO form, and each row's index among them."""
    day_first = day_comes_first(column, source)
    return column.parse(
        lambda text: None if text.casefold() in MISSING else parse_date(text, day_first=day_first).isoformat()
    )


def is_clock(column: Column) -> bool:
    return ":" in str(column.cells[0])


def read_clock(column: Column, source: Source) -> Floats:
    """Seconds from an arbitrary start."""
    day_first = day_comes_first(column, source)
    dates: dict[str, datetime.date] = {}
    # Without a seconds field, 12:30 is a stopwatch reading: no insole samples once a minute.
    has_one_colon = all(pc.all(pc.equal(pc.count_substring(part.cells, ":"), 1)).as_py() for part in column.parts())
    stopwatch = has_one_colon and not _CLOCK.sub(r"\g<date>", column.cells[0].as_py().strip())

    def seconds(text: str) -> float:
        if not (clock := _CLOCK.fullmatch(text)):
            raise ValueError("is not a clock time. Write it like 14:05:30.")
        hours = int(clock["h"])
        fraction = float((clock["fraction"] or "0").replace(",", "."))
        if stopwatch:
            return hours * 60 + int(clock["m"]) + fraction
        if clock["half"]:
            hours %= 12
            if clock["half"].casefold() == "pm":
                hours += 12
        total = hours * 3600 + int(clock["m"]) * 60 + int(clock["s"] or 0)
        if clock["sign"]:
            total -= int(clock["sign"] + "1") * (int(clock["zone_h"]) * 3600 + int(clock["zone_m"] or 0) * 60)
        if day := clock["date"]:
            if day not in dates:
                dates[day] = parse_date(day, day_first=day_first)
            total += (dates[day] - next(iter(dates.values()))).days * DAY_S
        return total + fraction

    parsed = (part.parse(seconds) for part in column.parts())
    return np.concatenate([np.array(values)[codes] for values, codes in parsed])


def start_on_clock(column: Column, row: int, source: Source) -> Start:
    """Without a date, a clock in its first hour may be a stopwatch."""
    text = column.cells[row].as_py().strip()
    if not (clock := _CLOCK.fullmatch(text)):
        return Start()
    if not clock["date"]:
        return Start(time=time_in(text)) if clock["s"] and int(clock["h"]) else Start()
    day_first = bool(_DAY_AND_MONTH.match(clock["date"])) and day_comes_first(column, source)
    try:
        return Start(parse_date(clock["date"], day_first=day_first).isoformat(), time_in(text))
    except ValueError as problem:
        raise column.refusal(row, str(problem)) from None


def start_of_stamp(stamp_s: float) -> Start:
    """Of what `stamps_in_seconds` gives: seconds since 1970, or since the spreadsheets' first day."""
    if 40_000 < stamp_s / DAY_S < 70_000:
        return _start_at(datetime.datetime.combine(_EXCEL_EPOCH, datetime.time()), float(stamp_s))
    return start_since_1970(stamp_s)


def past_midnight(clock_s: Floats) -> Floats:
    """Clock times that carry on counting after 23:59:59."""
    return clock_s + DAY_S * np.cumsum(np.diff(clock_s, prepend=clock_s[0]) < 3600 - DAY_S)


def elapsed_s(stamps_s: Floats, lines: Ints) -> Floats:
    """Strictly rising seconds from 0. Samples that share a coarse stamp are spread evenly up to the next."""
    lost = np.isnan(stamps_s)
    if lost.any():
        raise Refused(f"Line {lines[np.argmax(lost)]} has no time. Fill it in or delete the line.")
    steps = np.diff(stamps_s)
    if (steps < 0).any():
        raise Refused(
            f"Time runs backwards on line {lines[np.argmax(steps < 0) + 1]}. Sort the rows by time or, if "
            "the file holds several recordings, add participant, session and side columns."
        )
    if not steps.any():
        raise Refused(f"Time never advances after line {lines[0]}. A recording needs samples at two times or more.")
    elapsed = stamps_s - stamps_s[0]
    if steps.all():
        return elapsed
    firsts = np.flatnonzero(np.r_[True, steps > 0])
    end = elapsed[-1] + np.median(steps[steps > 0])
    return np.interp(np.arange(len(elapsed)), np.r_[firsts, len(elapsed)], np.r_[elapsed[firsts], end])


def on_shared_clock(stamps_s: Floats, lines: Ints, origin_s: float) -> Floats:
    """As `elapsed_s`, but from the file's first stamp, so that a foot whose samples start late stays in step."""
    return elapsed_s(stamps_s, lines) + (stamps_s[0] - origin_s)


def stamps_in_seconds(numbers: Floats, unit: str, heading: str) -> Floats:
    if unit and unit not in SECONDS_PER:
        raise Refused(f"Column “{heading}”: “{unit}” is not a unit of time. Use s, ms or min.")
    if unit:
        return numbers * SECONDS_PER[unit]
    if 30_000 < numbers[0] < 70_000 and numbers[-1] - numbers[0] < 0.5:
        return numbers * DAY_S  # A spreadsheet's date and time, saved as its serial number.
    for least, per_second in ((1e17, 1e9), (1e14, 1e6), (1e11, 1e3)):
        if numbers[0] > least:  # So large, they can only be parts of seconds since 1970.
            return numbers / per_second
    return numbers

"""Dates and clock times, however they are spelt."""

import datetime
import re

import numpy as np
from dateutil import parser

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.errors import Refused
from plantar_dash.model.units import SECONDS_PER
from plantar_dash.readers.numbers import MISSING
from plantar_dash.readers.source import Source
from plantar_dash.readers.table import Column

DAY_S = 86_400
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})\b")
_CLOCK = re.compile(
    r"(?:(?P<date>.*?)[ T,]+)?(?P<h>\d{1,3}):(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d))?(?P<fraction>[.,]\d+)?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|(?P<sign>[-+])(?P<zone_h>\d\d):?(?P<zone_m>\d\d)?)?",
    re.IGNORECASE,
)


def parse_date(text: str, *, day_first: bool) -> datetime.date:
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        return _EXCEL_EPOCH + datetime.timedelta(int(float(text)))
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


def _day_comes_first(column: Column, source: Source) -> bool:
    texts, codes = column.distinct()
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
    day_first = _day_comes_first(column, source)
    return column.parse(
        lambda text: None if text.casefold() in MISSING else parse_date(text, day_first=day_first).isoformat()
    )


def is_clock(column: Column) -> bool:
    return ":" in column.cells[0].as_py()


def read_clock(column: Column, source: Source) -> tuple[Floats, str | None]:
    """Seconds from an arbitrary start, and the first row's date where the stamps have one."""
    day_first = _day_comes_first(column, source)
    dates: dict[str, datetime.date] = {}
    texts = column.distinct()[0]
    # Without a seconds field, 12:30 is a stopwatch reading: no insole samples once a minute.
    stopwatch = all(text.count(":") == 1 for text in texts) and not _CLOCK.sub(r"\g<date>", texts[0].strip())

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

    values, codes = column.parse(seconds)
    return np.array(values)[codes], next((date.isoformat() for date in dates.values()), None)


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


def stamps_in_seconds(numbers: Floats, unit: str, heading: str) -> Floats:
    if unit and unit not in SECONDS_PER:
        raise Refused(f"Column “{heading}”: “{unit}” is not a unit of time. Use s, ms or min.")
    if unit:
        return numbers * SECONDS_PER[unit]
    if 30_000 < numbers[0] < 70_000 and numbers[-1] - numbers[0] < 0.5:
        return numbers * DAY_S  # A spreadsheet's date and time, saved as its serial number.
    return numbers / 1000 if numbers[0] > 1e11 else numbers  # So large, they can only be milliseconds since 1970.

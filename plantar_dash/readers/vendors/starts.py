"""The date and time of day in an export's header, however the computer or a spreadsheet has spelt them."""

import re
from contextlib import suppress
from dataclasses import replace

from plantar_dash.model.recording import Label
from plantar_dash.readers.times import CLOCK_IN_TEXT, parse_date, time_of_day

NOVEL_START = r"date/time(.*)"
_DATE = re.compile(
    r"(?<![\d:.])(?:\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:\d{4}|\d\d)"
    r"|\d{4}[- ][a-z]{3,9}[- ]\d\d?|\d\d?\.?[- ][a-z]{3,9}[- ](?:\d{4}|\d\d)|^ ?[2-6]\d{4}(?= ?$))(?![\d:])"
    r"|[a-z]{3,9} \d\d? \d{4}",
    re.IGNORECASE,
)
_DOTTED_CLOCK = re.compile(r" (\d\d?\.\d\d(?:\.\d\d)?(?: ?[ap]\.?m)?)", re.IGNORECASE)
_NO_DATE = "The header's date cannot be read for certain, so none is stored. Correct the recording to add it."


def _date(written: str) -> str | None:
    """With points or dashes the day comes first. One such as 12/2/2019 could be either way round."""
    numbers = re.match(r"(\d\d?)/(\d\d?)/", written)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(map(int, numbers.groups())) <= 12:
        return None
    with suppress(ValueError):
        return parse_date(written.strip(), day_first=True).isoformat()
    return None


def started(label: Label, written: str | None) -> tuple[Label, tuple[str, ...]]:
    """The label with the date and time in this piece of a header line, and a note if its date stays unknown."""
    # Saved again, a date's commas become the file's separator.
    text = re.sub(r'[,;\s"]+', " ", written or "")
    found = _DATE.search(text)
    date = _date(found[0]) if found else None
    rest = text[found.end() :] if found else text
    clock = re.search(CLOCK_IN_TEXT, rest, re.IGNORECASE) or _DOTTED_CLOCK.match(rest)
    time = time_of_day(clock[1]) if clock else None
    has_digits = any(map(str.isdigit, re.sub(CLOCK_IN_TEXT, "", text)))
    notes = (_NO_DATE,) if has_digits and not date else ()
    return replace(label, date=date or label.date, time=time or label.time), notes

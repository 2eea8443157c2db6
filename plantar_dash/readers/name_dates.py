"""A date, and the time after it, within a file's name."""

import re

from plantar_dash.model.clinic import why_impossible
from plantar_dash.readers.times import Start, time_of_day

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_TIME = (
    r"(?:(?:[ _T-]| at )(?P<h>[01]\d|2[0-3])(?P<colon>[-_.:h]?)(?P<m>[0-5]\d)(?:(?P=colon)(?P<s>[0-5]\d))?)?"
    r"(?![^ _-])"
)
_DATES = [
    re.compile(rf"(?<![^ _-]){date}{_TIME}")
    for date in (
        rf"{_YEAR}(?P<mark>[-_.]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)",
        rf"(?P<day>\d\d?)(?P<mark>[-.])(?P<month>\d\d?)(?P=mark){_YEAR}",
    )
]


def _day(match: re.Match[str]) -> str | None:
    """Between points the day comes first. Between hyphens it is known only if it cannot be the month."""
    day = int(match["day"])
    month = int(match["month"])
    if match.start("year") > match.start("day") and match["mark"] == "-":
        if day != month and max(day, month) <= 12:
            return None
        month, day = sorted((day, month))
    date = f"{match['year']}-{month:02}-{day:02}"
    return None if why_impossible(date) else date


def date_in_name(name: str) -> tuple[str, Start, str] | None:
    """What stands before it, the date and time, and what follows."""
    for match in (match for pattern in _DATES for match in pattern.finditer(name)):
        if not (date := _day(match)):
            continue
        end = match.end()
        time = time_of_day(f"{match['h']}:{match['m']}:{match['s'] or '00'}")
        if match["colon"] == "_" and not match["s"]:  # As likely a session and a trial.
            end = match.start("h")
            time = None
        return name[: match.start()].rstrip(" _-"), Start(date, time), name[end:].lstrip(" _-")
    return None

"""What a name says about when something was recorded. The alphabet says nothing about that."""

import re
from functools import lru_cache

# The stage, which is -1 for before and 1 for after, and then the name's numbers.
Place = tuple[int, list[int]]

_WORN = r"(?:shoes?|insoles?|boots?|footwear|orthos[ie]s|op)?"
# The first that fits decides, so that "before the new insole" is before, and "old shoe, new insole" is after.
_STAGES = (
    (-1, re.compile(rf"(?:before|pre){_WORN}|baseline|vorher")),
    (1, re.compile(rf"(?:after|post){_WORN}|follow|followup|nachher")),
    (1, re.compile(rf"(?:new|modified|adjusted){_WORN}|round|neu")),
    (-1, re.compile(rf"(?:old|original){_WORN}")),
)
_DAYS_PER = {"day": 1, "week": 7, "month": 30, "year": 365}
_SPAN = re.compile(r"(\d+)[ _-]?(day|week|month|year)s?")
# As in 01-03-2026 or 01032026: its numbers do not sort, and either may be the month.
_DATE_WITH_YEAR_LAST = re.compile(
    r"(?<!\d)(?<!\d-)(?:\d\d?[ ._/-]\d\d?[ ._/-]\d\d(?:\d\d)?|[0-3]\d[0-3]\d20[2-9]\d)(?!\d)"
)


def _plain(name: str) -> str:
    """With spans in days, so that 6 weeks come before 3 months."""
    return _SPAN.sub(lambda span: f"day {int(span[1]) * _DAYS_PER[span[2]]}", name.casefold())


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", _plain(name))


@lru_cache(maxsize=4096)
def place_in_time(name: str) -> Place:
    """A sort key: by words such as before and after, then by numbers."""
    words = _words(name)
    numbers = [int(number) for number in re.findall(r"\d+", _plain(name))]
    for stage, pattern in _STAGES:
        if any(map(pattern.fullmatch, words)):
            return stage, numbers
    return 0, numbers


def is_named_earlier(name: str, other: str) -> bool | None:
    """None where the names do not tell. Numbers tell only if they count the same thing, as in round 2 and round 3."""
    stage, numbers = place_in_time(name)
    other_stage, other_numbers = place_in_time(other)
    if stage != other_stage:
        return stage < other_stage
    if _DATE_WITH_YEAR_LAST.search(name) or _DATE_WITH_YEAR_LAST.search(other):
        return None
    count_alike = _words(name) == _words(other) and len(numbers) == len(other_numbers)
    if count_alike and numbers != other_numbers:
        return numbers < other_numbers
    return None

"""Small pieces of English that messages share."""

from collections.abc import Iterable

_PLURALS = {"foot": "feet", "person": "people", "analysis": "analyses"}


def count(number: int, noun: str) -> str:
    """`count(2, "left foot")` is "2 left feet"."""
    *qualifiers, last = noun.split()
    word = last if number == 1 else _PLURALS.get(last, last + "s")
    return " ".join([f"{number:,}", *qualifiers, word])


def listing(items: Iterable[object]) -> str:
    """`listing("abc")` is "a, b and c"."""
    *rest, last = map(str, items)
    return f"{', '.join(rest)} and {last}" if rest else last


def duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} min" if seconds >= 180 else f"{seconds:.0f} s"

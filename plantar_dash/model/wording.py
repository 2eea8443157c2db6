"""Small pieces of English that messages share."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from datetime import date, datetime

from plantar_dash.model.participant import NO_GROUP, PATIENT, VOLUNTEER

NaturalOrder = list[tuple[int, str]]

_PLURALS = {"foot": "feet", "person": "people", "analysis": "analyses"}


def words_in(text: str) -> set[str]:
    """Runs of two letters or more, in lower case."""
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))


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


def date_words(iso: str | None) -> str:
    """As exact as it is known."""
    if iso is None:
        return "Date not known"
    year, *rest = map(int, iso.split("-"))
    if not rest:
        return iso
    month = f"{date(year, rest[0], 1):%b %Y}"
    return f"{rest[1]} {month}" if len(rest) == 2 else month


def local_day(moment: str) -> str:
    """The day on this machine's clock of a stored moment, which is in UTC."""
    return date_words(datetime.fromisoformat(moment).astimezone().date().isoformat())


def group_words(group: str) -> str:
    if group in (PATIENT, VOLUNTEER):
        return f"{group}s"
    return "everyone" if group == NO_GROUP else f"group “{group}”"


def p_value(p: float) -> str:
    if p < 0.001:
        return "p < 0.001"
    return f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def sentence_case(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def in_sentence(title: str) -> str:
    """A heading as part of a sentence. An abbreviation such as BMI or HbA1c keeps its capitals."""
    words = title.rstrip("?: ") or title
    first_word = words.split(" ", 1)[0]
    has_capitals = any(letter.isupper() for letter in first_word[1:])
    return words if has_capitals else words[:1].lower() + words[1:]


def in_few_lines(text: str, most_lines: int, width: int = 1000) -> str:
    """For a printed page with little room. Empty lines go, and a list that needs more lines of `width` runs on."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    needed = sum(len(textwrap.wrap(line, width)) for line in lines)
    return ("\n" if needed <= most_lines else " · ").join(lines)


def natural_order(text: str) -> NaturalOrder:
    """A sort key under which P2 comes before P10."""
    return [(len(part), part) if part.isdigit() else (0, part) for part in re.findall(r"[1-9]\d*|\D+", text.casefold())]


def region_key(regions: Sequence[str]) -> list[str]:
    """A note for the standard regions, whose names are abbreviations."""
    if "MTH1" not in regions:
        return []
    return ["The hallux is the big toe, and MTH1 to MTH5 are the metatarsal heads."]

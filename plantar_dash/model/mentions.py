"""Whole IDs in free text. People are joined by key; text is searched only to blank an ID in it."""

import re
from collections.abc import Iterable

_YEAR = re.compile(r"(19|20)\d\d")


def is_telling(name: str) -> bool:
    """A short number such as 66 may be anybody's age, and a letter or two may be any abbreviation."""
    if name.isdecimal():
        least_digits = 3 if name.startswith("0") else 4
        return len(name) >= least_digits and not _YEAR.fullmatch(name)
    return len(name) >= 3 or bool(re.search(r"\d", name))


def _whole(name: str) -> str:
    """P01 is not the start of P01A or P01-02, and 007 is not the end of 1.007."""
    not_after = r"(?<![^\W_])"
    if name[0].isdecimal():
        not_after += r"(?<!\d[.,:-])"
    not_before = r"(?![^\W_])"
    if name[-1].isdecimal():
        not_before += r"(?![.:-]\d)"
    return not_after + re.escape(name) + not_before


def _any_of(names: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(names, key=len, reverse=True)
    return re.compile("|".join(map(_whole, longest_first)) or "(?!)", re.IGNORECASE)


def _folded(text: str) -> str:
    """Equal wherever a search that ignores case finds a match. That takes the Turkish forms of i for an i."""
    return text.casefold().replace("\N{LATIN SMALL LETTER DOTLESS I}", "i").replace("\N{COMBINING DOT ABOVE}", "")


class Mentions:
    """Finds `names` in text, except inside one of `other_ids`, as P01 stands in DEMO-P01."""

    def __init__(self, names: Iterable[str], other_ids: Iterable[str] = ()) -> None:
        self._names = {name: _folded(name) for name in names if is_telling(name)}
        self._other_ids = {name: _folded(name) for name in other_ids}

    def replace(self, text: str, words: str) -> str:
        """Only the names that occur at all go into the search, since one for thousands of them is slow."""
        folded = _folded(text)
        if not (names := [name for name, own in self._names.items() if own in folded]):
            return text
        sought = _any_of(names)
        around = [name for name, own in self._other_ids.items() if own in folded and sought.search(name)]
        return _any_of([*names, *around]).sub(lambda found: words if sought.fullmatch(found[0]) else found[0], text)

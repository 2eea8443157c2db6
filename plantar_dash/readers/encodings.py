"""Bytes as text. Windows' alphabets share their bytes, so a file can have several readings."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

import charset_normalizer

WESTERN = "cp1252"
ALPHABETS = {WESTERN: "Western European", "cp1250": "Central European", "cp1251": "Cyrillic"}
# Left to choose among all encodings, the library takes a short Windows file with one "°" for Big5.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", *ALPHABETS]
_CLOSE_SCORES = 0.1


@dataclass(frozen=True)
class Reading:
    """`is_likely` where the library's scores do not set it apart from the best."""

    encoding: str
    match: charset_normalizer.CharsetMatch
    is_likely: bool = True

    @property
    def text(self) -> str:
        """A large file is decoded only in the reading that is used."""
        return str(self.match)


def readings_of(data: bytes) -> list[Reading]:
    """The one to use comes first. Unicode has no rival, since its byte patterns do not arise by chance."""
    found = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    # Any even number of bytes is some UTF-16, but then without a line end.
    matches = [one for one in found if "16" not in one.encoding or {"\n", "\r"} & set(str(one)[:100_000])]
    if not matches:
        return []
    best = matches[0]
    for match in matches:
        if match.encoding == "utf_8" or (match is best and "16" in match.encoding):
            return [Reading(match.encoding, match)]
    by_encoding = {encoding: match for match in matches for encoding in match.could_be_from_charset}
    readings = []
    for encoding in ALPHABETS:
        if encoding in by_encoding:
            match = by_encoding[encoding]
            behind = max(match.chaos - best.chaos, best.coherence - match.coherence)
            readings.append(Reading(encoding, match, is_likely=behind <= _CLOSE_SCORES))
    return sorted(readings, key=lambda one: not one.is_likely)


def misreadings(name: str) -> set[str]:
    """What a name's bytes spell in the other encodings, whichever of them is the true one."""
    spellings = set()
    for written, read in permutations(["utf_8", *ALPHABETS], 2):
        with suppress(UnicodeError):
            spellings.add(name.encode(written).decode(read))
    return spellings - {name}

"""The question which alphabet a Windows file is in, where that changes what the study would store."""

from collections.abc import Iterable

from plantar_dash.readers.encodings import ALPHABETS, Reading
from plantar_dash.readers.source import Contents, Source

_SHOWN_LETTERS = 8


def _special_letters(text: str) -> set[str]:
    return set() if text.isascii() else {letter for letter in set(text) if not letter.isascii()}


def _as_read_in(other: Reading, letters: Iterable[str], source: Source) -> str:
    return " ".join(sorted(letters)).encode(source.reading.encoding).decode(other.encoding)


def could_read_otherwise(source: Source, texts: Iterable[str]) -> bool:
    """Whether these texts of a file have letters that depend on an alphabet which nobody has confirmed."""
    if source.is_workbook or len(source.readings) < 2 or source.encoding_key in source.answers:
        return False
    letters = _special_letters("".join(texts)) & _special_letters(source.reading.text)
    return len({_as_read_in(other, letters, source) for other in source.readings}) > 1


def settle(source: Source, contents: Contents) -> None:
    """Ask between the likely readings. An ID is too short for the library to judge, so there all readings count."""
    labels = [one.label for one in contents.recordings]
    ids = [one.id for one in contents.participants] + [label.participant for label in labels]
    stored = repr((contents.participants, contents.trials, contents.ulcers, labels))
    if stored.isascii() or source.is_workbook or len(source.readings) < 2:
        return
    in_file = _special_letters(source.reading.text)
    # A label may come from the file's name, whose letters are not in doubt.
    in_ids = in_file & _special_letters("".join(one for one in ids if one not in source.path))
    in_stored = in_ids | (in_file & _special_letters(stored) - _special_letters(source.path))

    doubted = set()
    for other in source.readings:
        for letter in in_stored if other.is_likely else in_ids:
            if _as_read_in(other, letter, source) != letter:
                doubted.add(letter)
    if not doubted:
        return
    # Letters alone, since the words may be names.
    shown = sorted(doubted)[:_SHOWN_LETTERS]
    source.ask(
        "The file does not state its alphabet, and some of its letters can be read in several ways. Say which "
        "letters are right, or save it again as “CSV UTF-8”.",
        source.encoding_key,
        {one.encoding: f"{ALPHABETS[one.encoding]}: {_as_read_in(one, shown, source)}" for one in source.readings},
    )

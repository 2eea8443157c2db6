"""Whether a sheet's unknown column plainly cannot identify anybody. See docs/formats.md.

The values decide. A heading can only add a reason to hold back, or say what a large number measures.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable

from plantar_dash.model import vocabulary
from plantar_dash.model.sway import CONDITION_HEADINGS, DAYS_AFTER_ONSET

HEADING = "its heading suggests a personal detail"
NUMBERS = "its numbers could be record numbers, postcodes, phone numbers or dates"
TEXTS = "its texts are not a few labels that several people share"

_MOST_LABELS = 10
_LEAST_PEOPLE_PER_LABEL = 3
_LEAST_PEOPLE_FOR_LABELS = 6  # Fewer may be one household.
_LONGEST_LABEL = 40
# Scores, blood pressures and most laboratory values stay below this.
_LARGEST_SCORE = 300
_LARGEST_BARE_WHOLE_NUMBER = 999
_LARGEST_BARE_DECIMAL = 9999  # Spreadsheets write a date with a time as five digits and a fraction.
_LARGEST_AMOUNT = 99_999
_FIRST_YEAR = 1900
_LAST_YEAR = 2099

_QUANTITY = re.compile(
    r"([<>≤≥~]=?|about|approx\.?|ca\.?)? ?[-+−]?"
    r"(?P<number>((0|[1-9]\d*)([.,]\d+)?|[.,]\d+)(e[-+]\d\d?)?)"
    r" ?(?P<unit>.*?)[?*]?"
)
_FAILED_FORMULA = re.compile(r"#(div/0|value|ref|num|name|null|wert|bezug|zahl)[!?]|-?inf(inity)?")
_IN_TWO_UNITS = re.compile(r"(.+?) ?\((.+)\)")
_BLOOD_PRESSURE_OR_OUT_OF_TEN = re.compile(r"([6-9]\d|[12]\d\d) ?/ ?\d{2,3}( ?mmhg)?|(\d|10) ?/ ?10")
_OUT_OF_THIRTY = re.compile(r"([12]?\d|30) ?/ ?30")
_MONTH_AND_YEAR = re.compile(r"(1[0-2]|[1-9])\.(19|20)\d\d")
_GRADE = re.compile(r"t?\d[a-d]?|[a-d]\d")
_LABEL = re.compile(r"[^\d@]+\d?|\d\d? ?[-–] ?\d\d?\D*|\d\d?\+")


def _folded(text: str) -> str:
    """In lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(text: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|[%°])+", _folded(text))


def heading_identifies(heading: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    words = {word.rstrip("0123456789") for word in (*_words(heading), *_words(spaced))}
    if words & vocabulary.MEASURE_WORDS:
        words.discard("lat")  # Beside a measure it is "lateral", not a latitude.
    stem = vocabulary.IDENTIFYING_STEMS.search(" ".join(_words(heading)))
    return bool(stem or words & vocabulary.IDENTIFYING_WORDS)


def _heading_names_a_measure(heading: str) -> bool:
    words = set(_words(heading))
    # Outside brackets, a single letter is rarely a unit: "N" numbers people as often as it means newtons.
    units = {word for word in words if len(word) > 1}
    units |= set(_words(" ".join(re.findall(r"[\[(](.*?)[\])]", heading))))
    return bool(words & vocabulary.MEASURE_WORDS or units & vocabulary.UNITS)


def _quantity(text: str) -> tuple[float, str] | None:
    """A number's size and its unit, if any. "12 High Street", "0171" and "1958-03-02" are not quantities."""
    match = _QUANTITY.fullmatch(_folded(text))
    if not match:
        return None
    parts = _words(match["unit"].replace("1.73", "73"))
    if not all(part in vocabulary.UNITS or part in vocabulary.TIME_UNITS for part in parts):
        return None
    return float(match["number"].replace(",", ".")), "".join(parts)


def _is_measurement(text: str, *, named: bool) -> bool:
    if both := _IN_TWO_UNITS.fullmatch(text):
        return all(_is_measurement(part, named=named) for part in both.groups())
    if _BLOOD_PRESSURE_OR_OUT_OF_TEN.fullmatch(_folded(text)):
        return True
    if named and _OUT_OF_THIRTY.fullmatch(text):  # Under another heading, 11/30 may be a date.
        return True
    if not (quantity := _quantity(text)):
        return False
    size, unit = quantity
    if named or len(unit) > 1:  # One letter after a number may be part of a code.
        return size <= _LARGEST_AMOUNT
    return size <= (_LARGEST_BARE_WHOLE_NUMBER if size.is_integer() else _LARGEST_BARE_DECIMAL)


def _is_common_answer(text: str) -> bool:
    if _FAILED_FORMULA.fullmatch(text.casefold()):
        return True
    words = _words(text)
    # Single letters in a row are initials, and single digits a date.
    if len(words) > 1 and all(len(word) == 1 for word in words):
        return False
    return all(word in vocabulary.COMMON_WORDS or _GRADE.fullmatch(word) for word in words)


def is_plain(text: str, heading: str = "") -> bool:
    """Whether one cell, whoever else has it, is a measurement or an answer such as "yes" or "type 2"."""
    return _is_measurement(text, named=_heading_names_a_measure(heading)) or _is_common_answer(text)


def _numbers_identify(heading: str, people_by_text: dict[str, set[str]]) -> bool:
    """Numbers that pass one by one may together be years, months or a number for each person."""
    quantities = {text: found for text in people_by_text if (found := _quantity(text))}
    sizes = {text: size for text, (size, unit) in quantities.items() if not unit}
    if not sizes:
        return False
    if all(_FIRST_YEAR <= size <= _LAST_YEAR for size in sizes.values()) or all(map(_MONTH_AND_YEAR.fullmatch, sizes)):
        return True
    if _heading_names_a_measure(heading) or not all(size.is_integer() for size in sizes.values()):
        return False
    owners = [person for text in sizes for person in people_by_text[text]]
    one_each = len(owners) == len(set(owners)) == len(sizes)
    return one_each and max(sizes.values()) > _LARGEST_SCORE


def _is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and bool(_LABEL.fullmatch(text))


def _are_shared_labels(texts: Collection[str], people_by_text: dict[str, set[str]]) -> bool:
    everybody = set[str]().union(*people_by_text.values())
    if len(texts) > _MOST_LABELS or len(everybody) < _LEAST_PEOPLE_FOR_LABELS:
        return False
    return all(_is_label(text) and len(people_by_text[text]) >= _LEAST_PEOPLE_PER_LABEL for text in texts)


def _is_condition(text: str) -> bool:
    """A word or two, perhaps numbered. Each condition may have been tried only once."""
    return len(text.split()) <= 2 and bool(re.fullmatch(r"[^\d@]{1,24}\d{0,2}", text))


def reason_to_hold_back(heading: str, cells: Iterable[tuple[str, str]], *, of_trials: bool = False) -> str | None:
    """`cells` are each a participant's key and a text. People are counted, since one person may have many rows."""
    if of_trials and heading == DAYS_AFTER_ONSET:
        return None
    if heading_identifies(heading):
        return HEADING
    people_by_text = defaultdict(set)
    for person, text in cells:
        people_by_text[text.casefold()].add(person)
    if _numbers_identify(heading, people_by_text):
        return NUMBERS
    doubtful = [text for text in people_by_text if not is_plain(text, heading)]
    if of_trials and "".join(_words(heading)) in CONDITION_HEADINGS:
        doubtful = [text for text in doubtful if not _is_condition(text)]
    if not doubtful or _are_shared_labels(doubtful, people_by_text):
        return None
    return TEXTS if any(letter.isalpha() for text in doubtful for letter in text) else NUMBERS


def masked(text: str) -> str:
    """Only a text's shape, by which a time or a code can still be told: "Ann, 12:30" gives "xxx, ##:##"."""
    return re.sub(r"\d", "#", re.sub(r"[^\W\d_]", "x", text))

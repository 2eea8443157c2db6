"""Yes and no, as sheets spell them."""

import re
from collections.abc import Iterable

YES = "yes"
NO = "no"

_AFFIRMATIONS = {YES, "y", "ja", "j", "true", "oui"}
_DENIALS = {NO, "none", "n", "false", "nein", "non"}
_DIGITS = {"1": YES, "0": NO}
_STARTS_WITH_DENIAL = re.compile(r"(no|not|never|nil|neg|negative|keine?s?|nie|non)\b")
_UNKNOWN = re.compile(r"\?|unknown|unclear|unsure|unbekannt|unklar|(not|no) (known|recorded|asked|data|info)|n/?a\b")


def is_negative(answer: str | None) -> bool:
    return (answer or NO).casefold() in {*_DENIALS, "0"}


def answer_in(answer: str | None) -> bool | None:
    """Sheets answer in their own words, and "left hallux, 2019" is a yes."""
    text = (answer or "").strip().casefold()
    if not text or _UNKNOWN.match(text):
        return None
    return not (is_negative(text) or _STARTS_WITH_DENIAL.match(text))


def plain_spellings(answers: Iterable[str]) -> dict[str, str]:
    """By a cell in lower case, the yes or no that it stands for. N beside S, or Y beside X, is no answer."""
    texts = {answer.casefold() for answer in answers}
    words = dict.fromkeys(_AFFIRMATIONS, YES) | dict.fromkeys(_DENIALS, NO)
    others = texts - set(words)
    if not texts & _AFFIRMATIONS or (others and not texts & {YES, *_DENIALS}):
        return {}
    return words | _DIGITS if others <= set(_DIGITS) else words

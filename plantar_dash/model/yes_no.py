"""Yes and no, as sheets spell them."""

import re
from collections.abc import Iterable

YES = "yes"
NO = "no"

_AFFIRMATIONS = {YES, "y", "ja", "j", "true", "oui", "wahr", "vrai", "si", "sí", "sim", "checked"}
_DENIALS = {NO, "none", "n", "false", "nein", "non", "falsch", "faux", "nee", "nao", "não", "unchecked"}
_DIGITS = {"1": YES, "0": NO}
_STARTS_WITH_DENIAL = re.compile(
    r"(no|not|none|never|nil|neg|negative?|without|absent$|denies|nein|nicht|keine?[sr]?|nie|ohne|non)\b"
)
# "Non-healing ulcer" and "none since 2019" only start like a denial.
_TELLS_OF_ONE = re.compile(r"\b(heal(ed|ing)|\w*heil(t|end)\w*|since|seit|but|aber|except)\b")
_UNKNOWN = re.compile(
    r"""
    \?
    | (unknown|unclear|unsure|uncertain|untested|unbekannt|unklar|keine\ angaben?|n/a)\b
    | (unk|missing|fehlt|n\.?\ ?[adk]\.?|k\.\ ?a\.?)$
    | (don.?t|do\ not|does\ not|doesn.?t|cannot|can.?t)\ (know|remember|recall|say)\b
    | no\ (data|info|information|answer)\b
    | not\ (yet\ )?(known|sure|recorded|documented|stated|specified|reported|asked|available|applicable)\b
    | not\ (yet\ )?(done|tested|assessed|examined|measured|checked|screened|determined|evaluated)\b
    | nicht\ (bekannt|erhoben|erfasst|getestet|untersucht|gemessen|bestimmt|dokumentiert)\b
    """,
    re.VERBOSE,
)
# These are values of their own in a column such as consent, but no answer to a question.
_UNANSWERED = re.compile(r"(pending|declined|refused|maybe|possible|possibly|suspected|tbc|tbd)\b")


def is_unknown(answer: str | None) -> bool:
    words = (answer or "").strip().casefold()
    return not words or bool(_UNKNOWN.match(words))


def answer_in(answer: str | None) -> bool | None:
    """Sheets answer in their own words, and "left hallux, 2019" is a yes."""
    text = (answer or "").strip().casefold()
    if is_unknown(text) or _UNANSWERED.match(text):
        return None
    if _TELLS_OF_ONE.search(text):
        return True
    return not (text in {*_DENIALS, "0", "0.0"} or _STARTS_WITH_DENIAL.match(text))


def plain_spellings(answers: Iterable[str]) -> dict[str, str]:
    """By a cell in lower case, the yes or no that it stands for. N beside S, or Y beside X, is no answer."""
    texts = {answer.casefold() for answer in answers}
    words = dict.fromkeys(_AFFIRMATIONS, YES) | dict.fromkeys(_DENIALS, NO)
    others = texts - set(words)
    if not texts & _AFFIRMATIONS or (others and not texts & {YES, *_DENIALS}):
        return {}
    return words | _DIGITS if others <= set(_DIGITS) else words

"""Checks of a caller's arguments. Each error names the parameter, what it permits and what it got."""

from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar

from plantar_dash.model.errors import Refused

T = TypeVar("T")
_LARGEST_SEED = 2**32 - 1


class InvalidParameter(Refused, ValueError):
    """An argument is not among the values that its parameter permits."""


def invalid(parameter: str, permitted: str, given: object) -> InvalidParameter:
    is_plain = given is None or isinstance(given, str | Real)
    shown = repr(given) if is_plain else f"a value of type {type(given).__name__}"
    return InvalidParameter(f"{parameter} must be {permitted}, not {shown}.")


def one_of(parameter: str, given: T, permitted: Sequence[object]) -> T:
    if not isinstance(given, str | Real) or given not in permitted:
        raise invalid(parameter, f"one of {', '.join(map(repr, permitted))}", given)
    return given


def whole(parameter: str, given: object, least: int, most: int) -> int:
    """NumPy's integers become Python's, which can be stored with a request."""
    if isinstance(given, bool) or not isinstance(given, Integral) or not least <= int(given) <= most:
        raise invalid(parameter, f"a whole number from {least:,} to {most:,}", given)
    return int(given)


def number(parameter: str, given: object, least: float, most: float) -> float:
    if isinstance(given, bool) or not isinstance(given, Real) or not least <= float(given) <= most:
        raise invalid(parameter, f"a number from {least:g} to {most:g}", given)
    return float(given)


def seed(given: object, parameter: str = "seed") -> int:
    return whole(parameter, given, 0, _LARGEST_SEED)


def text(parameter: str, given: object) -> str:
    if not isinstance(given, str):
        raise invalid(parameter, "a text", given)
    return given


def several(given: object) -> list[Any]:
    """For a parameter that takes one value or a list of them."""
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(given)
    return [given]


def texts(parameter: str, given: object) -> tuple[str, ...]:
    if given is None:
        return ()
    return tuple(text(parameter, one) for one in several(given))

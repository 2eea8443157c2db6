"""Array aliases and helpers, and JSON for the frozen types that hold them."""

import hashlib
from dataclasses import fields
from typing import Any, TypeAlias, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]
Ints: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]

T = TypeVar("T")


def evenly(length: int, most: int) -> Ints:
    """At most `most` indices, evenly spread, with the first and the last."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)


def _to_builtin(value: Any) -> Any:
    return value.tolist()


def _to_array(_type: type, value: Any) -> Floats:
    # JSON has no NaN: it is written as null, which becomes NaN again here.
    return np.array(value, dtype=float)


def to_json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=_to_builtin).decode()


def from_json(text: str, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind, dec_hook=_to_array)


def fingerprint(*values: Any) -> str:
    """A short key that changes when any of the values does."""
    return hashlib.sha256(to_json(values).encode()).hexdigest()[:32]


def field_values(frozen: Any) -> dict[str, Any]:
    """Unlike `vars`, this includes the fields that decoding left at their defaults."""
    return {field.name: getattr(frozen, field.name) for field in fields(frozen)}

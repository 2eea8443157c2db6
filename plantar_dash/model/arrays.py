"""Array aliases and helpers, and JSON for the frozen types that hold them."""

import hashlib
from dataclasses import fields
from typing import Any, TypeAlias, TypeVar

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.floating]
Ints: TypeAlias = NDArray[np.integer]
Mask: TypeAlias = NDArray[np.bool_]

T = TypeVar("T")


def evenly(length: int, most: int) -> Ints:
    """At most `most` indices, evenly spread, with the first and the last."""
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)


def quantiles(values: Floats, shares: ArrayLike) -> Floats:
    """As np.quantile along the last axis; sorting is several times quicker than its partition."""
    ordered = np.sort(values)
    position = np.asarray(shares) * (ordered.shape[-1] - 1)
    below, above = ordered[..., np.floor(position).astype(int)], ordered[..., np.ceil(position).astype(int)]
    return below + (above - below) * (position % 1)


def medians(values: Floats) -> Floats:
    """Along the last axis. Four times quicker than np.median, whose two-point partition is not vectorised."""
    upper = values.shape[-1] // 2
    split = np.partition(values, upper)
    return split[..., upper] if values.shape[-1] % 2 else (split[..., upper] + split[..., :upper].max(axis=-1)) / 2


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

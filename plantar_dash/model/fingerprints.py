"""Which fields of a record go into a fingerprint.

Stored results, cached features and layouts are found by fingerprints, so those must outlive a change of the classes.
Each class therefore names in `FINGERPRINTED` the fields that it had when it was first stored. Never change that list.
A field that is added later counts only where it differs from its default: recordings that do not use it keep their
fingerprints, and setting it still outdates what rests on them.
"""

from dataclasses import MISSING, Field, fields
from functools import cache
from typing import Any, ClassVar, Protocol, get_args, get_type_hints


class Fingerprinted(Protocol):
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    FINGERPRINTED: ClassVar[tuple[str, ...]]


@cache
def _defaults_of_later_fields(record_type: type[Fingerprinted]) -> dict[str, object]:
    return {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(record_type)
        if field.name not in record_type.FINGERPRINTED
    }


@cache
def _fields_with_records(record_type: type[Fingerprinted]) -> set[str]:
    """Those that hold a fingerprinted record, or a tuple of them."""
    hints = get_type_hints(record_type)
    return {
        field.name
        for field in fields(record_type)
        if any(hasattr(held, "FINGERPRINTED") for held in (hints[field.name], *get_args(hints[field.name])))
    }


@cache
def _is_as_first_stored(record_type: type[Fingerprinted]) -> bool:
    names = tuple(field.name for field in fields(record_type))
    return names == record_type.FINGERPRINTED and not _fields_with_records(record_type)


def named_fields(record: Fingerprinted) -> object:
    """What to hand to `fingerprint` in place of the record itself."""
    if _is_as_first_stored(type(record)):  # Its own JSON is then the same, and much quicker to have.
        return record
    # A record decoded from JSON has no attribute for a field that the JSON lacked. Stored fingerprints lack it too.
    stated = vars(record)
    values = {name: stated[name] for name in record.FINGERPRINTED if name in stated}
    for name, default in _defaults_of_later_fields(type(record)).items():
        if getattr(record, name) != default:
            values[name] = getattr(record, name)
    for name in _fields_with_records(type(record)):
        held = values.get(name)
        if isinstance(held, tuple):
            values[name] = [named_fields(one) for one in held]
        elif held is not None:
            values[name] = named_fields(held)
    return values

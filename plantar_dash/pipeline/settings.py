"""A request's simple fields, from which a plain form and a plain command are made."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.running import Request


@dataclass(frozen=True)
class Setting:
    """`choices` is empty for a number or a text."""

    name: str
    choices: tuple[str, ...]

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


def settings_of(request_type: type[Any]) -> list[Setting]:
    """The fields that are a number, a text, a switch or one of a few words. Others keep their defaults."""
    types = get_type_hints(request_type)
    found = []
    for field in fields(request_type):
        kind = types[field.name]
        if get_origin(kind) is Literal:
            found.append(Setting(field.name, get_args(kind)))
        elif kind is bool:
            found.append(Setting(field.name, ("true", "false")))
        elif kind in (int, float, str):
            found.append(Setting(field.name, ()))
    return found


def request_from_texts(request_type: type[Request], texts: Mapping[str, str]) -> Request:
    try:
        return msgspec.convert(dict(texts), request_type, strict=False)
    except msgspec.ValidationError as error:
        raise Refused(f"A setting cannot be used: {error}.") from None

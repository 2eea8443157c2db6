"""Exports that are recognised only to be refused by name."""

from plantar_dash.model.errors import Refused
from plantar_dash.readers.source import Contents, Source

_KNOWN = {
    "a novel pliance export, from a seat or saddle mat": ("file name:", "mat type"),
    "a zebris export, from a treadmill or platform": (
        r"Person[\t ;,]",
        r"Application[\t ;,]",
        r"(Creation date|Record)[\t ;,]",
    ),
    "a pedCAD file (.apd), with one still picture of a foot": (r"\[Technical\]", "SensCountX"),
}


def _name(source: Source) -> str | None:
    return next((name for name, patterns in _KNOWN.items() if source.starts_like(*patterns)), None)


def recognises(source: Source) -> bool:
    return _name(source) is not None


def read(source: Source) -> Contents:
    raise Refused(f"This is {_name(source)}, which is not supported. Export a table with one column per foot region.")

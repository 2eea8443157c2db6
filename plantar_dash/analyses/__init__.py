"""The analyses, each in a folder of its own. Nothing is imported until it is asked for."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

from plantar_dash.model.errors import Refused

if TYPE_CHECKING:
    from plantar_dash.contract import AnyAnalysis

# In the order of the sidebar.
FOLDERS = [
    "measures",
    "offloading",
    "profiles",
    "differences",
    "talk",
    "sensors",
    "gait",
    "thermal",
    "sway",
    "findings",
]


def module_in(folder: str, name: str) -> ModuleType | None:
    """A folder may leave out `pages` and `commands`, and then gets plain ones."""
    package = f"{__name__}.{folder}"
    if not find_spec(f"{package}.{name.partition('.')[0]}"):
        return None
    return import_module(f"{package}.{name}")


def in_folder(folder: str) -> "list[AnyAnalysis]":
    return list(import_module(f"{__name__}.{folder}.analysis").ANALYSES)


@cache
def by_name() -> "dict[str, AnyAnalysis]":
    return {analysis.name: analysis for folder in FOLDERS for analysis in in_folder(folder)}


def called(name: str) -> "AnyAnalysis":
    if name not in by_name():
        raise Refused("This is not an analysis that can be opened.")
    return by_name()[name]

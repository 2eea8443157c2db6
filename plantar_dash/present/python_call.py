"""The call of the Python API that repeats what a page shows."""

from collections.abc import Mapping
from dataclasses import dataclass

from plantar_dash.pipeline.cohort import Selection


@dataclass(frozen=True)
class PythonCall:
    """`plantar.<function>(feet, **arguments)`, and the attributes of its result that have the page's numbers.

    `arguments` are plain values, and those that are None are left out. `selection` adds the set and the cohort filter.
    """

    function: str
    arguments: Mapping[str, object]
    selection: Selection | None = None
    shown: tuple[str, ...] = ("summary",)

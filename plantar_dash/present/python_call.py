"""The call of the Python API that repeats what a page shows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from plantar_dash.model.actor import ACTOR
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.filtering.typed import as_texts
from plantar_dash.study.store import Study

_OUT_OF_DATE = "# The study or the method has changed since this analysis, so today's numbers may differ from its own."


@dataclass(frozen=True)
class PythonCall:
    """`plantar.<function>(feet, **arguments)`, and the attributes of its result that have the page's numbers.

    `arguments` are plain values, and those that are None are left out. `selection` adds the set and the cohort filter.
    """

    function: str
    arguments: Mapping[str, object]
    selection: Selection | None = None
    shown: tuple[str, ...] = ("summary",)


def _literal(value: object) -> str:
    """`repr` quotes users' text so that it stays text."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value.item() if isinstance(value, np.generic) else value)


def _cohort_arguments(study: Study, selection: Selection) -> dict[str, object]:
    return {
        "recording_set": str(selection.set) if selection.set else None,
        "where": as_texts(study, selection.where) or None,
        "groups": selection.groups or None,
        "balanced_seed": selection.balanced_seed,
    }


def _folder(study: Study) -> str:
    """Where a server keeps its files is for those who run it."""
    return str(study.folder.resolve()) if ACTOR.get().may_act_as("admin") else "folder of the study"


def script(study: Study, call: PythonCall, *, out_of_date: bool = False) -> str:
    """Settings are written even where they are the defaults, so that it keeps its meaning if those change."""
    cohort = _cohort_arguments(study, call.selection) if call.selection else {}
    arguments = {**cohort, **call.arguments}
    lines = [
        *([_OUT_OF_DATE] if out_of_date else []),
        "import plantar_dash as plantar",
        "",
        f"feet = plantar.open_study({_folder(study)!r})",
        f"result = plantar.{call.function}(",
        "    feet,",
        *(f"    {name}={_literal(value)}," for name, value in arguments.items() if value is not None),
        ")",
        *([f"print(result.{name})" for name in call.shown] or ["print(result)"]),
    ]
    return "\n".join(lines) + "\n"

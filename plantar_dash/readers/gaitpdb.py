"""PhysioNet's "Gait in Parkinson's Disease": time, eight forces per foot and the two totals, without a header."""

import re
from dataclasses import replace

import numpy as np

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import GAITPDB
from plantar_dash.model.participant import PATIENT, VOLUNTEER
from plantar_dash.model.recording import SIDES, Label, Recording, Signal
from plantar_dash.readers.gathering import Wanted, gather
from plantar_dash.readers.names import label_from_path, stem
from plantar_dash.readers.numbers import digits_and_unit
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.times import elapsed_s

_COLUMNS = ["time", *(f"{side}{n}" for side in "LR" for n in range(1, 9)), "left total", "right total"]
_NAME = re.compile(r"(ga|ju|si)(co|pt)(\d+)_(\d+)", re.IGNORECASE)
_TOTAL_TOLERANCE_N = 0.5


def _totals_add_up(digits: list[str]) -> bool:
    if len(digits) != len(_COLUMNS) or not all(re.fullmatch(r"-?\d+([.,]\d+)?(e[-+]?\d+)?", d) for d in digits):
        return False
    values = np.array([float(text.replace(",", ".")) for text in digits])
    sums = values[1:17].reshape(2, 8).sum(axis=1)
    return bool(sums.any()) and np.allclose(sums, values[17:], atol=_TOTAL_TOLERANCE_N)


def _first_row(source: Source) -> int | None:
    """The first line that is mostly numbers, if some line has 19 whose last two are the sums of the sensors."""
    if not source.grids:
        return None
    named = _NAME.fullmatch(stem(source.path))
    first = None
    for index, row in enumerate(source.grids[0].head):
        numbers = [digits for cell in row if (digits := digits_and_unit(cell)[0])]
        if first is None and len(numbers) > len(_COLUMNS) / 2:
            first = index
        if _totals_add_up(numbers) or (named and len(numbers) == len(_COLUMNS)):
            return first
    return None


def recognises(source: Source) -> bool:
    return _first_row(source) is not None


def _label(path: str) -> Label:
    if not (name := _NAME.fullmatch(stem(path))):
        return label_from_path(path)
    group = PATIENT if name[2].casefold() == "pt" else VOLUNTEER
    return Label(f"{name[1].title()}{name[2].title()}{name[3]}", str(int(name[4])), group=group, identity="published")


def read(source: Source) -> Contents:
    wanted = Wanted(sensors=range(1, len(_COLUMNS)), exact=[0])
    table = gather(source, source.grids[0], _COLUMNS, _first_row(source) or 0, wanted)
    lines = table.lines
    time_s = elapsed_s(table.exact[0], lines)
    recordings = []
    for foot, side in enumerate(SIDES):
        values = table.values[:, 8 * foot : 8 * foot + 8]
        wrong = np.abs(values.sum(axis=1) - table.values[:, 16 + foot]) > _TOTAL_TOLERANCE_N
        if wrong.any():
            raise Refused(
                f"Line {lines[np.argmax(wrong)]}: the {side} total is not the sum of its sensors, so the "
                "file is damaged or cut off. Copy it again."
            )
        recordings.append(Recording(replace(_label(source.path), side=side), GAITPDB, "N", Signal(time_s, values)))
    return Contents(tuple(recordings))

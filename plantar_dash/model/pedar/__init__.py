"""The 99 sensors of a novel pedar insole, after the R package pressuRe (MIT licence; see NOTICE.txt).

sensors.csv has a row per sensor: its four corners on a right foot, in thousandths of the insole's length from the
middle of its back, and its area in mm² for each size code.
"""

from functools import cache
from importlib.resources import files

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.wording import listing

DEVICE = "novel pedar"
SENSORS = 99
_CORNER_COLUMNS = 8


@cache
def _table() -> tuple[list[str], Floats]:
    header, *rows = files(__name__).joinpath("sensors.csv").read_text().splitlines()
    return header.split(","), np.loadtxt(rows, delimiter=",")


def corners() -> Floats:
    """Sensors by corners by x and y, on an insole whose length is 1."""
    _, values = _table()
    return values[:, :_CORNER_COLUMNS].reshape(SENSORS, 4, 2) / 1000


def areas_cm2() -> dict[str, Floats]:
    """Each sensor's area, by size code."""
    names, values = _table()
    return {names[column]: values[:, column] / 100 for column in range(_CORNER_COLUMNS, len(names))}


def mean_area_cm2(size: str) -> float | None:
    by_size = areas_cm2()
    return round(float(by_size[size].mean()), 2) if size in by_size else None


def why_no_areas(size: str | None) -> str | None:
    if size in areas_cm2():
        return None
    if not size:
        return "The file gives no pedar size code, so the sensors' areas are not known."
    known = listing(code.upper() for code in areas_cm2())
    return f"The sensors' areas are not known for pedar size {size.upper()}, only for {known}."

"""The cells of a matrix in two walks, between which the foot may have moved."""

from itertools import product

from plantar_dash.analyses.offloading.method.types import Cell, Sensor, Walk
from plantar_dash.numerics.shifts import plain_shift

LOADED_KPA = 10.0


def by_cell(walk: Walk) -> dict[Cell, Sensor]:
    """Empty where the device is no matrix."""
    return {sensor.cell: sensor for sensor in walk.sensors.values() if sensor.cell}


def cells_round(cell: Cell, reach: int = 1) -> list[Cell]:
    row, column = cell
    return list(product(range(row - reach, row + reach + 1), range(column - reach, column + reach + 1)))


def moved_back(cell: Cell, shift: Cell) -> Cell:
    return cell[0] - shift[0], cell[1] - shift[1]


def shift_between(before: Walk, after: Walk) -> Cell:
    earlier, later = (
        {cell for cell, sensor in by_cell(walk).items() if sensor.peak_kpa > LOADED_KPA} for walk in (before, after)
    )
    return plain_shift(earlier, later)

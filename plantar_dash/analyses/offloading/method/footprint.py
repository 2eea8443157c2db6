"""A foot never lies on quite the same cells of a matrix twice."""

from itertools import product

from plantar_dash.analyses.offloading.method.types import Cell, Sensor, Walk

LOADED_KPA = 10.0
_MOST_SHIFT_CELLS = 2
_LEAST_NEW_CELLS = 10  # Fewer are the coming and going of a faint rim.


def by_cell(walk: Walk) -> dict[Cell, Sensor]:
    """Empty where the device is no matrix."""
    return {sensor.cell: sensor for sensor in walk.sensors.values() if sensor.cell}


def cells_round(cell: Cell, reach: int = 1) -> list[Cell]:
    row, column = cell
    return list(product(range(row - reach, row + reach + 1), range(column - reach, column + reach + 1)))


def moved_back(cell: Cell, shift: Cell) -> Cell:
    return cell[0] - shift[0], cell[1] - shift[1]


def shift_between(before: Walk, after: Walk) -> Cell:
    """The rows and columns by which the whole footprint has plainly moved.

    Only cells that newly bear load are evidence, so that dead sensors cannot pass for a shift.
    """
    earlier, later = (
        {cell for cell, sensor in by_cell(walk).items() if sensor.peak_kpa > LOADED_KPA} for walk in (before, after)
    )

    def new_cells(shift: Cell) -> int:
        return sum(moved_back(cell, shift) not in earlier for cell in later)

    unmoved = (0, 0)
    best = min(cells_round(unmoved, _MOST_SHIFT_CELLS), key=lambda shift: (new_cells(shift), sum(map(abs, shift))))
    return best if new_cells(unmoved) >= max(_LEAST_NEW_CELLS, 2 * new_cells(best)) else unmoved

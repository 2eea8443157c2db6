"""A foot never lies on quite the same cells of an insole twice."""

from collections.abc import Collection
from itertools import product

import numpy as np

Cell = tuple[int, int]

UNMOVED = (0, 0)
_MOST_SHIFT_CELLS = 2
_LEAST_NEW_CELLS = 10  # Fewer are the coming and going of a faint rim.
_REACH = range(-_MOST_SHIFT_CELLS, _MOST_SHIFT_CELLS + 1)
_SHIFTS = list(product(_REACH, _REACH))


def plain_shift(earlier: Collection[Cell], later: Collection[Cell]) -> Cell:
    """The rows and columns by which a whole footprint has plainly moved, from the cells that bear load.

    Only cells that newly bear load are evidence, so that dead sensors cannot pass for a shift.
    """
    if not earlier or len(set(later) - set(earlier)) < _LEAST_NEW_CELLS:
        return UNMOVED
    old, new = (np.array(list(cells)) + _MOST_SHIFT_CELLS for cells in (earlier, later))
    was_unloaded = np.ones(np.vstack([old, new]).max(axis=0) + _MOST_SHIFT_CELLS + 1, dtype=bool)
    was_unloaded[tuple(old.T)] = False
    new_cells = {shift: int(was_unloaded[tuple((new - shift).T)].sum()) for shift in _SHIFTS}
    best = min(_SHIFTS, key=lambda shift: (new_cells[shift], sum(map(abs, shift))))
    return best if new_cells[UNMOVED] >= 2 * new_cells[best] else UNMOVED

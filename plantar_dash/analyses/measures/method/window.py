"""Pressure as a sensor of about 2 cm² would read it, which is what limits in kPa were set for."""

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.layouts import Matrix

WINDOW_CM2 = 2.0
LARGEST_SENSOR_CM2 = 2.2
_CELLS_AT_ONCE = 2_000_000


def window_cells(matrix: Matrix) -> tuple[int, int]:
    """The rows and columns that come nearest to a square of that area."""
    side_mm = 10 * WINDOW_CM2**0.5
    return max(1, round(side_mm / matrix.row_mm)), max(1, round(side_mm / matrix.column_mm))


def window_means(values: Floats, matrix: Matrix, faulty: Mask) -> Floats:
    """Frames by sensors. A faulty sensor is no part of a window, and beyond the sensors there is no load."""
    window = window_cells(matrix)
    row, column = matrix.row_and_column()
    row = row - row.min()
    column = column - column.min()
    shape = (row.max() + 1, column.max() + 1)
    is_sound = np.ones(shape, dtype=np.float32)
    is_sound[row, column] = ~faulty
    sound_share = ndimage.uniform_filter(is_sound, window, mode="constant", cval=1)
    sound_share = sound_share.clip(min=1 / np.prod(window))
    # An even window has two middle cells. It counts for both, so that mirrored feet measure alike.
    middle_cells = [2 - cells % 2 for cells in window]
    origin = [1 - cells for cells in middle_cells]

    means = np.empty_like(values)
    frames_at_once = max(1, _CELLS_AT_ONCE // is_sound.size)
    for first in range(0, len(values), frames_at_once):
        chunk = slice(first, first + frames_at_once)
        images = np.zeros((len(values[chunk]), *shape), dtype=np.float32)
        images[:, row, column] = np.nan_to_num(values[chunk])
        images = ndimage.uniform_filter(images, (1, *window), mode="constant") / sound_share
        images = ndimage.maximum_filter(images, (1, *middle_cells), origin=(0, *origin), mode="constant")
        means[chunk] = images[:, row, column]
    return means

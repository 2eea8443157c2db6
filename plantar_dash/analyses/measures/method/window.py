"""Pressure as a sensor of about 2 cm² would read it, which is what limits in kPa were set for."""

from itertools import product

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.layouts import Matrix

WINDOW_CM2 = 2.0
LARGEST_SENSOR_CM2 = 2.2
_CELLS_AT_ONCE = 2_000_000


def window_cells(matrix: Matrix) -> tuple[int, int]:
    """The rows and columns that come nearest to a square of that area."""
    side_mm = 10 * WINDOW_CM2**0.5
    return max(1, round(side_mm / matrix.row_mm)), max(1, round(side_mm / matrix.column_mm))


def _best_window_topped(images: Floats, means: Floats, window: tuple[int, int], row: Ints, column: Ints) -> Floats:
    """For each sensor, the highest mean of the windows in which it reads the most."""
    tops = ndimage.maximum_filter(images, (1, *window), mode="constant")
    own = images[:, row, column]
    best = np.zeros_like(own)
    for down, across in product(*(cells // 2 - np.arange(cells) for cells in window)):
        rows = (row + down).clip(0, images.shape[1] - 1)
        columns = (column + across).clip(0, images.shape[2] - 1)
        np.maximum(best, means[:, rows, columns], out=best, where=tops[:, rows, columns] <= own)
    return best


def window_means(values: Floats, matrix: Matrix, faulty: Mask, *, centred_only: bool = False) -> Floats:
    """Frames by sensors. A faulty sensor is no part of a window, and beyond the sensors there is no load.

    A window counts for its middle and for its highest sensor, so one across a border is not lost to both regions.
    To follow one place from walk to walk, take it `centred_only`.
    """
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
        windows = ndimage.uniform_filter(images, (1, *window), mode="constant") / sound_share
        centred = ndimage.maximum_filter(windows, (1, *middle_cells), origin=(0, *origin), mode="constant")
        means[chunk] = centred[:, row, column]
        if not centred_only:
            means[chunk] = np.maximum(means[chunk], _best_window_topped(images, windows, window, row, column))
    return means

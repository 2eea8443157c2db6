"""A creased insole shows streaks beyond the toes, which would pass for long toes and for their peaks."""

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.layouts import Layout
from plantar_dash.model.regions import Sole
from plantar_dash.numerics.footprints import matrix_image

_LEAST_STREAK_CELLS = 4  # Fewer may be the tip of a toe.
_MOST_CREASE_KPA = 200
_MOST_CREASE_SHARE = 0.5  # Of the foot's highest reading, where that is not in kPa.


def crease_sensors(values: Floats, unit: str | None, layout: Layout, sole: Sole) -> Mask:
    """Those in a streak one sensor wide that lies beyond the whole foot's length. `values` is frames by sensors.

    A reading that is high enough to matter is never taken for one, since a clawed toe may touch the streak.
    """
    matrix = layout.matrix
    if matrix is None or not layout.in_shoe:
        return np.zeros(layout.channels, dtype=bool)
    peaks = np.nan_to_num(np.fmax.reduce(values))
    is_beyond = sole.centres_mm[:, 1] > sole.length_mm + matrix.row_mm
    loaded = matrix_image(matrix, peaks > 0)
    thin = loaded & ~ndimage.binary_opening(loaded, structure=np.ones((2, 2)))
    streaks, _ = ndimage.label(thin & matrix_image(matrix, is_beyond), structure=np.ones((3, 3)))
    streak_of = streaks[matrix.row_and_column()]
    is_in_streak = (streak_of > 0) & (np.bincount(streak_of)[streak_of] >= _LEAST_STREAK_CELLS)
    too_high = _MOST_CREASE_KPA if unit == "kPa" else _MOST_CREASE_SHARE * peaks.max()
    return np.asarray(is_in_streak & (peaks < too_high))

"""Which sensors clearly bear load in a recording, and which show none, for comparing it with the foot's next."""

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Mask, count_per_column, per_column
from plantar_dash.model.layouts import Layout, Matrix
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.model.sensor_use import SensorUse
from plantar_dash.numerics.footprints import matrix_image
from plantar_dash.numerics.regions import divide

# Shares of the recording's range. In kPa they have a most, so that one hot spot does not hide the other sensors.
_BEARING_SHARE = 0.2
_MOST_BEARING_KPA = 50.0
_SILENT_SHARE = 0.02
_MOST_SILENT_KPA = 5.0
_LEAST_BEARING_SAMPLES = 3
_SHIFT_MM = 10.0  # A foot never lies on quite the same cells twice.


def _well_inside(matrix: Matrix, loaded: Mask) -> Mask:
    cells = max(1, round(_SHIFT_MM / max(matrix.row_mm, matrix.column_mm)))
    return ndimage.binary_erosion(matrix_image(matrix, loaded), iterations=cells)[matrix.row_and_column()]


def _enclosed(matrix: Matrix, loaded: Mask) -> Mask:
    return ndimage.binary_fill_holes(matrix_image(matrix, loaded))[matrix.row_and_column()]


def _explained(signal: Signal, layout: Layout, entry: Entry) -> list[int]:
    """The sensors that staff have marked faulty, and those under an amputated part."""
    channels = list(entry.marks.faulty)
    if entry.marks.amputated and not layout.matrix:
        sole = divide(signal, layout, entry.label.side, entry.marks).sole()
        channels += [int(channel) for name in sole.amputated for channel in sole.regions.get(name, ())]
    return channels


def sensor_use(signal: Signal, layout: Layout, entry: Entry) -> SensorUse:
    """On a plate the foot meets other sensors each time, so nothing is noted."""
    if not layout.in_shoe:
        return SensorUse()
    values = signal.values
    lowest = np.fmin.reduce(per_column(np.fmin, values))
    resting = max(0.0, float(np.nan_to_num(lowest)))  # Uncalibrated ones rest above zero.
    rises = np.nan_to_num(per_column(np.fmax, values) - resting)
    bearing_above = _BEARING_SHARE * rises.max()
    silent_up_to = _SILENT_SHARE * rises.max()
    if entry.unit == "kPa":
        bearing_above = min(bearing_above, _MOST_BEARING_KPA)
        silent_up_to = min(silent_up_to, _MOST_SILENT_KPA)
    bearing_samples = count_per_column(lambda block: block > resting + bearing_above, values)
    bearing = bearing_samples >= _LEAST_BEARING_SAMPLES
    loaded = rises > silent_up_to
    silent = ~loaded
    if layout.matrix:
        bearing &= _well_inside(layout.matrix, loaded)
        if entry.marks.amputated:  # A mask cannot say which cells a missing part once covered.
            silent &= _enclosed(layout.matrix, loaded)

    explained = _explained(signal, layout, entry)
    bearing[explained] = False
    silent[explained] = False
    return SensorUse.of(bearing=bearing, silent=silent)

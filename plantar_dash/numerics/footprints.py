"""Footprints on a matrix of sensors: separate contacts, heel from toe, and left from right."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Floats, Ints, Mask, per_column, per_row, row_blocks
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout, Matrix
from plantar_dash.model.recording import Recording, Side, Signal

_FOOT_LENGTH_MM = (120, 350)
_FOOT_WIDTH_MM = (40, 160)
_LEAST_AREA_CM2 = 30
_LEAST_FILL = 0.3  # of the rectangle around it; scattered marks, such as paws, fill less
_JOINED_WITHIN_MM = 20
_LEAST_SENSORS = 5
# In lengths of the footprint: two bands from the heel, and how far from the axis their loads must lie.
_MIDFOOT = (0.33, 0.55)
_TOES = (0.86, 1.0)
_CLEAR_MIDFOOT = 0.03
_CLEAR_SIDE = 0.07


def matrix_image(matrix: Matrix, values: Mask) -> Mask:
    image = np.zeros((matrix.rows, matrix.columns), dtype=bool)
    image[matrix.row_and_column()] = values
    return image


def _long_axis(points_mm: Floats) -> Floats:
    centred_mm = points_mm - points_mm.mean(axis=0)
    return np.linalg.svd(centred_mm, full_matrices=False).Vh[0]


def _size_mm(points_mm: Floats) -> tuple[float, float]:
    x, y = _long_axis(points_mm)
    return float(np.ptp(points_mm @ [x, y])), float(np.ptp(points_mm @ [y, -x]))


def _fits_one_foot(points_mm: Floats) -> bool:
    length_mm, width_mm = _size_mm(points_mm)
    return length_mm <= _FOOT_LENGTH_MM[1] and width_mm <= _FOOT_WIDTH_MM[1]


def _contacts(matrix: Matrix, loaded: Mask) -> list[Ints]:
    """The channels of each connected area. Under a high arch heel and forefoot lie apart, and are joined again."""
    points_mm = matrix.points_mm()
    reach = max(1, round(_JOINED_WITHIN_MM / max(matrix.row_mm, matrix.column_mm)))
    widened = ndimage.binary_dilation(matrix_image(matrix, loaded), iterations=reach)
    label_image, _ = ndimage.label(widened)
    labels = label_image[matrix.row_and_column()]
    areas = [np.flatnonzero(loaded & (labels == label)) for label in np.unique(labels[loaded])]
    contacts: list[Ints] = []
    for area in sorted(areas, key=len, reverse=True):
        if len(area) < _LEAST_SENSORS:
            break
        for index, contact in enumerate(contacts):
            union = np.union1d(contact, area)
            if _fits_one_foot(points_mm[union]):
                contacts[index] = union
                break
        else:
            contacts.append(area)
    return contacts


def _is_human(matrix: Matrix, channels: Ints) -> bool:
    area_mm2 = len(channels) * matrix.row_mm * matrix.column_mm
    if area_mm2 < 100 * _LEAST_AREA_CM2:
        return False
    points_mm = matrix.points_mm()[channels]
    length_mm, width_mm = _size_mm(points_mm)
    solid = area_mm2 >= _LEAST_FILL * length_mm * width_mm
    return solid and _fits_one_foot(points_mm) and length_mm >= _FOOT_LENGTH_MM[0] and width_mm >= _FOOT_WIDTH_MM[0]


def _one_contact(plate: Recording, matrix: Matrix, channels: Ints) -> tuple[Recording, str | None]:
    force = per_row(lambda block: np.nansum(block[:, channels], axis=1), plate.signal.values)
    first, last = np.flatnonzero(force > 0)[[0, -1]]
    row, column = (index[channels] for index in matrix.row_and_column())
    on_edge = (row == 0) | (row == matrix.rows - 1) | (column == 0) | (column == matrix.columns - 1)
    loaded_at_ends = force[[0, -1]] > 0.25 * force.max()
    cut_off = None
    if matrix.whole_plate and on_edge.sum() > 1:
        cut_off = "The step is cut by the edge of the plate."
    elif loaded_at_ends.any() and not loaded_at_ends.all():  # Loaded at both ends, the foot is standing.
        cut_off = "The step is cut by the start or end of the recording."
    own = replace(matrix, cells=tuple((row * matrix.columns + column).tolist()), whole_plate=False)
    frames = slice(first, max(last, first + 1) + 1)
    time_s = plate.signal.time_s[frames] - plate.signal.time_s[first]
    signal = Signal(time_s, plate.signal.values[frames, channels])
    return replace(plate, layout=replace(plate.layout, matrix=own), samples=signal), cut_off


def _first_loaded_frame(values: Floats, channels: Ints) -> int:
    return int(np.argmax(per_row(lambda block: (block[:, channels] > 0).any(axis=1), values)))


def separate_feet(recording: Recording) -> list[tuple[Recording, str | None]]:
    """One recording per human footprint on a plate, each with the reason if it is cut off. An insole stays whole."""
    matrix = recording.layout.matrix
    if matrix is None:
        return [(recording, None)]
    values = recording.signal.values
    feet: list[tuple[Recording, str | None]] = [(recording, None)]
    if not recording.layout.in_shoe:
        ever_loaded = per_column(np.fmax, values) > 0
        contacts = [own for own in _contacts(matrix, ever_loaded) if _is_human(matrix, own)]
        contacts.sort(key=lambda own: _first_loaded_frame(values, own))
        feet = [_one_contact(recording, matrix, own) for own in contacts]
    if not feet:
        raise Refused("No separate human footprint was found on this sensor. Check that it is the right recording.")
    labelled = []
    for number, (foot, cut_off) in enumerate(feet, 1):
        label = foot.label if len(feet) == 1 else replace(foot.label, side=None, trial=f"step {number}")
        if label.side is None and not cut_off:
            label = replace(label, side=footprint(foot.signal, foot.layout).side, side_detected=True)
        labelled.append((replace(foot, label=label), cut_off))
    return labelled


@dataclass(frozen=True, eq=False)
class Footprint:
    """Each channel seen from above with the toes up, in lengths of the footprint. `y` is 0 at the heel.

    `towards_toes` is the direction in which the foot lay on the matrix.
    """

    x: Floats
    y: Floats
    inside: Mask
    peak: Floats
    length_mm: float
    towards_toes: tuple[float, float]

    def _middle(self, start: float, end: float) -> Floats:
        band = self.inside & (self.y >= start) & (self.y <= end)
        if not band.any():
            return np.full(2, np.nan)
        return np.average([self.x[band], self.y[band]], axis=1, weights=self.peak[band])

    def _right_of_axis(self, start: float, end: float) -> float:
        """How far this band's load lies from the line through the heel and the forefoot."""
        heel_x, heel_y = self._middle(0, 0.25)
        forefoot_x, forefoot_y = self._middle(0.6, 0.8)
        x, y = self._middle(start, end)
        offset = x - heel_x - (forefoot_x - heel_x) * (y - heel_y) / (forefoot_y - heel_y)
        return float(np.nan_to_num(offset))

    @property
    def side(self) -> Side:
        """The midfoot bears load on its lateral side, and the toes on their medial side."""
        return "right" if self._right_of_axis(*_MIDFOOT) > self._right_of_axis(*_TOES) else "left"

    @property
    def has_clear_side(self) -> bool:
        """Whether midfoot and toes agree. A collapsed arch or a lost hallux misleads one of them."""
        midfoot = self._right_of_axis(*_MIDFOOT)
        toes = self._right_of_axis(*_TOES)
        return midfoot * toes < 0 and abs(midfoot) > _CLEAR_MIDFOOT and abs(midfoot - toes) > _CLEAR_SIDE


def _sensor_sums(values: Floats, least: float = -np.inf) -> Floats:
    """Over all frames, without lost values, and with none below `least`."""
    sums = [np.nan_to_num(block).clip(min=least).sum(axis=0, dtype=float) for block in row_blocks(values)]
    return np.sum(sums, axis=0)


def _towards_toes(points_mm: Floats, early: Floats, late: Floats) -> Floats:
    """In a step the load rolls from heel to toe. In standing, the forefoot is the wider end."""
    axis = _long_axis(points_mm)
    along = points_mm @ axis
    across = points_mm @ [axis[1], -axis[0]]
    if early.any() and late.any():
        roll_mm = np.average(along, weights=late) - np.average(along, weights=early)
        if abs(roll_mm) > 0.15 * np.ptp(along):
            return axis * np.sign(roll_mm)
    reach_mm = 0.4 * np.ptp(along)
    back_width_mm = np.ptp(across[along - along.min() < reach_mm])
    front_width_mm = np.ptp(across[along.max() - along < reach_mm])
    return axis if front_width_mm >= back_width_mm else -axis


def _without_creases(matrix: Matrix, values: Floats, inside: Mask) -> Mask:
    """A creased insole shows streaks one sensor wide, even beyond the toes, and specks at its rim."""
    mean = _sensor_sums(values) / len(values)
    loaded = mean > 0.02 * np.percentile(mean[inside], 95)
    solid = ndimage.binary_opening(matrix_image(matrix, loaded), structure=np.ones((2, 3)))
    near_solid = ndimage.binary_dilation(solid)[matrix.row_and_column()]
    kept = inside & near_solid
    return kept if kept.sum() >= _LEAST_SENSORS else inside


def footprint(signal: Signal, layout: Layout, turn_deg: float = 0.0) -> Footprint:
    matrix = layout.matrix
    if matrix is None:
        raise ValueError("Only a matrix has a footprint")
    points_mm = matrix.points_mm()
    peak = np.nan_to_num(per_column(np.fmax, signal.values)).astype(float)
    inside = peak > 0
    if inside.sum() < _LEAST_SENSORS:
        raise Refused("Too few sensors bear any load to show a footprint.")
    if layout.in_shoe:
        inside = _without_creases(matrix, signal.values, inside)
        up = np.array([0.0, 1.0])
    else:
        early, late = (_sensor_sums(half, least=0)[inside] for half in np.array_split(signal.values, 2))
        up = _towards_toes(points_mm[inside], early, late)
    angle = np.arctan2(up[1], up[0]) + np.radians(turn_deg)
    x_mm = points_mm @ [np.sin(angle), -np.cos(angle)]
    y_mm = points_mm @ [np.cos(angle), np.sin(angle)]
    length_mm = max(float(np.ptp(y_mm[inside])), matrix.row_mm)
    middle_mm = (x_mm[inside].min() + x_mm[inside].max()) / 2
    return Footprint(
        x=(x_mm - middle_mm) / length_mm,
        y=(y_mm - y_mm[inside].min()) / length_mm,
        inside=inside,
        peak=peak,
        length_mm=length_mm,
        towards_toes=(float(np.cos(angle)), float(np.sin(angle))),
    )

"""Footprints on a matrix of sensors: separate contacts, heel from toe, left from right, and the region mask."""

from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout, Matrix
from plantar_dash.model.recording import Marks, MaskLimits, Recording, Side, Signal

_FOOT_LENGTH_MM = (120, 350)
_FOOT_WIDTH_MM = (40, 160)
_LEAST_AREA_CM2 = 30
_LEAST_FILL = 0.3  # of the rectangle around it; scattered marks, such as paws, fill less
_JOINED_WITHIN_MM = 20
_TOE_LINE_SLANT = 0.09  # The fifth metatarsal head lies this share of the foot's length behind the first.


def _image(matrix: Matrix, values: Mask) -> Mask:
    image = np.zeros((matrix.rows, matrix.columns), dtype=bool)
    image[matrix.row_and_column()] = values
    return image


def _long_axis(points_mm: Floats) -> Floats:
    return np.linalg.svd(points_mm - points_mm.mean(axis=0), full_matrices=False)[2][0]


def _size_mm(points_mm: Floats) -> tuple[float, float]:
    x, y = _long_axis(points_mm)
    return float(np.ptp(points_mm @ [x, y])), float(np.ptp(points_mm @ [y, -x]))


def _fits_one_foot(points_mm: Floats) -> bool:
    length_mm, width_mm = _size_mm(points_mm)
    return length_mm <= _FOOT_LENGTH_MM[1] and width_mm <= _FOOT_WIDTH_MM[1]


def _contacts(matrix: Matrix, loaded: Mask) -> list[Ints]:
    """The channels of each connected area. Under a high arch heel and forefoot lie apart, and are joined again."""
    from scipy import ndimage

    points_mm = matrix.points_mm()
    reach = max(1, round(_JOINED_WITHIN_MM / max(matrix.row_mm, matrix.column_mm)))
    labels = ndimage.label(ndimage.binary_dilation(_image(matrix, loaded), iterations=reach))[0][
        matrix.row_and_column()
    ]
    areas = sorted((np.flatnonzero(loaded & (labels == n)) for n in np.unique(labels[loaded])), key=len, reverse=True)
    contacts: list[Ints] = []
    for area in (area for area in areas if len(area) >= 5):
        unions = [np.union1d(contact, area) for contact in contacts]
        if (whole := next((i for i, union in enumerate(unions) if _fits_one_foot(points_mm[union])), None)) is None:
            contacts.append(area)
        else:
            contacts[whole] = unions[whole]
    return contacts


def _is_human(matrix: Matrix, channels: Ints) -> bool:
    if len(channels) * matrix.row_mm * matrix.column_mm < 100 * _LEAST_AREA_CM2:
        return False
    points_mm = matrix.points_mm()[channels]
    length_mm, width_mm = _size_mm(points_mm)
    solid = len(channels) * matrix.row_mm * matrix.column_mm >= _LEAST_FILL * length_mm * width_mm
    return solid and _fits_one_foot(points_mm) and length_mm >= _FOOT_LENGTH_MM[0] and width_mm >= _FOOT_WIDTH_MM[0]


def _one_contact(plate: Recording, matrix: Matrix, channels: Ints) -> tuple[Recording, str | None]:
    force = np.nansum(plate.signal.values[:, channels], axis=1)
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
    signal = Signal(plate.signal.time_s[frames] - plate.signal.time_s[first], plate.signal.values[frames, channels])
    return replace(plate, layout=replace(plate.layout, matrix=own), samples=signal), cut_off


def separate_feet(recording: Recording) -> list[tuple[Recording, str | None]]:
    """One recording per human footprint on a plate, each with the reason if it is cut off. An insole stays whole."""
    matrix = recording.layout.matrix
    if matrix is None:
        return [(recording, None)]
    values = recording.signal.values
    feet: list[tuple[Recording, str | None]] = [(recording, None)]
    if not recording.layout.in_shoe:
        contacts = [own for own in _contacts(matrix, np.fmax.reduce(values) > 0) if _is_human(matrix, own)]
        contacts.sort(key=lambda own: int(np.argmax((values[:, own] > 0).any(axis=1))))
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

    @property
    def side(self) -> Side:
        """The midfoot bears load on its lateral side, and the toes on their medial side."""
        heel, midfoot, forefoot, toes = (
            self._middle(*band) for band in ((0, 0.25), (0.33, 0.55), (0.6, 0.8), (0.86, 1))
        )
        offsets = [
            x - heel[0] - (forefoot[0] - heel[0]) * (y - heel[1]) / (forefoot[1] - heel[1]) for x, y in (midfoot, toes)
        ]
        return "right" if np.nan_to_num(offsets[0]) > np.nan_to_num(offsets[1]) else "left"


def _towards_toes(points_mm: Floats, values: Floats) -> Floats:
    """In a step the load rolls from heel to toe. In standing, the forefoot is the wider end."""
    axis = _long_axis(points_mm)
    along, across = points_mm @ axis, points_mm @ [axis[1], -axis[0]]
    early, late = (part.sum(axis=0, dtype=float) for part in np.array_split(values, 2))
    roll_mm = np.average(along, weights=late) - np.average(along, weights=early) if early.any() and late.any() else 0
    if abs(roll_mm) > 0.15 * np.ptp(along):
        return axis * np.sign(roll_mm)
    ends = [across[np.abs(along - end) < 0.4 * np.ptp(along)] for end in (along.min(), along.max())]
    return axis if np.ptp(ends[1]) >= np.ptp(ends[0]) else -axis


def footprint(signal: Signal, layout: Layout, turn_deg: float = 0.0) -> Footprint:
    from scipy import ndimage

    if (matrix := layout.matrix) is None:
        raise ValueError("Only a matrix has a footprint")
    points_mm, peak = matrix.points_mm(), np.nan_to_num(np.fmax.reduce(signal.values)).astype(float)
    inside, up = peak > 0, np.array([0.0, 1.0])
    if inside.sum() < 5:
        raise Refused("Too few sensors bear any load to show a footprint.")
    if layout.in_shoe:
        # A creased insole shows streaks one sensor wide, even beyond the toes, and specks at its rim.
        mean = np.nan_to_num(signal.values).mean(axis=0, dtype=float)
        solid = ndimage.binary_opening(_image(matrix, mean > 0.02 * np.percentile(mean[inside], 95)), np.ones((2, 3)))
        near = ndimage.binary_dilation(solid)[matrix.row_and_column()]
        inside = inside & near if (inside & near).sum() >= 5 else inside
    else:
        up = _towards_toes(points_mm[inside], np.maximum(np.nan_to_num(signal.values[:, inside]), 0))
    angle = np.arctan2(up[1], up[0]) + np.radians(turn_deg)
    x, y = points_mm @ [np.sin(angle), -np.cos(angle)], points_mm @ [np.cos(angle), np.sin(angle)]
    length_mm = max(float(np.ptp(y[inside])), matrix.row_mm)
    middle = (x[inside].min() + x[inside].max()) / 2
    x, y = (x - middle) / length_mm, (y - y[inside].min()) / length_mm
    return Footprint(x, y, inside, peak, length_mm, (float(np.cos(angle)), float(np.sin(angle))))


def _masked(foot: Footprint, side: Side, limits: MaskLimits) -> Ints:
    """Each channel's index among the eight standard regions, or -1."""
    heel_end, midfoot_end, forefoot_end = limits.lengthwise
    lateral = foot.x if side == "right" else -foot.x
    ball = foot.inside & (foot.y >= midfoot_end - _TOE_LINE_SLANT) & (foot.y < forefoot_end)
    ball = ball if ball.any() else foot.inside
    across = (lateral - lateral[ball].min()) / max(np.ptp(lateral[ball]), 1e-9)
    along = foot.y + _TOE_LINE_SLANT * (np.clip(across, 0, 1) - 0.25)
    heel = foot.inside & (foot.y < heel_end)
    # The midfoot's lateral part lies outside the line from the heel's middle to the second metatarsal.
    divide = np.interp(
        foot.y, [heel_end / 2, forefoot_end], [across[heel].mean() if heel.any() else 0.5, limits.across[1]]
    )
    conditions = [
        heel,
        (along < midfoot_end) & (across >= divide),
        along < midfoot_end,
        along < forefoot_end,
        across < np.mean(limits.across[:2]),
    ]
    return np.where(
        foot.inside, np.select(conditions, [7, 6, -1, 1 + np.searchsorted(limits.across, across), 0], -1), -1
    )


def with_regions(signal: Signal, layout: Layout, side: Side | None, marks: Marks) -> Layout:
    """The layout with each region's sensors for this very foot: by mask or by design, then as staff moved them."""
    if not layout.matrix and not marks.assigned:
        return layout
    if layout.matrix:
        foot = footprint(signal, layout, marks.mask.turn_deg)
        region_of = _masked(foot, side or foot.side, marks.mask)
    else:
        region_of = np.full(layout.channels, -1)
        for index, region in enumerate(layout.regions):
            region_of[list(region.sensors)] = index
    for channel, index in marks.assigned:
        region_of[channel] = index
    return layout.with_sensors(np.flatnonzero(region_of == index) for index in range(len(layout.regions)))

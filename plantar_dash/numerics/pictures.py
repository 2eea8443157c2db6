"""Pictures of each sensor's peak: the mean over a foot's steps, and the mean between people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.layouts import Layout, Matrix
from plantar_dash.model.recording import Side
from plantar_dash.model.regions import NO_REGION, REGIONS, Sole
from plantar_dash.numerics.aligning import Target
from plantar_dash.numerics.insoles import mirrored

_ALIGNING_ROUNDS = 2
_SAME_SENSOR_WITHIN = 0.01  # of the foot's length and width
_LEAST_SHARE_OF_FEET = 0.25

PeakStep = tuple[Floats, Sole, Layout]


@dataclass(frozen=True, eq=False)
class PeakPicture:
    """A foot seen from above on its true side, with the toes up, in the millimetres of its `Sole`.

    From a matrix, `values` has a row for each of `y_mm` and a column for each of `x_mm`, which both rise evenly, and is
    NaN off the foot. From any other device it has a value for each sensor of `sole`.
    `region_of` has the shape of `values`, with places in `region_names` or `NO_REGION`.
    """

    values: Floats
    region_of: Ints
    region_names: tuple[str, ...]
    length_mm: float
    width_mm: float
    x_mm: Floats | None = None
    y_mm: Floats | None = None
    sole: Sole | None = None

    def __post_init__(self) -> None:
        # Arrays come back from JSON as floats.
        object.__setattr__(self, "region_of", np.asarray(self.region_of, dtype=int))

    @property
    def is_grid(self) -> bool:
        return self.sole is None


def _mean_of_known(layers: Floats) -> Floats:
    known = np.count_nonzero(~np.isnan(layers), axis=0)
    return np.nansum(layers, axis=0) / np.where(known > 0, known, np.nan)


def _commonest(regions: Ints) -> Ints:
    """Each cell's region in most of the layers that give it one."""
    votes = np.array([(regions == place).sum(axis=0) for place in range(len(REGIONS))])
    return np.where(votes.any(axis=0), votes.argmax(axis=0), NO_REGION)


def _on_same_sensors(layers: Sequence[tuple[Floats, Sole]]) -> tuple[PeakPicture, Floats]:
    """The mean and each layer. Sensors are matched by where they lie, since a file may have only some of them."""
    fullest = max((sole for _, sole in layers), key=lambda sole: len(sole.centres_mm))
    sensors = KDTree(fullest.centres_mm / [fullest.width_mm, fullest.length_mm])
    values = np.full((len(layers), len(fullest.centres_mm)), np.nan)
    for row, (peaks, sole) in zip(values, layers, strict=True):
        if np.array_equal(sole.centres_mm, fullest.centres_mm):
            row[:] = peaks
            continue
        distances, nearest = sensors.query(sole.centres_mm / [sole.width_mm, sole.length_mm])
        is_same = distances < _SAME_SENSOR_WITHIN
        row[nearest[is_same]] = peaks[is_same]
    names = tuple(fullest.regions)
    mean = PeakPicture(
        values=_mean_of_known(values),
        region_of=fullest.region_of(names),
        region_names=names,
        length_mm=fullest.length_mm,
        width_mm=fullest.width_mm,
        sole=fullest,
    )
    return mean, values


def laid_on_each_other(steps: Sequence[PeakStep]) -> list[Floats]:
    """Where each step's sensors lie once it is shifted and turned onto the mean of all. An insole's stay put."""
    centres_mm = [sole.centres_mm for _, sole, _ in steps]
    loaded = {index: peaks > 0 for index, (peaks, _, layout) in enumerate(steps) if not layout.in_shoe}
    loaded = {index: own for index, own in loaded.items() if own.any()}
    if len(loaded) < 2:
        return centres_mm
    loads = {index: steps[index][0][own] for index, own in loaded.items()}
    for _ in range(_ALIGNING_ROUNDS):
        points_mm = {index: centres_mm[index][own] for index, own in loaded.items()}
        target = Target(np.vstack(list(points_mm.values())), np.concatenate(list(loads.values())))
        for index in loaded:
            centres_mm[index] = target.motion_onto(points_mm[index], loads[index])(centres_mm[index])
    return centres_mm


def _channel_under(matrix: Matrix, centres_mm: Floats, points_mm: Floats) -> Ints:
    """The channel whose cell each point lies in, or -1. `centres_mm` says where the matrix has been put."""
    cells = np.column_stack(matrix.row_and_column())
    middle_mm = centres_mm.mean(axis=0)
    to_cells = np.linalg.lstsq(centres_mm - middle_mm, cells - cells.mean(axis=0), rcond=None)[0]
    found = (points_mm - middle_mm) @ to_cells + cells.mean(axis=0)
    channels = np.full((matrix.rows, matrix.columns), -1)
    channels[matrix.row_and_column()] = np.arange(len(cells))
    return ndimage.map_coordinates(channels, np.moveaxis(found, -1, 0), order=0, mode="grid-constant", cval=-1)


def _axis_mm(anchor_mm: float, pitch_mm: float, covered_mm: Floats) -> Floats:
    """Even steps through the anchor, to one beyond each end of what is to be covered."""
    first = round((covered_mm.min() - anchor_mm) / pitch_mm) - 1
    last = round((covered_mm.max() - anchor_mm) / pitch_mm) + 1
    return anchor_mm + pitch_mm * np.arange(first, last + 1)


def _grid_mm(matrix: Matrix, centres_mm: Floats, covered_mm: Floats) -> tuple[Floats, Floats]:
    """The matrix's own cells if it stands upright. A turned one needs finer cells, so that no sensor is skipped."""
    pitch_mm = np.array([matrix.column_mm, matrix.row_mm])
    in_cells = (centres_mm - centres_mm[0]) / pitch_mm
    if not np.allclose(in_cells, in_cells.round(), atol=1e-6):
        pitch_mm = np.full(2, pitch_mm.min() / 2)
    x_mm = _axis_mm(centres_mm[0, 0], pitch_mm[0], covered_mm[:, 0])
    y_mm = _axis_mm(centres_mm[0, 1], pitch_mm[1], covered_mm[:, 1])
    return x_mm, y_mm


def _on_grid(layers: Floats, regions: Ints, on_foot: Mask) -> tuple[Floats, Ints]:
    """The mean and the regions. An unloaded place that the foot encloses is part of it."""
    on_foot = ndimage.binary_fill_holes(on_foot)
    return np.where(on_foot, _mean_of_known(layers), np.nan), np.where(on_foot, _commonest(regions), NO_REGION)


def mean_picture(steps: Sequence[PeakStep]) -> PeakPicture:
    """The mean over one foot's steps of each sensor's peak, which is NaN for a sensor that is to be left out."""
    matrices = [layout.matrix for _, _, layout in steps if layout.matrix]
    if not matrices:
        return _on_same_sensors([(peaks, sole) for peaks, sole, _ in steps])[0]
    laid_mm = laid_on_each_other(steps)
    loaded_mm = np.vstack([centres_mm[peaks > 0] for centres_mm, (peaks, _, _) in zip(laid_mm, steps, strict=True)])
    x_mm, y_mm = _grid_mm(matrices[0], laid_mm[0], loaded_mm if len(loaded_mm) else laid_mm[0])
    points_mm = np.stack(np.meshgrid(x_mm, y_mm), axis=-1)
    layers = []
    regions = []
    placed = None
    for (peaks, sole, _), matrix, centres_mm in zip(steps, matrices, laid_mm, strict=True):
        if centres_mm is not placed:  # The steps of one walk in a shoe share their sole.
            placed = centres_mm
            channels = _channel_under(matrix, centres_mm, points_mm)
            regions.append(np.where(channels < 0, NO_REGION, sole.region_of(REGIONS)[channels]))
        layers.append(np.where(channels < 0, 0, peaks[channels]))
    stacked = np.array(layers)
    values, region_of = _on_grid(stacked, np.array(regions), np.count_nonzero(stacked > 0, axis=0) > 0)
    return PeakPicture(
        values=values,
        region_of=region_of,
        region_names=REGIONS,
        length_mm=float(np.median([sole.length_mm for _, sole, _ in steps])),
        width_mm=float(np.median([sole.width_mm for _, sole, _ in steps])),
        x_mm=x_mm,
        y_mm=y_mm,
    )


def common_picture(pictures: Sequence[PeakPicture], sides: Sequence[Side | None]) -> PeakPicture:
    """The mean of feet from one device, as a right foot of their mean length and width."""
    return on_common_foot(pictures, sides)[0]


def on_common_foot(pictures: Sequence[PeakPicture], sides: Sequence[Side | None]) -> tuple[PeakPicture, Floats]:
    """The `common_picture`, and each foot's own values in its shape."""
    on_sensors = [
        (picture.values, mirrored(picture.sole) if side == "left" else picture.sole)
        for picture, side in zip(pictures, sides, strict=True)
        if picture.sole
    ]
    if on_sensors:
        return _on_same_sensors(on_sensors)
    length_mm = float(np.mean([picture.length_mm for picture in pictures]))
    width_mm = float(np.mean([picture.width_mm for picture in pictures]))
    axes_mm = []
    for picture, side in zip(pictures, sides, strict=True):
        mirror = -1 if side == "left" else 1
        own_x_mm = np.asarray(picture.x_mm) * mirror * width_mm / picture.width_mm
        own_y_mm = np.asarray(picture.y_mm) * length_mm / picture.length_mm
        axes_mm.append((own_x_mm, own_y_mm))
    x_mm, y_mm = (_common_axis_mm(own) for own in zip(*axes_mm, strict=True))
    layers = []
    regions = []
    for picture, (own_x_mm, own_y_mm) in zip(pictures, axes_mm, strict=True):
        rows = (y_mm - own_y_mm[0]) / (own_y_mm[1] - own_y_mm[0])
        columns = (x_mm - own_x_mm[0]) / (own_x_mm[1] - own_x_mm[0])
        cells = np.meshgrid(rows, columns, indexing="ij")
        layers.append(ndimage.map_coordinates(np.nan_to_num(picture.values), cells, order=1))
        regions.append(ndimage.map_coordinates(picture.region_of, cells, order=0, cval=NO_REGION))
    on_foot = (np.array(regions) != NO_REGION).mean(axis=0) >= _LEAST_SHARE_OF_FEET
    values, region_of = _on_grid(np.array(layers), np.array(regions), on_foot)
    return PeakPicture(values, region_of, REGIONS, length_mm, width_mm, x_mm=x_mm, y_mm=y_mm), np.array(layers)


def _common_axis_mm(axes_mm: Sequence[Floats]) -> Floats:
    """As fine as most of them, and through the cells of the first, so that a single foot keeps its values."""
    pitch_mm = float(np.median([abs(axis[1] - axis[0]) for axis in axes_mm]))
    return _axis_mm(axes_mm[0][0], pitch_mm, np.concatenate(axes_mm))

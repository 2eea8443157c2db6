"""Which way a sole points and which foot it is, from its outline alone."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.model.recording import SIDES, Side
from plantar_dash.model.sole import SOLE_EDGES

# The database's 222 feet have misfits up to 0.20, and elongations from 1.9 to 3.2.
FOOT_MISFIT = 0.225
NO_FIT = 1.0  # The misfit of a region that is too small, too round or too thin to be compared.
_ELONGATION = (1.6, 3.9)
_SLICES = SOLE_EDGES.shape[1]


@dataclass(frozen=True, eq=False)
class Pose:
    """`axis` is the long axis as (rows, columns), pointing down the image.

    `misfits` is the outline's distance from a typical sole, for toes first or last along the axis, by left or right.
    """

    axis: Floats
    misfits: Floats

    @property
    def misfit(self) -> float:
        return float(self.misfits.min())

    @property
    def side(self) -> Side:
        return SIDES[int(self.misfits.min(axis=0).argmin())]

    @property
    def leftness(self) -> float:
        left, right = self.misfits.min(axis=0)
        return float(right - left)

    @property
    def to_heel(self) -> Floats:
        toes_first, toes_last = self.misfits.min(axis=1)
        return self.axis if toes_first <= toes_last else -self.axis


def pose_of(mask: Mask) -> Pose:
    points = np.array(np.divmod(np.flatnonzero(mask), mask.shape[1]), dtype=float)
    if points.shape[1] < 5 * _SLICES:
        return Pose(np.array([1.0, 0.0]), np.full((2, 2), NO_FIT))
    points -= points.mean(axis=1, keepdims=True)
    covariance = points @ points.T / points.shape[1]
    variances, axes = np.linalg.eigh(covariance)
    narrow, long = variances
    axis = axes[:, 1] * np.copysign(1, axes[0, 1])
    if not _ELONGATION[0] ** 2 * narrow < long < _ELONGATION[1] ** 2 * narrow:
        return Pose(axis, np.full((2, 2), NO_FIT))
    along = axis @ points
    across = np.array([-axis[1], axis[0]]) @ points / np.sqrt(narrow)
    places = (along - along.min()) * (_SLICES / np.ptp(along))
    slices = np.minimum(places.astype(int), _SLICES - 1)
    edges = np.array([np.full(_SLICES, 3.0), np.full(_SLICES, -3.0)])
    np.minimum.at(edges[0], slices, across)
    np.maximum.at(edges[1], slices, across)
    mirrored = -edges[::-1]
    toes_first = [edges, mirrored]
    toes_last = [mirrored[:, ::-1], edges[:, ::-1]]
    views = np.array([toes_first, toes_last])
    return Pose(axis, np.abs(views - SOLE_EDGES).mean(axis=(2, 3)))


def stood_upright(image: Floats, mask: Mask, to_heel: Floats) -> Floats:
    """Each pixel is copied from its nearest, so none is a blend of foot and background."""
    turn = np.array([to_heel, [-to_heel[1], to_heel[0]]])
    turned = turn @ np.argwhere(mask).T
    top, left = np.floor(turned.min(axis=1))
    bottom, right = np.ceil(turned.max(axis=1))
    grid = np.mgrid[top : bottom + 1, left : right + 1]
    rows, columns = np.rint(np.tensordot(turn.T, grid, axes=1)).astype(int) + 1  # The image is padded by one.
    padded = np.pad(np.where(mask, image, np.nan), 1, constant_values=np.nan)
    upright = padded[rows.clip(0, len(padded) - 1), columns.clip(0, padded.shape[1] - 1)]
    on_foot = ~np.isnan(upright)
    kept_rows = np.flatnonzero(on_foot.any(axis=1))
    kept_columns = np.flatnonzero(on_foot.any(axis=0))
    return np.array(upright[kept_rows[0] : kept_rows[-1] + 1, kept_columns[0] : kept_columns[-1] + 1])

"""Laying one footprint on another by shift and turn alone."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Floats

_CELL_MM = 1.0
_BLUR_MM = 4.0  # Enough to hide the grid of a plate with cells of 8 mm.
_MARGIN_MM = 20.0
_LEVER_MM = 100.0  # A turn is searched as the way that it moves a point this far from the middle.
_FIRST_STRIDE_MM = 4.0


@dataclass(frozen=True)
class Motion:
    """A turn about the origin, anticlockwise, and then a shift."""

    turn_rad: float = 0.0
    x_mm: float = 0.0
    y_mm: float = 0.0

    def __call__(self, points_mm: Floats) -> Floats:
        cos = np.cos(self.turn_rad)
        sin = np.sin(self.turn_rad)
        return points_mm @ np.array([[cos, sin], [-sin, cos]]) + [self.x_mm, self.y_mm]


class Target:
    """A footprint, or several that lie on each other, blurred so that another can be slid over it.

    Loads count by their square root. Otherwise two different hot spots would be drawn together.
    """

    def __init__(self, points_mm: Floats, peaks: Floats) -> None:
        self._corner_mm = points_mm.min(axis=0) - _MARGIN_MM
        cells = np.rint((points_mm - self._corner_mm) / _CELL_MM).astype(int)
        image = np.zeros(cells.max(axis=0) + round(_MARGIN_MM / _CELL_MM))
        np.add.at(image, tuple(cells.T), np.sqrt(peaks))
        self._image = ndimage.gaussian_filter(image, _BLUR_MM / _CELL_MM)
        self._image /= self._image.max()

    def overlap(self, points_mm: Floats, peaks: Floats) -> float:
        """How much of the target lies under these loads, from 0 to 1."""
        cells = (points_mm - self._corner_mm) / _CELL_MM
        beneath = ndimage.map_coordinates(self._image, cells.T, order=1)
        weights = np.sqrt(peaks)
        return float(beneath @ weights / weights.sum())

    def motion_onto(self, points_mm: Floats, peaks: Floats) -> Motion:
        """What lays a footprint on the target, if it lies roughly there already."""
        from scipy import optimize  # It loads slowly.

        middle_mm = points_mm.mean(axis=0)

        def motion(moves_mm: Floats) -> Motion:
            turn_rad = moves_mm[0] / _LEVER_MM
            x_mm, y_mm = middle_mm - Motion(turn_rad)(middle_mm) + moves_mm[1:]
            return Motion(float(turn_rad), float(x_mm), float(y_mm))

        def misfit(moves_mm: Floats) -> float:
            return -self.overlap(motion(moves_mm)(points_mm), peaks)

        simplex = np.vstack([np.zeros(3), _FIRST_STRIDE_MM * np.eye(3)])
        options = {"initial_simplex": simplex, "xatol": 0.2}
        return motion(optimize.minimize(misfit, np.zeros(3), method="Nelder-Mead", options=options).x)

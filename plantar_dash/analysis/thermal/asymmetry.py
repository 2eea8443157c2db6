"""Left against right: the difference map, its sites, and their confirmation on the next day."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from plantar_dash.analysis.thermal import regions
from plantar_dash.model.arrays import Floats
from plantar_dash.model.recording import Side
from plantar_dash.model.thermal import ThermalFoot

LIMIT_C = 2.2
LEAST_OVERLAP = 0.8
# Each site's middle, in shares of the length from the toes and of the width there from the medial edge.
SITES = {
    "big toe": (0.08, 0.25),
    "lesser toes": (0.13, 0.7),
    "first metatarsal head": (0.28, 0.18),
    "middle metatarsal heads": (0.28, 0.5),
    "fifth metatarsal head": (0.33, 0.84),
    "medial midfoot": (0.56, 0.27),
    "lateral midfoot": (0.56, 0.73),
    "heel": (0.86, 0.5),
}
_ROWS = 100  # The registered feet's length, so a cell is about 2.5 mm.
SITE_RADIUS = 8
_MARGIN, _LEAST_COVER = 2, 0.6


@dataclass(frozen=True)
class Site:
    """Where in this part of the sole the feet differ most: left minus right to 0.1 °C, and the place on the map."""

    name: str
    difference_c: float
    row: int
    column: int

    @property
    def warmer(self) -> Side:
        return "left" if self.difference_c > 0 else "right"

    @property
    def over_limit(self) -> bool:
        return abs(self.difference_c) > LIMIT_C


@dataclass(frozen=True, eq=False)
class Asymmetry:
    """`difference_c` is left minus right on the left foot's shape. `overlap` is the registered outlines' Dice."""

    difference_c: Floats
    sites: list[Site]
    overlap: float

    @property
    def comparable(self) -> bool:
        return self.overlap >= LEAST_OVERLAP and bool(self.sites)

    @property
    def flagged(self) -> list[Site]:
        """Largest difference first."""
        over = [site for site in self.sites if site.over_limit and self.comparable]
        return sorted(over, key=lambda site: -abs(site.difference_c))


def _frame(image: Floats) -> tuple[Floats, Floats]:
    """The outline's centre, and the stretch and shear that give it its spread."""
    places = np.argwhere(np.isfinite(image))
    return places.mean(axis=0), np.linalg.cholesky(np.cov(places.T) + np.eye(2) / 12)


def _registered(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Both on one grid, with the second outline given the first's centre and spread."""
    from scipy.ndimage import affine_transform

    def resampled(image: Floats, matrix: Floats, offset: Floats) -> Floats:
        total, weight = (
            affine_transform(layer, matrix, offset, shape, order=1, mode="grid-constant")
            for layer in (np.nan_to_num(image), np.isfinite(image).astype(float))
        )
        return total / np.where(weight > 0.5, weight, np.nan)

    step = len(left) / _ROWS
    shape, corner = (_ROWS, max(1, round(left.shape[1] / step))), np.full(2, (step - 1) / 2)
    (left_centre, left_spread), (right_centre, right_spread) = _frame(left), _frame(right)
    onto = right_spread @ np.linalg.inv(left_spread)
    moved = resampled(right, step * onto, right_centre + onto @ (corner - left_centre))
    return resampled(left, step * np.eye(2), corner), moved


def _disc(radius: int) -> Floats:
    return (np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius).astype(float)


def compare(left: ThermalFoot, right: ThermalFoot) -> Asymmetry:
    """Every value is a mean over a disc about 4 cm across, of cells 5 mm or more inside both outlines."""
    from scipy.ndimage import binary_erosion, convolve

    first, second = _registered(*(regions.medial_first(regions.cropped(foot)) for foot in (left, right)))
    on_left, both, disc = np.isfinite(first), np.isfinite(first - second), _disc(SITE_RADIUS)
    inside = binary_erosion(both, _disc(_MARGIN))
    total, cells = (convolve(x, disc, mode="constant") for x in (np.where(inside, first - second, 0), 1.0 * inside))
    difference = total / np.where(inside, cells, np.nan)
    rows, columns = np.nonzero(inside & (cells >= _LEAST_COVER * disc.sum()))
    along, across = np.transpose(list(SITES.values()))[..., None]
    # A foot is about three times as long as it is wide.
    nearest = np.hypot(rows / _ROWS - along, (regions.across(on_left)[rows, columns] - across) / 3).argmin(axis=0)
    sites = []
    for number, name in enumerate(SITES):
        if len(own := np.flatnonzero(nearest == number)):
            most = own[np.abs(difference[rows[own], columns[own]]).argmax()]
            row, column = int(rows[most]), int(columns[most])
            sites.append(Site(name, round(float(difference[row, column]), 1), row, column))
    return Asymmetry(difference, sites, float(2 * both.sum() / (on_left.sum() + np.isfinite(second).sum())))


def confirmed(day: date | None, flagged: list[Site], others: Iterable[tuple[date | None, list[Site]]]) -> list[Site]:
    """The sites that were over the limit, with the same foot warmer, on the day before or after too."""
    again = {
        (site.name, site.warmer)
        for other, sites in others
        if day and other and abs(other - day) == timedelta(days=1)
        for site in sites
    }
    return [site for site in flagged if (site.name, site.warmer) in again]

"""Left against right: the difference map, its sites, and their confirmation on the next day."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from math import dist

import numpy as np
from scipy import ndimage

from plantar_dash.analyses.thermal.method import regions, stumps
from plantar_dash.model.arrays import Floats, Ints, Mask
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
_ROWS = 100  # A whole foot's length, so a cell is about 2.5 mm.
_DISC_RADIUS = 3
_TOLERANCE = 3
_MARGIN = 2  # Cells.
_LEAST_DISC_COVER = 0.6
_LEAST_SITE_COVER = 0.5
_LENGTH_OVER_WIDTH = 3
_SITE_REACH = 0.04  # Of the length: the skin that a site needs in front of its middle.
_NEXT_ROW = 0.1  # Of the length: the least step from the toes to the metatarsal heads, or from those to the midfoot.
_SAME_SPOT = 0.06  # Of the length: 15 mm.
_SPOT_REACH = 0.15  # Of the length: peaks further apart are two spots, even if warm skin joins them.


@dataclass(frozen=True)
class ThermalSite:
    """Where in this part of the sole the feet differ most: left minus right to 0.1 °C, and the cell on the map.

    `place` is along and across the sole, both in shares of its length, and so holds from one image to the next.
    `spot_at` names another site, where this one is over the limit only at the edge of a spot there.
    """

    name: str
    difference_c: float
    row: int
    column: int
    place: tuple[float, float] | None = None
    spot_at: str | None = None

    @property
    def warmer(self) -> Side:
        return "left" if self.difference_c > 0 else "right"

    @property
    def over_limit(self) -> bool:
        return abs(self.difference_c) > LIMIT_C


@dataclass(frozen=True, eq=False)
class Asymmetry:
    """`difference_c` is left minus right, on the shape of a left foot. `outline` is what either foot covers there.

    `overlap` is the outlines' Dice, as far forward as both reach. `not_compared` are the sites that a foot lacks.
    """

    difference_c: Floats
    outline: Mask
    sites: list[ThermalSite]
    overlap: float
    not_compared: list[str] = field(default_factory=list)

    @property
    def comparable(self) -> bool:
        return self.overlap >= LEAST_OVERLAP and bool(self.sites)

    @property
    def over_limit(self) -> list[ThermalSite]:
        """Largest difference first."""
        if not self.comparable:
            return []
        over = [site for site in self.sites if site.over_limit]
        return sorted(over, key=lambda site: -abs(site.difference_c))

    @property
    def flagged(self) -> list[ThermalSite]:
        """Each spot once, largest difference first."""
        return [site for site in self.over_limit if not site.spot_at]


def _resampled(image: Floats, matrix: Floats, offset: Floats, shape: tuple[int, int]) -> Floats:
    def moved(layer: Floats) -> Floats:
        return ndimage.affine_transform(layer, matrix, offset, shape, order=1, mode="grid-constant")

    total = moved(np.nan_to_num(image))
    weight = moved(np.isfinite(image).astype(float))
    return total / np.where(weight > 0.5, weight, np.nan)


def _registered(left: ThermalFoot, right: ThermalFoot, *, one_scale: bool) -> tuple[Floats, Floats]:
    """Both on one grid of a whole foot's length."""
    if any(foot.missing_share or foot.amputated for foot in (left, right)):
        moving, fixed = stumps.shorter_first(left, right)
        alignment = stumps.by_heel(moving, fixed, one_scale=one_scale)
    else:
        moving = right
        fixed = left
        alignment = stumps.stretched(stumps.outline_of(moving), stumps.outline_of(fixed))
    rows, columns = fixed.temperature_c.shape
    missing_rows = regions.missing_rows(fixed)
    step = (rows + missing_rows) / _ROWS
    shape = (_ROWS, max(1, round(columns / step)))
    corner = (step - 1) / 2 - np.array([missing_rows, 0])
    back = np.linalg.inv(alignment.matrix)
    images = {
        fixed.side: _resampled(regions.medial_first(fixed), step * np.eye(2), corner, shape),
        moving.side: _resampled(regions.medial_first(moving), step * back, back @ (corner - alignment.offset), shape),
    }
    return images["left"], images["right"]


def _disc(radius: int) -> Mask:
    return np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius


def _disc_means_c(image: Floats) -> Floats:
    """NaN near the outline, where skin blends with the background."""
    inside = ndimage.binary_erosion(np.isfinite(image), _disc(_MARGIN))
    disc = _disc(_DISC_RADIUS).astype(float)
    total = ndimage.convolve(np.where(inside, image, 0), disc, mode="constant")
    cells = ndimage.convolve(inside.astype(float), disc, mode="constant")
    return total / np.where(inside & (cells >= _LEAST_DISC_COVER * disc.sum()), cells, np.nan)


def _excess_c(own_c: Floats, other_c: Floats) -> Floats:
    """How far each disc is above the warmest one near its place on the other foot, or 0."""
    known_c = np.nan_to_num(other_c, nan=-np.inf)
    warmest_c = ndimage.maximum_filter(known_c, footprint=_disc(_TOLERANCE), mode="constant", cval=-np.inf)
    return np.where(np.isfinite(other_c), np.maximum(own_c - warmest_c, 0), np.nan)


def _places(outline: Mask) -> Floats:
    """Each cell's place along and across the sole, in shares of its length."""
    along = np.indices(outline.shape)[0] / _ROWS
    return np.stack([along, regions.across(outline) / _LENGTH_OVER_WIDTH], axis=-1)


def _nearest_site(places: Floats, names: list[str]) -> np.ndarray:
    middles = np.array([SITES[name] for name in names]) / [1, _LENGTH_OVER_WIDTH]
    distances = np.linalg.norm(places[..., None, :] - middles, axis=-1)
    return np.array(names)[distances.argmin(axis=-1)]


def _shared_sites(outline: Mask, both: Mask) -> list[str]:
    """The sites that both feet have. The middle of each must lie well behind the front of both."""
    nearest = _nearest_site(_places(outline), list(SITES))
    front = both.any(axis=1).argmax() / _ROWS
    shared = []
    for name, (along, _) in SITES.items():
        zone = outline & (nearest == name)
        if along > front + _SITE_REACH and both[zone].sum() > _LEAST_SITE_COVER * zone.sum():
            shared.append(name)
    return shared


def _site_of_cells(places: Floats, names: list[str]) -> np.ndarray:
    """Skin that remains of a lost site counts for a site behind it. One beside it would name the wrong bone."""
    own = _nearest_site(places, list(SITES))
    for lost in SITES.keys() - names:
        behind = [name for name in names if SITES[name][0] > SITES[lost][0] + _NEXT_ROW]
        own = np.where(own == lost, _nearest_site(places, behind or names), own)
    return own


def _peak(name: str, cells: Mask, difference_c: Floats, places: Floats) -> ThermalSite:
    sizes_c = np.where(cells, np.abs(difference_c), -1)
    row, column = divmod(int(sizes_c.argmax()), sizes_c.shape[1])
    along, across = places[row, column].round(3).tolist()
    largest_c = round(float(difference_c[row, column]), 1)
    return ThermalSite(name=name, difference_c=largest_c, row=row, column=column, place=(along, across))


def _spots(difference_c: Floats) -> Ints:
    """Numbers, from 1, each patch of skin that is over the limit with the same foot warmer."""
    rounded_c = difference_c.round(1)
    touching = np.ones((3, 3))
    on_left, left_spots = ndimage.label(rounded_c > LIMIT_C, touching)
    on_right, _ = ndimage.label(rounded_c < -LIMIT_C, touching)
    return np.where(on_right > 0, on_right + left_spots, on_left)


def _covers_middle(spot: Mask, name: str, zone: Mask, places: Floats) -> bool:
    middle = np.divide(SITES[name], [1, _LENGTH_OVER_WIDTH])
    distances = np.linalg.norm(places[zone] - middle, axis=-1)
    return bool(spot[zone][distances.argmin()])


def _each_spot_once(
    sites: list[ThermalSite], zones: dict[str, Mask], difference_c: Floats, places: Floats
) -> list[ThermalSite]:
    """A spot belongs to the site of its peak, and to any other whose middle it covers."""
    spots = _spots(difference_c)
    by_name = {site.name: site for site in sites}
    owners: dict[int, ThermalSite] = {}

    def precedence(site: ThermalSite) -> tuple[float, int]:
        return abs(site.difference_c), int(np.count_nonzero(spots[zones[site.name]]))

    over_limit = [site for site in sites if site.over_limit]
    for site in sorted(over_limit, key=precedence, reverse=True):
        zone = zones[site.name]
        number = spots[site.row, site.column]
        owner = owners.setdefault(number, site)
        is_far = dist((site.row, site.column), (owner.row, owner.column)) > _SPOT_REACH * _ROWS
        if owner is site or is_far or _covers_middle(spots == number, site.name, zone, places):
            continue
        other_spots = zone & ~np.isin(spots, [0, *owners])
        if other_spots.any():
            own = _peak(site.name, other_spots, difference_c, places)
            owners[spots[own.row, own.column]] = own
            by_name[site.name] = own
        else:
            by_name[site.name] = replace(site, spot_at=owner.name)
    return list(by_name.values())


def _sites(difference_c: Floats, outline: Mask, names: list[str]) -> list[ThermalSite]:
    """Every cell counts for one of these sites, so that no skin goes unexamined."""
    if not names:
        return []
    places = _places(outline)
    nearest = _site_of_cells(places, names)
    zones = {name: (nearest == name) & np.isfinite(difference_c) for name in names}
    sites = [_peak(name, zone, difference_c, places) for name, zone in zones.items() if zone.any()]
    return _each_spot_once(sites, zones, difference_c, places)


def _overlap(on_left: Mask, on_right: Mask, missing_share: float) -> float:
    rear = np.s_[round(missing_share * _ROWS) :]
    return float(2 * (on_left & on_right)[rear].sum() / max(on_left[rear].sum() + on_right[rear].sum(), 1))


def compare(left: ThermalFoot, right: ThermalFoot, *, one_scale: bool = False) -> Asymmetry:
    """Each 15 mm disc against the warmest within 7.5 mm of its place. Feet of one image have `one_scale`."""
    left, right = stumps.paired(left, right, one_scale=one_scale)
    left_c, right_c = _registered(left, right, one_scale=one_scale)
    left_discs_c = _disc_means_c(left_c)
    right_discs_c = _disc_means_c(right_c)
    difference_c = _excess_c(left_discs_c, right_discs_c) - _excess_c(right_discs_c, left_discs_c)
    on_left = np.isfinite(left_c)
    on_right = np.isfinite(right_c)
    outline = on_left | on_right
    amputated = {*left.amputated, *right.amputated}
    if any(foot.amputated_across for foot in (left, right)):
        amputated |= {"big toe", "lesser toes"}
    shared = [name for name in _shared_sites(outline, on_left & on_right) if name not in amputated]
    sites = _sites(difference_c, outline, shared)
    compared = {site.name for site in sites}
    overlap = _overlap(on_left, on_right, max(left.missing_share, right.missing_share))
    not_compared = [name for name in SITES if name not in compared]
    return Asymmetry(difference_c, outline=outline, sites=sites, overlap=overlap, not_compared=not_compared)


def same_spot(one: ThermalSite, other: ThermalSite) -> bool:
    """A spot on the border of two sites may get the one name today and the other tomorrow."""
    close = bool(one.place and other.place and dist(one.place, other.place) <= _SAME_SPOT)
    return one.warmer == other.warmer and (one.name == other.name or close)


def confirmed(
    day: date | None, flagged: list[ThermalSite], others: Iterable[tuple[date | None, list[ThermalSite]]]
) -> list[ThermalSite]:
    """The sites that were over the limit, with the same foot warmer, on the day before or after too."""
    again = []
    for other_day, sites in others:
        if day and other_day and abs(other_day - day) == timedelta(days=1):
            again += sites
    return [site for site in flagged if any(same_spot(site, other) for other in again)]

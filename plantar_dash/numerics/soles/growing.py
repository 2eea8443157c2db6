"""Region growing in a whole thermogram: from a seed, outwards until the temperature is the background's."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.numerics.soles.pose import FOOT_MISFIT, pose_of

Point = tuple[int, int]
_LONGEST_SEAM = 0.92  # Of a foot's length.
LEAST_PIXELS = 300
_LEAST_CONTRAST_C = 0.25
_STEEP_C = 1.0
_DOUBTFUL_MISFIT = 0.15
# A stricter or bridged region replaces a simpler one only if its outline is this much more like a sole's.
_CLEARLY_BETTER = 0.02


def _spread(values: Floats) -> float:
    return float(1.4826 * np.median(np.abs(values)))


def _trend(image: Floats) -> Floats:
    """A curved surface through the image's rim, leaving out what crosses it, such as legs."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, size) for size in image.shape), indexing="ij")
    terms, rim = np.stack([np.ones_like(x), x, y, x * y, x * x, y * y], axis=-1), np.maximum(abs(x), abs(y)) > 0.9
    known, values = terms[rim], image[rim]
    errors = values - np.median(values)
    for _ in range(5):
        kept = np.abs(errors) <= 2.5 * _spread(errors)
        weights = np.linalg.lstsq(known[kept], values[kept])[0]
        errors = values - known @ weights
    return np.asarray(terms @ weights)


def _above_background(smooth: Floats) -> tuple[Floats, float]:
    """The difference from the background, and the background's own scatter.

    The background grows inwards from the rim and is re-estimated locally, so it may be uneven.
    """
    step = max(1, min(smooth.shape) // 80)
    flat = smooth - _trend(smooth)
    coarse = flat[::step, ::step]
    rim = ~ndimage.binary_erosion(np.ones(coarse.shape, bool), iterations=3)
    rest, known = coarse, rim
    for _ in range(8):
        alike = np.abs(rest) < max(3 * _spread(rest[known]), _LEAST_CONTRAST_C)
        # Eroding shuts the narrow ways into a foot where it is as warm as the background.
        inner = ndimage.binary_erosion(alike, iterations=2, border_value=1)
        if (grown := ndimage.binary_propagation(rim & inner, mask=inner)).any():
            known = grown
        sums, weights = (
            ndimage.gaussian_filter(part, 2.5) + 0.01 * ndimage.gaussian_filter(part, 10)
            for part in (coarse * known, known.astype(float))
        )
        local = sums / (weights + 1e-9)
        rest = coarse - local
    background = ndimage.map_coordinates(local, np.indices(smooth.shape) / step, order=1, mode="nearest")
    return flat - background, _spread(rest[known])


def _holding(pieces: Ints, seed: Point) -> Mask:
    return np.asarray((pieces == pieces[seed]) & (pieces > 0))


def _parted(mask: Mask, seeds: list[Point]) -> Ints:
    """Touching feet part where their region is narrowest."""
    from skimage.segmentation import watershed

    markers = np.zeros(mask.shape, int)
    markers[tuple(np.transpose(seeds))] = np.arange(len(seeds)) + 1
    return np.asarray(watershed(-ndimage.distance_transform_edt(mask), markers, mask=mask))


def deepest(mask: Mask) -> Point:
    row, column = np.unravel_index(ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1].argmax(), mask.shape)
    return int(row), int(column)


def _halves(mask: Mask) -> Iterator[list[Mask]]:
    """The two ways in which a region may be two feet: side by side along either of its axes."""
    points = np.argwhere(mask)
    centred = points - points.mean(axis=0)
    for axis in np.linalg.eigh(centred.T @ centred)[1].T:
        halves, place = np.zeros((2, *mask.shape), bool), centred @ axis
        halves[((place > 0).astype(int), *points.T)] = True
        parts = _parted(mask, [deepest(half) for half in halves])
        yield [parts == 1, parts == 2]
        yield list(halves)


def large_pieces(pieces: Ints) -> list[Mask]:
    sizes = np.bincount(pieces.ravel())[1:]
    return [pieces == index + 1 for index in np.argsort(-sizes)[:4] if sizes[index] >= LEAST_PIXELS]


def _joined_throughout(one: Mask, other: Mask) -> bool:
    """The halves of a stump are, whereas two feet part at the toes and at the heels."""
    along = np.argwhere(one) @ pose_of(one).axis
    seam = along[ndimage.binary_dilation(other)[one]]
    return bool(len(seam) and np.ptp(seam) > _LONGEST_SEAM * np.ptp(along))


def feet_in(region: Mask) -> list[Mask]:
    """The region itself, its halves if they are two touching feet, or nothing."""
    if pose_of(region).misfit < FOOT_MISFIT:
        return [region]
    misfit, halves = min(
        ((max(pose_of(one).misfit for one in two), two) for two in _halves(region)), key=lambda x: x[0]
    )
    return halves if misfit < FOOT_MISFIT and not _joined_throughout(*halves) else []


@dataclass(frozen=True, eq=False)
class Scene:
    image: Floats

    @cached_property
    def _contrast(self) -> tuple[Floats, Floats, float]:
        """Each pixel's distance from the background in °C, smoothed and as measured, and the least that counts."""
        smooth = ndimage.gaussian_filter(self.image, 1)
        difference, scatter = _above_background(smooth)
        return np.abs(difference), np.abs(difference + self.image - smooth), max(4 * scatter, _LEAST_CONTRAST_C)

    @cached_property
    def _regions(self) -> list[Ints]:
        """What any seed grows into, from the most tolerant rule to the strictest."""
        from skimage.filters import threshold_otsu

        contrast, measured, least = self._contrast
        # Blur spreads a foot into the background. Its true edge is where the contrast has fallen to half.
        half = ndimage.maximum_filter(contrast, 5) / 2
        inside = (contrast > 0.6 * half) & ((measured > half) | (contrast > 1.5 * half))
        strict = max(float(threshold_otsu(contrast)), least)
        masks = [inside & (contrast > limit) for limit in dict.fromkeys(np.geomspace(least, strict, 3))]
        # Cold toes may be cut off by a band of skin that is just as warm as the background.
        gaps = (3, min(self.image.shape) // 40 * 2 + 5)
        masks += [ndimage.grey_closing(masks[0], gap) for gap in gaps]
        # A hole is skin if its edge is gentle. If it is steep, the background shows through, as between toes.
        solid = (measured > half / 2) | (half < _STEEP_C)
        return [ndimage.label(ndimage.binary_opening(ndimage.binary_fill_holes(mask)) & solid)[0] for mask in masks]

    def _has_edge(self, mask: Mask) -> bool:
        """A foot ends abruptly, whereas a warm patch on a floor or a wall fades out."""
        rim = mask & ~ndimage.binary_erosion(mask)
        steps = ndimage.morphological_gradient(self._contrast[0], 2 * max(2, round(np.sqrt(mask.sum()) / 45)) + 1)
        return bool(np.percentile(steps[rim], 35) > 0.4 * np.median(self._contrast[0][mask]))

    def found_feet(self) -> list[Mask]:
        """Regions that are shaped like a sole, each by the rule that suits it."""
        found: list[tuple[Mask, float]] = []
        for pieces in self._regions:
            for region in large_pieces(pieces):
                overlapped = [one for one, _ in found if (one & region).any()]
                if len(overlapped) > 1:
                    continue
                for foot in feet_in(region):
                    if (misfit := pose_of(foot).misfit) > _DOUBTFUL_MISFIT and not self._has_edge(foot):
                        continue
                    others = [(one, own) for one, own in found if not (one & foot).any()]
                    if all(misfit < own - _CLEARLY_BETTER for one, own in found if (one & foot).any()):
                        found = [*others, (foot, misfit)]
        return [foot for foot, _ in found]

    def within(self, area: Mask) -> Mask:
        """The largest thing that stands out inside this area, whatever its shape. Empty if there is none."""
        candidates = [large_pieces(ndimage.label((pieces > 0) & area)[0])[:1] for pieces in self._regions]
        return self._likeliest(region for largest in candidates for region in largest)

    def _likeliest(self, regions: Iterable[Mask]) -> Mask:
        best, least = np.zeros(self.image.shape, bool), np.inf
        for region in regions:
            if region.sum() >= LEAST_PIXELS and (misfit := pose_of(region).misfit) < least - _CLEARLY_BETTER:
                best, least = region, misfit
        return best

    def grown_from(self, seed: Point, other_seeds: list[Point]) -> Mask:
        """Whatever its shape, since staff have said that it is a foot. Empty if the seed is on the background."""
        regions = []
        for pieces in self._regions:
            region = _holding(pieces, seed)
            if sharing := [point for point in other_seeds if region[point]]:
                region = _parted(region, [seed, *sharing]) == 1
            regions.append(region)
        return self._likeliest(regions)

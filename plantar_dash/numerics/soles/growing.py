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
    terms = np.stack([np.ones_like(x), x, y, x * y, x * x, y * y], axis=-1)
    rim = np.maximum(abs(x), abs(y)) > 0.9
    known = terms[rim]
    values = image[rim]
    errors = values - np.median(values)
    for _ in range(5):
        kept = np.abs(errors) <= 2.5 * _spread(errors)
        weights = np.linalg.lstsq(known[kept], values[kept])[0]
        errors = values - known @ weights
    return np.asarray(terms @ weights)


def _blurred(image: Floats) -> Floats:
    """The faint wide blur reaches under a foot, where the narrow one finds no background."""
    return np.asarray(ndimage.gaussian_filter(image, sigma=2.5) + 0.01 * ndimage.gaussian_filter(image, sigma=10))


def _above_background(smooth: Floats) -> tuple[Floats, float]:
    """The difference from the background, and the background's own scatter.

    The background grows inwards from the rim and is re-estimated locally, so it may be uneven.
    """
    step = max(1, min(smooth.shape) // 80)
    flat = smooth - _trend(smooth)
    coarse = flat[::step, ::step]
    rim = ~ndimage.binary_erosion(np.ones(coarse.shape, bool), iterations=3)
    rest = coarse
    known = rim
    for _ in range(8):
        alike = np.abs(rest) < max(3 * _spread(rest[known]), _LEAST_CONTRAST_C)
        # Eroding shuts the narrow ways into a foot where it is as warm as the background.
        inner = ndimage.binary_erosion(alike, iterations=2, border_value=1)
        grown = ndimage.binary_propagation(rim & inner, mask=inner)
        if grown.any():
            known = grown
        local = _blurred(coarse * known) / (_blurred(known.astype(float)) + 1e-9)
        rest = coarse - local
    background = ndimage.map_coordinates(local, np.indices(smooth.shape) / step, order=1, mode="nearest")
    return flat - background, _spread(rest[known])


def _holding(pieces: Ints, seed: Point) -> Mask:
    return np.asarray((pieces == pieces[seed]) & (pieces > 0))


def _parted(mask: Mask, seeds: list[Point]) -> Ints:
    """Touching feet part where their region is narrowest."""
    from skimage.segmentation import watershed  # It loads slowly.

    markers = np.zeros(mask.shape, int)
    for number, seed in enumerate(seeds, 1):
        markers[seed] = number
    return np.asarray(watershed(-ndimage.distance_transform_edt(mask), markers, mask=mask))


def deepest(mask: Mask) -> Point:
    depth = ndimage.distance_transform_edt(np.pad(mask, 1))[1:-1, 1:-1]
    row, column = np.unravel_index(depth.argmax(), mask.shape)
    return int(row), int(column)


def _halves(mask: Mask) -> Iterator[list[Mask]]:
    """The two ways in which a region may be two feet: side by side along either of its axes."""
    points = np.argwhere(mask)
    centred = points - points.mean(axis=0)
    for axis in np.linalg.eigh(centred.T @ centred).eigenvectors.T:
        half_of_point = (centred @ axis > 0).astype(int)
        halves = np.zeros((2, *mask.shape), bool)
        halves[half_of_point, points[:, 0], points[:, 1]] = True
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
    splits = list(_halves(region))
    misfits = [max(pose_of(half).misfit for half in halves) for halves in splits]
    best = splits[int(np.argmin(misfits))]
    if min(misfits) < FOOT_MISFIT and not _joined_throughout(*best):
        return best
    return []


@dataclass(frozen=True, eq=False)
class _Contrast:
    """Each pixel's distance from the background, and the least that counts."""

    smoothed_c: Floats
    measured_c: Floats
    least_c: float


def _labelled(mask: Mask) -> Ints:
    labels, _ = ndimage.label(mask)
    return np.asarray(labels)


@dataclass(frozen=True, eq=False)
class Scene:
    image: Floats

    @cached_property
    def _contrast(self) -> _Contrast:
        smooth = ndimage.gaussian_filter(self.image, sigma=1)
        difference, scatter = _above_background(smooth)
        return _Contrast(
            smoothed_c=np.abs(difference),
            measured_c=np.abs(difference + self.image - smooth),
            least_c=max(4 * scatter, _LEAST_CONTRAST_C),
        )

    @cached_property
    def _regions(self) -> list[Ints]:
        """What any seed grows into, from the most tolerant rule to the strictest."""
        from skimage.filters import threshold_otsu  # It loads slowly.

        contrast = self._contrast.smoothed_c
        measured = self._contrast.measured_c
        least = self._contrast.least_c
        # Blur spreads a foot into the background. Its true edge is where the contrast has fallen to half.
        half = ndimage.maximum_filter(contrast, size=5) / 2
        inside = (contrast > 0.6 * half) & ((measured > half) | (contrast > 1.5 * half))
        strict = max(float(threshold_otsu(contrast)), least)
        masks = [inside & (contrast > limit) for limit in dict.fromkeys(np.geomspace(least, strict, 3))]
        # Cold toes may be cut off by a band of skin that is just as warm as the background.
        gaps = (3, min(self.image.shape) // 40 * 2 + 5)
        masks += [ndimage.grey_closing(masks[0], size=gap) for gap in gaps]
        # A hole is skin if its edge is gentle. If it is steep, the background shows through, as between toes.
        solid = (measured > half / 2) | (half < _STEEP_C)
        regions = []
        for mask in masks:
            tidied = ndimage.binary_opening(ndimage.binary_fill_holes(mask))
            regions.append(_labelled(tidied & solid))
        return regions

    def _has_edge(self, mask: Mask) -> bool:
        """A foot ends abruptly, whereas a warm patch on a floor or a wall fades out."""
        rim = mask & ~ndimage.binary_erosion(mask)
        contrast = self._contrast.smoothed_c
        reach = max(2, round(np.sqrt(mask.sum()) / 45))
        steps = ndimage.morphological_gradient(contrast, size=2 * reach + 1)
        return bool(np.percentile(steps[rim], 35) > 0.4 * np.median(contrast[mask]))

    def found_feet(self) -> list[Mask]:
        """Regions that are shaped like a sole, each by the rule that suits it."""
        found: list[tuple[Mask, float]] = []
        for pieces in self._regions:
            for region in large_pieces(pieces):
                overlapped = [one for one, _ in found if (one & region).any()]
                if len(overlapped) > 1:
                    continue
                for foot in feet_in(region):
                    misfit = pose_of(foot).misfit
                    if misfit > _DOUBTFUL_MISFIT and not self._has_edge(foot):
                        continue
                    others = [(one, own) for one, own in found if not (one & foot).any()]
                    if all(misfit < own - _CLEARLY_BETTER for one, own in found if (one & foot).any()):
                        found = [*others, (foot, misfit)]
        return [foot for foot, _ in found]

    def within(self, area: Mask) -> Mask:
        """The largest thing that stands out inside this area, whatever its shape. Empty if there is none."""
        candidates = []
        for pieces in self._regions:
            in_area = _labelled((pieces > 0) & area)
            candidates += large_pieces(in_area)[:1]
        return self._likeliest(candidates)

    def _likeliest(self, regions: Iterable[Mask]) -> Mask:
        best = np.zeros(self.image.shape, bool)
        least = np.inf
        for region in regions:
            if region.sum() < LEAST_PIXELS:
                continue
            misfit = pose_of(region).misfit
            if misfit < least - _CLEARLY_BETTER:
                best = region
                least = misfit
        return best

    def grown_from(self, seed: Point, other_seeds: list[Point]) -> Mask:
        """Whatever its shape, since staff have said that it is a foot. Empty if the seed is on the background."""
        regions = []
        for pieces in self._regions:
            region = _holding(pieces, seed)
            sharing = [point for point in other_seeds if region[point]]
            if sharing:
                region = _parted(region, [seed, *sharing]) == 1
            regions.append(region)
        return self._likeliest(regions)

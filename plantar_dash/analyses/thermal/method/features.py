"""What is measured of one foot's thermogram."""

from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

import numpy as np
from scipy.special import chdtrc

from plantar_dash.analyses.thermal.method import regions, stumps
from plantar_dash.analyses.thermal.method.density import Densities, densities
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Side
from plantar_dash.model.thermal import ThermalFoot

PROFILE_PLACES = (np.arange(50) + 0.5) / 50
MAP_SHAPE = (10, 4)
_GRID = (80, 32)
_BLURS = (0.008, 0.016, 0.04)  # Shares of the foot's length, so that the camera's resolution matters little.


@dataclass(frozen=True, eq=False)
class SoleFeatures:
    """Statistics have a value for each of `REGIONS`, which is NaN for one that was amputated.

    `colour` has a row for the red plane and one for the blue. `elongation` is the length over the greatest width.
    """

    side: Side
    median_c: Floats
    iqr_c: Floats
    mean_c: Floats
    sd_c: Floats
    skewness: Floats
    chi_square: Floats
    degrees_of_freedom: Floats
    texture: Floats
    map_c: Floats
    angiosomes_c: dict[str, float]
    angiosomes_supplied: bool
    colour: Floats | None
    missing_share: float = 0.0
    elongation: float | None = None
    length_px: int = 0

    @property
    def tci(self) -> float:
        return regions.thermal_change_index(self.angiosomes_c)

    @property
    def normal_p(self) -> Floats:
        """NaN for a region with too few rows, or with no spread."""

        return chdtrc(self.degrees_of_freedom, self.chi_square)


@dataclass(frozen=True, eq=False)
class SoleCurves:
    """A density for each of `REGIONS`, and the mean of the row at each of `PROFILE_PLACES` from the toes."""

    densities: Densities
    profile_c: Floats


def _moments(values: Floats) -> tuple[float, float, float, float]:
    """Mean, SD, skewness and kurtosis; the last two are 0 without spread."""
    if not len(values):
        return np.nan, np.nan, np.nan, np.nan
    mean = values.mean()
    deviations = values - mean
    squares = deviations * deviations
    variance = squares.mean()
    if variance < 1e-12:
        return mean, 0, 0, 0
    third = (squares * deviations).mean()
    fourth = (squares * squares).mean()
    return mean, variance**0.5, third / variance**1.5, fourth / variance**2


def _quartiles(values: Floats) -> Floats:
    if not len(values):
        return np.full(3, np.nan)
    return np.quantile(values, [0.25, 0.5, 0.75])


def colour_moments(plane: Floats) -> list[float]:
    """Mean, SD, variance, skewness, kurtosis and entropy in bits."""
    mean, sd, skewness, kurtosis = _moments(plane.astype(float))
    counts = np.bincount(plane.astype(int))
    shares = counts[counts > 0] / len(plane)
    return [mean, sd, sd**2, skewness, kurtosis, -(shares * np.log2(shares)).sum()]


@cache
def _normal_edges(bins: int) -> Floats:
    return np.array([NormalDist().inv_cdf(i / bins) for i in range(1, bins)])


def normal_fit(values: Floats) -> tuple[float, float]:
    """Pearson's chi-square against the fitted normal, in up to ten equally likely bins, and its degrees of freedom."""
    bins = min(10, len(values) // 5)
    if bins < 4:
        return np.nan, np.nan
    sd = values.std(ddof=1)
    if sd < 1e-6:
        return np.nan, np.nan
    z_scores = (values - values.mean()) / sd
    counts = np.bincount(np.searchsorted(_normal_edges(bins), z_scores), minlength=bins)
    squared_errors = (counts - len(values) / bins) ** 2
    return float(squared_errors.sum() * bins / len(values)), bins - 3


def _coarse_map_c(image: Floats) -> Floats:
    """Means of ten bands from toes to heel, each in four parts from medial to lateral."""
    on_foot = np.isfinite(image)
    bands, parts = MAP_SHAPE
    band = np.arange(len(image))[:, None] * bands // len(image)
    part = (regions.across(on_foot) * parts).astype(int)
    cells = (band * parts + part)[on_foot]
    values_c = image[on_foot]
    pixels = np.bincount(cells, minlength=bands * parts)
    totals_c = np.bincount(cells, weights=values_c, minlength=bands * parts)
    return np.where(pixels, totals_c / np.maximum(pixels, 1), values_c.mean())


@cache
def _blurring(pixels: int, points: int, sd_points: float) -> Floats:
    """A matrix that resamples and blurs at once."""
    gaps = (np.arange(pixels) + 0.5) * points / pixels - (np.arange(points)[:, None] + 0.5)
    weights = np.exp(-0.5 * np.minimum((gaps / sd_points) ** 2, 100))
    return weights / weights.sum(axis=1, keepdims=True)


def _texture(image: Floats) -> Floats:
    """Per region, the logarithm of fine and coarse mottling and of the slope along and across, inside the outline."""
    on_foot = np.isfinite(image)
    layers = np.stack([np.where(on_foot, image, 0), on_foot])
    blurred = []
    cover = []
    for blur in _BLURS:
        down, sideways = (_blurring(n, points, blur * _GRID[0]) for n, points in zip(image.shape, _GRID, strict=True))
        total, weight = down @ layers @ sideways.T
        blurred.append(total / np.maximum(weight, np.finfo(float).tiny))
        cover.append(weight)
    inside = cover[1] > 0.9
    sizes = np.abs([*np.diff(blurred, axis=0), *np.gradient(blurred[0])]) * inside
    means = [sizes[:, rows].sum(axis=(1, 2)) / max(inside[rows].sum(), 1) for rows in regions.region_rows(_GRID[0])]
    return np.log(np.ravel(means) + 0.005)


def measure(foot: ThermalFoot) -> tuple[SoleFeatures, SoleCurves]:
    foot = regions.at_full_length(stumps.alone(foot))
    image = regions.medial_first(foot)
    on_foot = np.isfinite(image)
    parts = regions.region_rows(len(image))
    pixels = [image[rows][on_foot[rows]] for rows in parts]
    front = on_foot.any(axis=1).argmax()
    if any(rows.stop > front and not len(values) for rows, values in zip(parts, pixels, strict=True)):
        raise Refused("A region of this foot is empty. Check its outline under Temperature, Outlines.")
    widths = on_foot.sum(axis=1)
    filled = widths > 0
    row_means = np.where(on_foot, image, 0).sum(axis=1) / np.maximum(widths, 1)
    low, median, high = np.transpose([_quartiles(values) for values in pixels])
    mean, sd, skewness, _ = np.transpose([_moments(values) for values in pixels])
    chi_square, freedom = np.transpose([normal_fit(row_means[rows][filled[rows]]) for rows in parts])
    colour = None
    if foot.picture is not None:
        shown = np.isfinite(foot.temperature_c)
        colour = np.round([colour_moments(foot.picture[..., plane][shown]) for plane in (0, 2)], 5)
    features = SoleFeatures(
        side=foot.side,
        median_c=median.round(5),
        iqr_c=(high - low).round(5),
        mean_c=mean.round(5),
        sd_c=sd.round(5),
        skewness=skewness.round(5),
        chi_square=chi_square,
        degrees_of_freedom=freedom,
        texture=_texture(image).round(5),
        map_c=_coarse_map_c(image).round(5),
        angiosomes_c=regions.angiosome_means_c(foot),
        angiosomes_supplied=bool(regions.supplied_angiosomes(foot)),
        colour=colour,
        missing_share=foot.missing_share,
        elongation=round(stumps.elongation(foot), 3),
        length_px=int(np.count_nonzero(widths)),
    )
    profile = np.interp(PROFILE_PLACES * len(image), np.flatnonzero(filled) + 0.5, row_means[filled])
    profile[foot.missing_share > PROFILE_PLACES] = np.nan
    return features, SoleCurves(densities(pixels), profile.round(3))

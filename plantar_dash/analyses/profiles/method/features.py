"""All that clustering and its figures need from a foot, so that signals are read once."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.profiles.method.settings import RELEASE_THRESHOLDS
from plantar_dash.model.arrays import Floats, row_blocks
from plantar_dash.numerics.preprocess import Prepared

QUANTILE_SHARES = np.linspace(0, 1, 41)
_CONSTANT_SD = 1e-9
_CURVE_POINTS = 240
_WALKING_CURVE_S = 5.0


@dataclass(frozen=True, eq=False)
class Extent:
    """What pooling needs to know of a trial. RPP runs from `least` to `most`, in the recording's unit.

    `rpp_sd` and `load`, the sum of all samples, are per region.
    """

    least: float
    most: float
    samples: int
    used_samples: int
    rpp_sd: Floats
    load: Floats


@dataclass(frozen=True, eq=False)
class FootFeatures:
    """Per region, except `slopes` and `correlations` (per pair s < t).

    `released` counts samples, as standing episodes by release thresholds, out of each one's `episode_samples`.
    `curve` is RPP for drawing, in 255ths: regions by even times across `curve_s`.
    Only a single trial's have an `extent`. `loads` are what `peaks` or `impulses` compares, in regions of their own.
    """

    mean_rpp: Floats
    rpp_quantiles: Floats
    slopes: Floats
    correlations: Floats
    replaced_share: Floats
    load_lost_share: Floats
    released: Floats
    episode_samples: Floats
    curve: bytes = b""
    curve_s: tuple[float, float] = (0.0, 0.0)
    extent: Extent | None = None
    loads: Floats | None = None

    @property
    def point(self) -> Floats:
        """What trust is judged on."""
        return self.mean_rpp if self.loads is None else self.loads

    def episode_release(self, below: float) -> Floats:
        return self.released[:, RELEASE_THRESHOLDS.index(below)] / self.episode_samples

    def release_share(self, below: float) -> float | None:
        """None for walking."""
        if not len(self.episode_samples):
            return None
        return float(np.average(self.episode_release(below), weights=self.episode_samples))


def pair_lines(rpp: Floats) -> tuple[Floats, Floats]:
    """For each pair of regions s < t, the slope of t on s and their correlation; 0 where either is constant."""
    return lines_of(_covariance(rpp))


def _covariance(rpp: Floats) -> Floats:
    mean = rpp.mean(axis=1, dtype=float)
    centred = (block - mean for block in row_blocks(rpp.T))
    return np.sum([block.T @ block for block in centred], axis=0) / rpp.shape[1]


def lines_of(covariance: Floats) -> tuple[Floats, Floats]:
    """As `pair_lines`, from the regions' covariance."""
    sd = np.sqrt(np.diag(covariance))
    s, t = np.triu_indices(len(covariance), 1)
    varies = (sd[s] > _CONSTANT_SD) & (sd[t] > _CONSTANT_SD)
    sd = np.maximum(sd, _CONSTANT_SD)
    joint = np.where(varies, covariance[s, t], 0.0)
    return joint / sd[s] ** 2, joint / (sd[s] * sd[t])


def _release(foot: Prepared) -> tuple[Floats, Floats]:
    if foot.activity != "standing" or foot.quantity != "pressure" or not foot.loaded.any():
        return np.empty(0), np.empty(0)
    total = foot.raw.sum(axis=0)
    episodes = foot.episodes
    below = total < np.median(total[foot.loaded]) * np.array(RELEASE_THRESHOLDS)[:, None]
    released = np.array([below[:, start:end].sum(axis=1) for start, end in episodes])
    return released, np.array([end - start for start, end in episodes])


def _curve(foot: Prepared) -> tuple[bytes, tuple[float, float]]:
    """All of a standing recording; of a walk, a few seconds from the middle, since more would be a blur."""
    start_s = float(foot.time_s[0])
    end_s = float(foot.time_s[-1])
    spare_s = end_s - start_s - _WALKING_CURVE_S
    if foot.activity == "walking" and spare_s > 0:
        middle_s = float(np.median(foot.time_s))  # Half way through the time, there may be no walking.
        start_s = middle_s - _WALKING_CURVE_S / 2
        end_s = middle_s + _WALKING_CURVE_S / 2
    times_s = np.linspace(start_s, end_s, _CURVE_POINTS)
    shown = np.searchsorted(foot.time_s, times_s).clip(max=len(foot.time_s) - 1)
    curve = (255 * foot.rpp_at(shown)).round().astype(np.uint8)
    return curve.tobytes(), (start_s, end_s)


def _lost_load(foot: Prepared) -> Floats:
    lost = foot.raw - foot.cleaned
    return np.maximum(lost, 0, out=lost).sum(axis=1, dtype=float)


def foot_features(foot: Prepared) -> FootFeatures:
    replaced = np.array([np.count_nonzero(row) for row in foot.replaced])
    load = np.abs(foot.raw).sum(axis=1, dtype=float)
    lost = _lost_load(foot)
    released, episode_samples = _release(foot)
    curve, curve_s = _curve(foot)
    rpp = foot.used_rpp()
    covariance = _covariance(rpp)
    slopes, correlations = lines_of(covariance)
    mean_rpp = rpp.mean(axis=1, dtype=float)
    rpp.sort()  # Quicker than selecting so many ranks.
    quantiles = np.quantile(rpp, QUANTILE_SHARES, axis=1, overwrite_input=True)
    extent = Extent(
        least=foot.least,
        most=foot.most,
        samples=len(foot.time_s),
        used_samples=rpp.shape[1],
        rpp_sd=np.sqrt(covariance.diagonal()),
        load=load,
    )
    return FootFeatures(
        mean_rpp=mean_rpp,
        rpp_quantiles=quantiles.T.astype(float).round(4),
        slopes=slopes,
        correlations=correlations,
        replaced_share=replaced / len(foot.time_s),
        load_lost_share=np.divide(lost, load, out=np.zeros_like(load), where=load > 0),
        released=released,
        episode_samples=episode_samples,
        curve=curve,
        curve_s=curve_s,
        extent=extent,
    )


def box(members: list[FootFeatures]) -> Floats:
    """Regions by the 5th, 25th, 50th, 75th and 95th percentile of RPP. Each foot counts the same."""
    shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    pooled = np.hstack([member.rpp_quantiles for member in members])
    return np.quantile(pooled, shares, axis=1).T

"""All that clustering and its figures need from a foot, so that signals are read once."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.analysis.profiles.preprocess import Prepared, quantiles
from plantar_dash.model.arrays import Floats

# Part of every cache key: raise it whenever a change alters the features of some recording.
METHOD_VERSION = 1
QUANTILE_SHARES = np.linspace(0, 1, 41)
_CONSTANT_SD = 1e-9


@dataclass(frozen=True, eq=False)
class FootFeatures:
    """Per region, except `slopes` and `correlations` (per pair s < t) and `episode_release` (per episode)."""

    mean_rpp: Floats
    rpp_quantiles: Floats
    slopes: Floats
    correlations: Floats
    replaced_share: Floats
    load_lost_share: Floats
    release_share: float | None
    episode_release: Floats


def pair_lines(rpp: Floats) -> tuple[Floats, Floats]:
    """For each pair of regions s < t, the slope of t on s and their correlation; 0 where either is constant."""
    centred = rpp - rpp.mean(axis=1, keepdims=True)
    covariance = centred @ centred.T / rpp.shape[1]
    sd = np.sqrt(np.diag(covariance))
    s, t = np.triu_indices(len(rpp), 1)
    varies = (sd[s] > _CONSTANT_SD) & (sd[t] > _CONSTANT_SD)
    sd = np.maximum(sd, _CONSTANT_SD)
    joint = np.where(varies, covariance[s, t], 0.0)
    return joint / sd[s] ** 2, joint / (sd[s] * sd[t])


def _release(foot: Prepared, below: float) -> tuple[float | None, Floats]:
    if foot.activity != "standing" or not foot.loaded.any():
        return None, np.empty(0)
    total = foot.raw.sum(axis=0)
    released = total < below * np.median(total[foot.loaded])
    return float(released[foot.loaded].mean()), np.array([released[a:b].mean() for a, b in foot.episodes])


def foot_features(foot: Prepared, release_below: float) -> FootFeatures:
    rpp = np.compress(foot.used, foot.rpp, axis=1)
    load = np.abs(foot.raw).sum(axis=1)
    lost = np.maximum(foot.raw - foot.cleaned, 0).sum(axis=1)
    return FootFeatures(
        rpp.mean(axis=1),
        quantiles(rpp, QUANTILE_SHARES).round(4),
        *pair_lines(rpp),
        foot.replaced.mean(axis=1),
        np.divide(lost, load, out=np.zeros_like(load), where=load > 0),
        *_release(foot, release_below),
    )


def box(members: list[FootFeatures]) -> Floats:
    """Regions by the 5th, 25th, 50th, 75th and 95th percentile of RPP. Each foot counts the same."""
    shares = [0.05, 0.25, 0.5, 0.75, 0.95]
    return quantiles(np.hstack([member.rpp_quantiles for member in members]), shares)

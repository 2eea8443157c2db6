"""A foot's trials as one: the features that their samples would have had in a single recording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.profiles.method.features import QUANTILE_SHARES, Extent, FootFeatures, lines_of
from plantar_dash.model.arrays import Floats

_FINE_SHARES = (np.arange(400) + 0.5) / 400


@dataclass(frozen=True, eq=False)
class _Trial:
    """A trial among others. Its own RPP, times `factor` plus `offset`, is on the scale of them all."""

    features: FootFeatures
    extent: Extent
    factor: float
    offset: float

    def rescaled(self, rpp: Floats) -> Floats:
        return self.offset + self.factor * rpp

    def covariance_about(self, mean_rpp: Floats) -> Floats:
        correlations = np.eye(len(mean_rpp))
        s, t = np.triu_indices(len(mean_rpp), 1)
        correlations[s, t] = self.features.correlations
        correlations[t, s] = self.features.correlations
        sd = self.factor * self.extent.rpp_sd
        shift = self.rescaled(self.features.mean_rpp) - mean_rpp
        return correlations * np.outer(sd, sd) + np.outer(shift, shift)


def _on_one_scale(features: Sequence[FootFeatures]) -> list[_Trial]:
    extents = [one.extent for one in features if one.extent]
    least = min(extent.least for extent in extents)
    span = max(extent.most for extent in extents) - least
    return [
        _Trial(one, extent, factor=(extent.most - extent.least) / span, offset=(extent.least - least) / span)
        for one, extent in zip(features, extents, strict=True)
    ]


def _quantiles(trials: list[_Trial]) -> Floats:
    """These are only drawn, so each trial's quantiles may stand in for its samples."""
    stand_ins = []
    for trial in trials:
        own = [np.interp(_FINE_SHARES, QUANTILE_SHARES, region) for region in trial.features.rpp_quantiles]
        stand_ins.append(trial.rescaled(np.array(own)))
    weights = np.repeat([trial.extent.used_samples for trial in trials], len(_FINE_SHARES))
    quantiles = np.quantile(np.hstack(stand_ins), QUANTILE_SHARES, axis=1, weights=weights, method="inverted_cdf")
    return quantiles.T.round(4)


def _curve(trial: _Trial) -> bytes:
    rpp = np.frombuffer(trial.features.curve, np.uint8) / 255
    return (255 * trial.rescaled(rpp)).round().astype(np.uint8).tobytes()


def pooled(features: Sequence[FootFeatures]) -> FootFeatures:
    """Every sample counts the same, on a scale from the lowest value of any trial to the highest of any."""
    if len(features) == 1:
        return features[0]
    trials = _on_one_scale(features)
    used_samples = [trial.extent.used_samples for trial in trials]
    all_samples = [trial.extent.samples for trial in trials]
    mean_rpp = np.average([trial.rescaled(trial.features.mean_rpp) for trial in trials], axis=0, weights=used_samples)
    covariance = np.average([trial.covariance_about(mean_rpp) for trial in trials], axis=0, weights=used_samples)
    slopes, correlations = lines_of(covariance)
    load = np.sum([trial.extent.load for trial in trials], axis=0)
    lost = np.sum([trial.extent.load * trial.features.load_lost_share for trial in trials], axis=0)
    with_episodes = [one for one in features if len(one.episode_samples)] or features
    longest = trials[int(np.argmax(used_samples))]
    return FootFeatures(
        mean_rpp=mean_rpp,
        rpp_quantiles=_quantiles(trials),
        slopes=slopes,
        correlations=correlations,
        replaced_share=np.average([one.replaced_share for one in features], axis=0, weights=all_samples),
        load_lost_share=np.divide(lost, load, out=np.zeros_like(load), where=load > 0),
        released=np.concatenate([one.released for one in with_episodes]),
        episode_samples=np.concatenate([one.episode_samples for one in with_episodes]),
        curve=_curve(longest),
        curve_s=longest.features.curve_s,
    )

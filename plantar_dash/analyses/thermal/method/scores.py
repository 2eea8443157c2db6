"""How well one score per person tells two groups apart, with 95% intervals over people."""

from dataclasses import dataclass

import numpy as np

from plantar_dash.model.arrays import Floats, Mask

FALSE_POSITIVE_RATES = np.linspace(0, 1, 51)
_RESAMPLES = 1000


@dataclass(frozen=True)
class ScoreEstimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Performance:
    """`confusion` has the positive group first. `roc` is false and true positive rates, and `band` its interval."""

    confusion: list[list[int]]
    auc: ScoreEstimate
    accuracy: ScoreEstimate
    sensitivity: ScoreEstimate
    specificity: ScoreEstimate
    precision: ScoreEstimate | None
    f1: ScoreEstimate
    roc: Floats
    band: Floats

    @property
    def people(self) -> int:
        return sum(map(sum, self.confusion))


def _wins(positive: Mask, scores: Floats) -> Floats:
    """For each pair of a positive and a negative person: 1 if in the right order, and a half for a tie."""
    return (np.sign(scores[positive, None] - scores[~positive]) + 1) / 2


def auc(positive: Mask, scores: Floats) -> float:
    return float(_wins(positive, scores).mean())


def _draws(positive: Mask, seed: int) -> list[Floats]:
    """Per group: each person's share of each resample."""
    random, sizes = np.random.default_rng([seed, 7]), (positive.sum(), (~positive).sum())
    return [random.multinomial(n, np.full(n, 1 / n), _RESAMPLES) / n for n in sizes]


def _resampled(wins: Floats, draws: list[Floats]) -> ScoreEstimate:
    low, high = np.quantile(((draws[0] @ wins) * draws[1]).sum(axis=1), [0.025, 0.975]).round(9).tolist()
    return ScoreEstimate(float(wins.mean()), low, high)


def auc_gain(positive: Mask, scores: Floats, baseline: Floats, seed: int) -> ScoreEstimate:
    """Paired: both are resampled on the same people."""
    return _resampled(_wins(positive, scores) - _wins(positive, baseline), _draws(positive, seed))


def _share(part: int, whole: int) -> ScoreEstimate:
    """Wilson's interval, which unlike a bootstrap does not vanish at 100%."""
    from scipy.stats import binomtest

    return ScoreEstimate(part / whole, *map(float, binomtest(part, whole).proportion_ci(method="wilson")))


def _band(positive: Mask, scores: Floats, draws: list[Floats]) -> Floats:
    order = np.argsort(-scores[~positive])
    sensitivity = draws[0] @ _wins(positive, scores)[:, order]
    passed = draws[1][:, order].cumsum(axis=1)
    # The threshold stands at the first negative person who would take the rate beyond what is allowed.
    stops = np.array([np.searchsorted(row, FALSE_POSITIVE_RATES + 1e-9) for row in passed])
    curves = np.take_along_axis(np.column_stack([sensitivity, np.ones(_RESAMPLES)]), stops, axis=1)
    return np.quantile(curves, [0.025, 0.975], axis=0).round(3)


def performance(positive: Mask, scores: Floats, seed: int) -> Performance:
    from sklearn.metrics import roc_curve

    (hits, misses), (alarms, clear) = confusion = [
        [int((scores[group] > 0).sum()), int((scores[group] <= 0).sum())] for group in (positive, ~positive)
    ]
    draws, jaccard = _draws(positive, seed), _share(hits, hits + misses + alarms)
    return Performance(
        confusion,
        _resampled(_wins(positive, scores), draws),
        _share(hits + clear, len(scores)),
        _share(hits, hits + misses),
        _share(clear, alarms + clear),
        _share(hits, hits + alarms) if hits + alarms else None,
        ScoreEstimate(*(2 * share / (1 + share) for share in (jaccard.value, jaccard.low, jaccard.high))),
        np.round(roc_curve(positive, scores)[:2], 4),
        _band(positive, scores, draws),
    )

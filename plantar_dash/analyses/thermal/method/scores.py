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
    random = np.random.default_rng([seed, 7])
    sizes = (positive.sum(), (~positive).sum())
    return [random.multinomial(n, np.full(n, 1 / n), _RESAMPLES) / n for n in sizes]


def _resampled(wins: Floats, draws: list[Floats]) -> ScoreEstimate:
    positives, negatives = draws
    aucs = ((positives @ wins) * negatives).sum(axis=1)
    low, high = np.quantile(aucs, [0.025, 0.975]).round(9).tolist()
    return ScoreEstimate(float(wins.mean()), low, high)


def auc_gain(positive: Mask, scores: Floats, baseline: Floats, seed: int) -> ScoreEstimate:
    """Paired: both are resampled on the same people."""
    return _resampled(_wins(positive, scores) - _wins(positive, baseline), _draws(positive, seed))


def _share(part: int, whole: int) -> ScoreEstimate:
    """Wilson's interval, which unlike a bootstrap does not vanish at 100%."""
    from scipy.stats import binomtest  # It loads slowly.

    low, high = binomtest(part, whole).proportion_ci(method="wilson")
    return ScoreEstimate(part / whole, float(low), float(high))


def _band(positive: Mask, scores: Floats, draws: list[Floats]) -> Floats:
    order = np.argsort(-scores[~positive])
    sensitivity = draws[0] @ _wins(positive, scores)[:, order]
    passed = draws[1][:, order].cumsum(axis=1)
    # The threshold stands at the first negative person who would take the rate beyond what is allowed.
    stops = np.array([np.searchsorted(row, FALSE_POSITIVE_RATES + 1e-9) for row in passed])
    curves = np.take_along_axis(np.column_stack([sensitivity, np.ones(_RESAMPLES)]), stops, axis=1)
    return np.quantile(curves, [0.025, 0.975], axis=0).round(3)


def performance(positive: Mask, scores: Floats, seed: int) -> Performance:
    from sklearn.metrics import roc_curve  # It loads slowly.

    true_positives = int((scores[positive] > 0).sum())
    false_negatives = int((scores[positive] <= 0).sum())
    false_positives = int((scores[~positive] > 0).sum())
    true_negatives = int((scores[~positive] <= 0).sum())
    called_positive = true_positives + false_positives
    draws = _draws(positive, seed)
    # F1 rises with the Jaccard index, which is a plain share and so has an interval.
    jaccard = _share(true_positives, called_positive + false_negatives)
    f1 = [2 * share / (1 + share) for share in (jaccard.value, jaccard.low, jaccard.high)]
    false_positive_rates, true_positive_rates, _ = roc_curve(positive, scores)
    return Performance(
        confusion=[[true_positives, false_negatives], [false_positives, true_negatives]],
        auc=_resampled(_wins(positive, scores), draws),
        accuracy=_share(true_positives + true_negatives, len(scores)),
        sensitivity=_share(true_positives, true_positives + false_negatives),
        specificity=_share(true_negatives, false_positives + true_negatives),
        precision=_share(true_positives, called_positive) if called_positive else None,
        f1=ScoreEstimate(*f1),
        roc=np.round([false_positive_rates, true_positive_rates], 4),
        band=_band(positive, scores, draws),
    )

"""How clusters of slots differ: the post-hoc tests, and a plain name for each cluster."""

import warnings
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.wording import sentence_case

ALPHA = 0.05
_LEAST_SLOTS = 3


@dataclass(frozen=True)
class PostHoc:
    """The pairs of clusters, from 0, that differ in one measure."""

    by_tukey: bool
    pairs: list[tuple[int, int]]


@cache
def _tukey_limit(groups: int, freedom: int) -> float:
    from scipy import stats

    return float(stats.studentized_range.ppf(1 - ALPHA, groups, freedom))


def _tukey_kramer(groups: list[Floats]) -> Mask:
    """Pairs by measures. One critical value serves them all, where each p-value would take an integration."""
    freedom = sum(len(group) - 1 for group in groups)
    variance = sum(group.var(axis=0) * len(group) for group in groups) / freedom
    limit = _tukey_limit(len(groups), freedom)
    return np.array(
        [
            abs(a.mean(axis=0) - b.mean(axis=0)) > limit * np.sqrt(variance / 2 * (1 / len(a) + 1 / len(b)))
            for a, b in combinations(groups, 2)
        ]
    )


def post_hoc(values: Floats, labels: Ints) -> list[PostHoc]:
    """One per column. Tukey-Kramer where every cluster is normal and their variances equal, and else Wilcoxon."""
    from scipy import stats

    tested = [label for label in np.unique(labels).tolist() if (labels == label).sum() >= _LEAST_SLOTS]
    if len(tested) < 2:
        return [PostHoc(False, []) for _ in values.T]
    groups = [values[labels == label].astype(float) for label in tested]
    with warnings.catch_warnings(action="ignore"):  # A constant measure gives NaN, and so is not taken as normal.
        normal = np.all([stats.shapiro(group, axis=0).pvalue > ALPHA for group in groups], axis=0)
        by_tukey = normal & (stats.bartlett(*groups, axis=0).pvalue > ALPHA)
        p = [stats.mannwhitneyu(a, b, axis=0, method="asymptotic").pvalue for a, b in combinations(groups, 2)]
    differ = stats.false_discovery_control(np.nan_to_num(p, nan=1), axis=0) < ALPHA
    if by_tukey.any():
        differ = np.where(by_tukey, _tukey_kramer(groups), differ)
    pairs = list(combinations(tested, 2))
    return [
        PostHoc(bool(tukey), [pairs[i] for i in np.flatnonzero(own)])
        for tukey, own in zip(by_tukey, differ.T, strict=True)
    ]


def cluster_names(slots: Floats, features: Floats, labels: Ints) -> list[str]:
    """The two traits that set each cluster apart most, in the first two variables: side to side, and front to back."""
    position = slots[:, :, :2].mean(axis=1, dtype=float)
    amplitude, _, frequency = features[:, :2].transpose(2, 0, 1)
    size = np.log(amplitude + 1e-12)
    traits = [
        (size.mean(axis=1), "small sway", "large sway"),
        (size[:, 0] - size[:, 1], "mostly front to back", "mostly side to side"),
        (position[:, 0], "shifted left", "shifted right"),
        (position[:, 1], "shifted back", "shifted forward"),
        (frequency.mean(axis=1), "slow", "quick"),
    ]
    names = []
    for label in range(labels.max() + 1):
        scores = [(values[labels == label].mean() - values.mean()) / (values.std() or 1) for values, *_ in traits]
        strongest = sorted(i for i in np.argsort(-np.abs(scores), kind="stable")[:2] if abs(scores[i]) > 0.5)
        names.append(sentence_case(", ".join(traits[i][1 + int(scores[i] > 0)] for i in strongest) or "moderate sway"))
    return names

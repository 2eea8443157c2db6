"""How clusters of slots differ: the post-hoc tests, and a plain name for each cluster."""

import warnings
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from scipy import stats

from plantar_dash.analyses.sway.method.slots import AMPLITUDE, FREQUENCY
from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.wording import sentence_case

ALPHA = 0.05
_LEAST_SLOTS = 3
_NOTABLE_Z = 0.5


@dataclass(frozen=True)
class PostHoc:
    """The pairs of clusters, from 0, that differ in one measure."""

    by_tukey: bool
    pairs: list[tuple[int, int]]


@cache
def _tukey_limit(groups: int, freedom: int) -> float:
    return float(stats.studentized_range.ppf(1 - ALPHA, groups, freedom))


def _tukey_kramer(groups: list[Floats]) -> Mask:
    """Pairs by measures. One critical value serves them all, where each p-value would take an integration."""
    freedom = sum(len(group) - 1 for group in groups)
    variance = sum(group.var(axis=0) * len(group) for group in groups) / freedom
    limit = _tukey_limit(len(groups), freedom)
    differ = []
    for first, second in combinations(groups, 2):
        difference = abs(first.mean(axis=0) - second.mean(axis=0))
        standard_error = np.sqrt(variance / 2 * (1 / len(first) + 1 / len(second)))
        differ.append(difference > limit * standard_error)
    return np.array(differ)


def _wilcoxon(groups: list[Floats]) -> Mask:
    """Pairs by measures, with Benjamini and Hochberg's correction over the pairs."""
    with warnings.catch_warnings(action="ignore"):  # A constant measure gives NaN.
        p = [stats.mannwhitneyu(a, b, axis=0, method="asymptotic").pvalue for a, b in combinations(groups, 2)]
    corrected = stats.false_discovery_control(np.nan_to_num(p, nan=1), axis=0)
    return np.asarray(corrected < ALPHA)


def _suits_tukey(groups: list[Floats]) -> Mask:
    """Per measure, whether every group is normal and their variances are equal."""
    with warnings.catch_warnings(action="ignore"):  # A constant measure gives NaN, and so is not taken as normal.
        normal = [stats.shapiro(group, axis=0).pvalue > ALPHA for group in groups]
        equal_variances = stats.bartlett(*groups, axis=0).pvalue > ALPHA
    return np.asarray(np.all(normal, axis=0) & equal_variances)


def post_hoc(values: Floats, labels: Ints) -> list[PostHoc]:
    """One per column. Tukey-Kramer where every cluster is normal and their variances equal, and else Wilcoxon."""
    tested = [label for label in np.unique(labels).tolist() if (labels == label).sum() >= _LEAST_SLOTS]
    if len(tested) < 2:
        return [PostHoc(by_tukey=False, pairs=[]) for _ in values.T]
    groups = [values[labels == label].astype(float) for label in tested]
    by_tukey = _suits_tukey(groups)
    differ = _wilcoxon(groups)
    if by_tukey.any():
        differ = np.where(by_tukey, _tukey_kramer(groups), differ)
    pairs = list(combinations(tested, 2))
    found = []
    for measure in range(values.shape[1]):
        differing = [pairs[index] for index in np.flatnonzero(differ[:, measure])]
        found.append(PostHoc(by_tukey=bool(by_tukey[measure]), pairs=differing))
    return found


@dataclass(frozen=True, eq=False)
class _Trait:
    """A value for each slot, and the words for its two ends."""

    values: Floats
    low: str
    high: str

    def z_score(self, members: Mask) -> float:
        return float((self.values[members].mean() - self.values.mean()) / (self.values.std() or 1))


def _cluster_name(traits: list[_Trait], members: Mask) -> str:
    scores = np.array([trait.z_score(members) for trait in traits])
    strongest = np.argsort(-np.abs(scores), kind="stable")[:2]
    words = []
    for index in sorted(strongest):
        if scores[index] > _NOTABLE_Z:
            words.append(traits[index].high)
        elif scores[index] < -_NOTABLE_Z:
            words.append(traits[index].low)
    return sentence_case(", ".join(words) or "moderate sway")


def cluster_names(slots: Floats, features: Floats, labels: Ints) -> list[str]:
    """The two traits that set each cluster apart most, in the first two variables: side to side, and front to back."""
    position = slots[:, :, :2].mean(axis=1, dtype=float)
    size = np.log(features[:, :2, AMPLITUDE] + 1e-12)
    frequency = features[:, :2, FREQUENCY]
    traits = [
        _Trait(size.mean(axis=1), low="small sway", high="large sway"),
        _Trait(size[:, 0] - size[:, 1], low="mostly front to back", high="mostly side to side"),
        _Trait(position[:, 0], low="shifted left", high="shifted right"),
        _Trait(position[:, 1], low="shifted back", high="shifted forward"),
        _Trait(frequency.mean(axis=1), low="slow", high="quick"),
    ]
    return [_cluster_name(traits, labels == label) for label in range(labels.max() + 1)]

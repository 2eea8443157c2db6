"""The exact test and interval of a ratio that several 2 by 2 tables share. With one table it is Fisher's test."""

from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.numerics.inference.covariates import CovariateColumns, without_redundant
from plantar_dash.numerics.inference.exposure import ExposedFeet
from plantar_dash.numerics.inference.results import ALPHA, OutcomeRatio

MOST_BANDS = 5
_LEAST_IN_A_BAND = 4
_SEARCHED_LOG_RATIOS = (-50, 50)


def in_either_foot(feet: ExposedFeet, holds: Mask) -> Mask:
    """For each person."""
    return np.bincount(feet.people, weights=holds) > 0


def _bands(used: CovariateColumns, exposed: Mask) -> Ints:
    """People who are alike in how far their covariates predict being in the group: for weight alone, its fifths."""
    matrix = np.column_stack([np.ones(len(exposed)), used.values])
    propensity = (matrix @ np.linalg.lstsq(matrix, exposed.astype(float))[0]).round(9)
    count = np.clip(len(exposed) // _LEAST_IN_A_BAND, 2, MOST_BANDS)
    edges = np.unique(propensity)
    if len(edges) > count:
        edges = np.quantile(propensity, np.arange(1, count) / count)
    return np.searchsorted(edges, propensity)


def with_bands(described: OutcomeRatio, feet: ExposedFeet) -> tuple[OutcomeRatio, list[Mask]]:
    """The sets of people within which the exact test compares. Without covariates, everybody is in one."""
    sums = np.zeros((described.people, len(feet.covariates.names)))
    np.add.at(sums, feet.people, feet.covariates.values)
    per_person = CovariateColumns(feet.covariates.names, sums / np.bincount(feet.people)[:, np.newaxis])
    used = without_redundant(per_person, given=np.ones((described.people, 1)))
    bands = _bands(used, in_either_foot(feet, feet.exposed))
    note = "The counts are too few for a model, so this is an exact test on people, by either of their feet."
    if used.names:
        note += f" It compares people within bands of {' and '.join(used.distinct_names)}, which adjusts only roughly."
    described = replace(described, adjusted_for=used.distinct_names, notes=(note,))
    return described, [bands == band for band in np.unique(bands)]


def _log_chances(tables: list[tuple[Mask, Mask]]) -> tuple[Floats, int]:
    """Of each possible number of exposed people with the outcome, if the ratio is 1, and which of them was seen."""
    from scipy.special import gammaln

    total = np.zeros(1)
    seen = 0
    for exposed, affected in tables:
        inside, outside, events = exposed.sum(), (~exposed).sum(), affected.sum()
        possible = np.arange(max(0, events - outside), min(inside, events) + 1)
        cells = np.array([possible, inside - possible, events - possible, outside - events + possible])
        seen += int((exposed & affected).sum() - possible[0])
        # A convolution, in logarithms because the tails underflow in a large study.
        combined = np.full(len(total) + len(possible) - 1, -np.inf)
        for shift, log_chance in enumerate(-gammaln(cells + 1).sum(axis=0)):
            reached = slice(shift, shift + len(total))
            combined[reached] = np.logaddexp(combined[reached], total + log_chance)
        total = combined
    return total, seen


def _refused(described: OutcomeRatio, reason: str) -> OutcomeRatio:
    return replace(described, reason=reason, adjusted_for=(), notes=())


def with_exact_ratio(described: OutcomeRatio, tables: list[tuple[Mask, Mask]]) -> OutcomeRatio:
    """Each table says of its people whether they are exposed and whether they have the outcome."""
    from scipy.optimize import brentq
    from scipy.special import softmax

    log_chances, seen = _log_chances(tables)
    if len(log_chances) == 1:
        return _refused(described, "No people who could be compared differ both in the group and in the outcome.")
    counts = np.arange(len(log_chances))

    def ratio_where(mean_of: Floats | Ints | Mask, equals: float) -> float:
        def excess(log_ratio: float) -> float:
            return float(softmax(log_chances + log_ratio * counts) @ mean_of) - equals

        return float(np.exp(brentq(excess, *_SEARCHED_LOG_RATIOS)))

    fewest = seen == 0
    most = seen == counts[-1]
    ratio = None
    if not most:
        ratio = 0.0 if fewest else ratio_where(counts, equals=seen)
    if not described.events_level and (ratio is None or ratio > 1):
        return _refused(described, "None of these feet has the outcome, but their owners' other feet often do.")
    chances = softmax(log_chances)
    # Twice the smaller tail agrees with the interval, as Fisher's usual two-sided p does not.
    smaller_tail = float(min(chances[counts <= seen].sum(), chances[counts >= seen].sum()))
    return replace(
        described,
        method="exact",
        ratio=ratio,
        low=0.0 if fewest else ratio_where(counts >= seen, equals=ALPHA / 2),
        high=None if most else ratio_where(counts <= seen, equals=ALPHA / 2),
        p=min(1.0, 2 * smaller_tail),
    )

"""Odds of an outcome of a foot, by logistic GEE or, where a cell is empty, by an exact test on people."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.inference.covariates import Covariates, Levels
from plantar_dash.numerics.inference.exposure import (
    UNSTABLE,
    ExposedFeet,
    counted,
    each_level,
    with_predictors,
    with_ratio,
)
from plantar_dash.numerics.inference.results import ALPHA, OutcomeRatio, with_holm


def _exact(described: OutcomeRatio, feet: ExposedFeet) -> OutcomeRatio:
    from scipy.stats import fisher_exact
    from scipy.stats.contingency import odds_ratio

    exposed = np.bincount(feet.people, weights=feet.exposed) > 0
    affected = np.bincount(feet.people, weights=feet.events) > 0
    table = np.array([[(side & affected).sum(), (side & ~affected).sum()] for side in (exposed, ~exposed)])
    if not (table.sum(axis=0).all() and table.sum(axis=1).all()):
        return replace(described, reason="Everybody has a foot in the group, or everybody has the outcome.")
    estimate = odds_ratio(table)
    low, high = estimate.confidence_interval(1 - ALPHA)
    note = "A cell has too few people for a model, so this is an exact test on people, by either of their feet."
    if feet.covariates.names:
        note += " It is not adjusted."
    return replace(
        described,
        method="exact",
        ratio=float(estimate.statistic) if np.isfinite(estimate.statistic) else None,
        low=float(low),
        high=float(high) if np.isfinite(high) else None,
        # Twice the smaller tail, which agrees with the interval as Fisher's usual two-sided p does not.
        p=min(1.0, *(2 * float(fisher_exact(table, side).pvalue) for side in ("less", "greater"))),
        notes=(note,),
    )


def _gee(described: OutcomeRatio, feet: ExposedFeet) -> OutcomeRatio:
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_estimating_equations import GEE

    described, predictors = with_predictors(described, feet)
    if described.reason:
        return described
    matrix = np.column_stack([np.ones(len(predictors)), predictors])
    # Working independence: an exchangeable correlation breaks down when both feet share the person's outcome.
    model = GEE(feet.events.astype(float), matrix, groups=feet.people, family=Binomial())
    with warnings.catch_warnings(action="ignore"):  # The fit is judged below.
        try:
            fit = model.fit(cov_type="bias_reduced")
        except (np.linalg.LinAlgError, ValueError):
            return replace(described, reason=UNSTABLE)
    if fit is None or not fit.converged:
        return replace(described, reason=UNSTABLE)
    return with_ratio(
        replace(described, method="gee"), fit.params[-1], fit.cov_params()[-1, -1], feet.degrees_of_freedom
    )


def _odds_ratio(feet: ExposedFeet) -> OutcomeRatio:
    described = counted(feet)
    if described.reason:
        return described
    if feet.events.all():
        return replace(described, reason="Every foot has the outcome.")
    cells = [side & outcome for side in (feet.exposed, ~feet.exposed) for outcome in (feet.events, ~feet.events)]
    return _gee(described, feet) if all(cell.any() for cell in cells) else _exact(described, feet)


def odds_ratios(
    outcomes: Sequence[bool | float | None] | Floats,
    people: Sequence[str],
    levels: Levels,
    *,
    covariates: Covariates | None = None,
) -> list[OutcomeRatio]:
    """Each level, such as a profile, against all the other feet, with Holm over the levels."""
    compared = each_level(np.array(outcomes, dtype=float), people, levels, covariates)
    return with_holm([_odds_ratio(feet) for feet in compared])

"""Odds of an outcome of a foot, by logistic GEE or, where a cell is empty, by an exact test on people."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.inference.covariates import Covariates, Levels
from plantar_dash.numerics.inference.exact import in_either_foot, with_bands, with_exact_ratio
from plantar_dash.numerics.inference.exposure import (
    ExposedFeet,
    corrected,
    counted,
    each_level,
    with_predictors,
    with_ratio,
)
from plantar_dash.numerics.inference.results import OutcomeRatio


def _exact(described: OutcomeRatio, feet: ExposedFeet) -> OutcomeRatio:
    described, bands = with_bands(described, feet)
    exposed = in_either_foot(feet, feet.exposed)
    affected = in_either_foot(feet, feet.events)
    return with_exact_ratio(described, [(exposed[band], affected[band]) for band in bands])


def _gee(described: OutcomeRatio, feet: ExposedFeet, predictors: Floats) -> OutcomeRatio | None:
    """None if the model has no stable answer."""
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_estimating_equations import GEE

    cells = [side & outcome for side in (feet.exposed, ~feet.exposed) for outcome in (feet.events, ~feet.events)]
    if not all(cell.any() for cell in cells):
        return None
    matrix = np.column_stack([np.ones(len(predictors)), predictors])
    # Working independence: an exchangeable correlation breaks down when both feet share the person's outcome.
    model = GEE(feet.events.astype(float), matrix, groups=feet.people, family=Binomial())
    with warnings.catch_warnings(action="ignore"):  # The fit is judged below.
        try:
            fit = model.fit(cov_type="bias_reduced")  # Mancl and DeRouen's: the plain sandwich is too small.
        except (np.linalg.LinAlgError, ValueError):
            return None
    if fit is None or not fit.converged:
        return None
    return with_ratio(replace(described, method="gee"), feet, fit.params[-1], fit.cov_params()[-1, -1])


def _odds_ratio(feet: ExposedFeet) -> OutcomeRatio:
    described = counted(feet)
    if described.reason:
        return described
    if feet.events.all():
        return replace(described, reason="Every foot has the outcome.")
    described, predictors = with_predictors(described, feet)
    if described.reason:
        return described
    return _gee(described, feet, predictors) or _exact(described, feet)


def odds_ratios(
    outcomes: Sequence[bool | float | None] | Floats,
    people: Sequence[str],
    levels: Levels,
    *,
    covariates: Covariates | None = None,
) -> list[OutcomeRatio]:
    """Each level, such as a profile, against all the other feet, with Holm over the levels."""
    compared = each_level(np.array(outcomes, dtype=float), people, levels, covariates)
    return corrected([_odds_ratio(feet) for feet in compared])

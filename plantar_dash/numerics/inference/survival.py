"""Time to an event of a foot. `days` runs to the event or, for a foot without one, to the last contact."""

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
from plantar_dash.numerics.inference.results import OutcomeRatio, SurvivalCurve, with_holm

Days = Sequence[float | None] | Floats
Events = Sequence[bool | float | None] | Floats


def _followed(days: Days, events: Events) -> tuple[Floats, Floats]:
    """A foot that was not followed for any time has no known outcome."""
    times = np.array(days, dtype=float)
    return times, np.where(np.isfinite(times) & (times > 0), np.array(events, dtype=float), np.nan)


def _curve(feet: ExposedFeet, days: Floats) -> SurvivalCurve:
    days = days[feet.exposed]
    events = feet.events[feet.exposed]
    steps = np.unique([0, *days])
    ending = days == steps[:, np.newaxis]
    at_risk = (days >= steps[:, np.newaxis]).sum(axis=1)
    event_free = np.cumprod(1 - (ending & events).sum(axis=1) / at_risk)
    past_half = steps[event_free <= 0.5 + 1e-12]
    return SurvivalCurve(
        level=feet.level,
        people=feet.people_with(feet.exposed),
        feet=len(days),
        events=int(events.sum()),
        days=steps,
        event_free=event_free,
        at_risk=at_risk.astype(float),
        censored=(ending & ~events).sum(axis=1).astype(float),
        median_days=float(past_half[0]) if len(past_half) else None,
    )


def survival_curves(days: Days, events: Events, people: Sequence[str], levels: Levels) -> list[SurvivalCurve]:
    """One for each level that has a followed foot."""
    times, outcomes = _followed(days, events)
    return [_curve(feet, times[feet.rows]) for feet in each_level(outcomes, people, levels, None) if feet.exposed.any()]


def _hazard_ratio(feet: ExposedFeet, days: Floats) -> OutcomeRatio:
    from statsmodels.duration.hazard_regression import PHReg

    described = counted(feet)
    if described.reason:
        return described
    if not (described.events_level and described.events_reference):
        return replace(described, reason="A hazard ratio needs events both in the group and outside it.")
    described, predictors = with_predictors(described, feet)
    if described.reason:
        return described
    with warnings.catch_warnings(action="ignore"):  # The fit is judged below.
        try:
            fit = PHReg(days, predictors, status=feet.events.astype(float)).fit(groups=feet.people)
        except (np.linalg.LinAlgError, ValueError):
            return replace(described, reason=UNSTABLE)
    return with_ratio(
        replace(described, method="cox"), fit.params[-1], fit.cov_params()[-1, -1], feet.degrees_of_freedom
    )


def hazard_ratios(
    days: Days, events: Events, people: Sequence[str], levels: Levels, *, covariates: Covariates | None = None
) -> list[OutcomeRatio]:
    """Each level against all the other feet by Cox's model, with Holm over the levels."""
    times, outcomes = _followed(days, events)
    compared = each_level(outcomes, people, levels, covariates)
    return with_holm([_hazard_ratio(feet, times[feet.rows]) for feet in compared])

"""Time to an event of a foot. `days` runs to the event or, for a foot without one, to the last contact."""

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
from plantar_dash.numerics.inference.results import OutcomeRatio, SurvivalCurve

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


def _jackknife_variance(feet: ExposedFeet, days: Floats, predictors: Floats, slopes: Floats) -> float:
    """Of the last slope, from one Newton step of Breslow's likelihood without each person in turn.

    The clustered errors of statsmodels are NaN if any foot's follow-up ends before the first event, and are too small
    with few people.
    """
    at_risk = days >= days[feet.events, np.newaxis]
    risks = at_risk * np.exp(predictors @ slopes)  # Events by feet.
    # One product then gives each risk set's total, and its sums of the predictors and of their products.
    with_constant = np.column_stack([np.ones(len(days)), predictors])
    products = with_constant[:, :, np.newaxis] * with_constant[:, np.newaxis, :]
    everybody = np.tensordot(risks, products, axes=1)
    shifts = []
    for person in np.unique(feet.people):
        own = feet.people == person
        sums = (everybody - np.tensordot(risks[:, own], products[own], axes=1))[~own[feet.events]]
        moments = sums / sums[:, :1, :1]
        means = moments[:, 0, 1:]
        score = predictors[feet.events & ~own].sum(axis=0) - means.sum(axis=0)
        information = moments[:, 1:, 1:].sum(axis=0) - means.T @ means
        shifts.append(np.linalg.solve(information, score)[-1])
    return float(np.square(shifts).sum())


def _cox(described: OutcomeRatio, feet: ExposedFeet, days: Floats, predictors: Floats) -> OutcomeRatio | None:
    """None if the model has no stable answer."""
    from statsmodels.duration.hazard_regression import PHReg
    from statsmodels.tools.sm_exceptions import ConvergenceWarning

    if not (described.events_level and described.events_reference):
        return None
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        try:
            slopes = PHReg(days, predictors, status=feet.events.astype(float)).fit().params
            variance = _jackknife_variance(feet, days, predictors, slopes)
        except (np.linalg.LinAlgError, ValueError):
            return None
    if any(issubclass(complaint.category, ConvergenceWarning | RuntimeWarning) for complaint in complaints):
        return None
    return with_ratio(replace(described, method="cox"), feet, slopes[-1], variance)


def _exact(described: OutcomeRatio, feet: ExposedFeet, days: Floats) -> OutcomeRatio:
    """A table for each day on which somebody had their first event, of the people who were still followed."""
    described, bands = with_bands(described, feet)
    exposed = in_either_foot(feet, feet.exposed)
    affected = in_either_foot(feet, feet.events)
    first_event = np.full(described.people, np.inf)
    np.minimum.at(first_event, feet.people[feet.events], days[feet.events])
    last_contact = np.zeros(described.people)
    np.maximum.at(last_contact, feet.people, days)
    tables = []
    for band in bands:
        for day in np.unique(first_event[band & affected]):
            at_risk = band & (np.minimum(first_event, last_contact) >= day)
            tables.append((exposed[at_risk], first_event[at_risk] == day))
    return with_exact_ratio(described, tables)


def _hazard_ratio(feet: ExposedFeet, days: Floats) -> OutcomeRatio:
    described = counted(feet)
    if described.reason:
        return described
    described, predictors = with_predictors(described, feet)
    if described.reason:
        return described
    return _cox(described, feet, days, predictors) or _exact(described, feet, days)


def hazard_ratios(
    days: Days, events: Events, people: Sequence[str], levels: Levels, *, covariates: Covariates | None = None
) -> list[OutcomeRatio]:
    """Each level against all the other feet by Cox's model, with Holm over the levels."""
    times, outcomes = _followed(days, events)
    compared = each_level(outcomes, people, levels, covariates)
    return corrected([_hazard_ratio(feet, times[feet.rows]) for feet in compared])

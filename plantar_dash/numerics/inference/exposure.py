"""What the models of a foot's outcome share: one level's feet against the rest, with errors clustered by person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.numerics.inference.covariates import (
    NO_VARIATION,
    CovariateColumns,
    Covariates,
    Levels,
    columns_of,
    confounded,
    levels_of,
    notes_on_unused,
    rank_of,
    without_redundant,
)
from plantar_dash.numerics.inference.designs import LEAST_PEOPLE
from plantar_dash.numerics.inference.results import ALPHA, OutcomeRatio, with_holm

_LARGEST_LOG_RATIO = 15  # An interval that reaches past this comes of a fit that ran away.


@dataclass(frozen=True, eq=False)
class ExposedFeet:
    """The feet that have a level, an outcome and every covariate."""

    level: str
    rows: Mask  # Which of the caller's rows these are.
    people: Ints
    exposed: Mask  # In the level.
    events: Mask
    covariates: CovariateColumns
    people_lacking: int

    def people_with(self, feet: Mask) -> int:
        return len(np.unique(self.people[feet]))

    @property
    def degrees_of_freedom(self) -> int:
        return min(self.people_with(self.exposed), self.people_with(~self.exposed)) - 1


def each_level(
    outcomes: Floats, people: Sequence[str], levels: Levels, covariates: Covariates | None
) -> list[ExposedFeet]:
    if not np.isin(outcomes[~np.isnan(outcomes)], (0, 1)).all():
        raise ValueError("An outcome is 1, 0 or unknown.")
    columns = columns_of(covariates, len(people))
    rows = np.isfinite(outcomes) & columns.known & np.array([level is not None for level in levels], dtype=bool)
    kept_people, numbers = np.unique(np.array(people)[rows], return_inverse=True)
    known = CovariateColumns(columns.names, columns.values[rows])
    lacking = len(set(people)) - len(kept_people)
    kept_levels = np.array(levels, dtype=object)[rows]
    events = outcomes[rows] == 1
    return [ExposedFeet(name, rows, numbers, kept_levels == name, events, known, lacking) for name in levels_of(levels)]


def counted(feet: ExposedFeet) -> OutcomeRatio:
    """The counts, with a reason if they allow no test."""
    reason = ""
    if feet.degrees_of_freedom + 1 < LEAST_PEOPLE:
        reason = f"A test needs at least {LEAST_PEOPLE} people in the group and {LEAST_PEOPLE} outside it."
    elif not feet.events.any():
        reason = "No foot has the outcome."
    return OutcomeRatio(
        level=feet.level,
        people=len(np.unique(feet.people)),
        people_level=feet.people_with(feet.exposed),
        people_reference=feet.people_with(~feet.exposed),
        people_lacking=feet.people_lacking,
        feet_level=int(feet.exposed.sum()),
        feet_reference=int((~feet.exposed).sum()),
        events_level=int((feet.events & feet.exposed).sum()),
        events_reference=int((feet.events & ~feet.exposed).sum()),
        reason=reason,
    )


def corrected(ratios: list[OutcomeRatio]) -> list[OutcomeRatio]:
    """Holm over the levels. Two levels that are each other's reference give the same test twice, which counts once."""
    p_values = [ratio.p for ratio in ratios if ratio.p is not None]
    if len(ratios) == len(p_values) == 2 and np.isclose(p_values[0], p_values[1], rtol=1e-3, atol=0):
        return [replace(ratio, p_adjusted=ratio.p) for ratio in ratios]
    return with_holm(ratios)


def with_predictors(described: OutcomeRatio, feet: ExposedFeet) -> tuple[OutcomeRatio, Floats]:
    """The standardised covariates and then the level, without a constant."""
    constant = np.ones((len(feet.people), 1))
    used = without_redundant(feet.covariates, given=constant)
    standardised = (used.values - used.values.mean(axis=0)) / used.values.std(axis=0)
    predictors = np.column_stack([standardised, feet.exposed])
    if rank_of(np.column_stack([constant, predictors])) <= predictors.shape[1]:
        return replace(described, reason=confounded(used)), predictors
    notes = described.notes + notes_on_unused(feet.covariates, used, NO_VARIATION)
    return replace(described, adjusted_for=used.distinct_names, notes=notes), predictors


def with_ratio(described: OutcomeRatio, feet: ExposedFeet, log_ratio: float, variance: float) -> OutcomeRatio | None:
    """None if the estimate or its variance is not to be believed."""
    from scipy.special import stdtr, stdtrit

    if not variance > 0:
        return None
    error = np.sqrt(variance)
    reach = stdtrit(feet.degrees_of_freedom, 1 - ALPHA / 2) * error
    if not abs(log_ratio) + reach < _LARGEST_LOG_RATIO:
        return None
    ratio, low, high = np.exp([log_ratio, log_ratio - reach, log_ratio + reach]).tolist()
    p = float(2 * stdtr(feet.degrees_of_freedom, -abs(log_ratio) / error))
    return replace(described, ratio=ratio, low=low, high=high, p=p)

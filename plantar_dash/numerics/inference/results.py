"""What the tests return. A figure that cannot be had is None, and `reason` then says why in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np

from plantar_dash.model.arrays import Floats, Mask

ALPHA = 0.05


@dataclass(frozen=True, kw_only=True)
class TestedEffect:
    """`level` against a reference."""

    __test__ = False  # For pytest, which goes by the name.

    level: str
    people: int  # Everybody whom the comparison rests on, counted once.
    people_level: int
    people_reference: int
    people_lacking: int  # Left out for want of a value, a group, a covariate or the other half of a pair.
    low: float | None = None  # The 95 % interval, which is not corrected for the number of tests.
    high: float | None = None
    p: float | None = None
    p_adjusted: float | None = None  # By Holm, over every test of one call.
    adjusted_for: tuple[str, ...] = ()  # The covariates that were in fact used.
    reason: str = ""  # Why there is no p.
    notes: tuple[str, ...] = ()  # Sentences about people and covariates that were set aside.

    @property
    def significant(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < ALPHA


@dataclass(frozen=True, kw_only=True)
class MeanDifference(TestedEffect):
    """`level` minus the reference, in one column of the values."""

    column: int
    paired: bool
    mean_level: float | None = None  # These two are means over people, unadjusted.
    mean_reference: float | None = None
    difference: float | None = None  # Adjusted. It is None where there is no p.
    g: float | None = None  # Hedges' g: over the pooled SD, or over the SD of the changes if paired.
    degrees_of_freedom: int | None = None
    changes: tuple[float, ...] = ()  # If paired: each person's change, unadjusted and in ascending order.


@dataclass(frozen=True, kw_only=True, eq=False)
class PictureDifference:
    """`level` minus the reference. Each array has the shape of one picture, and is None where it cannot be had."""

    level: str
    paired: bool
    people: int
    people_level: int
    people_reference: int
    people_lacking: int
    permutations: int
    seed: int
    mean_level: Floats | None = None
    mean_reference: Floats | None = None
    difference: Floats | None = None  # Adjusted.
    t: Floats | None = None  # NaN at the places that were not tested.
    p_adjusted: Floats | None = None  # Corrected over the sole and the levels; NaN at the same places.
    p: float | None = None  # The least of them: is there a difference anywhere?
    adjusted_for: tuple[str, ...] = ()
    reason: str = ""
    notes: tuple[str, ...] = ()

    @property
    def surviving(self) -> Mask | None:
        """The places to outline."""
        return None if self.p_adjusted is None else self.p_adjusted < ALPHA


@dataclass(frozen=True, kw_only=True)
class OutcomeRatio(TestedEffect):
    """The odds or the hazard of the feet in `level`, over that of all the other feet.

    A person with one foot on each side is in both `people_level` and `people_reference`. An exact test counts people.
    Where its `ratio` or `high` is None although it has a p, that figure is infinite.
    """

    feet_level: int
    feet_reference: int
    events_level: int  # Feet with the outcome.
    events_reference: int
    method: Literal["gee", "exact", "cox"] | None = None
    ratio: float | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class SurvivalCurve:
    """Kaplan-Meier steps of one level's feet, from day 0 to its last day of follow-up."""

    level: str
    people: int
    feet: int
    events: int
    days: Floats
    event_free: Floats  # The share from that day on.
    at_risk: Floats  # Feet still followed at the start of that day.
    censored: Floats  # Feet whose follow-up ended on that day without the event.
    median_days: float | None  # None until half of the feet have had the event.


Effect = TypeVar("Effect", bound=TestedEffect)


def holm(p_values: Floats) -> Floats:
    """Holm's step-down correction. It is written out so that no caller waits for statsmodels to load."""
    order = np.argsort(p_values)
    tests_left = np.arange(len(p_values), 0, -1)
    corrected = np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(p_values[order] * tests_left)
    return corrected.clip(max=1)


def with_holm(effects: Sequence[Effect]) -> list[Effect]:
    """Corrects over those that have a p. Call it again on the results of several calls to make them one family."""
    corrected = iter(holm(np.array([effect.p for effect in effects if effect.p is not None])).tolist())
    return [effect if effect.p is None else replace(effect, p_adjusted=next(corrected)) for effect in effects]

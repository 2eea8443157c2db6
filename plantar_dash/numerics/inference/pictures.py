"""Where on the sole two sets of aligned pictures differ, by a permutation test of the largest t."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.numerics.inference.covariates import Covariates, Levels, columns_of, levels_of
from plantar_dash.numerics.inference.designs import PersonModel, means_of, model_of
from plantar_dash.numerics.inference.means import ROUNDING
from plantar_dash.numerics.inference.results import ALPHA, PictureDifference
from plantar_dash.numerics.inference.robust_t import RobustT

PERMUTATIONS = 10_000
# Fewer people can be rearranged in so few ways that no p is under 0.05.
LEAST_PAIRS = 6
LEAST_IN_BOTH_GROUPS = 7
_TIE = 1 - 1e-6


def _sole(at_level: Floats, at_reference: Floats) -> Mask:
    """The places loaded as often as by half of the smaller group. Who loads them is ignored, or it would bias p."""
    loaded = (at_level != 0).sum(axis=0) + (at_reference != 0).sum(axis=0)
    return np.asarray(loaded >= min(len(at_level), len(at_reference)) / 2)


def _p_values(t: Floats, largest: Floats) -> Floats:
    as_large = len(largest) - np.searchsorted(np.sort(largest), np.abs(t) * _TIE)
    return (as_large + 1) / (len(largest) + 1)


def allowing_for_skew(t: Floats, skew: float) -> Floats:
    """|t|, made smaller where it points away from a long tail: a sample that misses the tail looks low and certain.

    The correction is t + skew * (2 t² + 1) / 6, continued as a logarithm so that a large t stays large. `skew` is the
    mean over the sole, since one place's own is mostly noise, and is too small in just those samples.
    """
    against = (-np.sign(t) * skew).clip(min=ROUNDING)
    shrunk = 1.5 * np.log1p(against * np.abs(t) / 1.5) / against - against / 6
    return np.asarray(shrunk.clip(min=0))


def _corrected_p(described: PictureDifference, robust: RobustT, response: Floats, t: Floats) -> Floats:
    """Flips allow for unequal spreads, and shuffles exactly for a skew that all share. A place must survive both."""
    random = np.random.default_rng(described.seed)
    draws = (described.permutations, len(response))
    largest = robust.largest_when_flipped(response, random.choice([-1.0, 1.0], size=draws))
    flipped = _p_values(allowing_for_skew(t, float(robust.skews(response).mean())), largest)
    if described.paired:
        return flipped
    orders = random.permuted(np.broadcast_to(np.arange(len(response)), draws), axis=1)
    return np.maximum(flipped, _p_values(t, robust.largest_when_shuffled(response, orders)))


def _tested(described: PictureDifference, model: PersonModel, pictures: Floats, family: int) -> PictureDifference:
    least = LEAST_PAIRS if model.paired else LEAST_IN_BOTH_GROUPS
    if model.people < least:
        return replace(described, reason=f"A test of pictures needs at least {least} people.")
    response = model.response(pictures)
    robust = RobustT(model.matrix)
    difference = np.tensordot(robust.contrast, response, axes=1)
    errors = robust.errors(response.reshape(len(response), -1)).reshape(difference.shape)
    at_level = means_of(pictures, model.level_rows)
    at_reference = means_of(pictures, model.reference_rows)
    tested = _sole(at_level, at_reference) & (errors > ROUNDING * np.abs(pictures).max(axis=0))
    if not tested.any():
        return replace(described, reason="No loaded place varies between people, so there is nothing to test.")

    t = np.full(difference.shape, np.nan)
    t[tested] = difference[tested] / errors[tested]
    p_adjusted = np.full(difference.shape, np.nan)
    p_adjusted[tested] = (family * _corrected_p(described, robust, response[:, tested], t[tested])).clip(max=1)
    return replace(described, difference=difference, t=t, p_adjusted=p_adjusted, p=float(p_adjusted[tested].min()))


def compare_pictures(
    pictures: Floats,
    people: Sequence[str],
    levels: Levels,
    reference: str,
    *,
    paired: bool,
    covariates: Covariates | None = None,
    permutations: int = PERMUTATIONS,
    seed: int = 0,
) -> list[PictureDifference]:
    """Each other level against `reference`, as in `compare_means`. Several levels share the 5 % equally.

    `pictures` has one picture for each row, all on one grid, with 0 off the foot. A picture that is all NaN is lacking;
    any other NaN counts as 0.
    """
    if permutations < 1 / ALPHA:
        raise ValueError(f"{permutations} permutations cannot give a p under {ALPHA}.")
    known = np.isfinite(pictures)
    measured = np.asarray(known.any(axis=tuple(range(1, pictures.ndim))))
    pictures = np.where(known, pictures, 0)
    columns = columns_of(covariates, len(people))
    models = {
        level: model_of(people, levels, level, reference, paired=paired, measured=measured, covariates=columns)
        for level in levels_of(levels)
        if level != reference
    }
    family = sum(not model.reason for model in models.values())
    found = []
    for level, model in models.items():
        described = PictureDifference(
            level=level,
            paired=paired,
            people=model.people,
            people_level=len(model.level_rows),
            people_reference=len(model.reference_rows),
            people_lacking=model.people_lacking,
            permutations=permutations,
            seed=seed,
            mean_level=means_of(pictures, model.level_rows).mean(axis=0) if model.level_rows else None,
            mean_reference=means_of(pictures, model.reference_rows).mean(axis=0) if model.reference_rows else None,
            adjusted_for=model.adjusted_for,
            reason=model.reason,
            notes=model.notes,
        )
        found.append(described if model.reason else _tested(described, model, pictures, family))
    return found

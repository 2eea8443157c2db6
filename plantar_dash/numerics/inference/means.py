"""Differences of means between groups of people, or within each person."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.inference.covariates import Covariates, Levels, columns_of, levels_of
from plantar_dash.numerics.inference.designs import PersonModel, means_of, model_of
from plantar_dash.numerics.inference.results import ALPHA, MeanDifference, with_holm

ROUNDING = 1e-6  # Relative to the values, which may have been kept in single precision.


def _varies(sample: Floats, size: float) -> bool:
    return bool(np.ptp(sample) > ROUNDING * size)


def _hedges_g(difference: float, samples: Sequence[Floats]) -> float:
    freedom = sum(len(sample) - 1 for sample in samples)
    pooled_sd = np.sqrt(sum(len(sample) * sample.var() for sample in samples) / freedom)
    small_sample_correction = 1 - 3 / (4 * freedom - 1)
    return float(small_sample_correction * difference / pooled_sd)


def _tested(described: MeanDifference, model: PersonModel, values: Floats) -> MeanDifference:
    from scipy.special import stdtr, stdtrit
    from statsmodels.regression.linear_model import OLS

    at_level = means_of(values, model.level_rows)
    at_reference = means_of(values, model.reference_rows)
    size = max(np.abs(at_level).max(), np.abs(at_reference).max())
    samples = [at_level - at_reference] if model.paired else [at_level, at_reference]
    spread = [sample for sample in samples if _varies(sample, size)]
    if not spread:
        what = "The change is the same in everybody" if model.paired else "Everybody in a group has the same value"
        return replace(described, reason=f"{what}, so there is no spread to test against.")

    plain_paired_t = model.paired and not model.adjusted_for
    fit = OLS(model.response(values), model.matrix).fit(cov_type="nonrobust" if plain_paired_t else "HC3")
    if not _varies(fit.resid, size):
        return replace(described, reason="The covariates determine this measure, so nothing is left to test.")
    difference = float(fit.params[-1])
    error = float(np.sqrt(fit.cov_params()[-1, -1]))
    if len(spread) < len(samples):
        # HC3 would take the mean of a group without spread, such as three unloaded midfeet, as known exactly.
        borrowed = spread[0].std(ddof=1) * np.sqrt(1 / len(at_level) + 1 / len(at_reference))
        error = max(error, float(borrowed))
        note = "Everybody in one group has the same value, so the other group's spread stands for both."
        described = replace(described, notes=(*described.notes, note))
    freedom = model.degrees_of_freedom
    reach = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    return replace(
        described,
        difference=difference,
        low=difference - reach,
        high=difference + reach,
        p=float(2 * stdtr(freedom, -abs(difference) / error)),
        g=_hedges_g(difference, samples),
        degrees_of_freedom=freedom,
    )


def _difference(model: PersonModel, values: Floats, level: str, column: int) -> MeanDifference:
    described = MeanDifference(
        level=level,
        column=column,
        paired=model.paired,
        people=model.people,
        people_level=len(model.level_rows),
        people_reference=len(model.reference_rows),
        people_lacking=model.people_lacking,
        mean_level=float(means_of(values, model.level_rows).mean()) if model.level_rows else None,
        mean_reference=float(means_of(values, model.reference_rows).mean()) if model.reference_rows else None,
        changes=tuple(sorted(model.response(values).tolist())) if model.paired else (),
        adjusted_for=model.adjusted_for,
        reason=model.reason,
        notes=model.notes,
    )
    return described if model.reason else _tested(described, model, values)


def compare_means(
    values: Floats,
    people: Sequence[str],
    levels: Levels,
    reference: str,
    *,
    paired: bool,
    covariates: Covariates | None = None,
) -> list[MeanDifference]:
    """Each other level against `reference`, in each column of `values` (rows by regions), with Holm over them all.

    Results come level by level, and then by column. `designs.is_paired` says which design the rows suit.

    Between groups, somebody who has the reference and another level, such as one ulcerated foot, counts only in that
    other level and by those rows. If paired, a covariate matters only as far as it changes within a person.
    """
    columns = columns_of(covariates, len(people))
    found = []
    for level in levels_of(levels):
        if level == reference:
            continue
        models: dict[bytes, PersonModel] = {}  # Most regions lack the same rows.
        for column, own in enumerate(np.asarray(values, dtype=float).T):
            measured = np.isfinite(own)
            key = measured.tobytes()
            if key not in models:
                models[key] = model_of(
                    people, levels, level, reference, paired=paired, measured=measured, covariates=columns
                )
            found.append(_difference(models[key], own, level, column))
    return with_holm(found)

"""From rows of feet to a linear model with one row for each person."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.model.arrays import Floats, Mask
from plantar_dash.numerics.inference.covariates import (
    NO_VARIATION,
    CovariateColumns,
    Levels,
    confounded,
    notes_on_unused,
    rank_of,
    without_redundant,
)

LEAST_PEOPLE = 3
_FULL_LEVERAGE = 1 - 1e-8
_NO_CHANGE = "it does not change within a person, or follows from the other covariates"

RowsByPerson = dict[str, list[int]]


@dataclass(frozen=True, eq=False)
class PersonModel:
    """One comparison. `matrix` has a row for each person, and the effect of interest is its last column."""

    paired: bool
    level_rows: RowsByPerson
    reference_rows: RowsByPerson
    other_rows: RowsByPerson  # Further groups, which help to estimate the covariates' slopes.
    people_lacking: int
    matrix: Floats
    adjusted_for: tuple[str, ...] = ()
    reason: str = ""
    notes: tuple[str, ...] = ()

    @property
    def people(self) -> int:
        return len(self.level_rows.keys() | self.reference_rows.keys())

    @property
    def degrees_of_freedom(self) -> int:
        smaller_group = min(len(self.level_rows), len(self.reference_rows))
        return min(smaller_group - 1, self.matrix.shape[0] - self.matrix.shape[1])

    def response(self, values: Floats) -> Floats:
        """Each person's mean or, if paired, their change."""
        if self.paired:
            return means_of(values, self.level_rows) - means_of(values, self.reference_rows)
        return means_of(values, self.level_rows | self.reference_rows | self.other_rows)


def means_of(values: Floats, rows: RowsByPerson) -> Floats:
    means = [values[own].mean(axis=0, dtype=float) for own in rows.values()]
    return np.array(means).reshape(len(rows), *values.shape[1:])


def _rows_by_level(people: Sequence[str], levels: Levels, usable: Mask) -> dict[str, RowsByPerson]:
    """People are sorted, so that the order of the rows changes no seeded result."""
    rows: dict[str, RowsByPerson] = defaultdict(dict)
    for row in sorted(np.flatnonzero(usable).tolist(), key=lambda row: people[row]):
        level = levels[row]
        if level is not None:
            rows[level].setdefault(people[row], []).append(row)
    return rows


def _levels_by_person(people: Sequence[str], levels: Levels) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {person: set() for person in people}
    for person, level in zip(people, levels, strict=True):
        if level is not None:
            found[person].add(level)
    return found


def is_paired(people: Sequence[str], levels: Levels, reference: str) -> bool:
    """Whether most of the people who have another level also have the reference."""
    with_another = [own for own in _levels_by_person(people, levels).values() if own - {reference}]
    with_both = sum(reference in own for own in with_another)
    return with_both >= LEAST_PEOPLE and 2 * with_both > len(with_another)


def _without(rows: RowsByPerson, people: set[str]) -> RowsByPerson:
    return {person: own for person, own in rows.items() if person not in people}


def _alone_in_their_covariates(matrix: Floats, people: Sequence[str]) -> set[str]:
    """The model fits such a person exactly: they say nothing of the effect, and HC3 would divide by zero."""
    leverage = (np.linalg.qr(matrix).Q ** 2).sum(axis=1)
    return {person for person, own in zip(people, leverage, strict=True) if own > _FULL_LEVERAGE}


def _adjusted(model: PersonModel, asked: CovariateColumns) -> PersonModel:
    """Puts the covariates before the model's own columns, or says why no test can be made."""
    people = list(model.level_rows | model.reference_rows | model.other_rows)
    if min(len(model.level_rows), len(model.reference_rows)) < LEAST_PEOPLE:
        where = "with both values" if model.paired else "in each group"
        return replace(model, reason=f"A test needs at least {LEAST_PEOPLE} people {where}.")
    per_person = CovariateColumns(asked.names, model.response(asked.values))
    used = without_redundant(per_person, given=np.ones((len(people), 0 if model.paired else 1)))
    matrix = np.column_stack([used.values, model.matrix])
    if len(people) < matrix.shape[1] + 2:
        return replace(model, reason="There are too few people for so many covariates.")
    if rank_of(matrix) == rank_of(matrix[:, :-1]):
        return replace(model, reason=confounded(used))
    # A further group may be one of a covariate's categories, which does this comparison no harm.
    others = CovariateColumns(("",) * (matrix.shape[1] - 1), matrix[:, :-1])
    matrix = np.column_stack([without_redundant(others, given=matrix[:, -1:]).values, matrix[:, -1]])
    if alone := _alone_in_their_covariates(matrix, people):
        return _adjusted(_set_aside(model, people, alone), asked)
    unused = notes_on_unused(asked, used, _NO_CHANGE if model.paired else NO_VARIATION)
    return replace(model, matrix=matrix, adjusted_for=used.distinct_names, notes=model.notes + unused)


def _set_aside(model: PersonModel, people: Sequence[str], alone: set[str]) -> PersonModel:
    note = f"People left out because nobody else shares their value of a covariate: {len(alone)}."
    return replace(
        model,
        level_rows=_without(model.level_rows, alone),
        reference_rows=_without(model.reference_rows, alone),
        other_rows=_without(model.other_rows, alone),
        matrix=model.matrix[[person not in alone for person in people]],
        notes=(*model.notes, note),
    )


def _between(
    people: Sequence[str], levels: Levels, level: str, reference: str, usable: Mask, covariates: CovariateColumns
) -> PersonModel:
    levels_by_person = _levels_by_person(people, levels)
    beyond_reference = {person for person, own in levels_by_person.items() if own - {reference}}
    in_several = {person for person, own in levels_by_person.items() if len(own - {reference}) > 1}
    rows = _rows_by_level(people, levels, usable)
    reference_rows = _without(rows.pop(reference, {}), beyond_reference)
    level_rows = rows.pop(level, {})
    groups = [_without(rows[name], in_several) for name in sorted(rows)] if covariates.names else []
    groups = [group for group in groups if len(group) >= LEAST_PEOPLE]
    other_rows = {person: own for group in groups for person, own in group.items()}

    fitted = list(level_rows | reference_rows | other_rows)
    indicators = [[person in group for person in fitted] for group in (*groups, level_rows)]
    matrix = np.column_stack([np.ones(len(fitted)), *indicators])
    wanted = {person for person, own in levels_by_person.items() if level in own or own <= {reference}}
    lacking = len(wanted - set(fitted))
    notes: tuple[str, ...] = ()
    if in_both := sum(reference in levels_by_person[person] for person in level_rows):
        notes = (f"People with recordings in both groups: {in_both}. Only their recordings under “{level}” count.",)
    model = PersonModel(False, level_rows, reference_rows, other_rows, lacking, matrix, notes=notes)
    return _adjusted(model, covariates)


def _within(
    people: Sequence[str], levels: Levels, level: str, reference: str, usable: Mask, covariates: CovariateColumns
) -> PersonModel:
    rows = _rows_by_level(people, levels, usable)
    unpaired = rows[level].keys() ^ rows[reference].keys()
    level_rows = _without(rows[level], unpaired)
    reference_rows = _without(rows[reference], unpaired)
    lacking = len(set(people)) - len(level_rows)
    model = PersonModel(True, level_rows, reference_rows, {}, lacking, np.ones((len(level_rows), 1)))
    return _adjusted(model, covariates)


def model_of(
    people: Sequence[str],
    levels: Levels,
    level: str,
    reference: str,
    *,
    paired: bool,
    measured: Mask,
    covariates: CovariateColumns,
) -> PersonModel:
    """Uses the rows that are `measured` and have every covariate."""
    build = _within if paired else _between
    return build(people, levels, level, reference, measured & covariates.known, covariates)

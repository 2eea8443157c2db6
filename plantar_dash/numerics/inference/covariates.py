"""Covariates as columns of numbers, and which of them a model can use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from plantar_dash.model.arrays import Floats, Mask

# By the name that sentences use, a value for each row. A covariate with any text in it is a category.
Covariates: TypeAlias = Mapping[str, Sequence[float | str | None] | Floats]
Levels: TypeAlias = Sequence[str | None]

NO_VARIATION = "it is the same for everybody, or follows from the other covariates"
_ROUNDING = 1e-8


@dataclass(frozen=True, eq=False)
class CovariateColumns:
    """A category has a column for each of its values, all under one name."""

    names: tuple[str, ...]
    values: Floats  # Rows by columns; NaN where not known.

    @property
    def known(self) -> Mask:
        return np.asarray(np.isfinite(self.values).all(axis=1))

    @property
    def distinct_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.names))


def _is_known(value: float | str | None) -> bool:
    if isinstance(value, str):
        return value != ""
    return value is not None and bool(np.isfinite(value))


def _columns_of_one(values: Sequence[float | str | None] | Floats) -> list[Floats]:
    if not any(isinstance(value, str) and value for value in values):
        numbers = np.array([value if _is_known(value) else np.nan for value in values], dtype=float)
        # At most 1 in size, so that one tolerance for rounding serves every unit.
        return [numbers / (np.nanmax(np.abs(numbers), initial=0) or 1)]
    texts = np.array([str(value) if _is_known(value) else "" for value in values])
    return [np.where(texts == "", np.nan, texts == category) for category in sorted(set(texts) - {""})]


def columns_of(covariates: Covariates | None, rows: int) -> CovariateColumns:
    names = []
    columns: list[Floats] = [np.empty((rows, 0))]
    for name, values in (covariates or {}).items():
        for column in _columns_of_one(values):
            names.append(name)
            columns.append(column)
    return CovariateColumns(tuple(names), np.column_stack(columns))


def rank_of(matrix: Floats) -> int:
    return int(np.linalg.matrix_rank(matrix, tol=_ROUNDING)) if matrix.size else 0


def without_redundant(columns: CovariateColumns, given: Floats) -> CovariateColumns:
    """Drops each column that `given` and the earlier columns already determine, which changes no estimate."""
    kept: list[int] = []
    for number in range(len(columns.names)):
        model = np.column_stack([given, columns.values[:, [*kept, number]]])
        if rank_of(model) == model.shape[1]:
            kept.append(number)
    return CovariateColumns(tuple(columns.names[number] for number in kept), columns.values[:, kept])


def notes_on_unused(asked: CovariateColumns, used: CovariateColumns, why: str) -> tuple[str, ...]:
    return tuple(
        f"Adjusting for {name} changes nothing: {why}." for name in asked.distinct_names if name not in used.names
    )


def confounded(used: CovariateColumns) -> str:
    return f"What is compared cannot be told apart from {' and '.join(used.distinct_names)} in these people."


def levels_of(levels: Levels) -> list[str]:
    """In the order in which they first appear."""
    return [level for level in dict.fromkeys(levels) if level is not None]

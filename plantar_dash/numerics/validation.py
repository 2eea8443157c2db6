"""The one cross-validation. Two feet or two visits of one person are not independent, so folds hold whole people."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from plantar_dash.model.arrays import Ints

FOLDS = 5

Scalar = TypeVar("Scalar", bound=np.generic)


def person_folds(people: Ints, seed: int, labels: Ints | None = None) -> Ints:
    """Each row's fold. People are dealt out at random, and evenly within each of their `labels`."""
    _, first_rows, person = np.unique(people, return_index=True, return_inverse=True)
    order = np.random.default_rng([seed, 3]).permutation(len(first_rows))
    if labels is not None:
        label_of_person = labels[first_rows]
        order = order[np.argsort(label_of_person[order], kind="stable")]
    fold_of_person = np.argsort(order) % FOLDS
    return fold_of_person[person]


def block_folds(rows: int) -> Ints:
    """Consecutive blocks, for rows whose people are not known."""
    return np.arange(rows) * min(FOLDS, rows) // rows


def held_out(fit_and_predict: Callable[[Ints, Ints], NDArray[Scalar]], folds: Ints) -> NDArray[Scalar]:
    """Every row's prediction by a model that never saw its fold. The function gets training and test rows."""
    tested = []
    predicted = []
    for fold in np.unique(folds):
        training_rows = np.flatnonzero(folds != fold)
        test_rows = np.flatnonzero(folds == fold)
        tested.append(test_rows)
        predicted.append(fit_and_predict(training_rows, test_rows))
    row_order = np.argsort(np.concatenate(tested))
    return np.concatenate(predicted)[row_order]

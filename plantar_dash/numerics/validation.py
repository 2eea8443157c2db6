"""The one cross-validation. Two feet or two visits of one person are not independent, so folds hold whole people."""

from collections.abc import Callable
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Ints

FOLDS = 5


def person_folds(people: Ints, seed: int, labels: Ints | None = None) -> Ints:
    """Each row's fold. People are dealt out at random, and evenly within each of their `labels`."""
    _, first_rows, person = np.unique(people, return_index=True, return_inverse=True)
    order = np.random.default_rng([seed, 3]).permutation(len(first_rows))
    if labels is not None:
        order = order[np.argsort(labels[first_rows][order], kind="stable")]
    return (np.argsort(order) % FOLDS)[person]


def block_folds(rows: int) -> Ints:
    """Consecutive blocks, for rows whose people are not known."""
    return np.arange(rows) * min(FOLDS, rows) // rows


def held_out(fit_and_predict: Callable[[Ints, Ints], Any], folds: Ints) -> Any:
    """Every row's prediction by a model that never saw its fold. The function gets training and test rows."""
    tests = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    predicted = [fit_and_predict(np.flatnonzero(folds != folds[test[0]]), test) for test in tests]
    return np.concatenate(predicted)[np.argsort(np.concatenate(tests))]

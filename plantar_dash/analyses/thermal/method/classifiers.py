"""SVM and k-nearest neighbours on feet, tuned and scored by person. A score above 0 means the positive group."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from plantar_dash.analyses.thermal.method.scores import auc
from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.numerics.validation import held_out, person_folds

Method = Literal["svm", "knn", "untuned svm"]
# Penalty, and the kernel's gamma times the number of features. Of equally good settings the first wins.
_SVM_GRID = {"svm": [(c, gamma) for gamma in (1.0, 0.3) for c in (1.0, 3.0, 10.0)], "untuned svm": [(1.0, 1.0)]}
_NEIGHBOURS: tuple[int, ...] = (5, 9, 15, 3)
# In mean squared standard deviations per feature. See docs/segmentation.md.
_FAR = 3
_FAR_FOR_ONE_FOOT = 60


@dataclass(frozen=True, eq=False)
class LabelledFeet:
    """A row per foot. `people` numbers them from 0, and `labels` are 1 for the positive group."""

    features: Floats
    people: Ints
    labels: Ints

    def of(self, rows: Ints) -> "LabelledFeet":
        _, people = np.unique(self.people[rows], return_inverse=True)
        return LabelledFeet(self.features[rows], people, self.labels[rows])

    def per_person(self, values: Floats | Ints) -> Floats:
        return np.bincount(self.people, values) / np.bincount(self.people)


@dataclass(frozen=True, eq=False)
class Svm:
    """A fitted model as plain numbers. `support` is standardised."""

    mean: Floats
    scale: Floats
    support: Floats
    weights: Floats
    intercept: float
    gamma: float

    def scores(self, features: Floats) -> Floats:
        kernel = np.exp(-self.gamma * _distances((features - self.mean) / self.scale, self.support))
        return kernel @ self.weights + self.intercept

    def is_far_from(self, features: Floats) -> bool:
        """Whether one foot is unlike every foot that the model rests on. Its score would be the intercept alone."""
        nearest = _distances(((features - self.mean) / self.scale)[None], self.support).min()
        # Few feet give unsure scales, and leave wide gaps between them.
        return not nearest < _FAR + _FAR_FOR_ONE_FOOT / len(self.support)


def _scaling(features: Floats) -> tuple[Floats, Floats]:
    sd = features.std(axis=0)
    return features.mean(axis=0), np.where(sd > 1e-9, sd, 1)


def _distances(rows: Floats, others: Floats) -> Floats:
    """The mean squared difference per feature."""

    return cdist(rows, others, "sqeuclidean") / rows.shape[1]


def _svms(sample: LabelledFeet, settings: list[tuple[float, float]]) -> list[Svm]:
    """The groups weigh the same, whatever their sizes."""
    from sklearn import config_context  # It loads slowly.
    from sklearn.svm import SVC  # It loads slowly.

    mean, scale = _scaling(sample.features)
    rows = (sample.features - mean) / scale
    fitted = []
    distances = _distances(rows, rows)
    balance = (len(rows) / (2 * np.bincount(sample.labels)))[sample.labels]
    kernels = {gamma: np.exp(-gamma * distances) for gamma in {gamma for _, gamma in settings}}
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for penalty, gamma in settings:
            svm = SVC(C=penalty, kernel="precomputed").fit(kernels[gamma], sample.labels, sample_weight=balance)
            plain = Svm(
                mean=mean,
                scale=scale,
                support=rows[svm.support_],
                weights=svm.dual_coef_[0],
                intercept=float(svm.intercept_[0]),
                gamma=gamma,
            )
            fitted.append(plain)
    return fitted


def _candidates(train: LabelledFeet, test: Floats, method: Method, only: int | None = None) -> Floats:
    """The test rows' scores, in a column for each setting or for `only` one."""
    wanted = slice(None) if only is None else slice(only, only + 1)
    if method != "knn":
        return np.column_stack([svm.scores(test) for svm in _svms(train, _SVM_GRID[method][wanted])])
    scale = _scaling(train.features)[1]
    distances = _distances(test / scale, train.features / scale)
    votes = train.labels[distances.argsort(axis=1, kind="stable")]
    return np.column_stack([votes[:, :k].mean(axis=1) - 0.5 for k in _NEIGHBOURS[wanted]])


def _best_setting(sample: LabelledFeet, method: Method, seed: int) -> int:
    if method == "untuned svm":
        return 0
    folds = person_folds(sample.people, seed, sample.labels)
    scores: Floats = held_out(lambda train, test: _candidates(sample.of(train), sample.features[test], method), folds)
    positive = sample.per_person(sample.labels) > 0.5
    aucs = [auc(positive, sample.per_person(of_setting)) for of_setting in scores.T]
    return int(np.argmax(aucs))


def nested_scores(sample: LabelledFeet, method: Method, seed: int) -> Floats:
    """Each person's score, the mean of their feet's, from a model that was scaled, tuned and fitted without them."""

    def scores(train: Ints, test: Ints) -> Floats:
        known = sample.of(train)
        setting = _best_setting(known, method, seed)
        return _candidates(known, sample.features[test], method, only=setting)[:, 0]

    return sample.per_person(held_out(scores, person_folds(sample.people, seed, sample.labels)))


def final_svm(sample: LabelledFeet, seed: int) -> Svm:
    setting = _SVM_GRID["svm"][_best_setting(sample, "svm", seed)]
    (svm,) = _svms(sample, [setting])
    return svm

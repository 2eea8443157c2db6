"""Models of the COP line by fuzzy c-means, and the support vector machine (SVM) that identifies them."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from scipy.spatial import KDTree
from sklearn.svm import SVC

from plantar_dash.analyses.gait.method.settings import GaitMethod, Kernel
from plantar_dash.analyses.gait.method.steps import BOX
from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count
from plantar_dash.numerics.clustering.fuzzy import fuzzy_c_means, memberships
from plantar_dash.numerics.validation import block_folds, held_out, person_folds

STEPS_PER_MODEL = 2
# Training takes the square of the steps, and gains nothing beyond this.
MOST_TRAINING_STEPS = 3000
_KERNELS = {"gaussian": "rbf", "linear": "linear", "polynomial": "poly"}


@dataclass(frozen=True, eq=False)
class Models:
    """`centres` are in features divided by `scale`."""

    scale: Floats
    centres: Floats
    objective: float

    def memberships(self, features: Floats) -> Floats:
        return memberships(features / self.scale, self.centres)


@dataclass(frozen=True)
class Identification:
    """Agreement with the models' labels on held-out steps. `confusion` is clustered by identified."""

    by_person: bool
    agreement: dict[Kernel, float]
    folds: list[tuple[int, float]]
    confusion: list[list[int]]


@dataclass(frozen=True)
class GroupTest:
    """How well steps tell people's groups. `confusion` counts people, true by predicted."""

    groups: list[str]
    confusion: list[list[int]]
    step_accuracy: float

    @property
    def people(self) -> int:
        return int(np.sum(self.confusion))

    @property
    def right(self) -> int:
        return int(np.trace(self.confusion))

    @property
    def majority(self) -> float:
        return max(map(sum, self.confusion)) / self.people


def mirrored(features: Floats, which: Mask, width: float) -> Floats:
    """The marked steps as if of the other foot."""
    result = features.copy()
    result[which, 1::2] = width - result[which, 1::2]
    return result


def find_models(features: Floats, clusters: int, seed: int, *, scaled: bool) -> Models:
    """Features that are `scaled` already, as in the paper's tables, are used as they stand."""
    distinct = len(np.unique(features, axis=0))
    if distinct < STEPS_PER_MODEL * clusters:
        raise Refused(
            f"Too few steps: {clusters} models need at least {STEPS_PER_MODEL * clusters}, and these "
            f"recordings have {count(distinct, 'distinct step')}. Add walks, or ask for fewer models."
        )
    scale = np.ones(features.shape[1]) if scaled else np.maximum(features.max(axis=0), 1e-9)
    found = fuzzy_c_means(features / scale, clusters, seed)
    return Models(scale, found.centres, found.objective)


def identify(known: Floats, labels: Ints, new: Floats, method: GaitMethod, *, scaled: bool) -> Ints:
    """The SVM's labels for new steps. It is trained afresh from seeded steps, so a saved model holds only numbers."""

    scale = 1 if scaled else np.maximum(known.max(axis=0), 1e-9)
    random = np.random.default_rng([method.seed, 4])
    taken = np.sort(random.permutation(len(known))[:MOST_TRAINING_STEPS])
    if len(set(labels[taken])) < 2:
        return np.full(len(new), labels[taken[0]])
    machine = SVC(kernel=_KERNELS[method.kernel]).fit(known[taken] / scale, labels[taken])
    return machine.predict(new / scale)


def labels_of_same_steps(known: Floats, labels: Ints, steps: Floats, *, scaled: bool) -> Ints:
    """For each step, the label of the known step that it is, or -1."""

    # A study keeps samples in single precision, so a step read from its file again may differ in the last decimal.
    tolerance = 1e-5 if scaled else 1.5e-3
    distances, nearest = KDTree(known).query(steps, p=np.inf, distance_upper_bound=tolerance)
    same = np.isfinite(distances)
    found = np.full(len(steps), -1)
    found[same] = labels[nearest[same]]
    return found


def _cross_validated(features: Floats, labels: Ints, folds: Ints, method: GaitMethod, *, scaled: bool) -> Ints:
    def predicted(train: Ints, test: Ints) -> Ints:
        return identify(features[train], labels[train], features[test], method, scaled=scaled)

    return held_out(predicted, folds)


def _confusion(true: Ints, predicted: Ints, classes: int) -> list[list[int]]:
    return np.bincount(true * classes + predicted, minlength=classes**2).reshape(classes, -1).tolist()


def identification(
    features: Floats, models: Models, people: Ints, method: GaitMethod, *, scaled: bool
) -> Identification:
    labels = models.memberships(features).argmax(axis=1)
    by_person = len(set(people)) > 1
    folds = person_folds(people, method.seed) if by_person else block_folds(len(labels))
    predicted = {}
    for kernel in get_args(Kernel):
        with_kernel = GaitMethod(kernel=kernel, seed=method.seed)
        predicted[kernel] = _cross_validated(features, labels, folds, with_kernel, scaled=scaled)
    hits = predicted[method.kernel] == labels
    hits_by_fold = [hits[folds == fold] for fold in np.unique(folds)]
    return Identification(
        by_person=by_person,
        agreement={kernel: float((own == labels).mean()) for kernel, own in predicted.items()},
        folds=[(len(own), float(own.mean())) for own in hits_by_fold],
        confusion=_confusion(labels, predicted[method.kernel], len(models.centres)),
    )


def group_test(
    features: Floats, people: Ints, groups: list[str | None], method: GaitMethod, *, scaled: bool
) -> GroupTest | None:
    """`groups` is per person. A person is put where most of their steps are. Needs two groups of two people."""
    names = sorted({name for name in groups if name and groups.count(name) > 1})
    if len(names) < 2:
        return None
    group_of = np.array([names.index(name) if name in names else -1 for name in groups])
    known = group_of[people] >= 0
    people = people[known]
    labels = group_of[people]
    folds = person_folds(people, method.seed, labels)
    predicted = _cross_validated(features[known], labels, folds, method, scaled=scaled)
    votes = np.zeros((len(groups), len(names)), dtype=int)
    np.add.at(votes, (people, predicted), 1)
    tested = group_of >= 0
    confusion = _confusion(group_of[tested], votes.argmax(axis=1)[tested], len(names))
    return GroupTest(names, confusion, float((predicted == labels).mean()))


def _trait(values: Floats, own: Mask, *, lower: str, higher: str) -> list[str]:
    """How a model's steps differ from all, if they plainly do."""
    shift = values[own].mean() - values.mean()
    # Where all steps are alike, a shift can be large beside their spread and yet too small to see.
    if abs(shift) <= max(0.35 * values.std(), 0.02 * values.mean()):
        return []
    return [higher if shift > 0 else lower]


def model_names(features: Floats, labels: Ints, sides: Ints, clusters: int, *, scaled: bool) -> list[str]:
    """What sets each model's line apart. `sides` is -1 for left, 1 for right and 0 where it is not known."""
    as_right_feet = mirrored(features, sides < 0, width=1 if scaled else BOX[1])
    lateral = as_right_feet[:, 1::2].mean(axis=1)
    forward = features[:, 2:8:2].mean(axis=1)
    inwards, outwards = ("more medial", "more lateral") if sides.all() else ("further left", "further right")
    names = []
    for label in range(clusters):
        own = labels == label
        words = []
        if own.any():
            lean = sides[own].mean()
            if abs(lean) > 0.6 > abs(sides.mean()):
                words.append("right feet" if lean > 0 else "left feet")
            words += _trait(forward, own, lower="longer on the heel", higher="sooner on the forefoot")
            words += _trait(lateral, own, lower=inwards, higher=outwards)
        names.append((", ".join(words) or "near the average").capitalize())
    return names

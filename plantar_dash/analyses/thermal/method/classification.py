"""The paper's feature sets, a plain baseline and the best model, beside what needs no thermogram at all."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.thermal.method.classifiers import LabelledFeet, Method, Svm, final_svm, nested_scores
from plantar_dash.analyses.thermal.method.features import SoleFeatures
from plantar_dash.analyses.thermal.method.scores import Performance, ScoreEstimate, auc_gain, performance
from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.errors import Refused
from plantar_dash.model.progress import Progress

LEAST_PEOPLE = 3  # Per group, so that every inner fold still trains on both.
WHOLE_FEET_ONLY = "The model knows whole feet only, and part of this foot is missing."
# The rows of `SoleFeatures.colour` that each takes, and whether it adds the median and IQR.
PAPER_SETS = {"RBT": ([0, 1], True), "RB": ([0, 1], False), "RT": ([0], True), "BT": ([1], True)}
_FAR_LEVEL_SD = 4
_LEAST_FAR_LEVEL_C = 6
_PAPER_METHODS: tuple[Method, ...] = ("svm", "knn")


@dataclass(frozen=True, eq=False)
class PaperModel:
    features: str
    method: Method
    performance: Performance


@dataclass(frozen=True, eq=False)
class Classification:
    """`over_age` is the best model's AUC less that of age, among the people whose age is known."""

    best: Performance
    plain: Performance
    paper: list[PaperModel]
    majority: Performance
    age: Performance | None
    over_age: ScoreEstimate | None
    svm: Svm
    log_odds_per_score: float

    def require_familiar(self, foot: SoleFeatures) -> None:
        """A model says nothing about a foot far outside those that it was trained on."""
        features = best_features(foot)
        median_c = features[0]
        usual_c = self.svm.mean[0]
        sd_c = self.svm.scale[0]
        if abs(median_c - usual_c) > max(_FAR_LEVEL_SD * sd_c, _LEAST_FAR_LEVEL_C):
            raise Refused(
                f"At {median_c:.1f} °C, the {foot.side} foot is far outside what the model has seen "
                f"({usual_c:.1f} ± {sd_c:.1f} °C)."
            )
        if self.svm.is_far_from(features):
            raise Refused(f"The {foot.side} foot's pattern of temperatures is far outside what the model has seen.")

    def resemblance(self, feet: Sequence[SoleFeatures]) -> float:
        """Of one person's feet to the positive group, from 0 to 1, were the groups equally large."""
        whole = [foot for foot in feet if not foot.missing_share]
        if not whole:
            raise Refused(WHOLE_FEET_ONLY)
        for foot in whole:
            self.require_familiar(foot)
        score = self.svm.scores(np.array([best_features(foot) for foot in whole])).mean()
        return float(1 / (1 + np.exp(-self.log_odds_per_score * score)))


def plain_features(foot: SoleFeatures) -> Floats:
    return np.concatenate([foot.median_c, foot.iqr_c, foot.mean_c, foot.sd_c, foot.median_c[1:] - foot.median_c[0]])


def best_features(foot: SoleFeatures) -> Floats:
    return np.concatenate([plain_features(foot), foot.skewness, foot.texture, foot.map_c - foot.mean_c[0]])


def paper_features(foot: SoleFeatures, name: str) -> Floats:
    planes, with_temperature = PAPER_SETS[name]
    colour = np.full((2, 6), np.nan) if foot.colour is None else foot.colour
    features = colour[planes].ravel()
    if with_temperature:
        return np.append(features, [foot.median_c[0], foot.iqr_c[0]])
    return features


def enough(positive: Mask) -> bool:
    return bool(min(positive.sum(), (~positive).sum()) >= LEAST_PEOPLE)


def _cross_validated(sample: LabelledFeet, method: Method, seed: int) -> Performance:
    positive = sample.per_person(sample.labels) > 0.5
    return performance(positive, nested_scores(sample, method, seed), seed)


def classify(
    feet: Sequence[SoleFeatures],
    people: Ints,
    positive: Mask,
    ages: Floats,
    seed: int,
    progress: Progress,
) -> Classification:
    """`people` gives each foot's place in `positive` and `ages`. An age that is not known is NaN."""
    from sklearn.linear_model import LogisticRegression  # It loads slowly.

    labels = positive[people].astype(int)
    progress(0, "Cross-validating the temperature models")
    best = LabelledFeet(np.array([best_features(foot) for foot in feet]), people, labels)
    plain = LabelledFeet(np.array([plain_features(foot) for foot in feet]), people, labels)
    scores = nested_scores(best, "svm", seed)

    paper = []
    pictured = np.flatnonzero([foot.colour is not None for foot in feet])
    if enough(positive[np.unique(people[pictured])]):
        for number, name in enumerate(PAPER_SETS, 1):
            progress(number / (len(PAPER_SETS) + 1), f"Cross-validating the feature set {name}")
            rows = np.array([paper_features(foot, name) for foot in feet])
            sample = LabelledFeet(rows, people, labels).of(pictured)
            paper += [PaperModel(name, method, _cross_validated(sample, method, seed)) for method in _PAPER_METHODS]

    age = None
    over_age = None
    has_age = np.isfinite(ages)
    group = positive[has_age]
    if enough(group):
        ages_alone = LabelledFeet(ages[has_age, None], people=np.arange(len(group)), labels=group.astype(int))
        by_age = nested_scores(ages_alone, "untuned svm", seed)
        age = performance(group, by_age, seed)
        over_age = auc_gain(group, scores[has_age], by_age, seed)

    calibration = LogisticRegression(class_weight="balanced", fit_intercept=False).fit(scores[:, None], positive)
    majority_scores = np.full(len(positive), positive.mean() - 0.5)
    return Classification(
        best=performance(positive, scores, seed),
        plain=_cross_validated(plain, "untuned svm", seed),
        paper=paper,
        majority=performance(positive, majority_scores, seed),
        age=age,
        over_age=over_age,
        svm=final_svm(best, seed),
        log_odds_per_score=max(0.0, float(calibration.coef_[0, 0])),
    )

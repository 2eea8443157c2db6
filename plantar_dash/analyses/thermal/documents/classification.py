"""What is said of the thermogram classifiers, always beside the baselines."""

from typing import Any

from plantar_dash.analyses.thermal.figures.curves import roc_curves
from plantar_dash.analyses.thermal.finding import GroupClassifier
from plantar_dash.analyses.thermal.method.classification import Classification
from plantar_dash.analyses.thermal.method.scores import Performance, ScoreEstimate
from plantar_dash.model.wording import group_words, listing, sentence_case
from plantar_dash.present.confusion import confusion_matrix
from plantar_dash.present.document import Fact, Picture, Section
from plantar_dash.present.table import Cell, Table

FOR_RESEARCH = "Resemblance to this study's groups is for research. It is neither a diagnosis nor a risk of an ulcer."
_METHODS = {"svm": "SVM", "knn": "k-NN"}
_MEASURES = ("AUC", "Accuracy", "Sensitivity", "Specificity", "Precision", "F1")


def _against(model: GroupClassifier) -> str:
    return listing(map(group_words, model.against))


def _interval(estimate: ScoreEstimate) -> str:
    return f"{estimate.low:.2f} to {estimate.high:.2f}"


def headline(model: GroupClassifier) -> str:
    tells = "tells" if model.found.best.auc.low > 0.5 else "is not shown to tell"
    return f"Temperature {tells} {group_words(model.positive)} from {_against(model)}."


def accuracy_words(found: Classification) -> str:
    return (
        f"It put {found.best.accuracy.value:.0%} of people in their own group, "
        f"against {found.majority.accuracy.value:.0%} by always guessing the larger one."
    )


def age_words(found: Classification) -> str:
    if found.age is None or found.over_age is None:
        return "Too few ages are known to rule out that age alone does as well. Add them in a participant sheet."
    known = ""
    if found.age.people < found.best.people:
        known = f" in the {found.age.people} people whose age is known"
    if found.over_age.low > 0:
        return f"Temperature does better than age alone{known}."
    if found.age.auc.low <= 0.5:
        return f"Temperature is not shown to do better than age alone{known}, which may itself be chance."
    return f"Age alone does as well{known}, so the model may be recognising age rather than disease."


def evidence(found: Classification) -> str:
    age = f"; by age alone, {found.age.auc.value:.2f}" if found.age else ""
    return f"The AUC is {found.best.auc.value:.2f} (95% interval {_interval(found.best.auc)}){age}."


def summary(model: GroupClassifier) -> str:
    return f"{headline(model)} {age_words(model.found)} {evidence(model.found)}"


def _main(found: Classification) -> list[tuple[str, Performance]]:
    return [("Best temperature model", found.best), ("Plain statistics", found.plain)]


def _paper(found: Classification) -> list[tuple[str, Performance]]:
    return [(f"{trial.features}, {_METHODS[trial.method]}", trial.performance) for trial in found.paper]


def _all(found: Classification) -> list[tuple[str, Performance]]:
    age = [("Age alone", found.age)] if found.age else []
    return [*_main(found), *age, ("Majority", found.majority), *_paper(found)]


def _estimates(found: Performance) -> dict[str, ScoreEstimate | None]:
    return {
        "auc": found.auc,
        "accuracy": found.accuracy,
        "sensitivity": found.sensitivity,
        "specificity": found.specificity,
        "precision": found.precision,
        "f1": found.f1,
    }


def _cell(one: ScoreEstimate | None) -> Cell:
    return f"{one.value:.2f} ({one.low:.2f}–{one.high:.2f})" if one else None


def scores_table(found: Classification) -> Table:
    rows: list[list[Cell]] = [[name, one.people, *map(_cell, _estimates(one).values())] for name, one in _all(found)]
    return Table(["Model", "People", *_MEASURES], rows)


def best_section(model: GroupClassifier) -> Section:
    found = model.found
    best = found.best
    names = [sentence_case(model.positive), sentence_case(", ".join(model.against))]
    return Section(
        "People the model had not seen",
        facts=[
            Fact(f"{best.sensitivity.value:.0%}", f"of {group_words(model.positive)} recognised (sensitivity)"),
            Fact(f"{best.specificity.value:.0%}", f"of {_against(model)} recognised (specificity)"),
            Fact(f"{best.accuracy.value:.0%}", "of everyone (accuracy)"),
            Fact(f"{found.majority.accuracy.value:.0%}", "by always naming the larger group (majority)"),
            *([Fact(f"{found.age.accuracy.value:.0%}", "by age alone")] if found.age else []),
        ],
        pictures=[
            [
                Picture(
                    roc_curves(_main(found), found.age),
                    "Recognised against false alarms",
                    "Nearer the top left is better (ROC curves)",
                ),
                Picture(confusion_matrix(best.confusion, names, "People's group", "By the model"), "The best model"),
            ]
        ],
        notes=[
            "The number beside each curve (AUC) is how often the model puts two people, one of each group, in the "
            "right order; 0.5 is chance. The band is the best model's 95% interval."
        ],
    )


def all_section(model: GroupClassifier) -> Section:
    found = model.found
    notes = ["Five folds of whole people, tuned within each; one score per person; 95% intervals."]
    by_method = []
    for method in _METHODS.values():
        own = [(name, scores) for name, scores in _paper(found) if name.endswith(method)]
        if own:
            figure = roc_curves(own, found.age)
            by_method.append(Picture(figure, f"Colour features with {method}", "With the 95% band of RBT"))
    notes.append(
        "R and B are the red and blue planes of the false-colour picture, and T is the median and IQR."
        if found.paper
        else "The colour features RBT, RB, RT and BT need false-colour pictures, which too few of these feet have."
    )
    pictures = [by_method] if by_method else []
    return Section("Every model beside the baselines", pictures=pictures, table=scores_table(found), notes=notes)


def _as_data(found: Performance) -> dict[str, Any]:
    estimates = _estimates(found)
    values = {name: one and one.value for name, one in estimates.items()}
    intervals = {name: one and [one.low, one.high] for name, one in estimates.items()}
    return {"people": found.people, **values, "intervals": intervals}


def model_as_data(model: GroupClassifier) -> dict[str, Any]:
    """Scripts depend on these names."""
    found = model.found
    return _as_data(found.best) | {
        "positive": model.positive,
        "against": model.against,
        "majority_accuracy": found.majority.accuracy.value,
        "age_only_auc": found.age and found.age.auc.value,
        "better_than_age": found.over_age and found.over_age.low > 0,
        "compared": [{"name": name, **_as_data(one)} for name, one in _all(found)[1:]],
    }

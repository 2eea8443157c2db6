"""What a manuscript says of gait models, and the call that repeats them."""

from plantar_dash.analyses.gait.document import KERNELS, feet_words
from plantar_dash.analyses.gait.finding import Gait
from plantar_dash.demo.cop_tables import CREDIT, TABLE_NUMBERS
from plantar_dash.model.wording import count
from plantar_dash.present.methods import MethodsText, analysed_sentence
from plantar_dash.present.python_call import PythonCall


def _steps_sentence(result: Gait) -> str:
    steps = count(len(result.labels), "step")
    if example := result.request.example:
        return f"We analysed the {steps} of Table {TABLE_NUMBERS[example]} of {CREDIT}."
    return analysed_sentence(steps, len(result.people), f"{result.set}; feet: {feet_words(result)}")


def methods(result: Gait) -> MethodsText:
    method = result.request.method
    features = (
        "Each step was described by its centre of pressure at 0, 25, 50, 75 and 100% of contact, along and across "
        "the foot, and each of these ten features was divided by its maximum."
    )
    if result.sample.scaled:
        features = "Each step had ten features of its centre of pressure, which were scaled already."
    folds = "whole people" if len(result.people) > 1 else "consecutive steps"
    sentences = [
        _steps_sentence(result),
        features,
        f"Steps were clustered into {count(len(result.names), 'model')} by fuzzy c-means (m = 2, the least objective "
        "of 20 starts), and each was given the model of its largest membership.",
        f"A support vector machine (kernel: {KERNELS[method.kernel]}) learnt these labels, and its agreement with "
        f"them was measured on held-out {folds}.",
    ]
    if result.group_test:
        sentences.append("The same classifier was cross-validated by person against the participants' groups.")
    return MethodsText(sentences, ("scikit-learn",), method.seed)


def python_call(result: Gait) -> PythonCall:
    request = result.request
    method = request.method
    arguments = {"clusters": method.clusters, "sides": method.feet, "kernel": method.kernel, "seed": method.seed}
    selection = None if request.example else request.selection
    return PythonCall("gait", arguments | {"example": request.example}, selection, ("summary", "agreement"))

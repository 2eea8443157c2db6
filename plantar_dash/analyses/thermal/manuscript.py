"""What a manuscript says of the analyses of temperature, and the calls that repeat them."""

from plantar_dash.analyses.thermal.finding import GroupClassifier, Thermal
from plantar_dash.analyses.thermal.insoles import InsoleTemperatures
from plantar_dash.model.wording import count, group_words, listing
from plantar_dash.present.methods import MethodsText, analysed_sentence
from plantar_dash.present.python_call import PythonCall


def _classifier_sentences(model: GroupClassifier) -> list[str]:
    against = listing(map(group_words, model.against))
    baselines = "the majority and age alone" if model.found.age else "the majority"
    return [
        f"A support vector machine with a Gaussian kernel was trained on 89 features of temperature to tell "
        f"{group_words(model.positive)} from {against}, and was compared with {baselines}.",
        "It was cross-validated in up to five folds of whole people, with scaling and tuning inside the training "
        "folds. A person's score was the mean of their feet's.",
        "The 95% intervals are over people: a bootstrap for the AUC, and Wilson's for proportions.",
    ]


def methods(result: Thermal) -> MethodsText:
    sentences = [
        analysed_sentence(f"thermograms of {count(len(result.feet), 'foot')}", len(result.people), result.set),
        "Each sole was divided at 20, 40 and 70% of its length, and the median and interquartile range of each "
        "region's temperatures and the Thermal Change Index were computed.",
        "Groups were described by each person's latest thermogram of each side whose outline was not in doubt.",
    ]
    if result.pairs:
        sentences.append(
            "The right sole was mirrored and registered onto the left, and the means of 15 mm discs were compared "
            "at eight sites against a limit of 2.2 °C."
        )
    if result.trained is None:
        return MethodsText(sentences, ("scipy",))
    sentences += _classifier_sentences(result.trained)
    return MethodsText(sentences, ("scipy", "scikit-learn"), result.request.seed)


def python_call(result: Thermal) -> PythonCall:
    request = result.request
    arguments: dict[str, object] = {"features_only": request.features_only, "seed": request.seed}
    shown = ["feet"]
    if not request.features_only:
        arguments |= {"positive": request.positive, "against": request.against}
        shown += ["asymmetry", "scores"] if result.trained else ["asymmetry"]
    return PythonCall("thermal", arguments, request.selection, tuple(shown))


def warming_methods(result: InsoleTemperatures) -> MethodsText:
    recordings = f"the temperatures in {count(len(result.feet), 'recording')} of single feet"
    sentences = [
        analysed_sentence(recordings, len(result.people), result.set),
        "Standing was told from the pressure, and readings outside 0 to 50 °C were treated as lost.",
        "A region's warming was its median temperature in the last minute of standing less that in the first.",
    ]
    return MethodsText(sentences)

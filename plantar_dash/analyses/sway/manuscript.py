"""What a manuscript says of a sway analysis, and the call that repeats it."""

from plantar_dash.analyses.sway.documents.patterns import run_name, run_words
from plantar_dash.analyses.sway.finding import MeasuredSet, Sway, SwayRun
from plantar_dash.model.wording import count, listing
from plantar_dash.present.methods import MethodsText, analysed_sentence
from plantar_dash.present.python_call import PythonCall

_CENTROIDS = {"pam": "round medoids (PAM)", "dba": "round barycentres (DBA)"}


def _choice_sentence(result: Sway, run: SwayRun) -> str:
    indices = "the Calinski-Harabasz, Davies-Bouldin and Dunn indices"
    if len(result.runs) == 1:
        return f"The clustering was described by {indices}."
    if run is result.runs[result.best]:
        return f"We report {run_words(run)}, which {indices} ranked highest at that slot length."
    best = run_words(result.runs[result.best])
    return f"We report {run_words(run)}, by our own choice; {indices} favoured {best}."


def _measuring_sentences(measured: MeasuredSet) -> list[str]:
    trials = f"{count(len(measured.trials), 'trial')} of quiet standing"
    return [
        analysed_sentence(trials, len(measured.people), measured.set),
        "Each trial's sway was measured, unfiltered, by the area of its 95% prediction ellipse, its mean velocity "
        "and the mean frequency of its Welch spectrum.",
    ]


def conditions_methods(measured: MeasuredSet) -> MethodsText:
    compared = (
        "A person's repeated trials were averaged. Where five people or more had two conditions, these were compared "
        "within people by a paired t-test, with Holm's correction over all comparisons and measures."
    )
    return MethodsText([*_measuring_sentences(measured), compared], ("scipy",))


def methods(result: Sway, run: SwayRun) -> MethodsText:
    method = result.request.method
    sentences = [
        *_measuring_sentences(result.measured),
        f"The {count(len(result.variables), 'variable')} of each trial were cut into slots of "
        f"{listing(f'{seconds:g}' for seconds in method.slots_s)} s, low-pass filtered at 12 Hz (second-order "
        f"Butterworth, forward and backward) and resampled to {method.rate_hz} Hz.",
        "Slots were compared by dynamic time warping (L1 cost, symmetric steps, no window) and clustered "
        f"{listing(_CENTROIDS[centroid] for centroid in method.centroids)}, with K = {listing(method.ks)}.",
        _choice_sentence(result, run),
        "Post-hoc tests between patterns are descriptive, since the slots of one person are not independent.",
    ]
    return MethodsText(sentences, ("scipy", "numba", "kmedoids"), method.seed)


def python_call(result: Sway, run: SwayRun) -> PythonCall:
    method = result.request.method
    arguments = {
        "slot_s": method.slots_s,
        "k": method.ks,
        "method": method.centroids,
        "rate_hz": method.rate_hz,
        "seed": method.seed,
        "show": run_name(run),
    }
    return PythonCall("sway", arguments, result.request.selection, ("summary", "runs"))

"""The paragraph of a manuscript that says how an analysis was done."""

from dataclasses import dataclass
from importlib.metadata import version

from plantar_dash import __version__
from plantar_dash.model.wording import count, listing
from plantar_dash.pipeline.cohort import Selection

_NAMES = {"numpy": "NumPy", "scipy": "SciPy", "numba": "Numba"}


@dataclass(frozen=True)
class MethodsText:
    """`sentences` are in the past tense, and say what was analysed and with which settings. They name nobody.

    `libraries` are the distributions that did the mathematics, such as "statsmodels". `seed` is None where nothing
    was drawn at random.
    """

    sentences: list[str]
    libraries: tuple[str, ...] = ()
    seed: int | None = None


def _cohort_sentences(selection: Selection, filter_words: str) -> list[str]:
    sentences = []
    if filter_words:
        sentences.append(f"Recordings were included by these criteria: {filter_words}.")
    if selection.groups:
        groups = "group" if len(selection.groups) == 1 else "groups"
        sentences.append(f"Only the {groups} {listing(f'“{name}”' for name in selection.groups)} took part.")
    if selection.balanced_seed is not None:
        sentences.append(f"Equally many people were drawn from each group (seed {selection.balanced_seed}).")
    return sentences


def _software(text: MethodsText, program_version: str) -> str:
    """The installed libraries need not be those of an earlier version's result, so it gets none of their versions."""
    libraries = []
    for library in dict.fromkeys(["numpy", *text.libraries]):
        name = _NAMES.get(library, library)
        libraries.append(f"{name} {version(library)}" if program_version == __version__ else name)
    seed = "" if text.seed is None else f" with seed {text.seed}"
    return f"The analysis ran in Plantar Dash {program_version}{seed}, using {listing(libraries)}."


def paragraph(text: MethodsText, selection: Selection, filter_words: str, program_version: str) -> str:
    """Who was chosen follows the first sentence, which says who was analysed."""
    first, *rest = text.sentences
    return " ".join([first, *_cohort_sentences(selection, filter_words), *rest, _software(text, program_version)])


def analysed_sentence(what: str, people: int, source: object) -> str:
    return f"We analysed {what} from {count(people, 'person')} ({source})."

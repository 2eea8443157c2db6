"""Which details of sway trials are conditions, and the cohort's measures under each."""

import re
from dataclasses import astuple, dataclass

from plantar_dash.analyses.sway.finding import MeasuredSet, MeasuredTrial
from plantar_dash.analyses.sway.method.conditions import ConditionCell, Contrast, cells_of, contrasts_of
from plantar_dash.model.sway import CONDITION_HEADINGS
from plantar_dash.model.wording import words_in

SESSION = "Session"
_REPETITION_WORDS = {"rep", "repetition", "trial"}
_CONDITION_WORDS = CONDITION_HEADINGS - _REPETITION_WORDS
_MOST_VALUES = 8
_LEAST_STATED = 0.8


@dataclass(frozen=True, eq=False)
class Conditions:
    """`unstated` counts the trials that lack a value for one of the `factors`, and so are in no cell."""

    measured: MeasuredSet
    factors: list[str]
    cells: list[ConditionCell]
    contrasts: list[Contrast]
    unstated: int


def is_word(text: str) -> bool:
    return len(text) <= 14 and not re.search(r"\d", text)


def _is_condition(heading: str, values: list[str | None], described_trials: int) -> bool:
    stated = [value for value in values if value]
    if len(set(stated)) < 2:
        return False
    if words_in(heading) & _CONDITION_WORDS:
        return True
    # Under another heading, a condition is a few words that nearly every trial has; a remark is not.
    few_words = len(set(stated)) <= _MOST_VALUES and all(map(is_word, stated))
    repeated = len(stated) >= 2 * len(set(stated))
    return few_words and repeated and len(stated) >= _LEAST_STATED * described_trials


def _factors(trials: list[MeasuredTrial]) -> dict[str, list[str | None]]:
    """The conditions in the sheet of trials; or else those in the files' names; or else the sessions."""
    headings = dict.fromkeys(heading for trial in trials for heading in trial.details)
    from_sheet = {
        heading: [trial.details.get(heading) for trial in trials]
        for heading in headings
        if heading.casefold() not in _REPETITION_WORDS
    }
    labels = [trial.entry.label for trial in trials]
    from_names = {
        "Trial": [label.trial or None for label in labels],
        "Footwear": [label.footwear for label in labels],
    }
    listed = sum(bool(trial.details) for trial in trials)
    for columns, described in ((from_sheet, listed), (from_names, len(trials))):
        found = {heading: values for heading, values in columns.items() if _is_condition(heading, values, described)}
        if found:
            return found
    sessions: list[str | None] = [f"{SESSION} {label.session}" for label in labels]
    return {SESSION: sessions} if 2 <= len(set(sessions)) <= _MOST_VALUES else {}


def by_condition(measured: MeasuredSet) -> Conditions:
    factors = _factors(measured.trials)
    stated = []
    for number, trial in enumerate(measured.trials):
        condition = tuple(values[number] or "" for values in factors.values())
        if all(condition):
            stated.append((trial.entry.label.key, condition, astuple(trial.measures)))
    cells = cells_of(stated)
    return Conditions(
        measured=measured,
        factors=list(factors),
        cells=cells,
        contrasts=contrasts_of(cells),
        unstated=len(measured.trials) - len(stated),
    )

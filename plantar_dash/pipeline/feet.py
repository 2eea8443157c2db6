"""Which recordings are trials of one and the same foot."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from plantar_dash.model.recording import Entry, Label, RecordingSet, Side
from plantar_dash.model.wording import natural_order

BAREFOOT = "barefoot"
_PIECE = re.compile(r"[^\W\d_]+|\d+")
_ACTIVITY_WORDS = {"walk", "walking", "static", "stand", "standing"}
_COUNTING_WORDS = {
    *("trial", "take", "run", "rep", "repeat", "redo", "step", "scan", "test", "measurement"),
    *("sole", "sheet", "versuch", "messung", "schritt", "tabelle"),
    *_ACTIVITY_WORDS,
}
# The 2 of "after 2" counts trials, but that of "insole 2" tells two insoles apart.
_COUNTED_STAGES = {"before", "after", "pre", "post", "baseline"}


def _is_count(piece: str) -> bool:
    return piece.isdigit() or len(piece) == 1


def named_condition(label: Label) -> str | None:
    """What a trial's name says beyond counting, such as "after". Trials that differ in it must not be averaged.

    Walks at stated times are told apart by any name that is not plainly a count, even by a and b.
    """
    return _condition_in(label.trial, is_timed=bool(label.time))


@lru_cache(maxsize=4096)
def _condition_in(trial: str, *, is_timed: bool) -> str | None:
    pieces = _PIECE.findall(trial.casefold())
    if is_timed and len(pieces) == 1 and not pieces[0].isdigit():
        return None if pieces[0] in _ACTIVITY_WORDS else pieces[0]
    telling = []
    is_counting = not (is_timed and trial[:1].isalpha())
    for piece in pieces:
        if piece in _COUNTING_WORDS:
            is_counting = True
        elif not _is_count(piece):
            is_counting = piece in _COUNTED_STAGES
            telling.append(piece)
        elif not is_counting:
            telling.append(piece)
    return " ".join(telling) or None


def numbered_trial(label: Label, number: int) -> Label:
    """Another trial of the same condition."""
    trial = f"{label.trial} trial {number}" if named_condition(label) else f"{label.trial} {number}"
    return replace(label, trial=trial.strip())


def _footwear_of(entry: Entry) -> str | None:
    """The footwear, where it is known. A step on a plate is barefoot unless its label says otherwise."""
    label = entry.label
    if label.is_barefoot or not (label.footwear or entry.set.in_shoe):
        return BAREFOOT
    return label.footwear


def condition_of(entry: Entry) -> str | None:
    footwear = _footwear_of(entry)
    named = named_condition(entry.label)
    return f"{footwear}, {named}" if footwear and named else footwear or named or None


@dataclass(frozen=True)
class Foot:
    """One participant's side in one session, condition and set. `entries` are its trials, or its steps on a plate."""

    entries: list[Entry]

    @property
    def label(self) -> Label:
        """That of the first trial."""
        return self.entries[0].label

    @property
    def key(self) -> str:
        return self.label.key

    @property
    def side(self) -> Side | None:
        return self.label.side

    @property
    def condition(self) -> str | None:
        return condition_of(self.entries[0])

    @property
    def set(self) -> RecordingSet:
        return self.entries[0].set

    @property
    def unit(self) -> str | None:
        return self.entries[0].unit

    @property
    def date(self) -> str | None:
        return min((entry.label.date for entry in self.entries if entry.label.date), default=None)

    @property
    def occasion_key(self) -> tuple[object, ...]:
        """The same for the left and the right foot of one session, condition and set."""
        return _occasion_key(self.entries[0])


def _occasion_key(entry: Entry) -> tuple[object, ...]:
    condition = condition_of(entry) or ""
    label = entry.label
    return label.key, label.session.casefold(), label.date, condition.casefold(), entry.set


def _foot_key(entry: Entry) -> tuple[object, ...]:
    side_or_own = entry.label.side or (entry.id, entry.digest)
    return _occasion_key(entry), side_or_own, entry.unit


def one_trial_each(entries: Iterable[Entry]) -> list[Entry]:
    """Of each foot of `feet_of`, for counting them."""
    return list({_foot_key(entry): entry for entry in entries}.values())


def _in_trial_order(trials: list[Entry]) -> list[Entry]:
    return sorted(trials, key=lambda entry: natural_order(entry.label.trial)) if len(trials) > 1 else trials


def feet_of(entries: Iterable[Entry]) -> list[Foot]:
    """From recordings' parts, in the order in which each foot first comes.

    A recording of unknown side could be either foot, so it pools with no other. Nor do trials in different units,
    or of different days.
    """
    trials = defaultdict(list)
    for entry in entries:
        trials[_foot_key(entry)].append(entry)
    return [Foot(_in_trial_order(own)) for own in trials.values()]

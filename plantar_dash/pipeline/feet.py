"""Which recordings are trials of one and the same foot."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from plantar_dash.model.recording import Entry, Label, RecordingSet, Side
from plantar_dash.model.wording import natural_order

BAREFOOT = "barefoot"
_WORD = re.compile(r"[^\W\d_]+")
_COUNTING_WORDS = {
    *("trial", "take", "walk", "walking", "run", "rep", "repeat", "redo", "step", "scan", "test", "measurement"),
    *("static", "stand", "standing", "sole", "sheet", "versuch", "messung", "schritt", "tabelle"),
}


def named_condition(label: Label) -> str | None:
    """What a trial's name says beyond counting, such as "after". Trials that differ in it must not be averaged."""
    words = _WORD.findall(label.trial.casefold())
    telling = [word for word in words if word not in _COUNTING_WORDS]
    if all(len(word) == 1 for word in telling):  # Trials a, b and c are counted too.
        return None
    return " ".join(telling)


def _footwear_of(entry: Entry) -> str | None:
    """The footwear, where it is known. A step on a plate is barefoot unless its label says otherwise."""
    label = entry.label
    if label.is_barefoot or not (label.footwear or entry.set.in_shoe):
        return BAREFOOT
    return label.footwear


def condition_of(entry: Entry) -> str | None:
    return ", ".join(filter(None, (_footwear_of(entry), named_condition(entry.label)))) or None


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


def feet_of(entries: Iterable[Entry]) -> list[Foot]:
    """From recordings' parts, in the order in which each foot first comes.

    A recording of unknown side could be either foot, so it pools with no other. Nor do trials in different units,
    or of different days.
    """
    trials = defaultdict(list)
    for entry in entries:
        side_or_own = entry.label.side or (entry.id, entry.digest)
        trials[_occasion_key(entry), side_or_own, entry.unit].append(entry)
    return [Foot(sorted(own, key=lambda entry: natural_order(entry.label.trial))) for own in trials.values()]

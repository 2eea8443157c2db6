"""The free columns of sheets: those that fill a participant's `other` and a trial's `details`."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace

from plantar_dash.model.identifying import reason_to_hold_back
from plantar_dash.model.participant import Participant, participant_key
from plantar_dash.model.sway import TrialRow
from plantar_dash.model.visits import without_visit
from plantar_dash.model.wording import listing


def column_key(heading: str) -> str:
    """`Site` and `site` are one column."""
    return heading.casefold()


@dataclass(frozen=True)
class FreeColumn:
    """`cells` are each a participant's key and a text. `of_trials` has the texts about trials, by their names."""

    heading: str
    cells: set[tuple[str, str]] = field(default_factory=set, repr=False)
    of_trials: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def key(self) -> str:
        return column_key(self.heading)

    @property
    def reason_to_hold_back(self) -> str | None:
        return reason_to_hold_back(self.heading, self.cells, of_trials=bool(self.of_trials))

    @property
    def of_people(self) -> dict[str, str]:
        """By key, for each person whose rows agree."""
        if self.of_trials:
            return {}
        texts = defaultdict(list)
        for key, text in self.cells:
            texts[key].append(text)
        return {key: own[0] for key, own in texts.items() if len(own) == 1}


def free_columns(people: Iterable[Participant], trials: Iterable[TrialRow] = ()) -> list[FreeColumn]:
    """A person may come several times."""
    of_people: dict[str, FreeColumn] = {}
    for person in people:
        for heading, text in person.other.items():
            column = of_people.setdefault(column_key(heading), FreeColumn(heading))
            column.cells.add((participant_key(person.id), text))
    of_trials: dict[str, FreeColumn] = {}
    for trial in trials:
        for heading, text in trial.details.items():
            column = of_trials.setdefault(column_key(heading), FreeColumn(heading))
            column.cells.add((participant_key(trial.participant), text))
            column.of_trials[trial.name] = text
    return [*of_people.values(), *of_trials.values()]


def is_among(heading: str, keys: Container[str]) -> bool:
    """Each visit's copy of a column goes with it."""
    return column_key(heading) in keys or column_key(without_visit(heading)) in keys


def texts_without(texts: dict[str, str], keys: Container[str]) -> dict[str, str]:
    return {heading: text for heading, text in texts.items() if not is_among(heading, keys)}


def person_without(person: Participant, keys: Container[str]) -> Participant:
    return replace(person, other=texts_without(person.other, keys))


def trial_without(trial: TrialRow, keys: Container[str]) -> TrialRow:
    return replace(trial, details=texts_without(trial.details, keys))


def people_with(people: Iterable[Participant], column: FreeColumn) -> list[Participant]:
    texts = column.of_people
    filled = []
    for person in people:
        text = texts.get(participant_key(person.id))
        filled.append(person if text is None else replace(person, other=person.other | {column.heading: text}))
    return filled


def trials_with(trials: Iterable[TrialRow], column: FreeColumn) -> list[TrialRow]:
    texts = {name.casefold(): text for name, text in column.of_trials.items()}
    filled = []
    for trial in trials:
        text = texts.get(trial.name.casefold())
        filled.append(trial if text is None else replace(trial, details=trial.details | {column.heading: text}))
    return filled


def held_back_notes(columns: Iterable[FreeColumn]) -> tuple[str, ...]:
    headings = dict.fromkeys(f"“{column.heading}”" for column in columns)
    if not headings:
        return ()
    return (
        f"Held back, so that people are known only by their ID: {listing(headings)}. "
        "Staff can admit a column under Participants, or with import --admit.",
    )

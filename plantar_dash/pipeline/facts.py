"""What is known of a recording without measuring it, by column: its person's details, its session, side and so on."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any, Literal, TypeAlias, TypeVar

from plantar_dash.model.columns import column_key
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Entry
from plantar_dash.model.visits import at_session, sessions_of
from plantar_dash.model.wording import listing, sentence_case
from plantar_dash.model.yes_no import NO, YES, answer_in, is_unknown, plain_spellings
from plantar_dash.pipeline.feet import condition_of
from plantar_dash.pipeline.ulcer_history import with_recorded_history
from plantar_dash.study import participants, recordings, trials
from plantar_dash.study.store import Study

FactValue: TypeAlias = str | int | float | None
# A grade is a number with a few levels, which can be limited like a number and compared like groups.
FactKind = Literal["text", "grade", "number", "date"]

Owner = TypeVar("Owner", bound=Hashable)

QUESTIONS = ("ulcer_history", "amputation")

_LATEST = ""  # In place of a session.
_MOST_NUMBERED_CATEGORIES = 6
_NUMBER = r"-?(0|[1-9]\d*)([.,]\d+)?"
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class FactColumn:
    """`name` is for commands and tables, and `title` for pages. One from a sheet has its `heading` there."""

    name: str
    title: str
    kind: FactKind = "text"
    of_person: bool = True
    unit: str | None = None
    heading: str | None = None

    @property
    def title_with_unit(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


PARTICIPANT = FactColumn("participant", "Participant")
_DETAILS = [
    FactColumn("group", "Group"),
    FactColumn("sex", "Sex"),
    FactColumn("age_years", "Age", "number", unit="years"),
    FactColumn("height_cm", "Height", "number", unit="cm"),
    FactColumn("weight_kg", "Weight", "number", unit="kg"),
    FactColumn("bmi_kg_m2", "BMI", "number", unit="kg/m²"),
    FactColumn("risk_category", "Risk category", "grade"),
    FactColumn("ulcer_history", "Ulcer history"),
    FactColumn("amputation", "Amputation"),
]
_OF_RECORDING = [
    FactColumn("session", "Session", of_person=False),
    FactColumn("condition", "Condition", of_person=False),
    FactColumn("side", "Side", of_person=False),
    FactColumn("date", "Date", "date", of_person=False),
    FactColumn("activity", "Activity", of_person=False),
    FactColumn("device", "Device", of_person=False),
    FactColumn("synthetic", "Synthetic", of_person=False),
]
_OTHER_NAMES = {"footwear": "condition", "risk": "risk_category", "id": "participant"}


def numbers_or_texts(values: list[str | None]) -> list[Any]:
    """A sheet's own column counts as numbers if every value in it is a plain one."""
    if all(value is None or re.fullmatch(_NUMBER, value) for value in values):
        return [value and float(value.replace(",", ".")) for value in values]
    return values


def value_text(value: FactValue) -> str:
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def plain_answer(column: FactColumn, value: FactValue) -> FactValue:
    """Yes or no in place of a sheet's own words on an ulcer or an amputation."""
    if column.name not in QUESTIONS:
        return value
    return {True: YES, False: NO, None: None}[answer_in(value_text(value))]


def covariate_values(column: FactColumn, values: Iterable[FactValue]) -> list[FactValue]:
    """Text is adjusted for as categories, which would leave out everybody whose number nobody shares."""
    plain = [plain_answer(column, value) for value in values]
    texts = {value.casefold() for value in plain if isinstance(value, str)}
    numeric = {text for text in texts if re.match(r"[<>≤≥]?\s*-?\d", text)}
    if len(numeric) > _MOST_NUMBERED_CATEGORIES:
        odd = sorted(text for text in texts if not re.fullmatch(_NUMBER, text))
        such_as = f" such as “{odd[0]}”" if odd else ""
        raise Refused(f"{column.title} has numbers, and also text{such_as}. Give plain numbers to adjust for it.")
    return [value.casefold() if isinstance(value, str) else value for value in plain]


def _spell_answers_alike(values: dict[Owner, dict[str, FactValue]], columns: Iterable[FactColumn]) -> None:
    """Otherwise Y and yes would be two groups, and a filter for one would drop the other."""
    for column in columns:
        rows = [row for row in values.values() if isinstance(row[column.name], str)]
        texts: list[str] = [value_text(row[column.name]) for row in rows]
        spellings = plain_spellings([*texts, YES] if column.name in QUESTIONS else texts)
        for row, text in zip(rows, texts, strict=True):
            row[column.name] = spellings.get(text.casefold(), text)


def _condition(entry: Entry) -> str | None:
    """Another kind's trial is often named after its file, which tells no condition and may have the person's ID."""
    if entry.kind == "pressure":
        return condition_of(entry)
    label = entry.label
    trial = label.trial.casefold()
    is_condition = label.key not in trial and not re.search(r"\d", trial)
    return ", ".join(filter(None, (label.footwear, trial if is_condition else None))) or None


_FROM_ENTRY: dict[str, Callable[[Entry], FactValue]] = {
    "session": attrgetter("label.session"),
    "condition": _condition,
    "side": attrgetter("label.side"),
    "date": attrgetter("label.date"),
    "activity": attrgetter("set.activity"),
    "device": attrgetter("set.device"),
    "synthetic": attrgetter("set.synthetic"),
}


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold()).strip()


@dataclass(frozen=True)
class Facts:
    """`columns` are by name. `details` are by a person's key, and `of_trials` by a recording's id, then by column.

    `at_visits` are a person's details at one session, where a sheet has a row per visit.
    """

    columns: dict[str, FactColumn]
    details: dict[str, dict[str, FactValue]]
    of_trials: dict[int, dict[str, FactValue]] = field(default_factory=dict)
    at_visits: dict[tuple[str, str], dict[str, FactValue]] = field(default_factory=dict)

    def of(self, entry: Entry) -> dict[str, FactValue]:
        """Every column, with None for what is not known. For a `Foot`, pass any of its entries."""
        own = {name: value_of(entry) for name, value_of in _FROM_ENTRY.items()}
        return {**dict.fromkeys(self.columns), **self._at_visit(entry), **self.of_trials.get(entry.id, {}), **own}

    def _at_visit(self, entry: Entry) -> dict[str, FactValue]:
        label = entry.label
        return self.at_visits.get((label.key, label.session)) or self.details[label.key]

    def value(self, entry: Entry, name: str) -> FactValue:
        """One column of `of`."""
        if value_of := _FROM_ENTRY.get(name):
            return value_of(entry)
        row = self._at_visit(entry) if self.columns[name].of_person else self.of_trials.get(entry.id, {})
        return row.get(name)

    def varies(self, entries: Sequence[Entry], name: str) -> bool:
        """Whether these recordings differ in this column."""
        values = map(_FROM_ENTRY.get(name) or partial(self.value, name=name), entries)
        first = next(values, None)
        return any(value != first for value in values)

    def distinct(self, entries: Sequence[Entry], columns: Iterable[FactColumn]) -> dict[str, set[FactValue]]:
        """By column, the values that these recordings have."""
        rows = list({id(row): row for row in map(self._at_visit, entries)}.values())
        found = {}
        for column in columns:
            name = column.name
            values = (row.get(name) for row in rows) if column.of_person else (self.value(one, name) for one in entries)
            found[name] = set(values)
        return found

    def find(self, typed: str) -> FactColumn | None:
        """By its name or title in any case, so that "weight" is `weight_kg`."""
        columns = list(self.columns.values())
        exact = (one for one in columns if column_key(one.name) == column_key(typed.strip()))
        wanted = _loosely(_OTHER_NAMES.get(_loosely(typed), typed))
        loose = (one for one in columns if wanted in map(_loosely, (one.name, one.title, one.title_with_unit)))
        return next(exact, None) or next(loose, None)

    def column(self, typed: str) -> FactColumn:
        if found := self.find(typed):
            return found
        raise Refused(f"The study has no column “{typed.strip()}”. Choose among {listing(self.columns)}.")


def _known_details(person: Participant) -> dict[str, FactValue]:
    details = {one.name: getattr(person, one.name) for one in _DETAILS if one.name != "bmi_kg_m2"}
    return {"participant": person.id, **details, "bmi_kg_m2": person.bmi and round(person.bmi, 2)}


def _kind_of(values: Iterable[FactValue]) -> FactKind:
    texts = [value for value in values if isinstance(value, str)]
    if not texts:
        return "number"
    return "date" if all(map(_ISO_DAY.fullmatch, texts)) else "text"


def _with_sheet_columns(
    rows: dict[Owner, dict[str, str]], values: dict[Owner, dict[str, FactValue]], taken: set[str], *, of_person: bool
) -> list[FactColumn]:
    """Adds the rows' cells to `values`. A heading that is `taken` by another column is marked as the sheet's."""
    headings: dict[str, str] = {}
    texts: dict[str, dict[Owner, str]] = defaultdict(dict)
    for owner, row in rows.items():
        for heading, text in row.items():
            headings.setdefault(column_key(heading), heading)
            if not is_unknown(text):
                texts[column_key(heading)][owner] = text
    columns = []
    for column, heading in headings.items():
        name = heading
        while column_key(name) in taken:
            name += " (sheet)"
        taken.add(column_key(name))
        cells = numbers_or_texts([texts[column].get(owner) for owner in rows])
        for owner, cell in zip(rows, cells, strict=True):
            values[owner][name] = cell
        columns.append(FactColumn(name, sentence_case(name), _kind_of(cells), of_person, heading=heading))
    return columns


def facts_among(people: dict[str, Participant], trial_rows: dict[int, dict[str, str]] | None = None) -> Facts:
    """For these people alone, such as those that a stored result has copies of."""
    taken = {one.name for one in (PARTICIPANT, *_DETAILS, *_OF_RECORDING)} | {"region"}
    states = {(key, _LATEST): person for key, person in people.items()}
    for key, person in people.items():
        states |= {(key, session): at_session(person, session) for session in sessions_of(person)}
    details = {when: _known_details(person) for when, person in states.items()}
    of_people = _with_sheet_columns({when: one.other for when, one in states.items()}, details, taken, of_person=True)
    of_trials: dict[int, dict[str, FactValue]] = {entry_id: {} for entry_id in trial_rows or {}}
    conditions = _with_sheet_columns(trial_rows or {}, of_trials, taken, of_person=False)
    _spell_answers_alike(details, [*(one for one in _DETAILS if one.name in QUESTIONS), *of_people])
    _spell_answers_alike(of_trials, conditions)
    columns = [PARTICIPANT, *_DETAILS, *of_people, *_OF_RECORDING, *conditions]
    latest = {key: details.pop((key, _LATEST)) for key in people}
    return Facts({one.name: one for one in columns}, latest, of_trials, details)


def study_facts(study: Study) -> Facts:
    """Of everybody who has a recording and has not withdrawn, without the hidden columns."""

    def read() -> Facts:
        entries = recordings.entries(study, None)
        people = {
            key: person
            for key, person in participants.shown(study, participants.all_as_stored(study)).items()
            if not person.withdrawn
        }
        sway = [entry for entry in entries if entry.kind == "sway" and entry.label.key in people]
        return facts_among(with_recorded_history(study, people), trials.details(study, sway))

    return study.until_changed("facts", read)

"""Which outcomes the profiles can be held against. Only people's details are offered, never the pressures."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass

from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import PATIENT
from plantar_dash.model.wording import listing
from plantar_dash.model.yes_no import YES, answer_in
from plantar_dash.pipeline.facts import PARTICIPANT, QUESTIONS, FactColumn, Facts, FactValue, value_text
from plantar_dash.present.disclosure import LEAST_PEOPLE

ULCER_HISTORY = "ulcer_history"
_MOST_LEVELS = 6
_TYPED = re.compile(r"(.+?)\s*(>=|=)\s*(.+)", re.DOTALL)


@dataclass(frozen=True)
class FootOutcome:
    """A yes or no from a column: whether it has this `level`, or for a number whether it is at least so high."""

    column: FactColumn
    level: str | float

    @property
    def typed(self) -> str:
        """As commands, the API and addresses spell it."""
        return f"{self.column.name}{'=' if isinstance(self.level, str) else '>='}{value_text(self.level)}"

    @property
    def title(self) -> str:
        title = self.column.title.replace("_", " ")
        if isinstance(self.level, str):
            return title if self.level == YES else f"{title}: {self.level}"
        return " ".join(filter(None, [title, value_text(self.level), self.column.unit, "or more"]))

    def holds(self, value: FactValue) -> bool | None:
        if value is None:
            return None
        if not isinstance(self.level, str):
            return float(value) >= self.level
        text = value_text(value)
        return answer_in(text) if self.level == YES else text.casefold() == self.level.casefold()


def _values(facts: Facts, column: FactColumn) -> list[FactValue]:
    return [own[column.name] for own in facts.details.values() if own[column.name] is not None]


def _levels(facts: Facts, column: FactColumn) -> list[str | float]:
    """The likeliest to be meant comes first. A rare value is not offered, since it could tell whose it is."""
    values = _values(facts, column)
    if column.name in QUESTIONS:
        return [YES]
    if column.kind == "text":
        people_with = Counter(value_text(value).casefold() for value in values)
        if YES in people_with:
            return [YES]
        common = [text for text, people in people_with.most_common(_MOST_LEVELS) if people >= LEAST_PEOPLE]
        return [*sorted(common, key=lambda text: (text != PATIENT, text))] if len(people_with) > 1 else []
    numbers = [float(value) for value in values if value is not None]
    above_lowest = sorted(set(numbers), reverse=True)[:-1]
    if len(above_lowest) < _MOST_LEVELS:
        return [*above_lowest]
    return [max(statistics.median_high(numbers), above_lowest[-1])]


def also_yes(facts: Facts, outcome: FootOutcome) -> list[str]:
    """The other answers that count as a yes, without those so rare that they could tell whose they are."""
    if outcome.level != YES or outcome.column.name in QUESTIONS:
        return []
    people_with = Counter(value_text(value).casefold() for value in _values(facts, outcome.column))
    common = (text for text, people in people_with.items() if people >= LEAST_PEOPLE)
    return sorted(text for text in common if text != YES and answer_in(text))


def _can_be_tested(column: FactColumn) -> bool:
    return column.of_person and column.kind != "date" and column != PARTICIPANT


def offered_outcomes(facts: Facts) -> list[FootOutcome]:
    """Ulcer history is always there, and first: events may tell it where no sheet does."""
    first = (ULCER_HISTORY, "risk_category")
    columns = [column for column in facts.columns.values() if _can_be_tested(column) and _values(facts, column)]
    columns = [*(facts.columns[name] for name in first), *(one for one in columns if one.name not in first)]
    return [FootOutcome(column, level) for column in columns for level in _levels(facts, column)]


def person_column(facts: Facts, typed: str) -> FactColumn:
    column = facts.column(typed)
    if not _can_be_tested(column):
        usable = [one.name for one in facts.columns.values() if _can_be_tested(one)]
        raise Refused(f"“{column.name}” is no detail of a person that can be tested. Choose among {listing(usable)}.")
    return column


def _typed_level(facts: Facts, column: FactColumn, sign: str, text: str) -> str | float:
    if column.kind == "text":
        known = sorted({value_text(value).casefold() for value in _values(facts, column)})
        if sign != "=" or text.casefold() not in (*known, *_levels(facts, column)):
            raise Refused(f"Write {column.name}=VALUE with one of its values: {', '.join(known) or 'it has none'}.")
        return text.casefold()
    is_number = re.fullmatch(r"-?\d+([.,]\d+)?", text)
    least = float(text.replace(",", ".")) if is_number else None
    # Being the highest value is the same as being at least that.
    highest = max((float(value or 0) for value in _values(facts, column)), default=None)
    if least is None or (sign == "=" and least != highest):
        raise Refused(f"{column.title} is a number. Write {column.name}>=NUMBER.")
    return least


def outcome_called(facts: Facts, typed: str) -> FootOutcome:
    """From COLUMN, COLUMN=VALUE or COLUMN>=NUMBER."""
    parts = None if facts.find(typed) else _TYPED.fullmatch(typed.strip())
    column = person_column(facts, parts[1] if parts else typed)
    if parts:
        return FootOutcome(column, _typed_level(facts, column, parts[2], parts[3]))
    if levels := _levels(facts, column):
        return FootOutcome(column, levels[0])
    raise Refused(f"{column.title} is missing, the same for everybody, or has no value that five people share.")

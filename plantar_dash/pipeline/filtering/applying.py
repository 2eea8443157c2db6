"""Which recordings a filter keeps."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from plantar_dash.model.criteria import FIRST, LATEST, NOT_RECORDED, Criterion, Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry
from plantar_dash.model.yes_no import NO, YES
from plantar_dash.pipeline.facts import PARTICIPANT, FactColumn, Facts, FactValue, plain_answer, study_facts, value_text
from plantar_dash.pipeline.filtering.people import keys_named_by
from plantar_dash.pipeline.filtering.sessions import outermost_sessions
from plantar_dash.pipeline.flow import Stage
from plantar_dash.study.store import Study

_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_part = operator.attrgetter("id", "set.activity")


def _has(column: FactColumn, value: FactValue, wanted: str) -> bool:
    text = value_text(value)
    if column.kind == "date" and wanted:
        return text.startswith(wanted)
    return text.casefold() == wanted.casefold()


def _meets(column: FactColumn, criterion: Criterion, value: FactValue) -> bool | None:
    """An empty cell meets nothing but the wish for an empty cell."""
    if {YES, NO} & set(criterion.values) and value not in criterion.values:
        value = plain_answer(column, value)
    if value is None and NOT_RECORDED not in criterion.values:
        return None
    if not criterion.is_limit:
        return any(_has(column, value, wanted) for wanted in criterion.values) == (criterion.relation == "=")
    (limit,) = criterion.values
    if column.kind == "date":  # A limit may be a month or a year.
        return _COMPARE[criterion.relation](str(value)[: len(limit)], limit)
    return _COMPARE[criterion.relation](value, float(limit))


def _by_value(facts: Facts, criterion: Criterion, entries: list[Entry]) -> Stage:
    column = facts.column(criterion.column)
    if criterion.is_limit and column.kind == "text":
        raise Refused(f"The column {column.name} now has text, so it takes no limit. Correct it, or change the filter.")
    answers = [(entry, _meets(column, criterion, facts.value(entry, column.name))) for entry in entries]
    kept = [entry for entry, answer in answers if answer]
    return Stage(criterion, kept, [entry for entry, answer in answers if answer is None])


def _by_participant(study: Study, criterion: Criterion, entries: list[Entry]) -> Stage:
    named = keys_named_by(study, criterion.values)
    kept = [entry for entry in entries if (entry.label.key in named) == (criterion.relation == "=")]
    return Stage(criterion, kept, [])


def is_by_order(criterion: Criterion) -> bool:
    return criterion.column == "session" and bool({FIRST, LATEST} & set(criterion.values))


def _by_order(criterion: Criterion, entries: list[Entry]) -> Stage:
    names = {value.casefold() for value in criterion.values} - {FIRST, LATEST}
    matched = {_part(entry) for entry in entries if entry.label.session.casefold() in names}
    unordered: set[object] = set()
    for end in {FIRST, LATEST} & set(criterion.values):
        chosen, unknown = outermost_sessions(entries, first=end == FIRST)
        matched.update(map(_part, chosen))
        unordered.update(map(_part, unknown))
    unordered -= matched
    known = [entry for entry in entries if _part(entry) not in unordered]
    kept = [entry for entry in known if (_part(entry) in matched) == (criterion.relation == "=")]
    return Stage(criterion, kept, [entry for entry in entries if _part(entry) in unordered])


def sifted(study: Study, where: Where, entries: list[Entry]) -> Iterator[Stage]:
    """One criterion after another. First and latest come last, and so are among the sessions that meet the rest."""
    for criterion in sorted(where, key=is_by_order):
        if criterion.column == PARTICIPANT.name:
            step = _by_participant(study, criterion, entries)
        elif is_by_order(criterion):
            step = _by_order(criterion, entries)
        else:
            step = _by_value(study_facts(study), criterion, entries)
        entries = step.kept
        yield step


def kept_by(study: Study, where: Where, entries: list[Entry]) -> list[Entry]:
    """`entries` are parts, of people who have not withdrawn."""
    steps = list(sifted(study, where, entries))
    return steps[-1].kept if steps else entries

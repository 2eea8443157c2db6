"""From what somebody typed or chose to a filter. A slip must not give an empty cohort, or silently a smaller one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import cast

from plantar_dash.model.criteria import FIRST, LATEST, NOT_RECORDED, Criterion, Relation, Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.groups import groups_among
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import listing, natural_order
from plantar_dash.model.yes_no import NO, YES, plain_spellings
from plantar_dash.pipeline.facts import PARTICIPANT, QUESTIONS, FactColumn, Facts, study_facts, value_text
from plantar_dash.pipeline.filtering.people import keys_named_by
from plantar_dash.pipeline.roster import handles, roster
from plantar_dash.study import recordings, volunteers
from plantar_dash.study.store import Study

HOW_TO_TYPE = "COLUMN=VALUE, such as group=patient, or a limit, such as age>=60"
_RELATION = re.compile(r">=|<=|!=|==|=>|=<|<>|[=<>≥≤≠]")
_SAME_RELATION = {"==": "=", "=>": ">=", "=<": "<=", "<>": "!=", "≥": ">=", "≤": "<=", "≠": "!="}
_SAME_VALUE = {
    "sex": {"female": "f", "woman": "f", "women": "f", "male": "m", "man": "m", "men": "m"},
    "side": {"l": "left", "r": "right"},
    "session": {"earliest": FIRST, "last": LATEST},
}
_ALL_SESSIONS = "all"
_GONE = "no longer in the study"
_MOST_VALUES_NAMED = 12


def has_relation(text: str) -> bool:
    found = _RELATION.search(text)
    return found is not None and bool(text[: found.start()].strip())


def criterion_in(text: str, facts: Facts) -> Criterion:
    """Still unchecked. A heading such as "HbA1c > 7" has a sign of its own, so the longest known column counts."""
    if not has_relation(text):
        raise Refused(f"“{text}” is not a filter. Write {HOW_TO_TYPE}.")
    signs = list(_RELATION.finditer(text))
    sign = next((one for one in reversed(signs) if facts.find(text[: one.start()])), signs[0])
    relation = cast(Relation, _SAME_RELATION.get(sign[0], sign[0]))
    return Criterion(text[: sign.start()].strip(), relation, (text[sign.end() :].strip(),))


def entries_in_use(study: Study) -> list[Entry]:
    """The parts of every kind of recording, of those who have not withdrawn."""
    people = study_facts(study).details
    whole = (entry for entry in recordings.entries(study, None) if entry.kind != "thermogram part")
    return recordings.parts(entry for entry in whole if entry.label.key in people)


def values_in(column: FactColumn, facts: Facts, entries: Iterable[Entry]) -> list[str]:
    """In order, each in one spelling, with `NOT_RECORDED` if a cell is empty."""
    texts = set(map(value_text, {facts.value(entry, column.name) for entry in entries}))
    spellings = {text.casefold(): text for text in sorted(texts, reverse=True)}
    if column.kind in ("number", "grade"):
        return sorted(spellings.values(), key=lambda text: (not text, float(text or 0)))
    return sorted(spellings.values(), key=lambda text: (not text, natural_order(text), text))


def _number(column: FactColumn, typed: str) -> str:
    bare = typed.removesuffix(column.unit or "").strip()
    if not re.fullmatch(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)", bare):
        raise Refused(f"The column {column.name} has numbers, and “{typed}” is not one.")
    return value_text(float(bare.replace(",", ".")))


def _date(typed: str) -> str:
    """A day, a month or a year in ISO form. With slashes and the year last, day and month cannot be told apart."""
    parts = []
    if re.fullmatch(r"\d{4}([-/.]\d\d?){0,2}", typed):
        parts = [int(part) for part in re.split(r"\D", typed)]
    elif re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", typed):
        parts = [int(part) for part in reversed(typed.split("."))]
    try:
        year, month, day = [*parts, 1, 1][:3]
        return "-".join(date(year, month, day).isoformat().split("-")[: len(parts)])
    except ValueError:
        raise Refused(f"“{typed}” is not a date that is certain. Write it as 2024-03-31, 2024-03 or 2024.") from None


def _limit(column: FactColumn, typed: str, present: list[str]) -> str:
    if column.kind == "text":
        no_numbers = [text for text in present if text and not re.fullmatch(r"-?[\d.,]+", text)]
        such_as = f", such as “{no_numbers[0]}”" if no_numbers and column != PARTICIPANT else ""
        raise Refused(f"The column {column.name} has text{such_as}, so it takes = or != and no limit.")
    return _date(typed) if column.kind == "date" else _number(column, typed)


def no_such_value(column: str, typed: str, present: list[str]) -> Refused:
    known = [text for text in present if text]
    has = f" It has {listing(known)}." if 0 < len(known) <= _MOST_VALUES_NAMED else ""
    hint = " For several values, give the column once with each." if "," in typed else ""
    return Refused(f"The column {column} has no value “{typed}”.{has}{hint}")


def _handle(study: Study, typed: str) -> str:
    if participant_key(typed) not in study_facts(study).details:
        raise no_such_value(PARTICIPANT.name, typed, [])
    return handles(study)(participant_key(typed))


def _value(study: Study, column: FactColumn, typed: str, present: list[str]) -> str:
    """As the study spells it."""
    if column == PARTICIPANT:
        return _handle(study, typed)
    if typed == NOT_RECORDED:
        return typed
    spellings = {text.casefold(): text for text in present}
    wanted = typed
    if column.kind == "date":
        wanted = _date(typed)
        spellings = {day[:length]: day[:length] for day in present for length in (4, 7, 10)}
    elif column.kind != "text":
        wanted = _number(column, typed)
    elif column.name == "group":
        people = (member.person for member in roster(study) if member.key in study_facts(study).details)
        wanted = groups_among(people, volunteers.chosen(study)).called(typed) or typed
    elif column.name == "session":
        spellings |= {FIRST: FIRST, LATEST: LATEST}
    elif column.name in QUESTIONS and any(present):
        spellings |= {YES: YES, NO: NO}
    same_values = _SAME_VALUE.get(column.name) or plain_spellings([YES])
    for candidate in (wanted.casefold(), same_values.get(wanted.casefold())):
        if candidate in spellings:
            return spellings[candidate]
    raise no_such_value(column.name, typed, present)


def checked(study: Study, criteria: Iterable[Criterion | str]) -> Where:
    """The filter in the one form that is stored, whatever its spelling. A text is such as "age>=60"."""
    criteria = list(criteria)
    if not criteria:
        return ()
    facts = study_facts(study)
    entries = entries_in_use(study)
    merged: dict[tuple[str, Relation, str], list[str]] = defaultdict(list)
    takes_all_sessions = False
    for given in criteria:
        criterion = criterion_in(given, facts) if isinstance(given, str) else given
        column = facts.column(criterion.column)
        present = values_in(column, facts, entries)
        for typed in map(str.strip, criterion.values):
            if criterion.is_limit:
                limit = _limit(column, typed, present)
                merged[column.name, criterion.relation, limit] = [limit]
            elif (column.name, criterion.relation, typed.casefold()) == ("session", "=", _ALL_SESSIONS):
                takes_all_sessions = True
            else:
                merged[column.name, criterion.relation, ""].append(_value(study, column, typed, present))
    if takes_all_sessions:
        merged.pop(("session", "=", ""), None)
    return tuple(
        Criterion(name, relation, tuple(sorted(set(values)))) for (name, relation, _), values in merged.items()
    )


def with_ids(study: Study, where: Where) -> Where:
    """As `checked` takes it again. People who have left the study are dropped."""
    typed = []
    for criterion in where:
        if criterion.column == PARTICIPANT.name:
            details = study_facts(study).details
            keys = sorted(keys_named_by(study, criterion.values) & details.keys())
            named = tuple(value_text(details[key][PARTICIPANT.name]) for key in keys)
            # Without this, a filter for people who have all left would take everybody.
            criterion = replace(criterion, values=named or ((_GONE,) if criterion.relation == "=" else ()))
        elif criterion.column not in study_facts(study).columns:  # Its values may have been hidden on purpose.
            criterion = Criterion(criterion.column, "=", (_GONE,))
        typed.append(criterion)
    return tuple(typed)


def as_texts(study: Study, where: Where) -> list[str]:
    """What `--where`, and `where=` in Python, take for this filter. It may have participants' IDs."""
    return [f"{one.column}{one.relation}{value}" for one in with_ids(study, where) for value in one.values]

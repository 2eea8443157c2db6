"""What recordings can be compared by: a column's values, the order of sessions, or an ulcer of the foot."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from plantar_dash.model.criteria import FIRST, LATEST
from plantar_dash.model.errors import Refused
from plantar_dash.model.groups import Groups
from plantar_dash.model.recording import SIDES, Entry
from plantar_dash.model.time_words import place_in_time
from plantar_dash.model.wording import group_words, in_sentence, listing, natural_order, words_in
from plantar_dash.model.yes_no import NO, YES, answer_in, plain_spellings
from plantar_dash.pipeline.cohort import Cohort
from plantar_dash.pipeline.facts import FactColumn, Facts, FactValue, plain_answer, study_facts, value_text
from plantar_dash.pipeline.filtering.sessions import outermost_sessions
from plantar_dash.pipeline.ulcer_history import had_ulcer, ulcer_records
from plantar_dash.study.store import Study

VISIT = "visit"
ULCER = "ulcer"
MOST_LEVELS = 8

_NEVER_COMPARED = ("participant", "date", "activity", "device", "synthetic")
_BASELINE_WORDS = {"no", "none", "control", "usual", "normal", "slow", "open", "firm", "sham"}
_NO_THING = re.compile(
    r"(smoker|drinker|user|wearer|amputee|diabetic|obese|ed)$|^(is|has|uses|wears|lives) ", re.IGNORECASE
)
_SEXES = {"f": "women", "m": "men", "other": "people of another sex"}


@dataclass(frozen=True, eq=False)
class Grouping:
    """A way to sort recordings into `levels`, of which the first is the usual reference.

    `phrase` names a level after the word "in". Only where it `may_pair` can a person be their own control.
    """

    name: str
    title: str
    levels: list[str]
    level_of: Callable[[Entry], str | None]
    phrase: Callable[[str], str]
    may_pair: bool

    @property
    def can_compare(self) -> bool:
        return 2 <= len(self.levels) <= MOST_LEVELS


def _baseline_first(level: str) -> tuple[object, ...]:
    stage, numbers = place_in_time(level)
    return stage, not words_in(level) & _BASELINE_WORDS, level != "barefoot", numbers, natural_order(level)


def _telling_part(level: str, levels: list[str]) -> str:
    """Of "barefoot, fast" beside "barefoot, slow", only "fast"."""
    shared = set.intersection(*(set(one.split(", ")) for one in levels))
    return ", ".join(part for part in level.split(", ") if part not in shared) or level


def _names_a_thing(title: str) -> bool:
    """One can be with neuropathy, but not with "smoker", "insulin treated" or "lives alone"."""
    return not _NO_THING.search(title)


def _phrase(column: FactColumn, levels: list[str], level: str) -> str:
    title = in_sentence(column.title)
    if column.name == "group":
        return group_words(level)
    if column.name == "sex":
        return _SEXES[level]
    if column.name in ("session", "risk_category"):
        return f"{title} {level}"
    if not column.of_person:
        return f"the “{_telling_part(level, levels)}” {title}"
    if {one.casefold() for one in levels} == {YES, NO} and _names_a_thing(title):
        return f"people {'with' if level.casefold() == YES else 'without'} {title}"
    return f"people with “{level}” for {title}"


def _by_text(column: FactColumn, text_of: Callable[[Entry], str], texts: Iterable[str]) -> Grouping:
    """Values that differ only in their capitals are one level."""
    spellings = {text.casefold(): text for text in sorted(texts) if text}
    is_numeric = column.kind in ("number", "grade")
    levels = sorted(spellings.values(), key=float) if is_numeric else sorted(spellings.values(), key=_baseline_first)
    return Grouping(
        name=column.name,
        title=column.title,
        levels=levels,
        level_of=lambda entry: spellings.get(text_of(entry).casefold()),
        phrase=lambda level: _phrase(column, levels, level),
        may_pair=not column.of_person,
    )


def _by_column(column: FactColumn, facts: Facts, cohort: Cohort, values: Iterable[FactValue]) -> Grouping:
    """`values` are those that the cohort has in this column."""

    @cache
    def as_text(value: FactValue) -> str:
        return value_text(plain_answer(column, value))

    split = _by_text(column, lambda entry: as_text(facts.value(entry, column.name)), map(as_text, values))
    if column.name == "group":
        volunteers = cohort.groups.volunteers
        return replace(split, levels=sorted(split.levels, key=lambda level: level != volunteers))
    if column.name == "side":
        # A thermogram of both soles has no side until it is measured.
        return replace(
            split,
            levels=list(SIDES) if cohort.entries and cohort.entries[0].is_of_feet else [],
            level_of=lambda entry: entry.label.side,
            phrase=lambda side: f"{side} feet",
        )
    return split


def _by_visit(entries: list[Entry]) -> Grouping:
    """Somebody with one session, or with sessions whose order nothing tells, has no level."""
    first = {entry.id for entry in outermost_sessions(entries, first=True)[0]}
    latest = {entry.id for entry in outermost_sessions(entries, first=False)[0]}
    level_by_id = dict.fromkeys(first - latest, FIRST) | dict.fromkeys(latest - first, LATEST)
    return Grouping(
        name=VISIT,
        title="First and latest session",
        levels=[level for level in (FIRST, LATEST) if level in level_by_id.values()],
        level_of=lambda entry: level_by_id.get(entry.id),
        phrase=lambda level: f"the {level} session",
        may_pair=True,
    )


def _by_ulcer(study: Study, cohort: Cohort) -> Grouping:
    records = ulcer_records(study)

    def level_of(entry: Entry) -> str | None:
        label = entry.label
        history = cohort.people[label.key].ulcer_history
        had_one = had_ulcer(label.side, label.date, records.get(label.key, []), answer_in(history), history)
        return {True: YES, False: NO, None: None}[had_one]

    is_known = any(entry.is_of_feet and level_of(entry) == YES for entry in cohort.entries)
    return Grouping(
        name=ULCER,
        title="Ulcer history of that foot",
        levels=[NO, YES] if is_known else [],
        level_of=level_of,
        phrase=lambda level: f"feet {'with' if level == YES else 'without'} an ulcer history",
        may_pair=False,
    )


def _each_split(study: Study, cohort: Cohort, only: Container[str] | None) -> Iterator[Grouping]:
    facts = study_facts(study)
    columns = [column for column in facts.columns.values() if column.name not in _NEVER_COMPARED]
    columns = [column for column in columns if only is None or column.name.casefold() in only]
    values = facts.distinct(cohort.entries, columns)
    yield from (_by_column(column, facts, cohort, values[column.name]) for column in columns)
    if only is None or VISIT in only:
        yield _by_visit(cohort.entries)
    if only is None or ULCER in only:
        yield _by_ulcer(study, cohort)


def splits_of(study: Study, cohort: Cohort, only: Container[str] | None = None) -> dict[str, Grouping]:
    """By name, also those that this cohort cannot be compared by. A sheet's own column keeps its name.

    `only` has the names that are wanted, in lower case.
    """
    found: dict[str, Grouping] = {}
    for split in _each_split(study, cohort, only):
        earlier = found.get(split.name.casefold())
        found[split.name.casefold()] = earlier if earlier and len(earlier.levels) > 1 else split
    return {split.name: split for split in found.values()}


def _why_not(split: Grouping) -> str:
    if len(split.levels) > MOST_LEVELS:
        remedy = (
            f"Compare by {VISIT}, for first against latest" if split.name == "session" else "Add a column of groups"
        )
        return f"{split.title} has {len(split.levels)} values, and at most {MOST_LEVELS} can be compared. {remedy}."
    if split.name == ULCER:
        return "No ulcer is known from before these recordings. Add ulcer_history or ulcer_side to the sheet."
    if split.name == VISIT:
        return "Nobody here has two sessions whose order is known."
    if split.levels:
        return f"{split.title} is “{split.levels[0]}” in all of these recordings that have it, so nothing is compared."
    return f"{split.title} is not recorded for any of these recordings."


def _usable(study: Study, cohort: Cohort) -> list[Grouping]:
    return [split for split in splits_of(study, cohort).values() if split.can_compare]


def split_called(study: Study, cohort: Cohort, typed: str | None) -> Grouping:
    """With nothing typed, the first that can be compared by, which is the group where there are groups."""
    if typed is None:
        if not (usable := _usable(study, cohort)):
            raise Refused("These recordings have nothing to compare. Add a participant sheet with a group column.")
        return usable[0]
    column = study_facts(study).find(typed)
    names = [typed.strip().casefold(), column.name.casefold() if column else ""]
    by_spelling = {name.casefold(): split for name, split in splits_of(study, cohort, names).items()}
    split = by_spelling.get(names[0]) or by_spelling.get(names[1])
    if split is None:
        usable = _usable(study, cohort)
        choices = f" Choose among {listing(one.name for one in usable)}." if usable else ""
        raise Refused(f"These recordings cannot be compared by “{typed}”.{choices}")
    if not split.can_compare:
        raise Refused(_why_not(split))
    return split


def level_called(split: Grouping, typed: str, groups: Groups) -> str:
    wanted = (groups.called(typed) if split.name == "group" else None) or typed.strip()
    spellings = {_telling_part(level, split.levels).casefold(): level for level in split.levels}
    spellings |= {level.casefold(): level for level in split.levels}
    for candidate in (wanted.casefold(), plain_spellings([YES]).get(wanted.casefold())):
        if candidate in spellings:
            return spellings[candidate]
    raise Refused(f"{split.title} has no value “{typed}” in these recordings. It has {listing(split.levels)}.")

"""From observations to the rows of a test: each with its person, its level and its covariates."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.differences.observing import Observation
from plantar_dash.analyses.differences.results import PersonMean
from plantar_dash.analyses.differences.splitting import Grouping
from plantar_dash.model.arrays import Floats
from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import count, in_sentence, listing, sentence_case
from plantar_dash.numerics.inference.designs import is_paired
from plantar_dash.pipeline.facts import FactColumn, Facts, FactValue, covariate_values
from plantar_dash.pipeline.feet import Foot
from plantar_dash.present.disclosure import LEAST_PEOPLE


@dataclass(frozen=True, eq=False)
class Arranged:
    """`levels` and each of `covariates` have a value for each observation. `compared` are the levels to test."""

    observations: list[Observation]
    levels: list[str | None]
    reference: str
    compared: list[str]
    paired: bool
    covariates: dict[str, list[FactValue]]
    notes: list[str]

    @property
    def people(self) -> list[str]:
        return [one.key for one in self.observations]

    def values(self, regions: Sequence[str]) -> Floats:
        return np.array([[one.values.get(region, np.nan) for region in regions] for one in self.observations])

    @property
    def used(self) -> list[int]:
        """The rows that some test rests on."""
        complete = [
            row
            for row, one in enumerate(self.observations)
            if one.values and self.levels[row] and all(own[row] is not None for own in self.covariates.values())
        ]
        people = self.people
        in_reference = {people[row] for row in complete if self.levels[row] == self.reference}
        beyond = {people[row] for row in complete if self.levels[row] != self.reference}
        if self.paired:
            return [row for row in complete if people[row] in in_reference and people[row] in beyond]
        beyond = {key for key, level in zip(people, self.levels, strict=True) if level not in (None, self.reference)}
        return [row for row in complete if self.levels[row] != self.reference or people[row] not in beyond]

    def person_means(self, regions: Sequence[str]) -> list[PersonMean]:
        rows = defaultdict(list)
        for row in self.used:
            rows[self.observations[row].key, str(self.levels[row])].append(row)
        values = np.ma.masked_invalid(self.values(regions))
        return [PersonMean(*whose, values[own].mean(axis=0).filled(np.nan)) for whose, own in rows.items()]


def _like_with_like(observations: list[Observation], split: Grouping) -> list[Observation]:
    """Within a person, only the feet that are in every level, or for sides only the occasions that have both.

    Otherwise a foot that was recorded once would pass its own difference from the other foot for a change.
    """

    def match_of(one: Observation) -> object:
        return Foot(one.entries).occasion_key if split.name == "side" else one.entry.label.side

    levels_of_person = defaultdict(set)
    levels_of_match = defaultdict(set)
    for one in observations:
        if one.values and (level := split.level_of(one.entry)):
            levels_of_person[one.key].add(level)
            levels_of_match[one.key, match_of(one)].add(level)
    return [one for one in observations if levels_of_match[one.key, match_of(one)] == levels_of_person[one.key]]


def _people_by_level(observations: list[Observation], split: Grouping, reference: str, *, paired: bool) -> Counter[str]:
    pairs = {(one.key, level) for one in observations if one.values and (level := split.level_of(one.entry))}
    if paired:
        return Counter(level for key, level in pairs if (key, reference) in pairs)
    beyond_reference = {key for key, level in pairs if level != reference}
    return Counter(level for key, level in pairs if level != reference or key not in beyond_reference)


def _too_few(split: Grouping, sizes: Counter[str], reference: str, *, paired: bool) -> Refused:
    if paired:
        most = max((size for level, size in sizes.items() if level != reference), default=0)
        return Refused(
            f"A comparison within people needs {LEAST_PEOPLE} who have both {split.phrase(reference)} and another "
            f"to compare with, and there are {most}."
        )
    has = "; ".join(f"{split.phrase(level)}: {sizes[level]}" for level in split.levels)
    return Refused(
        f"A comparison needs {LEAST_PEOPLE} people in the reference and {LEAST_PEOPLE} in another group. "
        f"{sentence_case(has)}."
    )


def _covariate(observations: list[Observation], facts: Facts, column: FactColumn) -> list[FactValue]:
    values = covariate_values(column, (facts.of(one.entry)[column.name] for one in observations))
    if all(value is None for value in values):
        raise Refused(f"{column.title} is not recorded for any of these people, so it cannot be adjusted for.")
    return values


def _changes_within_people(observations: list[Observation], facts: Facts, column: FactColumn) -> bool:
    """As a weight may, from visit to visit."""
    stated = {(one.key, facts.of(one.entry)[column.name]) for one in observations}
    return len(stated) > len(dict(stated))


def arranged(
    observations: list[Observation], split: Grouping, reference: str, facts: Facts, adjust: Sequence[str]
) -> Arranged:
    """Levels with too few people to be shown are left out, and counted in a note."""
    measured = [one for one in observations if one.values]
    paired = split.may_pair and is_paired(
        [one.key for one in measured], [split.level_of(one.entry) for one in measured], reference
    )
    notes = []
    if paired:
        matched = _like_with_like(observations, split)
        if unmatched := len(measured) - sum(bool(one.values) for one in matched):
            notes.append(f"Left out for want of a partner to compare with: {count(unmatched, 'foot')}.")
        observations = matched

    sizes = _people_by_level(observations, split, reference, paired=paired)
    compared = [level for level in split.levels if level != reference and sizes[level] >= LEAST_PEOPLE]
    if not compared or sizes[reference] < LEAST_PEOPLE:
        raise _too_few(split, sizes, reference, paired=paired)
    small = [level for level in split.levels if level not in (reference, *compared)]
    if small:
        what = f"{count(len(small), 'value')} of {in_sentence(split.title)}"
        people = {one.key for one in measured if split.level_of(one.entry) in small}
        notes.append(
            f"Not compared, for having fewer than {LEAST_PEOPLE} people: {what} ({count(len(people), 'person')})."
        )
    observations = [one for one in observations if split.level_of(one.entry) not in small]

    columns = [facts.column(name) for name in adjust]
    if fixed := [column for column in columns if paired and not _changes_within_people(observations, facts, column)]:
        names = listing(in_sentence(column.title) for column in fixed)
        notes.append(f"Each person is compared with themselves, so there is no need to adjust for {names}.")
        columns = [column for column in columns if column not in fixed]
    return Arranged(
        observations=observations,
        levels=[split.level_of(one.entry) for one in observations],
        reference=reference,
        compared=compared,
        paired=paired,
        covariates={in_sentence(column.title): _covariate(observations, facts, column) for column in columns},
        notes=notes,
    )

"""Which feet and regions the table has, and what it says of their people."""

from collections.abc import Iterable
from dataclasses import dataclass

from plantar_dash.analyses.measures.columns import PER_REGION, PER_STEP, REGION, Variable
from plantar_dash.model.columns import column_key
from plantar_dash.model.criteria import Criterion, Where
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import RecordingSet
from plantar_dash.model.regions import clinical_name
from plantar_dash.pipeline.facts import Facts, study_facts
from plantar_dash.pipeline.feet import Foot, feet_of
from plantar_dash.pipeline.filtering.applying import sifted
from plantar_dash.pipeline.filtering.typed import checked, criterion_in, no_such_value
from plantar_dash.pipeline.flow import IN_STUDY, NOT_WITHDRAWN, Stage
from plantar_dash.pipeline.roster import Member, once_per_member, roster
from plantar_dash.present.table import Cell
from plantar_dash.study import recordings
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class StudyFeet:
    """The feet of everybody who has not withdrawn. `sheet_columns` has each variable's name among the facts."""

    feet: list[Foot]
    members: dict[str, Member]
    known: Facts
    sheet_columns: dict[Variable, str]

    @property
    def sheet_variables(self) -> list[Variable]:
        return list(self.sheet_columns)

    def of_set(self, recording_set: RecordingSet) -> list[Foot]:
        return [foot for foot in self.feet if foot.set == recording_set]

    def facts(self, foot: Foot) -> dict[str, Cell]:
        """The columns that need no measuring."""
        facts = self.known.of(foot.entries[0])
        from_sheets = {variable.name: facts[name] for variable, name in self.sheet_columns.items()}
        return {name: facts[name] for name, column in self.known.columns.items() if not column.heading} | from_sheets


def _sheet_columns(facts: Facts, keys: Iterable[str]) -> dict[Variable, str]:
    """Those that any of these people has. A heading that the table already has is marked as the sheet's."""
    taken = {variable.name for variable in (*PER_REGION, *PER_STEP)}
    rows = [facts.details[key] for key in keys]
    columns = {}
    for column in facts.columns.values():
        if not (column.heading and column.of_person) or all(row[column.name] is None for row in rows):
            continue
        name = column.name
        while column_key(name) in taken:
            name += " (sheet)"
        taken.add(column_key(name))
        variable = Variable(name, "number" if column.kind == "number" else "text", "As on the participant sheet.")
        columns[variable] = column.name
    return columns


@once_per_member
def _feet_in_order(member: Member) -> list[Foot]:
    return sorted(feet_of(recordings.parts(member.entries)), key=lambda foot: foot.label.time_order[:2])


def study_feet(study: Study) -> StudyFeet:
    return study.until_changed("feet", lambda: _study_feet(study))


def _study_feet(study: Study) -> StudyFeet:
    facts = study_facts(study)
    members = {
        member.key: member
        for member in roster(study)
        if member.entries and not member.person.withdrawn and member.key in facts.details
    }
    feet = [foot for member in members.values() for foot in _feet_in_order(member)]
    return StudyFeet(feet, members, facts, _sheet_columns(facts, members))


def where_and_regions(study: Study, given: Iterable[Criterion | str]) -> tuple[Where, Where]:
    """The cohort filter, and the criteria on the column "region", which only this table has."""
    criteria = [criterion_in(one, study_facts(study)) if isinstance(one, str) else one for one in given]
    regions = tuple(one for one in criteria if column_key(one.column.strip()) == REGION.name)
    if any(one.is_limit for one in regions):
        raise Refused("The column region has text, so it takes = or != and no limit.")
    return checked(study, [one for one in criteria if one not in regions]), regions


def chosen_feet(study: Study, found: StudyFeet, where: Where) -> tuple[list[Foot], list[Stage]]:
    """The feet that meet the filter, and the stages that led to them."""
    if not found.feet:
        raise Refused("The study has no recordings of pressure in use. Upload or import some first.")
    in_use = [entry for foot in found.feet for entry in foot.entries]
    stages = [
        Stage(IN_STUDY, recordings.parts(recordings.entries(study))),
        Stage(NOT_WITHDRAWN, in_use),
        *sifted(study, where, in_use),
    ]
    if not where:
        return found.feet, stages
    kept = {(entry.id, entry.set) for entry in stages[-1].kept}
    return [foot for foot in found.feet if (foot.entries[0].id, foot.set) in kept], stages


def _region_called(typed: str, present: set[str]) -> str:
    """The paper's names are understood too."""
    spellings = {region.casefold(): region for region in present}
    for name in (typed, clinical_name(typed)):
        if name.casefold() in spellings:
            return spellings[name.casefold()]
    raise no_such_value(REGION.name, typed, sorted(present))


def chosen_regions(present: set[str], criteria: Where) -> set[str]:
    if not present:
        return present
    named: dict[str, set[str]] = {"=": set(), "!=": set()}
    for criterion in criteria:
        named[criterion.relation] |= {_region_called(typed.strip(), present) for typed in criterion.values}
    return (named["="] or present) - named["!="]

"""Which feet the table has, and what it says of their people."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from plantar_dash.analyses.measures.columns import OF_PERSON, PER_REGION, PER_STEP, Variable
from plantar_dash.model.columns import column_key
from plantar_dash.model.errors import Refused
from plantar_dash.model.groups import groups_among
from plantar_dash.model.participant import Participant
from plantar_dash.model.regions import clinical_name
from plantar_dash.model.wording import listing
from plantar_dash.pipeline.feet import Foot, feet_of
from plantar_dash.pipeline.roster import Member, roster
from plantar_dash.present.table import Cell, numbers_or_texts
from plantar_dash.study import recordings, volunteers
from plantar_dash.study.store import Study

# Each is a column's name and a value that it must have.
Where = Sequence[tuple[str, str]]

_OTHER_NAMES = {
    "footwear": "condition",
    "age": "age_years",
    "height": "height_cm",
    "weight": "weight_kg",
    "bmi": "bmi_kg_m2",
    "risk": "risk_category",
}
_MOST_VALUES_NAMED = 12


@dataclass(frozen=True)
class StudyFeet:
    """The feet of everybody who has not withdrawn. `details` are by their key, and then by column."""

    feet: list[Foot]
    members: dict[str, Member]
    details: dict[str, dict[str, Cell]]
    sheet_variables: list[Variable]

    def facts(self, foot: Foot) -> dict[str, Cell]:
        """The columns that need no measuring."""
        return {
            "participant": self.members[foot.key].person.id,
            "session": foot.label.session,
            "condition": foot.condition,
            "side": foot.side,
            "activity": foot.set.activity,
            "date": foot.date,
            "device": foot.set.device,
            "synthetic": foot.set.synthetic,
            **self.details[foot.key],
        }


def _known_details(person: Participant) -> dict[str, Cell]:
    details = {one.name: getattr(person, one.name) for one in OF_PERSON if one.name != "bmi_kg_m2"}
    return details | {"bmi_kg_m2": person.bmi and round(person.bmi, 2)}


def _sheet_columns(people: dict[str, Participant]) -> dict[Variable, list[Cell]]:
    """With a value for each person. A heading that the table already has is marked as the sheet's."""
    headings: dict[str, str] = {}
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for key, person in people.items():
        for heading, text in person.other.items():
            headings.setdefault(column_key(heading), heading)
            texts[column_key(heading)][key] = text
    taken = {variable.name for variable in (*PER_REGION, *PER_STEP)}
    columns = {}
    for column, name in headings.items():
        while column_key(name) in taken:
            name += " (sheet)"
        taken.add(column_key(name))
        values = numbers_or_texts([texts[column].get(key) for key in people])
        is_text = any(isinstance(value, str) for value in values)
        columns[Variable(name, "text" if is_text else "number", "As on the participant sheet.")] = values
    return columns


def study_feet(study: Study) -> StudyFeet:
    members = {member.key: member for member in roster(study) if member.entries and not member.person.withdrawn}
    people = {key: member.person for key, member in members.items()}
    details = {key: _known_details(person) for key, person in people.items()}
    sheet_columns = _sheet_columns(people)
    for variable, values in sheet_columns.items():
        for key, value in zip(people, values, strict=True):
            details[key][variable.name] = value
    feet = []
    for member in members.values():
        own = feet_of(recordings.parts(member.of_kind("pressure")))
        feet += sorted(own, key=lambda foot: foot.label.time_order[:2])
    return StudyFeet(feet, members, details, list(sheet_columns))


def _as_text(value: Cell) -> str:
    if value is None:
        return ""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _is(value: Cell, typed: str) -> bool:
    if isinstance(value, int | float) and not isinstance(value, bool):
        (typed_value,) = numbers_or_texts([typed])
        return bool(value == typed_value)
    return _as_text(value).casefold() == typed.casefold()


def _require_among(column: str, typed: str, values: set[Cell]) -> None:
    """A slip in typing must not give an empty table, or silently a smaller one."""
    if any(_is(value, typed) for value in values):
        return
    present = sorted(_as_text(value) for value in values if value is not None)
    has = f" It has {listing(present)}." if 0 < len(present) <= _MOST_VALUES_NAMED else ""
    raise Refused(f"The column {column} has no value “{typed}”.{has}")


def _by_column(where: Where, columns: list[str]) -> dict[str, list[str]]:
    known = _OTHER_NAMES | {column_key(column): column for column in columns}
    wanted = defaultdict(list)
    for name, typed in where:
        column = known.get(column_key(name.strip()))
        if column is None:
            raise Refused(f"Rows cannot be chosen by “{name}”. Choose among {listing(columns)}.")
        wanted[column].append(typed.strip())
    return dict(wanted)


def chosen_feet(study: Study, found: StudyFeet, where: Where) -> tuple[list[Foot], list[str]]:
    """The feet that have one of the values in each named column; and the regions that were named."""
    if not found.feet:
        raise Refused("The study has no recordings of pressure in use. Upload or import some first.")
    facts = [found.facts(foot) for foot in found.feet]
    wanted = _by_column(where, [*facts[0], "region"])
    regions = wanted.pop("region", [])
    if "group" in wanted:
        groups = groups_among((member.person for member in found.members.values()), volunteers.chosen(study))
        wanted["group"] = [groups.called(typed) or typed for typed in wanted["group"]]
    for column, typed_values in wanted.items():
        for typed in typed_values:
            _require_among(column, typed, {own[column] for own in facts})

    def fits(own: dict[str, Cell]) -> bool:
        return all(any(_is(own[column], typed) for typed in values) for column, values in wanted.items())

    return [foot for foot, own in zip(found.feet, facts, strict=True) if fits(own)], regions


def chosen_regions(present: set[str], named: list[str]) -> set[str]:
    """All of them if none is named. The paper's names are understood too."""
    if not named or not present:
        return present
    chosen = set()
    for typed in named:
        if not any(_is(region, typed) for region in present):
            typed = clinical_name(typed)
        _require_among("region", typed, {*present})
        chosen |= {region for region in present if _is(region, typed)}
    return chosen

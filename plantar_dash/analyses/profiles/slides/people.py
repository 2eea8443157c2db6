"""Who took part, and how their groups fall into the profiles."""

import statistics
from collections import Counter, defaultdict

from plantar_dash.analyses.profiles.documents import sentences, tables
from plantar_dash.analyses.profiles.figures.talk import crowd, profile_label
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.slides.feet import has_profiles
from plantar_dash.model.participant import NO_GROUP, PATIENT, VOLUNTEER, Participant
from plantar_dash.model.wording import count, group_words, listing, sentence_case
from plantar_dash.present.composition import groups_by_profile
from plantar_dash.present.disclosure import LEAST_PEOPLE, WITHHELD, if_enough
from plantar_dash.present.document import Fact, Picture
from plantar_dash.present.slides import Slide
from plantar_dash.present.table import Cell, Table

_OTHERS = "others"
_MOST_GROUPS = 6
_MOST_GROUPS_IN_TITLE = 3


def _by_group(result: Profiles) -> dict[str, list[Participant]]:
    """Small groups are pooled, since the name of one may point to a person."""
    sizes = Counter(person.group or NO_GROUP for person in result.people.values())
    large = {name for name, size in sizes.most_common(_MOST_GROUPS) if size >= LEAST_PEOPLE}
    pooled: dict[str, list[Participant]] = defaultdict(list)
    for name in sorted(tables.groups_of(result), key=lambda name: name not in large):
        own = [person for person in result.people.values() if (person.group or NO_GROUP) == name]
        pooled[name if name in large else _OTHERS] += own
    return dict(pooled)


def _counted(group: str, people: int) -> str:
    if group in (PATIENT, VOLUNTEER):
        return count(people, group)
    if group == _OTHERS:
        return count(people, "other")
    return f"{people:,} with no group" if group == NO_GROUP else f"{people:,} in {group_words(group)}"


def repeats_words(result: Profiles) -> str:
    """Without them, a room wonders how 43 people can have 98 feet."""
    distinct = {(foot.entry.label.key, foot.entry.label.side) for foot in result.feet}
    return ", some more than once" if len(distinct) < len(result.feet) else ""


def _facts(result: Profiles) -> list[Fact]:
    people = list(result.people.values())

    def among(known: int) -> str:
        return f", of the {known:,} for whom it is known" if known < len(people) else ""

    feet = "feet analysed" if len(result.feet) > 1 else "foot analysed"
    facts = [Fact(f"{len(result.feet):,}", f"{feet}{repeats_words(result)}")]
    if ages := if_enough(person.age_years for person in people):
        facts.append(Fact(f"{statistics.fmean(ages):.0f} years", f"mean age{among(len(ages))}"))
    if women := if_enough(float(person.sex == "f") for person in people if person.sex):
        facts.append(Fact(f"{statistics.fmean(women):.0%}", f"women{among(len(women))}"))
    if weights := if_enough(person.weight_kg for person in people):
        facts.append(Fact(f"{statistics.fmean(weights):.0f} kg", f"mean weight{among(len(weights))}"))
    return facts


def people_slide(result: Profiles) -> Slide:
    sizes = {group: len(own) for group, own in _by_group(result).items()}
    title = f"{count(len(result.people), 'person')} took part"
    if 1 < len(sizes) <= _MOST_GROUPS_IN_TITLE:
        title += f": {listing(_counted(group, people) for group, people in sizes.items())}"
    elif list(sizes) in ([PATIENT], [VOLUNTEER]):
        title = f"{_counted(*next(iter(sizes.items())))} took part"
    lines = [f"Left out: {count(len(result.left_out), 'recording')}."] if result.left_out else []
    notes = ["Each dot is a person.", f"The recordings: {result.set}."]
    picture = Picture(crowd(sizes))
    return Slide("people", "Who took part", title, lines, _facts(result), [picture], notes=notes)


def _span(groups: dict[str, list[Participant]], heading: str) -> str | None:
    """Of the groups' means, where these differ."""
    known = [if_enough(map(tables.MEASURES[heading], own)) for own in groups.values()]
    means = {round(statistics.fmean(values)) for values in known if values}
    name, _, unit = heading.removesuffix(")").partition(" (")
    return f"{name.lower()} from {min(means)} to {max(means)} {unit}" if len(means) > 1 else None


def table_slide(result: Profiles) -> Slide | None:
    groups = _by_group(result)
    described = zip(["People", "Sex", *tables.MEASURES], *map(tables.description, groups.values()), strict=True)
    rows: list[list[Cell]] = [list(row) for row in described if set(row[1:]) != {"–"}]
    if len(rows) < 2:
        return None
    title = f"The details of {count(len(result.people), 'person')}"
    if spans := list(filter(None, (_span(groups, heading) for heading in ("Age (years)", "Weight (kg)")))):
        title = f"The groups range in mean {', and in mean '.join(spans)}"
    table = Table(["Detail", *map(sentence_case, groups)], rows)
    lines = ["Means and standard deviations.", *([WITHHELD] if any("–" in row for row in rows) else [])]
    notes = ["Groups that differ in age or weight may differ in pressure for that reason alone."]
    return Slide("table", "Who took part", title, lines, table=table, notes=notes, appendix=True)


def groups_slide(result: Profiles) -> Slide | None:
    groups = _by_group(result)
    named = [name for name in groups if name not in (_OTHERS, NO_GROUP)]
    if len(named) < 2 or not has_profiles(result):
        return None
    group_of = {person.id: name for name, own in groups.items() for person in own}
    in_profiles = [Counter(group_of[person.id] for person in tables.owners(result, one)) for one in result.profiles]
    feet = {name: [own[name] for own in in_profiles] for name in groups}
    only = [profile for profile in result.profiles if sentences.is_patients_only(result, profile)]
    shared = sum(all(own[name] for name in named) for own in in_profiles)
    if only:
        names = f"Profiles {listing(profile.number for profile in only)} were"
        if len(only) == 1:
            names = f"{only[0].title}, “{only[0].name}”, was"
        title = f"{names} found only in {sentences.patients_words(result)}"
    else:
        whose = "both groups" if len(named) == 2 else f"all {len(named)} groups"
        verb = "holds" if shared < 2 else "hold"
        title = f"{shared or 'None'} of the {len(in_profiles)} profiles {verb} feet of {whose}"
        if shared == len(in_profiles):
            title = f"Every profile holds feet of {whose}"
    figure = groups_by_profile([profile_label(profile) for profile in result.profiles], feet)
    notes = [sentences.patients_only(result), "The bars count each group's feet in each profile. They are not a test."]
    return Slide("groups", "What they mean", title, pictures=[Picture(figure)], notes=list(filter(None, notes)))

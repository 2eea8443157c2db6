"""Profiles as tables."""

from collections.abc import Callable
from typing import Any

from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.model.participant import NO_GROUP, Participant
from plantar_dash.present.disclosure import LEAST_PEOPLE, if_enough
from plantar_dash.present.table import Cell, Table, mean_and_sd, numbers_or_texts

MEASURES: dict[str, Callable[[Participant], float | None]] = {
    "Age (years)": lambda person: person.age_years,
    "Height (cm)": lambda person: person.height_cm,
    "Weight (kg)": lambda person: person.weight_kg,
    "BMI (kg/m²)": lambda person: person.bmi,
}


def _foot_columns(result: Profiles) -> list[str]:
    return ["Participant", "Session", "Side", result.noun.capitalize(), "Name", "Most typical", "Silhouette"]


def _relative(result: Profiles) -> str:
    return "RPP" if result.layout.quantity == "pressure" else "Relative temperature"


def groups_of(result: Profiles) -> list[str]:
    ungrouped = any(person.group is None for person in result.people.values())
    return [*result.groups.names, NO_GROUP] if ungrouped else result.groups.names


def owners(result: Profiles, cluster: Cluster, group: str | None = None) -> list[Participant]:
    """The person behind each of a cluster's feet, so someone with two feet in it appears twice."""
    people = [result.person(result.feet[i]) for i in cluster.members]
    return [person for person in people if group in (None, person.group or NO_GROUP)]


def each_once(people: list[Participant]) -> list[Participant]:
    return list({person.id: person for person in people}.values())


def weights_kg(result: Profiles, cluster: Cluster) -> list[float]:
    """Empty where too few of its people have one."""
    return if_enough(person.weight_kg for person in each_once(owners(result, cluster)))


def participant_columns(result: Profiles) -> dict[str, list[Any]]:
    """Every detail that is known of anyone, with one value per foot."""
    people = [result.person(foot) for foot in result.feet]
    columns: dict[str, list[Any]] = {"Group": [p.group for p in people], "Sex": [p.sex for p in people]}
    columns |= {name: [(value := measure(p)) and round(value, 1) for p in people] for name, measure in MEASURES.items()}
    for name in ("risk_category", "ulcer_history", "amputation"):
        columns[name.replace("_", " ").capitalize()] = [getattr(person, name) for person in people]
    for name in dict.fromkeys(name for person in people for name in person.other):
        own = f"{name} (sheet)" if name in (*columns, *_foot_columns(result)) else name
        columns[own] = numbers_or_texts([person.other.get(name) for person in people])
    return {name: values for name, values in columns.items() if any(value is not None for value in values)}


def _sexes(people: list[Participant]) -> str:
    sexes = [person.sex for person in people if person.sex]
    if len(sexes) < LEAST_PEOPLE:
        return "–"
    words = f"{sexes.count('f')} f, {sexes.count('m')} m"
    return f"{words}, {sexes.count('other')} other" if "other" in sexes else words


def description(people: list[Participant]) -> list[Cell]:
    """How many, their sexes, and each of `MEASURES`. A detail that too few of them have is withheld."""
    measures = [mean_and_sd(if_enough(map(measure, people))) for measure in MEASURES.values()]
    return [len(people), _sexes(people), *measures]


def profiles_table(result: Profiles) -> Table:
    stability = result.trust.stability if result.trust else {}
    rows: list[list[Cell]] = [
        [c.number, c.name, len(c.members), c.people, stability.get(c.number), *c.mean_rpp.round(3).tolist()]
        for c in result.shown
    ]
    if result.unusual:
        people = {foot.entry.label.key for foot in result.unusual}
        no_means = [None] * len(result.layout.clinical_names)
        rows.append([None, "Unusual feet", len(result.unusual), len(people), None, *no_means])
    return Table(
        [
            result.noun.capitalize(),
            "Name",
            "Feet",
            "People",
            "Stability",
            *(f"{_relative(result)} {n}" for n in result.layout.clinical_names),
        ],
        rows,
    )


def loads_table(result: Profiles) -> Table:
    rows: list[list[Cell]] = [
        [f"{profile.number} {profile.name}", *result.points(profile).mean(axis=0).round(1).tolist()]
        for profile in result.profiles
    ]
    return Table(["Profile", *result.load_regions], rows)


def summary_table(result: Profiles) -> Table:
    """Table 7.2 of the paper, but with each person counted once in a profile."""
    rows: list[list[Cell]] = []
    for cluster in result.shown:
        for group in groups_of(result):
            feet = owners(result, cluster, group)
            rows.append([cluster.number, cluster.name, group, len(feet), *description(each_once(feet))])
    return Table([result.noun.capitalize(), "Name", "Group", "Feet", "People", "Sex", *MEASURES], rows)


def members_table(result: Profiles) -> Table:
    """One row per foot, in the order of `result.feet`."""
    names = {cluster.number: cluster.name for cluster in result.shown}
    medoids = {cluster.medoid for cluster in result.shown}
    details = participant_columns(result)
    rows = list[list[Cell]]()
    for index, (foot, number) in enumerate(zip(result.feet, result.shown_numbers, strict=True)):
        label = foot.entry.label
        rows.append(
            [
                *(label.participant, label.session, label.side),
                *(number, names.get(number or 0, "Unusual foot"), "yes" if index in medoids else ""),
                None if foot.silhouette is None else round(foot.silhouette, 3),
                *(values[index] for values in details.values()),
                *foot.mean_rpp.round(3).tolist(),
                *([] if foot.loads is None else foot.loads.round(2).tolist()),
                "; ".join(dict.fromkeys(trial.file for trial in foot.trials)),
                "yes" if result.set.synthetic else "no",
            ]
        )
    regions = [f"{_relative(result)} {name}" for name in result.layout.clinical_names]
    if load := result.load:
        regions += [f"{load.title} {name} ({load.unit})" for name in result.load_regions]
    return Table([*_foot_columns(result), *details, *regions, "File", "Synthetic"], rows)

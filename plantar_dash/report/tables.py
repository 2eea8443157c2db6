"""Results as tables of plain values, for pages and downloads alike."""

import csv
import io
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from plantar_dash.analysis.profiles.result import Cluster
from plantar_dash.model.participant import Participant
from plantar_dash.workflows.cohort import group_names
from plantar_dash.workflows.profiles import Profiles

Cell = str | int | float | None
NO_GROUP = "no group"

MEASURES: dict[str, Callable[[Participant], float | None]] = {
    "Age (years)": lambda person: person.age_years,
    "Height (cm)": lambda person: person.height_cm,
    "Weight (kg)": lambda person: person.weight_kg,
    "BMI (kg/m²)": lambda person: person.bmi,
}


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[Cell]]

    def to_csv(self) -> str:
        """With a byte order mark, which Excel needs to read UTF-8."""
        text = io.StringIO()
        csv.writer(text).writerows([[*map(_inert, self.columns)], *([*map(_inert, row)] for row in self.rows)])
        return "\ufeff" + text.getvalue()


def _inert(cell: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def mean_and_sd(values: Sequence[float | None]) -> str:
    known = [value for value in values if value is not None]
    if len(known) < 2:
        return f"{known[0]:.0f}" if known else "–"
    return f"{statistics.fmean(known):.0f} ± {statistics.stdev(known):.0f}"


def groups_of(result: Profiles) -> list[str]:
    ungrouped = any(person.group is None for person in result.people.values())
    return group_names(result.people) + [NO_GROUP] * ungrouped


def owners(result: Profiles, cluster: Cluster, group: str | None = None) -> list[Participant]:
    """The person behind each of a cluster's feet, so someone with two feet in it appears twice."""
    people = [result.person(result.feet[i]) for i in cluster.members]
    return [person for person in people if group in (None, person.group or NO_GROUP)]


def each_once(people: list[Participant]) -> list[Participant]:
    return list({person.id: person for person in people}.values())


def summary_table(result: Profiles) -> Table:
    """Table 7.2 of the paper, but with each person counted once in a profile."""
    rows: list[list[Cell]] = []
    for cluster in result.shown:
        for group in groups_of(result):
            feet = owners(result, cluster, group)
            people = each_once(feet)
            sexes = [person.sex for person in people]
            by_sex = f"{sexes.count('f')} f, {sexes.count('m')} m" if any(sexes) else "–"
            by_sex += f", {sexes.count('other')} other" if "other" in sexes else ""
            measures = [mean_and_sd([measure(person) for person in people]) for measure in MEASURES.values()]
            rows.append([cluster.number, cluster.name, group, len(feet), len(people), by_sex, *measures])
    return Table(["Profile", "Name", "Group", "Feet", "People", "Sex", *MEASURES], rows)


def members_table(result: Profiles) -> Table:
    """One row per foot, in the order of `result.feet`."""
    names = {cluster.number: cluster.name for cluster in result.shown}
    medoids = {cluster.medoid for cluster in result.shown}
    extras = list(dict.fromkeys(name for person in result.people.values() for name in person.other))
    rows: list[list[Cell]] = []
    for index, foot in enumerate(result.feet):
        label, person = foot.entry.label, result.person(foot)
        rows.append(
            [
                *(label.participant, label.session, label.side, person.group),
                *(
                    foot.cluster,
                    names.get(foot.cluster or 0, "Unusual foot"),
                    "yes" if index in medoids else "",
                ),
                None if foot.silhouette is None else round(foot.silhouette, 3),
                *foot.mean_rpp.round(3).tolist(),
                *(person.sex, person.age_years, person.height_cm, person.weight_kg),
                *(person.risk_category, person.ulcer_history, person.amputation),
                *(person.other.get(name) for name in extras),
                foot.entry.file,
                "yes" if result.set.synthetic else "no",
            ]
        )
    columns = ["Participant", "Session", "Side", "Group", "Profile", "Name", "Most typical", "Silhouette"]
    columns += [f"RPP {name}" for name in result.layout.region_names]
    columns += ["Sex", *list(MEASURES)[:3], "Risk category", "Ulcer history", "Amputation", *extras]
    return Table([*columns, "File", "Synthetic"], rows)

"""A comparison of groups as rows of corresponding profiles. Page, command, CSV and workbook all show this."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from plantar_dash.analyses.profiles.comparisons import GroupComparison
from plantar_dash.analyses.profiles.finding import Profiles
from plantar_dash.analyses.profiles.method.result import Cluster
from plantar_dash.numerics.clustering.matching import best_pairs

Column = Literal["first", "second", "both", "balanced"]
GROUP_COLUMNS: tuple[Column, Column] = ("first", "second")
Row = dict[Column, Cluster]

# An empty place is explained by the feet of the row's profile that rests on the most people.
_WIDEST_FIRST: tuple[Column, ...] = ("both", "balanced", "first", "second")


@dataclass(frozen=True, eq=False)
class Elsewhere:
    """Where an analysis that lacks a row's profile has put its feet.

    It has `feet` of the feet of the profile in the column `source`. The largest part of them, `most`, are in `home`,
    which is None for feet in no profile.
    """

    source: Column
    feet: int
    most: int
    home: Cluster | None


@dataclass(frozen=True, eq=False)
class SideBySide:
    """`groups` has the names of the two groups' columns."""

    analyses: dict[Column, Profiles]
    groups: dict[Column, str]
    rows: list[Row]

    def elsewhere(self, row: Row, column: Column) -> Elsewhere | None:
        """None where none of the row's feet is in this column's analysis."""
        result = self.analyses[column]
        for source in _WIDEST_FIRST:
            if source not in row:
                continue
            homes = _homes(result, _recordings(self.analyses[source], row[source]))
            if homes:
                home, most = homes.most_common(1)[0]
                return Elsewhere(source, homes.total(), most, home)
        return None

    def people_together(self, row: Row, column: Column) -> int:
        """How many people of a group's column have a foot in the row's profile of both groups."""
        both = self.analyses["both"]
        members = row["both"].members if "both" in row else []
        return len({both.feet[i].entry.label.key for i in members} & self.analyses[column].people.keys())


def _recordings(result: Profiles, profile: Cluster) -> set[int]:
    return {result.feet[i].entry.id for i in profile.members}


def _homes(result: Profiles, recordings: set[int]) -> Counter[Cluster | None]:
    """How many of these recordings each profile holds. None counts those that the analysis has in no profile."""
    by_number: dict[int | None, Cluster] = {profile.number: profile for profile in result.profiles}
    return Counter(by_number.get(foot.cluster) for foot in result.feet if foot.entry.id in recordings)


def _radius(result: Profiles, profile: Cluster) -> float:
    """The root mean square distance of a profile's feet from their mean."""
    points = result.points(profile)
    offsets = points - points.mean(axis=0)
    return float(np.sqrt((offsets**2).sum(axis=1).mean()))


def _rows_of_groups(analyses: dict[Column, Profiles], firsts: list[Cluster], seconds: list[Cluster]) -> list[Row]:
    """The groups share no feet, so two of their profiles pair when their means lie within their radii together."""
    rows: list[Row] = [{"first": profile} for profile in firsts]
    if analyses["first"].load_regions != analyses["second"].load_regions:
        return rows + [{"second": profile} for profile in seconds]
    first_means = [analyses["first"].points(profile).mean(axis=0) for profile in firsts]
    second_means = [analyses["second"].points(profile).mean(axis=0) for profile in seconds]
    gaps = np.zeros((len(firsts), len(seconds)))
    reach = np.zeros_like(gaps)
    for i, j in np.ndindex(gaps.shape):
        gaps[i, j] = np.linalg.norm(first_means[i] - second_means[j])
        reach[i, j] = _radius(analyses["first"], firsts[i]) + _radius(analyses["second"], seconds[j])
    pairs = best_pairs(gaps, gaps <= reach)
    for i, j in pairs.items():
        rows[i]["second"] = seconds[j]
    rows += [{"second": profile} for j, profile in enumerate(seconds) if j not in pairs.values()]
    return rows


def _shared_feet(analyses: dict[Column, Profiles], row: Row, recordings: set[int]) -> int:
    in_row = set[int]().union(*(_recordings(analyses[column], profile) for column, profile in row.items()))
    return len(in_row & recordings)


def _rows_under(analyses: dict[Column, Profiles], joint: Cluster | None) -> list[Row]:
    """The rows of all profiles that have the largest part of their feet in this profile of both groups."""

    def belonging(column: Column) -> list[Cluster]:
        result = analyses[column]
        homes = {profile: _homes(analyses["both"], _recordings(result, profile)) for profile in result.profiles}
        return [profile for profile, own in homes.items() if own.most_common(1)[0][0] is joint]

    rows = _rows_of_groups(analyses, belonging("first"), belonging("second"))
    if joint:
        recordings = _recordings(analyses["both"], joint)
        rows.sort(key=lambda row: -_shared_feet(analyses, row, recordings))
        rows = rows or [{}]
        rows[0]["both"] = joint
    for profile in belonging("balanced"):
        recordings = _recordings(analyses["balanced"], profile)
        free = [row for row in rows if "balanced" not in row and _shared_feet(analyses, row, recordings)]
        # The profile of both groups holds the feet of all these rows, so it cannot tell them apart.
        shares = [_shared_feet(analyses, {c: row[c] for c in GROUP_COLUMNS if c in row}, recordings) for row in free]
        if free:
            free[int(np.argmax(shares))]["balanced"] = profile
        else:
            rows.append({"balanced": profile})
    return rows


def side_by_side(comparison: GroupComparison) -> SideBySide:
    def with_todays_volunteers(result: Profiles) -> Profiles:
        return replace(result, chosen_volunteers=comparison.chosen_volunteers)

    both = with_todays_volunteers(comparison.both)
    alone = {result.groups.names[0]: result for result in (comparison.first, comparison.second)}
    first, second = both.groups.names
    analyses: dict[Column, Profiles] = {
        "first": alone[first],
        "second": alone[second],
        "both": both,
        "balanced": with_todays_volunteers(comparison.balanced),
    }
    rows = [row for joint in (*both.profiles, None) for row in _rows_under(analyses, joint)]
    return SideBySide(analyses, {"first": first, "second": second}, rows)

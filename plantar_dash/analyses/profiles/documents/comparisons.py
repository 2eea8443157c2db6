"""The comparison of methods, and pressure release, in words and tables."""

from collections import Counter

from plantar_dash.analyses.profiles.comparisons import MethodComparison
from plantar_dash.analyses.profiles.documents.sentences import ALGORITHMS
from plantar_dash.analyses.profiles.method.release import Difference, Release
from plantar_dash.analyses.profiles.method.result import Score
from plantar_dash.model.wording import count, group_words, listing, p_value
from plantar_dash.present.table import Cell, Table

ROUGHLY = (
    "Silhouettes under different distances compare only roughly. The centers distance rounds loads to a few levels, "
    "which flatters it."
)


def clusters_words(score: Score) -> str:
    return f"{score.clusters} + {score.noise} noise" if score.noise else str(score.clusters)


def methods_finding(comparison: MethodComparison) -> str:
    """What most methods agree on, since the highest silhouette may only be flattered by its distance."""
    sizes = Counter(row.best.clusters for row in comparison.rows if row.best.qualifies)
    if not sizes:
        return "No method finds two profiles that hold most of the feet."
    (groups, methods), *others = sizes.most_common()
    if others and others[0][1] == methods:
        return "The methods do not agree on how many groups these feet form."
    verb = "splits" if methods == 1 else "split"
    return f"{methods} of the {len(comparison.rows)} methods {verb} these feet into {count(groups, 'group')}."


def best_words(comparison: MethodComparison) -> str:
    best = comparison.best
    method = f"{ALGORITHMS[best.method.algorithm]} with the {best.method.distance} distance"
    figures = f"{count(best.best.clusters, 'cluster')}, silhouette {best.best.silhouette or 0:.2f}"
    rank = "best" if best.best.qualifies else "nearest"
    return f"The {rank}, on {count(best.feet or comparison.feet, 'foot')}, is {method} ({figures})."


def methods_notes(comparison: MethodComparison) -> list[str]:
    """The distances that were not tried, or not on every foot."""
    fewer = {row.method.distance: row.feet for row in comparison.rows if row.feet}
    return [
        *(f"Only {feet:,} of the {comparison.feet:,} feet have what {name} compares." for name, feet in fewer.items()),
        *(f"Not tried: {reason}" for reason in comparison.not_tried.values()),
    ]


def methods_table(comparison: MethodComparison) -> Table:
    """Table 7.1 of the paper, with every linkage."""
    rows: list[list[Cell]] = [
        [
            *(row.method.distance, row.method.algorithm, row.best.clusters, row.best.noise),
            row.best.k if row.method.algorithm == "dbscan" else None,
            None if row.best.silhouette is None else round(row.best.silhouette, 4),
            *("yes" if flag else "no" for flag in (row.best.qualifies, row == comparison.best)),
        ]
        for row in comparison.rows
    ]
    return Table(
        ["Distance", "Algorithm", "Clusters", "Noise points", "minPts", "Silhouette", "Qualifies", "Best"], rows
    )


def _when(episode: int | None) -> str:
    return "all standing" if episode is None else f"episode {episode}"


def _compared(test: Difference) -> str:
    (a, first) = test.first
    (b, second) = test.second
    if a == b:
        return f"{group_words(a)}: {_when(first)} minus {_when(second)}"
    return f"{group_words(a)} minus {group_words(b)}: {_when(first)}"


def _between_groups(release: Release) -> Difference | None:
    """Only two groups have one gap."""
    between = [test for test in release.differences if test.first[1] is None]
    return between[0] if len(between) == 1 else None


def release_evidence(release: Release) -> str:
    gap = _between_groups(release)
    return f"Welch's t-test of the gap gives {p_value(gap.p)}." if gap else ""


def release_finding(release: Release) -> tuple[str, str]:
    """The means, and what the tests make of them."""
    means = [
        f"{release.estimates[group, None].mean:.1%}{'' if i else ' of standing time'} in {group_words(group)}"
        for i, group in enumerate(release.groups)
    ]
    within = [test for test in release.differences if test.first[0] == test.second[0]]
    said = []
    if gap := _between_groups(release):
        clear = "larger than" if gap.p < 0.05 else "within what"
        said.append(f"The gap between the groups is {clear} chance would explain.")
    if within:
        span = f"between episodes {release.compared[0]} and {release.compared[1]}"
        changed = [group_words(test.first[0]) for test in within if test.p < 0.05]
        said.append(f"It changes {span} in {listing(changed)}." if changed else f"No clear change shows {span}.")
    return f"Pressure was released for {listing(means)}.", " ".join(said)


def release_table(release: Release) -> Table:
    rows: list[list[Cell]] = [
        [
            group,
            _when(episode),
            len(found.values),
            *(v and round(100 * v, 2) for v in (found.mean, found.low, found.high)),
        ]
        for group in release.groups
        for episode in (None, *range(1, release.episodes + 1))
        if (found := release.estimates.get((group, episode)))
    ]
    return Table(["Group", "Period", "People", "Released (%)", "95% interval from", "95% interval to"], rows)


def release_tests_table(release: Release) -> Table:
    rows: list[list[Cell]] = [
        [
            _compared(test),
            "paired" if test.first[0] == test.second[0] else "Welch",
            test.people,
            *(round(100 * value, 2) for value in (test.mean, test.low, test.high)),
            *(round(test.t, 2), round(test.df, 1), float(f"{test.p:.3g}")),
        ]
        for test in release.differences
    ]
    columns = ["Comparison", "t-test", "People", "Difference (points)", "95% interval from", "95% interval to"]
    return Table([*columns, "t", "df", "p"], rows)

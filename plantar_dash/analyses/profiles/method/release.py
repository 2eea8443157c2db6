"""Pressure release per episode and group. Every test takes one value per person."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.numerics.estimates import estimate_of

_PAPER_EPISODES = (3, 6)
# A group, and the number of an episode or None for all standing.
GroupEpisode = tuple[str, int | None]


@dataclass(frozen=True)
class FootRelease:
    person: str
    group: str
    overall: float
    episodes: Floats


@dataclass(frozen=True, eq=False)
class MeanOfPeople:
    """One value per person, with their mean and its 95 % interval, which needs two people."""

    values: Floats
    mean: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Difference:
    """A two-sided t-test of `first` minus `second`, each a group and an episode (None for all standing)."""

    first: tuple[str, int | None]
    second: tuple[str, int | None]
    people: int
    mean: float
    low: float
    high: float
    t: float
    df: float
    p: float


@dataclass(frozen=True, eq=False)
class Release:
    """`estimates` is by group and episode. Feet with an unusual number of episodes count only under None."""

    groups: list[str]
    episodes: int
    compared: tuple[int, ...]
    estimates: dict[tuple[str, int | None], MeanOfPeople]
    differences: list[Difference]
    feet_off_protocol: int


def _estimate(values: Floats) -> MeanOfPeople:
    over_people = estimate_of(values)
    return MeanOfPeople(values, over_people.mean, over_people.low, over_people.high)


def _difference(
    estimates: dict[GroupEpisode, MeanOfPeople], first: GroupEpisode, second: GroupEpisode
) -> Difference | None:
    """Paired within a group; Welch's test between groups. None where there is no spread to test against."""
    from scipy import stats

    if first not in estimates or second not in estimates:
        return None
    a = estimates[first].values
    b = estimates[second].values
    if min(len(a), len(b)) < 2:
        return None
    is_paired = first[0] == second[0]
    spread = np.ptp(a - b) if is_paired else np.ptp(a) + np.ptp(b)
    if spread < 1e-12:
        return None
    test = stats.ttest_rel(a, b) if is_paired else stats.ttest_ind(a, b, equal_var=False)
    low, high = test.confidence_interval()
    return Difference(
        first,
        second,
        people=len(a) if is_paired else len(a) + len(b),
        mean=float(a.mean() - b.mean()),
        low=float(low),
        high=float(high),
        t=float(test.statistic),
        df=float(test.df),
        p=float(test.pvalue),
    )


def _compared_episodes(episodes: int) -> tuple[int, ...]:
    if episodes >= max(_PAPER_EPISODES):
        return _PAPER_EPISODES
    return (1, episodes) if episodes > 1 else ()


def compare_release(feet: Sequence[FootRelease], groups: list[str]) -> Release:
    # Episode 3 of a recording with one episode missing is not the others' episode 3.
    counts = Counter(len(foot.episodes) for foot in feet)
    episodes = max(counts, key=lambda number: (counts[number], number))
    shares: dict[GroupEpisode, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for foot in feet:
        shares[foot.group, None][foot.person].append(foot.overall)
        if len(foot.episodes) == episodes:
            for number, share in enumerate(foot.episodes, 1):
                shares[foot.group, number][foot.person].append(share)
    estimates = {}
    for key, by_person in shares.items():
        estimates[key] = _estimate(np.array([np.mean(own) for own in by_person.values()]))

    groups = [group for group in groups if (group, None) in estimates]
    compared = _compared_episodes(episodes)
    differences = []
    for first, second in combinations(groups, 2):
        for episode in (None, *compared):
            differences.append(_difference(estimates, (first, episode), (second, episode)))
    if compared:
        early, late = compared
        differences += [_difference(estimates, (group, late), (group, early)) for group in groups]
    return Release(
        groups=groups,
        episodes=episodes,
        compared=compared,
        estimates=estimates,
        differences=[difference for difference in differences if difference],
        feet_off_protocol=len(feet) - counts[episodes],
    )

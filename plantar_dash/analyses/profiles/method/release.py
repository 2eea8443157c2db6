"""Pressure release per episode and group. Every test takes one value per person."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from plantar_dash.model.arrays import Floats

_PAPER_EPISODES = (3, 6)


@dataclass(frozen=True)
class FootRelease:
    person: str
    group: str
    overall: float
    episodes: Floats


@dataclass(frozen=True, eq=False)
class Estimate:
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
    estimates: dict[tuple[str, int | None], Estimate]
    differences: list[Difference]
    feet_off_protocol: int


def _estimate(values: Floats) -> Estimate:
    from scipy import stats

    if len(values) < 2:
        return Estimate(values, float(values.mean()), None, None)
    reach = stats.t.ppf(0.975, len(values) - 1) * values.std(ddof=1) / np.sqrt(len(values))
    return Estimate(values, float(values.mean()), float(values.mean() - reach), float(values.mean() + reach))


def _difference(estimates: dict[Any, Estimate], first: Any, second: Any) -> Difference | None:
    """Paired within a group; Welch's test between groups. None where there is no spread to test against."""
    from scipy import stats

    if first not in estimates or second not in estimates:
        return None
    a, b, paired = estimates[first].values, estimates[second].values, first[0] == second[0]
    if min(len(a), len(b)) < 2 or (np.ptp(a - b) if paired else np.ptp(a) + np.ptp(b)) < 1e-12:
        return None
    test = stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)
    figures = (a.mean() - b.mean(), *test.confidence_interval(), test.statistic, test.df, test.pvalue)
    return Difference(first, second, len(a) if paired else len(a) + len(b), *map(float, figures))


def compare_release(feet: Sequence[FootRelease], groups: list[str]) -> Release:
    # Episode 3 of a recording with one episode missing is not the others' episode 3.
    counts = Counter(len(foot.episodes) for foot in feet)
    episodes = max(counts, key=lambda number: (counts[number], number))
    own: dict[tuple[str, int | None], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for foot in feet:
        own[foot.group, None][foot.person].append(foot.overall)
        for number, share in enumerate(foot.episodes if len(foot.episodes) == episodes else [], 1):
            own[foot.group, number][foot.person].append(share)
    estimates = {
        key: _estimate(np.array([np.mean(shares) for shares in people.values()])) for key, people in own.items()
    }

    groups = [group for group in groups if (group, None) in estimates]
    compared = _PAPER_EPISODES if episodes >= max(_PAPER_EPISODES) else (1, episodes) if episodes > 1 else ()
    pairs = [((a, when), (b, when)) for a, b in combinations(groups, 2) for when in (None, *compared)]
    pairs += [((group, compared[1]), (group, compared[0])) for group in groups if compared]
    differences = [found for pair in pairs if (found := _difference(estimates, *pair))]
    return Release(groups, episodes, compared, estimates, differences, len(feet) - counts[episodes])

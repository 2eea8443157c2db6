"""Sway measures by condition. The unit is the person: repeated trials are averaged first."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import ttest_1samp

from plantar_dash.model.arrays import Floats
from plantar_dash.model.wording import natural_order, words_in
from plantar_dash.numerics.inference.results import holm

Condition = tuple[str, ...]  # One value for each factor, such as the eyes and the surface.
LEAST_PAIRS = 5
_BASELINE_WORDS = {"open", "eo", "offen", "firm", "rigid", "hard", "fest", "baseline", "before", "pre", "quiet"}


@dataclass(frozen=True, eq=False)
class ConditionCell:
    """One condition. Each person has the mean of their trials: area, velocity and mean frequency."""

    condition: Condition
    people: dict[str, Floats]
    trials: int

    @property
    def values(self) -> Floats:
        return np.array(list(self.people.values()))

    @property
    def quartiles(self) -> Floats:
        """Lower quartile, median and upper quartile, by measure."""
        return np.percentile(self.values, [25, 50, 75], axis=0)

    @property
    def medians(self) -> Floats:
        return self.quartiles[1]


@dataclass(frozen=True)
class Contrast:
    """One measure at one value of a factor against its baseline, in the people who did both."""

    factor: int
    baseline: str
    value: str
    measure: int
    people: int
    higher: int
    baseline_median: float
    median: float
    mean_difference: float
    interval: tuple[float, float] | None = None
    hedges_g: float | None = None
    p: float | None = None


def _baseline_first(value: str) -> tuple[object, ...]:
    return -len(words_in(value) & _BASELINE_WORDS), natural_order(value)


def cells_of(trials: Iterable[tuple[str, Condition, tuple[float, ...]]]) -> list[ConditionCell]:
    """From each trial's person, condition and measures. The first factor changes fastest."""
    found: dict[Condition, dict[str, list[tuple[float, ...]]]] = defaultdict(lambda: defaultdict(list))
    for person, condition, measures in trials:
        found[condition][person].append(measures)
    cells = []
    for condition in sorted(found, key=lambda values: [_baseline_first(value) for value in reversed(values)]):
        means = {person: np.mean(own, axis=0) for person, own in found[condition].items()}
        trial_count = sum(len(own) for own in found[condition].values())
        cells.append(ConditionCell(condition, people=means, trials=trial_count))
    return cells


def _pairs(cells: list[ConditionCell], factor: int, baseline: str, value: str) -> Floats:
    """People by (baseline, value) by measures, from conditions that differ in this factor alone."""
    by_condition = {cell.condition: cell.people for cell in cells}
    matched = defaultdict(list)
    for cell in cells:
        if cell.condition[factor] != value:
            continue
        counterpart = (*cell.condition[:factor], baseline, *cell.condition[factor + 1 :])
        for person, at_baseline in by_condition.get(counterpart, {}).items():
            if person in cell.people:
                matched[person].append((at_baseline, cell.people[person]))
    return np.array([np.mean(own, axis=0) for own in matched.values()])


def _contrast(pairs: Floats, factor: int, baseline: str, value: str, measure: int) -> Contrast:
    at_baseline, at_value = pairs[:, :, measure].T
    differences = at_value - at_baseline
    people = len(differences)
    described = Contrast(
        factor=factor,
        baseline=baseline,
        value=value,
        measure=measure,
        people=people,
        higher=int((differences > 0).sum()),
        baseline_median=float(np.median(at_baseline)),
        median=float(np.median(at_value)),
        mean_difference=float(differences.mean()),
    )
    if people < LEAST_PAIRS or np.allclose(differences, differences[0]):
        return described
    test = ttest_1samp(differences, popmean=0)
    low, high = test.confidence_interval()
    small_sample_correction = 1 - 3 / (4 * (people - 1) - 1)
    hedges_g = small_sample_correction * differences.mean() / differences.std(ddof=1)
    return replace(described, interval=(float(low), float(high)), hedges_g=float(hedges_g), p=float(test.pvalue))


def contrasts_of(cells: list[ConditionCell]) -> list[Contrast]:
    """Paired t-tests, with Holm's correction over all of them."""
    found = []
    values_by_factor = zip(*(cell.condition for cell in cells), strict=True)
    for factor, values in enumerate(values_by_factor):
        baseline, *others = sorted(dict.fromkeys(values), key=_baseline_first)
        for value in others:
            pairs = _pairs(cells, factor, baseline, value)
            if len(pairs):
                found += [_contrast(pairs, factor, baseline, value, measure) for measure in range(pairs.shape[2])]
    tested = [number for number, contrast in enumerate(found) if contrast.p is not None]
    corrected = holm(np.array([found[number].p for number in tested]))
    for number, p in zip(tested, corrected.tolist(), strict=True):
        found[number] = replace(found[number], p=p)
    return found

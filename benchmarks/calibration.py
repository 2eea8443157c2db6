"""How often the tests of differences and outcomes find an effect in cohorts that have none.

python3 run.py python -m benchmarks.calibration [PART ...] [--cohorts N] [--seed S]
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter
from scipy.special import expit

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.numerics.inference.means import compare_means
from plantar_dash.numerics.inference.odds import odds_ratios
from plantar_dash.numerics.inference.pictures import compare_pictures
from plantar_dash.numerics.inference.results import TestedEffect
from plantar_dash.numerics.inference.survival import hazard_ratios

REGIONS = 10
PICTURE = (24, 10)
PROFILES = 4


@dataclass(frozen=True)
class NullCohort:
    """Each array has a value for each recording."""

    person: Ints
    foot: Ints
    in_smaller_group: Floats
    weight: Floats  # In SDs.
    spread: Floats

    @property
    def people(self) -> list[str]:
        return [f"P{number}" for number in self.person]


@dataclass(frozen=True)
class NullTrial:
    any_significant: bool
    covered: Sequence[bool]  # For each interval.
    untested: int = 0


def null_cohort(random: Generator, people: int, most_visits: int = 3) -> NullCohort:
    """A tenth have one foot. The smaller group is 20 to 50 % of the people, with half to twice the others' spread."""
    smaller = np.arange(people) < round(people * random.uniform(0.2, 0.5))
    feet = np.flatnonzero(np.column_stack([np.ones(people), random.random(people) > 0.1]))
    foot = np.repeat(feet, random.integers(1, most_visits + 1, people)[feet // 2])
    person = foot // 2
    weight = random.normal(size=people) + 0.8 * smaller
    spread = np.where(smaller, 2 ** random.uniform(-1, 1), 1)
    return NullCohort(person, foot, smaller[person].astype(float), weight[person], spread[person])


def _noise(random: Generator, cohort: NullCohort, draw: Callable[[Generator, int], Floats]) -> Floats:
    """Of unit variance: half the person's, three tenths the foot's, and the rest the visit's."""
    of_person = draw(random, cohort.person.max() + 1)[cohort.person]
    of_foot = draw(random, cohort.foot.max() + 1)[cohort.foot]
    return np.sqrt(0.5) * of_person + np.sqrt(0.3) * of_foot + np.sqrt(0.2) * draw(random, len(cohort.foot))


def _regions(random: Generator, count: int) -> Floats:
    return np.sqrt(0.3) * random.normal(size=(count, 1)) + np.sqrt(0.7) * random.normal(size=(count, REGIONS))


def _smooth_places(random: Generator, count: int) -> Floats:
    smooth = gaussian_filter(random.normal(size=(count, *PICTURE)), (0, 1.5, 1.5), mode="wrap")
    return (smooth / smooth.std()).reshape(count, -1)


def _values(noise: Floats, cohort: NullCohort, shape: str, adjusted: bool) -> Floats:
    """Every shape has the same mean in both groups, apart from what weight adds."""
    spread = cohort.spread[:, np.newaxis]
    if shape == "normal":
        values = 1 + 0.2 * spread * noise
    elif shape == "skewed":
        values = np.exp(0.5 * noise)
    elif shape == "skewed, unequal":
        values = np.exp(0.5 * spread * noise - (0.5 * spread) ** 2 / 2)
    else:  # With a rim: from places that everybody loads to places that few do.
        values = (noise + np.linspace(3, -1.5, noise.shape[1])).clip(min=0)
    return values + 0.2 * cohort.weight[:, np.newaxis] * adjusted


def _cohort_for(random: Generator, people: int, shape: str, paired: bool) -> NullCohort:
    """Unequal spreads are those of what is compared: the groups, or everybody's two feet."""
    cohort = null_cohort(random, people)
    if paired and shape == "skewed, unequal":
        return replace(cohort, spread=np.where(cohort.foot % 2, cohort.spread[0], 1))
    return cohort


def _levels(cohort: NullCohort, paired: bool) -> list[str]:
    return ["other" if other else "reference" for other in (cohort.foot % 2 if paired else cohort.in_smaller_group)]


def _judged(effects: Sequence[TestedEffect], truth: float) -> NullTrial:
    tested = [effect for effect in effects if effect.p is not None]
    covered = [effect.low <= truth and (effect.high is None or truth <= effect.high) for effect in tested]
    return NullTrial(any(effect.significant for effect in effects), covered, len(effects) - len(tested))


def regions(
    random: Generator, people: int, shape: str = "normal", paired: bool = False, adjusted: bool = False
) -> NullTrial:
    cohort = _cohort_for(random, people, shape, paired)
    values = _values(_noise(random, cohort, _regions), cohort, shape, adjusted)
    covariates = {"weight": cohort.weight} if adjusted else None
    levels = _levels(cohort, paired)
    return _judged(compare_means(values, cohort.people, levels, "reference", paired=paired, covariates=covariates), 0)


def pictures(
    random: Generator, people: int, shape: str = "normal", paired: bool = False, adjusted: bool = False
) -> NullTrial:
    cohort = _cohort_for(random, people, shape, paired)
    values = _values(_noise(random, cohort, _smooth_places), cohort, shape, adjusted)
    (found,) = compare_pictures(
        values.reshape(-1, *PICTURE),
        cohort.people,
        _levels(cohort, paired),
        "reference",
        paired=paired,
        covariates={"weight": cohort.weight} if adjusted else None,
        permutations=999,
        seed=int(random.integers(2**32)),
    )
    if found.p is None:
        return NullTrial(False, [], untested=1)
    return NullTrial(bool(found.surviving.any()), [])


def outcomes(random: Generator, people: int, kind: str = "foot", adjusted: bool = False) -> NullTrial:
    """Unequal profiles, which most people's feet share. If adjusted, weight drives both a profile and the outcome."""
    cohort = null_cohort(random, people, most_visits=1)
    feet = len(cohort.foot)
    shares = random.dirichlet(np.full(PROFILES, 5))
    profile = random.choice(PROFILES, people, p=shares)[cohort.person]
    profile = np.where(random.random(feet) < 0.25, random.choice(PROFILES, feet, p=shares), profile)
    if adjusted:
        profile[random.random(people)[cohort.person] < expit(1.5 * cohort.weight - 2.5)] = 0
    levels = [str(number) for number in profile]
    covariates = {"weight": cohort.weight} if adjusted else None
    log_risk = random.uniform(-2, 0) + 0.8 * cohort.weight * adjusted
    # Two feet share one draw in everybody, for an outcome of the person, or else in half of the people.
    shared = random.random(people)[cohort.person] < (1 if kind == "person" else 0.5)
    luck = np.where(shared, random.random(people)[cohort.person], random.random(feet))
    if kind != "time":
        return _judged(odds_ratios(luck < expit(log_risk), cohort.people, levels, covariates=covariates), 1)
    to_ulcer = np.ceil(-365 * np.log(luck) / np.exp(log_risk))
    followed = random.integers(30, 730, people)[cohort.person]
    days = np.minimum(to_ulcer, followed)
    return _judged(hazard_ratios(days, to_ulcer <= followed, cohort.people, levels, covariates=covariates), 1)


Scenario = Callable[[Generator, int], NullTrial]


def _designs(simulate: Callable[..., NullTrial]) -> dict[str, Scenario]:
    return {
        "groups": simulate,
        "groups, adjusted": partial(simulate, adjusted=True),
        "paired": partial(simulate, paired=True),
        "groups, skewed": partial(simulate, shape="skewed"),
        "groups, skewed with unequal spreads": partial(simulate, shape="skewed, unequal"),
        "paired, skewed": partial(simulate, shape="skewed", paired=True),
        "paired, skewed with unequal spreads": partial(simulate, shape="skewed, unequal", paired=True),
        "groups, with unloaded places": partial(simulate, shape="rim"),
    }


PARTS: dict[str, dict[str, Scenario]] = {
    "regions": _designs(regions),
    "pictures": _designs(pictures),
    "outcomes": {
        "of a foot": outcomes,
        "of a person": partial(outcomes, kind="person"),
        "of a foot, adjusted": partial(outcomes, adjusted=True),
        "time to it": partial(outcomes, kind="time"),
        "time to it, adjusted": partial(outcomes, kind="time", adjusted=True),
    },
}
COHORTS = {"regions": 1000, "pictures": 1000, "outcomes": 200}


def rates(
    scenario: Scenario, cohorts: int, seed: int, people: Sequence[int] = (20, 100)
) -> tuple[float, float | None, int]:
    """The share of cohorts with any finding, the share of intervals that cover, and how many tests were refused."""
    random = np.random.default_rng(seed)
    trials = [scenario(random, int(random.integers(people[0], people[1] + 1))) for _ in range(cohorts)]
    covered = [covers for trial in trials for covers in trial.covered]
    false_share = float(np.mean([trial.any_significant for trial in trials]))
    return false_share, float(np.mean(covered)) if covered else None, sum(trial.untested for trial in trials)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--cohorts", type=int, help=f"in each scenario (default: {COHORTS})")
    parser.add_argument("--people", type=int, nargs=2, default=(20, 100), metavar=("FEWEST", "MOST"))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for part in arguments.parts or PARTS:
        count = arguments.cohorts or COHORTS[part]
        for name, scenario in PARTS[part].items():
            started = time.process_time()
            false_share, coverage, untested = rates(scenario, count, arguments.seed, arguments.people)
            covering = "" if coverage is None else f", {coverage:.1%} cover"
            spent = f"{time.process_time() - started:.0f} s"
            print(f"{part}, {name}: {false_share:.1%} of {count}{covering}, {untested} untested ({spent})", flush=True)

"""A foot's regional means alone, for views of many feet. They are far quicker to read than each step's values."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from plantar_dash.analyses.measures import pooling
from plantar_dash.analyses.measures.trials import TrialNumbers
from plantar_dash.model.recording import Entry
from plantar_dash.pipeline.cohort import LeftOut
from plantar_dash.pipeline.feet import Foot

ByMeasure = dict[str, dict[str, float]]  # And then by region.


@dataclass(frozen=True)
class TrialMeans:
    """`weight` is its steps or its seconds of standing. `lesser_weights` are of the means that some steps lack."""

    regions: list[str]
    means: ByMeasure
    weight: float
    lesser_weights: ByMeasure
    notes: dict[str, str]
    steps: int
    are_mid_gait: bool


@dataclass(frozen=True, eq=False)
class FootMeans:
    """As in `FootNumbers`. A foot of which no trial could be measured has no `entries`. `notes` are by region."""

    foot: Foot
    entries: list[Entry]
    left_out: list[LeftOut]
    regions: list[str]
    means: ByMeasure
    notes: dict[str, str]
    steps: int
    are_mid_gait: bool


def trial_means(trial: TrialNumbers) -> TrialMeans:
    steps = len(trial.steps.start_s) if trial.steps else 0
    names = [(region, measure) for region, values in trial.regions.items() for measure in values]
    rows = np.reshape([trial.regions[region][measure] for region, measure in names], (len(names), steps or 1))
    counts = (~np.isnan(rows)).sum(axis=1)
    means: ByMeasure = defaultdict(dict)
    lesser_weights: ByMeasure = defaultdict(dict)
    for (region, measure), total, known in zip(names, np.nansum(rows, axis=1).tolist(), counts.tolist(), strict=True):
        if known:
            means[measure][region] = total / known
        if 0 < known < steps:
            lesser_weights[measure][region] = known
    are_mid_gait = bool(trial.steps and trial.steps.are_mid_gait)
    weight = pooling.weight_of(trial)
    return TrialMeans(list(trial.regions), means, weight, lesser_weights, trial.notes, steps, are_mid_gait)


def _weighted(trials: list[TrialMeans]) -> ByMeasure:
    if len(trials) == 1:
        return trials[0].means
    sums: ByMeasure = defaultdict(lambda: defaultdict(float))
    weights: dict[tuple[str, str], float] = defaultdict(float)
    for trial in trials:
        for measure, by_region in trial.means.items():
            for region, mean in by_region.items():
                weight = trial.lesser_weights.get(measure, {}).get(region, trial.weight)
                sums[measure][region] += weight * mean
                weights[measure, region] += weight
    return {
        measure: {region: total / weights[measure, region] for region, total in by_region.items()}
        for measure, by_region in sums.items()
    }


def pooled_means(foot: Foot, trials: dict[Entry, TrialMeans], left_out: list[LeftOut]) -> FootMeans:
    counted, passed_over = pooling.counted_walks({entry: trial.are_mid_gait for entry, trial in trials.items()})
    used = [trials[entry] for entry in counted]
    regions = list(dict.fromkeys(region for trial in used for region in trial.regions))
    return FootMeans(
        foot=foot,
        entries=counted,
        left_out=[*left_out, *passed_over],
        regions=regions,
        means=_weighted(used),
        notes=pooling.notes_by_region(regions, {entry: trials[entry] for entry in counted}),
        steps=sum(trial.steps for trial in used),
        are_mid_gait=any(trial.are_mid_gait for trial in used),
    )

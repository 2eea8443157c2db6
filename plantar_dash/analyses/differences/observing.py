"""A measure's values in each foot or trial of a cohort, whichever analysis measures it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import isfinite

from plantar_dash.analyses.differences.catalogue import WHOLE_BODY, WHOLE_FOOT, ComparedMeasure
from plantar_dash.analyses.measures.comparing import between_feet
from plantar_dash.analyses.measures.measuring import measure_feet, read_means
from plantar_dash.analyses.measures.results import FootNumbers
from plantar_dash.analyses.sway.finding import measure_trials
from plantar_dash.analyses.thermal.finding import ThermalRequest, analyse_thermograms
from plantar_dash.analyses.thermal.method.regions import REGIONS as THERMAL_REGIONS
from plantar_dash.model.progress import Progress
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import sentence_case
from plantar_dash.numerics.estimates import Estimate
from plantar_dash.pipeline.cohort import Cohort, LeftOut
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.pipeline.running import Selected
from plantar_dash.study.store import Study


@dataclass(frozen=True, eq=False)
class Observation:
    """One foot in one session and condition, or one trial of sway. `values` are by region, and only the known."""

    entries: list[Entry]
    values: dict[str, float]

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    @property
    def key(self) -> str:
        return self.entry.label.key


Observed = tuple[list[Observation], list[LeftOut]]


def _observation(entries: list[Entry], values: Mapping[str, Estimate | float | None]) -> Observation:
    numbers = {region: value.mean if isinstance(value, Estimate) else value for region, value in values.items()}
    known = {region: float(value) for region, value in numbers.items() if value is not None and isfinite(value)}
    return Observation(entries, known)


def _of_both_feet(measured: Iterable[FootNumbers], name: str) -> list[Observation]:
    by_occasion = defaultdict(list)
    for numbers in measured:
        by_occasion[numbers.foot.occasion_key].append(numbers)
    observations = []
    for feet in by_occasion.values():
        by_side = {numbers.foot.side: numbers for numbers in feet}
        has_both = "left" in by_side and "right" in by_side
        value = getattr(between_feet(by_side["left"], by_side["right"]), name) if has_both else None
        entries = [entry for numbers in feet for entry in numbers.entries]
        observations.append(_observation(entries, {WHOLE_BODY: value}))
    return observations


def _of_pressure(study: Study, cohort: Cohort, measure: ComparedMeasure, progress: Progress) -> Observed:
    feet = feet_of(cohort.entries)
    if not measure.of_both_feet and measure.family != "timing":
        means = read_means(study, feet, progress)
        observations = [_observation(one.entries, one.means.get(measure.name, {})) for one in means if one.entries]
        return observations, [*cohort.left_out, *(trial for one in means for trial in one.left_out)]
    measured, left_out = measure_feet(study, feet, progress)
    if measure.of_both_feet:
        observations = _of_both_feet(measured, measure.name)
    else:
        observations = [_observation(one.entries, {WHOLE_FOOT: getattr(one.timing, measure.name)}) for one in measured]
    return observations, [*cohort.left_out, *left_out]


def _of_temperature(study: Study, cohort: Cohort, measure: ComparedMeasure, progress: Progress) -> Observed:
    thermal = analyse_thermograms(study, Selected(ThermalRequest(features_only=True), cohort), progress)
    observations = []
    for foot in thermal.feet:
        if foot.doubt:
            continue
        features = foot.features
        values = dict(zip(map(sentence_case, THERMAL_REGIONS), features.mean_c.tolist(), strict=True))
        # One image may show both soles.
        entry = replace(foot.entry, label=replace(foot.entry.label, side=features.side))
        observations.append(_observation([entry], {WHOLE_FOOT: features.tci} if measure.name == "tci" else values))
    return observations, thermal.left_out


def _of_sway(study: Study, cohort: Cohort, measure: ComparedMeasure, progress: Progress) -> Observed:
    measured = measure_trials(study, cohort, progress)
    observations = [
        _observation([entry], {WHOLE_BODY: getattr(measures, measure.name)})
        for entry, measures in zip(measured.cohort.entries, measured.features, strict=True)
    ]
    return observations, measured.left_out


def observe(study: Study, cohort: Cohort, measure: ComparedMeasure, progress: Progress) -> Observed:
    """With the recordings that could not be measured."""
    of_kind = {"pressure": _of_pressure, "thermogram": _of_temperature, "sway": _of_sway}[measure.kind]
    return of_kind(study, cohort, measure, progress)

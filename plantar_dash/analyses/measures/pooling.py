"""A foot's trials as one: their steps count alike, and their standing by its length."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from plantar_dash.analyses.measures.method.curves import ForceCurves, pooled_curve
from plantar_dash.analyses.measures.method.regional import Values
from plantar_dash.analyses.measures.method.timing import timing_of
from plantar_dash.analyses.measures.results import FootNumbers, PerStep, RegionMeasures
from plantar_dash.analyses.measures.trials import TrialDrawing, TrialNumbers
from plantar_dash.model.arrays import Floats
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry
from plantar_dash.model.regions import clinical_name
from plantar_dash.numerics.estimates import Estimate, estimate_of_known, estimates_of_known
from plantar_dash.numerics.pictures import PeakStep
from plantar_dash.pipeline.cohort import LeftOut
from plantar_dash.pipeline.feet import Foot

NO_MID_GAIT_STEP = "It has no mid-gait step, and another trial of this foot has."
_MOST_LAYERS = 200


def _each_once(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def weight_of(trial: TrialNumbers) -> float:
    return len(trial.steps.start_s) if trial.steps else trial.standing_s


def _joined(trials: Sequence[TrialNumbers]) -> dict[str, Values]:
    """Each trial's values after the last one's, with NaN where a trial lacks a region or a measure."""
    if len(trials) == 1:
        return trials[0].regions
    unknown = [np.full(len(trial.steps.start_s) if trial.steps else 1, np.nan) for trial in trials]
    joined: dict[str, Values] = {}
    for region in _each_once(region for trial in trials for region in trial.regions):
        own = [trial.regions.get(region, {}) for trial in trials]
        joined[region] = {
            measure: np.concatenate(
                [values.get(measure, lacking) for values, lacking in zip(own, unknown, strict=True)]
            )
            for measure in _each_once(measure for values in own for measure in values)
        }
    return joined


class _Noted(Protocol):
    @property
    def notes(self) -> dict[str, str]: ...


def notes_by_region(regions: Iterable[str], trials: Mapping[Entry, _Noted]) -> dict[str, str]:
    if not any(trial.notes or entry.quality.flags for entry, trial in trials.items()):
        return {}
    return {region: note for region in regions if (note := _note(region, trials))}


def counted_walks(are_mid_gait: dict[Entry, bool]) -> tuple[list[Entry], list[LeftOut]]:
    """Those with mid-gait steps, if there are any, and the others."""
    if not any(are_mid_gait.values()):
        return list(are_mid_gait), []
    passed_over = [LeftOut(entry, NO_MID_GAIT_STEP) for entry, has_them in are_mid_gait.items() if not has_them]
    return [entry for entry, has_them in are_mid_gait.items() if has_them], passed_over


def _note(region: str, trials: Mapping[Entry, _Noted]) -> str | None:
    notes = [trial.notes[region] for trial in trials.values() if region in trial.notes]
    for entry in trials:
        for flag in entry.quality.flags:
            if region in flag.regions or region in map(clinical_name, flag.regions):
                notes.append(f"flagged as {flag.kind}")
    return "; ".join(_each_once(notes)) or None


def _weighted_mean(values: Floats, weights: Floats) -> Estimate | None:
    known = ~np.isnan(values)
    return Estimate(float(np.average(values[known], weights=weights[known]))) if known.any() else None


def _pooled_standing(foot: Foot, trials: dict[Entry, TrialNumbers], left_out: list[LeftOut]) -> FootNumbers:
    standing_s = np.array([trial.standing_s for trial in trials.values()])
    regions = []
    for name, values in _joined(list(trials.values())).items():
        estimates = {measure: _weighted_mean(own, standing_s) for measure, own in values.items()}
        regions.append(RegionMeasures(name, note=_note(name, trials), **estimates))
    spikes = sum(trial.spikes for trial in trials.values())
    return FootNumbers(foot, list(trials), left_out, regions, spikes, standing_s=float(standing_s.sum()))


def _pooled_walking(foot: Foot, trials: dict[Entry, TrialNumbers], left_out: list[LeftOut]) -> FootNumbers:
    walks = {entry: trial.steps for entry, trial in trials.items() if trial.steps}
    are_mid_gait = any(walk.are_mid_gait for walk in walks.values())
    if are_mid_gait:
        counted, passed_over = counted_walks({entry: walk.are_mid_gait for entry, walk in walks.items()})
        left_out = [*left_out, *passed_over]
        walks = {entry: walks[entry] for entry in counted}
        trials = {entry: trials[entry] for entry in walks}

    per_step = PerStep(
        entries=[entry for entry, walk in walks.items() for _ in walk.start_s],
        start_s=np.concatenate([walk.start_s for walk in walks.values()]),
        contact_s=np.concatenate([walk.contact_s for walk in walks.values()]),
        stride_s=np.concatenate([walk.stride_s for walk in walks.values()]),
        regions=_joined(list(trials.values())),
    )
    rows = [own for values in per_step.regions.values() for own in values.values()]
    in_order = iter(estimates_of_known(np.reshape(rows, (len(rows), len(per_step.entries)))))
    regions = []
    for name, values in per_step.regions.items():
        estimates = {measure: next(in_order) for measure in values}
        regions.append(RegionMeasures(name, note=_note(name, trials), **estimates))
    too_slow = [walk.why_no_peak for walk in walks.values() if walk.why_no_peak]
    return FootNumbers(
        foot=foot,
        entries=list(trials),
        left_out=left_out,
        regions=regions,
        spikes=sum(trial.spikes for trial in trials.values()),
        steps=len(per_step.entries),
        are_mid_gait=are_mid_gait,
        timing=timing_of(per_step.contact_s, per_step.stride_s, is_fine=not too_slow),
        peak_force_n=estimate_of_known(np.concatenate([walk.peak_force_n for walk in walks.values()])),
        per_step=per_step,
        why_no_peak=too_slow[0] if len(too_slow) == len(walks) else None,
    )


def pooled_numbers(foot: Foot, trials: dict[Entry, TrialNumbers], left_out: list[LeftOut]) -> FootNumbers:
    pool = _pooled_walking if foot.set.activity == "walking" else _pooled_standing
    return pool(foot, trials, left_out)


def pooled_curves(drawings: Sequence[TrialDrawing]) -> ForceCurves | None:
    """Where only some trials give newtons, the others are left out."""
    drawings = [drawing for drawing in drawings if drawing.gives_force] or drawings
    wholes = [drawing.whole_curve for drawing in drawings if drawing.whole_curve]
    if not wholes:
        return None
    regions = {}
    for name in _each_once(name for drawing in drawings for name in drawing.curves):
        regions[name] = pooled_curve([drawing.curves[name] for drawing in drawings if name in drawing.curves])
    curves = ForceCurves("N", pooled_curve(wholes), regions)
    if drawings[0].gives_force:
        return curves
    highest = curves.whole.mean.max()
    if highest <= 0:
        return None
    relative = {name: curve.scaled(100 / highest) for name, curve in regions.items()}
    return replace(curves, unit="%", whole=curves.whole.scaled(100 / highest), regions=relative)


def place_steps(trials: Sequence[tuple[TrialNumbers, TrialDrawing, Layout]]) -> list[PeakStep]:
    """Like `peak_steps`, with the peak of the 2 cm² round each sensor."""
    places = []
    for numbers, drawing, layout in trials:
        if totals := drawing.sensor_totals:
            peaks = totals.place_sum / np.where(totals.steps > 0, totals.steps, np.nan)
            places.append((numbers, replace(drawing, sensor_peaks=peaks), layout))
    return peak_steps(places)


def peak_steps(trials: Sequence[tuple[TrialNumbers, TrialDrawing, Layout]]) -> list[PeakStep]:
    """A layer of the picture for each step. A trial's mean stands for all its steps, so it is repeated."""
    layers = [
        (weight_of(numbers), (drawing.sensor_peaks, drawing.sole, layout))
        for numbers, drawing, layout in trials
        if drawing.sensor_peaks is not None
    ]
    if len(layers) == 1:
        return [layers[0][1]]
    thinning = max(1.0, sum(weight for weight, _ in layers) / _MOST_LAYERS)
    return [layer for weight, layer in layers for _ in range(max(1, round(weight / thinning)))]

"""Reference profiles, and placing recordings against them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from plantar_dash.analyses.measures.pooling import pooled_numbers
from plantar_dash.analyses.measures.trials import TrialNumbers, measure_trial
from plantar_dash.analyses.profiles.finding import KIND, Profiles, load_profiles
from plantar_dash.analyses.profiles.loads import loads_of
from plantar_dash.analyses.profiles.method.features import FootFeatures, foot_features
from plantar_dash.analyses.profiles.method.placing import Placement, place
from plantar_dash.analyses.profiles.method.pooling import pooled
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Samples, Signal
from plantar_dash.model.wording import listing
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.regions import divide, with_regions
from plantar_dash.pipeline.describing import Unstored, measure_files
from plantar_dash.pipeline.feet import Foot, feet_of
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.pipeline.references import saved_as
from plantar_dash.study import results
from plantar_dash.study.store import Study


@dataclass(frozen=True, eq=False)
class _UnstoredTrial:
    """It has `numbers` where the profiles' distance compares loads."""

    features: FootFeatures
    numbers: TrialNumbers | None


def open_reference(study: Study, name: str) -> tuple[results.Stored, Profiles]:
    stored = saved_as(study, name, KIND)
    return stored, load_profiles(study, stored.id)


def _features(entry: Entry, samples: Samples, layout: Layout, reference: Profiles) -> _UnstoredTrial:
    entry = entry.part_or_main(reference.set.activity)
    if entry.set != reference.set:
        other = (
            f"{entry.set} with regions {listing(entry.set.clinical_regions)}"
            if str(entry.set) == str(reference.set)
            else entry.set
        )
        raise Refused(
            f"It is of another kind ({other}) than the profiles ({reference.set}). Choose profiles of its own kind."
        )
    if entry.quality.unusable:
        raise Refused(entry.quality.unusable)
    signal = samples.require(Signal)
    numbers = None
    if reference.load:
        sole = divide(signal, layout, entry.label.side, entry.marks).sole()
        numbers, _ = measure_trial(entry, signal, layout, sole)
    layout = with_regions(signal, layout, entry.label.side, entry.marks)
    prepared = preprocess(signal, layout, entry.set.activity, reference.request.preprocessing)
    return _UnstoredTrial(foot_features(prepared), numbers)


def _placement(trials: dict[Entry, _UnstoredTrial], reference: Profiles) -> Placement | Unavailable:
    rule = reference.yardstick
    features = pooled([trial.features for trial in trials.values()])
    if numbers := {entry: trial.numbers for entry, trial in trials.items() if trial.numbers}:
        try:
            loads = loads_of(pooled_numbers(Foot(list(trials)), numbers, []), rule.distance, rule.load_regions)
        except Refused as refusal:
            return Unavailable(str(refusal))
        features = replace(features, loads=loads)
    return place(features, rule)


def _placed(measured: list[Unstored[_UnstoredTrial]], reference: Profiles) -> list[Unstored[Placement]]:
    """Each trial gets its foot's placement. Files with the very same label are rivals and not trials, as on import."""
    outcomes: dict[int, Placement | Unavailable] = {}
    trials: dict[int, _UnstoredTrial] = {}
    entries = []
    for number, one in enumerate(measured):
        if isinstance(one.outcome, Unavailable):
            outcomes[number] = one.outcome
        elif one.entry:
            trials[number] = one.outcome
            entries.append(replace(one.entry.part_or_main(reference.set.activity), id=number))
    for foot in feet_of(entries):
        are_trials = len({entry.label.slot for entry in foot.entries}) == len(foot.entries)
        for together in [foot.entries] if are_trials else [[entry] for entry in foot.entries]:
            placement = _placement({entry: trials[entry.id] for entry in together}, reference)
            outcomes |= {entry.id: placement for entry in together}
    return [Unstored(one.path, one.entry, outcomes[number]) for number, one in enumerate(measured)]


def assign_files(
    study: Study, files: Iterable[tuple[str, Path]], reference: Profiles, progress: Progress = silent
) -> list[Unstored[Placement]]:
    if not reference.yardstick.anchors:
        raise Refused("This analysis found no cluster, so there is nothing to place a foot against.")
    measured = measure_files(study, files, partial(_features, reference=reference), progress)
    return _placed(measured, reference)

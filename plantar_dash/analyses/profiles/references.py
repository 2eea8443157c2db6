"""Reference profiles, and placing recordings against them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from plantar_dash.analyses.profiles.finding import KIND, Profiles, load_profiles
from plantar_dash.analyses.profiles.method.features import FootFeatures, foot_features
from plantar_dash.analyses.profiles.method.placing import Placement, place
from plantar_dash.analyses.profiles.method.pooling import pooled
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Samples, Signal
from plantar_dash.model.wording import listing
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.regions import with_regions
from plantar_dash.pipeline.describing import Unstored, measure_files
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.pipeline.references import saved_as
from plantar_dash.study import results
from plantar_dash.study.store import Study


def open_reference(study: Study, name: str) -> tuple[results.Stored, Profiles]:
    stored = saved_as(study, name, KIND)
    return stored, load_profiles(study, stored.id)


def _features(entry: Entry, samples: Samples, layout: Layout, reference: Profiles) -> FootFeatures:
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
    layout = with_regions(signal, layout, entry.label.side, entry.marks)
    prepared = preprocess(signal, layout, entry.set.activity, reference.request.preprocessing)
    return foot_features(prepared)


def _placed(measured: list[Unstored[FootFeatures]], reference: Profiles) -> list[Unstored[Placement]]:
    """Each trial gets its foot's placement. Files with the very same label are rivals and not trials, as on import."""
    outcomes: dict[int, Placement | Unavailable] = {}
    features: dict[int, FootFeatures] = {}
    entries = []
    for number, one in enumerate(measured):
        if isinstance(one.outcome, Unavailable):
            outcomes[number] = one.outcome
        elif one.entry:
            features[number] = one.outcome
            entries.append(replace(one.entry.part_or_main(reference.set.activity), id=number))
    for foot in feet_of(entries):
        numbers = [entry.id for entry in foot.entries]
        are_trials = len({entry.label.slot for entry in foot.entries}) == len(numbers)
        for together in [numbers] if are_trials else [[number] for number in numbers]:
            placement = place(pooled([features[number] for number in together]), reference.yardstick)
            outcomes |= dict.fromkeys(together, placement)
    return [Unstored(one.path, one.entry, outcomes[number]) for number, one in enumerate(measured)]


def assign_files(
    study: Study, files: Iterable[tuple[str, Path]], reference: Profiles, progress: Progress = silent
) -> list[Unstored[Placement]]:
    if not reference.yardstick.anchors:
        raise Refused("This analysis found no cluster, so there is nothing to place a foot against.")
    measured = measure_files(study, files, partial(_features, reference=reference), progress)
    return _placed(measured, reference)

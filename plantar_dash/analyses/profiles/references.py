"""Reference profiles, and placing recordings against them."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest, Profiles, load_profiles
from plantar_dash.analyses.profiles.method.features import foot_features
from plantar_dash.analyses.profiles.method.placing import Placement, place
from plantar_dash.model.arrays import from_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, RecordingSet, Samples, Signal
from plantar_dash.model.wording import listing
from plantar_dash.numerics.footprints import with_regions
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.pipeline.describing import Unstored, measure_files
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.pipeline.references import rests_on_withdrawn, saved_as, withdrawn_words
from plantar_dash.study import references, results
from plantar_dash.study.store import Study


def open_reference(study: Study, name: str) -> tuple[results.Stored, Profiles]:
    stored = saved_as(study, name, KIND)
    return stored, load_profiles(study, stored.id)


def _fits(request_json: str, kind: RecordingSet) -> bool:
    request = from_json(request_json, ProfileRequest)
    return request.selection.set == kind and request.preprocessing.quantity == "pressure"


def why_unusable(study: Study, kind: RecordingSet) -> list[str]:
    """Sentences on the profiles of this set that a withdrawal or an erasure has taken out of use."""
    saved = [one for one in references.latest_versions(study, KIND) if _fits(one.request, kind)]
    if said := [words for one in saved if (words := withdrawn_words(study, one, KIND))]:
        return said
    analyses = [stored for stored in results.listed(study, KIND) if _fits(stored.request, kind)]
    if analyses and all(rests_on_withdrawn(study, stored.id) for stored in analyses):
        return ["The profiles of this kind of recording are withdrawn, because a member has withdrawn."]
    return []


def usable_analyses(study: Study, kind: RecordingSet) -> list[results.Stored]:
    """What a foot of this set can be placed against: references first, then the latest other analysis."""
    fitting = [stored for stored in results.listed(study, KIND) if _fits(stored.request, kind)]
    usable = {stored.id: stored for stored in fitting if not rests_on_withdrawn(study, stored.id)}
    ids = [one.result for one in references.latest_versions(study, KIND) if one.result in usable]
    return [usable[result_id] for result_id in dict.fromkeys([*ids, *list(usable)[:1]]) if result_id]


def _assign(entry: Entry, samples: Samples, layout: Layout, reference: Profiles) -> Placement:
    if entry.set != reference.set:
        other = (
            f"{entry.set} with regions {listing(entry.set.regions)}"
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
    return place(foot_features(prepared), reference.yardstick)


def assign_files(
    study: Study, files: Iterable[tuple[str, Path]], reference: Profiles, progress: Progress = silent
) -> list[Unstored[Placement]]:
    if not reference.yardstick.anchors:
        raise Refused("This analysis found no cluster, so there is nothing to place a foot against.")
    return measure_files(study, files, partial(_assign, reference=reference), progress)

"""Reference profiles, and placing recordings against them."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from plantar_dash.analysis.footprints import with_regions
from plantar_dash.analysis.profiles.features import foot_features
from plantar_dash.analysis.profiles.placing import Placement, place
from plantar_dash.analysis.profiles.preprocess import preprocess
from plantar_dash.model.arrays import from_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, RecordingSet, Signal
from plantar_dash.model.wording import listing
from plantar_dash.study import participants, recordings, references, results
from plantar_dash.study.references import Reference
from plantar_dash.study.store import Study
from plantar_dash.workflows.describing import Unstored, measure_files
from plantar_dash.workflows.profiles import KIND, ProfileRequest, Profiles, find_and_review, load_profiles
from plantar_dash.workflows.progress import Progress, silent


def rests_on_withdrawn(study: Study, result_id: int) -> bool:
    if not (keys := set(participants.withdrawn_keys(study))):
        return False
    # By recording too, since the result may know the person by a name that has since been corrected.
    theirs = {entry.id for entry in recordings.entries(study, None) if entry.label.key in keys}
    used = results.recordings_in(study, result_id)
    return bool(theirs & used) or results.rests_on_any(study, result_id, sorted(keys))


def why_withdrawn(study: Study, reference: Reference) -> str | None:
    if reference.result is None:
        return "a member was erased"
    return "a member has withdrawn" if rests_on_withdrawn(study, reference.result) else None


def withdrawn_words(study: Study, reference: Reference, kind: str) -> str | None:
    reason = why_withdrawn(study, reference)
    noun = "reference" if kind == KIND else "model"
    return reason and f"The {noun} “{reference.name}” is withdrawn, because {reason}."


def withdrawn_references(study: Study, kind: str) -> list[str]:
    """A sentence for each."""
    said = (withdrawn_words(study, reference, kind) for reference in references.latest_versions(study, kind))
    return list(filter(None, said))


def named(study: Study, name: str, kind: str) -> Reference:
    known = references.latest_versions(study, kind)
    if found := next((one for one in known if one.name == name), None):
        return found
    names = known and listing(f"“{one.name}”" for one in known)
    remedy = f"The study has {names}." if names else "Save an analysis under a name first."
    raise Refused(f"There {'are no profiles' if kind == KIND else f'is no {kind} model'} called “{name}”. {remedy}")


def saved_as(study: Study, name: str, kind: str) -> results.Stored:
    reference = named(study, name, kind)
    stored = results.get(study, kind, reference.result or 0)
    if (reason := why_withdrawn(study, reference)) or stored is None:
        raise Refused(
            f"The reference “{name}” is withdrawn, because {reason}. Rebuild it, or save a new analysis under its name."
        )
    return stored


def open_reference(study: Study, name: str) -> tuple[results.Stored, Profiles]:
    stored = saved_as(study, name, KIND)
    return stored, load_profiles(study, stored.id)


def rebuild(study: Study, name: str, progress: Progress = silent) -> int:
    """The same settings on today's recordings, as the next version."""
    result_id = find_and_review(study, from_json(named(study, name, KIND).request, ProfileRequest), progress)
    references.save(study, result_id, name)
    return result_id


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


def _assign(entry: Entry, signal: Signal, layout: Layout, reference: Profiles) -> Placement:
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
    layout = with_regions(signal, layout, entry.label.side, entry.marks)
    prepared = preprocess(signal, layout, entry.set.activity, reference.request.preprocessing)
    return place(foot_features(prepared), reference.yardstick)


def assign_files(
    study: Study, files: Iterable[tuple[str, Path]], reference: Profiles, progress: Progress = silent
) -> list[Unstored[Placement]]:
    if not reference.yardstick.anchors:
        raise Refused("This analysis found no cluster, so there is nothing to place a foot against.")
    return measure_files(study, files, partial(_assign, reference=reference), progress)

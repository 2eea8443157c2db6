"""Results that are saved under a name, and whether a withdrawal has taken them out of use."""

from plantar_dash.model.errors import Refused
from plantar_dash.model.wording import listing
from plantar_dash.study import participants, recordings, references, results
from plantar_dash.study.references import Reference
from plantar_dash.study.store import Study

PROFILES = "profiles"  # Saved profiles are called a reference, and anything else a model.


def rests_on_withdrawn(study: Study, result_id: int) -> bool:
    if not (keys := set(participants.withdrawn_keys(study))):
        return False
    # By recording too, since the result may know the person by a name that has since been corrected.
    theirs = {entry.id for entry in recordings.entries(study, None) if entry.label.key in keys}
    used = results.recordings_in(study, result_id)
    return bool(theirs & used) or results.rests_on_any(study, result_id, sorted(keys))


def why_withdrawn(study: Study, reference: Reference) -> str | None:
    if reference.result is None:
        return "a member was erased or a recording was deleted"
    return "a member has withdrawn" if rests_on_withdrawn(study, reference.result) else None


def usable_in_use(study: Study, kind: str) -> list[Reference]:
    return [reference for reference in references.in_use(study, kind) if not why_withdrawn(study, reference)]


def withdrawn_words(study: Study, reference: Reference, kind: str) -> str | None:
    reason = why_withdrawn(study, reference)
    noun = "reference" if kind == PROFILES else "model"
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
    raise Refused(f"There {'are no profiles' if kind == PROFILES else f'is no {kind} model'} called “{name}”. {remedy}")


def saved_as(study: Study, name: str, kind: str) -> results.Stored:
    reference = named(study, name, kind)
    stored = results.get(study, kind, reference.result or 0)
    if (reason := why_withdrawn(study, reference)) or stored is None:
        raise Refused(
            f"The reference “{name}” is withdrawn, because {reason}. Rebuild it, or save a new analysis under its name."
        )
    return stored


def put_in_use(study: Study, result_id: int) -> None:
    if rests_on_withdrawn(study, result_id):
        raise Refused("Somebody in this analysis has withdrawn. Run it again without them, then put that in use.")
    references.use(study, result_id)

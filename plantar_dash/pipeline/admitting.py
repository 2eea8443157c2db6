"""Whether a new recording repeats a stored one, takes its place, or stands beside it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from plantar_dash.model.errors import NeedsInput, Question
from plantar_dash.model.recording import Entry, Samples
from plantar_dash.pipeline.feet import numbered_trial
from plantar_dash.study import audit, corrections, participants, recordings, replacements, results
from plantar_dash.study.store import Study

SAME_SAMPLES = Question("same-samples", {"keep-both": "Keep both", "replace": "This name is right: replace the other"})
SAME_FOOT = Question("same-foot", {"keep-both": "Keep both, as two trials", "replace": "Replace the stored one"})
FORMER_NAME = Question("former-name", {"same-person": "It is the same person", "keep-both": "It is somebody else"})


def sources_of(entries: Iterable[Entry]) -> tuple[str, ...]:
    """The people and stored recordings that a message about these entries names."""
    names = set()
    for entry in entries:
        names.add(entry.label.key)
        if entry.id:
            names.add(results.recording_source(entry.id))
    return tuple(sorted(names))


class Conflict(NeedsInput):
    """The message names `entries`."""

    def __init__(self, message: str, question: Question, entries: list[Entry]) -> None:
        super().__init__(message, question)
        self.entries = entries


def replace_recording(study: Study, rival: Entry, new_key: str) -> None:
    names = {rival.label.participant, (rival.imported_as or rival.label).participant}
    replacements.add(study, rival.id, new_key, names)
    recordings.remove(study, rival.id)
    words = f"Replaced recording {rival.id} with a new file's, and deleted it"
    audit.record(study, "import", words, {rival.label.key, new_key})


def _settle(
    study: Study, question: Question, message: str, new: Entry, rivals: list[Entry], answers: Mapping[str, str]
) -> str:
    answer = answers.get(question.key, "")
    if answer not in question.options:
        raise Conflict(message, question, [new, *rivals])
    if answer == "replace":
        for rival in rivals:
            replace_recording(study, rival, new.label.key)
    return answer


def under_present_id(study: Study, new: Entry, answers: Mapping[str, str]) -> Entry:
    """A name that staff have corrected to an ID must not come back as a participant of its own, unasked."""
    earlier = recordings.renamed_from(study, new.label.key)
    if len({entry.label.key for entry in earlier}) != 1:
        return new
    if recordings.with_digest(study, new.digest) or new.label.key in participants.everyone(study):
        return new
    present_id = earlier[0].label.participant
    message = f"An earlier file under this name was corrected to {present_id}. Say whether this one is theirs too."
    if _settle(study, FORMER_NAME, message, new, earlier, answers) == "keep-both":
        return new
    return replace(new, label=replace(new.label, participant=present_id), imported_as=new.label)


def store(study: Study, sha256: str, new: Entry, samples: Samples, read_with: Mapping[str, str]) -> int:
    """One that was admitted under another ID is stored as the file has it, with a correction that can be undone."""
    if new.imported_as is None:
        return recordings.add(study, sha256, new, samples, read_with)
    name = new.imported_as.participant
    as_filed = replace(new, label=replace(new.label, participant=name), imported_as=None)
    entry_id = recordings.add(study, sha256, as_filed, samples, read_with)
    words = f"{as_filed.title}: participant from {name} to {new.label.participant}"
    changes = {entry_id: {"participant": new.label.participant}}
    corrections.apply(study, corrections.RECORDING, changes, subject=name, words=words, reason="answered on import")
    return entry_id


def admit(study: Study, new: Entry, answers: Mapping[str, str]) -> Entry:
    """The entry to store, or the stored one (it has an id) that this repeats."""
    twins = [] if new.is_blank else recordings.with_digest(study, new.digest)  # Anybody's dead insole reads alike.
    for twin in twins:
        if new.label.key in (twin.label.key, (twin.imported_as or twin.label).key) or new.label.identity == "guessed":
            return twin
    # Staff cannot know whose walk a public database has filed twice. Both are kept, and the overview says so.
    if any({twin.label.identity, new.label.identity} != {"published"} for twin in twins):
        message = f"{new.title} has the same samples as {twins[0].title} in {twins[0].shown_path}. Say whose they are."
        _settle(study, SAME_SAMPLES, message, new, twins, answers)

    own = recordings.of_participant(study, new.label.participant)
    if rivals := [entry for entry in own if entry.label.slot == new.label.slot and entry.set == new.set]:
        message = f"{new.title} is already stored from {rivals[0].shown_path}, with other samples. Say which to keep."
        if _settle(study, SAME_FOOT, message, new, rivals, answers) == "keep-both":
            labels = (numbered_trial(new.label, n) for n in range(2, len(own) + 3))
            taken = {entry.label.slot for entry in own}
            return replace(new, label=next(label for label in labels if label.slot not in taken))
    return new

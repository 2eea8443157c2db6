"""One walk, added to a named person in named footwear, whatever its files are called.

It is stored whole or not at all. A question holds nothing in the study: the caller asks it, and tries again.
"""

import uuid
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from plantar_dash.model.chronology import is_earlier
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count
from plantar_dash.pipeline.admitting import replace_recording, sources_of
from plantar_dash.pipeline.describing import describe_all, describe_blank
from plantar_dash.pipeline.import_wording import doubts_about
from plantar_dash.pipeline.importing import remember_answers
from plantar_dash.pipeline.walks import questions
from plantar_dash.pipeline.walks.labelling import WalkDetails as WalkDetails
from plantar_dash.pipeline.walks.labelling import labelled
from plantar_dash.pipeline.walks.reading import WalkFoot, read_feet
from plantar_dash.readers.table import tidy
from plantar_dash.study import audit, dates, outcomes, participants, recordings, stored_files
from plantar_dash.study.store import Study


def lacks_date(study: Study, files: Iterable[tuple[str, Path]]) -> bool:
    """A first look, which refuses what is no walk. A file that raises a question may turn out to have no date."""
    try:
        with ExitStack() as open_archives:
            return not any(foot.label.date for foot in read_feet(files, outcomes.answers(study), open_archives))
    except NeedsInput:
        return True


def _under_stored_id(study: Study, walk: WalkDetails) -> WalkDetails:
    participant = tidy(walk.participant)
    person = participants.everyone(study).get(participant_key(participant))
    if person and person.withdrawn:
        raise Refused(f"{person.id} is no longer in use in this study, so no walk can be added.")
    return replace(walk, participant=person.id if person else participant, footwear=tidy(walk.footwear).lower())


def _new_feet(study: Study, walk: WalkDetails, feet: list[WalkFoot], answers: Mapping[str, str]) -> list[WalkFoot]:
    """Without those that the person has already. One that is stored for somebody else is deleted there."""
    key = participant_key(walk.participant)
    by_digest = {foot.recording.samples.digest(): foot for foot in feet if not foot.is_blank}
    twins = [twin for digest in by_digest for twin in recordings.with_digest(study, digest)]
    own = [twin for twin in twins if twin.label.key == key]
    for twin in own:
        by_digest.pop(twin.digest, None)
    if not by_digest:
        raise Refused(f"This walk is already stored for {walk.participant} ({own[0].label.occasion}).")
    misfiled = [twin for twin in twins if twin.digest in by_digest]
    questions.confirm_move(walk.participant, misfiled, answers)
    for twin in misfiled:
        for other in recordings.of_same_file(study, twin.id):
            if other.is_blank and other.label.slot[:-1] == (twin.imported_as or twin.label).slot[:-1]:
                replace_recording(study, other, key)
        replace_recording(study, twin, key)
    return [foot for foot in feet if foot.is_blank or foot in by_digest.values()]


def _described(feet: list[WalkFoot]) -> list[tuple[Entry, WalkFoot]]:
    measured = [foot for foot in feet if not foot.is_blank]
    entries = [entry for entry, _ in describe_all([foot.recording for foot in measured], "")]
    walking = [entry for entry in entries if "walking" in entry.activities and not entry.quality.unusable]
    if not walking:
        reason = entries[0].quality.unusable or "It holds only standing, which can be added on the Upload page."
        raise Refused(f"{measured[0].file_name}: No walk was found. {reason}")
    described = list(zip(entries, measured, strict=True))
    return described + [(describe_blank(foot.recording, walking[0]), foot) for foot in feet if foot.is_blank]


def _store(study: Study, entry: Entry, foot: WalkFoot, *, is_named_otherwise: bool) -> Entry:
    file = foot.file
    recordings.add_file(study, file.sha256, file.format, file.data)
    layout_key = recordings.add_layout(study, foot.recording.layout)
    entry = replace(entry, path=file.path, layout_key=layout_key, is_named_otherwise=is_named_otherwise)
    return replace(entry, id=recordings.add(study, file.sha256, entry, foot.recording.samples, file.read_with))


def _words(study: Study, added: list[Entry], earlier: list[Entry]) -> str:
    label = added[0].label
    sides = {entry.label.side for entry in added}
    feet = "both feet" if len(sides) > 1 else f"the {label.side} foot"
    said = [f"Added {feet} of {label.participant}: {label.occasion_words(with_time=True)}."]
    if label.dated_on_arrival:
        said.append("The file states no date, so it is filed under today.")
    walks_in_shoes = [entry for entry in earlier if entry.set.in_shoe and "walking" in entry.activities]
    if any(is_earlier(label, entry.label) for entry in walks_in_shoes):
        said.append("A later walk is already stored.")
    return " ".join([*said, *doubts_about(study, added)])


def add_walk(
    study: Study, walk: WalkDetails, files: Iterable[tuple[str, Path]], answers: Mapping[str, str] | None = None
) -> list[Outcome]:
    """Raises `NeedsInput` with the next open question, or `Refused`. Every file's outcome has the same reason."""
    answers = answers or {}
    with ExitStack() as open_archives:
        feet = read_feet(files, outcomes.answers(study) | dict(answers), open_archives)
        return _add_feet(study, walk, feet, answers)


def _add_feet(study: Study, walk: WalkDetails, feet: list[WalkFoot], answers: Mapping[str, str]) -> list[Outcome]:
    for foot in feet:
        samples = foot.recording.samples
        recordings.repair_with(study, foot.file.sha256, foot.file.data, [(samples.digest(), samples)])
    batch = uuid.uuid4().hex
    with study.transaction():
        walk = _under_stored_id(study, walk)
        key = participant_key(walk.participant)
        if walk.date:
            dates.require_possible(study, key, walk.date)
        questions.require_not_erased(study, key, feet)
        new_feet = _new_feet(study, walk, feet, answers)
        questions.confirm_owner(study, walk.participant, new_feet, answers)
        questions.confirm_footwear(walk.footwear, new_feet, answers)
        new_feet = questions.with_sides(new_feet, answers)
        questions.confirm_one_walk(walk.footwear, new_feet, answers)

        earlier = [entry for entry in recordings.of_participant(study, key) if entry.kind == "pressure"]
        is_named_otherwise = any(foot.label.key != key for foot in feet)
        described = _described(labelled(walk, new_feet, earlier))
        added = [_store(study, entry, foot, is_named_otherwise=is_named_otherwise) for entry, foot in described]

        words = _words(study, added, earlier)
        done = [
            Outcome(file.path, "imported", words, sha256=file.sha256, people=(key,), quoted=sources_of(added))
            for file in dict.fromkeys(foot.file for foot in new_feet)
        ]
        for outcome in done:
            outcomes.add(study, batch, outcome)
        audit.record(study, "import", f"A walk in {count(len(done), 'file')}: imported", [key])
        of_readers = {name: answer for name, answer in answers.items() if not name.startswith(questions.PREFIX)}
        remember_answers(study, of_readers)
    stored_files.delete_released_files(study)
    return done

"""Staff's request to read stored files again. It is logged like an upload, with an outcome for each file."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.pipeline import stored_readings
from plantar_dash.pipeline.importing import remember_answers
from plantar_dash.pipeline.progress import Progress, silent
from plantar_dash.pipeline.rereading import reread
from plantar_dash.pipeline.stored_readings import StoredFile
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.study import outcomes, stored_files
from plantar_dash.study.store import Study

_STAYS = "The file stays as it was read."


def _attempt(study: Study, sha256: str, changed: Mapping[str, str]) -> tuple[Outcome, dict[str, str]]:
    """The outcome, and those of the changed answers that it took."""
    file = stored_readings.of_hash(study, sha256)
    if file is None:
        raise Refused(stored_readings.GONE)
    path = file.outcome.path
    as_read = stored_readings.as_read(study, file)
    if file.read_with is None and not as_read.problem:  # The study's answers are about to change.
        outcomes.rewrite(study, replace(file.imports[-1], read_with=tuple(as_read.read_with.items())))
    answers = outcomes.answers(study) | as_read.read_with | dict(changed)
    try:
        outcome = reread(study, file, answers)
    except NeedsInput as doubt:
        held = Outcome(path, "needs-input", str(doubt), doubt.question, sha256, people=file.outcome.people)
        return held, dict(changed)
    except Refused as refusal:
        return Outcome(path, "refused", f"{refusal} {_STAYS}", people=file.outcome.people), {}
    read_with = (stored_readings.of_hash(study, sha256) or file).read_with or {}
    given = [
        (key, answer) for key, answer in read_with.items() if answer in (changed.get(key), changed.get(ANY_MAPPING))
    ]
    return replace(outcome, people=outcome.people or file.outcome.people), dict(given)


def read_again(
    study: Study,
    files: Sequence[StoredFile],
    changed: Mapping[str, str],
    progress: Progress = silent,
    *,
    remember: bool = True,
) -> list[Outcome]:
    """With `remember`, later uploads take the `changed` answers too. A file that raises a new question waits for it."""
    batch = uuid.uuid4().hex
    done = []
    for number, file in enumerate(files):
        progress(number / len(files), f"Reading file {number + 1:,} of {len(files):,} again")
        with study.transaction():
            outcome, taken = _attempt(study, file.sha256, changed)
            outcomes.add(study, batch, outcome)
            if remember or outcome.question:  # The next answer is read together with the study's.
                remember_answers(study, taken)
        done.append(outcome)
    stored_files.delete_released_files(study)
    return done

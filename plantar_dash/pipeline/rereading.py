"""Reading a stored file again under other answers. All of it changes, or nothing does."""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import replace

from plantar_dash.model.arrays import fingerprint, from_json
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import Entry
from plantar_dash.model.wording import count, duration, listing
from plantar_dash.pipeline import columns, remaining, sheet_history, stored_readings
from plantar_dash.pipeline.admitting import sources_of
from plantar_dash.pipeline.import_wording import doubts_about, what_was_added
from plantar_dash.pipeline.leaving_out import erasure_of, parts_in
from plantar_dash.pipeline.parsing import ParsedFile, people_in
from plantar_dash.pipeline.stored_readings import StoredFile
from plantar_dash.pipeline.succeeding import Succession, succeed
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.study import audit, outcomes, participants, recordings, succession
from plantar_dash.study.samples import ANSWERS_COLUMN
from plantar_dash.study.store import Study

READ_AGAIN = "read-again-"
_OPTIONS = {"yes": "Read it again", "no": "Keep it as it was read"}


def _entries_by_path(study: Study, file: StoredFile) -> dict[str, list[Entry]]:
    """The same bytes may have been kept under two names."""
    by_path = defaultdict(list)
    for (entry_id,) in study.rows("SELECT id FROM recordings WHERE file = ? ORDER BY id", file.sha256):
        if entry := recordings.entry(study, entry_id):
            by_path[entry.path].append(entry)
    return by_path or {file.outcome.path: []}


def _read(study: Study, file: StoredFile, path: str, answers: dict[str, str]) -> ParsedFile:
    parsed = stored_readings.parse_stored(study, file.sha256, path, answers)
    if parsed.problem:
        raise parsed.problem
    if any(erasure_of(study, part) for part in parts_in(study, parsed, answers)):
        raise Refused("Read this way, it holds data of a participant who was erased. Undo its upload, and add it anew.")
    return parsed


def _owners(parsed: ParsedFile) -> list[str]:
    return [entry.label.key for entry, _ in parsed.feet]


def _words(study: Study, done: Succession, sheet_lines: list[str], left: remaining.Remaining) -> list[str]:
    said = []
    if done.added:
        said.append(what_was_added(done.added))
    if len(done.added) == 1 and done.added[0].duration_s:
        said.append(f"It lasts {duration(done.added[0].duration_s)}.")
    if done.removed and len(done.removed) != len(done.added):
        said.append(f"The earlier reading's {count(len(done.removed), 'recording')} went.")
    if sheet_lines:
        said.append(f"This changed {listing(sheet_lines)}.")
    if left.gone:
        said.append(f"{count(len(left.gone), 'participant')} whom only the earlier reading named went.")
    if done.ended:
        said.append(f"Set again, since they no longer fit: {listing(sorted(done.ended))}.")
    return [*said, *doubts_about(study, done.added)]


def reread(study: Study, file: StoredFile, answers: dict[str, str]) -> Outcome:
    """Raises `NeedsInput` or `Refused`, and then the file stays as it was read."""
    with study.transaction():
        entries = _entries_by_path(study, file)
        readings = {path: _read(study, file, path, answers) for path in entries}
        new = next(iter(readings.values()))
        earlier = {path: stored_readings.as_read(study, file, path) for path in entries}
        sheets = sheet_history.history(study) if file.is_sheet or new.contents.participants else None
        # Listing everybody for each of a thousand files would take most of the time.
        has_same_people = sheets is None and all(_owners(earlier[path]) == _owners(readings[path]) for path in entries)
        people_before = {} if has_same_people else participants.everyone(study)

        done = Succession()
        for path, stored in entries.items():
            succeed(study, stored, earlier[path], readings[path], done)
        people = people_in(study, new)
        is_shared = new.contents.participants or len(people) > 1
        succession.set_answers(study, file.sha256, new.read_with)
        succession.set_contents(study, file.sha256, new.format, people if is_shared else ())
        read_with = tuple(new.read_with.items()) if new.contents.participants else None
        owners = tuple(sorted({entry.label.key for entry in done.added})) if not is_shared else people
        imports = [replace(one, read_with=read_with, people=owners or one.people) for one in file.imports]
        for outcome in imports:
            outcomes.rewrite(study, outcome)
        sheet_lines = []
        if sheets is not None:
            new_sheet = new.contents if new.contents.participants else None
            sheet_lines = sheet_history.revise(study, sheets, imports, new_sheet).lines

        heirs = {key: next(iter(keys)) for key, keys in done.heirs.items() if len(keys) == 1}
        left = remaining.settle(study, people_before, heirs)
        said = _words(study, done, sheet_lines, left)
        if not said:
            return Outcome(new.item.path, "duplicate", "Read again, with the same result.", sha256=file.sha256)
        concerned = {*people, *(entry.label.key for entry in [*done.removed, *done.added])}
        numbers = f"{count(len(done.removed), 'recording')} went and {len(done.added):,} came"
        audit.record(study, "import", f"Read a stored file again with other answers: {numbers}", concerned)
        reason = " ".join(["Read again.", *said, *columns.screened(study, new.contents).notes])
        outcome = Outcome(new.item.path, "imported", reason, sha256=file.sha256, people=imports[0].people)
        return replace(outcome, quoted=sources_of(done.added), is_rereading=True)


def _is_same_insole(old: ParsedFile, new: ParsedFile) -> bool:
    """A mapping for any table may come with a folder that also has another insole's stored files."""
    return {entry.set.device for entry, _ in old.feet} == {entry.set.device for entry, _ in new.feet}


def on_import(study: Study, parsed: ParsedFile, answers: Mapping[str, str], given: Container[str]) -> Outcome | None:
    """The outcome of a stored file that has come again under other answers, and otherwise None.

    Answers that were `given` with it say what is wanted. Others may be meant for later files, so staff are asked.
    """
    if not parsed.read_with or not recordings.has_file(study, str(parsed.sha256)):
        return None
    if _was_read_with(study, parsed):
        return None
    file = stored_readings.of_hash(study, str(parsed.sha256))
    if file is None:
        return None
    as_read = stored_readings.as_read(study, file)
    if as_read.problem and file.read_with is None:  # Nobody knows how it was read, so it counts as a later sheet.
        return None
    before = as_read.read_with
    changed = {key: answer for key, answer in parsed.read_with.items() if before.get(key) != answer}
    if not changed:
        return None
    is_given_mapping = (
        ANY_MAPPING in given and parsed.contents.mapping_key in changed and _is_same_insole(as_read, parsed)
    )
    if not is_given_mapping and not any(key in given for key in changed):
        question = Question(READ_AGAIN + fingerprint(sorted(changed.items()))[:8], _OPTIONS)
        if answers.get(question.key) not in _OPTIONS:
            raise NeedsInput(
                "This file is in the study, but was read with another mapping or answer than applies now. "
                "Say whether to read it again.",
                question,
            )
        if answers[question.key] == "no":
            reason = "The study has this file, and keeps it as it was read."
            return Outcome(parsed.item.path, "duplicate", reason, sha256=parsed.sha256)
    return replace(reread(study, file, parsed.read_with), path=parsed.item.path)


def _was_read_with(study: Study, parsed: ParsedFile) -> bool:
    """The usual case of a folder that is imported every night, told without going through the log."""
    for (stored,) in study.rows(f"SELECT {ANSWERS_COLUMN} FROM recordings WHERE file = ? LIMIT 1", parsed.sha256):
        noted = from_json(stored, dict[str, str])
        return all(answer in (noted.get(key), noted.get(ANY_MAPPING)) for key, answer in parsed.read_with.items())
    return False

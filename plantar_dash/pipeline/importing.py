"""Files into the study. Each file is stored whole or not at all, and gets an outcome."""

import hashlib
import time
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from plantar_dash.model.errors import NeedsInput, NotNeeded, Question, Refused
from plantar_dash.model.mapping import KIND_QUESTION, LAST_ANSWER, SHEET_QUESTION
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.recording import Entry, Recording
from plantar_dash.model.wording import count, duration, listing
from plantar_dash.pipeline import columns
from plantar_dash.pipeline.admitting import (
    FORMER_NAME,
    SAME_FOOT,
    SAME_SAMPLES,
    Conflict,
    admit,
    sources_of,
    store,
    under_present_id,
)
from plantar_dash.pipeline.describing import describe_all, describe_blank
from plantar_dash.pipeline.file_parts import FilePart, parts_of
from plantar_dash.pipeline.import_wording import doubts_about, what_was_added
from plantar_dash.pipeline.progress import Progress, in_threads, report_fault, silent
from plantar_dash.readers import open_source, read_file
from plantar_dash.readers.answers import ConsultedAnswers
from plantar_dash.readers.batch import Item, list_items
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.readers.rewriting import without_rows
from plantar_dash.readers.source import Contents
from plantar_dash.study import audit, erasure, events, outcomes, participants, recordings, stored_files, trials
from plantar_dash.study.catalogue import CATALOGUE
from plantar_dash.study.store import Study

SKIP = "skip"
_THE_REST = Question("import-the-rest", {"import": "Import it"})
_ERASED = "erased-person-"
_ERASED_PATH = "(a file of an erased participant)"
_REPAIRED = "The study's copy of this file was damaged, and is now repaired."
_GROUP_S = 0.2
_GROUP_BYTES = 8_000_000
# Unlike a reader's questions, these are about one file, so their answers are not remembered.
_PER_FILE = (SAME_SAMPLES.key, SAME_FOOT.key, FORMER_NAME.key, _THE_REST.key)


@dataclass
class _Parsed:
    """A file that has been read, or else its `problem`."""

    item: Item
    data: bytes = b""
    sha256: str | None = None
    format: str = ""
    contents: Contents = field(default_factory=Contents)
    feet: list[tuple[Entry, Recording]] = field(default_factory=list)
    problem: Refused | None = None
    repaired: bool = False
    read_with: dict[str, str] = field(default_factory=dict)


def _parse(item: Item, answers: Mapping[str, str]) -> _Parsed:
    parsed = _Parsed(item)
    try:
        if item.load:
            parsed.data = item.load()
            parsed.sha256 = hashlib.sha256(parsed.data).hexdigest()
            consulted = ConsultedAnswers(answers)
            parsed.format, parsed.contents = read_file(item.path, parsed.data, consulted)
            parsed.read_with = consulted.used
            parsed.feet = describe_all(parsed.contents.recordings, item.path)
    except Refused as refusal:
        parsed.problem = refusal
    except Exception as error:  # One file must never stop the batch.
        parsed.problem = Refused(report_fault(error))
    return parsed


def _admitted(study: Study, described: Entry, answers: Mapping[str, str]) -> Entry:
    entry = trials.labelled(study, described)
    entry = under_present_id(study, entry, answers)
    return admit(study, entry, answers)


def _store_foot(study: Study, parsed: _Parsed, entry: Entry, recording: Recording) -> Entry:
    recordings.add_file(study, str(parsed.sha256), parsed.format, parsed.data)
    entry = replace(entry, layout_key=recordings.add_layout(study, recording.layout))
    store(study, str(parsed.sha256), entry, recording.samples, parsed.read_with)
    return entry


def _store(study: Study, parsed: _Parsed, answers: Mapping[str, str]) -> Outcome:
    path = parsed.item.path
    sha256 = str(parsed.sha256)
    contents = columns.screened(study, parsed.contents)
    said = []
    added = []
    repeated = []
    twins: list[Entry] = []
    new_people, changed_people = participants.merge(study, contents.participants)
    changed_trials = trials.merge(study, contents.trials)
    new_ulcers = events.merge(study, contents.ulcers)
    # What is held back can be admitted only from the original.
    has_more = contents.held_back and not recordings.has_file(study, sha256)
    if new_people or changed_people or changed_trials or new_ulcers or has_more:
        recordings.add_file(study, sha256, parsed.format, parsed.data, {key for key, _ in contents.participant_rows})
        said.append(f"{count(len(contents.participants), 'participant')}: {new_people} new, {changed_people} updated.")
        if contents.trials:
            said.append(f"{count(len(contents.trials), 'trial')} listed.")
        if new_ulcers:
            said.append(f"{count(new_ulcers, 'previous ulcer')} recorded.")
    for described, recording in parsed.feet:
        entry = _admitted(study, described, answers)
        if entry.id:
            repeated.append(entry)
            continue
        added.append(_store_foot(study, parsed, entry, recording))
        for blank in contents.blank:
            if blank.label.slot[:-1] == described.label.slot[:-1]:
                _store_foot(study, parsed, admit(study, describe_blank(blank, entry), answers), blank)
        twins += recordings.with_digest(study, entry.digest)
    if added:
        # Also those whose recordings were repeats: erasing them must find their rows in this file.
        in_file = {entry.label.key for entry, _ in parsed.feet}
        if len(in_file) > 1:
            recordings.add_file(study, sha256, parsed.format, parsed.data, in_file)
        said.append(what_was_added(added))
    if parsed.repaired:
        said.append(_REPAIRED)
    if not said:
        reason = f"Same samples as {repeated[0].file}." if repeated else "The study already has all these details."
        reason = " ".join([reason, *(contents.notes if contents.participants else ())])
        return Outcome(path, "duplicate", reason, sha256=sha256, quoted=sources_of(repeated))
    if added and added[0].kind == "sway":
        said.append(f"{duration(added[0].duration_s)} of quiet standing: {added[0].set.device}.")
    if others := {twin.label.participant for twin in twins} - {entry.label.participant for entry in added}:
        said.append(f"The samples are the same as those of {listing(sorted(others))}.")
    if repeated:
        said.append(f"Already in the study: {count(len(repeated), 'foot')}.")
    reason = " ".join([*said, *doubts_about(study, added), *contents.notes])
    is_named = len({entry.label.key for entry in added}) == 1 or others
    return Outcome(path, "imported", reason, sha256=sha256, quoted=sources_of(twins) if is_named else ())


def _erasure_of(study: Study, part: FilePart) -> int | None:
    """A sheet's 7 is the erased 007, unless somebody else has that number."""
    if number := erasure.recognise(study, part.key, part.digest or part.key):
        return number
    if part.digest:
        return None
    spelling = participants.number_of(part.key)
    number = erasure.recognise(study, erasure.row_mark(spelling))
    is_taken = number and spelling in map(participants.number_of, participants.everyone(study))
    return None if is_taken else number


def _parts(study: Study, parsed: _Parsed, answers: Mapping[str, str]) -> list[FilePart]:
    if parsed.problem:  # A file that is held must not hold them either.
        return parts_of(study, parsed.item.path, parsed.data, answers)
    parts = [FilePart(entry.label.key, entry.digest, foot.rows) for entry, foot in parsed.feet]
    return parts + [FilePart(key, rows=rows) for key, rows in parsed.contents.participant_rows]


def _without_erased(study: Study, parsed: _Parsed, answers: Mapping[str, str]) -> tuple[_Parsed, Outcome | None]:
    """The file without anyone who has been erased, or the outcome that stops it."""
    if not erasure.latest_number(study):
        return parsed, None
    path = parsed.item.path
    parts = _parts(study, parsed, answers)
    cut = []
    kept = []
    for part in parts:
        number = _erasure_of(study, part)
        question = Question(f"{_ERASED}{number}", {"leave-out": "Leave this person out", "take-back": "Take them back"})
        if answers.get(question.key) == "take-back" and number:
            erasure.forget(study, number)
        elif number and answers.get(question.key) not in ("leave-out", SKIP):
            message = (
                "This file holds data of a participant who was erased, so it was not kept. Decide, then add it again."
            )
            return parsed, Outcome(path, "needs-input", message, question)
        elif number:
            cut.append(part.rows)
            continue
        kept.append(part.rows)
    if not cut:
        return parsed, None
    if len(cut) == len(parts) or None in cut:
        return parsed, Outcome(path, "skipped", "Left out, as it holds data of a participant who was erased.")
    rest = without_rows(open_source(path, parsed.data), [*filter(None, cut)], [*filter(None, kept)])
    return _parse(Item(path, len(rest), lambda: rest), answers), None


def _people_in(study: Study, parsed: _Parsed) -> tuple[str, ...]:
    keys = {trials.labelled(study, entry).label.key for entry, _ in parsed.feet}
    keys |= {key for key, _ in parsed.contents.participant_rows}
    return tuple(sorted(keys))


def _asking(held: Outcome, doubt: NeedsInput) -> Outcome:
    quoted = sources_of(doubt.entries) if isinstance(doubt, Conflict) else ()
    return replace(held, reason=str(doubt), question=doubt.question, quoted=quoted)


def _import_one(study: Study, batch: str, parsed: _Parsed, answers: Mapping[str, str]) -> Outcome:
    path = parsed.item.path
    parsed, stopped = _without_erased(study, parsed, answers)
    if stopped:
        # Neither the file nor its name is kept: a nightly import must not bring an erased person back.
        outcomes.add(study, batch, replace(stopped, path=_ERASED_PATH))
        return stopped
    if parsed.sha256:
        signals = [(entry.digest, foot.samples) for entry, foot in parsed.feet]
        parsed.repaired = recordings.repair_with(study, parsed.sha256, parsed.data, signals)
    try:
        if parsed.problem:
            raise parsed.problem
        with study.transaction():
            litter = Outcome(path, "skipped", "A file that the operating system made, not study data.")
            outcome = _store(study, parsed, answers) if parsed.item.load else litter
            outcomes.add(study, batch, replace(outcome, people=_people_in(study, parsed)))
        return outcome
    except NeedsInput as doubt:
        outcome = _asking(Outcome(path, "needs-input", "", sha256=parsed.sha256), doubt)
        if answers.get(doubt.question.key) == SKIP:
            outcome = Outcome(path, "skipped", "Left out, as you chose.", sha256=parsed.sha256)
    except Refused as refusal:
        outcome = Outcome(path, "skipped" if isinstance(refusal, NotNeeded) else "refused", str(refusal))
    with study.transaction():
        if outcome.question:
            stored_files.keep_original(study, str(parsed.sha256), parsed.data)
        outcomes.add(study, batch, replace(outcome, people=_people_in(study, parsed)))
    return outcome


def remember_answers(study: Study, answers: Mapping[str, str]) -> None:
    for key, answer in answers.items():
        if key not in (*_PER_FILE, ANY_MAPPING) and answer not in (SKIP, "take-back"):
            outcomes.remember_answer(study, key, answer)
            if key.startswith((KIND_QUESTION, SHEET_QUESTION)):
                outcomes.remember_answer(study, LAST_ANSWER + key, answer)


def _audit(study: Study, line: int, totals: Counter[str], group: Iterable[tuple[_Parsed, Outcome]]) -> int:
    """One line for the batch, which grows with each commit."""
    taken = [one for one, outcome in group if outcome.status == "imported"]
    keys = {key for one in taken for key in _people_in(study, one)}
    words = f"{count(totals.total(), 'file')}: {listing(f'{n:,} {status}' for status, n in totals.items())}"
    line = line or audit.record(study, "import", "")
    # A shared file is taken without the people who were erased, and they must not come back through here.
    audit.amend(study, line, words, [key for key in keys if not _erasure_of(study, FilePart(key))])
    return line


def _in_groups(files: Iterable[_Parsed]) -> Iterator[list[_Parsed]]:
    """Small files share a commit, which costs more than reading one. The study is not locked while they are read."""
    group = []
    started_s = time.monotonic()
    for parsed in files:
        group.append(parsed)
        if time.monotonic() - started_s > _GROUP_S or sum(len(one.data) for one in group) > _GROUP_BYTES:
            yield group
            group = []
            started_s = time.monotonic()
    if group:
        yield group


def _import_items(
    study: Study,
    items: Sequence[Item],
    answers: Mapping[str, str],
    progress: Progress,
    batch: str | None = None,
) -> list[Outcome]:
    batch = batch or uuid.uuid4().hex
    done: list[Outcome] = []
    known = outcomes.answers(study) | dict(answers)
    audit_line = 0
    totals = Counter[str]()
    parsed_files = in_threads(partial(_parse, answers=known), items, lambda item: item.size_bytes)
    for group in _in_groups(parsed_files):
        progress(len(done) / len(items), f"Importing file {len(done) + 1:,} of {len(items):,}")
        with study.transaction():
            for parsed in group:
                done.append(_import_one(study, batch, parsed, known))
                totals[done[-1].status] += 1
                key = parsed.contents.mapping_key
                if key and ANY_MAPPING in answers:
                    outcomes.remember_answer(study, key, answers[ANY_MAPPING])
            audit_line = _audit(study, audit_line, totals, zip(group, done[-len(group) :], strict=True))
    remember_answers(study, answers)
    stored_files.delete_released_files(study)
    return done


def import_files(
    study: Study,
    files: Iterable[tuple[str, Path]],
    answers: Mapping[str, str] | None = None,
    progress: Progress = silent,
    batch: str | None = None,
) -> list[Outcome]:
    """`files` gives each file's name, with its folders, and its place on the disk."""
    with ExitStack() as open_archives:
        is_own = cache(partial(_is_own, study))
        outside = [(name, f) for name, f in files if not is_own(f if f.name.startswith(CATALOGUE) else f.parent)]
        items = list_items(outside, open_archives)
        return _import_items(study, items, answers or {}, progress, batch)


def _is_own(study: Study, file: Path) -> bool:
    """A folder to import may contain the study itself. Uploads wait in its temporary folder."""
    return study.owns(file) and not file.is_relative_to(study.temporary)


def waiting_files(study: Study) -> list[list[Outcome]]:
    """Held files, in groups that one answer settles."""
    groups: dict[int | str, list[Outcome]] = {}
    for outcome in outcomes.needing_attention(study):
        if outcome.question:
            key = outcome.id if outcome.question.key in _PER_FILE else outcome.question.key
            groups.setdefault(key, []).append(outcome)
    return list(groups.values())


def _answer_about_erased(study: Study, question: Question, answer: str) -> None:
    """Nothing was held, so there is nothing to import yet."""
    outcomes.close_question(study, question, "The question is answered. The file was not kept, so add it again.")
    remember_answers(study, {question.key: answer})
    if answer == "take-back":
        erasure.forget(study, int(question.key.removeprefix(_ERASED)))


def _held_item(study: Study, held: Outcome) -> Item:
    file = study.originals / str(held.sha256)
    return Item(held.path, file.stat().st_size, partial(stored_files.original, study, file.name))


def _give_up(study: Study, held: Outcome) -> Outcome:
    """A held file whose copy is damaged cannot be read with any answer."""
    reason = "The study's copy of this file was damaged while it waited. Import the file again."
    with study.transaction():
        outcomes.add(study, held.batch, Outcome(held.path, "skipped", reason, sha256=held.sha256))
        refusal = Outcome(held.path, "refused", reason)
        outcomes.add(study, held.batch, refusal)
    return refusal


def held_again(study: Study, held: Outcome, data: bytes) -> Outcome:
    """Hold `data` in a file's place, with the question that it raises now that somebody has been erased."""
    held = replace(held, sha256=hashlib.sha256(data).hexdigest())
    stored_files.keep_original(study, str(held.sha256), data)
    item = Item(held.path, len(data), lambda: data)
    parsed = _parse(item, outcomes.answers(study))
    if isinstance(parsed.problem, NeedsInput):
        return _asking(held, parsed.problem)
    try:
        for described, _ in parsed.feet:
            _admitted(study, described, {})
    except Conflict as conflict:
        return _asking(held, conflict)
    return _asking(held, NeedsInput("The question about this file ended with an erasure.", _THE_REST))


def answer_question(study: Study, outcome_id: int, answer: str, progress: Progress = silent) -> list[Outcome]:
    """Import the held file again with this answer, and with it every file that waits for the same."""
    group = next((group for group in waiting_files(study) if group[0].id == outcome_id), None)
    if group is None or (question := group[0].question) is None:
        raise Refused("That question has already been answered.")
    if question.key.startswith(_ERASED):
        _answer_about_erased(study, question, answer)
        return []
    answers = {question.key: answer}
    if question.key in _PER_FILE and answer != SKIP:
        # One file can raise both conflicts; whichever is not asked about destroys nothing.
        answers = dict.fromkeys(_PER_FILE, "keep-both") | answers
    damaged = [held for held in group if not stored_files.is_whole_original(study, str(held.sha256))]
    done = [_give_up(study, held) for held in damaged]
    # Each file is reported in the upload that it came with, whoever answers.
    for batch in dict.fromkeys(held.batch for held in group):
        items = [_held_item(study, held) for held in group if held.batch == batch and held not in damaged]
        done += _import_items(study, items, answers, progress, batch)
    return done

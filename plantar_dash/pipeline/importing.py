"""Files into the study. Each file is stored whole or not at all, and gets an outcome."""

import time
import uuid
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from plantar_dash.model.content import Content, sha256_of
from plantar_dash.model.errors import NeedsInput, NotNeeded, Question, Refused
from plantar_dash.model.mapping import KIND_QUESTION, LAST_ANSWER, SHEET_QUESTION
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.wording import count, listing
from plantar_dash.pipeline import rereading
from plantar_dash.pipeline.admitting import (
    FORMER_NAME,
    SAME_FOOT,
    SAME_SAMPLES,
    Conflict,
    sources_of,
)
from plantar_dash.pipeline.file_parts import FilePart
from plantar_dash.pipeline.leaving_out import ERASED_QUESTION, erasure_of, without_erased
from plantar_dash.pipeline.leaving_out import SKIP as SKIP
from plantar_dash.pipeline.parsing import ParsedFile, parse, people_in
from plantar_dash.pipeline.progress import Progress, in_threads, silent
from plantar_dash.pipeline.storing import admitted, store_contents
from plantar_dash.readers.batch import Item, list_items
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.readers.source import Contents
from plantar_dash.study import audit, erasure, outcomes, recordings, stored_files
from plantar_dash.study.catalogue import CATALOGUE
from plantar_dash.study.store import Study

_THE_REST = Question("import-the-rest", {"import": "Import it"})
_ERASED_PATH = "(a file of an erased participant)"
_GROUP_S = 0.2
_GROUP_BYTES = 8_000_000
# Unlike a reader's questions, these are about one file, so their answers are not remembered.
_PER_FILE = (SAME_SAMPLES.key, SAME_FOOT.key, FORMER_NAME.key, _THE_REST.key)


def _asking(held: Outcome, doubt: NeedsInput) -> Outcome:
    quoted = sources_of(doubt.entries) if isinstance(doubt, Conflict) else ()
    return replace(held, reason=str(doubt), question=doubt.question, quoted=quoted)


def _taken(study: Study, parsed: ParsedFile, answers: Mapping[str, str], given: Container[str]) -> Outcome:
    if not parsed.item.load:
        return Outcome(parsed.item.path, "skipped", "A file that the operating system made, not study data.")
    return rereading.on_import(study, parsed, answers, given) or store_contents(study, parsed, answers)


def _import_one(
    study: Study, batch: str, parsed: ParsedFile, answers: Mapping[str, str], given: Container[str]
) -> Outcome:
    """`given` are the keys of the answers that came with this import."""
    path = parsed.item.path
    parsed, stopped = without_erased(study, parsed, answers)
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
            outcome = _taken(study, parsed, answers, given)
            outcomes.add(study, batch, replace(outcome, people=people_in(study, parsed)))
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
        outcomes.add(study, batch, replace(outcome, people=people_in(study, parsed)))
    return outcome


def remember_answers(study: Study, answers: Mapping[str, str]) -> None:
    for key, answer in answers.items():
        if key not in (*_PER_FILE, ANY_MAPPING) and answer not in (SKIP, "take-back"):
            outcomes.remember_answer(study, key, answer)
            if key.startswith((KIND_QUESTION, SHEET_QUESTION)):
                outcomes.remember_answer(study, LAST_ANSWER + key, answer)


def _audit(study: Study, line: int, totals: Counter[str], group: Iterable[tuple[ParsedFile, Outcome]]) -> int:
    """One line for the batch, which grows with each commit."""
    taken = [one for one, outcome in group if outcome.status == "imported"]
    keys = {key for one in taken for key in people_in(study, one)}
    words = f"{count(totals.total(), 'file')}: {listing(f'{n:,} {status}' for status, n in totals.items())}"
    line = line or audit.record(study, "import", "")
    # A shared file is taken without the people who were erased, and they must not come back through here.
    audit.amend(study, line, words, [key for key in keys if not erasure_of(study, FilePart(key))])
    return line


def _in_groups(files: Iterable[ParsedFile]) -> Iterator[list[ParsedFile]]:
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
    parsed_files = in_threads(partial(parse, answers=known), items, lambda item: item.size_bytes)
    for group in _in_groups(parsed_files):
        progress(len(done) / len(items), f"Importing file {len(done) + 1:,} of {len(items):,}")
        with study.transaction():
            for parsed in group:
                done.append(_import_one(study, batch, parsed, known, answers))
                totals[done[-1].status] += 1
                key = parsed.contents.mapping_key
                if key and ANY_MAPPING in answers:
                    outcomes.remember_answer(study, key, answers[ANY_MAPPING])
            audit_line = _audit(study, audit_line, totals, zip(group, done[-len(group) :], strict=True))
        for parsed in group:  # Its samples must be gone before the next file's are read.
            parsed.feet = []
            parsed.contents = Contents()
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
        erasure.forget(study, int(question.key.removeprefix(ERASED_QUESTION)))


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


def held_again(study: Study, held: Outcome, data: Content) -> Outcome:
    """Hold `data` in a file's place, with the question that it raises now that somebody has been erased."""
    held = replace(held, sha256=sha256_of(data))
    stored_files.keep_original(study, str(held.sha256), data)
    item = Item(held.path, len(data), lambda: data)
    parsed = parse(item, outcomes.answers(study))
    if isinstance(parsed.problem, NeedsInput):
        return _asking(held, parsed.problem)
    try:
        for described, _ in parsed.feet:
            admitted(study, described, {})
    except Conflict as conflict:
        return _asking(held, conflict)
    return _asking(held, NeedsInput("The question about this file ended with an erasure.", _THE_REST))


def answer_question(
    study: Study, outcome_id: int, answer: str, progress: Progress = silent, key: str = ""
) -> list[Outcome]:
    """Import the held file again with this answer, and with it every file that waits for the same.

    With a `key`, the answer is to that question, and not to the one that the file waits for.
    """
    group = next((group for group in waiting_files(study) if group[0].id == outcome_id), None)
    if group is None or (question := group[0].question) is None:
        raise Refused("That question has already been answered.")
    if question.key.startswith(ERASED_QUESTION):
        _answer_about_erased(study, question, answer)
        return []
    answers = {key or question.key: answer}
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

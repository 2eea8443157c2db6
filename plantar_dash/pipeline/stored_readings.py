"""How each stored file was read: its place in the log, its answers, and the questions that those settled."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.content import Content
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.mapping import LAST_ANSWER, MAPPING_QUESTION, SHEET_QUESTION
from plantar_dash.model.outcome import Outcome
from plantar_dash.model.sway import MARKERS_QUESTION
from plantar_dash.pipeline.parsing import ParsedFile, parse
from plantar_dash.readers import SHEET_FORMATS, open_source, read_file
from plantar_dash.readers.batch import Item
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.readers.sheet_headers import possible_sheets
from plantar_dash.readers.source import ENCODING_QUESTION
from plantar_dash.study import outcomes, stored_files
from plantar_dash.study.samples import ANSWERS_COLUMN
from plantar_dash.study.store import Study

FORMS = (MAPPING_QUESTION, MARKERS_QUESTION, SHEET_QUESTION)
GONE = "This file is no longer in the study. See Upload for what became of it."


@dataclass(frozen=True)
class StoredFile:
    """`imports` are the outcomes that stored something of it, oldest first.

    `read_with` is None for a sheet that an earlier release imported.
    """

    sha256: str
    format: str
    imports: tuple[Outcome, ...]
    read_with: dict[str, str] | None

    @property
    def outcome(self) -> Outcome:
        return self.imports[0]

    @property
    def is_sheet(self) -> bool:
        return self.format in SHEET_FORMATS


@dataclass(frozen=True)
class SettledQuestion:
    """One without options is answered in a form. A sheet's columns may have no `answer`, if its headings were known."""

    message: str
    question: Question
    answer: str


def _described(study: Study, logged: list[Outcome], only: str | None = None) -> dict[str, StoredFile]:
    imports = defaultdict(list)
    for outcome in logged:
        if outcome.status == "imported" and not outcome.is_rereading:
            imports[outcome.sha256].append(outcome)
    noted = f"SELECT {ANSWERS_COLUMN} FROM recordings WHERE file = sha256 LIMIT 1"
    query = f"SELECT sha256, format, ({noted}) FROM files WHERE sha256 = coalesce(?, sha256) ORDER BY rowid"
    files = {}
    for sha256, file_format, answers in study.rows(query, only):
        if own := imports[sha256]:
            of_sheet = None if own[-1].read_with is None else dict(own[-1].read_with)
            read_with = from_json(answers, dict[str, str]) if answers else of_sheet
            files[sha256] = StoredFile(sha256, file_format, tuple(own), read_with)
    return files


def by_hash(study: Study) -> dict[str, StoredFile]:
    return study.until_changed("stored files", lambda: _described(study, outcomes.everything(study)))


def stored_among(study: Study, hashes: Iterable[str | None]) -> set[str]:
    """Those that `by_hash` has, without describing every file of the study."""
    query = (
        "SELECT sha256 FROM files WHERE sha256 IN (SELECT value FROM json_each(?)) AND sha256 IN ("
        "SELECT json_extract(data, '$.sha256') FROM outcomes "
        "WHERE json_extract(data, '$.status') = 'imported' AND json_extract(data, '$.is_rereading') IS NOT 1)"
    )
    return {sha256 for (sha256,) in study.rows(query, to_json(list(hashes)))}


def of_hash(study: Study, sha256: str) -> StoredFile | None:
    """For work on one file after another, during which `by_hash` would be read anew each time."""
    return _described(study, outcomes.of_file(study, sha256), sha256).get(sha256)


def of_outcome(study: Study, outcome_id: int) -> StoredFile | None:
    """None for a file that waits, though the study may have it from an earlier upload."""
    outcome = next((one for one in outcomes.everything(study) if one.id == outcome_id), None)
    return by_hash(study).get(str(outcome.sha256)) if outcome and not outcome.question else None


def of_recording(study: Study, entry_id: int) -> StoredFile | None:
    rows = study.rows("SELECT file FROM recordings WHERE id = ?", entry_id)
    return of_hash(study, rows[0][0]) if rows else None


def answers_of(study: Study, file: StoredFile) -> dict[str, str]:
    """Its own, over the study's. A sheet that has none noted also takes those that staff have since forgotten."""
    standing = outcomes.answers(study)
    if file.read_with is not None:
        return standing | file.read_with
    return {key.removeprefix(LAST_ANSWER): answer for key, answer in standing.items()} | standing


def parse_stored(study: Study, sha256: str, path: str, answers: dict[str, str]) -> ParsedFile:
    return parse(Item(path, 0, lambda: stored_files.original(study, sha256)), answers)


def as_read(study: Study, file: StoredFile, path: str | None = None) -> ParsedFile:
    """With the answers that it had, so that one given since then for another file changes nothing."""
    path = path or file.outcome.path
    parsed = parse_stored(study, file.sha256, path, file.read_with) if file.read_with is not None else None
    if parsed and not isinstance(parsed.problem, NeedsInput):
        return parsed
    answers = answers_of(study, file)
    # The key of the question about its alphabet changes when an erasure takes letters out of the file.
    alphabets = [answer for key, answer in (file.read_with or {}).items() if key.startswith(ENCODING_QUESTION)]
    if alphabets and parsed:
        answers[open_source(path, parsed.data).encoding_key] = alphabets[0]
    return parse_stored(study, file.sha256, path, answers)


def answers_for(study: Study, outcome_id: int) -> dict[str, str]:
    """What a form should read this file with, whether it is stored or waits."""
    file = of_outcome(study, outcome_id)
    return outcomes.answers(study) | as_read(study, file).read_with if file else outcomes.answers(study)


def settled_questions(study: Study, file: StoredFile) -> list[SettledQuestion]:
    """Each is found by reading the file without that answer."""
    parsed = as_read(study, file)
    if isinstance(parsed.problem, NeedsInput):  # An earlier release read it without asking.
        return [SettledQuestion(str(parsed.problem), parsed.problem.question, "")]
    if parsed.problem:
        raise Refused(f"This file cannot be read again. {parsed.problem}")
    path = parsed.item.path
    settled = {}
    for key, answer in parsed.read_with.items():
        try:
            read_file(path, parsed.data, {other: said for other, said in parsed.read_with.items() if other != key})
        except NeedsInput as doubt:
            if doubt.question.key == key:
                settled[key] = SettledQuestion(str(doubt), doubt.question, answer)
        except Refused:
            continue
        if key.startswith(FORMS):
            settled.setdefault(key, SettledQuestion("", Question(key, {}), answer))
    if file.is_sheet and not parsed.contents.trials and not any(key.startswith(FORMS) for key in settled):
        for sheet in possible_sheets(open_source(path, parsed.data, parsed.read_with))[:1]:
            key = sheet.key(SHEET_QUESTION)
            settled[key] = SettledQuestion("", Question(key, {}), "")
    return list(settled.values())


def form_key(study: Study, file: StoredFile, kinds: tuple[str, ...] = FORMS) -> str:
    keys = [key for key in as_read(study, file).read_with if key.startswith(kinds)]
    keys = keys or [settled.question.key for settled in settled_questions(study, file)]
    for key in keys:
        if key.startswith(kinds):
            return key
    raise Refused("This file was read without such a mapping. See Upload for how it was read.")


def read_alike(study: Study, file: StoredFile, key: str) -> list[StoredFile]:
    """This file, and then every other that was read with the same answer to this question."""
    answer = as_read(study, file).read_with.get(key)
    older = {sha256 for (sha256,) in study.rows("SELECT file FROM recordings WHERE answers IS NULL")}
    alike = [file]
    for other in by_hash(study).values():
        noted = other.read_with or {}
        may_be = answer is not None and answer in (noted.get(key), noted.get(ANY_MAPPING))
        if not may_be or other.sha256 == file.sha256 or other.format != file.format:
            continue
        # Earlier releases noted answers that a file did not need, and a mapping without its table's key.
        if (key in noted and other.sha256 not in older) or key in as_read(study, other).read_with:
            alike.append(other)
    return alike


def form_of(study: Study, outcome_id: int, kinds: tuple[str, ...]) -> tuple[list[Outcome], str, Content]:
    """For a form about a stored file: the files that it will read again, its question's key, and the first's bytes."""
    file = of_outcome(study, outcome_id)
    if file is None:
        raise Refused("This file is no longer waiting for a mapping. See Upload for what became of it.")
    key = form_key(study, file, kinds)
    return [one.outcome for one in read_alike(study, file, key)], key, stored_files.original(study, file.sha256)

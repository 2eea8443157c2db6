"""Keeping people who were erased from coming back with a file."""

from collections.abc import Mapping

from plantar_dash.model.errors import Question
from plantar_dash.model.outcome import Outcome
from plantar_dash.pipeline.file_parts import FilePart, parts_of
from plantar_dash.pipeline.parsing import ParsedFile, parse
from plantar_dash.readers import open_source
from plantar_dash.readers.batch import Item
from plantar_dash.readers.rewriting import without_rows
from plantar_dash.study import erasure, participants
from plantar_dash.study.store import Study

SKIP = "skip"
ERASED_QUESTION = "erased-person-"


def erasure_of(study: Study, part: FilePart) -> int | None:
    """A sheet's 7 is the erased 007, unless somebody else has that number."""
    if number := erasure.recognise(study, part.key, part.digest or part.key):
        return number
    if part.digest:
        return None
    spelling = participants.number_of(part.key)
    number = erasure.recognise(study, erasure.row_mark(spelling))
    is_taken = number and spelling in map(participants.number_of, participants.everyone(study))
    return None if is_taken else number


def parts_in(study: Study, parsed: ParsedFile, answers: Mapping[str, str]) -> list[FilePart]:
    if parsed.problem:  # A file that is held must not hold them either.
        return parts_of(study, parsed.item.path, parsed.data, answers)
    parts = [FilePart(entry.label.key, entry.digest, foot.rows) for entry, foot in parsed.feet]
    return parts + [FilePart(key, rows=rows) for key, rows in parsed.contents.participant_rows]


def without_erased(study: Study, parsed: ParsedFile, answers: Mapping[str, str]) -> tuple[ParsedFile, Outcome | None]:
    """The file without anyone who has been erased, or the outcome that stops it."""
    if not erasure.latest_number(study):
        return parsed, None
    path = parsed.item.path
    parts = parts_in(study, parsed, answers)
    cut = []
    kept = []
    for part in parts:
        number = erasure_of(study, part)
        question = Question(
            f"{ERASED_QUESTION}{number}", {"leave-out": "Leave this person out", "take-back": "Take them back"}
        )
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
    return parse(Item(path, len(rest), lambda: rest), answers), None

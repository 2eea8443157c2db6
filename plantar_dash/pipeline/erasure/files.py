"""Which parts of a file are the person's, and the file without them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from plantar_dash.model.content import Content, content_from
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import participant_key
from plantar_dash.pipeline.erasure.identity import Identity
from plantar_dash.pipeline.erasure.unread_sheets import UnreadRows, unread_rows
from plantar_dash.pipeline.file_parts import FilePart, parts_of
from plantar_dash.readers import open_source
from plantar_dash.readers.numbers import digits_and_unit
from plantar_dash.readers.rewriting import CellEdit, is_changed_by, without_rows
from plantar_dash.study import outcomes, recordings
from plantar_dash.study.blanking import ERASED, Blanker
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Examined:
    path: str
    data: Content
    answers: Mapping[str, str]
    theirs: list[FilePart]
    others: list[FilePart]
    unread: UnreadRows
    is_damaged: bool = False


def _is_theirs(study: Study, part: FilePart, who: Identity, *, is_stored: bool) -> bool:
    if part.digest is None:
        return who.is_row_of(part.key)
    owners = {entry.label.key for entry in recordings.with_digest(study, part.digest)}
    if is_stored and owners:  # A correction outranks the name in the file.
        return who.key in owners and part.key not in owners - {who.key}
    return part.key in who.keys or (who.key in owners and part.key not in owners)


def examine(
    study: Study,
    path: str,
    data: Content,
    who: Identity,
    *,
    is_stored: bool,
    read_with: Mapping[str, str] | None = None,
) -> Examined:
    answers = outcomes.answers(study) | dict(read_with or {})
    theirs = []
    others = []
    for part in parts_of(study, path, data, answers, who.keys):
        if _is_theirs(study, part, who, is_stored=is_stored):
            theirs.append(part)
        else:
            others.append(part)
    unread = UnreadRows()
    with suppress(Refused):
        unread = unread_rows(open_source(path, data), theirs + others, who)
    return Examined(path, data, answers, theirs, others, unread)


def _cell_edit(blanker: Blanker) -> CellEdit:
    @lru_cache(maxsize=100_000)  # A long table repeats most of its cells.
    def edit(cell: str, is_id: bool) -> str:
        if is_id:
            return ERASED if participant_key(cell.strip()) in blanker.keys else cell
        digits, unit = digits_and_unit(cell)
        return cell if digits and not unit else blanker.text(cell)

    return edit


def _attempts(file: Examined, blanker: Blanker) -> list[Callable[[], Content]]:
    """Ways to rewrite the file, best first. An ID such as D1 is also a heading, so blanking can spoil a table."""
    source = open_source(file.path, file.data, file.answers)
    cut = [part.rows for part in file.theirs if part.rows] + file.unread.theirs
    kept = [part.rows for part in file.others if part.rows] + file.unread.others
    ways = [lambda: without_rows(source, cut, kept, _cell_edit(blanker))]
    if cut:
        ways.append(lambda: without_rows(source, cut, kept))
    elif not source.is_workbook:  # A vendor's export may not read as a table does.
        ways.append(lambda: content_from(source.encoded(blanker.text(text)) for text in source.text_pieces()))
    return ways


def _mentions_them(file: Examined, blanker: Blanker) -> bool:
    with suppress(Refused):
        source = open_source(file.path, file.data, file.answers)
        return is_changed_by(source, _cell_edit(blanker))
    return False


def _is_unread(file: Examined, found: list[FilePart]) -> bool:
    """With no known heading, a table's column of IDs was found by the ID that is now cut out."""
    return not any(part.digest for part in file.others) and all(part.rows is None for part in found)


def _same_alphabet(file: Examined, rewritten: Content) -> dict[str, str]:
    """The answer that has the rewritten file read as before, since its fewer letters may suggest another alphabet."""
    before = open_source(file.path, file.data, file.answers)
    after = open_source(file.path, rewritten)
    if before.is_workbook or len(after.readings) < 2:
        return {}
    was_settled = before.encoding_key in file.answers
    if was_settled or after.reading.encoding != before.reading.encoding:
        return {after.encoding_key: before.reading.encoding}
    return {}


def without_them(study: Study, file: Examined, blanker: Blanker) -> Content | None:
    """None where no rewritten file gives the others' data exactly as before."""
    holds_their_data = file.theirs or file.unread.theirs
    if not holds_their_data and not _mentions_them(file, blanker):
        return file.data
    if file.is_damaged:  # Rewritten, half a file would pass for a whole one.
        return None
    if all(part.rows for part in file.theirs):
        wanted = [part.digest or part.key for part in file.others]
        for attempt in _attempts(file, blanker):
            with suppress(Refused):
                data = attempt()
                alphabet = _same_alphabet(file, data)
                found = parts_of(study, file.path, data, {**file.answers, **alphabet})
                if [part.digest or part.key for part in found] == wanted or _is_unread(file, found):
                    for key, answer in alphabet.items():
                        outcomes.remember_answer(study, key, answer)
                    return data
    return None if holds_their_data else file.data

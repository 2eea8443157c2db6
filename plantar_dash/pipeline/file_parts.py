"""Whose data a file holds, even one that still waits for an answer or a mapping."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from plantar_dash.model.content import Content
from plantar_dash.model.errors import Refused
from plantar_dash.model.participant import participant_key
from plantar_dash.model.recording import Rows
from plantar_dash.numerics.footprints import separate_feet
from plantar_dash.readers import open_source, read_with_any_answers
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.rewriting import rows_by_person
from plantar_dash.study import trials
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class FilePart:
    """A recording, which has a `digest`, or else rows about a person. Without `rows` it cannot be cut out."""

    key: str
    digest: str | None = None
    rows: Rows | None = None


def owner_of_path(study: Study, path: str) -> str:
    """The key that a file's name alone gives it."""
    row = trials.row_of(study, path)
    return participant_key(row.participant) if row else label_from_path(path).key


def _are_samples(listed: list[FilePart], path: str) -> bool:
    """In a file that is named after its owner, an "id" with a new number on every row counts the samples."""
    one_row_each = all(part.rows is not None and len(part.rows.lines) == 1 for part in listed)
    numbers = all(part.key.isdecimal() for part in listed)
    return len(listed) > 2 and one_row_each and numbers and label_from_path(path).identity != "guessed"


def parts_of(
    study: Study, path: str, data: Content, answers: Mapping[str, str], sought_keys: Collection[str] = ()
) -> list[FilePart]:
    """As its reader finds them, or else by its column of IDs, or else by its name."""
    with suppress(Refused):
        contents = read_with_any_answers(path, data, answers)
        parts = [FilePart(key, rows=rows) for key, rows in contents.participant_rows]
        for recording in contents.recordings:
            for foot, _ in separate_feet(recording):
                key = owner_of_path(study, path) if foot.kind == "sway" else foot.label.key
                parts.append(FilePart(key, foot.samples.digest(), foot.rows))
        return parts
    with suppress(Refused):
        listed = [FilePart(key, rows=rows) for key, rows in rows_by_person(open_source(path, data), sought_keys)]
        if listed and not _are_samples(listed, path):
            return listed
    return [FilePart(owner_of_path(study, path))]

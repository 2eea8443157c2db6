"""A file's bytes in; recordings and participants out. Formats are recognised by content."""

import gzip
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import IO, Protocol, cast

from plantar_dash.model.content import BLOCK_BYTES, MOST_HELD_BYTES, Content, LargeFile, blocks_of, opened, start_of
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.mapping import LAST_ANSWER
from plantar_dash.model.recording import SYNTHETIC_MARK, Recording, Signal
from plantar_dash.readers import alphabets, gaitpdb, mapped, plain, sheet, step_table
from plantar_dash.readers.encodings import WESTERN
from plantar_dash.readers.limits import check_file_size
from plantar_dash.readers.names import start_from_path
from plantar_dash.readers.source import Contents, Source
from plantar_dash.readers.sway import c3d_file, marker_table, plate, trc, trial_sheet, vicon
from plantar_dash.readers.thermal import database, images, matrix
from plantar_dash.readers.vendors import (
    emed,
    footscan,
    loadsol,
    moticon,
    pedar,
    stappone,
    tekscan,
    unsupported,
    xsensor,
)


class Reader(Protocol):
    """One format, as a module with these two functions. Neither opens a file or changes its source."""

    def recognises(self, source: Source) -> bool:
        """Whether the content is of this format, even if it is damaged further down."""

    def read(self, source: Source) -> Contents:
        """Raises `NeedsInput` where the file is ambiguous, and `Refused` with the cause where it cannot be used."""


# The first that recognises a file reads it.
READERS: dict[str, Reader] = {
    "c3d": c3d_file,
    "thermal image": images,
    "thermogram database": database,
    "unsupported": unsupported,
    "pedar": pedar,
    "emed": emed,
    "moticon": moticon,
    "tekscan": tekscan,
    "xsensor": xsensor,
    "stappone": stappone,
    "loadsol": loadsol,
    "footscan": footscan,
    "trc": trc,
    "vicon": vicon,
    "force plate": plate,
    "marker table": marker_table,
    "temperature matrix": matrix,
    "plain": plain,
    "step table": step_table,
    "gaitpdb": gaitpdb,
    "sheet of trials": trial_sheet,
    "participant sheet": sheet,
    "mapped table": mapped,
}
SHEET_FORMATS = {name for name, reader in READERS.items() if reader in (sheet, trial_sheet)}


def open_source(path: str, data: Content, answers: Mapping[str, str] | None = None) -> Source:
    """`path` is only a name: nothing is opened."""
    if start_of(data, 2) == b"\x1f\x8b":
        data = _gunzip(data)
    if all(block.isspace() for block in blocks_of(data)):
        raise Refused("The file is empty. Export it again.")
    return Source(path, data, answers or {})


def read_file(
    path: str,
    data: Content,
    answers: Mapping[str, str] | None = None,
    *,
    as_filed: bool = False,
    may_compress: bool = False,
) -> tuple[str, Contents]:
    """The format's name and what the file holds. `Source` says what the options do."""
    source = replace(open_source(path, data, answers), as_filed=as_filed, may_compress=may_compress)
    for name, reader in READERS.items():
        if reader.recognises(source):
            contents = _without_blank_feet(_dated_by_name(reader.read(source), path))
            alphabets.settle(source, contents)
            return name, _marked_if_synthetic(contents, source)
    raise Refused(
        "This is neither a known export nor a table of numbers: no header or data was found in its first 60 lines. "
        "Export the recording as text or CSV, or compare the file with the templates."
    )


def read_with_any_answers(path: str, data: Content, answers: Mapping[str, str]) -> Contents:
    """For whose a row is and what its texts say, which no answer changes.

    An open question takes the answer that it last had, or else its first option.
    """
    try:
        return read_file(path, data, answers, may_compress=True)[1]
    except NeedsInput as doubt:
        question = doubt.question
        last_answer = answers.get(LAST_ANSWER + question.key)
        if last_answer and question.key not in answers:
            return read_with_any_answers(path, data, {**answers, question.key: last_answer})
        if not question.options and (key := open_source(path, data).encoding_key) not in answers:
            # Version 0.2.0 saved its mappings under the headings as they read in this alphabet.
            return read_with_any_answers(path, data, {**answers, key: WESTERN})
        if not question.options or answers.get(question.key) in question.options:
            raise
        return read_with_any_answers(path, data, {**answers, question.key: next(iter(question.options))})


@contextmanager
def _unpacking(packed: Content) -> Iterator[IO[bytes]]:
    try:
        with opened(packed) as stream, gzip.open(stream) as unpacked:
            yield cast(IO[bytes], unpacked)
    except (OSError, EOFError, zlib.error):
        raise Refused("The compressed file is damaged or cut off. Copy it again.") from None


def _gunzip(packed: Content) -> Content:
    """Only unpacking shows the size."""
    held = []
    size_bytes = 0
    with _unpacking(packed) as stream:
        while block := stream.read(BLOCK_BYTES):
            size_bytes += len(block)
            check_file_size(size_bytes)
            if size_bytes <= MOST_HELD_BYTES:
                held.append(block)
    return b"".join(held) if size_bytes <= MOST_HELD_BYTES else LargeFile(partial(_unpacking, packed), size_bytes)


def _dated_by_name(contents: Contents, path: str) -> Contents:
    """What the file itself states comes first."""
    start = start_from_path(path)
    if not start.date:
        return contents
    recordings = []
    other_days = set()
    for one in contents.recordings:
        if one.label.date not in (None, start.date):
            other_days.add(str(one.label.date))
            recordings.append(one)
        else:
            recordings.append(replace(one, label=start.on(one.label)))
    notes = [f"The name has the date {start.date}, but the file's own {day} is used." for day in sorted(other_days)]
    return replace(contents, recordings=tuple(recordings), notes=(*contents.notes, *notes[:1]))


def _marked_if_synthetic(contents: Contents, source: Source) -> Contents:
    if SYNTHETIC_MARK.encode() not in source.first_bytes[:300]:
        return contents
    return replace(contents, recordings=tuple(replace(one, synthetic=True) for one in contents.recordings))


def _varies(recording: Recording) -> bool:
    return not isinstance(recording.samples, Signal) or recording.samples.varies


def _without_blank_feet(contents: Contents) -> Contents:
    """An unworn insole must not cost the other foot in its file."""
    varying = [_varies(recording) for recording in contents.recordings]
    if not varying and not contents.participants:
        raise Refused("The file has a header but no samples. Export it again.")
    if varying and not any(varying):
        raise Refused(
            "Every sensor is constant from the first line to the last, so nothing was measured. Check that "
            "the insole was connected, and record or export again."
        )
    feet = list(zip(contents.recordings, varying, strict=True))
    notes = [f"Left out, as every sensor is constant: {foot.label}." for foot, varies in feet if not varies]
    kept = tuple(foot for foot, varies in feet if varies)
    trials = {foot.label.slot[:-1] for foot in kept if foot.label.side and foot.layout.in_shoe}
    blank = tuple(foot for foot, varies in feet if not varies and foot.label.side and foot.label.slot[:-1] in trials)
    return replace(contents, recordings=kept, blank=blank, notes=(*contents.notes, *notes))

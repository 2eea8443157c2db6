"""A large file as pieces of text that end with a line, and the samples that are gathered from them."""

import io
import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from plantar_dash.model.arrays import Floats
from plantar_dash.model.content import CHANGED, LargeFile, blocks_of, start_of
from plantar_dash.model.errors import Refused

PIECE_CHARACTERS = 2_000_000
_MOST_IN_ONE_PART = 20_000_000
_SAMPLE_BYTES = 200_000
_MOST_SPECIAL_WORDS = 50_000
_SPECIAL_BYTES = bytes(range(128, 256))


def encoding_sample(file: LargeFile) -> bytes:
    """The file's start and each of its special letters, which is all that tells its encoding."""
    start = start_of(file, _SAMPLE_BYTES)
    if b"\0" in start:  # UTF-16, or no text at all.
        return start
    words = set[bytes]()
    unfinished = b""
    for block in blocks_of(file):
        if unfinished or not block.isascii():
            finished = (unfinished + block).rstrip(_SPECIAL_BYTES)
            unfinished = (unfinished + block)[len(finished) :]
            words.update(re.findall(rb"[\x80-\xff]+", finished))
        if len(words) > _MOST_SPECIAL_WORDS or len(unfinished) > _SAMPLE_BYTES:
            break
    return b" ".join([start.rstrip(_SPECIAL_BYTES), *sorted(words), unfinished])


def _whole_lines(text: io.TextIOWrapper) -> str:
    piece = text.read(PIECE_CHARACTERS)
    line_end = text.readline(_MOST_IN_ONE_PART)
    if len(line_end) == _MOST_IN_ONE_PART:
        raise Refused("A line is over 20 MB long, so this is no table. Export the recording as text or CSV.")
    lines = [piece, line_end]
    # A cell in quotes may go on for some lines. A stray quote never closes, so the search is short.
    is_quoted = (piece.count('"') + line_end.count('"')) % 2
    while is_quoted and len(lines) < 100:
        lines.append(text.readline(PIECE_CHARACTERS))
        is_quoted ^= lines[-1].count('"') % 2
    return "".join(lines)


def text_pieces(file: LargeFile, encoding: str) -> Iterator[str]:
    """With the file's own line ends. A short remainder joins the last piece, since few rows show little of a format."""
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        try:
            piece = _whole_lines(text).removeprefix("\ufeff")
            while len(following := _whole_lines(text)) >= PIECE_CHARACTERS:
                yield piece
                piece = following
        except UnicodeError:
            raise Refused("Part of the file is not text, so it is damaged. Export or copy it again.") from None
    yield piece + following


def cut_before(pieces: Iterable[str], last_start: Callable[[str], int]) -> Iterator[str]:
    """The same text, cut only where a frame starts. `last_start` finds the last such place in a text, or gives -1."""
    held = ""
    for piece in pieces:
        start = last_start(held)
        if start > 0:
            yield held[:start]
            held = held[start:]
        if len(held) > _MOST_IN_ONE_PART:
            raise Refused("No frame starts in over 20 MB of this export, so it is damaged. Export or copy it again.")
        held += piece
    yield held


def line_ends_in(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


class SampleRows:
    """Samples by sensors, piece after piece.

    From the second piece on they go into one array in a study's single precision, so that they are never held twice.
    `most_rows` is called only then.
    """

    def __init__(self, most_rows: Callable[[], int]) -> None:
        self._most_rows = most_rows
        self._array: Floats = np.empty((0, 0))
        self._length = 0
        self._has_room = False

    def __len__(self) -> int:
        return self._length

    def add(self, rows: Floats) -> None:
        if not self._length:
            self._array = rows
            self._length = len(rows)
            return
        if not self._has_room:
            first = self._array
            self._array = np.empty((max(self._most_rows(), len(first)), first.shape[1]), dtype=np.float32)
            self._array[: len(first)] = first
            self._has_room = True
        end = self._length + len(rows)
        if end > len(self._array):
            raise Refused(CHANGED)
        self._array[self._length : end] = rows
        self._length = end

    @property
    def values(self) -> Floats:
        return self._array[: self._length]

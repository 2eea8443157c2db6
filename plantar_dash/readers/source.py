"""A file as readers see it: its bytes, its text, and the user's answers about it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.clinic import Event
from plantar_dash.model.columns import FreeColumn
from plantar_dash.model.content import Content, LargeFile, all_bytes, start_of
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Recording, Rows
from plantar_dash.model.sway import TrialRow
from plantar_dash.readers.encodings import ALPHABETS, Reading, readings_of
from plantar_dash.readers.limits import check_whole_size
from plantar_dash.readers.pieces import encoding_sample, text_pieces
from plantar_dash.readers.table import Grid, TextGrid
from plantar_dash.readers.workbooks import workbook_grids

ENCODING_QUESTION = "text-encoding-"
_ASCII = bytes(range(128))
_ROWS_OF_NUMBERS = re.compile(r"((?:\n *\d.*){10})(?:\n *\d.*)+")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Contents:
    """What a file holds. `notes` tell the user about anything that was left out.

    `blank` are insoles that measured nothing while the other foot's did.
    """

    recordings: tuple[Recording, ...] = ()
    participants: tuple[Participant, ...] = ()
    notes: tuple[str, ...] = ()
    mapping_key: str | None = None
    participant_rows: tuple[tuple[str, Rows], ...] = ()
    trials: tuple[TrialRow, ...] = ()
    held_back: tuple[FreeColumn, ...] = ()
    ulcers: tuple[Event, ...] = ()
    blank: tuple[Recording, ...] = ()


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r", "" if "\n" in text else "\n") if "\r" in text else text


@dataclass(frozen=True)
class Source:
    """With `as_filed`, a trial of sway keeps all its points and the file's axes, and need not be of standing.

    With `may_compress`, a long movie's values are `CompressedRows`.
    """

    path: str
    content: Content
    answers: Mapping[str, str] = field(default_factory=dict)
    as_filed: bool = False
    may_compress: bool = False

    @cached_property
    def first_bytes(self) -> bytes:
        return start_of(self.content, 65_536)

    @cached_property
    def data(self) -> bytes:
        """All bytes at once, for the kinds of file that are never long."""
        check_whole_size(len(self.content))
        return all_bytes(self.content)

    @cached_property
    def _encoding_sample(self) -> bytes:
        return encoding_sample(self.content) if isinstance(self.content, LargeFile) else self.content

    @cached_property
    def readings(self) -> list[Reading]:
        """Empty for a binary file."""
        readings = readings_of(self._encoding_sample)
        return [] if readings and "\0\0" in readings[0].text[:4096] else readings

    @cached_property
    def encoding_key(self) -> str:
        """An answer holds for every file with the same special letters."""
        return ENCODING_QUESTION + fingerprint(sorted(set(self._encoding_sample.translate(None, _ASCII))))[:8]

    @cached_property
    def reading(self) -> Reading:
        if not self.readings:
            raise Refused("This is a binary file, not a table. Export the recording as CSV or text.")
        answer = self.answers.get(self.encoding_key) if len(self.readings) > 1 else None
        return next((one for one in self.readings if one.encoding == answer), self.readings[0])

    def text_pieces(self) -> Iterator[str]:
        """A small file is one piece."""
        if isinstance(self.content, LargeFile):
            return text_pieces(self.content, self.reading.encoding)
        return iter([self.reading.text])

    def encoded(self, text: str) -> bytes:
        """Windows text keeps its bytes, so that a wrong reading of it can still be put right."""
        return text.encode(self.reading.encoding if self.reading.encoding in ALPHABETS else "utf_8")

    @property
    def is_workbook(self) -> bool:
        return self.first_bytes.startswith(_WORKBOOK_SIGNATURES)

    @cached_property
    def _first_piece(self) -> str:
        return next(self.text_pieces())

    def _later_pieces(self) -> Iterator[str]:
        return islice(self.text_pieces(), 1, None)

    def _flattened(self, piece: str) -> str:
        text = _with_plain_line_ends(piece)
        top = _with_plain_line_ends(self._first_piece[:16_000])[:8000]
        if top.count("|") > top.count("\n") and "\t" not in top:
            return text.replace("|", "\t")
        if all(line.startswith(" ") for line in top.split("\n") if line):  # Columns that are aligned to the right.
            return re.sub(r"(?m)^ +", "", text)
        return text

    @cached_property
    def flat_start(self) -> str:
        """The first of the `flat_pieces`, which has any header."""
        if self.is_workbook:
            return "".join("\t".join(row) + "\n" for grid in self.grids[:1] for _, row in grid.numbered_rows())
        return self._flattened(self._first_piece)

    def later_flat_pieces(self) -> Iterator[str]:
        return iter(()) if self.is_workbook else map(self._flattened, self._later_pieces())

    def flat_pieces(self) -> Iterator[str]:
        """For a vendor's export: its text with plain line ends or, if it was saved as a workbook, its first sheet's."""
        yield self.flat_start
        yield from self.later_flat_pieces()

    def count(self, text: str) -> int:
        """How often a text without a line end occurs."""
        return sum(piece.count(text) for piece in self.flat_pieces())

    @property
    def flat_text(self) -> str:
        check_whole_size(len(self.content))
        return "".join(self.flat_pieces())

    @cached_property
    def _top(self) -> str:
        """Without most of the rows of numbers, which every reader would search in vain."""
        return _ROWS_OF_NUMBERS.sub(r"\1", "\n" + self.flat_start[:8000])

    @property
    def is_in_pieces(self) -> bool:
        return isinstance(self.content, LargeFile) and not self.is_workbook

    def starts_like(self, *patterns: str) -> bool:
        """Whether each pattern matches at the start of some line near the top."""
        return all(re.search(rf'\n[ \t"]*(?i:{pattern})', self._top) for pattern in patterns)

    @cached_property
    def grids(self) -> list[Grid]:
        """The file as rows and columns: one grid for text, one per sheet for a workbook."""
        if self.is_workbook:
            return workbook_grids(self.data)
        return [TextGrid(self._first_piece, later=self._later_pieces if self.is_in_pieces else None)]

    def ask(self, message: str, key: str, options: dict[str, str]) -> str:
        """The user's answer; reading stops until there is one."""
        answer = self.answers.get(key)
        if answer not in options:
            raise NeedsInput(message, Question(key, options))
        return str(answer)

"""A file as readers see it: its bytes, its text, and the user's answers about it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from plantar_dash.model.arrays import fingerprint
from plantar_dash.model.clinic import Event
from plantar_dash.model.columns import FreeColumn
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Recording, Rows
from plantar_dash.model.sway import TrialRow
from plantar_dash.readers.encodings import ALPHABETS, Reading, readings_of
from plantar_dash.readers.table import Grid, TextGrid, workbook_grids

ENCODING_QUESTION = "text-encoding-"
_ASCII = bytes(range(128))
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


@dataclass(frozen=True)
class Source:
    """With `as_filed`, a trial of sway keeps all its points and the file's axes, and need not be of standing."""

    path: str
    data: bytes
    answers: Mapping[str, str] = field(default_factory=dict)
    as_filed: bool = False

    @cached_property
    def readings(self) -> list[Reading]:
        """Empty for a binary file."""
        readings = readings_of(self.data)
        return [] if readings and "\0\0" in readings[0].text[:4096] else readings

    @cached_property
    def encoding_key(self) -> str:
        """An answer holds for every file with the same special letters."""
        return ENCODING_QUESTION + fingerprint(sorted(set(self.data.translate(None, _ASCII))))[:8]

    @cached_property
    def reading(self) -> Reading:
        if not self.readings:
            raise Refused("This is a binary file, not a table. Export the recording as CSV or text.")
        answer = self.answers.get(self.encoding_key) if len(self.readings) > 1 else None
        return next((one for one in self.readings if one.encoding == answer), self.readings[0])

    @property
    def text(self) -> str:
        return self.reading.text

    def encoded(self, text: str) -> bytes:
        """Windows text keeps its bytes, so that a wrong reading of it can still be put right."""
        return text.encode(self.reading.encoding if self.reading.encoding in ALPHABETS else "utf_8")

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(_WORKBOOK_SIGNATURES)

    @cached_property
    def flat_text(self) -> str:
        """For a vendor's export: its text with plain line ends or, if it was saved as a workbook, its first sheet's."""
        if self.is_workbook:
            return "".join("\t".join(row) + "\n" for grid in self.grids[:1] for _, row in grid.numbered_rows())
        text = self.text
        if "\r" in text:
            text = text.replace("\r", "" if "\n" in text else "\n")
        top = text[:8000]
        if top.count("|") > top.count("\n") and "\t" not in top:
            return text.replace("|", "\t")
        if all(line.startswith(" ") for line in top.split("\n") if line):  # Columns that are aligned to the right.
            return re.sub(r"(?m)^ +", "", text)
        return text

    @cached_property
    def _top(self) -> str:
        return "\n" + self.flat_text[:8000]

    def starts_like(self, *patterns: str) -> bool:
        """Whether each pattern matches at the start of some line near the top."""
        return all(re.search(rf'(?i)\n[ \t"]*{pattern}', self._top) for pattern in patterns)

    @cached_property
    def grids(self) -> list[Grid]:
        """The file as rows and columns: one grid for text, one per sheet for a workbook."""
        if self.is_workbook:
            return workbook_grids(self.data)
        return [TextGrid(self.text)]

    def ask(self, message: str, key: str, options: dict[str, str]) -> str:
        """The user's answer; reading stops until there is one."""
        answer = self.answers.get(key)
        if answer not in options:
            raise NeedsInput(message, Question(key, options))
        return str(answer)

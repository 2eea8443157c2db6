"""A file as readers see it: its bytes, its text, and the user's answers about it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import charset_normalizer

from plantar_dash.model.clinic import Event
from plantar_dash.model.columns import FreeColumn
from plantar_dash.model.errors import NeedsInput, Question, Refused
from plantar_dash.model.participant import Participant
from plantar_dash.model.recording import Recording, Rows
from plantar_dash.model.sway import TrialRow
from plantar_dash.readers.table import Grid, TextGrid, workbook_grids

# Left to choose among all encodings, the library takes a short Windows file with one "°" for Big5.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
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
    def text(self) -> str:
        match = charset_normalizer.from_bytes(self.data, cp_isolation=_ENCODINGS, threshold=1.0).best()
        if match is None or "\0\0" in str(match)[:4096]:
            raise Refused("This is a binary file, not a table. Export the recording as CSV or text.")
        return str(match)

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(_WORKBOOK_SIGNATURES)

    @cached_property
    def flat_text(self) -> str:
        """For a vendor's export: its text with plain line ends or, if it was saved as a workbook, its first sheet's."""
        if self.is_workbook:
            return "".join("\t".join(row) + "\n" for grid in self.grids[:1] for _, row in grid.numbered_rows())
        if "\r" not in self.text:
            return self.text
        return self.text.replace("\r", "" if "\n" in self.text else "\n")

    @cached_property
    def _top(self) -> str:
        return "\n" + (self.flat_text if self.is_workbook else self.text)[:8000].replace("\r", "\n")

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

"""One foot in one session."""

import hashlib
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key

Side = Literal["left", "right"]
Activity = Literal["standing", "walking"]


class Phase(IntEnum):
    SITTING = 0
    STANDING = 1
    WALKING = 2


@dataclass(frozen=True)
class Label:
    """Whose foot it is, and when.

    `identity` is "stated" where the file or its name gives a participant, "guessed" where the bare file name
    stands in for one, and "published" where a public database assigned it.
    """

    participant: str
    session: str = "1"
    side: Side | None = None
    trial: str = ""
    date: str | None = None
    footwear: str | None = None
    group: str | None = None
    identity: Literal["stated", "guessed", "published"] = "stated"

    @property
    def key(self) -> str:
        return participant_key(self.participant)

    @property
    def slot(self) -> tuple[str, ...]:
        """Two different recordings in one slot need the user's decision."""
        parts = (self.session, self.trial, self.footwear or "", self.side or "")
        return (self.key, *(part.casefold() for part in parts))

    def __str__(self) -> str:
        trial = f", trial {self.trial}" if self.trial else ""
        return f"{self.participant}, session {self.session}{trial}, {self.side or 'unknown'} foot"


@dataclass(frozen=True, eq=False)
class Signal:
    """`values` is samples by channels, with NaN for a lost sample. Time starts at 0 and rises strictly."""

    time_s: Floats
    values: Floats
    phase: Ints | None = None
    temperature_c: Floats | None = None

    def digest(self) -> str:
        """Equal for equal samples, however the file spelt them."""
        samples = np.ascontiguousarray(self.values, dtype=np.float32) + np.float32(0)  # -0 becomes 0
        return hashlib.sha256(samples.data).hexdigest()


@dataclass(frozen=True, eq=False)
class Recording:
    """`unit` is kPa, N, or None for uncalibrated values."""

    label: Label
    layout: Layout
    unit: str | None
    signal: Signal
    synthetic: bool = False


@dataclass(frozen=True)
class RecordingSet:
    """Recordings that may be clustered together."""

    device: str
    activity: Activity
    in_shoe: bool
    synthetic: bool

    def __str__(self) -> str:
        shoe = "in shoe" if self.in_shoe else "barefoot"
        return f"{'synthetic ' if self.synthetic else ''}{self.device}, {self.activity}, {shoe}"


@dataclass(frozen=True)
class Entry:
    """The catalogue's line for a stored recording: everything but its samples."""

    label: Label
    set: RecordingSet
    unit: str | None
    path: str
    digest: str
    layout_key: str
    samples: int
    duration_s: float
    id: int = 0

    @property
    def file(self) -> str:
        return file_name(self.path)


def file_name(path: str) -> str:
    return path.rpartition("/")[2]

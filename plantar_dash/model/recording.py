"""One foot in one session."""

import hashlib
import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.wording import natural_order, words_in

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
Activity = Literal["standing", "walking"]
# The values of "steps" are rows of `STEP_FEATURES`. Those of a "thermogram" are its image, NaN off a segmented foot.
# A "thermogram part" is one's false-colour picture or an angiosome, and names itself in its label's `trial`.
# Those of "sway" are the positions of its layout's `points`, in cm.
Kind = Literal["pressure", "steps", "thermogram", "thermogram part", "sway"]
# Near the top of any file, this keeps its recordings apart from real ones.
SYNTHETIC_MARK = "Synthetic data from Plantar Dash"
STEP_FEATURES = tuple(f"c{point}{axis}" for point in range(1, 6) for axis in "xy")
_EXTENSIONS = re.compile(r"(\.(csv|tsv|tab|txt|text|dat|asc|asf|lst|c3d|trc|xlsx?|xlsm|ods|gz|zip))+$", re.IGNORECASE)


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
    side_detected: bool = False

    @property
    def key(self) -> str:
        return participant_key(self.participant)

    @property
    def time_order(self) -> tuple[Any, ...]:
        """By date and then by session; a session without a date counts as earlier."""
        return self.date or "", natural_order(self.session), natural_order(self.trial)

    @property
    def occasion(self) -> str:
        session = None if self.session == self.date else f"session {self.session}"
        return ", ".join(filter(None, (self.date or "undated", session, self.footwear)))

    @property
    def is_barefoot(self) -> bool:
        return self.footwear in ("barefoot", "bare", "none", "no shoes")

    @property
    def slot(self) -> tuple[str, ...]:
        """Two different recordings in one slot need the user's decision."""
        parts = (self.session, self.trial, self.footwear or "", self.side or "")
        return (self.key, *(part.casefold() for part in parts))

    @property
    def without_side(self) -> str:
        trial = f"trial {self.trial}" if self.trial[:1].isdigit() else self.trial
        return ", ".join(filter(None, (self.participant, f"session {self.session}", trial, self.footwear)))

    def __str__(self) -> str:
        return f"{self.without_side}, {self.side or 'unknown'} foot"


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
class Rows:
    """Where in a table something stood, so that it can be cut out of a file that others share."""

    sheet: str
    lines: Ints


@dataclass(frozen=True, eq=False)
class Recording:
    """`unit` is kPa, N, or None for uncalibrated values."""

    label: Label
    layout: Layout
    unit: str | None
    signal: Signal
    synthetic: bool = False
    rows: Rows | None = None
    kind: Kind = "pressure"


@dataclass(frozen=True)
class RecordingSet:
    """Recordings that may be clustered together. Only those of pressure have `regions`."""

    device: str
    activity: Activity
    in_shoe: bool
    synthetic: bool
    regions: tuple[str, ...]

    def __str__(self) -> str:
        wearing = f", {self.activity}, {'in shoe' if self.in_shoe else 'barefoot'}" if self.regions else ""
        return f"{'synthetic ' if self.synthetic else ''}{self.device}{wearing}"


@dataclass(frozen=True)
class MaskLimits:
    """A region mask on a footprint, in shares of its length from the heel and of its forefoot from the medial edge."""

    lengthwise: tuple[float, float, float] = (0.30, 0.60, 0.83)
    across: tuple[float, float, float, float] = (0.30, 0.47, 0.64, 0.81)
    turn_deg: float = 0.0


@dataclass(frozen=True)
class Marks:
    """What staff have said about a recording. `assigned` moves channels to a region's index, or out with -1."""

    excluded: str | None = None
    episodes_s: tuple[tuple[float, float], ...] | None = None
    faulty: tuple[int, ...] = ()
    amputated: tuple[str, ...] = ()
    mask: MaskLimits = MaskLimits()
    assigned: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Loop:
    """Drawn by staff round a sole, as rows and columns. It is the outline, or `trims` what stands out inside it."""

    side: Side
    corners: tuple[tuple[int, int], ...]
    trims: bool


@dataclass(frozen=True)
class Flag:
    """A doubt about a recording's quality, with the regions and times that it concerns."""

    kind: str
    words: str
    regions: tuple[str, ...] = ()
    spans_s: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class Quality:
    flags: tuple[Flag, ...] = ()
    unusable: str | None = None


@dataclass(frozen=True)
class Entry:
    """The catalogue's line for a stored recording: everything but its samples, with any corrections applied.

    `cut_off` says why a step on a plate is incomplete, and `imported_as` is the label before it was corrected.
    A thermogram has any `seeds` (side, row, column) and `loops` of staff, and its parts `attached` by name and id.
    A recording is `lost` while both its stored samples and its original are damaged.
    """

    label: Label
    set: RecordingSet
    unit: str | None
    path: str
    digest: str
    layout_key: str
    samples: int
    duration_s: float
    cut_off: str | None = None
    quality: Quality = Quality()
    marks: Marks = Marks()
    imported_as: Label | None = None
    id: int = 0
    kind: Kind = "pressure"
    seeds: tuple[tuple[Side, int, int], ...] = ()
    attached: tuple[tuple[str, int], ...] = ()
    has_temperature: bool = False
    lost: bool = False
    loops: tuple[Loop, ...] = ()

    @property
    def is_of_feet(self) -> bool:
        """Whether a partner from the other side is to be expected."""
        return self.kind in ("pressure", "thermogram")

    @property
    def is_renamed(self) -> bool:
        """Whether staff have corrected away an ID, or a word of the path, which may have been somebody's name."""
        before = self.imported_as or self.label
        words_before = words_in(f"{before.session} {before.trial}")
        words_now = words_in(f"{self.label.session} {self.label.trial}")
        return before.key != self.label.key or bool((words_before - words_now) & words_in(self.path))

    @property
    def shown_path(self) -> str:
        """For all that is shown or exported. Any part of a renamed recording's path may hold the name."""
        return f"recording {self.id}" if self.is_renamed else self.path

    @property
    def file(self) -> str:
        return file_name(self.shown_path)

    @property
    def title(self) -> str:
        """A trial of sway, or an image of both soles, is not of one foot."""
        return (
            self.label.without_side if self.kind in ("sway", "thermogram") and not self.label.side else str(self.label)
        )


def without_extension(path: str) -> str:
    return _EXTENSIONS.sub("", path)


def file_name(path: str) -> str:
    return path.rpartition("/")[2]

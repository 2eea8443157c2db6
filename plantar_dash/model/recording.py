"""One foot in one session."""

import hashlib
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import ClassVar, Literal, TypeVar

import numpy as np

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.bouts import Activity as Activity
from plantar_dash.model.bouts import Bout
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.regions import clinical_name
from plantar_dash.model.sensor_use import SensorUse
from plantar_dash.model.wording import NaturalOrder, time_order_of, words_in

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
# How the catalogue names each type of `Samples`.
Kind = Literal["pressure", "steps", "thermogram", "thermogram part", "sway"]
# Near the top of any file, this keeps its recordings apart from real ones.
SYNTHETIC_MARK = "Synthetic data from Plantar Dash"
STEP_FEATURES = tuple(f"c{point}{axis}" for point in range(1, 6) for axis in "xy")
_EXTENSIONS = re.compile(r"(\.(csv|tsv|tab|txt|text|dat|asc|asf|lst|c3d|trc|xlsx?|xlsm|ods|gz|zip))+$", re.IGNORECASE)

SamplesT = TypeVar("SamplesT", bound="Samples")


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

    FINGERPRINTED: ClassVar[tuple[str, ...]] = (
        "participant",
        "session",
        "side",
        "trial",
        "date",
        "footwear",
        "group",
        "identity",
        "side_detected",
    )

    @property
    def key(self) -> str:
        return participant_key(self.participant)

    @property
    def time_order(self) -> tuple[str, NaturalOrder, NaturalOrder]:
        """By date and then by session; a session without a date counts as earlier."""
        return self.date or "", time_order_of(self.session), time_order_of(self.trial)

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


def digest_of(numbers: Floats) -> str:
    """Equal for equal samples, however the file spelt them."""
    single = np.ascontiguousarray(numbers, dtype=np.float32) + np.float32(0)  # -0 becomes 0
    return hashlib.sha256(single.data).hexdigest()


class Samples(ABC):
    """What was measured. Each subclass names its own arrays; this is only what the catalogue needs of them all."""

    kind: ClassVar[Kind]
    in_words: ClassVar[str]

    @abstractmethod
    def as_array(self) -> Floats:
        """The measured numbers without their meaning, for storing and counting them."""

    def row_axis(self) -> Floats:
        """Each row's time in seconds or, where there is no time, its number."""
        return np.arange(len(self.as_array()), dtype=float)

    def digest(self) -> str:
        return digest_of(self.as_array())

    def require(self, wanted: type[SamplesT]) -> SamplesT:
        """These samples as the wanted type. Those of another type are refused."""
        if not isinstance(self, wanted):
            raise Refused(f"This is {self.in_words}, not {wanted.in_words}. Choose another recording.")
        return self


@dataclass(frozen=True, eq=False)
class Signal(Samples):
    """Pressure or force under one foot.

    `values` is samples by sensors, in the recording's `unit`, with NaN for a lost sample. Time starts at 0 and
    rises strictly. Some insoles add each sample's `Phase` and each sensor's temperature.
    """

    kind = "pressure"
    in_words = "a pressure recording"

    time_s: Floats
    values: Floats
    phase: Ints | None = None
    temperature_c: Floats | None = None

    def as_array(self) -> Floats:
        return self.values

    def row_axis(self) -> Floats:
        return self.time_s


@dataclass(frozen=True, eq=False)
class SwayTrial(Samples):
    """Quiet standing. `positions_cm` has a row per sample, and a column per axis of each of the layout's `points`."""

    kind = "sway"
    in_words = "a trial of sway"

    time_s: Floats
    positions_cm: Floats

    def as_array(self) -> Floats:
        return self.positions_cm

    def row_axis(self) -> Floats:
        return self.time_s


@dataclass(frozen=True, eq=False)
class StepTable(Samples):
    """A row of `STEP_FEATURES` per step, in cells of the footprint or in shares of each feature's maximum."""

    kind = "steps"
    in_words = "a table of steps"

    cop_points: Floats

    def as_array(self) -> Floats:
        return self.cop_points


@dataclass(frozen=True, eq=False)
class Thermogram(Samples):
    """An image of one or both soles, as rows by columns. Where the foot came cut out, it is NaN off the foot."""

    kind = "thermogram"
    in_words = "a thermogram"

    temperature_c: Floats

    def as_array(self) -> Floats:
        return self.temperature_c


@dataclass(frozen=True, eq=False)
class Angiosome(Samples):
    """The part of a thermogram that one artery supplies, and NaN elsewhere. Its label's `trial` names the artery."""

    kind = "thermogram part"
    in_words = "an angiosome"

    temperature_c: Floats

    def as_array(self) -> Floats:
        return self.temperature_c


@dataclass(frozen=True, eq=False)
class ThermalPicture(Samples):
    """A thermogram in false colours: rows by columns by red, green and blue, each from 0 to 255."""

    kind = "thermogram part"
    in_words = "a thermogram's picture"

    rgb: Floats

    def as_array(self) -> Floats:
        return self.rgb


@dataclass(frozen=True, eq=False)
class Rows:
    """Where in a table something stood, so that it can be cut out of a file that others share."""

    sheet: str
    lines: Ints


@dataclass(frozen=True, eq=False)
class Recording:
    """`unit` is kPa or N for pressure, °C or cm for the other kinds, and None where the file gives none."""

    label: Label
    layout: Layout
    unit: str | None
    samples: Samples
    synthetic: bool = False
    rows: Rows | None = None

    @property
    def kind(self) -> Kind:
        return self.samples.kind

    @property
    def signal(self) -> Signal:
        """The samples of a pressure recording. Any other is refused."""
        return self.samples.require(Signal)


@dataclass(frozen=True)
class RecordingSet:
    """Recordings that may be clustered together. Only those of pressure have `regions`."""

    device: str
    activity: Activity
    in_shoe: bool
    synthetic: bool
    regions: tuple[str, ...]

    FINGERPRINTED: ClassVar[tuple[str, ...]] = ("device", "activity", "in_shoe", "synthetic", "regions")

    @property
    def clinical_regions(self) -> list[str]:
        return [clinical_name(name) for name in self.regions]

    def __str__(self) -> str:
        device = f"synthetic {self.device}" if self.synthetic else self.device
        if not self.regions:
            return device
        wearing = "in shoe" if self.in_shoe else "barefoot"
        return f"{device}, {self.activity}, {wearing}"


@dataclass(frozen=True)
class MaskLimits:
    """A region mask on a footprint, in shares of its length from the heel and of its forefoot from the medial edge."""

    lengthwise: tuple[float, float, float] = (0.30, 0.60, 0.83)
    across: tuple[float, float, float, float] = (0.30, 0.47, 0.64, 0.81)
    turn_deg: float = 0.0

    FINGERPRINTED: ClassVar[tuple[str, ...]] = ("lengthwise", "across", "turn_deg")


@dataclass(frozen=True)
class Marks:
    """What staff have said about a recording. `assigned` moves channels to a region's index, or out with -1.

    `bouts` are limits of both activities, and outrank `episodes_s`, which are limits of the recording's own.
    `steps` has a moment in each step that staff have switched, with whether it counts.
    """

    excluded: str | None = None
    episodes_s: tuple[tuple[float, float], ...] | None = None
    faulty: tuple[int, ...] = ()
    amputated: tuple[str, ...] = ()
    mask: MaskLimits = MaskLimits()
    assigned: tuple[tuple[int, int], ...] = ()
    bouts: tuple[Bout, ...] | None = None
    steps: tuple[tuple[float, bool], ...] = ()

    FINGERPRINTED: ClassVar[tuple[str, ...]] = ("excluded", "episodes_s", "faulty", "amputated", "mask", "assigned")


@dataclass(frozen=True)
class Loop:
    """Drawn by staff round a sole, as rows and columns. It is the outline, or `trims` what stands out inside it."""

    side: Side
    corners: tuple[tuple[int, int], ...]
    trims: bool

    FINGERPRINTED: ClassVar[tuple[str, ...]] = ("side", "corners", "trims")


@dataclass(frozen=True)
class Flag:
    """A doubt about a recording's quality, with the regions, times and channels that it concerns."""

    kind: str
    words: str
    regions: tuple[str, ...] = ()
    spans_s: tuple[tuple[float, float], ...] = ()
    sensors: tuple[int, ...] = ()


@dataclass(frozen=True)
class Quality:
    flags: tuple[Flag, ...] = ()
    unusable: str | None = None
    sensor_use: SensorUse = field(default_factory=SensorUse)


@dataclass(frozen=True)
class Entry:
    """The catalogue's line for a stored recording: everything but its samples, with any corrections applied.

    `cut_off` says why a step on a plate is incomplete, and `imported_as` is the label before it was corrected.
    A thermogram has any `seeds` (side, row, column) and `loops` of staff, and its parts `attached` by name and id.
    A recording is `lost` while both its stored samples and its original are damaged.
    One of pressure has its `bouts`, and a part for each of its `activities`. Staff may have a `stated_activity`.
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
    bouts: tuple[Bout, ...] = ()
    activities: tuple[Activity, ...] = ()
    stated_activity: Activity | None = None

    def part(self, activity: Activity) -> "Entry":
        """The same recording in the set of this activity. A part is not split again."""
        if activity == self.set.activity and len(self.activities) < 2:
            return self
        return replace(self, set=replace(self.set, activity=activity), activities=(activity,))

    def part_or_main(self, activity: str | None) -> "Entry":
        """The part of this activity if the recording has one, and otherwise its main part."""
        own = [part for part in self.parts if part.set.activity == activity]
        return own[0] if own else self.part(self.set.activity)

    @property
    def parts(self) -> list["Entry"]:
        return [self.part(activity) for activity in self.activities or (self.set.activity,)]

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
        if self.kind in ("sway", "thermogram") and not self.label.side:
            return self.label.without_side
        return str(self.label)


def without_extension(path: str) -> str:
    return _EXTENSIONS.sub("", path)


def file_name(path: str) -> str:
    return path.rpartition("/")[2]

"""One foot in one session."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal

from plantar_dash.model.arrays import Ints
from plantar_dash.model.bouts import Activity as Activity
from plantar_dash.model.bouts import Bout
from plantar_dash.model.file_names import file_name as file_name
from plantar_dash.model.layouts import Layout
from plantar_dash.model.participant import participant_key
from plantar_dash.model.regions import UNDIVIDED, clinical_name
from plantar_dash.model.samples import STEP_FEATURES as STEP_FEATURES
from plantar_dash.model.samples import Angiosome as Angiosome
from plantar_dash.model.samples import Kind as Kind
from plantar_dash.model.samples import Phase as Phase
from plantar_dash.model.samples import Samples as Samples
from plantar_dash.model.samples import Signal as Signal
from plantar_dash.model.samples import StepTable as StepTable
from plantar_dash.model.samples import SwayTrial as SwayTrial
from plantar_dash.model.samples import ThermalPicture as ThermalPicture
from plantar_dash.model.samples import Thermogram as Thermogram
from plantar_dash.model.samples import digest_of as digest_of
from plantar_dash.model.sensor_use import SensorUse
from plantar_dash.model.time_words import Place, place_in_time
from plantar_dash.model.wording import date_words, words_in

Side = Literal["left", "right"]
SIDES: tuple[Side, Side] = ("left", "right")
# Near the top of any file, this keeps its recordings apart from real ones.
SYNTHETIC_MARK = "Synthetic data from Plantar Dash"
BLANK = "Every sensor is constant, so this insole measured nothing. It was dead, not connected or not worn."
_EXTENSIONS = re.compile(r"(\.(csv|tsv|tab|txt|text|dat|asc|asf|lst|c3d|trc|xlsx?|xlsm|ods|gz|zip))+$", re.IGNORECASE)


@dataclass(frozen=True)
class Label:
    """Whose foot it is, and when.

    `identity` is "stated" where the file or its name gives a participant, "guessed" where the bare file name
    stands in for one, and "published" where a public database assigned it. `time` is the time of day, as HH:MM:SS.
    A walk that states no date is `dated_on_arrival`, with the moment at which it was dropped on its person's page.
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
    time: str | None = None
    dated_on_arrival: bool = False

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

    @cached_property
    def key(self) -> str:
        return participant_key(self.participant)

    @property
    def time_order(self) -> tuple[tuple[str, str], Place, Place]:
        """A sort key. Without a date it counts as earlier; `chronology` says where the order is really known."""
        moment = (self.date, self.time or "") if self.date else ("", "")
        return moment, place_in_time(self.session), place_in_time(self.trial)

    @property
    def occasion(self) -> str:
        return self.occasion_words(with_time=False)

    def occasion_words(self, *, with_time: bool) -> str:
        when = date_words(self.date) if self.date else "undated"
        if with_time and self.time:
            when += f" at {self.time[:5]}"
        if self.dated_on_arrival:
            when += " (when uploaded)"
        session = None if self.session == self.date else f"session {self.session}"
        return ", ".join(filter(None, (when, session, self.footwear)))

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
    def is_one_force(self) -> bool:
        """Whether the insole gives one force for the whole foot, and so nothing about where the load lies."""
        return self.regions == (UNDIVIDED,)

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
    A walk `is_named_otherwise` if it was dropped on a person's page, and its file is not called after their ID.
    Where other files have its file's name, `named_folders` of its path are shown with it.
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
    is_named_otherwise: bool = False
    named_folders: int = field(default=0, compare=False)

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
        if self.activities == (self.set.activity,):
            return [self]
        return [self.part(activity) for activity in self.activities or (self.set.activity,)]

    @property
    def is_of_feet(self) -> bool:
        """Whether a partner from the other side is to be expected."""
        return self.kind in ("pressure", "thermogram")

    @property
    def is_blank(self) -> bool:
        """Whether it is of an insole that measured nothing."""
        return self.quality.unusable == BLANK

    @property
    def is_renamed(self) -> bool:
        """Whether staff have corrected away an ID, or a word of the path, which may have been somebody's name."""
        if not (before := self.imported_as):
            return False
        words_before = words_in(f"{before.session} {before.trial}")
        words_now = words_in(f"{self.label.session} {self.label.trial}")
        return before.key != self.label.key or bool((words_before - words_now) & words_in(self.path))

    @property
    def shown_path(self) -> str:
        """For all that is shown or exported. Any part of a renamed recording's path may hold the name."""
        return f"recording {self.id}" if self.is_renamed or self.is_named_otherwise else self.path

    @property
    def file(self) -> str:
        return file_name(self.shown_path, self.named_folders)

    @property
    def title(self) -> str:
        """A trial of sway, or an image of both soles, is not of one foot."""
        if self.kind in ("sway", "thermogram") and not self.label.side:
            return self.label.without_side
        return str(self.label)


def without_extension(path: str) -> str:
    return _EXTENSIONS.sub("", path)

"""What the rule is given of a walk, and what it finds."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from plantar_dash.numerics.estimates import Estimate

Verdict = Literal["met", "not met", "not assessable"]
Cell = tuple[int, int]  # Row and column on a matrix.
When = Literal["before", "after"]
SiteReason = Literal["ulcer", "callus", "over the limit", "highest"]
DoubtKind = Literal["faulty", "saturated", "stuck", "lost values", "drops out", "silent", "slower", "sparse"]


@dataclass(frozen=True)
class Sensor:
    """One sensor over a walk's mid-gait steps. `place` is the peak of the 2 cm² round it, where the device gives that.

    It is `quiet` in a step in which its reading hardly moves, and `loaded_kpa` is its mean peak in the others.
    """

    region: str
    centre_mm: tuple[float, float]
    steps: int
    quiet_steps: int
    peak_kpa: float
    loaded_kpa: float
    swing_kpa: float
    place: Estimate | None = None
    faults: frozenset[DoubtKind] = frozenset()
    cell: Cell | None = None


@dataclass(frozen=True)
class Walk:
    """One foot in one walk. `peaks` are by region, from toes to heel. A sensor has the same key in every walk.

    `pitch_mm` is given for a matrix, on which a foot never lies on quite the same cells twice.
    """

    peaks: dict[str, Estimate]
    contact_s: float | None = None
    covers_sole: bool = True
    sensors: dict[Hashable, Sensor] = field(default_factory=dict)
    pitch_mm: float | None = None


@dataclass(frozen=True)
class SiteVerdict:
    """A site is `met` when it is relieved. `before` and `after` are in `unit`, and None where a walk has no peak there.

    `relieved_by` says which line its numbers pass, even where they get no verdict.
    It is `close` if the interval afterwards spans the line. `set_aside` is the reason for not judging it.
    """

    region: str
    why: tuple[SiteReason, ...]
    before: Estimate | None
    after: Estimate | None
    verdict: Verdict | Literal["set aside"] = "not assessable"
    relieved_by: Literal["limit", "fall"] | None = None
    close: bool = False
    set_aside: str | None = None
    unit: str | None = "kPa"

    @property
    def before_kpa(self) -> float | None:
        return self.before.mean if self.before and self.unit == "kPa" else None

    @property
    def after_kpa(self) -> float | None:
        return self.after.mean if self.after and self.unit == "kPa" else None

    @property
    def change(self) -> float | None:
        """As a share of the peak before: -0.3 is a fall of 30 %."""
        if self.before is None or self.after is None or self.before.mean <= 0:
            return None
        return self.after.mean / self.before.mean - 1


@dataclass(frozen=True)
class HotSpot:
    """A region that is no site or, if `within_site`, one 2 cm² place in a site's region, with that place's peaks."""

    region: str
    before_kpa: float | None
    after_kpa: float
    close: bool = False
    within_site: bool = False
    centre_mm: tuple[float, float] | None = None


@dataclass(frozen=True)
class Doubt:
    """It stands in the way of `met`, and undoes no failure. `growth` is that of the contact time, as a share."""

    kind: DoubtKind
    when: When = "after"
    region: str | None = None
    centres_mm: tuple[tuple[float, float], ...] = ()
    growth: float | None = None

    @property
    def may_be_aperture(self) -> bool:
        return self.kind == "silent"


@dataclass(frozen=True)
class Judgement:
    """`close_regions` are no sites, and under the limit, but their interval reaches it."""

    verdict: Verdict
    sites: list[SiteVerdict]
    new_hot_spots: list[HotSpot] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    close_regions: list[str] = field(default_factory=list)

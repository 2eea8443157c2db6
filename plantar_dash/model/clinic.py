"""What a clinic records beside its measurements: sites on a foot, dated events, and its own settings."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from plantar_dash.model.recording import Side
from plantar_dash.model.regions import UNDIVIDED
from plantar_dash.model.thermal import AMPUTATIONS

_PLAIN_REGIONS = {
    "MTH1": "first metatarsal head",
    "MTH2": "second metatarsal head",
    "MTH3": "third metatarsal head",
    "MTH4": "fourth metatarsal head",
    "MTH5": "fifth metatarsal head",
}


def place_words(side: Side | None, region: str) -> str:
    """As within a sentence: "left heel", but "left MTH1"."""
    if side and region == UNDIVIDED:
        return f"{side} foot"
    name = region.lower() if region[1:].islower() else region
    return f"{side} {name}" if side else name


def plain_place(side: Side | None, region: str) -> str:
    """For a place's first mention: "left third metatarsal head (MTH3)", but "left heel"."""
    if region not in _PLAIN_REGIONS:
        return place_words(side, region)
    name = f"{_PLAIN_REGIONS[region]} ({place_words(None, region)})"
    return f"{side} {name}" if side else name


SiteKind = Literal["ulcer", "callus"]
EventKind = Literal["ulcer", "amputation", "review"]

SITE_WORDS: dict[SiteKind, str] = {"ulcer": "previous ulcer", "callus": "callus"}
WHOLE_FOOT = "whole foot"
EXTENTS = (*AMPUTATIONS, WHOLE_FOOT)
_FIRST_YEAR = "1900"


def why_impossible(iso_date: str) -> str | None:
    """For something that has happened, on a day or in a month or year."""
    try:
        first_day = date.fromisoformat(iso_date + "0000-01-01"[len(iso_date) :])
    except ValueError:
        return "is not a date"
    if iso_date < _FIRST_YEAR:
        return f"is before {_FIRST_YEAR}"
    return "is in the future" if first_day > date.today() else None


@dataclass(frozen=True)
class Site:
    """A place to watch on the foot of the participant with this `key`. `region` is one of `REGIONS`.

    `place` is where it was clicked: across, from the medial edge, and along, from the heel, as shares of the foot.
    A site that comes from a recorded ulcer has that ulcer's `event_id` and `date`, and 0 as its own `id`.
    """

    id: int
    key: str
    side: Side
    region: str
    kind: SiteKind
    place: tuple[float, float] | None = None
    event_id: int | None = None
    date: str | None = None

    @property
    def words(self) -> str:
        return SITE_WORDS[self.kind]

    @property
    def where(self) -> str:
        return place_words(self.side, self.region)


@dataclass(frozen=True)
class Event:
    """`date` is in ISO form, and a review always has a whole one.

    Of an old ulcer or amputation only the month (2019-03) or the year may be known, or nothing.
    An ulcer has a `region` if its place is known, and an amputation has one of `EXTENTS` as its `extent`.
    """

    id: int
    key: str
    kind: EventKind
    date: str | None
    side: Side | None = None
    region: str | None = None
    note: str = ""
    extent: str | None = None

    @property
    def has_day(self) -> bool:
        return self.date is not None and self.date.count("-") == 2

    @property
    def detail(self) -> int:
        """How much of its place and date is known."""
        return (self.side is not None) + (self.region is not None) + len(self.date or "")

    def had_happened_by(self, day: str | None) -> bool:
        """An event without a date is from before all records. Where the dates cannot tell, it had not."""
        if self.date is None:
            return True
        latest_day = self.date + "0000-12-31"[len(self.date) :]
        return day is not None and latest_day <= day[:10]

    @property
    def site(self) -> Site | None:
        if self.kind != "ulcer" or self.side is None or self.region is None:
            return None
        return Site(0, self.key, self.side, self.region, "ulcer", event_id=self.id, date=self.date)


@dataclass(frozen=True)
class ClinicSettings:
    """A site is relieved under `limit_kpa`, or once its peak has fallen by the share `fall`."""

    name: str = ""
    limit_kpa: float = 200.0
    fall: float = 0.3
    follows_patients: bool = False

    @property
    def fall_pct(self) -> float:
        return round(100 * self.fall, 6)

    @property
    def rule_words(self) -> str:
        return f"A site is relieved under {self.limit_kpa:g} kPa, or once its peak has fallen by {self.fall_pct:g} %."

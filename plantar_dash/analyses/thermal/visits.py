"""One person's thermograms, session by session, with left compared against right."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from typing import Literal

from plantar_dash.analyses.thermal import amputations
from plantar_dash.analyses.thermal.method import asymmetry
from plantar_dash.analyses.thermal.method.asymmetry import Asymmetry, ThermalSite
from plantar_dash.analyses.thermal.thermograms import feet_of
from plantar_dash.model.clinic import Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES, Entry, Side
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.model.wording import natural_order
from plantar_dash.numerics.soles.shape import doubt_about
from plantar_dash.pipeline.cohort import LeftOut, reason_left_out
from plantar_dash.study import events, sites
from plantar_dash.study.store import Study


@dataclass(frozen=True)
class Absent:
    """`reason` is that for which the foot's image was left out."""

    side: Side
    cause: Literal["not recorded", "excluded", "not usable", "not found"]
    reason: str = ""


@dataclass(frozen=True, eq=False)
class ThermalVisit:
    """One session's latest image of each foot, cropped. `confirmed` are among the asymmetry's flagged sites.

    `absent` says why the session has only one foot. Where it has two, `sources` are their recordings' ids.
    `doubts` say why an outline of the two may not be the sole alone, so that they bear no all-clear.
    `marked` are the previous ulcers and calluses of the feet that it has.
    """

    entry: Entry
    feet: dict[Side, ThermalFoot]
    asymmetry: Asymmetry | None
    confirmed: list[ThermalSite]
    absent: Absent | None = None
    sources: dict[Side, int] = field(default_factory=dict)
    doubts: dict[Side, str] = field(default_factory=dict)
    marked: list[Site] = field(default_factory=list)

    @property
    def doubt(self) -> str | None:
        return next(iter(self.doubts.values()), None)

    @property
    def over_limit(self) -> list[ThermalSite]:
        return self.asymmetry.over_limit if self.asymmetry else []

    @property
    def flagged(self) -> list[ThermalSite]:
        return self.asymmetry.flagged if self.asymmetry else []

    @property
    def day(self) -> date | None:
        try:
            return date.fromisoformat((self.entry.label.date or "")[:10])
        except ValueError:
            return None


def doubts_by_side(feet: list[ThermalFoot]) -> dict[Side, str]:
    """A doubt that arises only beside the other foot is of a leg, and so of the longer outline."""
    doubts = {}
    for foot in feet:
        if doubt := doubt_about([foot]):
            doubts[foot.side] = doubt
    if doubts or len(feet) < 2:
        return doubts
    if doubt := doubt_about(feet):
        longer = max(feet, key=lambda foot: len(foot.temperature_c))
        doubts[longer.side] = doubt
    return doubts


def _absent(side: Side, used: list[Entry], left_out: list[LeftOut]) -> Absent:
    """An image without a side may show either foot."""
    own = [one for one in left_out if one.entry.label.side == side]
    if not own and any(entry.label.side is None for entry in used):
        return Absent(side, "not found")
    candidates = own or [one for one in left_out if one.entry.label.side is None]
    if not candidates:
        return Absent(side, "not recorded")
    latest = candidates[0]
    if latest.entry.marks.excluded:
        return Absent(side, "excluded", latest.entry.marks.excluded)
    return Absent(side, "not usable", latest.reason)


def _visit(images: list[tuple[Entry, list[ThermalFoot]]], left_out: list[LeftOut]) -> ThermalVisit:
    """Of a session's images, the latest last."""
    entry = images[-1][0]
    latest = {foot.side: foot for _, feet in images for foot in feet}
    sources = {foot.side: source.id for source, feet in images for foot in feet}
    for side in SIDES:
        if side not in latest:
            absent = _absent(side, [source for source, _ in images], left_out)
            return ThermalVisit(entry, latest, asymmetry=None, confirmed=[], absent=absent)
    one_scale = sources["left"] == sources["right"]
    left, right = amputations.side_by_side(latest["left"], latest["right"], one_scale=one_scale)
    found = asymmetry.compare(latest["left"], latest["right"], one_scale=one_scale)
    doubts = doubts_by_side(list(latest.values()))
    return ThermalVisit(
        entry, {"left": left, "right": right}, asymmetry=found, confirmed=[], sources=sources, doubts=doubts
    )


def visits(study: Study, entries: list[Entry]) -> tuple[list[ThermalVisit], list[LeftOut]]:
    """Of one person's thermograms, latest first."""
    sessions = defaultdict(list)
    left_out = defaultdict(list)
    dates: dict[str, str] = {}
    for entry in sorted(entries, key=lambda entry: entry.label.time_order, reverse=True):
        label = entry.label
        # A foot without a date shares that of its session.
        dates[label.session] = label.date or dates.get(label.session, "")
        session = (dates[label.session], tuple(natural_order(label.session)), entry.set)
        if reason := reason_left_out(entry):
            left_out[session].append(LeftOut(entry, reason))
            continue
        try:
            recorded = amputations.with_history(entry, events.of_participant(study, label.key))
            feet = amputations.marked(recorded, feet_of(study, entry))
        except Refused as refusal:
            left_out[session].append(LeftOut(entry, str(refusal)))
            continue
        sessions[session].append((entry, feet))
    found = [_visit(images[::-1], left_out[session]) for session, images in sessions.items()]

    def confirmed(visit: ThermalVisit) -> list[ThermalSite]:
        others = [(other.day, other.over_limit) for other in found if other.entry.set == visit.entry.set]
        return asymmetry.confirmed(visit.day, visit.flagged, others)

    def marked(visit: ThermalVisit) -> list[Site]:
        return [site for site in sites.of_participant(study, visit.entry.label.key) if site.side in visit.feet]

    complete = [replace(visit, confirmed=confirmed(visit), marked=marked(visit)) for visit in found]
    return complete, list(chain(*left_out.values()))

"""One person's thermograms, session by session, with left compared against right."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date

from plantar_dash.analysis.thermal import asymmetry, regions
from plantar_dash.analysis.thermal.asymmetry import Asymmetry, Site
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import SIDES, Entry, Side
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.model.wording import natural_order
from plantar_dash.study.store import Study
from plantar_dash.workflows.cohort import LeftOut, reason_left_out
from plantar_dash.workflows.thermograms import feet_of


@dataclass(frozen=True, eq=False)
class Visit:
    """One session's latest image of each foot, cropped. `confirmed` are among the asymmetry's flagged sites."""

    entry: Entry
    feet: dict[Side, ThermalFoot]
    asymmetry: Asymmetry | None
    confirmed: list[Site]

    @property
    def flagged(self) -> list[Site]:
        return self.asymmetry.flagged if self.asymmetry else []

    @property
    def day(self) -> date | None:
        try:
            return date.fromisoformat((self.entry.label.date or "")[:10])
        except ValueError:
            return None


def _visit(images: list[tuple[Entry, list[ThermalFoot]]]) -> Visit:
    latest = {foot.side: foot for _, feet in images for foot in feet}
    feet = {side: latest[side] for side in SIDES if side in latest}
    return Visit(images[-1][0], feet, asymmetry.compare(*feet.values()) if len(feet) == 2 else None, [])


def visits(study: Study, entries: list[Entry]) -> tuple[list[Visit], list[LeftOut]]:
    """Of one person's thermograms, latest first."""
    sessions, left_out, dates = defaultdict(list), [], dict[str, str]()
    for entry in sorted(entries, key=lambda entry: entry.label.time_order, reverse=True):
        label = entry.label
        try:
            if reason := reason_left_out(entry):
                raise Refused(reason)
            feet = [regions.cropped(foot) for foot in feet_of(study, entry)]
        except Refused as refusal:
            left_out.append(LeftOut(entry, str(refusal)))
            continue
        # A foot without a date shares that of its session.
        dates[label.session] = label.date or dates.get(label.session, "")
        sessions[dates[label.session], tuple(natural_order(label.session)), entry.set].append((entry, feet))
    found = [_visit(images[::-1]) for images in sessions.values()]

    def confirmed(visit: Visit) -> list[Site]:
        others = [(other.day, other.flagged) for other in found if other.entry.set == visit.entry.set]
        return asymmetry.confirmed(visit.day, visit.flagged, others)

    return [replace(visit, confirmed=confirmed(visit)) for visit in found], left_out

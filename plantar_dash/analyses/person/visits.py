"""One participant's visits, and which of them their pages open on."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from plantar_dash.model import chronology
from plantar_dash.model.recording import SIDES, Entry, Label, RecordingSet, Side
from plantar_dash.model.time_words import place_in_time
from plantar_dash.pipeline.cohort import reason_left_out
from plantar_dash.pipeline.feet import BAREFOOT, Foot, feet_of, named_condition
from plantar_dash.pipeline.roster import Member, once_per_member
from plantar_dash.study import recordings

_SIDE_ORDER = (*SIDES, None)


@dataclass(frozen=True)
class Visit:
    """The feet of one session, condition and set, each with all its trials.

    `blank_sides` are those whose insole was recorded with it and gave nothing to use. They rule out an all-clear.
    """

    feet: list[Foot]
    shares_day: bool = False
    blank_sides: tuple[Side, ...] = ()

    @property
    def entries(self) -> list[Entry]:
        return [entry for foot in self.feet for entry in foot.entries]

    @property
    def id(self) -> int:
        """That of its first recording, which may have another activity too."""
        return self.entries[0].id

    @property
    def key(self) -> str:
        """Names it in an address."""
        return f"{self.id}-{self.set.activity}"

    @property
    def label(self) -> Label:
        """That of the first trial, with the time at which the earliest began."""
        first = self.feet[0].label
        began = min((entry.label.time for entry in self.entries if entry.label.time), default=None)
        return first if began == first.time else replace(first, time=began)

    @property
    def occasion(self) -> str:
        return self.label.occasion_words(with_time=self.shares_day)

    @property
    def set(self) -> RecordingSet:
        return self.feet[0].set

    @property
    def unit(self) -> str | None:
        return self.feet[0].unit

    @property
    def is_walk(self) -> bool:
        return self.set.activity == "walking"

    def __str__(self) -> str:
        barefoot = None if self.set.in_shoe or self.label.footwear else BAREFOOT
        return ", ".join(filter(None, (self.occasion, barefoot, named_condition(self.label), self.set.activity)))


def _is_shown(entry: Entry) -> bool:
    """A lost recording stays, so that its visit says why a foot is missing."""
    return not reason_left_out(entry) or (entry.lost and not entry.marks.excluded)


def _order(visit: Visit) -> tuple[object, ...]:
    """For visits whose order is not known. Within a session a walk in shoes comes last, and so counts as the latest."""
    moment, session, _trial = visit.label.time_order
    trial_stage, _ = place_in_time(visit.label.trial)
    return moment, session, visit.is_walk, visit.set.in_shoe, trial_stage, visit.id


def is_earlier(visit: Visit, other: Visit) -> bool | None:
    """By date and time of day, and then by words such as before and after. None where only staff can tell."""
    return chronology.is_earlier(visit.label, other.label)


def order_is_known(visit: Visit, other: Visit) -> bool:
    return is_earlier(visit, other) is not None


def _blank_sides(visit: Visit, member: Member) -> tuple[Side, ...]:
    """A dead insole need not be constant: its noise may pass for standing. A sound trial makes up for a dead one."""
    if not (visit.is_walk and visit.set.in_shoe):
        return ()

    def occasion(entry: Entry) -> tuple[object, ...]:
        return entry.label.slot[:-1], entry.label.date, entry.set.device

    trials = set(map(occasion, visit.entries))
    sides = {entry.label.side for entry in member.entries if not entry.marks.excluded and occasion(entry) in trials}
    sides -= {foot.side for foot in visit.feet}
    return tuple(side for side in SIDES if side in sides)


@once_per_member
def visits(member: Member) -> list[Visit]:
    """Earliest first. A recording of both activities is in two visits."""
    feet_by_visit = defaultdict(list)
    seen: Counter[object] = Counter()
    for foot in feet_of(filter(_is_shown, recordings.parts(member.entries))):
        occasion = (foot.occasion_key, foot.unit)
        seen[occasion, foot.side] += 1  # Feet of unknown side do not pool, so a second one is a visit of its own.
        feet_by_visit[occasion, seen[occasion, foot.side]].append(foot)
    found = [Visit(sorted(feet, key=lambda foot: _SIDE_ORDER.index(foot.side))) for feet in feet_by_visit.values()]
    labels = [visit.label for visit in found]
    return [
        replace(visit, shares_day=chronology.shares_day(visit.label, labels), blank_sides=_blank_sides(visit, member))
        for visit in chronology.in_time_order(sorted(found, key=_order), lambda visit: visit.label)
    ]


def visit_titles(every: Sequence[Visit]) -> dict[str, str]:
    """By key. They name the device if there are several, and the recording where nothing else tells two apart."""
    has_several_devices = len({visit.set.device for visit in every}) > 1
    titles = [f"{visit} ({visit.set.device})" if has_several_devices else str(visit) for visit in every]
    return {
        visit.key: title if titles.count(title) == 1 else f"{title}, recording {visit.id}"
        for visit, title in zip(every, titles, strict=True)
    }


def named_visit(every: Sequence[Visit], name: str | None) -> Visit | None:
    """`name` is a visit's key, or the number of one of its recordings."""
    for visit in reversed(every):
        if name == visit.key or any(name == str(entry.id) for entry in visit.entries):
            return visit
    return None


def main_visit(every: Sequence[Visit], profiled_sets: Container[RecordingSet]) -> Visit:
    """The one that gives a person their profile: the latest for which profiles are in use, or else the latest."""
    profiled = [visit for visit in every if visit.set in profiled_sets]
    return (profiled or every)[-1]


def latest_walk_in_kpa(every: Sequence[Visit]) -> Visit | None:
    return next((visit for visit in reversed(every) if visit.is_walk and visit.unit == "kPa"), None)


def counterpart(every: Sequence[Visit], visit: Visit) -> Visit | None:
    """The barefoot visit to show beside one in shoes, or the reverse: of that session or day, or else the latest."""

    def nearness(other: Visit) -> tuple[bool, bool]:
        same_session = other.label.session.casefold() == visit.label.session.casefold()
        same_day = other.label.date is not None and other.label.date == visit.label.date
        return same_session, same_day

    others = [other for other in every if other.is_walk == visit.is_walk and other.set.in_shoe != visit.set.in_shoe]
    return max(reversed(others), key=nearness, default=None)

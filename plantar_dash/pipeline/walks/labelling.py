"""The labels under which a walk is filed. Each walk is a session, so another round is never pooled with the last."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Entry, Label, Side
from plantar_dash.pipeline.walks.reading import WalkFoot
from plantar_dash.readers.table import tidy

LONGEST_FOOTWEAR = 60


@dataclass(frozen=True)
class WalkDetails:
    """What the user says of a walk. `date` and `time` are for files that state none."""

    participant: str
    footwear: str
    date: str | None = None
    time: str | None = None

    def __post_init__(self) -> None:
        if not self.participant.strip():
            raise Refused("Say whose walk it is.")
        if not tidy(self.footwear):
            raise Refused("Say which footwear the walk was in, such as “own shoes” or “new insole”.")
        if len(self.footwear) > LONGEST_FOOTWEAR:
            raise Refused(f"Name the footwear in at most {LONGEST_FOOTWEAR} characters.")
        if self.date and self.date > datetime.now().date().isoformat():
            raise Refused(f"{self.date} is in the future. Give the day on which the walk was recorded.")


def _dated(label: Label, walk: WalkDetails, feet: list[WalkFoot]) -> Label:
    now = datetime.now()
    today = now.date().isoformat()
    stated_date = next((foot.label.date for foot in feet if foot.label.date), None)
    stated_time = next((foot.label.time for foot in feet if foot.label.time), None)
    for stated, given in ((stated_date, walk.date), (stated_time, walk.time)):
        if stated and given and stated != given:
            raise Refused(f"The file states {stated}, not {given}. Add it as it is, and then correct the recording.")
    date = stated_date or walk.date
    time = stated_time or walk.time
    if date or time:
        return replace(label, date=date or today, time=time, dated_on_arrival=not date)
    return replace(label, date=today, time=f"{now:%H:%M:%S}", dated_on_arrival=True)


def _other_foot(label: Label, feet: list[WalkFoot], own: list[Entry]) -> Label | None:
    """That of the same walk, where the two feet have a file each and that one came first."""
    if len(feet) != 1 or not own:
        return None
    latest_id = max(entry.id for entry in own)
    for entry in own:
        stored = entry.label
        sides = {other.label.side for other in own if other.label.slot[:-1] == stored.slot[:-1]}
        is_alike = (stored.date, stored.footwear) == (label.date, label.footwear)
        if feet[0].label.side in sides or not is_alike or entry.set.device != feet[0].recording.layout.device:
            continue
        stated_time = feet[0].label.time
        is_same_minute = bool(stated_time and stored.time and stated_time[:5] == stored.time[:5])
        if is_same_minute or (not stated_time and entry.id == latest_id):
            return stored
    return None


def _next_session(own: list[Entry]) -> str:
    sessions = {entry.label.session for entry in own}
    numbers = [int(session) for session in sessions if session.isdecimal()]
    return str(max([len(sessions), *numbers]) + 1)


def labelled(walk: WalkDetails, feet: list[WalkFoot], own: list[Entry]) -> list[WalkFoot]:
    """`own` are the person's stored recordings of pressure."""
    shared = _dated(Label(walk.participant, _next_session(own), footwear=walk.footwear), walk, feet)
    shared = _other_foot(shared, feet, own) or shared
    has_several_trials = len({foot.label.side for foot in feet}) < len(feet)
    trials = Counter[Side | None]()
    filed = []
    for foot in feet:
        side = foot.label.side
        trials[side] += 1
        label = replace(
            shared,
            side=side,
            side_detected=foot.label.side_detected,
            trial=str(trials[side]) if has_several_trials else shared.trial,
            time=foot.label.time or shared.time,
        )
        filed.append(replace(foot, recording=replace(foot.recording, label=label)))
    return filed

"""Which of a recording's activities can be analysed. Each of them is a part, in a set of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

from plantar_dash.model.bouts import ACTIVITIES, LEAST_STANDING_S, LEAST_STEPS, Activity, Bout, time_spent_s
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.numerics import bouts as bout_finding
from plantar_dash.numerics.steps import steps_in
from plantar_dash.numerics.walking import Span, total_load

_LONG_STANDING_S = 60.0


@dataclass(frozen=True)
class Split:
    """`activities` has the main one first. If none `is_long_enough`, it has the one that the recording is filed as."""

    bouts: tuple[Bout, ...]
    activities: tuple[Activity, ...]
    is_long_enough: bool = True


def _long_enough(signal: Signal, bouts: Sequence[Bout], faulty: tuple[int, ...]) -> list[Activity]:
    activities: list[Activity] = []
    if time_spent_s(bouts, "walking") and len(steps_in(total_load(signal, faulty), bouts).whole) >= LEAST_STEPS:
        activities.append("walking")
    if time_spent_s(bouts, "standing") >= LEAST_STANDING_S:
        activities.append("standing")
    return activities


def split_by(signal: Signal, bouts: tuple[Bout, ...], faulty: tuple[int, ...] = ()) -> Split:
    walking_s, standing_s = (time_spent_s(bouts, activity) for activity in ACTIVITIES)
    activities = _long_enough(signal, bouts, faulty)
    if not activities:
        # A recording that has little else is analysed however short it is.
        is_all_of_it = time_spent_s(bouts, "unloaded") < LEAST_STANDING_S
        return Split(bouts, ("walking",) if walking_s else ("standing",), is_long_enough=is_all_of_it)
    # The stands before and after a trial of walking are not what it was recorded for.
    if standing_s >= max(walking_s, _LONG_STANDING_S):
        activities.reverse()
    return Split(bouts, tuple(activities))


def split(signal: Signal, entry: Entry, walks_of_other_foot: Sequence[Span] = ()) -> Split:
    """Staff's limits come first, then a phase column, then detection. An activity that staff state is the only one."""
    faulty = entry.marks.faulty
    stated = entry.stated_activity
    limits = bout_finding.limits_of_staff(entry)
    if limits is not None:
        found = split_by(signal, bout_finding.bouts_within(signal, limits), faulty)
        return Split(found.bouts, (stated,) if stated else found.activities)
    found = split_by(signal, bout_finding.found_bouts(signal, faulty, walks_of_other_foot), faulty)
    if stated is None:
        return found
    if stated in found.activities:
        return Split(found.bouts, (stated,))
    return Split(bout_finding.bouts_as_only(signal, stated, faulty), (stated,))


def detect_activity(signal: Signal) -> Activity:
    """The main activity of one foot by itself."""
    return split_by(signal, bout_finding.found_bouts(signal)).activities[0]

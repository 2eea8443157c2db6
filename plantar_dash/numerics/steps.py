"""The steps of a recording's walking bouts, and which of them are mid-gait."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.bouts import Bout
from plantar_dash.model.layouts import Layout
from plantar_dash.model.recording import Entry, Signal
from plantar_dash.numerics import episodes
from plantar_dash.numerics.bouts import bouts_of, rows_of
from plantar_dash.numerics.walking import TotalLoad, total_load

LEAST_RATE_HZ = 20.0
BY_STAFF = "Staff chose this."
_CUT = "It is cut by the edge of the recording."
_LEAST_FORCE_SHARE = 0.9
_MOST_CONTACT_DEVIATION = 0.15


@dataclass(frozen=True)
class Step:
    """Rows of the signal, with `end` exclusive. `reason` says why it is not mid-gait, or that staff chose."""

    start: int
    end: int
    counts: bool = True
    reason: str | None = None
    is_cut: bool = False

    @property
    def middle(self) -> int:
        return (self.start + self.end - 1) // 2

    def left_out(self, reason: str) -> "Step":
        return replace(self, counts=False, reason=reason)


@dataclass(frozen=True)
class Steps:
    """`bout_of` has, for each of `all`, its place among the recording's bouts. `rate_hz` is of this foot's samples."""

    all: tuple[Step, ...]
    bout_of: tuple[int, ...]
    rate_hz: float

    @property
    def whole(self) -> tuple[Step, ...]:
        return tuple(step for step in self.all if not step.is_cut)

    @property
    def are_mid_gait(self) -> bool:
        return any(step.counts for step in self.all)

    @property
    def used(self) -> tuple[Step, ...]:
        """The mid-gait steps. Without any, the whole contacts or else the cut ones, unless staff refused them."""
        if self.are_mid_gait:
            return tuple(step for step in self.all if step.counts)
        allowed = tuple(step for step in self.all if step.reason != BY_STAFF)
        return tuple(step for step in allowed if not step.is_cut) or allowed

    @property
    def why_no_peak(self) -> str | None:
        """A heel strike lasts about a tenth of a second, so a slow logger misses its top."""
        if round(self.rate_hz, 1) >= LEAST_RATE_HZ:
            return None
        return f"It was logged at {self.rate_hz:.3g} Hz, and peaks in walking need {LEAST_RATE_HZ:g} Hz or more."


def _contacts_in_bout(time_s: Floats, total: Floats, start: int, end: int) -> Ints:
    """The steps, whole or cut by the recording's edge. Load that carries on into the next bout is no step."""
    threshold = episodes.contact_threshold(time_s[start:end], total[start:end])
    contacts = episodes.true_runs(total[start:end] > threshold) + start
    if start > 0 and total[start - 1] > threshold[0]:
        contacts = contacts[contacts[:, 0] > start]
    if end < len(total) and total[end] > threshold[-1]:
        contacts = contacts[contacts[:, 1] < end]
    contacts = episodes.joined_over_dips(time_s, contacts)
    lengths_s = time_s[contacts[:, 1] - 1] - time_s[contacts[:, 0]]
    shortest_s, longest_s = episodes.STEP_S
    long_enough = episodes.are_cut(contacts, len(total)) | (lengths_s >= shortest_s)
    return episodes.without_stands_at_edges(contacts[long_enough & (lengths_s <= longest_s)], len(total))


def whole_contacts(time_s: Floats, total: Floats, walking: Mask) -> Ints:
    """The first sample and the end (exclusive) of every whole step, mid-gait or not."""
    per_bout = [_contacts_in_bout(time_s, total, start, end) for start, end in episodes.true_runs(walking)]
    contacts = np.vstack([np.empty((0, 2), dtype=int), *per_bout])
    return contacts[~episodes.are_cut(contacts, len(total))]


def _reasons_against(load: TotalLoad, contacts: Ints, are_cut: Mask) -> dict[int, str]:
    """Why each step of one bout that is not mid-gait is not. A high pressure is never a reason."""
    last = len(contacts) - 1
    reasons = {last: "It is the last step of its bout.", 0: "It is the first step of its bout."}
    if last < 2:
        return reasons
    forces = np.array([load.total[start:end].max() for start, end in contacts])
    is_light = forces < _LEAST_FORCE_SHARE * np.median(forces[~are_cut])
    for inwards in (range(1, last), range(last - 1, 0, -1)):
        for index in inwards:
            if not is_light[index]:
                break
            reasons[index] = f"Its force is under {_LEAST_FORCE_SHARE:.0%} of the usual, as in starting or stopping."
    contact_s = load.time_s[contacts[:, 1] - 1] - load.time_s[contacts[:, 0]] + load.frame_s
    usual_s = np.median(contact_s[~are_cut])
    # A slow logger cannot tell times apart that differ by one sample.
    allowed_s = max(_MOST_CONTACT_DEVIATION * usual_s, 1.01 * load.frame_s)
    for index in np.flatnonzero(np.abs(contact_s - usual_s) > allowed_s).tolist():
        reasons.setdefault(index, f"Its contact lasts {contact_s[index]:.2f} s, against the usual {usual_s:.2f} s.")
    return reasons


def _steps_in_bout(load: TotalLoad, start: int, end: int, *, on_plate: bool) -> list[Step]:
    contacts = _contacts_in_bout(load.time_s, load.total, start, end)
    are_cut = episodes.are_cut(contacts, len(load.total))
    reasons = {} if on_plate else _reasons_against(load, contacts, are_cut)
    steps = []
    for index, (first, last) in enumerate(load.rows[contacts - np.array([0, 1])].tolist()):
        step = Step(first, last + 1, is_cut=bool(are_cut[index]))
        reason = _CUT if step.is_cut else reasons.get(index)
        steps.append(step.left_out(reason) if reason else step)
    return steps


def steps_in(load: TotalLoad, bouts: Sequence[Bout], *, on_plate: bool = False) -> Steps:
    """By the rules alone."""
    steps: list[Step] = []
    bout_of: list[int] = []
    for index, (start, end) in enumerate(rows_of(load.time_s, bouts).tolist()):
        if bouts[index].kind == "walking" and end > start:
            own = _steps_in_bout(load, start, end, on_plate=on_plate)
            steps += own
            bout_of += [index] * len(own)
    return Steps(tuple(steps), tuple(bout_of), rate_hz=1 / load.frame_s)


def step_at(steps: Sequence[Step], time_s: Floats, moment_s: float) -> int | None:
    """The place of the step that is under way at this moment."""
    row = int(np.searchsorted(time_s, moment_s))
    return next((index for index, step in enumerate(steps) if step.start <= row < step.end), None)


def _overruled(steps: Steps, time_s: Floats, choices: Sequence[tuple[float, bool]]) -> Steps:
    chosen = list(steps.all)
    for moment_s, counts in choices:
        index = step_at(chosen, time_s, moment_s)
        if index is not None:
            chosen[index] = replace(chosen[index], counts=counts, reason=BY_STAFF)
    return replace(steps, all=tuple(chosen))


def steps_of(signal: Signal, entry: Entry, layout: Layout) -> Steps:
    """Of all the recording's walking bouts, with staff's choices."""
    load = total_load(signal, entry.marks.faulty)
    bouts = bouts_of(signal, entry)
    on_plate = not layout.in_shoe
    if on_plate and layout.matrix and [bout.kind for bout in bouts] == ["walking"]:
        # A footprint was cut out of its plate's recording from its first load to its last.
        step = Step(0, len(signal.time_s))
        if entry.cut_off:
            step = replace(step, is_cut=True).left_out(entry.cut_off)
        steps = Steps((step,), bout_of=(0,), rate_hz=1 / load.frame_s)
    else:
        steps = steps_in(load, bouts, on_plate=on_plate)
    return _overruled(steps, signal.time_s, entry.marks.steps)

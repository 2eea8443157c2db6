"""A recording as a sequence of walking, standing and unloaded bouts, and the parts that these give."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.bouts import Activity, Bout, BoutKind
from plantar_dash.model.recording import Entry, Phase, Signal
from plantar_dash.numerics import episodes
from plantar_dash.numerics.walking import Span, TotalLoad, total_load, walking_samples, with_brief_pauses

PHASES: dict[BoutKind, Phase] = {"unloaded": Phase.SITTING, "standing": Phase.STANDING, "walking": Phase.WALKING}
_KINDS = {int(phase): kind for kind, phase in PHASES.items()}
# As shares of a step's load. Standing bears about 0.4 of it, and a seated foot under 0.1.
_NEVER_STANDING_BELOW = 0.12
_NEVER_SEATED_ABOVE = 0.25


def _standing_between_walks(load: TotalLoad, walking: Mask) -> Mask:
    """The steps show what the person weighs, so a rest is told from a stand even where the recording has only one."""
    swing, step = np.percentile(load.total[walking], [5, 95])
    total = episodes.median_of_three(load.total)
    standing = ~walking & (total > swing + _NEVER_STANDING_BELOW * (step - swing))
    loads = total[standing] - swing
    upper = episodes.upper_level(loads, load.samples_in(episodes.SUSTAINED_S), unloaded=0.0)
    if upper is not None and np.median(loads[~upper]) < _NEVER_SEATED_ABOVE * (step - swing):
        standing[standing] = upper
    for start, end in episodes.true_runs(~walking):
        standing[start:end] = episodes.without_brief_changes(load.time_s[start:end], standing[start:end])
    return standing


def _detected(signal: Signal, load: TotalLoad, walking: Mask) -> Ints:
    """A sample that has lost a value belongs to the bout before it."""
    if not len(load.rows):
        return np.full(len(signal.time_s), Phase.STANDING)
    if walking.any():
        standing = _standing_between_walks(load, walking)
        walking = ~standing & with_brief_pauses(load.time_s, walking | standing)
    else:
        some_values = load.sound_values(episodes.some_of(len(load.rows)))
        standing = episodes.standing_by_total(load.time_s, load.with_spikes(), some_values.T)
    phase = np.select([walking, standing], [Phase.WALKING, Phase.STANDING], Phase.SITTING)
    first_rows = np.r_[0, load.rows[1:]]
    return np.repeat(phase, np.diff(first_rows, append=len(signal.time_s)))


def _as_bouts(time_s: Floats, phase: Ints) -> tuple[Bout, ...]:
    starts = episodes.runs(phase)[:, 0]
    limits_s = np.append(time_s[starts], time_s[-1]).tolist()
    kinds = [_KINDS[value] for value in phase[starts].tolist()]
    return tuple(map(Bout, kinds, limits_s, limits_s[1:]))


def found_bouts(
    signal: Signal, faulty: tuple[int, ...] = (), walks_of_other_foot: Sequence[Span] = ()
) -> tuple[Bout, ...]:
    """By the file's phase column, or else by detection."""
    if signal.phase is not None:
        return _as_bouts(signal.time_s, signal.phase)
    load = total_load(signal, faulty)
    walking = walking_samples(load, list(walks_of_other_foot))
    return _as_bouts(signal.time_s, _detected(signal, load, walking))


def bouts_as_only(signal: Signal, activity: Activity, faulty: tuple[int, ...]) -> tuple[Bout, ...]:
    """For a recording that staff say is of an activity which was not found in it."""
    if activity == "walking":
        phase = np.full(len(signal.time_s), Phase.WALKING)
    elif signal.phase is not None:
        phase = np.where(signal.phase == Phase.WALKING, Phase.STANDING, signal.phase)
    else:
        load = total_load(signal, faulty)
        phase = _detected(signal, load, walking=np.zeros(len(load.rows), dtype=bool))
    return _as_bouts(signal.time_s, phase)


def limits_of_staff(entry: Entry) -> tuple[Bout, ...] | None:
    if entry.marks.bouts is not None:
        return entry.marks.bouts
    if entry.marks.episodes_s is not None:
        return tuple(Bout(entry.set.activity, start_s, end_s) for start_s, end_s in entry.marks.episodes_s)
    return None


def bouts_within(signal: Signal, limits: Sequence[Bout]) -> tuple[Bout, ...]:
    """Whatever lies outside the limits is unloaded."""
    phase = np.full(len(signal.time_s), Phase.SITTING)
    for limit in limits:
        start, end = np.searchsorted(signal.time_s, [limit.start_s, limit.end_s + 1e-9])
        phase[start:end] = PHASES[limit.kind]
    return _as_bouts(signal.time_s, phase)


def bouts_of(signal: Signal, entry: Entry) -> tuple[Bout, ...]:
    """All bouts of the recording, whichever part `entry` is. The catalogue has them, found with the other foot."""
    limits = limits_of_staff(entry)
    if limits is not None:
        return bouts_within(signal, limits)
    return entry.bouts or found_bouts(signal, entry.marks.faulty)


def rows_of(time_s: Floats, bouts: Sequence[Bout]) -> Ints:
    """Each bout's first row and end (exclusive)."""
    starts = np.searchsorted(time_s, [bout.start_s for bout in bouts])
    return np.column_stack([starts, np.append(starts[1:], len(time_s))])


def phase_in(time_s: Floats, bouts: Sequence[Bout]) -> Ints:
    phases = np.array([PHASES[bout.kind] for bout in bouts], dtype=np.int8)
    return np.repeat(phases, np.diff(rows_of(time_s, bouts)).ravel())


def with_bouts(signal: Signal, entry: Entry) -> Signal:
    """The signal with each sample's phase as its bouts have it."""
    return replace(signal, phase=phase_in(signal.time_s, bouts_of(signal, entry)))


def standing_samples(signal: Signal, entry: Entry) -> Mask:
    return phase_in(signal.time_s, bouts_of(signal, entry)) == Phase.STANDING


def in_part(phase: Ints, activity: Activity) -> Mask:
    """A walk has its own unloaded moments. A standing part keeps the seated ones, which set the foot of its scale."""
    return phase == Phase.WALKING if activity == "walking" else phase != Phase.WALKING

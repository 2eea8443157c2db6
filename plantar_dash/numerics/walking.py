"""When a foot walks, judged from the rhythm of its total load.

Each moment is judged against the few seconds round it, so a minute's walk is found as well in a day as by itself.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from plantar_dash.model.arrays import Floats, Ints, Mask, as_single, per_row
from plantar_dash.model.recording import Signal
from plantar_dash.numerics.episodes import (
    RAISED_REST,
    STEP_S,
    STRIDE_S,
    are_cut,
    joined_over_dips,
    median_of_three,
    runs,
    true_runs,
    without_stands_at_edges,
)

Span = tuple[float, float]

_LEAST_SAMPLES = 10
_SLOWEST_FRAME_S = 0.35  # Slower still, a swing can fall between two samples.
_SLOWEST_DESPIKED_FRAME_S = 0.125  # Slower still, a true swing or step may be a single sample.
_LONGEST_STRIDE_S = 3.0
_LONGEST_SWING_S = 1.5
_SHORTEST_CONTACT_S = 0.1
_SHORTEST_PAUSE_S = 1.0
_EDGE_MARGIN_S = 0.1
_MOST_STRIDES_APART = 3.5  # A missed swing costs the steps on both sides of it.


@dataclass(frozen=True, eq=False)
class TotalLoad:
    """The sum of a foot's sound sensors, without spikes, in those `rows` of its signal that have lost no value.

    `values` are the signal's own, with those of the `faulty` sensors.
    """

    values: Floats
    faulty: tuple[int, ...]
    rows: Ints
    time_s: Floats
    total: Floats
    frame_s: float

    @property
    def sensors(self) -> int:
        return self.values.shape[1] - len(set(self.faulty))

    def sound_values(self, samples: slice) -> Floats:
        return _sound_values(self.values[self.rows[samples]], self.faulty)

    def with_spikes(self) -> Floats:
        return _sums(self.values, self.faulty)[self.rows]

    def samples_in(self, seconds: float) -> int:
        return max(1, round(seconds / self.frame_s))

    def between(self, start_s: float, end_s: float) -> slice:
        return slice(*np.searchsorted(self.time_s, [start_s, end_s]))

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest load that is more than a moment's, however small its share of the recording."""
        count = len(self.total)
        lowest = min(count // 20, self.samples_in(1))
        highest = count - 1 - min(count // 20, self.samples_in(5))
        floor, top = np.partition(self.total, [lowest, highest])[[lowest, highest]]
        return float(floor), float(top)


def _sound_values(values: Floats, faulty: tuple[int, ...]) -> Floats:
    """In the precision in which a study stores them, so that a file and its stored samples give the same answer."""
    values = as_single(values)
    return np.delete(values, faulty, axis=1) if faulty else values


def _sums(values: Floats, faulty: tuple[int, ...]) -> Floats:
    return per_row(lambda block: _sound_values(block, faulty).sum(axis=1, dtype=float), values)


def total_load(signal: Signal, faulty: tuple[int, ...] = ()) -> TotalLoad:
    total = _sums(signal.values, faulty)
    rows = np.flatnonzero(~np.isnan(total))
    time_s = signal.time_s
    if len(rows) < len(total):
        time_s = time_s[rows]
        total = total[rows]
    frame_s = float(np.median(np.diff(time_s))) if len(rows) > 1 else np.inf
    if frame_s <= _SLOWEST_DESPIKED_FRAME_S:
        total = median_of_three(total)
    return TotalLoad(signal.values, faulty, rows, time_s, total, frame_s)


def _with_hysteresis(on: Mask, off: Mask) -> Mask:
    """Where neither holds the state is kept, so that noise about one level does not count as steps."""
    last_decided = np.maximum.accumulate(np.where(on | off, np.arange(len(on)), 0))
    return on[last_decided]


def _beats(load: TotalLoad) -> Ints:
    """Each brief rise from about the foot's lowest load to a good share of its highest."""
    floor, top = load.limits
    window = load.samples_in(_LONGEST_STRIDE_S) + 1
    high = maximum_filter1d(load.total, window)
    low = minimum_filter1d(load.total, window)
    swing = high - low
    varies = swing > 0.2 * np.abs(high)
    bears_weight = high - floor > (top - floor) / 3
    # Sensors that rest well above zero also drift, so their lowest load says nothing of a later swing.
    lifts = (low - floor < 0.4 * (high - floor)) | (floor > RAISED_REST * top)
    # Where nothing steps, the foot counts as down throughout, which is too long for a beat.
    is_still = ~(varies & bears_weight & lifts)
    down = _with_hysteresis(on=is_still | (load.total > low + 0.4 * swing), off=load.total < low + 0.2 * swing)
    beats = joined_over_dips(load.time_s, true_runs(down))
    lengths_s = load.time_s[beats[:, 1] - 1] - load.time_s[beats[:, 0]] + load.frame_s
    return beats[(lengths_s >= _SHORTEST_CONTACT_S) & (lengths_s <= STEP_S[1])]


def _keep_rhythm(strides_s: Floats, usual_s: float) -> bool:
    return bool(np.mean(np.abs(strides_s / usual_s - 1) < 0.25) >= 0.7)


def _is_gait(load: TotalLoad, beats: Ints) -> bool:
    """Two steps that leave the ground are enough. Sensors that rest well above zero need a gait's regular rhythm."""
    if len(beats) < (3 if are_cut(beats, len(load.total)).any() else 2):
        return False
    own = load.total[beats[0, 0] : beats[-1, 1]]
    low, high = np.percentile(own, [5, 95])
    if low < RAISED_REST * high:
        return True
    if len(beats) < 6:
        return False
    strides_s = np.diff(load.time_s[beats[:, 0]])
    stride_s = float(np.median(strides_s))
    is_sustained = np.median(np.diff(beats)) >= 2 and np.diff(beats).sum() >= 0.25 * len(own)
    # Shifting one's weight from foot to foot is slower, and a train of spikes is briefer.
    return bool(STRIDE_S[0] <= stride_s <= STRIDE_S[1] and _keep_rhythm(strides_s, stride_s) and is_sustained)


def _goes_on(load: TotalLoad, walk: Ints, beats: Ints) -> bool:
    """Whether a few beats keep a walk's rhythm just before or after it, as where one shallow swing was missed."""
    if len(beats) < 2:
        return False
    walk_s, beats_s = (load.time_s[own[:, 0]] for own in (walk, beats))
    stride_s = float(np.median(np.diff(walk_s)))
    gap_s = max(beats_s[0] - walk_s[-1], walk_s[0] - beats_s[-1])
    return bool(_keep_rhythm(np.diff(beats_s), stride_s) and gap_s < _MOST_STRIDES_APART * stride_s)


def _unsteady_times(load: TotalLoad, near: slice, beyond: slice, tolerance: float) -> Floats:
    """The times in `near` at which the sensors differ from how they are `beyond`.

    The total would not do: a heel strike may bear just what the whole foot does in standing.
    """
    steady = load.sound_values(beyond)
    if not len(steady):  # The recording breaks off there.
        return load.time_s[near]
    level = np.median(steady, axis=0)
    noise = np.median(np.abs(steady - level).sum(axis=1))
    distance = np.abs(load.sound_values(near) - level).sum(axis=1)
    return load.time_s[near][median_of_three(distance) > tolerance + 2 * noise]


def _span(load: TotalLoad, beats: Ints) -> Span:
    """A walk begins before its first whole step, with a push-off from standing, and ends with a step into standing."""
    first_s = load.time_s[beats[0, 0]]
    last_s = load.time_s[beats[-1, 1] - 1]
    reach_s = 1.5 * np.median(np.diff(load.time_s[beats[:, 0]]))
    tolerance = 0.1 * float(np.ptp(load.total[beats[0, 0] : beats[-1, 1]]))
    earliest_s = first_s - reach_s
    latest_s = last_s + reach_s
    before = _unsteady_times(
        load, load.between(earliest_s, first_s), load.between(earliest_s - 1, earliest_s), tolerance
    )
    after = _unsteady_times(load, load.between(last_s, latest_s), load.between(latest_s, latest_s + 1), tolerance)
    margin_s = max(_EDGE_MARGIN_S, 1.5 * load.frame_s)
    return float(before.min(initial=first_s) - margin_s), float(after.max(initial=last_s) + margin_s)


def _is_one_step(load: TotalLoad) -> bool:
    """As on a plate: all the load comes and goes within a stride's time."""
    low, high = np.percentile(load.total, [5, 95])
    if high - low <= 0.2 * abs(high) or load.total.min() >= 0.25 * high:
        return False
    return bool(np.ptp(load.time_s[load.total >= 0.25 * high]) < _LONGEST_STRIDE_S)


def walks(load: TotalLoad) -> list[Span]:
    """Of one foot by itself. They may overlap."""
    if len(load.total) < _LEAST_SAMPLES or load.frame_s > _SLOWEST_FRAME_S:
        return []
    if _is_one_step(load):
        return [(-np.inf, np.inf)]
    found = _walks_by_rhythm(load)
    if load.sensors == 2:  # Heel and forefoot take turns, and their sum may hardly vary.
        for values in np.hsplit(load.sound_values(slice(None)), 2):
            found += _walks_by_rhythm(total_load(Signal(load.time_s, values)))
    return found


def _walks_by_rhythm(load: TotalLoad) -> list[Span]:
    beats = without_stands_at_edges(_beats(load), len(load.total))
    swings_s = load.time_s[beats[1:, 0]] - load.time_s[beats[:-1, 1] - 1]
    chains = np.split(beats, np.flatnonzero(swings_s > _LONGEST_SWING_S) + 1)
    is_gait = [_is_gait(load, chain) for chain in chains]
    neighbours = list(pairwise(range(len(chains))))
    for walk, other in [*neighbours, *((later, earlier) for earlier, later in reversed(neighbours))]:
        if is_gait[walk] and not is_gait[other]:
            is_gait[other] = _goes_on(load, chains[walk], chains[other])
    return [_span(load, chain) for chain in compress(chains, is_gait)]


def _moves_during(load: TotalLoad, span: Span) -> bool:
    own = load.total[load.between(*span)]
    if not len(own):
        return False
    floor, top = load.limits
    low, high = np.percentile(own, [5, 95])
    return bool(high - low > max(0.1 * abs(high), 0.2 * (top - floor)))


def with_brief_pauses(time_s: Floats, active: Mask) -> Mask:
    """A gap of under a second is no bout of its own."""
    starts, ends = runs(active).T
    is_brief = time_s[ends - 1] - time_s[starts] < _SHORTEST_PAUSE_S
    return active | np.repeat(is_brief, ends - starts)


def walking_samples(load: TotalLoad, walks_of_other_foot: list[Span]) -> Mask:
    """A foot also walks while the other does, unless it lies still: the two may not have been recorded together."""
    shared = [span for span in walks_of_other_foot if _moves_during(load, span)]
    walking = np.zeros(len(load.total), dtype=bool)
    for span in [*walks(load), *shared]:
        walking[load.between(*span)] = True
    return with_brief_pauses(load.time_s, walking) if walking.any() else walking

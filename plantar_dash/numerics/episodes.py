"""When a foot stands, sits or steps, judged from its total load."""

import numpy as np

from plantar_dash.model.arrays import Floats, Ints, Mask
from plantar_dash.model.recording import Activity, Phase, Signal

CONTACT_ABOVE = 0.1
_STRIDE_S = (0.5, 3.0)
_STEP_S = (0.2, 2.0)  # A longer contact is standing still, and a shorter one a scuff.
_LONGEST_DIP_S = 0.2
_LONGEST_RELEASE_S = 90.0
_STUB_OF_LONGEST = 0.25
_LEAST_SEATED_SHARE = 0.05


def runs(values: Ints | Mask) -> Ints:
    """Start and end (exclusive) of each stretch of equal values, one row each."""
    edges = np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
    return np.column_stack([edges[:-1], edges[1:]])


def true_runs(mask: Mask) -> Ints:
    stretches = runs(mask)
    return stretches[mask[stretches[:, 0]]]


def median_of_three(values: Floats) -> Floats:
    """Each sample's median with its two neighbours, along the last axis; the ends stay."""
    before = values[..., :-2]
    here = values[..., 1:-1]
    after = values[..., 2:]
    result = values.copy()
    result[..., 1:-1] = np.clip(here, np.minimum(before, after), np.maximum(before, after))
    return result


def contacts(total: Floats) -> Mask:
    """Sensors that rest well above zero would never leave the ground, so theirs is measured from that rest."""
    low, high = np.percentile(total, [5, 95])
    if low <= CONTACT_ABOVE * high:
        return total > CONTACT_ABOVE * high
    return total > low + 2 * CONTACT_ABOVE * (high - low)


def _within(values: Floats, limits: tuple[float, float]) -> Mask:
    least, most = limits
    return (values >= least) & (values <= most)


def whole_steps(time_s: Floats, contacts: Ints) -> Ints:
    """Whole steps. With few sensors the load can dip between heel and forefoot, which does not end a step."""
    if not len(contacts):
        return contacts
    apart = time_s[contacts[1:, 0]] - time_s[contacts[:-1, 1] - 1] > _LONGEST_DIP_S
    starts = contacts[np.r_[True, apart], 0]
    ends = contacts[np.r_[apart, True], 1]
    lengths_s = time_s[ends - 1] - time_s[starts]
    uncut = (starts > 0) & (ends < len(time_s))
    return np.column_stack([starts, ends])[uncut & _within(lengths_s, _STEP_S)]


def _with_hysteresis(total: Floats, on_above: float, off_below: float) -> Mask:
    """Between the two thresholds the state is kept, so that noise about one level does not count as steps."""
    on = total > on_above
    decided = on | (total < off_below)
    last_decided = np.maximum.accumulate(np.where(decided, np.arange(len(total)), 0))
    return on[last_decided]


def _has_regular_strides(time_s: Floats, loaded: Mask) -> bool:
    starts, ends = true_runs(loaded).T
    strides_s = np.diff(time_s[starts])
    regular = _within(strides_s, _STRIDE_S)
    if regular.any():
        regular &= np.abs(strides_s / np.median(strides_s[regular]) - 1) < 0.3
    lengths = ends - starts
    share_of_load = lengths[:-1][regular].sum() / max(lengths.sum(), 1)
    share_of_time = strides_s[regular].sum() / np.ptp(time_s)
    return bool(regular.sum() >= 2 and max(share_of_load, share_of_time) >= 0.3)


def detect_activity(signal: Signal) -> Activity:
    """Walking where the file says so, or where regular strides fill 30 % of the time or of the loaded time."""
    if signal.phase is not None:
        walking = (signal.phase == Phase.WALKING).sum()
        standing = (signal.phase == Phase.STANDING).sum()
        return "walking" if walking > standing else "standing"
    total = signal.values.sum(axis=1, dtype=float)
    known = ~np.isnan(total)
    time_s = signal.time_s[known]
    total = median_of_three(total[known])
    if len(total) < 10 or np.median(np.diff(time_s)) > _STRIDE_S[0] / 2:
        return "standing"
    low, high = np.percentile(total, [5, 95])
    if high - low <= 0.2 * abs(high):
        return "standing"
    if time_s[-1] - time_s[0] < _STRIDE_S[1] and total.min() < 0.25 * high:
        return "walking"  # One step or stride, as on a plate.
    loaded = _with_hysteresis(total, on_above=low + 0.4 * (high - low), off_below=low + 0.2 * (high - low))
    return "walking" if _has_regular_strides(time_s, loaded) else "standing"


def two_level_threshold(ordered: Floats) -> float:
    """Otsu's split of sorted values: the one that leaves the least variance on its two sides."""
    below = np.arange(1, len(ordered))
    above = below[::-1]
    sums = np.cumsum(ordered - ordered.mean())[:-1]
    best = int(np.argmax(sums**2 / (below * above)))
    return float(ordered[best] + ordered[best + 1]) / 2


def _has_seated_level(low: Floats, high: Floats, sensor_floor: float) -> bool:
    """Seated feet keep some load, and uncalibrated sensors read well above zero with none."""
    if not len(low) or not len(high):
        return False
    seated = np.median(low)
    standing = np.median(high)
    scatter = np.median(np.abs(low - seated)) + np.median(np.abs(high - standing))
    above_floor = seated - sensor_floor < 0.4 * (standing - sensor_floor) and standing - seated > 8 * scatter
    return bool(seated < 0.7 * standing or above_floor)


def _brief_s(time_s: Floats) -> float:
    """A drop in load that is shorter than this does not end an episode."""
    duration_s = time_s[-1] - time_s[0]
    return min(float(np.clip(0.04 * duration_s, 20, _LONGEST_RELEASE_S)), duration_s / 5)


def in_stubs(time_s: Floats, standing: Mask) -> Mask:
    """The samples of brief stretches that are scraps beside the rest of the recording.

    Where all stretches of a posture are brief, as in repeated rising from a chair, they are the protocol and no stubs.
    """
    starts, ends = runs(standing).T
    lengths = ends - starts
    stands = standing[starts]
    longest_alike = np.where(stands, lengths[stands].max(initial=0), lengths[~stands].max(initial=0))
    is_scrap = lengths < _STUB_OF_LONGEST * longest_alike
    if (~standing).mean() < _LEAST_SEATED_SHARE:
        is_scrap |= ~stands
    is_brief = time_s[ends - 1] - time_s[starts] < _brief_s(time_s)
    return np.repeat(is_brief & is_scrap, lengths)


def _without_brief_rises(time_s: Floats, standing: Mask, shortest_s: float) -> Mask:
    starts, ends = runs(standing).T
    is_brief = time_s[ends - 1] - time_s[starts] < shortest_s
    return standing & ~np.repeat(is_brief, ends - starts)


def _without_brief_drops(time_s: Floats, standing: Mask, shortest_s: float) -> Mask:
    """A drop at either end of the recording stays, since its length is not known."""
    starts, ends = runs(standing).T
    is_brief = time_s[ends - 1] - time_s[starts] < shortest_s
    is_inside = (starts > 0) & (ends < len(time_s))
    return standing | np.repeat(is_brief & is_inside, ends - starts)


def detect_standing(time_s: Floats, traces: Floats) -> Mask:
    """`traces` is regions by samples. A recording with no seated part is one episode."""
    everything = np.ones(len(time_s), dtype=bool)
    if len(time_s) < 10:
        return everything
    total = median_of_three(traces.sum(axis=0, dtype=float))
    ordered = np.sort(total)
    # Bursts of spikes must not pass for the standing level.
    ceiling = ordered[int(0.97 * len(ordered))]
    standing = total > two_level_threshold(np.minimum(ordered, ceiling))
    thinned = traces[:, :: max(1, len(time_s) // 500)]
    unloaded = float(np.quantile(thinned, 0.01)) * len(traces)
    if not _has_seated_level(total[~standing], total[standing], unloaded):
        return everything

    brief_s = _brief_s(time_s)
    standing = _without_brief_rises(time_s, standing, shortest_s=min(3.0, brief_s))
    standing = _without_brief_drops(time_s, standing, shortest_s=brief_s)
    standing = _without_brief_rises(time_s, standing, shortest_s=brief_s / 2)
    return standing if standing.any() else everything

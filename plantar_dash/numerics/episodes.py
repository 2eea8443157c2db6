"""When a foot stands, sits or touches the ground, judged from its total load."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plantar_dash.model.arrays import Floats, Ints, Mask

CONTACT_ABOVE = 0.1
SUSTAINED_S = 10.0
STEP_S = (0.2, 2.0)  # A longer contact is standing still, and a shorter one a scuff.
RAISED_REST = 0.3  # As a share of the highest load.
STRIDE_S = (0.7, 2.2)
_LONGEST_DIP_S = 0.2
_SHORTEST_SWING_S = 0.06
_SHORTEST_WHOLE_CONTACT_S = 0.5
_EVEN_STRIDES = 3
_LONGEST_RELEASE_S = 90.0
_STUB_OF_LONGEST = 0.25
_LEAST_SEATED_SHARE = 0.05


def runs(values: Floats | Ints | Mask) -> Ints:
    """Start and end (exclusive) of each stretch of equal values, one row each."""
    edges = np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
    return np.array([edges[:-1], edges[1:]]).T


def true_runs(mask: Mask) -> Ints:
    stretches = runs(mask)
    return stretches[mask[stretches[:, 0]]]


def median_of_three(values: Floats) -> Floats:
    """Each sample's median with its two neighbours, along the last axis; the ends stay."""
    before = values[..., :-2]
    here = values[..., 1:-1]
    after = values[..., 2:]
    result = values.copy()
    inner = result[..., 1:-1]
    np.maximum(here, np.minimum(before, after), out=inner)
    np.minimum(inner, np.maximum(before, after), out=inner)
    return result


def contact_threshold(time_s: Floats, total: Floats) -> Floats:
    """For each sample. Sensors that rest above zero would never leave the ground, so theirs counts from that rest.

    A rest that is far above zero drifts, and is then taken from the stride round each sample.
    """
    low, high = np.percentile(total, [5, 95])
    if low <= CONTACT_ABOVE * high:
        return np.full(len(total), CONTACT_ABOVE * high)
    rest = np.full(len(total), low)
    if low > RAISED_REST * high and len(total) > 1:
        samples = round(STRIDE_S[1] / float(np.median(np.diff(time_s)))) + 1
        from scipy.ndimage import minimum_filter1d  # It loads slowly, and few insoles need it here.

        rest = np.maximum(low, minimum_filter1d(total, samples))
    return np.asarray(rest + 2 * CONTACT_ABOVE * (high - low))


def _are_brief_swings(time_s: Floats, contacts: Ints) -> Mask:
    """For each gap, whether it parts whole contacts that follow each other in a stride's even rhythm.

    A shuffling foot, or a sensor that is slow to recover, is unloaded no longer than in a dip.
    """
    starts_s = time_s[contacts[:, 0]]
    ends_s = time_s[contacts[:, 1] - 1]
    strides_s = np.diff(starts_s)
    gaps_s = starts_s[1:] - ends_s[:-1]
    if len(strides_s) < _EVEN_STRIDES or (gaps_s > _LONGEST_DIP_S).all():
        return np.zeros(len(strides_s), dtype=bool)
    is_stride = (ends_s - starts_s)[:-1] >= _SHORTEST_WHOLE_CONTACT_S
    is_stride &= gaps_s >= _SHORTEST_SWING_S
    is_stride &= (strides_s >= STRIDE_S[0]) & (strides_s <= STRIDE_S[1])
    in_turn = sliding_window_view(np.where(is_stride, strides_s, np.nan), _EVEN_STRIDES)
    is_even = in_turn.max(axis=1) < 1.2 * in_turn.min(axis=1)
    is_even &= sliding_window_view(gaps_s <= _LONGEST_DIP_S, _EVEN_STRIDES).mean(axis=1) > 0.5
    are_swings = np.convolve(is_even, np.ones(_EVEN_STRIDES)) > 0
    are_swings[0] |= are_swings[1] and contacts[0, 0] == 0  # The recording's edge has shortened the first.
    return are_swings


def joined_over_dips(time_s: Floats, contacts: Ints) -> Ints:
    """With few sensors the load can dip between heel and forefoot, which does not end a step."""
    if not len(contacts):
        return contacts
    apart = time_s[contacts[1:, 0]] - time_s[contacts[:-1, 1] - 1] > _LONGEST_DIP_S
    apart |= _are_brief_swings(time_s, contacts)
    starts = contacts[np.r_[True, apart], 0]
    ends = contacts[np.r_[apart, True], 1]
    return np.column_stack([starts, ends])


def are_cut(contacts: Ints, samples: int) -> Mask:
    return (contacts[:, 0] == 0) | (contacts[:, 1] == samples)


def without_stands_at_edges(contacts: Ints, samples: int) -> Ints:
    """A contact that the recording's edge has cut, and that still outlasts the whole ones, is a stand and no step."""
    cut = are_cut(contacts, samples)
    if cut.all():
        return contacts
    lengths = contacts[:, 1] - contacts[:, 0]
    return contacts[~cut | (lengths <= 1.3 * np.median(lengths[~cut]) + 1)]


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


def in_stubs(time_s: Floats, standing: Mask, stretches: Ints) -> Mask:
    """The samples of brief stretches that are scraps beside the rest of the recording.

    Where all stretches of a posture are brief, as in repeated rising from a chair, they are the protocol and no stubs.
    """
    starts, ends = stretches.T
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


def without_brief_changes(time_s: Floats, standing: Mask) -> Mask:
    brief_s = _brief_s(time_s)
    standing = _without_brief_rises(time_s, standing, shortest_s=min(3.0, brief_s))
    return _without_brief_drops(time_s, standing, shortest_s=brief_s)


def _highest_sustained(total: Floats, samples: int) -> float:
    samples = min(samples, len(total))
    blocks = total[: len(total) // samples * samples].reshape(-1, samples)
    return float(np.median(blocks, axis=1).max())


def upper_level(total: Floats, sustained_samples: int, unloaded: float) -> Mask | None:
    """The samples of the higher of two levels of load, or None where there is only one."""
    if len(total) < 10:
        return None
    ordered = np.sort(total)
    # Bursts of spikes must not pass for the standing level, but a few minutes' standing in a seated day is one.
    ceiling = ordered[int(0.97 * len(ordered))]
    sustained = _highest_sustained(total, max(sustained_samples, 10))
    if sustained - unloaded > 3 * (ceiling - unloaded):
        ceiling = sustained
    upper = total > two_level_threshold(np.minimum(ordered, ceiling))
    return upper if _has_seated_level(total[~upper], total[upper], unloaded) else None


def some_of(samples: int) -> slice:
    """Enough to show what the sensors read with no load."""
    return slice(None, None, max(1, samples // 500))


def detect_standing(time_s: Floats, traces: Floats) -> Mask:
    """`traces` is sensors, or regions, by samples. A recording with no seated part is one episode."""
    return standing_by_total(time_s, traces.sum(axis=0, dtype=float), traces[:, some_of(len(time_s))])


def standing_by_total(time_s: Floats, total: Floats, thinned: Floats) -> Mask:
    """As `detect_standing`, from the sum of the traces and `some_of` their samples."""
    everything = np.ones(len(time_s), dtype=bool)
    if len(time_s) < 10 or not len(thinned):
        return everything
    total = median_of_three(total)
    unloaded = float(np.quantile(thinned, 0.01)) * len(thinned)
    sustained_samples = round(SUSTAINED_S / float(np.median(np.diff(time_s))))
    standing = upper_level(total, sustained_samples, unloaded)
    if standing is None:
        return everything
    standing = without_brief_changes(time_s, standing)
    standing = _without_brief_rises(time_s, standing, shortest_s=_brief_s(time_s) / 2)
    return standing if standing.any() else everything

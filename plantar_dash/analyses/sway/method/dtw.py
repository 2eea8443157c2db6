"""Dynamic time warping with dtwclust's defaults: L1 cost, diagonal steps counted twice, no window.

Slots are arrays of slots x samples x variables, without NaN. All distances are in double precision.
"""

from typing import NamedTuple

import numpy as np

from plantar_dash.analyses.sway.method.lanes import LANES, equal_bits, kernel, least, load, spread, store
from plantar_dash.analyses.sway.method.threads import Check, ReportShare, carry_on, run_each
from plantar_dash.model.arrays import Floats, Ints

# One call of a kernel cannot be cancelled, and works on a copy of its slots.
TERMS_PER_CALL = 200_000_000
SLOTS_PER_CALL = 128
_CACHE_LINE_BYTES = 64


class Buffers(NamedTuple):
    """The arrays that `align` works in, for one pair of slots in each lane."""

    first: Floats
    second: Floats
    row: Floats
    steps: Ints
    paths: Ints


def lane_buffer(*shape: int) -> Floats:
    """Zeros of `shape` x LANES that start on a cache line, so that no load straddles two."""
    size = int(np.prod(shape)) * LANES
    spare = np.zeros(size + 8)
    first = -spare.ctypes.data % _CACHE_LINE_BYTES // spare.itemsize
    return spare[first : first + size].reshape(*shape, LANES)


@kernel
def _last_row(slot: Floats, block: Floats, row: Floats) -> None:
    """Warp one slot against a block of 16. Four rows of the table share each load from the block."""
    samples, variables = slot.shape
    zero = spread(0.0)
    far = spread(np.inf)
    # The first cell counts once, though it is entered by a diagonal step.
    corner = zero
    for v in range(variables):
        corner = corner - abs(spread(slot[0, v]) - load(block, v))
    for j in range(len(block)):
        store(row, j, far)
    for i in range(0, samples, 4):
        # Rows beyond the table's end repeat its last, and are passed over below.
        i1 = min(i + 1, samples - 1)
        i2 = min(i + 2, samples - 1)
        i3 = min(i + 3, samples - 1)
        diagonal = corner
        corner = far
        left0 = left1 = left2 = left3 = far
        for j in range(len(block)):
            # For each of the four rows, c is the cell's own cost and g the least cost of a path to it.
            c0 = c1 = c2 = c3 = zero
            for v in range(variables):
                other = load(block, j * variables + v)
                c0 = c0 + abs(spread(slot[i, v]) - other)
                c1 = c1 + abs(spread(slot[i1, v]) - other)
                c2 = c2 + abs(spread(slot[i2, v]) - other)
                c3 = c3 + abs(spread(slot[i3, v]) - other)
            up = load(row, j)
            g0 = least(diagonal + (c0 + c0), least(left0, up) + c0)
            g1 = least(left0 + (c1 + c1), least(left1, g0) + c1) if i1 > i else g0
            g2 = least(left1 + (c2 + c2), least(left2, g1) + c2) if i2 > i1 else g1
            g3 = least(left2 + (c3 + c3), least(left3, g2) + c3) if i3 > i2 else g2
            store(row, j, g3)
            diagonal = up
            left0 = g0
            left1 = g1
            left2 = g2
            left3 = g3


@kernel
def _all_pairs(first: Floats, second: Floats, block: Floats, row: Floats, out: Floats) -> None:
    for start in range(0, len(second), LANES):
        used = min(LANES, len(second) - start)
        for j in range(second.shape[1]):
            for v in range(second.shape[2]):
                for lane in range(used):
                    block[j, v, lane] = second[start + lane, j, v]
        for index in range(len(first)):
            _last_row(first[index], block, row)
            for lane in range(used):
                out[index, start + lane] = row[-1, lane]


def _idle_lanes(slots: int) -> int:
    return -slots % LANES


def distances(first: Floats, second: Floats, check: Check = carry_on) -> Floats:
    """From each slot of `first` (rows) to each of `second` (columns), on one thread."""
    if first.shape[2] != second.shape[2]:
        raise ValueError("Slots with different variables cannot be compared.")
    # Whichever side leaves fewer lanes idle goes in the lanes.
    if _idle_lanes(len(first)) * len(second) < _idle_lanes(len(second)) * len(first):
        return distances(second, first, check).T
    pairs = TERMS_PER_CALL // (first.shape[1] * second.shape[1] * first.shape[2])
    height = max(1, min(pairs // LANES, len(first), SLOTS_PER_CALL))
    width = max(LANES, min(pairs // height, SLOTS_PER_CALL) // LANES * LANES)
    block = lane_buffer(*second.shape[1:])
    row = lane_buffer(second.shape[1])
    out = np.empty((len(first), len(second)))
    for left in range(0, len(second), width):
        columns = np.array(second[left : left + width], dtype=float, order="C")
        for top in range(0, len(first), height):
            check()
            rows = np.array(first[top : top + height], dtype=float, order="C")
            tile = np.empty((len(rows), len(columns)))
            _all_pairs(rows, columns, block, row, tile)
            out[top : top + height, left : left + width] = tile
    return out


def distance_matrix(slots: Floats, progress: ReportShare | None = None, threads: int | None = None) -> Floats:
    matrix = np.empty((len(slots), len(slots)))

    def fill_strip(end: int, check: Check) -> None:
        strip = slice(max(0, end - LANES), end)
        for top in range(0, end, SLOTS_PER_CALL):
            rows = slice(top, min(top + SLOTS_PER_CALL, end))
            tile = distances(slots[rows], slots[strip], check)
            matrix[rows, strip] = tile
            matrix[strip, rows] = tile.T

    # Longest strips first, so that the threads finish together.
    ends = range(len(slots), 0, -LANES)
    run_each(fill_strip, ends, progress, threads=threads, weights=ends)
    return matrix


@kernel
def _choose_steps(first: Floats, second: Floats, row: Floats, steps: Ints) -> None:
    """Warp 16 pairs. A lane's two bits in `steps` say whether the diagonal and the left step are cheapest."""
    variables = first.shape[1]
    far = spread(np.inf)
    corner = spread(0.0)
    for v in range(variables):
        corner = corner - abs(load(first, v) - load(second, v))
    for j in range(len(second)):
        store(row, j, far)
    for i in range(len(first)):
        diagonal = corner
        left = corner = far
        leading = load(first, i * variables)
        for j in range(len(second)):
            cost = abs(leading - load(second, j * variables))
            for v in range(1, variables):
                cost = cost + abs(load(first, i * variables + v) - load(second, j * variables + v))
            up = load(row, j)
            by_diagonal = diagonal + (cost + cost)
            by_left = left + cost
            cheapest = least(least(by_diagonal, up + cost), by_left)
            store(row, j, cheapest)
            steps[i, j, 0] = equal_bits(cheapest, by_diagonal)
            steps[i, j, 1] = equal_bits(cheapest, by_left)
            diagonal = up
            left = cheapest


@kernel
def _trace_back(steps: Ints, paths: Ints) -> None:
    """Fill steps x lanes x (i, j) from the last cell. A path stays at (0, 0) once it is there."""
    for lane in range(LANES):
        paths[0, lane, 0] = steps.shape[0] - 1
        paths[0, lane, 1] = steps.shape[1] - 1
    for t in range(1, len(paths)):
        for lane in range(LANES):
            i = paths[t - 1, lane, 0]
            j = paths[t - 1, lane, 1]
            diagonal = (steps[i, j, 0] >> lane) & 1
            left = (steps[i, j, 1] >> lane) & 1
            # Arithmetic on bits, since a processor cannot predict these steps as branches.
            paths[t, lane, 0] = i - ((diagonal | (1 - left)) & (i > 0))
            paths[t, lane, 1] = j - ((diagonal | left) & (j > 0))


@kernel
def align(buffers: Buffers) -> None:
    """Warp `first` against `second`. The distances end in the last cell of `row`, and the paths in `paths`."""
    _choose_steps(buffers.first, buffers.second, buffers.row, buffers.steps)
    _trace_back(buffers.steps, buffers.paths)


def alignment_buffers(first_samples: int, second_samples: int, variables: int) -> Buffers:
    return Buffers(
        first=lane_buffer(first_samples, variables),
        second=lane_buffer(second_samples, variables),
        row=lane_buffer(second_samples),
        steps=np.empty((first_samples, second_samples, 2), np.uint16),
        paths=np.empty((first_samples + second_samples - 1, LANES, 2), np.uint32),
    )


def warping_path(a: Floats, b: Floats) -> tuple[float, Ints]:
    """The distance between two slots, and the matched samples as rows of (index in a, index in b)."""
    buffers = alignment_buffers(len(a), len(b), variables=a.shape[1])
    buffers.first[..., 0] = a
    buffers.second[..., 0] = b
    align(buffers)
    backwards = buffers.paths[:, 0].astype(int)
    steps_to_origin = backwards.any(axis=1).sum()
    return float(buffers.row[-1, 0]), backwards[steps_to_origin::-1]

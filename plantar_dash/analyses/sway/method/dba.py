"""DTW barycentre averaging (Petitjean et al. 2011), with a separate warping path for each variable."""

import numpy as np

from plantar_dash.analyses.sway.method.dtw import TERMS_PER_CALL, Buffers, align, alignment_buffers
from plantar_dash.analyses.sway.method.lanes import LANES, kernel
from plantar_dash.analyses.sway.method.threads import Check, carry_on
from plantar_dash.model.arrays import Floats, Ints

ROUNDS = 20
TOLERANCE_SD = 1e-4


@kernel
def _add_matches(curves: Floats, owners: Ints, centre: Floats, sums: Floats, counts: Floats, buffers: Buffers) -> None:
    """Align each curve to the row of `centre` that owns it, and add its values to the samples they match."""
    for start in range(0, len(curves), LANES):
        used = min(LANES, len(curves) - start)
        for lane in range(used):
            for i in range(curves.shape[1]):
                buffers.first[i, 0, lane] = curves[start + lane, i]
            for j in range(centre.shape[1]):
                buffers.second[j, 0, lane] = centre[owners[start + lane], j]
        align(buffers)
        for lane in range(used):
            owner = owners[start + lane]
            for t in range(len(buffers.paths)):
                i = buffers.paths[t, lane, 0]
                j = buffers.paths[t, lane, 1]
                sums[owner, j] += buffers.first[i, 0, lane]
                counts[owner, j] += 1
                if i + j == 0:
                    break


def average(
    members: Floats, start: Floats, rounds: int = ROUNDS, tolerance_sd: float = TOLERANCE_SD, check: Check = carry_on
) -> Floats:
    """Refine `start` (samples x variables) towards the members' average shape.

    A variable is finished once no sample moves by more than `tolerance_sd` of its standard deviation.
    """
    count, samples, variables = members.shape
    if start.shape[1] != variables:
        raise ValueError("The start and the members have different variables.")
    by_variable = np.array(members.transpose(2, 0, 1), dtype=float, order="C")
    centre = np.array(start.T, dtype=float, order="C")
    tolerance = tolerance_sd * by_variable.std(axis=(1, 2))
    buffers = alignment_buffers(samples, len(start), variables=1)
    per_call = LANES * max(1, TERMS_PER_CALL // (LANES * samples * len(start)))
    moving = np.arange(variables)
    for _ in range(rounds):
        curves = by_variable[moving].reshape(-1, samples)
        owners = np.repeat(moving, count)
        sums = np.zeros_like(centre)
        counts = np.zeros_like(centre)
        for at in range(0, len(curves), per_call):
            check()
            batch = slice(at, at + per_call)
            _add_matches(curves[batch], owners[batch], centre, sums, counts, buffers)
        previous = centre[moving]
        centre[moving] = sums[moving] / counts[moving]
        largest_move = np.abs(centre[moving] - previous).max(axis=1)
        moving = moving[largest_move > tolerance[moving]]
        if not len(moving):
            break
    return centre.T

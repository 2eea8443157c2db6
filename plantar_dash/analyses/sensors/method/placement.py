"""Where every sensor of a recording lies on the foot."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from plantar_dash.model.arrays import Floats, Ints
from plantar_dash.model.layouts import STANDARD, WIDTH, Layout, Matrix
from plantar_dash.model.recording import Side, Signal
from plantar_dash.numerics.footprints import footprint


@dataclass(frozen=True, eq=False)
class SensorPlacement:
    """`positions` has each channel's (across, along). Those of a matrix are relative to the footprint on it."""

    positions: Floats
    side: Side | None
    matrix: Matrix | None

    def standard_eight(self, candidates: Ints) -> list[int]:
        """For each standard position a different one of the candidates, as near as can be, by its place among them."""

        offsets = (np.array(STANDARD.positions)[:, None] - self.positions[candidates]) * [WIDTH, 1]
        return linear_sum_assignment(np.sum(offsets**2, axis=2))[1].tolist()


def place(signal: Signal, layout: Layout, side: Side | None, turn_deg: float = 0.0) -> SensorPlacement:
    if layout.matrix is None:
        return SensorPlacement(np.array(layout.positions), side, None)
    foot = footprint(signal, layout, turn_deg)
    side = side or foot.side
    lateral = foot.x if side == "right" else -foot.x
    return SensorPlacement(np.column_stack([0.5 + lateral / WIDTH, foot.y]).round(4), side, layout.matrix)

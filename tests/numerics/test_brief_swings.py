"""Steps where the foot is hardly unloaded, or its sensors drift."""

import numpy as np
import pytest

from plantar_dash.model.recording import Signal
from plantar_dash.numerics.bouts import found_bouts
from plantar_dash.numerics.steps import steps_in
from plantar_dash.numerics.walking import total_load

TIME_S = np.arange(0, 24, 0.02)


def steps_of(total):
    signal = Signal(TIME_S, np.outer(total, [0.2, 0.3, 0.5]))
    return steps_in(total_load(signal), found_bouts(signal)).whole


def arch(start_s, end_s, stride_s):
    phase = (TIME_S % stride_s - start_s) / (end_s - start_s)
    return np.where((phase > 0) & (phase < 1), np.abs(np.sin(np.pi * phase)) ** 0.5, 0)


@pytest.mark.parametrize("swing_s", [0.08, 0.14, 0.2, 0.4])
def test_each_stride_is_a_step_however_brief_its_swing(swing_s):
    assert len(steps_of(600 * arch(swing_s / 2, 1.2 - swing_s / 2, stride_s=1.2))) == 20


@pytest.mark.parametrize("stride_s", [1.2, 2.0])
def test_a_dip_between_heel_and_forefoot_parts_no_step(stride_s):
    heel = arch(0.1 * stride_s, 0.4 * stride_s, stride_s)
    forefoot = arch(0.4 * stride_s + 0.1, 0.8 * stride_s, stride_s)
    assert len(steps_of(600 * (heel + forefoot))) == 24 / stride_s


def test_sensors_may_drift_by_more_than_a_stride_moves_them():
    drift = 100 + 70 * np.minimum(TIME_S / 12, 1)
    assert len(steps_of(drift + 55 * arch(0.2, 1.0, stride_s=1.2))) == pytest.approx(20, abs=1)
    assert steps_of(drift + np.random.default_rng(0).normal(0, 5, len(TIME_S))) == ()

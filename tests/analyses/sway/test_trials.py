import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal, stats

from plantar_dash.analyses.sway.method.measures import ellipse_cm, sway_measures
from plantar_dash.analyses.sway.method.slots import cut, slot_features
from plantar_dash.model.recording import SwayTrial
from plantar_dash.model.sway import FORCE_PLATE, MARKERS, marker_layout
from plantar_dash.numerics.standing.trial import trial_of
from tests.readers.standing import TIME_S, body_mm


def circling(time_s):
    return np.column_stack([np.sin(2 * np.pi * 0.4 * time_s), np.cos(2 * np.pi * 0.4 * time_s)])


def test_markers_are_centred_on_the_ankles_and_scaled_by_the_body():
    trial = trial_of(SwayTrial(TIME_S, body_mm().reshape(100, -1) / 10), marker_layout(MARKERS))
    assert (trial.unit, trial.path_of, trial.variables[:2]) == ("body lengths", "mid-hip", ("Mid-hip ML", "Mid-hip AP"))
    means = dict(zip(trial.variables, trial.series.mean(axis=0), strict=True))
    assert [means["Left shoulder ML"], means["Left shoulder vertical"]] == pytest.approx([-10 / 130, 1])
    assert np.ptp(trial.path_cm, axis=0) == pytest.approx([0.4, 1])


@given(st.integers(50, 900), st.integers(0, 99))
def test_measures_equal_scipys(n, seed):
    path = np.random.default_rng(seed).normal(size=(n, 2)).cumsum(axis=0)
    trial = trial_of(SwayTrial(np.arange(n) / 40, path), FORCE_PLATE)
    hz, power = signal.welch(path.T, 40, nperseg=n // 2, noverlap=n // 4)
    frequency = np.average(np.trapezoid(hz * power, hz) / np.trapezoid(power, hz), weights=power.sum(axis=1))
    k = stats.f.ppf(0.95, 2, n - 2) * 2 * (n - 1) * (n + 1) / (n * (n - 2))
    found, (x, y) = sway_measures(trial), ellipse_cm(trial).T
    assert found.mean_frequency_hz == pytest.approx(frequency)
    assert found.area_cm2 == pytest.approx(np.pi * k * np.linalg.det(np.cov(path.T)) ** 0.5)
    assert abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(found.area_cm2, rel=0.002)


@pytest.mark.parametrize("rate_hz", [20, 60, 100, 150])
def test_slots_keep_the_sway_and_lose_the_hum(rate_hz):
    time_s = np.arange(60 * rate_hz) / rate_hz
    hum = 0.1 * np.sin(2 * np.pi * 0.45 * rate_hz * time_s)[:, None] * (rate_hz > 24)
    trial = trial_of(SwayTrial(time_s.round(3), circling(time_s) + hum + 7), FORCE_PLATE)
    slots = cut(trial, 5, 30)
    assert (trial.rate_hz, slots.values.shape, slots.dropped) == (rate_hz, (12, 150, 2), 0)
    np.testing.assert_allclose(slots.values[3], circling(15 + np.arange(150) / 30), atol=0.003)
    assert slot_features(slots.values, 30)[3, 0] == pytest.approx([2, 0.5**0.5, 0.4], abs=0.005)
    assert cut(trial, 61, 30).values.shape == (0, 1830, 2)


def test_short_gaps_are_bridged_and_slots_with_long_ones_dropped():
    time_s = np.arange(3000) / 100
    path = circling(time_s)
    path[100:110] = np.nan
    kept = (time_s < 12) | (time_s > 14)
    trial = trial_of(SwayTrial(time_s[kept], path[kept]), FORCE_PLATE)
    slots = cut(trial, 5, 30)
    assert (slots.starts_s.tolist(), slots.dropped) == ([0, 5, 15, 20, 25], 1)
    assert np.isfinite(slots.values).all()
    assert ["bridged" in trial.notes[0], "dropped" in trial.notes[1]] == [True, True]
    assert sway_measures(trial).velocity_cm_s == pytest.approx(2 * np.pi * 0.4, rel=0.002)


def test_uneven_times_are_resampled():
    time_s = np.r_[0, np.random.default_rng(0).uniform(0.004, 0.03, 1500).cumsum()]
    slots = cut(trial_of(SwayTrial(time_s, circling(time_s)), FORCE_PLATE), 5, 30)
    np.testing.assert_allclose(slots.values[2], circling(10 + np.arange(150) / 30), atol=0.04)

"""A long recording is worked through in blocks of rows, which must not show in any result."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from plantar_dash.analyses.gait.method.steps import walk
from plantar_dash.analyses.measures.method import spikes
from plantar_dash.analyses.measures.method.frames import Frames, frames_of_steps
from plantar_dash.analyses.profiles.method.features import foot_features
from plantar_dash.analyses.sensors.method.moments import halves
from plantar_dash.model import arrays
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Marks
from plantar_dash.model.samples import Signal, digest_of
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.presets import Preprocessing


def long_walk():
    share = (np.arange(1000)[:, None] + 30) % 100 / 60
    along = np.array([0.9, 0.75, 0.75, 0.72, 0.7, 0.68, 0.4, 0.1])
    values = 250 * np.sin(np.pi * share.clip(max=1)) * np.exp(-(((along - share) / 0.25) ** 2))
    return STANDARD, Signal(np.arange(1000) / 100, values + np.random.default_rng(0).uniform(0, 5, values.shape))


@pytest.fixture
def frames():
    random = np.random.default_rng(0)
    values = np.tile(100 * np.sin(np.linspace(0, np.pi, 60)), 5)[:, None] * random.uniform(0.9, 1.1, (300, 4))
    values[[20, 99, 100, 209], [0, 1, 1, 3]] = 2000
    return Frames(values, np.arange(300) / 100, np.arange(0, 300, 60), 0.01, np.zeros(4, dtype=bool))


@pytest.mark.parametrize("remove", [spikes.remove_standing_spikes, lambda one: spikes.remove_walking_spikes(one, None)])
def test_spikes_at_the_edges_of_blocks(frames, monkeypatch, remove):
    in_blocks = replace(frames, values=frames.values.copy())
    assert remove(frames) == 4
    monkeypatch.setattr(arrays, "VALUES_AT_ONCE", 40)
    assert remove(in_blocks) == 4
    assert np.array_equal(in_blocks.values, frames.values)
    assert frames.values.max() < 111


def test_steps_that_span_blocks(frames, monkeypatch):
    digest = digest_of(frames.values)
    monkeypatch.setattr(arrays, "VALUES_AT_ONCE", 28)
    assert np.array_equal(frames.highest_of(np.sqrt), np.sqrt(frames.values.reshape(5, 60, 4).max(axis=1)))
    assert digest_of(frames.values) == digest


def test_steps_are_gathered_in_the_signals_own_memory(frames, monkeypatch):
    signal = Signal(frames.time_s, np.asfortranarray(frames.values, dtype=np.float32))
    signal.values[[10, 70], [0, 2]] = np.nan
    spans = np.array([[10, 50], [65, 115], [190, 290]])
    expected = frames_of_steps(signal, spans, [3])
    monkeypatch.setattr(arrays, "VALUES_AT_ONCE", 28)
    gathered = frames_of_steps(signal, spans, [3], overwrite=True)
    assert np.shares_memory(gathered.values, signal.values)
    assert np.array_equal(gathered.values, expected.values)


def test_a_long_walk_has_the_same_steps_for_gait(monkeypatch):
    layout, signal = long_walk()
    whole = walk(signal, layout, "left", Marks(faulty=(2,)))
    monkeypatch.setattr(arrays, "VALUES_AT_ONCE", 500)
    in_blocks = walk(signal, layout, "left", Marks(faulty=(2,)))
    assert len(whole.steps.features) > 5
    assert np.array_equal(in_blocks.steps.features, whole.steps.features)


def test_the_halves_for_choosing_sensors_bridge_gaps_across_blocks(monkeypatch):
    _, signal = long_walk()
    signal.values[40:130, 1] = signal.values[:7, 4] = signal.values[:, 5] = signal.values[[20, 900]] = np.nan
    monkeypatch.setattr(arrays, "VALUES_AT_ONCE", 500)
    early, _ = halves(signal)
    rows = np.delete(np.arange(500), 20)
    table = pd.DataFrame(signal.values[rows], index=signal.time_s[rows])
    filled = table.interpolate("index", limit_direction="both").fillna(0)
    assert early.lost_shares == pytest.approx(table.isna().mean().to_numpy())
    assert early.moments().scatter == pytest.approx(filled.cov().to_numpy() * 498)


@pytest.mark.parametrize("activity", ["walking", "standing"])
def test_stages_in_single_precision_give_the_same_features(monkeypatch, activity):
    layout, signal = long_walk()
    if activity == "standing":
        signal = replace(signal, values=signal.values.cumsum(axis=0) / 1000 + 50)
    double = foot_features(preprocess(signal, layout, activity, Preprocessing()))
    monkeypatch.setattr("plantar_dash.numerics.preprocess._MOST_IN_DOUBLE_PRECISION", 100)
    monkeypatch.setattr(arrays, "VALUES_AT_ONCE", 500)
    foot = preprocess(signal, layout, activity, Preprocessing())
    assert foot.smoothed.dtype == np.float32
    single = foot_features(foot)
    for name in ("mean_rpp", "slopes", "correlations", "rpp_quantiles"):
        assert getattr(single, name) == pytest.approx(getattr(double, name), abs=2e-4)

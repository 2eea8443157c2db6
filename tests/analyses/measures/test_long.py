"""A long recording is worked through in blocks of rows, which must not show in any result."""

from dataclasses import replace

import numpy as np
import pytest

from plantar_dash.analyses.measures.method import spikes
from plantar_dash.analyses.measures.method.frames import Frames, frames_of_steps
from plantar_dash.model import arrays
from plantar_dash.model.samples import Signal, digest_of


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
    monkeypatch.setattr("plantar_dash.analyses.measures.method.frames.VALUES_AT_ONCE", 28)
    gathered = frames_of_steps(signal, spans, [3], overwrite=True)
    assert np.shares_memory(gathered.values, signal.values)
    assert np.array_equal(gathered.values, expected.values)

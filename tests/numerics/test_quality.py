import numpy as np
import pytest

from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Label, Recording, Signal
from plantar_dash.pipeline.describing import describe
from plantar_dash.study import recordings
from tests.builders import standing_foot


@pytest.fixture
def pressures():
    return standing_foot(np.random.default_rng(0), np.linspace(50, 120, 8))[0].round(1)


def quality(pressures, time_s=None, phase=None):
    signal = Signal(np.arange(len(pressures), dtype=float) if time_s is None else time_s, pressures, phase)
    return describe(Recording(Label("P1"), STANDARD, "kPa", signal), "")[0][0].quality


def found(pressures, time_s=None):
    result = quality(pressures, time_s)
    assert result.unusable is None  # Flagged feet are kept: they may be the sickest.
    return [(flag.kind, flag.regions) for flag in result.flags]


def test_sound_recordings_are_not_flagged(pressures, demo, gaitpdb_study):
    assert found(pressures) == found((pressures / 2.5).round() * 2.5) == []
    assert not any(entry.quality.flags for entry in recordings.entries(demo))
    assert sum(bool(entry.quality.flags) for entry in recordings.entries(gaitpdb_study)) <= 5


def test_a_region_with_no_load(pressures):
    pressures[:, 6] = 0
    assert found(pressures) == [("zero", ("Lateral",))]


def test_a_stuck_sensor_and_when(pressures):
    pressures[2000:4000, 2] = 61.3
    assert found(pressures) == [("stuck", ("MTB-2",))]
    assert quality(pressures).flags[0].spans_s == ((2000, 3999),)


def test_a_saturated_sensor(pressures):
    pressures[:, 7] = np.minimum(pressures[:, 7], 128)
    assert found(pressures) == [("saturated", ("Calcaneus",))]


def test_gaps_and_lost_samples(pressures):
    pressures[100:110, 3] = np.nan
    assert found(pressures, np.arange(5700.0) + 40 * (np.arange(5700) > 900)) == [("gap", ()), ("lost samples", ())]


def test_too_short(pressures):
    assert found(pressures[:30]) == [("short", ())]


def test_only_what_cannot_be_analysed_is_unusable(pressures):
    assert quality(pressures, phase=np.zeros(5700, dtype=int)).unusable == "There is no standing episode."

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.nonparametric.smoothers_lowess import lowess as reference_lowess

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import Phase, Signal
from plantar_dash.numerics.lowess import lowess
from plantar_dash.numerics.parts import detect_activity
from plantar_dash.readers import read_file
from tests.builders import features, prepared, standing_foot

HOT_SPOT_KPA = np.array([50, 50, 50, 200, 50, 50, 50, 50.0])


@given(st.integers(0, 999), st.integers(40, 300), st.floats(0.2, 0.9))
def test_lowess_without_interpolation_is_statsmodels(seed, samples, span):
    random = np.random.default_rng(seed)
    x = np.cumsum(random.uniform(0.2, 2, samples))
    y = np.sin(x / 20) + 0.2 * random.standard_t(3, samples)
    ours = lowess(x, y[None], int(span * samples + 1e-10), stride=1)[0]
    assert ours == pytest.approx(reference_lowess(y, x, frac=span, return_sorted=False), abs=1e-6)


def test_a_sensor_that_mostly_rests_is_fitted_closely_and_within_what_it_measured(real_data):
    path, left_its_range = real_data / "insole" / "loadsol" / "poids_par_zone.txt", False
    for recording in read_file(path.name, path.read_bytes())[1].recordings:
        whole = ~np.isnan(recording.signal.values).any(axis=1)
        x, ys = recording.signal.time_s[whole], recording.signal.values[whole].T.astype(float)
        for y, ours in zip(ys, lowess(x, ys, len(x) // 20), strict=True):
            reference = reference_lowess(y, x, frac=0.05, return_sorted=False)
            left_its_range |= reference.min() < y.min() - np.ptp(y) / 2
            assert y.min() <= ours.min() <= ours.max() <= y.max()
            assert ours.mean() == pytest.approx(reference.clip(y.min(), y.max()).mean(), abs=0.01 * np.ptp(y))
    assert left_its_range


def gap_to_exact_lowess(preset, seed):
    pressures, _ = standing_foot(np.random.default_rng(seed), np.linspace(40, 110, 8), release_share=0.1)
    foot = prepared(pressures, preset)
    edges = np.flatnonzero(np.diff(foot.loaded)) + 1 if preset == "standard" else []
    parts = np.split(np.arange(5700), edges)
    exact = np.array(
        [
            np.concatenate(
                [reference_lowess(y[p], foot.time_s[p], min(1, 285 / len(p)), return_sorted=False) for p in parts]
            )
            for y in foot.cleaned
        ]
    )
    exact_rpp = (exact - exact.min()) / np.ptp(exact)
    return np.abs((foot.rpp - exact_rpp)[:, foot.used].mean(axis=1)).max()


@pytest.mark.parametrize("preset", ["standard", "published"])
def test_interpolated_lowess_keeps_mean_rpp_within_0_005_of_the_exact_fit(preset):
    assert gap_to_exact_lowess(preset, 1) < 0.005


@pytest.mark.parametrize("seated_share", [0.25, 0.4, 0.55, 0.7])
@pytest.mark.parametrize("seed", range(3))
def test_default_keeps_a_hot_spot_at_four_times_the_rest(seated_share, seed):
    pressures, standing = standing_foot(np.random.default_rng(seed), HOT_SPOT_KPA, seated_share, release_share=0.08)
    least = 0.12 * HOT_SPOT_KPA.min()
    assert features(pressures).mean_rpp == pytest.approx((HOT_SPOT_KPA - least) / (200 - least), abs=0.07)
    assert (prepared(pressures).loaded != standing).sum() <= 6


def test_published_preset_loses_that_hot_spot_and_says_how_much():
    foot = features(standing_foot(np.random.default_rng(0), HOT_SPOT_KPA, 0.55)[0], "published")
    assert foot.mean_rpp[3] < 0.6
    assert foot.load_lost_share[3] > 0.5


def test_raw_rpp_by_hand():
    pressures = np.tile([[10.0], [20.0], [30.0]], 8)
    pressures[:, 7] = [10, 10, 110]
    assert features(pressures, "raw").mean_rpp == pytest.approx([0.1] * 7 + [1 / 3])


def test_fence_replaces_by_the_median_of_that_sensor_in_that_episode():
    column = np.array([10, 11, 12, 13, 90, 1, 2, 3, 4, 12.0])
    phase = np.array([Phase.STANDING] * 5 + [Phase.SITTING] * 5)
    foot = prepared(np.tile(column[:, None], 8), phase=phase, span=0)
    assert foot.cleaned[0].tolist() == [10, 11, 12, 13, 12, 1, 2, 3, 4, 3]
    assert foot.used.tolist() == [True] * 5 + [False] * 5


@pytest.mark.parametrize(("seated_load", "offset"), [(0.0, 0), (0.55, 0), (0.1, 600)])
def test_episodes_are_found_whatever_the_seated_level(seated_load, offset):
    pressures, _ = standing_foot(
        np.random.default_rng(2), np.full(8, 80.0), seated_load=seated_load, release_share=0.15
    )
    assert len(prepared(pressures + offset).episodes) == 6


def test_a_recording_with_no_seated_part_is_one_episode():
    pressures = np.random.default_rng(0).normal(80, 4, (1200, 8)) * np.linspace(0.85, 1.15, 1200)[:, None]
    assert prepared(pressures).episodes.tolist() == [[0, 1200]]
    pressures[300:325] = pressures[700:712] = 1
    assert prepared(pressures).episodes.tolist() == [[0, 1200]]


def test_a_region_with_no_load_is_analysed():
    pressures, _ = standing_foot(np.random.default_rng(0), np.full(8, 80.0))
    pressures[:, 6] = 0
    foot = features(pressures)
    assert foot.mean_rpp[6] == 0
    assert np.isfinite(foot.slopes).all()
    assert (foot.correlations == 0).sum() == 7


def test_lost_samples_are_left_out_and_never_count_as_zero():
    pressures = np.tile([[10.0], [20.0], [np.nan], [30.0]], 8)
    assert features(pressures, "raw").mean_rpp == pytest.approx([0.5] * 8)


def test_a_recording_that_is_only_seated_is_refused():
    with pytest.raises(Refused, match="no standing episode"):
        prepared(np.random.default_rng(0).random((20, 8)), phase=np.zeros(20, dtype=int))


def steps(seconds=20, rate_hz=100):
    cycle = np.arange(seconds * rate_hz) / rate_hz / 1.1 % 1
    return np.outer(np.where(cycle < 0.6, np.sin(np.pi * cycle / 0.6), 0), np.linspace(100, 300, 8))


def test_walking_loses_isolated_spikes_and_nothing_else():
    pressures = steps()
    pressures[530, 2] += 900
    foot = prepared(pressures, activity="walking", rate_hz=100)
    assert np.argwhere(foot.replaced).tolist() == [[2, 530]]
    assert np.array_equal(foot.smoothed, foot.cleaned)
    assert len(foot.episodes) == 19


@pytest.mark.parametrize("offset", [0, 300])
def test_regular_steps_are_walking(offset):
    assert detect_activity(Signal(np.arange(2000) / 100, steps() + offset)) == "walking"


@pytest.mark.parametrize("rate_hz", [1, 10, 50])
@pytest.mark.parametrize("seated_share", [0, 0.3])
def test_standing_is_not_walking_at_any_rate(rate_hz, seated_share):
    pressures, _ = standing_foot(np.random.default_rng(0), HOT_SPOT_KPA, seated_share, samples=1200 * rate_hz)
    assert detect_activity(Signal(np.arange(len(pressures)) / rate_hz, pressures)) == "standing"


STUB_LOAD_KPA = np.linspace(40, 90, 8)


def stub(random, standing_s, released_s):
    level = np.repeat([1.0, 0.0], [standing_s, released_s])
    return np.outer(level, STUB_LOAD_KPA) * random.normal(1, 0.08, (len(level), 8))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("lengths_s", [(3, 5), (2, 1), (12, 20)])
@pytest.mark.parametrize("where", ["start", "end", "middle"])
def test_a_stub_does_not_set_the_scale(where, lengths_s, seed):
    random = np.random.default_rng(seed)
    pressures, standing = standing_foot(random, STUB_LOAD_KPA)
    extra = stub(random, *lengths_s)
    at = {"start": 0, "end": len(pressures), "middle": 2000}[where]
    with_stub = np.insert(pressures, at, extra[::-1] if where == "end" else extra, axis=0)
    # In the middle, only a phase column makes a stretch of it.
    phase = np.insert(np.where(standing, Phase.STANDING, Phase.SITTING), at, [Phase.SITTING] * len(extra))
    found = features(with_stub, phase=phase if where == "middle" else None)
    assert found.mean_rpp == pytest.approx(features(pressures).mean_rpp, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_no_fit_leaves_the_range_of_its_stretch(seed):
    random = np.random.default_rng(seed)
    opening = stub(random, 40, 60)
    foot = prepared(np.vstack([opening, standing_foot(random, STUB_LOAD_KPA)[0]]))
    assert 0 <= foot.smoothed.min() < foot.smoothed[:, :100].max() <= opening.max()


def test_brief_stretches_set_the_scale_where_they_are_the_protocol():
    phase = np.tile(np.repeat([Phase.SITTING, Phase.STANDING], [40, 10]), 10)
    pressures = np.where(phase[:, None] == Phase.STANDING, STUB_LOAD_KPA, 10.0)
    assert features(pressures, phase=phase).mean_rpp == pytest.approx((STUB_LOAD_KPA - 10) / 80)

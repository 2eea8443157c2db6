"""Measures of planted walks, against calculations by hand."""

import numpy as np
import pytest
from scipy import stats

from plantar_dash.analyses.measures.comparing import between_feet, hot_spots
from plantar_dash.analyses.measures.method.frames import frames_of_steps
from plantar_dash.analyses.measures.method.spikes import remove_walking_spikes
from plantar_dash.analyses.measures.method.window import window_means
from plantar_dash.analyses.measures.rolling import roll_over
from plantar_dash.model.layouts import Matrix
from plantar_dash.model.recording import Signal
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.study import corrections, recordings
from tests.analyses.measures.walks import HALLUX, HEEL, LOADS, MTH3, as_file, feet_in, measured, row_of, walk


@pytest.fixture
def measure(study, add):
    def of_one_file(values, activity="walking", **options):
        add({"P1_1_L.csv": as_file(values, **options)})
        (foot,) = measured(study, activity)
        return foot

    return of_one_file


def mark(study, **marks):
    changes = {recordings.entries(study)[0].id: marks}
    corrections.apply(study, corrections.RECORDING, changes, subject="P1", words="P1: marked", reason="test")


def test_point_sensors_give_pressure_and_timing_but_no_force(measure):
    values = walk()
    peaks = 200 + 3.0 * np.arange(10)
    for step, peak in enumerate(peaks):
        values[row_of(step) : row_of(step, 60), HEEL] = peak
    foot = measure(values)
    heel = foot.region("Heel")
    interval = stats.ttest_1samp(peaks[1:-1], 0).confidence_interval()
    assert (foot.steps, foot.are_mid_gait) == (8, True)
    assert (heel.peak_kpa.mean, heel.peak_kpa.low, heel.peak_kpa.high) == pytest.approx((213.5, *interval))
    assert heel.pti_kpa_s.mean == pytest.approx(213.5 * 0.6)
    assert (heel.comparable_peak_kpa, heel.peak_force_n, heel.contact_area_cm2, heel.mean_kpa) == (None,) * 4
    assert (foot.timing.contact_s.mean, foot.timing.stride_s.mean) == pytest.approx((0.6, 1))
    assert (foot.timing.cadence_per_min, foot.timing.stride_cv) == pytest.approx((120, 0))
    assert [spot.region for spot in hot_spots(foot)[:2]] == ["Heel", "MTH3"]
    assert (foot.force_curves.unit, foot.force_curves.whole.mean.max()) == ("%", pytest.approx(100))


def test_newtons_give_force_alone(measure):
    foot = measure(walk(), unit="N")
    heel = foot.region("Heel")
    assert (heel.peak_force_n.mean, heel.fti_n_s.mean, foot.peak_force_n.mean) == pytest.approx((200, 120, 960))
    assert (heel.peak_kpa, heel.pti_kpa_s, heel.peak_raw) == (None,) * 3
    assert (foot.force_curves.unit, hot_spots(foot)[0].unit) == ("N", "N")
    assert foot.force_curves.regions["Heel"].mean == pytest.approx(np.full(101, 200))


def test_an_uncalibrated_insole_gives_shares_above_its_resting_level(measure):
    foot = measure(walk() + np.array([300, 20, 20, 20, 20, 20, 20, 50]), unit="raw")
    heel = foot.region("Heel")
    assert (heel.peak_raw.mean, heel.load_share_pct.mean) == pytest.approx((200, 100 * 200 / 960), abs=1e-3)
    assert (heel.peak_kpa, heel.pti_kpa_s, heel.peak_force_n) == (None,) * 3
    assert hot_spots(foot)[0].region == "Heel"


def test_a_slow_logger_gives_no_peak(study, measure):
    foot = measure(walk(20)[::10], rate_hz=10)
    assert (foot.region("Heel").peak_kpa, foot.picture, hot_spots(foot)) == (None, None, [])
    assert foot.region("Heel").pti_kpa_s.mean == pytest.approx(120)
    assert "20 Hz" in roll_over(study, foot.foot).reason


def test_spikes_are_left_out_and_heel_strikes_are_not(measure):
    values = walk()
    values[row_of(2, 30), MTH3] = 700
    values[row_of(4, 40) : row_of(4, 42), HALLUX] = 500
    values[row_of(5, 3), HEEL] = 5000
    values[row_of(3, 2), HEEL] = 520
    foot = measure(values)
    assert foot.spikes == 4
    assert (foot.region("MTH3").peak_kpa.mean, foot.region("Hallux").peak_kpa.mean) == (160, 100)
    assert foot.per_step.regions["Heel"]["peak_kpa"].tolist() == [200, 200, 520, 200, 200, 200, 200, 200]


def test_a_sharp_peak_in_every_step_stays_however_high(measure):
    values = walk()
    for step in range(10):
        values[row_of(step, 1 + step % 3), HEEL] = 900
        values[row_of(step, 55), HALLUX] = 400
    foot = measure(values)
    assert (foot.region("Heel").peak_kpa.mean, foot.region("Hallux").peak_kpa.mean) == (900, 400)


@pytest.mark.parametrize(("cells", "peak"), [(np.s_[3:6, 3:6], 900), (np.s_[4, 4], 100), (np.s_[:, :], 100)])
def test_on_a_matrix_a_patch_is_a_load_but_one_cell_or_all_are_a_spike(cells, peak):
    images = np.full((60, 9, 9), 100.0)
    images[30][cells] = 900
    frames = frames_of_steps(Signal(np.arange(60) / 100, images.reshape(60, -1)), np.array([[0, 60]]), ())
    remove_walking_spikes(frames, Matrix(9, 9, 5, 5, first_row_on_top=True).points_mm())
    assert frames.values.max() == peak


def test_the_window_leaves_faulty_sensors_out_and_treats_both_sides_alike():
    image = np.zeros((1, 7, 7), dtype=np.float32)
    image[0, 3, 3] = 720
    faulty = np.zeros(49, dtype=bool)
    fine = Matrix(7, 7, 5, 5, first_row_on_top=True)
    assert window_means(image.reshape(1, -1), fine, faulty)[0, 24] == pytest.approx(80)
    coarse = window_means(image.reshape(1, -1), Matrix(7, 7, 8, 8, first_row_on_top=True), faulty).reshape(7, 7)
    assert coarse[2:5, 2:5] == pytest.approx(np.full((3, 3), 180))
    faulty[25] = True
    assert window_means(image.reshape(1, -1), fine, faulty)[0, 24] == pytest.approx(90)


def test_a_brief_loss_is_bridged_and_a_long_one_is_not_guessed(measure):
    values = walk()
    values[row_of(2, 20) : row_of(2, 23), HEEL] = np.nan
    values[row_of(4, 20) : row_of(4, 35), MTH3] = np.nan
    foot = measure(values, without_rows=[row_of(3, 10), *range(row_of(6, 20), row_of(6, 35))])
    integrals = {name: own["pti_kpa_s"] for name, own in foot.per_step.regions.items()}
    assert integrals["Heel"] == pytest.approx([120, 120, 120, 120, 120, np.nan, 120, 120], nan_ok=True)
    assert integrals["MTH3"] == pytest.approx([96, 96, 96, np.nan, 96, np.nan, 96, 96], nan_ok=True)
    assert foot.region("MTH3").pti_kpa_s.mean == pytest.approx(96)


def test_faulty_and_amputated_regions_have_a_note_and_no_number(study, measure):
    assert measure(walk()).region("Hallux").peak_kpa.mean == 100
    mark(study, faulty=[HEEL], amputated=["D1"])
    (foot,) = measured(study)
    assert (foot.region("Hallux").peak_kpa, foot.region("Hallux").note) == (None, "amputated")
    assert (foot.region("Heel").peak_kpa, foot.region("Heel").note) == (None, "no sound sensor")
    assert np.isnan(foot.picture.values[HEEL])
    mark(study, excluded="the insole slipped")
    assert measured(study)[0].reason == "Excluded: the insole slipped"


def test_standing_has_a_mean_and_a_95th_percentile_but_no_integral(measure):
    clean = np.outer(np.linspace(0.9, 1.1, 2001), LOADS)
    values = clean.copy()
    values[10::15, HEEL] = 900
    heel = measure(values, "standing", rate_hz=10).region("Heel")
    assert (heel.mean_kpa.mean, heel.peak_kpa.mean) == pytest.approx((200, 218), abs=0.1)
    assert (heel.pti_kpa_s, heel.fti_n_s, heel.peak_kpa.low) == (None,) * 3


def test_trials_pool_their_steps(study, add):
    add({"P1_1_trial1_L.csv": as_file(walk(8), "N"), "P1_1_trial2_L.csv": as_file(walk(4, loads=2 * LOADS), "N")})
    (foot,) = measured(study)
    heel_n = [200] * 6 + [400] * 2
    assert (foot.steps, foot.region("Heel").peak_force_n.mean, foot.picture.values[HEEL]) == (8, 250, 250)
    assert foot.force_curves.regions["Heel"].sd == pytest.approx(np.full(101, np.std(heel_n, ddof=1)))
    assert np.nanmax(foot.per_step.stride_s) == 1


def test_sessions_conditions_and_unknown_sides_do_not_pool(study, add):
    names = ["P1_1_L", "P1_2_L", "P1_1_barefoot_L", "P1_1_R", "P1_1_trial1", "P1_1_trial2"]
    add({f"{name}.csv": as_file(walk(loads=LOADS + number)) for number, name in enumerate(names)})
    assert [len(foot.entries) for foot in feet_of(recordings.entries(study))] == [1] * 6


def test_double_support_and_symmetry(study, add):
    add({"P1_1_L.csv": as_file(walk(), "N"), "P1_1_R.csv": as_file(walk(contact=65, loads=1.5 * LOADS), "N")})
    both = between_feet(*measured(study))
    assert (both.double_support_s, both.double_support_pct) == pytest.approx((0.25, 25))
    assert (both.contact_symmetry_pct, both.force_symmetry_pct, both.regions["Heel"]) == pytest.approx((8, 40, 40))


def test_the_roll_over_is_a_typical_step(study, add):
    values = walk()
    values[row_of(1) : row_of(1, 60), MTH3] = 400
    add({"P1_1_L.csv": as_file(values)})
    step = roll_over(study, feet_in(study)[0])
    assert step.frames[5].values.tolist() == LOADS.tolist()
    assert step.centre_mm[5] == pytest.approx(np.average(step.peak.sole.centres_mm, axis=0, weights=LOADS))

import json
from dataclasses import replace

import numpy as np
import pytest

from plantar_dash.model.bouts import time_spent_s
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Label, Phase, Recording, Signal
from plantar_dash.numerics.bouts import found_bouts, standing_samples, with_bouts
from plantar_dash.numerics.parts import detect_activity
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.numerics.steps import steps_of
from plantar_dash.pipeline.describing import describe_all
from plantar_dash.readers import read_file
from plantar_dash.study import recordings
from tests.days import PEAK_KPA, STANDING_KPA, STRIDE_S, day, entry_of
from tests.readers.test_vendors import HOMEMADE

DAYS = {
    "even": [("walking", 120), ("standing", 120), ("unloaded", 120)] * 3,
    "a minute on foot in an hour": [("unloaded", 1800), ("standing", 30), ("walking", 36), ("unloaded", 1800)],
    "mostly standing": [("standing", 1500), ("walking", 60), ("unloaded", 45), ("standing", 300)],
    "mostly walking": [("walking", 900), ("standing", 20), ("walking", 900), ("unloaded", 30)],
    "no standing": [("unloaded", 300), ("walking", 60), ("unloaded", 300)],
    "no sitting": [("standing", 40), ("walking", 48)] * 5,
    "no walking": [("unloaded", 3600), ("standing", 60), ("unloaded", 1800)],
    "24 hours": [("unloaded", 6600), ("standing", 240), ("walking", 240), ("standing", 120)] * 12,
}


def kinds(bouts):
    return [bout.kind for bout in bouts]


@pytest.mark.parametrize("name", DAYS)
def test_a_planted_day_gives_each_activity_s_figures_within_3_percent(name):
    signal = day(DAYS[name])
    entry = entry_of(signal)
    assert kinds(entry.bouts) == [kind for kind, _ in DAYS[name]]
    assert set(entry.activities) == {kind for kind, _ in DAYS[name]} - {"unloaded"}
    for kind in ("walking", "standing", "unloaded"):
        planted_s = sum(seconds for own, seconds in DAYS[name] if own == kind)
        assert time_spent_s(entry.bouts, kind) == pytest.approx(planted_s, rel=0.03)
    if "standing" in entry.activities:
        standing = signal.values[standing_samples(signal, entry)]
        assert standing.mean(axis=0, dtype=float) == pytest.approx(STANDING_KPA, rel=0.03)
        assert np.percentile(standing.max(axis=1), 95) == pytest.approx(39, rel=0.03)
    if "walking" in entry.activities:
        steps = steps_of(signal, entry, STANDARD)
        planted = [round(seconds / STRIDE_S) for kind, seconds in DAYS[name] if kind == "walking"]
        assert len(steps.used) == pytest.approx(sum(planted) - 2 * len(planted), rel=0.03, abs=1)
        peaks = [signal.values[step.start : step.end].max(axis=0) for step in steps.used]
        assert np.mean(peaks, axis=0) == pytest.approx(PEAK_KPA, rel=0.03)


@pytest.mark.parametrize(("rate_hz", "offset"), [(100, 0), (25, 0), (50, 200)])
def test_stand_walk_stand_keeps_every_step_out_of_the_standing(rate_hz, offset):
    signal = day([("standing", 7), ("walking", 8 * STRIDE_S), ("standing", 9)], rate_hz, offset=offset)
    entry = entry_of(signal)
    assert kinds(entry.bouts) == ["standing", "walking", "standing"]
    assert [part.set.activity for part in entry.parts] == ["walking", "standing"]
    assert signal.values[standing_samples(signal, entry)].max() < offset + 41


def test_neither_part_s_samples_count_in_the_other_but_raw_takes_all():
    signal = day([("standing", 30), ("walking", 24), ("standing", 30)])
    signal = with_bouts(signal, entry_of(signal))
    standing = preprocess(signal, STANDARD, "standing", Preprocessing())
    assert standing.rpp[:, standing.used].mean(axis=1) == pytest.approx((STANDING_KPA - 12) / 27, abs=0.02)
    assert len(standing.episodes) == 2
    walking = preprocess(signal, STANDARD, "walking", Preprocessing())
    assert walking.time_s[[0, -1]] == pytest.approx([30, 54], abs=0.3)
    for activity in ("standing", "walking"):
        assert preprocess(signal, STANDARD, activity, Preprocessing.of("raw")).used.sum() == len(signal.time_s)


@pytest.mark.parametrize(
    ("plan", "activities", "is_usable"),
    [
        ([("standing", 4), ("walking", 12), ("standing", 4)], ("walking",), True),
        ([("standing", 60), ("unloaded", 0.4), ("walking", 2 * STRIDE_S), ("standing", 60)], ("standing",), True),
        ([("standing", 5)], ("standing",), True),
        ([("unloaded", 60), ("walking", 2 * STRIDE_S), ("unloaded", 60)], ("walking",), False),
    ],
)
def test_a_short_part_of_a_longer_recording_is_shown_but_not_analysed(plan, activities, is_usable):
    entry = entry_of(day(plan))
    assert set(kinds(entry.bouts)) >= {kind for kind, seconds in plan if seconds > 1}
    assert (entry.activities, entry.quality.unusable is None) == (activities, is_usable)


def test_a_phase_column_outranks_detection():
    signal = day([("walking", 24)])
    phase = np.where(signal.time_s < 12, Phase.STANDING, Phase.WALKING)
    bouts = found_bouts(replace(signal, phase=phase))
    assert [(bout.kind, bout.start_s) for bout in bouts] == [("standing", 0), ("walking", 12)]


@pytest.mark.parametrize(("rate_hz", "gives_peaks"), [(1 / 0.26, False), (19, False), (20, True)])
def test_a_slow_logger_s_walk_is_walking_without_peaks(rate_hz, gives_peaks):
    signal = day([("walking", 44)], rate_hz)
    entry = entry_of(signal)
    assert kinds(entry.bouts) == ["walking"]
    assert (steps_of(signal, entry, STANDARD).why_no_peak is None) == gives_peaks


@pytest.mark.parametrize("rate_hz", [4, 10, 50])
@pytest.mark.parametrize("sway", [0, 0.3])
def test_noise_spikes_and_shifting_one_s_weight_are_no_walk(rate_hz, sway):
    random = np.random.default_rng(0)
    time_s = np.arange(3600 * rate_hz) / rate_hz
    level = 1 + sway * np.sin(2 * np.pi * time_s / 3)
    values = np.outer(level, STANDING_KPA) * random.normal(1, 0.1, (len(time_s), 8))
    values[random.random(values.shape) < 0.003] += 200
    assert "walking" not in kinds(found_bouts(Signal(time_s, values)))


def both_feet(left, right):
    feet = [Recording(Label("P1", side=side), STANDARD, "kPa", one) for side, one in (("left", left), ("right", right))]
    return [entry for entry, _ in describe_all(feet, "")]


def test_a_foot_that_hardly_lifts_walks_with_the_other():
    plan = [("standing", 20), ("walking", 4 * STRIDE_S), ("standing", 20)]
    tightly_laced = day(plan, offset=150)
    assert "walking" not in kinds(found_bouts(tightly_laced))
    left, right = both_feet(tightly_laced, day(plan, lag=0.5))
    assert kinds(left.bouts) == kinds(right.bouts) == ["standing", "walking", "standing"]


def test_a_foot_that_stands_still_was_not_recorded_with_the_one_that_walks():
    left, right = both_feet(day([("standing", 24)]), day([("walking", 24)]))
    assert (kinds(left.bouts), kinds(right.bouts)) == (["standing"], ["walking"])


def test_mid_gait_rules_by_hand():
    forces = [1, 0.8, 0.85, 1, 0.7, 1, 1, 3, 1, 1, 0.89, 1]
    contacts_s = [0.6, 0.6, 0.6, 0.6, 0.6, 0.72, 0.68, 0.6, 0.5, 0.6, 0.6, 0.6]
    pieces = [np.zeros(40)]
    for force, contact_s in zip(forces, contacts_s, strict=True):
        pieces += [np.full(round(100 * contact_s), 100.0 * force), np.zeros(40)]
    load = np.concatenate(pieces)
    signal = Signal(np.arange(len(load)) / 100, np.outer(load, np.ones(8)), np.full(len(load), Phase.WALKING))
    steps = steps_of(signal, entry_of(signal), STANDARD)
    assert [number for number, step in enumerate(steps.all) if step.counts] == [3, 4, 6, 7, 9]
    assert steps.all[5].reason == "Its contact lasts 0.72 s, against the usual 0.60 s."


def test_a_spike_in_mid_air_and_lost_samples_change_no_step():
    signal = day([("walking", 24)], rate_hz=100)
    before = steps_of(signal, entry_of(signal), STANDARD)
    signal.values[322, 3] = 900
    signal.values[510:513, 0] = np.nan
    assert steps_of(signal, entry_of(signal), STANDARD).used == before.used


def real_steps(real_data, name):
    path = real_data / "insole" / name
    feet = describe_all(read_file(path.name, path.read_bytes())[1].recordings, path.name)
    return [(entry, foot.signal, steps_of(foot.signal, entry, foot.layout)) for entry, foot in feet]


def test_pedar_opens_with_a_stand_and_has_seven_mid_gait_steps_a_foot(real_data):
    feet = real_steps(real_data, "pedar/pedar_example.asc")
    for (entry, signal, steps), heel_kpa in zip(feet, (143.2, 238.2), strict=True):
        assert (kinds(entry.bouts), entry.activities, len(steps.used)) == (["standing", "walking"], ("walking",), 7)
        peaks = [signal.values[step.start : step.end, :26].max() for step in steps.used]
        assert np.mean(peaks) == pytest.approx(heel_kpa, abs=0.05)


@pytest.mark.parametrize("name", ["230927_102114.txt", "230927_102231.txt"])
def test_moticon_s_trials_are_walks_despite_their_stands(real_data, name):
    for entry, _, steps in real_steps(real_data, f"moticon/{name}"):
        assert entry.activities == ("walking",)
        assert not steps.whole[0].counts
        assert len(steps.used) >= 3


@pytest.mark.parametrize("name", ["poids_par_zone", "roll_test", "test_poids", "test_pointe_1_05_02"])
def test_loadsol_s_laboratory_trials_have_no_walk(real_data, name):
    for entry, _, _ in real_steps(real_data, f"loadsol/{name}.txt"):
        assert "walking" not in kinds(entry.bouts)


# P02's walk drifts by more than it varies in a stride.
@pytest.mark.parametrize("name", ["P01/0", "P02/0", "P03/0", "P04/0", "P01/1", "P02/1", "P03/1", "P04/1"])
def test_a_home_made_insole_of_two_sensors_tells_walking_from_standing(real_data, name):
    path = real_data / "insole" / "homemade" / f"{name}.csv"
    (foot,) = read_file(path.name, path.read_bytes(), {"mapping-any": json.dumps(HOMEMADE)})[1].recordings
    labelled = "walking" if name.endswith("/1") else "standing"
    assert detect_activity(foot.signal) == labelled
    assert labelled == "standing" or time_spent_s(found_bouts(foot.signal), "standing") == 0


@pytest.mark.parametrize("order", [1, -1])
def test_a_few_steps_beside_a_missed_swing_still_belong_to_the_walk(order):
    signal = day([("walking", 14.3 * STRIDE_S)], offset=150)
    values = signal.values.copy()
    values[(signal.time_s > 9.3 * STRIDE_S) & (signal.time_s < 10.3 * STRIDE_S)] = values[values.sum(axis=1).argmax()]
    assert {bout.kind for bout in found_bouts(Signal(signal.time_s, values[::order]))} == {"walking"}


def test_xsensor_s_one_stride_gives_contacts_that_are_not_mid_gait(real_data):
    for _, _, steps in real_steps(real_data, "xsensor/xsensor_data.csv"):
        assert steps.used
        assert not steps.are_mid_gait


def test_about_92_percent_of_gaitpdb_s_steps_are_kept_and_12_of_every_foot(gaitpdb_study):
    feet = [
        steps_of(recordings.signal(gaitpdb_study, entry.id), entry, recordings.layout(gaitpdb_study, entry.layout_key))
        for entry in recordings.entries(gaitpdb_study)
    ]
    kept = [sum(step.counts for step in steps.all) for steps in feet]
    assert sum(kept) / sum(len(steps.all) for steps in feet) == pytest.approx(0.92, abs=0.02)
    assert min(kept) >= 12

"""Saturation, sensors that go silent, and footprints that contradict their side."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from plantar_dash.model.recording import Signal
from plantar_dash.numerics.saturation import saturated_sensors
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.describing import describe, describe_all
from plantar_dash.pipeline.opening import open_study
from plantar_dash.readers import read_file
from plantar_dash.study import recordings
from plantar_dash.study.silence import with_silence_flagged

MTH3 = 71


def walk_kpa(seed=0, rate_hz=50, hot_kpa=300, hot_steps=(), width=0.15):
    """Twenty steps on pedar's 99 sensors, with a higher peak at MTH3 in the `hot_steps`."""
    random = np.random.default_rng(seed)
    step, share = np.divmod(np.arange(22 * rate_hz) / rate_hz / 1.1, 1)
    stance = (share[:, None] - 0.2) / 0.62
    peaks_kpa = random.uniform(60, 200, 99) * random.normal(1, 0.06, (20, 99))
    peaks_kpa[:, MTH3] = random.normal(300, 20, 20)
    peaks_kpa[list(hot_steps), MTH3] = hot_kpa * random.normal(1, 0.02, len(hot_steps))
    roll = np.exp(-(((stance - np.linspace(0.2, 0.85, 99)) / width) ** 2)) * (np.abs(stance - 0.5) < 0.5)
    return (peaks_kpa[step.astype(int)] * roll / 2.5).round() * 2.5


def pedar(kpa, date="", rate_hz=50):
    numbers = [str(n) for n in range(1, 100)]
    head = f"file name: x\tdate/time {date}\nsensor type: w\npressure values in  kPa\nleft insole: {','.join(numbers)}"
    rows = [["time[secs]", *numbers], *([n / rate_hz, *row] for n, row in enumerate(kpa.tolist()))]
    return "\n".join([head, *("\t".join(map(str, row)) for row in rows)])


def without(kpa, sensor):
    return np.where(np.arange(kpa.shape[1]) == sensor, 0, kpa)


def flagged(entry, kind):
    return [flag.sensors for flag in entry.quality.flags if flag.kind == kind]


def saturated(kpa):
    return saturated_sensors(kpa, kpa.max(axis=0), None).tolist()


@pytest.mark.parametrize("rate_hz", [50, 100])
@pytest.mark.parametrize("hot_kpa", [640, 700, 1000])
def test_clipping_in_five_of_twenty_steps_is_found_and_round_peaks_are_not(rate_hz, hot_kpa):
    for seed in range(10):
        kpa = walk_kpa(seed, rate_hz, hot_kpa, hot_steps=(2, 5, 9, 12, 17))
        assert (saturated(kpa), saturated(kpa.clip(max=600))) == ([], [MTH3])


def test_repeated_steps_held_samples_and_spikes_are_no_saturation():
    kpa = walk_kpa()
    spiky = kpa.copy()
    spiky[::110, 5] = 1275
    assert saturated(np.tile(kpa[:55], (20, 1))) == saturated(np.repeat(kpa, 4, axis=0)) == saturated(spiky) == []


def test_a_clipped_pedar_file_is_flagged_on_import(study, add):
    kpa = walk_kpa(hot_kpa=660, hot_steps=range(5, 10)).clip(max=600)
    (outcome,) = add({"P1_1.asc": pedar(kpa)})
    (flag,) = recordings.entries(study)[0].quality.flags
    assert (flag.kind, flag.regions, len(flag.spans_s)) == ("saturated", ("MTB-3",), 5)
    assert f"Flagged and kept: saturated. {flag.words}" in outcome.reason


def silent_by_session(study):
    entries = recordings.entries(study)
    assert entries == [recordings.entry(study, entry.id) for entry in entries]
    return {entry.label.session: flagged(entry, "gone silent") for entry in entries}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "visits",
    [
        {"2": "", "9": "", "10": ""},
        {"before": "", "1": "", "after": ""},
        {"3": "01.02.25 09.00", "2": "01.03.25 09.00", "1": "01.04.25 09.00"},
    ],
)
def test_a_sensor_that_goes_silent_is_flagged_until_it_is_back(study, add, visits, order):
    walks = [walk_kpa(0), without(walk_kpa(1), MTH3), without(walk_kpa(2), MTH3)]
    files = [{f"P1_{name}.asc": pedar(without(kpa, 3), visits[name])} for name, kpa in zip(visits, walks, strict=True)]
    outcomes = [add(file)[0] for file in files[::order]]
    assert silent_by_session(study) == dict(zip(visits, [[], [(MTH3,)], [(MTH3,)]], strict=True))
    assert ("gone silent" in outcomes[1].reason) == (order == 1)


def test_a_mended_sensor_is_no_fault(study, add):
    add({"P1_1.asc": pedar(without(walk_kpa(0), MTH3)), "P1_2.asc": pedar(walk_kpa(1))})
    assert silent_by_session(study) == {"1": [], "2": []}


@pytest.mark.parametrize(
    ("recording", "change"),
    [
        (1, {"participant": "P2"}),
        (1, {"side": "right"}),
        (1, {"excluded": "slipped"}),
        (2, {"faulty": (MTH3,)}),
        (2, {"amputated": ("MTB-3",)}),
    ],
)
def test_silence_follows_corrections(study, add, recording, change):
    add({"P1_1.asc": pedar(walk_kpa(0)), "P1_2.asc": pedar(without(walk_kpa(1), MTH3))})
    correcting.correct_recording(study, recording, change)
    assert silent_by_session(study) == {"1": [], "2": []}
    correcting.undo(study, 1)
    assert silent_by_session(study) == {"1": [], "2": [(MTH3,)]}
    with study.transaction():
        recordings.remove(study, 1)
    assert silent_by_session(study) == {"2": []}


def test_an_older_study_gains_what_the_comparison_needs(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "study" / "format-2.zip", tmp_path)
    in_shoe = [entry for entry in recordings.entries(open_study(tmp_path)) if entry.set.in_shoe]
    assert in_shoe
    assert all(entry.quality.sensor_use.bearing for entry in in_shoe)


def recordings_in(path):
    return read_file(path.name, path.read_bytes())[1].recordings


def test_on_a_matrix_a_shifted_foot_is_not_silent_but_a_dead_row_is(real_data):
    (foot,) = recordings_in(real_data / "insole" / "fscan" / "SubjP01L.asf")
    rows, columns = foot.layout.matrix.row_and_column()
    frames = np.zeros((len(foot.signal.time_s), 60, 21))
    frames[:, rows, columns] = foot.signal.values

    def silent_later(later_frames):
        signal = Signal(foot.signal.time_s, later_frames[:, rows, columns])
        later = replace(foot, label=replace(foot.label, session="2"), samples=signal)
        entries = [replace(describe(one, "")[0][0], id=n) for n, one in enumerate((foot, later))]
        found = flagged(with_silence_flagged(entries, lambda _: foot.layout)[1], "gone silent")
        return {int(rows[sensor]) for sensors in found for sensor in sensors}

    assert silent_later(np.roll(frames, (1, 1), axis=(1, 2))) == set()
    frames[:, 52] = 0
    assert silent_later(frames) == {52}


@pytest.mark.parametrize(
    "pattern",
    [
        "insole/pedar/*.asc",
        "insole/moticon/2*.txt",
        "insole/stappone/*.csv",
        "insole/loadsol/test*.txt",
        "insole/fscan/*.asf",
        "insole/xsensor/*.csv",
        "plate/pressure/emed_test.lst",
        "plate/pressure/footscan_test.xls",
    ],
)
def test_real_files_raise_no_alarm_unless_their_sides_are_swapped(real_data, pattern):
    paths = list(real_data.glob(pattern))
    assert paths
    for path in paths:
        for entry, foot in describe_all(recordings_in(path), path.name):
            assert flagged(entry, "saturated") == flagged(entry, "doubtful side") == []
            if foot.layout.matrix:
                other = replace(foot.label, side="left" if foot.label.side == "right" else "right", side_detected=False)
                ((swapped, _),) = describe(replace(foot, label=other), path.name)
                assert flagged(swapped, "doubtful side")

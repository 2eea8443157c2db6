from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pytest

from plantar_dash.analyses.person.load import FootwearRule, check_footwear, measure_load
from plantar_dash.model.errors import Refused, Unavailable
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Flag, Label, Marks, Quality, Recording, Signal
from plantar_dash.pipeline.describing import describe
from plantar_dash.readers import read_file


def load_of(recording):
    return measure_load(describe(recording, "")[0][0], recording.signal, recording.layout)


def by_hand(frames, sensors):
    """Mean peak and integral over whole steps, row by row from the file's own table, at 100 Hz."""
    on = frames.sum(axis=1) > 0.1 * frames.sum(axis=1).quantile(0.95)
    contacts = [list(rows) for loaded, rows in groupby(range(len(on)), on.iloc.__getitem__) if loaded]
    steps = contacts[:1]
    for rows in contacts[1:]:
        steps += [list(range(steps.pop()[0], rows[-1] + 1))] if rows[0] - steps[-1][-1] <= 20 else [rows]
    steps = [rows for rows in steps if rows[0] > 0 and rows[-1] < len(on) - 1 and 20 < len(rows) <= 201]
    tops = [[max(frames.iloc[row, sensor - 1] for sensor in sensors) for row in rows] for rows in steps]
    return len(steps), np.mean([max(top) for top in tops]), np.mean([sum(top) * 0.01 for top in tops])


def check(recording, frames, regions):
    load = load_of(recording)
    for name, sensors in regions.items():
        at = load.regions.index(name)
        assert (load.steps, load.peak_kpa[at], load.integral_kpa_s[at]) == pytest.approx(by_hand(frames, sensors))
    return load


def test_pedar_matches_an_independent_calculation(real_data):
    path = real_data / "insole" / "pedar" / "pedar_example.asc"
    table, feet = pd.read_csv(path, sep="\t", skiprows=10, header=None), read_file("", path.read_bytes())[1].recordings
    regions = {"Calcaneus": range(1, 27), "D1": (83, 84, 90, 91, 96), "MTB-1": (62, 63, 69, 70, 76, 77)}
    _, right = (check(foot, table.iloc[:, 1 + 99 * i : 100 + 99 * i], regions) for i, foot in enumerate(feet))
    assert right.highest_kpa[right.regions.index("Calcaneus")] == 247.5  # Its region mean peaks at 130.


@pytest.mark.parametrize("name", ["230927_102114.txt", "230927_102231.txt"])
def test_moticon_matches_an_independent_calculation(real_data, name):
    path = real_data / "insole" / "moticon" / name
    table = pd.read_csv(path, sep="\t", skiprows=8)
    for foot in read_file("", path.read_bytes())[1].recordings:
        frames = 10 * table.filter(like=f"{foot.label.side} pressure").dropna()
        check(foot, frames, {"Calcaneus": (1, 2), "Lateral": (6, 8), "MTB-3": (11,)})


def walk(peaks_kpa, steps=14, date="2024-01-31", **layout):
    """Each step is half a second on the heel and half on the rest, with a dip between."""
    heel, rest = np.eye(8)[7] * peaks_kpa, (1 - np.eye(8)[7]) * peaks_kpa
    stride = np.repeat([np.zeros(8), heel, np.zeros(8), rest, np.zeros(8)], [20, 25, 5, 25, 25], axis=0)
    signal = Signal(
        np.arange(100 * steps) / 100,
        np.tile(stride, (steps, 1)) * np.repeat(np.linspace(0.99, 1.01, steps), 100)[:, None],
    )
    return load_of(Recording(Label("P1", date=date), replace(STANDARD, **{"sensor_cm2": 2.0} | layout), "kPa", signal))


BEFORE = np.array([100, 100, 300, 250, 100, 100, 50, 190.0])


def test_a_dip_between_heel_and_forefoot_does_not_split_a_step():
    load = walk(BEFORE)
    assert (load.steps, load.peak_kpa, load.integral_kpa_s) == (14, pytest.approx(BEFORE), pytest.approx(BEFORE * 0.25))
    assert load.mean_kpa == pytest.approx(BEFORE * 25 / 55)


@pytest.mark.parametrize(
    ("peaks", "below", "reduced"),
    [((190, 170), "met", "met"), ((205, 170), "not met", "met"), ((190, 190), "met", "not met")],
)
def test_the_two_criteria(peaks, below, reduced):
    after = np.array([100, 100, *peaks, 100, 100, 90, 190.0])
    found = check_footwear(walk(BEFORE), walk(after), FootwearRule())
    assert (found.below_limit.verdict, found.reduced.verdict, found.moved_to) == (below, reduced, ["Lateral"])
    lenient = check_footwear(walk(BEFORE), walk(after), FootwearRule(210, 0.25 - 0.01))
    assert (lenient.below_limit.verdict, lenient.reduced.verdict) == ("met", "met")


def changed(load, **entry):
    return replace(load, entry=replace(load.entry, **entry))


GOOD = walk(0.8 * BEFORE)
UNFIT = {
    "12 whole steps": walk(0.8 * BEFORE, steps=11),
    "barefoot": walk(0.8 * BEFORE, in_shoe=False),
    "standing": replace(GOOD, steps=None),
    "saturated": changed(GOOD, quality=Quality((Flag("saturated", ""),))),
    "not calibrated": Unavailable("The recording is not calibrated in kPa."),
}


@pytest.mark.parametrize("reason", UNFIT)
def test_an_unfit_recording_gets_no_verdict_on_either_side_of_a_comparison(reason):
    after, before = (
        check_footwear(GOOD, UNFIT[reason], FootwearRule()),
        check_footwear(UNFIT[reason], GOOD, FootwearRule()),
    )
    for finding in (after.below_limit, after.reduced, before.reduced):
        assert (finding.verdict, reason in finding.reason) == ("not assessable", True)


@pytest.mark.parametrize(
    "after", [walk(BEFORE, sensor_cm2=None), walk(BEFORE, sensor_cm2=12), changed(GOOD, marks=Marks(faulty=(0,)))]
)
def test_the_limit_needs_small_sensors_all_over(after):
    found = check_footwear(GOOD, after, FootwearRule())
    assert (found.below_limit.verdict, found.reduced.verdict != "not assessable") == ("not assessable", True)


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        (None, "earlier"),
        (walk(BEFORE, device="other"), "same device"),
        (walk(BEFORE, date=None), "dates"),
        (walk(BEFORE, date="2025-01-01"), "later"),
    ],
)
def test_the_reduction_needs_one_device_and_known_dates(before, reason):
    found = check_footwear(before, GOOD, FootwearRule()).reduced
    assert (found.verdict, reason in found.reason) == ("not assessable", True)


def test_newtons_and_raw_values_are_never_shown_as_kpa():
    with pytest.raises(Refused, match="not calibrated"):
        load_of(Recording(Label("P1"), STANDARD, "N", Signal(np.arange(9.0), np.random.default_rng(0).random((9, 8)))))


@pytest.mark.parametrize(("hours", "seed"), [(5, 0), (7, 1)])
def test_hours_of_standing_and_sitting_in_single_precision(hours, seed):
    time_s = np.arange(hours * 3600 * 50) / 50
    level_kpa = np.where(time_s % 3600 < 1200, 80, 3)
    values = (level_kpa[:, None] + np.random.default_rng(seed).normal(0, 0.2, (len(time_s), 8))).astype(np.float32)
    excerpt = Recording(Label("P1", "1", "left"), STANDARD, "kPa", Signal(time_s[::500], values[::500]))
    load = measure_load(describe(excerpt, "")[0][0], Signal(time_s, values), STANDARD)
    assert load.mean_kpa == pytest.approx([80] * 8, abs=0.1)


def test_empty_rows_between_a_foot_s_samples_do_not_halve_its_integral():
    time_s = np.arange(2000) / 100
    values = np.outer(np.arange(2000) % 100 >= 40, np.full(8, 100.0))
    values[1::2] = np.nan
    load = load_of(Recording(Label("P1", "1", "left"), STANDARD, "kPa", Signal(time_s, values)))
    assert load.integral_kpa_s == pytest.approx([60] * 8, rel=0.01)

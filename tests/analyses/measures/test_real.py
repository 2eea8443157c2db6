"""Measures of real recordings, against other programs and separate calculations."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from plantar_dash.analyses.measures.comparing import between_feet
from plantar_dash.analyses.measures.rolling import roll_over
from plantar_dash.analyses.measures.trials import measure_trial
from plantar_dash.model.recording import Label, Recording
from plantar_dash.numerics.regions import divide
from plantar_dash.numerics.steps import steps_of
from plantar_dash.pipeline.describing import describe
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study import corrections, recordings
from tests.analyses.gait.test_method import SPEEDPP, speedpp_steps
from tests.analyses.measures.walks import measured

# pressuRe's regions that are ours, and those that are several of ours or together one of ours.
SAME = {"hallux": "Hallux", "lesser toes": "Lesser toes", "MTPJ1": "MTH1"}
SAME |= {"medial midfoot": "Medial midfoot", "lateral midfoot": "Lateral midfoot"}
JOINED = [(["MTPJ23"], ["MTH2", "MTH3"]), (["MTPJ45"], ["MTH4", "MTH5"])]
JOINED += [(["medial hindfoot", "lateral hindfoot"], ["Heel"])]


def read(study, *paths):
    import_files(study, files_under(paths))
    return measured(study)


def count_whole_steps(study):
    """As staff would, by choosing every step that the recording does not cut."""
    for entry in recordings.entries(study):
        signal = recordings.signal(study, entry.id)
        steps = steps_of(signal, entry, recordings.layout(study, entry.layout_key)).whole
        chosen = [[float(signal.time_s[step.start + 1]), True] for step in steps]
        corrections.apply(study, corrections.RECORDING, {entry.id: {"steps": chosen}}, subject="", words="", reason="")


def test_pedar_is_as_pressure_measures_it(study, real_data):
    folder = real_data / "insole" / "pedar"
    left, right = read(study, folder / "pedar_example.asc")
    assert (left.steps, right.steps) == (7, 7)
    assert [foot.region("Heel").peak_kpa.mean for foot in (left, right)] == pytest.approx([143.2, 238.2], abs=0.05)
    assert all(region.comparable_peak_kpa == region.peak_kpa for region in right.regions)

    count_whole_steps(study)
    reference = pd.read_csv(folder / "steps_by_pressure_package.csv")
    for foot in measured(study):
        theirs = reference[reference.side == foot.foot.side].pivot(index="start_s", columns="region")
        ours = foot.per_step.regions
        assert foot.per_step.start_s == pytest.approx(theirs.index, abs=0.08)
        for name, region in SAME.items():
            assert ours[region]["peak_kpa"].tolist() == theirs["peak_kpa", name].tolist()
            for measure in ("peak_force_n", "contact_area_cm2"):
                assert ours[region][measure] == pytest.approx(theirs[measure, name].to_numpy(), rel=0.01)
            for measure in ("pti_kpa_s", "fti_n_s"):
                assert ours[region][measure].mean() == pytest.approx(theirs[measure, name].mean(), rel=0.02, abs=0.2)
        for names, regions in JOINED:
            peaks = np.max([ours[region]["peak_kpa"] for region in regions], axis=0)
            assert peaks.tolist() == theirs["peak_kpa"][names].max(axis=1).tolist()
            impulse = sum(ours[region]["fti_n_s"].mean() for region in regions)
            assert impulse == pytest.approx(theirs["fti_n_s"][names].mean().sum(), rel=0.02, abs=0.2)


def test_f_scan_over_two_square_centimetres(study, real_data):
    read(study, *(real_data / "insole" / "fscan").glob("*.asf"))
    count_whole_steps(study)
    found = []
    for foot in measured(study):
        for measure in ("peak_kpa", "comparable_peak_kpa"):
            found.append(np.max([values[measure] for values in foot.per_step.regions.values()], axis=0).mean())
    assert found == pytest.approx([655, 463, 361, 257], abs=0.6)


def test_a_clip_without_a_mid_gait_step_says_so(study, real_data):
    feet = read(study, real_data / "insole" / "xsensor" / "xsensor_data.csv")
    assert [(foot.are_mid_gait, foot.timing.stride_s) for foot in feet] == [(False, None)] * 2
    cut = feet[1]  # The end of one step and the start of the next.
    assert (cut.steps, cut.region("Heel").pti_kpa_s) == (2, None)
    assert max(region.peak_kpa.mean for region in cut.regions) == pytest.approx(929.46 * 0.133322, abs=0.01)


def test_a_plate_s_force_is_the_one_that_it_prints_and_rolls_forward(study, real_data):
    (foot,) = read(study, real_data / "plate" / "pressure" / "emed_test.lst")
    assert (foot.steps, foot.foot.condition, foot.spikes) == (1, "barefoot", 0)
    assert foot.peak_force_n.mean == pytest.approx(818.63, abs=0.01)
    assert sum(region.load_share_pct.mean for region in foot.regions) == pytest.approx(100, abs=0.01)
    step = roll_over(study, foot.foot)
    assert step.peak.values == pytest.approx(foot.picture.values, nan_ok=True)
    along_mm = step.centre_mm[:, 1]
    along_mm = along_mm[~np.isnan(along_mm)]
    assert along_mm[0] < 60 < 190 < along_mm[-1]


def plain_strides_s(time_s, total_n):
    """Between rises through 100 N of the total that the file itself states, without the long contacts of turns."""
    rises_s = time_s[1:][(total_n[1:] > 100) & (total_n[:-1] <= 100)]
    falls_s = time_s[1:][(total_n[1:] <= 100) & (total_n[:-1] > 100)]
    rises_s = rises_s[rises_s < falls_s[-1]]
    contacts_s = falls_s[np.searchsorted(falls_s, rises_s)] - rises_s
    is_usual = np.abs(contacts_s / np.median(contacts_s) - 1) <= 0.15
    return np.diff(rises_s)[is_usual[:-1] & is_usual[1:]]


def test_gaitpdb_s_strides_and_double_support(study, gaitpdb):
    paths = sorted((gaitpdb / "recordings").glob("*_01.txt.gz"))[::10]
    feet = read(study, *paths)
    assert len(feet) == 2 * len(paths) >= 20
    for path in paths:
        table = np.loadtxt(path)
        pair = [foot for foot in feet if path.name.startswith(foot.foot.label.participant)]
        totals_n = table[:, 17:].T
        for foot, total_n in zip(pair, totals_n, strict=True):
            assert foot.timing.stride_s.mean == pytest.approx(plain_strides_s(table[:, 0], total_n).mean(), rel=0.005)
        on_both = (totals_n > 0.1 * np.percentile(totals_n, 95, axis=1, keepdims=True)).all(axis=0)
        assert between_feet(*pair).double_support_pct == pytest.approx(100 * on_both.mean(), abs=4)


def plain_heel_kpa(signal):
    """The highest raw value in the rear 30 % of the loaded rows."""
    row_peaks = signal.values.max(axis=0).reshape(63, 33).max(axis=1)
    first, last = np.flatnonzero(row_peaks)[[0, -1]]
    return row_peaks[first : first + round(0.3 * (last - first))].max()


def heel_and_toes_kpa(signal):
    ((entry, step),) = describe(Recording(Label("P", side="right"), SPEEDPP, "kPa", signal), "step")
    sole = divide(step.signal, step.layout, "right", entry.marks).sole()
    regions = measure_trial(entry, step.signal, step.layout, sole)[0].regions
    peaks = {name: values["peak_kpa"][0] for name, values in regions.items()}
    first_frames = step.signal.values[:60, sole.regions["Heel"]]
    assert peaks["Heel"] >= first_frames.max()  # Sharp as they are, no heel strike is taken for a spike.
    return peaks["Heel"], max(peaks["Hallux"], peaks["Lesser toes"]), plain_heel_kpa(signal)


def test_walking_fast_raises_the_peaks_of_heel_and_toes(real_data):
    conditions = np.loadtxt(real_data / "plate" / "speedpp" / "conditions_subset.csv", delimiter=",", skiprows=1)[:, 1:]
    rises_kpa = []
    for subject, own in zip(["000", "001", "003", "004", "006", "007", "009"], conditions.T, strict=True):
        slow, fast = (speedpp_steps(real_data, subject, np.flatnonzero(own == speed)) for speed in (1, 3))
        slow_kpa, fast_kpa = (np.mean([heel_and_toes_kpa(step) for step in steps], axis=0) for steps in (slow, fast))
        rises_kpa.append(fast_kpa - slow_kpa)
    heel, toes, plain_heel = np.transpose(rises_kpa)
    assert heel == pytest.approx(plain_heel, abs=1)
    assert heel.min() >= 57
    assert toes.min() > 0


def test_creases_beyond_the_toes_are_neither_drawn_nor_measured(study, real_data):
    (foot,) = read(study, real_data / "insole/fscan/SubjP01R.asf")
    (entry,) = foot.entries
    signal = recordings.signal(study, entry.id)
    layout = recordings.layout(study, entry.layout_key)
    y_mm = foot.sole.centres_mm[:, 1]
    is_beyond = y_mm > foot.sole.length_mm + layout.matrix.row_mm
    tip = np.argmax(np.where(signal.values.any(axis=0), y_mm, 0))
    assert y_mm[tip] > foot.sole.length_mm + 30

    def measured_with(values):
        numbers, drawing = measure_trial(entry, replace(signal, values=values), layout, foot.sole)
        return numbers.regions["Hallux"], drawing.sensor_peaks

    hallux, drawn = measured_with(signal.values)
    smooth_hallux, smooth_drawn = measured_with(np.where(is_beyond, 0, signal.values))
    np.testing.assert_equal((hallux, drawn), (smooth_hallux, smooth_drawn))

    # A high reading on the streak may be a clawed toe's, and a low one that is broad is a long toe's.
    load = signal.values.sum(axis=1, keepdims=True) / signal.values.sum(axis=1).max()
    is_near = np.hypot(*(foot.sole.centres_mm - foot.sole.centres_mm[tip]).T) < 8
    for is_toe, peak_kpa in ((np.arange(len(y_mm)) == tip, 900), (is_near, 190)):
        hallux, drawn = measured_with(np.where(is_toe, peak_kpa * load, signal.values))
        assert hallux["peak_kpa"].mean() == pytest.approx(drawn[tip], abs=0.01)
        assert drawn[tip] > 0.9 * peak_kpa

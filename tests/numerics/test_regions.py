"""The ten regions, the fitted mask and the mean pictures."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from plantar_dash.model.arrays import from_json, to_json
from plantar_dash.model.layouts import STANDARD, Matrix, matrix_layout, one_sensor_each
from plantar_dash.model.recording import Marks, MaskLimits, Signal
from plantar_dash.model.regions import REGIONS
from plantar_dash.numerics.footprints import footprint, separate_feet
from plantar_dash.numerics.pictures import PeakPicture, common_picture, laid_on_each_other, mean_picture
from plantar_dash.numerics.regions import divide
from plantar_dash.readers import read_file
from tests.analyses.gait.test_method import SPEEDPP, speedpp_steps
from tests.numerics.test_footprints import plate_with

PLANTED = ["Hallux", "MTH1", "MTH2", "MTH3", "MTH4", "MTH5", "Lateral midfoot", "Heel"]


def planted_step(side, degrees, hot):
    ((foot, _),) = separate_feet(plate_with(side, degrees, hot))
    return foot.signal.values.max(axis=0), divide(foot.signal, foot.layout, side, Marks()).sole(), foot.layout


def hottest(picture):
    return picture.region_names[picture.region_of.flat[np.nanargmax(picture.values)]]


def test_names_are_clinical_but_a_device_keeps_its_own():
    assert STANDARD.clinical_names == STANDARD.sensor_names() == PLANTED
    loadsol = one_sensor_each("loadsol", ("Heel", "heel", 0.5, 0.1), ("Lateral", "lateral forefoot", 0.7, 0.6))
    assert loadsol.clinical_names == ["Heel", "Lateral"]


def test_the_ten_cover_the_sole_and_the_eight_are_among_them():
    ((foot, _),) = separate_feet(plate_with("left", 25))
    division = divide(foot.signal, foot.layout, "left", Marks(assigned=((0, 8), (1, 0)), amputated=("D1",)))
    sole = division.sole()
    assert sorted(np.concatenate(list(sole.regions.values()))) == list(range(foot.layout.channels))
    assert list(sole.regions) == [name for name in REGIONS if name in sole.regions]
    for region, name in zip(division.for_profiles().regions, PLANTED, strict=True):
        assert list(region.sensors) == sole.regions[name].tolist()
    assert (0 in sole.regions["Lesser toes"], 1 in sole.regions["Hallux"], sole.amputated) == (True, True, ("Hallux",))


def test_limits_of_staff_are_shares_of_the_loaded_footprint():
    layout = matrix_layout("insole", Matrix(41, 15, 5, 5, first_row_on_top=False), in_shoe=True)
    signal = Signal(np.arange(2.0), np.ones((2, layout.channels)))
    sole = divide(signal, layout, "right", Marks(mask=MaskLimits(lengthwise=(0.41, 0.7, 1.0)))).sole()
    assert sole.centres_mm[sole.regions["Heel"], 1].max() == pytest.approx(80)


def forefoot_peak(signal):
    regions = divide(signal, SPEEDPP, "right", Marks()).sole().regions
    peaks = signal.values.max(axis=0)
    return max((name for name in regions if name.startswith("MTH")), key=lambda name: peaks[regions[name]].max())


@pytest.mark.parametrize("subject", ["000", "001", "003", "004", "006", "007", "009"])
def test_real_steps_keep_their_regions_without_toes_and_agree_with_their_picture(real_data, subject):
    steps = []
    moved = []
    for signal in speedpp_steps(real_data, subject):
        signal = Signal(signal.time_s[::5], signal.values[::5])
        toeless = replace(signal, values=signal.values * (footprint(signal, SPEEDPP).y <= 0.83))
        moved.append(forefoot_peak(toeless) != forefoot_peak(signal))
        steps.append((signal.values.max(axis=0), divide(signal, SPEEDPP, "right", Marks()).sole(), SPEEDPP))
    picture = mean_picture(steps)
    beneath = RegularGridInterpolator(
        (picture.y_mm, picture.x_mm), np.nan_to_num(picture.values), bounds_error=False, fill_value=0
    )
    correlations = [
        np.corrcoef(peaks, beneath(centres_mm[:, ::-1]))[0, 1]
        for (peaks, _, _), centres_mm in zip(steps, laid_on_each_other(steps), strict=True)
    ]
    assert np.mean(moved) < 0.1
    assert np.mean(correlations) >= 0.95


def test_steps_at_any_angle_make_one_sharp_picture():
    steps = [planted_step("right", degrees, hot=1) for degrees in (0, 25, 90, 200)]
    picture = mean_picture(steps)
    assert hottest(picture) == "MTH1"
    assert np.nanmax(picture.values) == pytest.approx(np.mean([peaks.max() for peaks, _, _ in steps]), rel=0.03)
    assert np.nanmax(mean_picture(steps[1:2]).values) == steps[1][0].max()
    assert hottest(from_json(to_json(picture), PeakPicture)) == "MTH1"


def test_feet_of_either_side_and_any_size_are_laid_on_each_other():
    right = mean_picture([planted_step("right", 0, hot=5)])
    left = mean_picture([planted_step("left", 25, hot=5)])
    larger = replace(
        left, x_mm=1.1 * left.x_mm, width_mm=1.1 * left.width_mm, y_mm=1.2 * left.y_mm, length_mm=1.2 * left.length_mm
    )
    common = common_picture([right, larger], ["right", "left"])
    assert hottest(common) == "MTH5"
    assert np.nanmax(common.values) == pytest.approx(np.nanmax(right.values), rel=0.08)
    assert common.x_mm[np.nanargmax(common.values) % len(common.x_mm)] > 0


def test_sensors_are_averaged_one_by_one_without_those_left_out():
    signal = Signal(np.arange(2.0), np.ones((2, 8)))
    left, right = (divide(signal, STANDARD, side, Marks()).sole() for side in ("left", "right"))
    first = mean_picture([(np.arange(8.0), left, STANDARD), (np.array([np.nan, *range(3, 10)]), left, STANDARD)])
    assert first.values.tolist() == [0, *range(2, 9)]
    common = common_picture([first, mean_picture([(np.zeros(8), right, STANDARD)])], ["left", "right"])
    assert common.values.tolist() == (first.values / 2).tolist()
    assert common.sole.centres_mm == pytest.approx(right.centres_mm)


@pytest.fixture(scope="module")
def fscan_left(real_data):
    (foot,) = read_file("P1_L.asf", (real_data / "insole/fscan/SubjP01L.asf").read_bytes())[1].recordings
    return foot


def regional_peaks(values, division):
    return {name: values[:, own].max() for name, own in division.sole().regions.items()}


@pytest.mark.parametrize("shift", [(-2, 0), (-1, 1), (0, 0)])
def test_regions_and_moved_sensors_follow_a_foot_that_has_shifted_on_its_insole(fscan_left, shift):
    signal, layout = fscan_left.signal, fscan_left.layout
    top = int(signal.values.max(axis=0).argmax())
    first = divide(signal, layout, "left", Marks(assigned=((top, 0),)))
    rows, columns = layout.matrix.row_and_column()
    images = np.zeros((len(signal.time_s), layout.matrix.rows, layout.matrix.columns))
    images[:, rows, columns] = signal.values
    values = np.roll(images, shift, axis=(1, 2))[:, rows, columns]
    later = divide(replace(signal, values=values), layout, "left", Marks(), like=first)
    assert later.shift == shift
    assert regional_peaks(values, later) == regional_peaks(signal.values, first)


def test_an_insole_that_brings_the_arch_into_contact_is_no_shift(fscan_left):
    first = divide(fscan_left.signal, fscan_left.layout, "left", Marks())
    values = fscan_left.signal.values.copy()
    values[:, first.sole().regions["Medial midfoot"]] += 40
    later = divide(replace(fscan_left.signal, values=values), fscan_left.layout, "left", Marks(), like=first)
    assert later.region_of.tolist() == first.region_of.tolist()


@pytest.mark.parametrize("unloaded_share", [0.3, 0.55])
def test_a_foot_whose_heel_bears_nothing_in_its_shoe_keeps_its_regions(fscan_left, unloaded_share):
    whole = divide(fscan_left.signal, fscan_left.layout, "left", Marks())
    values = fscan_left.signal.values * (whole.sole().centres_mm[:, 1] > unloaded_share * whole.sole().length_mm)
    on_tiptoe = divide(replace(fscan_left.signal, values=values), fscan_left.layout, "left", Marks())
    assert regional_peaks(values, on_tiptoe)["Heel"] == 0
    loaded = values.any(axis=0)
    assert np.mean(on_tiptoe.region_of[loaded] == whole.region_of[loaded]) > 0.85

import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import Matrix, matrix_layout
from plantar_dash.model.recording import Label, Marks, MaskLimits, Recording, Signal
from plantar_dash.numerics.footprints import footprint, separate_feet
from plantar_dash.numerics.regions import with_regions
from plantar_dash.readers import read_file
from tests.readers import samples

# Centres in mm (lateral, forward) of blobs under D1, the five metatarsals, the lateral midfoot and the heel.
SPOTS_MM = np.array([(-30, 232), (-32, 182), (-10, 182), (6, 178), (22, 172), (38, 164), (24, 110), (2, 32)])
RADII_MM = np.array([18, 17, 17, 17, 17, 15, 40, 32])


def plate_with(side, degrees, hot=None):
    """One roll-over from heel to toe, at any angle, on a plate of 5 mm cells."""
    layout = matrix_layout("plate", Matrix(80, 80, 5, 5, first_row_on_top=False, whole_plate=True), in_shoe=False)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    points = (layout.matrix.points_mm() - 200) @ [[cos, -sin], [sin, cos]] * [1 if side == "right" else -1, 1] + [
        0,
        125,
    ]
    offsets = (points[:, None] - SPOTS_MM) * np.where(np.arange(8)[:, None] == 6, [2.8, 0.8], 1)
    blobs = np.maximum(1 - (np.linalg.norm(offsets, axis=2) / RADII_MM) ** 2, 0) * np.where(
        np.arange(8) == hot, 900, 100
    )
    timing = np.maximum(1 - ((np.linspace(-80, 330, 60)[:, None] - SPOTS_MM[:, 1]) / 90) ** 2, 0)
    return Recording(Label("P1"), layout, "kPa", Signal(np.arange(60) / 100, timing @ blobs.T))


@pytest.mark.parametrize("degrees", [0, 25, 90, 200])
@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("hot", [0, 1, 3, 5, 6, 7])
def test_side_and_hot_region_are_found_at_any_angle(side, degrees, hot):
    ((foot, cut_off),) = separate_feet(plate_with(side, degrees, hot))
    assert (foot.label.side, foot.label.side_detected, cut_off) == (side, True, None)
    regions = with_regions(foot.signal, foot.layout, side, Marks()).regions
    assert foot.signal.values.max(axis=0).argmax() in regions[hot].sensors


def test_the_mask_can_be_adjusted():
    ((foot, _),) = separate_feet(plate_with("right", 0))

    def sizes(**marks):
        return [len(r.sensors) for r in with_regions(foot.signal, foot.layout, "right", Marks(**marks)).regions]

    heel_sensor = with_regions(foot.signal, foot.layout, "right", Marks()).regions[7].sensors[0]
    assert sizes(mask=MaskLimits(lengthwise=(0.15, 0.6, 0.83)))[7] < sizes()[7]
    assert np.subtract(sizes(assigned=((heel_sensor, 0),)), sizes()).tolist() == [1, 0, 0, 0, 0, 0, 0, -1]


def test_a_foot_that_stands_on_a_plate_throughout_is_not_cut_off():
    step = plate_with("left", 180)
    standing = replace(
        step, samples=Signal(np.arange(20.0), np.outer(np.linspace(1, 1.1, 20), step.signal.values.max(axis=0)))
    )
    assert [(foot.label.side, cut_off) for foot, cut_off in separate_feet(standing)] == [("left", None)]


def steps_of(real_data, word):
    (path,) = (path for path in samples.MATRICES if word in path)
    return separate_feet(read_file("plate", samples.content(real_data / path))[1].recordings[0])


@pytest.mark.parametrize(
    ("name", "frames", "whole"),
    [
        ("barefoot_1", [76, 81, 83], [0, 1, 1]),
        ("barefoot_3", [80, 94, 89, 49], [1, 0, 1, 0]),
        ("barefoot_4", [78, 78, 83], [1, 1, 1]),
    ],
)
def test_real_steps_are_separated_and_alternate(real_data, name, frames, whole):
    steps = steps_of(real_data, name)
    assert [len(foot.signal.time_s) for foot, _ in steps] == frames
    assert [cut_off is None for _, cut_off in steps] == whole
    sides = [footprint(foot.signal, foot.layout).side for foot, _ in steps]
    assert all(sides[i] != sides[i + 1] for i in range(len(sides) - 1))


@pytest.mark.parametrize(("name", "side"), [("emed", "right"), ("footscan_test", "right"), ("fscan_testL", "left")])
def test_known_sides_are_detected(real_data, name, side):
    ((foot, _),) = steps_of(real_data, name)
    assert footprint(foot.signal, foot.layout).side == side


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_mean_footprints_sides_are_detected(real_data, side):
    with zipfile.ZipFile(real_data / "plate" / "mun104" / "MUN104.csv.zip") as packed:
        image = np.loadtxt(io.BytesIO(packed.read(f"MUN104{side[0].upper()}.csv")), delimiter=",")
    layout = matrix_layout("mean", Matrix(*image.shape, 5, 5, first_row_on_top=False), in_shoe=False)
    assert footprint(Signal(np.arange(2.0), np.tile(image.ravel(), (2, 1))), layout).side == side


@pytest.mark.parametrize("name", ["iscan", "NA1", "cat -"])
def test_fingers_and_paws_are_not_feet(real_data, name):
    with pytest.raises(Refused, match="human footprint"):
        steps_of(real_data, name)

"""The geometry of stored recordings, and the regions that a foot's recordings share."""

import numpy as np
import pandas as pd
import pytest

from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import MaskLimits
from plantar_dash.model.regions import REGIONS
from plantar_dash.pipeline.masking import open_mask
from plantar_dash.pipeline.preprocessing import signal_and_regions
from plantar_dash.pipeline.soles import sole_of
from plantar_dash.study import recordings


def soles(study):
    return [sole_of(study, entry, recordings.signal(study, entry.id)) for entry in recordings.entries(study)]


def numbers(sole):
    return {name: (channels + 1).tolist() for name, channels in sole.regions.items()}


def test_pedar_has_its_ten_regions_and_each_sensors_area(study, add, real_data):
    folder = real_data / "insole" / "pedar"
    add({"P1.asc": (folder / "pedar_example.asc").read_bytes()})
    left, right = soles(study)
    assert tuple(right.regions) == REGIONS
    assert numbers(right)["Lesser toes"] == [81, 82, 85, 86, 87, 88, 89, 92, 93, 94, 95, 97, 98, 99]
    assert numbers(right)["Medial midfoot"] == [27, 28, 29, 34, 35, 36, 41, 42, 43, 48, 49, 50, 55, 56, 57]
    assert 100 * right.areas_cm2 == pytest.approx(pd.read_csv(folder / "sensor_geometry.csv")["area_mm2_y"])
    assert right.centres_mm[right.regions["Hallux"], 0].max() < 0
    assert np.array(left.shapes_mm) == pytest.approx(np.array(right.shapes_mm) * [-1, 1])


@pytest.mark.parametrize(
    ("file", "stated", "instead", "reason"),
    [
        ("pedar/pedar_example.asc", b"y-1865", b"y-1865", None),
        ("pedar/pedar_example.asc", b"y-1865", b"ys-1865", "not known for pedar size YS"),
        ("moticon/230927_102231.txt", b"Size: 7", b"Size: 7", None),
        ("moticon/230927_102231.txt", b"Size: 7", b"Size: 4", "not known for Moticon size 4"),
    ],
)
def test_the_size_decides_the_areas_also_in_a_layout_stored_without_it(
    study, add, real_data, file, stated, instead, reason
):
    add({"P1.txt": (real_data / "insole" / file).read_bytes().replace(stated, instead)})
    sole = soles(study)[0]
    assert reason in sole.why_no_areas if reason else sole.why_no_areas is None
    assert (sole.areas_cm2 is None) == bool(reason)
    assert sum(map(len, sole.regions.values())) == len(sole.shapes_mm) == len(sole.centres_mm)
    study.write("UPDATE layouts SET data = json_remove(data, '$.size')")
    assert to_json(soles(study)[0]) == to_json(sole)


def test_the_hot_big_toe_of_a_real_foot_in_a_shoe_is_the_hallux(study, add, real_data):
    add({"P1.csv": (real_data / "insole" / "xsensor" / "xsensor_data.csv").read_bytes()})
    for entry, sole in zip(recordings.entries(study), soles(study), strict=True):
        assert recordings.signal(study, entry.id).values.max(axis=0).argmax() in sole.regions["Hallux"]


def without_heel(movie):
    """The same walk with the last twelve rows of every frame unloaded."""
    head, *frames = movie.split("Frame ")
    for number, frame in enumerate(frames):
        lines = frame.split("\n")
        lines[49:61] = [",".join(cell if cell == "B" else "0" for cell in line.split(",")) for line in lines[49:61]]
        frames[number] = "\n".join(lines)
    return "Frame ".join([head, *frames])


def test_a_foots_visits_share_their_regions_and_their_corrections(study, add, real_data):
    movie = (real_data / "insole" / "fscan" / "SubjP01L.asf").read_text()
    add({"P1_1_L.asf": movie})
    (alone,) = soles(study)
    add({"P1_2_L.asf": without_heel(movie), "P2_2_L.asf": without_heel(movie).replace(",0,", ",1,", 1)})
    first, second, other_person = map(numbers, soles(study))
    assert first == second == numbers(alone) != other_person

    later = recordings.entries(study)[1]
    recordings.cache_features(study, "key", [(later, "measured")])
    mask = open_mask(study, later.id)
    sensor = first["MTH3"][10]
    assert mask.correct(mask.version, MaskLimits(lengthwise=(0.2, 0.6, 0.83)), [sensor - 1], place=8)
    first, second, _ = map(numbers, soles(study))
    assert first == second
    assert sensor in second["Lesser toes"]
    assert len(second["Heel"]) < len(alone.regions["Heel"])
    for_profiles = signal_and_regions(study, later)[1].regions[3]
    assert {channel + 1 for channel in for_profiles.sensors} <= set(second["MTH3"])
    assert recordings.cached_features(study, "key", [later]) == {}

    corrected = open_mask(study, later.id)
    with pytest.raises(Refused, match="Somebody has changed"):
        corrected.reset(mask.version)
    assert corrected.reset(corrected.version)
    assert numbers(soles(study)[1]) == numbers(alone)

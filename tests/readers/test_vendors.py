import gzip
import json
import re

import numpy as np
import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.pipeline.describing import describe
from plantar_dash.readers import READERS, open_source, read_file
from tests.builders import recording
from tests.readers import samples

ONE_OF_EACH = {
    "pedar": "insole/pedar/pedar_example.asc",
    "moticon": "insole/moticon/230927_102231.txt",
    "tekscan": "insole/fscan/SubjP01L.asf",
    "xsensor": "insole/xsensor/xsensor_data.csv",
    "stappone": "insole/stappone/stappone_example.csv",
    "loadsol": "insole/loadsol/test_poids.txt",
    "emed": "plate/pressure/emed_test.lst",
    "footscan": "plate/pawlabeling/barefoot_4 - 11-3-2005 - Entire Plate Roll Off.zip",
    "footscan workbook": "plate/pressure/footscan_test.xls",
    "gaitpdb": "insole/gaitpdb/plain/GaPt03_01.txt",
    "step table": "cop-tables/cop-keypoints-both.csv",
    "mapped table": "insole/homemade/P01/0.csv",
}
HOMEMADE = {
    "device": "textile insole",
    "unit": "",
    "columns": {"time": 1},
    "sensors": [{"column": 2, "across": 0.58, "along": 0.08}, {"column": 3, "across": 0.5, "along": 0.65}],
}


def read(data, path="upload.dat"):
    return read_file(path, data, {"mapping-any": json.dumps(HOMEMADE)})


def digests(data):
    return [
        (foot.samples.digest(), foot.samples.row_axis().round(6).tolist(), foot.unit)
        for foot in read(data)[1].recordings
    ]


def check_contract(foot):
    """What every reader promises of every recording."""
    signal, layout = foot.samples, foot.layout
    assert signal.as_array().shape == (len(signal.row_axis()), layout.channels if foot.kind == "pressure" else 10)
    assert signal.row_axis()[0] == 0
    assert (np.diff(signal.row_axis()) > 0).all()
    assert not np.isinf(signal.as_array().astype(np.float32)).any()
    assert foot.unit in ("kPa", "N", None)
    assert foot.label.side in ("left", "right", None)
    assert foot.label.participant
    assert foot.label.date is None or re.fullmatch(r"\d{4}-\d\d-\d\d", foot.label.date)
    assert all(sensor < layout.channels for region in layout.regions for sensor in region.sensors)


@pytest.fixture(params=[*ONE_OF_EACH, "plain"])
def sample(request, real_data):
    name = request.param
    return name.removesuffix(" workbook"), recording().encode() if name == "plain" else samples.content(
        real_data / ONE_OF_EACH[name]
    )


def test_every_reader_of_recordings_has_a_sample():
    thermal = {"thermal image", "thermogram database", "temperature matrix"}
    sway = {"c3d", "trc", "vicon", "force plate", "marker table", "sheet of trials"}
    assert READERS.keys() - ONE_OF_EACH.keys() == {"plain", "participant sheet", "unsupported", *thermal, *sway}


def test_the_reader_contract(sample):
    name, data = sample
    found, contents = read(data)
    assert found == name  # By content: the file's name says nothing.
    for foot in contents.recordings:
        check_contract(foot)
    assert digests(gzip.compress(data, 1)) == digests(data)


def test_encodings_and_line_ends_change_nothing(sample):
    text = open_source("", sample[1]).flat_text
    variations = [
        text.encode("utf-16"),
        text.replace("\n", "\r\n").encode("cp1252"),
        (text + "\n\n").encode("utf-8-sig"),
    ]
    if "\t" in text:
        variations.append(re.sub(r"(?<=\d)\.(?=\d+[\t\n])", ",", text).encode())
    else:
        variations.append(text.replace(",", ";").encode())
    assert [digests(data) for data in variations] == [digests(sample[1])] * 4


def test_seeded_damage_gives_a_clean_refusal_or_a_valid_recording(sample):
    name, data = sample
    if name == "footscan" and len(data) > 10**7:
        data = data[: data.index(b"Frame 30 ")]
    random, refusals = np.random.default_rng(0), 0
    for round_ in range(60):
        # Headers are a sliver of the file but hold most of what can go wrong.
        at = int(random.integers(min(len(data), (600, 2500, len(data))[round_ % 3])))
        junk = [b"", b"\n", b"0", b"-", b",", b"\t", b'"', b"1e999", b"\xff\x00", random.bytes(3)][random.integers(10)]
        damaged = data[:at] + (junk + data[at + int(random.choice([0, 1, 1, 9, 300])) :] if round_ % 7 else b"")
        try:
            feet = [foot for whole in read(damaged)[1].recordings for _, foot in describe(whole, "")]
        except Refused:
            refusals += 1
        else:
            for foot in feet:
                check_contract(foot)
    assert refusals


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_file_cut_in_the_middle_of_a_line_is_refused(real_data, name):
    data = samples.content(real_data / ONE_OF_EACH[name])
    with pytest.raises(Refused):
        read(data[: data.index(b"\n", len(data) // 2) + 8] if name != "footscan workbook" else data[:100_000])


@pytest.mark.parametrize("path", samples.INSOLES)
def test_insoles_give_their_facts(real_data, command, path):
    name, unit, factor, feet = samples.INSOLES[path]
    out = command("inspect", real_data / path)[1]
    assert out["format"] == name
    for found, (side, length, channels, most, total) in zip(out["recordings"], feet, strict=True):
        assert [found[key] for key in ("side", "unit", "samples", "channels")] == [side, unit, length, channels]
        assert [found["max"], found["total"]] == pytest.approx([most * factor, total * factor], rel=1e-6)
    key, totals = (
        ("first_sensor_total", samples.FIRST_SENSOR_TOTALS)
        if path in samples.FIRST_SENSOR_TOTALS
        else ("first_frame_total", samples.FIRST_FRAME_TOTALS)
    )
    assert [found[key] / factor for found in out["recordings"]] == pytest.approx(totals[path], rel=1e-6)


@pytest.mark.parametrize("path", samples.LOADSOL)
def test_loadsol_gives_its_facts_with_lost_samples_as_missing(real_data, command, path):
    rows, seconds, feet = samples.LOADSOL[path]
    for found, (side, heel, total) in zip(command("inspect", real_data / path)[1]["recordings"], feet, strict=True):
        assert [found[key] for key in ("side", "unit", "samples", "duration_s")] == [side, "N", rows, seconds]
        assert found["min"] >= 0
        assert [found["first_sensor_total"] - found["missing"] / 3, found["total"]] == pytest.approx(
            [heel, total], rel=1e-6
        )


@pytest.mark.parametrize("path", samples.MATRICES)
def test_matrices_give_their_facts(real_data, command, path):
    factor, shape, most, at, mean, cells, fullest, frame, cop = samples.MATRICES[path]
    (found,) = command("inspect", real_data / path)[1]["recordings"]
    matrix = found["matrix"]
    assert [found["samples"], matrix["rows"], matrix["columns"]] == shape
    assert [matrix["max_at"], matrix["cells_loaded"], matrix["fullest_frame"]] == [at, cells, frame]
    assert [found["max"] / factor, matrix["fullest_frame_total"] / factor] == pytest.approx([most, fullest], rel=1e-6)
    assert [matrix["mean_loaded"] / factor, *matrix["fullest_frame_cop"]] == pytest.approx([mean, *cop], abs=0.005)


@pytest.mark.parametrize(
    ("path", "name"),
    [("plate/pressure/pliance_test.asc", "pliance"), ("plate/pawlabeling/RawDataGaitAnalysis.txt.zip", "zebris")],
)
def test_an_unsupported_export_is_refused_by_name(real_data, command, path, name):
    status, out = command("inspect", real_data / path)
    assert (status, f"{name} export" in out["error"]) == (1, True)


def test_names_in_headers_go_nowhere(real_data, study, add, caplog):
    name = b"Zzyzx Qqq 1931-02-03"
    edits = {
        "pedar": b"3DI_S001",
        "moticon": b"Some walking steps",
        "tekscan": b"SubjectP10",
        "xsensor": b"SUBJECT",
        "emed": b"novfile",
        "loadsol": b"test_poids",
    }
    files = {
        f"P{n}_1.txt": samples.content(real_data / ONE_OF_EACH[kind]).replace(old, name)
        for n, (kind, old) in enumerate(edits.items())
    }
    files |= {f"cut-{path}": data[:3000] for path, data in files.items()}
    files["own.csv"] = b"Patient," + name + b"\n\n" + samples.content(real_data / ONE_OF_EACH["mapped table"])
    done = add(files)
    assert [outcome.status for outcome in done[:6]] == ["imported"] * 6
    assert done[-1].status == "needs-input"
    catalogue = "\n".join(study.db.iterdump())
    assert not re.search("Zzyzx|1931-02", f"{done} {catalogue} {caplog.text}")


def test_the_side_that_tekscan_appends_leaves_the_rest_of_the_name_its_meaning(real_data):
    (foot,) = read_file("P017_baselineL.asf", samples.content(real_data / ONE_OF_EACH["tekscan"]))[1].recordings
    assert str(foot.label) == "P017, session baseline, left foot"

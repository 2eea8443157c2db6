import json
import re

import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.readers import open_source, read_file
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


@pytest.fixture(params=[*ONE_OF_EACH, "plain"])
def sample(request, real_data):
    name = request.param
    return name.removesuffix(" workbook"), recording().encode() if name == "plain" else samples.content(
        real_data / ONE_OF_EACH[name]
    )


def test_decimal_commas_and_semicolons_change_nothing(sample):
    text = open_source("", sample[1]).flat_text
    varied = re.sub(r"(?<=\d)\.(?=\d+[\t\n])", ",", text) if "\t" in text else text.replace(",", ";")
    assert digests(varied.encode()) == digests(sample[1])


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

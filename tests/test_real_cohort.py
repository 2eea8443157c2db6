"""gaitpdb against the answers that come with it."""

import csv
import json

import numpy as np
import pytest

from plantar_dash.analyses.profiles.features import measure
from plantar_dash.analyses.profiles.method.distances import distance_matrix, region_centres
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.pipeline.overview import overview
from plantar_dash.readers import read_file
from plantar_dash.study import participants, recordings


@pytest.fixture
def expected(gaitpdb):
    return json.loads((gaitpdb / "expected_profiles.json").read_text("utf-8"))


def test_every_file_gives_its_facts(gaitpdb):
    for facts in csv.DictReader((gaitpdb / "facts.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        name = facts["file"] + ".gz"
        left, right = (r.signal for r in read_file(name, (gaitpdb / "recordings" / name).read_bytes())[1].recordings)
        found = [len(left.time_s), max(left.values.max(), right.values.max()), left.values[:, 0].sum()]
        found += [left.values.sum(), right.values.sum()]
        names = ["frames", "max_sensor_N", "sum_L1", "sum_left_sensors", "sum_right_sensors"]
        assert found == pytest.approx([float(facts[name]) for name in names], rel=1e-6)


@pytest.mark.parametrize("distance", ["rpp", "pairs", "centers"])
def test_raw_preset_gives_the_expected_profiles(gaitpdb_study, expected, distance, command):
    feet = measure(gaitpdb_study, select(gaitpdb_study, Selection()), Preprocessing.of("raw")).features
    matrix, wanted = distance_matrix(feet, distance), expected[distance]
    assert matrix[0, 1] == pytest.approx(wanted["first_foot_left_to_right"], abs=1e-6)
    assert matrix.sum() / (226 * 225) == pytest.approx(wanted["mean_over_distinct_pairs"], abs=1e-6)
    assert [len(region_centres(v)) for v in np.transpose([f.mean_rpp for f in feet])] == expected[
        "centers_clusters_per_sensor"
    ]
    for k, run in wanted["kmedoids"].items():
        _, out = command(
            "profiles", "--study", gaitpdb_study.folder, "--preset", "raw", "--distance", distance, "--k", k
        )
        assert [out["cost"], out["silhouette"]] == pytest.approx([run["cost"], run["silhouette"]], abs=2e-6)
        assert [cluster["size"] for cluster in out["clusters"]] == run["sizes"]
        assert [out["feet"][0]["file"], out["feet"][0]["side"]] == expected["first_foot"]
        assert out["feet"][0]["mean_rpp"] == pytest.approx(expected["first_foot_mean_rpp"], abs=1e-6)


def test_all_are_walking_and_have_their_details(gaitpdb_study):
    entries = recordings.entries(gaitpdb_study)
    people = participants.recorded(gaitpdb_study, entries).values()
    assert {entry.set.activity for entry in entries} == {"walking"}
    assert sorted(person.group for person in people) == ["patient"] * 58 + ["volunteer"] * 49
    assert all(140 < (person.height_cm or 170) < 200 and person.sex for person in people)


def test_the_walk_that_the_database_has_twice_is_pointed_out(gaitpdb_study):
    assert overview(gaitpdb_study).same_samples == [("JuCo26", "JuPt01")]


def test_both_demographics_files_say_the_same(gaitpdb):
    text, workbook = (
        {
            p.id: (p.group, p.sex, p.age_years, p.height_cm, p.weight_kg)
            for p in read_file(f.name, f.read_bytes())[1].participants
        }
        for f in (gaitpdb / "demographics.txt", gaitpdb / "demographics.xls")
    )
    assert len(text) == 166
    assert text["GaPt03"] == ("patient", "f", 82, 145, 50)
    assert text["JuCo10"] == workbook["JuCo10"] == ("volunteer", "f", 62, 167, 78)


def test_a_file_and_its_gz_are_one(gaitpdb, tmp_path, command):
    files = [gaitpdb / "plain" / "GaCo01_01.txt", gaitpdb / "recordings" / "GaCo01_01.txt.gz"]
    _, out = command("import", *files, "--study", tmp_path / "study")
    assert [file["status"] for file in out["files"]] == ["imported", "duplicate"]


def test_a_cut_off_walk_is_refused_wherever_it_is_cut(gaitpdb, add):
    data = (gaitpdb / "plain" / "GaCo01_01.txt").read_bytes()
    line_end = data.index(b"\r\n", 50_000)
    assert {add({"GaCo01_01.txt": data[: line_end - back]})[0].status for back in (5, 20, 60)} == {"refused"}

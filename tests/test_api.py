"""The Python API against the commands, and what it promises about files and studies."""

import json
import re
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import plantar_dash as plantar
from plantar_dash.cli import main
from plantar_dash.demo.files import write_cohort, write_companions
from plantar_dash.pipeline import columns
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.readers.batch import files_under
from plantar_dash.study import corrections, recordings
from tests.builders import recording, rows_of, text_of, values

FEET = {f"P{number}_L.csv": recording(number) for number in range(1, 7)}
SHEET = "participant,group,weight,hba1c\n" + "".join(f"P{n},patient,{70 + n},{n}.5\n" for n in range(1, 7))


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def assert_has(table, records, names):
    for name in names:
        found = [None if pd.isna(value) else value for value in table[name]]
        assert found == [record[name] for record in records], name


def assert_draws(result):
    assert isinstance(result.plot(), go.Figure)
    assert result.plot().data
    assert all(figure.data for figure in result.figures().values())
    assert "DEMO" not in repr(result)


@pytest.fixture(scope="module")
def companions(tmp_path_factory):
    """The same files as a dataset and as a study."""
    folder = tmp_path_factory.mktemp("companions")
    sheet = write_cohort(folder / "files", patients=3, volunteers=3)[-1]
    paths = [sheet, *write_companions(folder / "files", patients=3, volunteers=3)]
    study = open_study(folder / "study", create=True)
    import_files(study, files_under(paths))
    return plantar.read(paths), study.folder


@pytest.fixture
def feet(tmp_path):
    return plantar.read(written(tmp_path / "files", FEET | {"people.csv": SHEET}))


def test_profiles_are_the_commands_on_gaitpdb(gaitpdb, gaitpdb_study, command):
    from_files = plantar.profiles(plantar.read(gaitpdb / "recordings", gaitpdb / "demographics.txt"))
    from_study = plantar.profiles(plantar.open_study(gaitpdb_study.folder))
    _, out = command("profiles", "--study", gaitpdb_study.folder, "--stability")
    for result in (from_files, from_study):
        assert (result.k, result.silhouette) == (out["k"], out["silhouette"])
        assert_has(result.members, out["feet"], ["file", "participant", "group", "side", "cluster", "silhouette"])
        assert result.members.filter(like="mean_rpp_").values.tolist() == [foot["mean_rpp"] for foot in out["feet"]]
        assert_has(result.summary, out["clusters"], ["cluster", "name", "size", "people"])
    assert from_files.verdict == out["verdict"]
    assert_has(from_files.stability, out["clusters"], ["stability"])
    assert_draws(from_files)


def test_gait_is_the_commands(companions, command):
    feet, study = companions
    result = plantar.gait(feet, clusters=3, seed=2)
    _, out = command("gait", "--study", study, "--clusters", 3, "--seed", 2)
    assert (result.objective, result.agreement) == (out["objective"], out["agreement"])
    assert_has(result.steps, out["steps"], ["participant", "side", "cluster", "contact_s"])
    assert result.steps.filter(like="feature_").values.tolist() == [step["features"] for step in out["steps"]]
    assert result.summary["steps"].sum() == len(out["steps"])
    assert result.left_out["reason"].str.contains("another set").any()
    assert_draws(result)


def test_sensors_are_the_commands(companions, command):
    file = min((companions[1].parent / "files" / "walking").glob("*.asc"))
    _, out = command("sensors", file, "--sensors", 5)
    for foot in out["feet"]:
        result = plantar.sensors(plantar.read(file), size=5, side=foot["side"])
        assert result.best == foot["best"]["sensors"]
        assert result.summary["r2"].tolist() == pytest.approx(foot["best_r2_by_size"], abs=1e-4)
        assert result.groups["sensors"].tolist() == foot["members"]
        assert result.positions["sensor"].tolist()[:5] == result.best
    assert_draws(result)


def test_thermal_is_the_commands(companions, command):
    feet, study = companions
    result = plantar.thermal(feet)
    _, out = command("thermal", "--study", study)
    assert_has(result.feet, out["feet"], ["participant", "side", "median_c", "iqr_c"])
    assert_has(result.asymmetry, out["asymmetry"], ["participant", "flagged"])
    assert_has(result.hot_spots, [site for one in out["asymmetry"] for site in one["sites"]], ["site", "difference_c"])
    assert_has(result.scores, [out["model"], *out["model"]["compared"]], ["people", "auc", "accuracy"])
    with pytest.raises(plantar.Refused, match="Only the features"):
        _ = plantar.thermal(feet, features_only=True).scores
    assert_draws(result)


def test_sway_is_the_commands(companions, command):
    feet, study = companions
    result = plantar.sway(feet, slot_s=10, k=np.array([2, 3]), rate_hz=10)
    _, out = command("sway", "--study", study, "--slot", 10, "--k", 2, "--k", 3, "--rate", 10)
    assert_has(result.slots, out["slots"], ["file", "start_s", "cluster"])
    assert_has(result.runs, out["runs"], ["k", "cost", "dunn"])
    assert_has(result.trials, out["trials"], ["file", "trial", "area_cm2", "velocity_cm_s"])
    assert_has(result.conditions, out["conditions"], ["people", "trials"])
    assert plantar.sway_measures(feet).trials.equals(result.trials)
    assert_draws(result)
    assert_draws(plantar.sway_measures(feet))


def test_a_file_that_cannot_be_read_is_reported_everywhere(tmp_path):
    folder = written(tmp_path / "files", FEET | {"P9_L.csv": "nothing of use"})
    with pytest.warns(plantar.UnreadFilesWarning, match="P9_L.csv"):
        feet = plantar.read(folder)
    assert repr(feet) == "<Dataset: 6 recordings of 6 people; 1 file not read (see .unread)>"
    assert feet.unread["file"].tolist() == ["P9_L.csv"]
    assert plantar.profiles(feet, preset="raw").left_out["file"].tolist() == ["P9_L.csv"]
    with pytest.raises(plantar.Refused, match="could not be read"):
        plantar.read(folder / "P9_L.csv")
    with pytest.raises(plantar.Refused, match="no file or folder"):
        plantar.read(folder, tmp_path / "mistyped")


def test_a_question_is_reported_and_can_be_answered(tmp_path):
    folder = written(tmp_path / "files", FEET | {"P7_L.csv": FEET["P1_L.csv"], "P1_L_copy.txt": FEET["P1_L.csv"]})
    with pytest.warns(plantar.UnreadFilesWarning, match="answers={'same-samples': 'keep-both' or"):
        feet = plantar.read(folder)
    assert feet.unread["question"].tolist() == ["same-samples"]
    answered = plantar.read(folder, answers={"same-samples": "keep-both"})
    assert len(answered.recordings) == 7
    assert answered.files["status"].value_counts().to_dict() == {"imported": 7, "duplicate": 1}


def test_an_unknown_table_in_an_archive_is_read_with_a_mapping(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("P1_L.csv", text_of([["t", *"abcdefgh"], *rows_of(values())[1:]]))
    sensors = [{"column": 2, "across": 0.58, "along": 0.08}, {"column": 3, "across": 0.5, "along": 0.65}]
    mapping = {"device": "textile insole", "unit": "", "columns": {"time": 1}, "time_unit": "s", "sensors": sensors}
    (tmp_path / "mapping.json").write_text(json.dumps(mapping))
    with pytest.raises(plantar.Refused, match="mapping"):
        plantar.read(tmp_path / "all.zip")
    for given in (mapping, tmp_path / "mapping.json"):
        assert "textile insole" in plantar.read(tmp_path / "all.zip", mapping=given).recordings["set"][0]


def test_a_sheets_numbers_are_numbers(feet):
    people = feet.participants
    assert people["weight_kg"].tolist() == [71, 72, 73, 74, 75, 76]
    assert people["hba1c"].tolist() == [1.5, 2.5, 3.5, 4.5, 5.5, 6.5]
    assert people["age_years"].dtype == float


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_open_study_follows_its_staff_and_is_never_written(study, add):
    add(FEET | {"people.csv": SHEET})
    feet = plantar.open_study(study.folder)
    earlier = plantar.profiles(feet, preset="raw", k=2)
    assert len(earlier.members) == 6

    ids = {entry.label.participant: entry.id for entry in recordings.entries(study)}
    note = {"subject": "", "words": "", "reason": "test"}
    changes = {ids["P1"]: {"side": "right"}, ids["P2"]: {"excluded": "Loose insole"}}
    corrections.apply(study, corrections.RECORDING, changes, **note)
    corrections.apply(study, corrections.PARTICIPANT, {"p3": {"withdrawn": True}}, **note)
    columns.hold_back(study, "hba1c")
    before = contents(study.folder)

    result = plantar.profiles(feet, preset="raw", k=2)
    assert result.members["participant"].tolist() == ["P1", "P4", "P5", "P6"]
    assert result.members["side"][0] == "right"
    assert result.left_out["reason"].tolist() == ["Excluded: Loose insole"]
    assert "P3" not in {*feet.recordings["participant"], *feet.participants["participant"]}
    assert "hba1c" not in feet.participants
    assert result.verdict
    with pytest.raises(plantar.Refused, match="study has changed"):
        _ = earlier.verdict
    assert contents(study.folder) == before


def test_the_distances_that_a_study_keeps_are_left_alone(companions, command):
    _, study = companions
    command("sway", "--study", study, "--slot", 15, "--k", 2, "--rate", 10)
    before = contents(study)
    plantar.sway(plantar.open_study(study), slot_s=15, k=3, rate_hz=10)
    assert contents(study) == before


def test_a_studys_folder_is_not_read_as_plain_files(study, add):
    add(FEET)
    with pytest.raises(plantar.Refused, match="open_study"):
        plantar.read(study.folder)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (
            "profiles",
            {"distance": "rp"},
            "distance must be one of 'rpp', 'pairs', 'centers', 'peaks', 'impulses', not 'rp'",
        ),
        ("profiles", {"k": 2.5}, "k must be a whole number from 2"),
        ("profiles", {"span": float("nan")}, "span must be a number from 0 to 0.5"),
        ("profiles", {"recording_set": "pedar"}, "recording_set must be words that pick out one of '"),
        ("gait", {"seed": -5}, "seed must be a whole number from 0"),
        ("sensors", {"size": 0}, "size must be a whole number from 1 to 32"),
        ("thermal", {"features_only": True, "positive": "patient"}, "positive must be None"),
        ("sway", {"method": ["pam", "mean"]}, "method must be one of 'pam', 'dba'"),
    ],
)
def test_a_wrong_argument_is_named_with_what_is_permitted(feet, function, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(plantar, function)(feet, **arguments)
    with pytest.raises(plantar.InvalidParameter, match="feet must be"):
        getattr(plantar, function)("recordings/")


def test_a_figure_has_no_cloud_button(feet, tmp_path):
    figure = plantar.profiles(feet, preset="raw").plot()
    figure.write_html(tmp_path / "plot.html", config={"displayModeBar": True}, include_plotlyjs=False)
    assert '"showSendToCloud": false' in (tmp_path / "plot.html").read_text("utf-8")
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)
    assert "sendChartToCloud" in figure.layout.modebar.remove


def test_the_tutorial_runs_as_written(tmp_path, monkeypatch):
    tutorial = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for line, code in re.findall(r"^    plantar-dash ([^\n]*)|^```python\n(.*?)^```", tutorial, re.M | re.S):
        if line:
            assert main(shlex.split(line)) == 0
        exec(code, names)
    assert len(names["members"]) == 28
    assert (tmp_path / "profiles.html").exists()

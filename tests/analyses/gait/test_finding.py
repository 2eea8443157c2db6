import numpy as np
import pytest

from plantar_dash.analyses.gait import finding
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.demo import cop_tables
from plantar_dash.model.recording import STEP_FEATURES
from plantar_dash.pipeline import correcting, erasure, running
from plantar_dash.study import results
from tests.builders import text_of


@pytest.mark.parametrize(
    ("name", "objective", "paper", "default_svm"),
    [("both", 3.8115, 0.5, 0.75), ("left", 2.6143, 0.76, 0.96), ("right", 2.9135, 0.62, 0.88)],
)
def test_the_paper_s_tables(real_data, study, command, name, objective, paper, default_svm):
    command("import", real_data / "cop-tables" / f"cop-keypoints-{name}.csv", "--study", study.folder)
    status, out = command("gait", "--study", study.folder)
    assert (status, out["objective"]) == (0, pytest.approx(objective, rel=1e-4))
    assert out["agreement"] > paper
    assert (out["folds"][-1] if name == "both" else out)["agreement"] == pytest.approx(default_svm)
    assert [step["features"] for step in out["steps"]] == cop_tables.features(name).tolist()
    example = finding.load_gait(study, running.run(study, GAIT, finding.GaitRequest(example=name)))
    assert example.models.objective == pytest.approx(out["objective"])


def test_a_real_cohort_is_split_by_person(gaitpdb_study, command):
    out = command("gait", "--study", gaitpdb_study.folder, "--feet", "mirrored")[1]
    assert len({step["participant"] for step in out["steps"]}) == out["groups"]["people"] == 107
    features = np.array([step["features"] for step in out["steps"]])
    assert features.max(axis=0) == pytest.approx(1)
    assert out["agreement"] > 0.9


def table_of(people):
    random = np.random.default_rng(0)
    rows = [[name, "L", *random.uniform(1, 20, 10).round(2)] for name in people for _ in range(6)]
    return text_of([["Participant", "Side", *STEP_FEATURES], *rows])


def test_a_shared_table_of_steps_loses_an_erased_person(study, add):
    add({"steps.csv": table_of(["Zq01", "Zq02", "Zq03"])})
    running.run(study, GAIT, finding.GaitRequest())
    correcting.correct_participant(study, "zq02", {"withdrawn": True})
    erasure.erase(study, "zq02")
    assert not results.listed(study, finding.KIND)
    assert not [path for path in study.folder.rglob("*") if path.is_file() and b"zq02" in path.read_bytes().lower()]
    assert len(finding.load_gait(study, running.run(study, GAIT, finding.GaitRequest())).labels) == 12


def test_a_gap_in_a_table_of_steps_names_its_place(add):
    (outcome,) = add({"steps.csv": text_of([STEP_FEATURES, [1] * 10, [1, "", *[1] * 8]])})
    assert (outcome.status, "Line 3, column “c1y”" in outcome.reason) == ("refused", True)


def test_a_saved_model_places_new_steps_and_refuses_other_kinds(demo, command, tmp_path):
    out = command("gait", "--study", demo.folder, "--feet", "mirrored", "--save", "m", "--out", tmp_path / "r.xlsx")[1]
    assert out["groups"]["accuracy"] > out["groups"]["majority"]
    command("demo", tmp_path / "same", "--patients", 25, "--volunteers", 0, "--companions")
    walks = tmp_path / "same" / "walking"
    status, placed = command(
        "gait", "--study", demo.folder, "--model", "m", walks / "DEMO-P02_1.asc", walks / "DEMO-P02_1.txt"
    )
    known = [step["cluster"] for step in out["steps"] if step["participant"] == "DEMO-P02"]
    assert [step["cluster"] for step in placed["steps"]] == known
    assert (status, ["another kind" in one["reason"] for one in placed["refused"]]) == (1, [True, True])
    assert "no profiles called" in command("assign", walks, "--study", demo.folder, "--profiles", "m")[1]["error"]


def test_a_study_without_walks_says_what_is_needed(study, command):
    assert "no walks" in command("gait", "--study", study.folder)[1]["error"]

"""Mirroring by default, and one model for each step wherever it is shown."""

import numpy as np
import pytest
from dash import html
from sklearn.metrics import adjusted_rand_score

from plantar_dash.analyses.gait import finding
from plantar_dash.analyses.gait.analysis import GAIT
from plantar_dash.model.recording import STEP_FEATURES
from plantar_dash.pipeline import running
from plantar_dash.pipeline.roster import roster
from plantar_dash.web.app import render_page
from tests.builders import text_of

HEADER = ["Participant", "Session", "Side", *STEP_FEATURES]
LINES = ([2, 13, 6, 14, 12, 15, 20, 14, 27, 12], [2, 13, 11, 14, 18, 15, 23, 14, 27, 12])


def steps(person, session, side, line, random, number=10, noise=0.4):
    points = np.add(LINES[line], random.normal(0, noise, (number, 10))).clip(0.1, 19.9 + np.tile([10, 0], 5))
    if side == "L":
        points[:, 1::2] = 20 - points[:, 1::2]
    return [[person, session, side, *row] for row in points.round(2).tolist()]


def cohort(seed, sides="LR", noise=0.4):
    random = np.random.default_rng(seed)
    rows = [row for n in range(8) for side in sides for row in steps(f"P{n}", 1, side, n % 2, random, noise=noise)]
    return text_of([HEADER, *rows])


def shown_rows(study, search):
    parts = html.Div(render_page(study, "/gait/steps", search))._traverse()
    header, *rows = [[cell.children for cell in part.children] for part in parts if isinstance(part, html.Tr)]
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("seed", range(3))
def test_the_default_finds_ways_of_walking_and_not_sides(study, add, command, seed):
    add({"steps.csv": cohort(seed)})
    found = command("gait", "--study", study.folder)[1]["steps"]
    planted = [int(step["participant"][1]) % 2 for step in found]
    assert adjusted_rand_score(planted, [step["cluster"] for step in found]) == 1

    found = command("gait", "--study", study.folder, "--feet", "both", "--clusters", 2)[1]["steps"]
    assert adjusted_rand_score([step["side"] for step in found], [step["cluster"] for step in found]) == 1


def test_a_model_of_left_feet_mirrors_the_right_feet_that_it_places(study, add, command, tmp_path):
    add({"steps.csv": cohort(0, sides="L")})
    known = command("gait", "--study", study.folder, "--save", "m")[1]["steps"]
    (tmp_path / "new.csv").write_text(cohort(1, sides="R"))
    placed = command("gait", "--study", study.folder, "--model", "m", tmp_path / "new.csv")[1]["steps"]
    assert [step["cluster"] for step in placed] == [step["cluster"] for step in known]
    assert {step["cluster_from"] for step in placed} == {"svm"}


@pytest.mark.parametrize("seed", range(3))
def test_a_clustered_step_keeps_its_model_everywhere(study, add, command, tmp_path, seed):
    table = cohort(seed, noise=3)  # The models overlap, so the SVM disagrees with the clustering at their borders.
    add({"steps.csv": table})
    known = command("gait", "--study", study.folder, "--feet", "mirrored", "--clusters", 4, "--save", "m")[1]["steps"]
    (tmp_path / "steps.csv").write_text(table)
    placed = command("gait", "--study", study.folder, "--model", "m", tmp_path / "steps.csv")[1]["steps"]
    assert [step["cluster"] for step in placed] == [step["cluster"] for step in known]

    for member in roster(study):
        for row in shown_rows(study, f"person={member.handle}"):
            foot = (member.person.id, row["Side"])
            own = [step["cluster"] for step in known if (step["participant"], step["side"]) == foot]
            assert [row[f"Model {n} (%)"] for n in range(1, 5)] == [10 * own.count(n) for n in range(1, 5)]
            assert row["Model from"] == "clustering"


def test_a_returning_person_s_visits_are_kept_apart(study, add):
    add({"steps.csv": cohort(0)})
    running.save(study, GAIT, running.run(study, GAIT, finding.GaitRequest()), "Clinic")
    add({"later.csv": text_of([HEADER, *steps("P0", 2, "L", 1, np.random.default_rng(5), number=7)])})
    member = roster(study)[0]
    first, _, second = shown_rows(study, f"person={member.handle}")
    assert (first["Session"], first["Steps"], first["Model from"]) == ("1", 10, "clustering")
    assert (second["Session"], second["Steps"], second["Model from"]) == ("2", 7, "SVM")
    assert {first["Model 1 (%)"], second["Model 1 (%)"]} == {0, 100}
    later = next(entry for entry in member.recordings if entry.label.session == "2")
    assert shown_rows(study, f"person={member.handle}&walk=visit-{later.id}") == [second]


def test_the_report_leaves_out_a_group_of_fewer_than_five(study, add, command, tmp_path):
    sheet = text_of([["participant", "group"], *([f"P{n}", "zebra" if n < 3 else "commonfolk"] for n in range(8))])
    add({"steps.csv": cohort(0), "people.csv": sheet})
    command("gait", "--study", study.folder, "--out", tmp_path / "r.html")
    report = (tmp_path / "r.html").read_text("utf-8").casefold()
    assert ("commonfolk" in report, "zebra" in report) == (True, False)

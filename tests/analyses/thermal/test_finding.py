import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from plantar_dash.analyses.thermal import finding
from plantar_dash.analyses.thermal.analysis import THERMAL
from plantar_dash.analyses.thermal.documents import groups, person
from plantar_dash.analyses.thermal.method.classification import best_features
from plantar_dash.analyses.thermal.method.classifiers import LabelledFeet, nested_scores
from plantar_dash.analyses.thermal.method.scores import auc
from plantar_dash.pipeline import running
from plantar_dash.pipeline.roster import member_called
from plantar_dash.present.html import render
from plantar_dash.present.workbook import workbook
from plantar_dash.study.store import Study
from tests.analyses.thermal.test_method import oval


def matrix(side, seed, **options):
    image = oval(60, **options)[:, :: 1 if side == "L" else -1] + np.random.default_rng(seed).normal(0, 0.1, (60, 24))
    return pd.DataFrame(np.nan_to_num(image).round(3)).to_csv(header=False, index=False)


def cohort(*groups):
    """Four people per group, each group 3 °C warmer than the one before."""
    people = [(f"P{4 * g + n + 1}", group, 25 + 3 * g) for g, group in enumerate(groups) for n in range(4)]
    files = {
        f"{name}_{side}.csv": matrix(side, [n, ord(side)], level_c=level_c + n % 4 / 5)
        for n, (name, _, level_c) in enumerate(people)
        for side in "LR"
    }
    return files | {"people.csv": "participant,group\n" + "".join(f"{name},{group}\n" for name, group, _ in people)}


def analysed(study, **options):
    return finding.load_thermal(study, running.run(study, THERMAL, finding.ThermalRequest(**options)))


def test_the_database(real_data, command, tmp_path):
    folder = real_data / "thermal" / "inaoe"
    command("import", folder, "--study", tmp_path / "study")
    status, found = command("thermal", "--study", tmp_path / "study")
    feet = {(foot["participant"], foot["side"][0].upper()): foot for foot in found["feet"]}
    assert (status, len(feet)) == (0, 222)
    for row in pd.read_csv(folder / "expected_values.csv").itertuples():
        measured = [feet[row.subject, row.side][name] for name in ("median_c", "iqr_c", "tci")]
        assert measured == pytest.approx([row.median, row.iqr, row.TCI], abs=0.001)
    controls = [pair["flagged"] for pair in found["asymmetry"] if pair["participant"].startswith("CG")]
    assert len(controls) == 30
    assert sum(controls) <= 2
    model = found["model"]
    assert (model["positive"], model["better_than_age"], len(model["compared"])) == ("patient", False, 11)
    assert model["age_only_auc"] > 0.95

    result = analysed(Study(tmp_path / "study"))
    assert groups.regions_table(result).rows[4][2].startswith("24.97")
    rows, people = np.array([best_features(foot.features) for foot in result.latest]), np.arange(222) // 2
    positive = np.array([foot.entry.label.key.startswith("dm") for foot in result.latest[::2]])

    def nested_auc(labels, seed):
        return auc(labels, nested_scores(LabelledFeet(rows, people, labels[people].astype(int)), "svm", seed))

    assert np.mean([nested_auc(positive, seed) for seed in range(10)]) >= 0.95
    shuffled = [nested_auc(np.random.default_rng(seed).permutation(positive), seed) for seed in range(10)]
    assert np.mean(shuffled) == pytest.approx(0.5, abs=0.07)


def test_a_saved_model_scores_new_feet(study, add, command, tmp_path):
    add(cohort("Healthy", "Neuropathy"))
    model = command("thermal", "--study", study.folder, "--save", "m")[1]["model"]
    assert (model["positive"], model["auc"], model["age_only_auc"]) == ("Neuropathy", 1, None)
    (new := tmp_path / "new").mkdir()
    for name, level_c in (("N1_L", 25.3), ("N1_R", 25.3), ("N2_L", 28.3)):
        (new / f"{name}.csv").write_text(matrix(name[-1], 99, level_c=level_c))
    (new / "N3_L.csv").write_text("nothing")
    found = command("thermal", "--study", study.folder, "--model", "m", new)[1]
    assert [(one["feet"], one["resemblance"] > 0.5) for one in found["scores"]] == [(2, False), (1, True)]
    assert [one["file"] for one in found["refused"]] == ["N3_L.csv"]
    result = analysed(study)
    assert b"need false-colour pictures" in render(groups.document(result)).encode()
    assert workbook(groups.sheets(result)).startswith(b"PK")
    for section in groups.document(result).sections:
        assert all(go.Figure(picture.figure) for row in section.pictures for picture in row)


def test_three_groups_need_a_choice(study, add, command):
    add(cohort("A", "B", "C"))
    found = command("thermal", "--study", study.folder)[1]
    assert (found["model"], len(found["feet"])) == (None, 24)
    assert "Choose which" in found["no_model_reason"]
    assert analysed(study, positive="c").model.against == ["A", "B"]
    assert analysed(study, positive="C", against="A").model.found.best.people == 8
    assert command("thermal", "--study", study.folder, "--positive", "D")[0] != 0
    assert command("thermal", "--study", study.folder, "--no-model", "--save", "m")[0] != 0


@pytest.mark.parametrize(("second_day", "opening"), [("2025-03-01", "Confirmed: the"), ("2025-03-02", "The")])
def test_repeated_sessions_confirm_and_count_once(study, add, second_day, opening):
    add(
        {
            f"P1_{day}_{side}.csv": matrix(side, [n, ord(side)], level_c=25 + n, hot_c=4 * (side == "R"))
            for n, day in enumerate(("2025-02-28", second_day))
            for side in "LR"
        }
    )
    section = person.section(study, member_called(study, "P1"))
    assert section.lead[0].startswith(f"{opening} right foot is")
    assert all(go.Figure(picture.figure) for picture in section.pictures[0])
    result = analysed(study)
    assert (len(result.feet), bool(result.pairs[0].confirmed)) == (4, second_day == "2025-03-01")
    assert groups.whole_foot_table(result).rows[0][1:3] == [1, section.table.rows[0][1]]
    assert "two groups" in result.model.reason
    assert groups.asymmetry_words(result).endswith("1 person." if result.pairs[0].confirmed else "nobody.")


def test_single_sessions_are_not_reported_as_unconfirmed(study, add):
    add({f"P1_{side}.csv": matrix(side, 0, hot_c=4 * (side == "R")) for side in "LR"})
    assert groups.asymmetry_words(analysed(study)).endswith("nobody has images of two dates.")


def test_one_foot_or_none(study, add):
    add({"P1_R.csv": matrix("R", 0), "people.csv": "participant,group\nP1,patient\nP2,patient\n"})
    assert person.section(study, member_called(study, "P1")).lead[0].startswith("Only the right foot")
    assert person.section(study, member_called(study, "P2")) is None
    assert "in patients" in groups.headline(analysed(study))
    assert "No group has enough people" in render(groups.document(analysed(study)))

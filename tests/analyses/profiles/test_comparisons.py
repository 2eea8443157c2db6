from collections import Counter

import pytest

from plantar_dash.analyses.profiles import comparisons
from plantar_dash.analyses.profiles.analysis import GROUPS, METHODS
from plantar_dash.analyses.profiles.documents.groups import finding
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.side_by_side import side_by_side
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.study import results
from tests.analyses.profiles.test_finding import feet_files, run


def test_every_row_of_the_method_table_opens_as_that_very_run(demo, monkeypatch):
    computed, matrix = [], comparisons.distance_matrix
    monkeypatch.setattr(comparisons, "distance_matrix", lambda feet, name: computed.append(name) or matrix(feet, name))
    result_id = running.run(demo, METHODS, ProfileRequest())
    table = results.load(demo, comparisons.METHODS, result_id, comparisons.MethodComparison)
    assert (computed, len(table.rows)) == (["rpp", "pairs", "centers"], 15)
    assert [run(demo, method=row.method).chosen for row in table.rows] == [row.best for row in table.rows]
    assert table.best.best.silhouette == max(row.best.silhouette for row in table.rows if row.best.qualifies)


def test_on_the_real_cohort_neither_an_outlier_nor_dust_is_best(gaitpdb_study, command):
    rows = command("compare", "methods", "--study", gaitpdb_study.folder, "--preset", "raw")[1]["rows"]
    (best,) = (row for row in rows if row["best"] == "yes")
    assert best["qualifies"] == "yes"
    assert (rows[2]["algorithm"], rows[2]["clusters"], rows[2]["qualifies"]) == ("single", 2, "no")  # 225 + 1
    assert max(row["clusters"] for row in rows) < 49  # DBSCAN's run with the highest silhouette has 49.


@pytest.mark.parametrize("options", ["", "--preset raw", "--distance pairs", "--distance centers", "--group control"])
def test_the_real_cohort_is_never_reliable(gaitpdb_study, command, options):
    _, out = command("profiles", "--study", gaitpdb_study.folder, "--stability", *options.split())
    assert out["verdict"] in ("tentative", "no reliable profiles")
    assert all(0 < cluster["stability"] <= 1 for cluster in out["clusters"] if cluster["is_profile"])


def test_the_demo_is_reliable_and_the_verdict_is_printed_only_when_asked_for(demo, command):
    _, out = command("profiles", "--study", demo.folder, "--stability")
    assert (out["verdict"], min(cluster["stability"] for cluster in out["clusters"]) >= 0.85) == ("reliable", True)
    assert "verdict" not in command("profiles", "--study", demo.folder)[1]


def test_groups_share_three_profiles_and_the_balanced_sample_is_balanced(demo):
    result_id = running.run(demo, GROUPS, ProfileRequest())
    found = results.load(demo, comparisons.GROUPS, result_id, comparisons.GroupComparison)
    assert (
        finding(side_by_side(found))
        == "Patients and volunteers share 3 profiles. Only patients have “Whole forefoot load”."
    )
    assert Counter(person.group for person in found.balanced.people.values()) == {"patient": 18, "volunteer": 18}
    assert [len(one.feet) for one in (found.first, found.second, found.both)] == [62, 36, 98]
    assert run(demo, selection=Selection(balanced_seed=1)).people.keys() != found.balanced.people.keys()


def test_comparing_groups_needs_two(study, add):
    add(feet_files(6))
    with pytest.raises(Refused, match="two groups"):
        running.run(study, GROUPS, ProfileRequest())


def test_merging_two_profiles_moves_the_feet_of_one(demo):
    four, three = run(demo, method=Method(k=4)), run(demo, method=Method(k=3))
    change = comparisons.movement(four, three)
    lost = next(cluster for i, cluster in enumerate(four.shown) if i not in change.pairs)
    assert {four.feet[i].entry.id for i in lost.members} <= {foot.entry.id for foot, _ in change.moved}
    assert len(change.moved) <= len(lost.members) + 3
    assert comparisons.movement(four, four).moved == []


def test_analyses_with_no_foot_in_common_are_not_compared(demo):
    with pytest.raises(Refused, match="no foot in common"):
        comparisons.movement(*(run(demo, selection=Selection(groups=(name,))) for name in ("patient", "volunteer")))


def test_release_on_the_command_line(demo, command):
    _, out = command("release", "--study", demo.folder)
    overall = {row["group"]: row["released"] for row in out["means"] if row["period"] == "all standing"}
    assert overall == pytest.approx({"patient": 9, "volunteer": 13}, abs=2)
    assert out["tests"][0]["p"] < 0.01

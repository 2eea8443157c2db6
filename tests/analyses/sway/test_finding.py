import pytest
from sklearn.metrics import adjusted_rand_score

from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.analyses.sway.method import dtw
from plantar_dash.analyses.sway.method.settings import SwayMethod
from plantar_dash.demo.cohort import cohort
from plantar_dash.demo.sway import planted
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, erasure, running
from plantar_dash.pipeline.roster import roster


def test_the_demo_s_planted_patterns_are_recovered_from_one_matrix(demo, command, monkeypatch, tmp_path):
    monkeypatch.setattr(dtw, "distance_matrix", None)  # The demo has measured these distances already.
    truth = planted([person for person, _ in cohort()])
    for method in ("pam", "dba"):
        status, out = command(
            "sway", "--study", demo.folder, "--k", 4, "--method", method, "--out", tmp_path / "s.xlsx"
        )
        assert (status, len(out["trials"]), len(out["slots"])) == (0, 31, 186)
        assert [slot["start_s"] for slot in out["slots"][:6]] == [0, 5, 10, 15, 20, 25]
        assert adjusted_rand_score(*zip(*((truth[s["file"]], s["cluster"]) for s in out["slots"]), strict=True)) > 0.9
    assert command("sway", "--study", demo.folder)[1]["k"] == 4


def test_erasing_a_person_takes_the_distances_too(demo):
    key = finding.load_sway(demo, running.run(demo, SWAY, finding.SwayRequest())).trials[0].entry.label.key
    assert len(list(demo.arrays.iterdir())) == 1
    correcting.correct_participant(demo, key, {"withdrawn": True})
    erasure.erase(demo, key)
    assert list(demo.arrays.iterdir()) == []


def test_too_many_slots_are_refused_before_any_is_read(demo, monkeypatch):
    monkeypatch.setattr(finding, "MAX_SLOTS", 300)
    monkeypatch.setattr(finding, "stored_trial", None)
    with pytest.raises(Refused, match="310 slots of 3 s, over the limit of 300"):
        running.run(demo, SWAY, finding.SwayRequest(method=SwayMethod(slots_s=(3.0,))))


def test_one_short_trial_is_measured_but_not_clustered(real_data, study, command):
    assert "no quiet-standing trials" in command("sway", "--study", study.folder)[1]["error"]
    command("import", real_data / "sway" / "bmc-trc" / "static_run.trc", "--study", study.folder)
    assert command("sway", "--study", study.folder, "--measures-only")[1]["trials"][0]["area_cm2"] > 0
    assert "Too few slots" in command("sway", "--study", study.folder)[1]["error"]
    assert participant_report(study, roster(study)[0]).sections[-1].title == "Sway in quiet standing"

"""Fittings on real strides, through the command and the Python API."""

import shutil
from html import unescape

import pytest

import plantar_dash as plantar
from plantar_dash.cli import main
from plantar_dash.pipeline.correcting import correct_participant
from plantar_dash.pipeline.opening import open_study
from plantar_dash.study import audit
from tests.analyses.offloading.cases import CASES, write
from tests.analyses.offloading.strides import FScan


@pytest.fixture
def offloading(cases_study, command):
    return lambda participant, *more: command(
        "offloading", "--study", cases_study.folder, "--participant", participant, *more
    )


@pytest.mark.parametrize("name", CASES)
def test_each_case_gives_its_verdict(offloading, name):
    case = CASES[name]
    status, found = offloading(case.participant)
    assert status == 0
    assert {foot["side"]: foot["verdict"] for foot in found["feet"]} == case.verdicts
    right = found["feet"][-1]
    assert case.words in right["reason"]
    assert right["new_hot_spots"] == list(case.new_hot_spots)
    if case.sites:
        peaks = {site["region"]: (site["before_kpa"], site["after_kpa"]) for site in right["sites"]}
        assert peaks == {region: pytest.approx(planted, abs=0.05) for region, planted in case.sites.items()}


def test_small_sensors_are_judged_over_two_square_centimetres(offloading, cases_study, command):
    _, found = offloading("C12")
    _, measured = command("measures", "--study", cases_study.folder, "--where", "participant=C12")
    highest_cell_kpa = max(row["peak_kpa"] for row in measured["rows"] if row["session"] == "after")
    assert max(site["after_kpa"] for site in found["feet"][0]["sites"]) < 200 < highest_cell_kpa


@pytest.mark.parametrize("name", ["round1", "ROUND1", "C14_round1.asc", "10:30", "2023-04-25 10:30"])
def test_a_round_can_be_named(offloading, name):
    _, found = offloading("C14", "--after", name)
    assert ("baseline" in found["before"], "round1" in found["after"]) == (True, True)
    assert found["feet"][1]["verdict"] == "not met"
    assert [one["feet"][1]["verdict"] for one in found["rounds"]] == ["not met", "met"]
    assert "newer walk" in found["notices"][0]


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["--before", "round1", "--after", "10:30"], "the same walk"),
        (["--after", "round9"], "no walk in shoes called"),
        (["--after", "2023-04-25"], "fits"),
    ],
)
def test_a_name_that_gives_no_pair_is_refused(offloading, names, words):
    status, found = offloading("C14", *names)
    assert status == 1
    assert words in str(found)


def test_standing_named_as_after_is_not_assessable(offloading):
    _, found = offloading("C13", "--after", "check")
    assert [(foot["verdict"], "standing" in foot["reason"]) for foot in found["feet"]] == [("not assessable", True)]


def test_the_handout_is_of_the_named_pair_and_is_audited(cases_study, tmp_path, capsys):
    study = open_study(shutil.copytree(cases_study.folder, tmp_path / "copy"))
    out = tmp_path / "handout.html"
    call = ["offloading", "--study", str(study.folder), "--participant", "c14", "--after", "round1", "--out", str(out)]
    assert main(call) == 0
    reason = "MTH1 (380 to 310 kPa, fell 18%) is not relieved"
    assert reason in capsys.readouterr().out
    assert reason in unescape(out.read_text(encoding="utf-8"))
    assert [(line.action, line.participants) for line in audit.lines(study, 1)] == [("export", ["c14"])]

    out.unlink()
    correct_participant(study, "c14", {"withdrawn": True})
    assert (main(call), out.exists()) == (1, False)
    with pytest.raises(plantar.Refused, match="withdrawn"):
        plantar.offloading(plantar.open_study(study.folder), "C14")


def test_the_api_on_files_agrees_with_the_command_on_a_study(offloading, real_data, tmp_path):
    write(CASES["load moved to MTH3"], real_data, tmp_path)
    result = plantar.offloading(plantar.read(tmp_path))
    _, found = offloading("C02")
    assert (result.verdict, result.before, result.after) == ("not met", found["before"], found["after"])
    (site,) = result.sites.drop(columns=["side", "set_aside"]).to_dict("records")
    assert site | {"set_aside": None} == found["feet"][0]["sites"][0]
    assert result.hot_spots[["region", "before_kpa", "after_kpa"]].values.tolist() == [["MTH3", 150, 450]]
    assert result.rounds["verdict"].tolist() == result.feet["verdict"].tolist() == ["not met"]
    assert list(result.figures()) == ["Fitting: Right foot, before", "Fitting: Right foot, after"]
    assert result.plot().data
    assert "new hot spot at MTH3" in result.handout()


def test_the_api_asks_whose_fitting_it_is(cases_study):
    with pytest.raises(plantar.InvalidParameter, match="participant"):
        plantar.offloading(plantar.open_study(cases_study.folder))


@pytest.mark.parametrize(("is_dead", "verdict"), [(False, "met"), (True, "not assessable")])
def test_a_foot_that_lies_a_cell_further_on_has_lost_no_sensor(real_data, tmp_path, is_dead, verdict):
    after = FScan(0.6, "10:30", highest_cell_is_dead=is_dead, rows_moved=1)
    (tmp_path / "P1_before_right.asf").write_text(FScan().text(real_data))
    (tmp_path / "P1_after_right.asf").write_text(after.text(real_data, seed=1))
    assert plantar.offloading(plantar.read(tmp_path), "P1").feet.set_index("side").verdict["right"] == verdict

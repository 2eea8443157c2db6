"""The table of measures as a command, as files, in Python and on its page."""

import csv
import io

import openpyxl
import pandas as pd
import pyarrow.parquet
import pytest
from playwright.sync_api import expect

import plantar_dash as plantar
from plantar_dash.analyses.measures import files
from plantar_dash.analyses.measures.table import measures_table
from plantar_dash.cli import main
from plantar_dash.pipeline import columns, correcting, erasure
from plantar_dash.study import audit, corrections, recordings
from plantar_dash.web.app import create_app
from tests.analyses.measures.walks import LOADS, as_file, walk
from tests.builders import recording

SHEET = "participant,group,weight,hba1c,steps,ward\nZQ1,patient,80,7.5,4000,=1+1\nZQ2,control,70,5,9000,=1+1\n"


@pytest.fixture
def clinic(study, add):
    for heading in ("ward", "steps"):
        columns.admit(study, heading)
    walks = {"ZQ1_1_L": walk(), "ZQ1_1_R": walk(contact=65), "ZQ2_1_L": walk(loads=LOADS + 11)}
    add({f"{name}.csv": as_file(values) for name, values in walks.items()})
    add({"ZQ2_2_L.csv": recording(samples=90), "people.csv": SHEET})
    return study


@pytest.fixture
def measures(clinic, command):
    return lambda *options: command("measures", "--study", clinic.folder, *options)


def test_the_command_gives_rows_feet_and_a_dictionary(measures):
    status, out = measures()
    assert (status, len(out["rows"]), len(out["feet"])) == (0, 32, 4)
    heel = next(row for row in out["rows"] if row["region"] == "Heel")
    expected = {"participant": "ZQ1", "session": "1", "condition": None, "side": "left", "activity": "walking"}
    expected |= {"steps": 8, "contact_s": 0.6, "stride_s": 1, "stride_cv": 0}
    assert out["feet"][0].items() >= expected.items()
    expected |= {"peak_kpa": 200, "pti_kpa_s": 120, "peak_force_n": None, "hba1c": 7.5, "steps (sheet)": 4000}
    assert heel.items() >= expected.items()
    assert [line["column"] for line in out["dictionary"]] == list(heel)
    standing = out["rows"][-1]
    assert (standing["activity"], standing["steps"], standing["pti_kpa_s"]) == ("standing", None, None)


def test_rows_are_chosen_by_any_column(measures):
    def chosen(*conditions):
        _, out = measures(*(part for one in conditions for part in ("--where", one)))
        return out.get("error") or [(row["participant"], row["side"], row["double_support_pct"]) for row in out["rows"]]

    assert chosen("side=RIGHT", "region=Calcaneus") == [("ZQ1", "right", 25)]
    assert chosen("group=volunteers", "weight=70.0", "activity=walking", "region=heel") == [("ZQ2", "left", None)]
    assert len(chosen("participant=zq1", "participant=ZQ2")) == 32
    assert chosen("side=right", "hba1c=5") == []
    assert "It has left and right" in chosen("side=lft")
    assert "no value “Ankle”" in chosen("region=Ankle")
    assert "Choose among participant" in chosen("colour=red")


@pytest.mark.parametrize("options", [["--where", "side"], ["--out", "table.html"]])
def test_a_wrong_call(study, options):
    with pytest.raises(SystemExit, match="2"):
        main(["measures", "--study", str(study.folder), *options])


def test_every_format_and_python_have_the_same_rows(clinic, measures, tmp_path, monkeypatch):
    for ending in files.WRITERS:
        _, out = measures("--per-step", "--out", tmp_path / f"steps{ending}")
    assert len(out["rows"]) == 3 * 8 * 8
    assert pyarrow.parquet.read_table(tmp_path / "steps.parquet").to_pylist() == out["rows"]
    book = openpyxl.load_workbook(tmp_path / "steps.xlsx")
    heading, *rows = book["Measures"].values
    assert [dict(zip(heading, row, strict=True)) for row in rows] == out["rows"]
    assert book["Measures"].cell(2, heading.index("ward") + 1).data_type == "s"
    first = next(csv.DictReader(io.StringIO((tmp_path / "steps.csv").read_text(encoding="utf-8-sig"))))
    assert (first["ward"], first["peak_kpa"]) == ("'=1+1", "100.0")
    line = audit.lines(clinic)[0]
    assert (line.action, sorted(line.participants)) == ("export", ["zq1", "zq2"])

    frame = plantar.measures(plantar.open_study(clinic.folder), per_step=True)
    pd.testing.assert_frame_equal(frame, pd.read_parquet(tmp_path / "steps.parquet"))
    monkeypatch.setattr(files, "MOST_EXCEL_ROWS", 100)
    assert "more than Excel holds" in measures("--per-step", "--out", tmp_path / "long.xlsx")[1]["error"]


def test_python_says_what_it_left_out(tmp_path):
    (tmp_path / "P1_1_L.csv").write_text(as_file(walk()))
    (tmp_path / "P2_1_L.csv").write_text("")
    with pytest.warns(plantar.UnreadFilesWarning):
        feet = plantar.read(tmp_path)
    frame = plantar.measures(feet, where={"region": ["Heel", "Hallux"]})
    assert frame.peak_kpa.tolist() == [100, 200]
    assert [one["file"] for one in frame.attrs["left_out"]] == ["P2_1_L.csv"]
    with pytest.raises(plantar.InvalidParameter, match="where"):
        plantar.measures(feet, where=3)


def test_downloads_obey_withdrawal_and_hidden_columns_and_are_audited(clinic):
    client = create_app(clinic, "secret").server.test_client()
    client.get("/?token=secret")
    assert all(word in client.get("/download/measures.csv").text for word in ("ZQ1", "hba1c"))
    correcting.correct_participant(clinic, "zq1", {"withdrawn": True})
    columns.hold_back(clinic, "hba1c")
    assert "hba1c" not in client.get("/download/measures-dictionary.csv").text
    for name in ("measures", "measures-per-step"):
        text = client.get(f"/download/{name}.csv").text
        assert ("ZQ2" in text, "ZQ1" in text, "hba1c" in text) == (True, False, False)
        assert audit.lines(clinic)[0].participants == ["zq2"]


def test_somebody_who_withdraws_during_the_measuring_is_left_out(clinic):
    def withdraw(share, _message):
        if not share:
            correcting.correct_participant(clinic, "zq1", {"withdrawn": True})

    assert measures_table(clinic, progress=withdraw).people == {"zq2"}


def test_samples_are_read_once(clinic, monkeypatch):
    first = measures_table(clinic).rows
    monkeypatch.setattr(recordings, "samples_of", None)
    assert measures_table(clinic).rows == first


def test_cached_measures_go_with_an_erased_person_even_from_a_misfiled_trial(study, add):
    add({"P1_1_trial1_L.csv": as_file(walk()), "P1_1_trial2_L.csv": as_file(walk(loads=LOADS + 0.8125))})
    measures_table(study)
    assert b"200.8125" in (study.folder / "study.sqlite").read_bytes()
    changes = {recordings.entries(study)[1].id: {"participant": "P2"}}
    corrections.apply(study, corrections.RECORDING, changes, subject="P1", words="P1: moved", reason="misfiled")
    erasure.stop_using_and_erase(study, "p2")
    assert b"200.8125" not in (study.folder / "study.sqlite").read_bytes()
    assert [row[0] for row in measures_table(study).feet.rows] == ["P1"]


def test_the_page_measures_many_feet_as_a_job_and_downloads(study, add, dashboard):
    add({f"P{n}_1_L.csv": as_file(walk(5, loads=LOADS + n)) for n in range(41)})
    page = dashboard(study)
    page.locator(".sidebar").get_by_role("link", name="Measures").click()
    page.get_by_role("button", name="Measure these feet").click()
    expect(page.locator(".headline")).to_contain_text("highest at the heel: 220 kPa")
    page.locator(".view-choice select").select_option("pti_kpa_s")
    expect(page.locator(".headline")).to_contain_text(": 132 kPa·s")
    with page.expect_download() as download:
        page.get_by_role("link", name="Parquet").first.click()
    assert len(pd.read_parquet(download.value.path())) == 41 * 8

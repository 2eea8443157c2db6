import io
import re

import openpyxl
import pytest

from plantar_dash.analyses.person import views, visits
from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.profiles import in_use
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import report as documents
from plantar_dash.analyses.profiles.finding import KIND
from plantar_dash.analyses.profiles.method.placing import Placement
from plantar_dash.analyses.profiles.references import open_reference
from plantar_dash.pipeline import correcting, erasure, running
from plantar_dash.pipeline.roster import member_called
from plantar_dash.present import html
from plantar_dash.present.workbook import workbook
from plantar_dash.study import notes, recordings, references, results
from tests.analyses.profiles.test_finding import run
from tests.builders import recording

NAME = "Demo profiles"


@pytest.fixture
def assign(demo, tmp_path, command):
    command("demo", tmp_path / "new", "--patients", 2, "--volunteers", 0, "--seed", 9)
    return lambda name=NAME: command("assign", tmp_path / "new", "--study", demo.folder, "--profiles", name)


def test_assign_places_new_feet_and_stores_nothing(demo, assign):
    before = recordings.entries(demo), results.listed(demo, KIND)
    status, out = assign()
    assert (status, [(foot["file"], foot["side"]) for foot in out["feet"]][:2]) == (
        0,
        [("DEMO-P01_1_L.csv", "left"), ("DEMO-P01_1_R.csv", "right")],
    )
    assert all(foot["cluster"] and foot["runner_up"] != foot["cluster"] and foot["margin"] > 0 for foot in out["feet"])
    assert (recordings.entries(demo), results.listed(demo, KIND)) == before


def test_a_reference_is_frozen_with_its_settings(demo, assign, command):
    command("profiles", "--study", demo.folder, "--preset", "raw", "--distance", "centers", "--k", 3, "--save", "raw")
    first = assign("raw")
    correcting.correct_recording(demo, 1, {"amputated": ("D1",)})
    command("profiles", "--study", demo.folder)
    assert assign("raw") == first != assign()
    assert "The study has" in assign("other")[1]["error"]


def test_a_recording_from_another_set_is_refused_with_the_reason(demo, tmp_path, command):
    (path := tmp_path / "P1_1_L.csv").write_text(recording())
    status, out = command("assign", path, "--study", demo.folder, "--profiles", NAME)
    assert (status, out["feet"]) == (1, [])
    assert "another kind (eight-region insole, standing, in shoe)" in out["refused"][0]["reason"]


def test_erasing_a_member_withdraws_the_reference_until_it_is_rebuilt(demo, assign):
    correcting.correct_participant(demo, "demo-p05", {"withdrawn": True})
    assert "a member has withdrawn" in assign()[1]["error"]
    erasure.erase(demo, "demo-p05")
    assert "a member was erased" in assign()[1]["error"]
    running.rebuild(demo, PROFILES, NAME)
    assert (assign()[1]["version"], len(open_reference(demo, NAME)[1].people)) == (2, 42)


def test_one_analysis_may_have_two_names(demo):
    references.save(demo, 1, "second")
    assert open_reference(demo, NAME)[0].id == open_reference(demo, "second")[0].id == 1


def test_a_participant_s_report_holds_nobody_else_s_identifier_or_data(demo):
    notes.add(demo, "demo-p01", "Came with DEMO-V03.")
    document = participant_report(demo, member_called(demo, "demo-p01"))
    assert set(re.findall(r"DEMO-[PV]\d+", html.render(document), re.IGNORECASE)) == {"DEMO-P01"}
    result = open_reference(demo, NAME)[1]
    others = {tuple(f"{100 * v:.0f}" for v in f.mean_rpp) for f in result.feet if f.entry.label.key != "demo-p01"}
    pictures = [picture for section in document.sections for row in section.pictures for picture in row]
    drawn = {tuple(trace.get("text", ())) for picture in pictures for trace in picture.figure["data"]}
    assert len({labels for labels in drawn if len(labels) == 8}) >= 8
    assert not drawn & others


def test_the_methods_paragraph_follows_the_settings(demo, command):
    options = "--preset published --fence 2 --span 0.1 --distance pairs --algorithm complete --k 3 --seed 7 --save m"
    command("profiles", "--study", demo.folder, *options.split())
    stored, _ = open_reference(demo, "m")
    words = PROFILES.methods_paragraph(PROFILES.open(demo, stored.id))
    wanted = (
        "2 IQR",
        "over all sensors",
        "10% of the recording",
        "regression lines",
        "complete linkage",
        "k = 3 was set",
        "seed 7",
    )
    assert [part for part in wanted if part not in words] == []
    assert "bootstrap" not in words


def test_the_study_report_has_exclusions_seed_and_fingerprint(demo, tmp_path, command):
    correcting.correct_recording(demo, 1, {"excluded": "insole slipped"})
    command("profiles", "--study", demo.folder, "--save", NAME)
    assert command("report", "--study", demo.folder, "--profiles", NAME, "--out", tmp_path / "r.html")[0] == 0
    text = (tmp_path / "r.html").read_text("utf-8")
    assert all(
        part in text
        for part in ("Excluded by staff", "with seed 0", results.own_latest(demo, KIND).fingerprint, "version 2")
    )
    assert "insole slipped" not in text


def test_no_cell_of_the_workbook_is_a_formula(study, add):
    sheet = 'participant,group,notes\nP0,"=HYPERLINK(""x"")",<r>x</r>\nP1,+1,@a\n'
    add({f"P{n}_1_L.csv": recording(n) for n in range(4)} | {"sheet.csv": sheet})
    result = run(study)
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(documents.all_tables(study, results.own_latest(study, KIND), result)))
    )
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {"Summary", "Members", "Release", "Settings"} <= set(book.sheetnames)
    assert '=HYPERLINK("x")' in [cell.value for cell in cells]
    assert {cell.data_type for cell in cells} == {"s", "n"}


def test_a_member_whose_side_was_corrected_is_placed_anew(demo, monkeypatch):
    def placed():
        (view,) = views.view_visits(
            demo, [visits.main_visit(visits.visits(member_called(demo, "demo-p01")), in_use.sets_with_profiles(demo))]
        )
        return [foot.placement.cluster for foot in view.feet]

    monkeypatch.setattr(in_use, "place", lambda *_: Placement(99, 99, 0, None, None))
    member = member_called(demo, "demo-p01")
    assert 99 not in placed()
    correcting.swap_sides(demo, visits.main_visit(visits.visits(member), in_use.sets_with_profiles(demo)).id)
    assert placed() == [99, 99]

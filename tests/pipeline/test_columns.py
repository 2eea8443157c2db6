"""Columns that are held back: where their values are, and how staff admit them."""

import sqlite3
from contextlib import closing

import pytest

from plantar_dash.analyses.profiles.finding import KIND, load_profiles
from plantar_dash.analyses.sway import finding
from plantar_dash.analyses.sway.analysis import SWAY
from plantar_dash.model.arrays import to_json
from plantar_dash.pipeline import columns, correcting, erasure, running
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.pipeline.opening import open_study
from plantar_dash.study import audit, outcomes, participants, recordings, results, trials
from plantar_dash.study import columns as stored_columns
from tests.builders import recording
from tests.pipeline.test_sway_import import FILES
from tests.study.test_formats import unpacked

SHEET = "participant,age,HbA1c,Clinic,Carer\nP1,60,6.8,Zorbelton,Quillon\nP2,70,7.2,Wexmoor,Brastow\n"


def others(study):
    return {key: person.other for key, person in participants.everyone(study).items()}


def files_with(study, text):
    files = [path for path in study.folder.rglob("*") if path.is_file()]
    return {path.parent.name for path in files if text.encode() in path.read_bytes()}


def test_held_back_values_are_in_the_original_alone(study, add):
    (outcome,) = add({"sheet.csv": SHEET})
    assert "“Clinic” and “Carer”" in outcome.reason
    assert others(study) == {"p1": {"HbA1c": "6.8"}, "p2": {"HbA1c": "7.2"}}
    assert files_with(study, "Zorbelton") == {"originals"}
    (again,) = add({"sheet.csv": SHEET})
    assert again.status == "duplicate" and "“Clinic” and “Carer”" in again.reason


def test_an_admitted_column_comes_from_the_originals_in_order_and_later_sheets_follow(study, add):
    add({"first.csv": SHEET})
    add({"second.csv": "participant,Clinic\nP2,Ashvale\n"})
    columns.admit(study, "clinic")
    (outcome,) = add({"third.csv": "participant,Clinic\nP3,Dunmere\n"})
    assert "Held back" not in outcome.reason
    assert [own["Clinic"] for own in others(study).values()] == ["Zorbelton", "Ashvale", "Dunmere"]
    assert files_with(study, "Quillon") == {"originals"}


def test_any_column_can_be_held_back_and_each_decision_is_audited(study, add):
    add({"sheet.csv": SHEET, "P1_1_L.csv": recording()})
    columns.admit(study, "Clinic")
    before = select(study, Selection()).fingerprint
    columns.hold_back(study, "Clinic")
    columns.hold_back(study, "HbA1c")
    (outcome,) = add({"later.csv": "participant,HbA1c\nP3,9.1\n"})
    assert "“HbA1c”" in outcome.reason
    assert others(study) == {"p1": {}, "p2": {}, "p3": {}}
    assert select(study, Selection()).people["p1"].other == {}
    assert select(study, Selection()).fingerprint == before
    assert [line.words for line in audit.lines(study) if line.action == "correction"] == [
        "Held back the column “HbA1c”",
        "Held back the column “Clinic”",
        "Admitted the column “Clinic”",
    ]
    columns.admit(study, "HbA1c")
    assert others(study)["p3"] == {"HbA1c": "9.1"}


def test_one_new_person_may_repeat_a_label_that_the_study_shares(study, add):
    add({"all.csv": "participant,Clinic\n" + "".join(f"P{n},{'North' if n % 2 else 'South'}\n" for n in range(6))})
    add({"known.csv": "participant,Clinic\nP7,North\n", "other.csv": "participant,Clinic\nP8,Zorbelton\n"})
    assert [others(study)[key] for key in ("p1", "p7", "p8")] == [{"Clinic": "North"}, {"Clinic": "North"}, {}]


def test_admitting_brings_no_erased_person_back_and_keeps_the_sheets_order(study, add):
    add({"first.csv": SHEET})
    add({"second.csv": "participant,Clinic\nP2,Ashvale\n"})
    correcting.correct_participant(study, "p1", {"withdrawn": True})
    erasure.erase(study, "p1")
    assert columns.admit(study, "Clinic") == "Admitted the column “Clinic”."
    assert others(study) == {"p2": {"HbA1c": "7.2", "Clinic": "Ashvale"}}
    assert files_with(study, "Zorbelton") == set()


def test_erasing_finds_a_row_under_a_german_id_heading_in_a_waiting_sheet(study, add):
    add({"7_1_L.csv": recording(), "sheet.csv": "Probanden-ID;Geschlecht;Wohnort\n7;1;Zorbelton\n8;2;Wexmoor\n"})
    correcting.correct_participant(study, "7", {"withdrawn": True})
    erasure.erase(study, "7")
    assert (files_with(study, "Zorbelton"), files_with(study, "Wexmoor")) == (set(), {"originals"})


def test_a_forgotten_answer_does_not_stop_an_admission_and_a_lost_sheet_is_named(study, add):
    add({"coded.csv": "participant,sex,Clinic\nP1,2,Zorbelton\n"}, {"sex-codes-12": "1-is-female"})
    outcomes.forget_answer(study, "sex-codes-12")
    (lost,) = add({"lost.csv": "participant,Clinic\nP2,Ashvale\n"})
    (study.originals / lost.sha256).unlink()
    assert "1 stored sheet could not be read again" in columns.admit(study, "Clinic")
    assert others(study) == {"p1": {"Clinic": "Zorbelton"}, "p2": {}}
    assert participants.everyone(study)["p1"].sex == "m"


def test_a_column_about_trials_is_held_back_and_admitted_alike(study, add):
    add(FILES | {"trials.csv": "file,participant,remark\ntake1.csv,P1,Quillon came\ntake2.csv,P1,alone today\n"})
    entries = [entry for entry in recordings.entries(study, ["sway"]) if entry.label.key == "p1"]
    assert files_with(study, "Quillon") == {"originals"}
    columns.admit(study, "remark")
    assert [own["remark"] for own in trials.details(study, entries).values()] == ["Quillon came", "alone today"]
    columns.hold_back(study, "remark")
    assert list(trials.details(study, entries).values()) == [{}, {}]


def test_the_command_admits_holds_back_and_notices_a_slip(study, command, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text(SHEET)
    assert "Zorbelton" not in str(command("inspect", sheet))
    status, reply = command("import", sheet, "--study", study.folder, "--admit", "Clinic", "--hold-back", "HbA1c")
    assert status == 0 and "“HbA1c” and “Carer”" in reply["files"][0]["reason"]
    assert others(study)["p1"] == {"Clinic": "Zorbelton"}
    status, reply = command("import", sheet, "--study", study.folder, "--admit", "Carrer")
    assert status == 1 and "Check the spelling" in reply["columns"][-1]


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_study_hides_such_columns_until_they_are_admitted(version, tmp_path):
    folder = unpacked(version, tmp_path / "study")
    with closing(sqlite3.connect(folder / "study.sqlite")) as db, db:
        marked = "json_set(data, '$.other.Extra', 'Zorbel ' || key, '$.other.UPDRS', '20')"
        db.execute(f"UPDATE participants SET data = {marked}")
        # As earlier releases copied a column into results, where it may since have been overridden.
        copied = """replace(data, '"other":{}', '"other":{"Extra":"Zorbel","Earlier":"Zorbel 1958"}')"""
        db.execute(f"""UPDATE results SET data = replace({copied}, '"other":{{"', '"other":{{"Born":"Zorbel","')""")
        assert db.execute("SELECT count(*) FROM results WHERE data LIKE '%Zorbel%'").fetchone()[0]
    study = open_study(folder)
    loaded = [load_profiles(study, stored.id).people for stored in results.listed(study, KIND)]
    assert loaded and "Zorbel" not in to_json([loaded, participants.everyone(study)])
    assert "20" in [own.get("UPDRS") for own in others(study).values()]
    columns.admit(study, "Extra")
    assert all(others(study)[key]["Extra"] == f"Zorbel {key}" for key in participants.listed(study))


def test_hiding_an_older_study_s_columns_leaves_its_results_up_to_date(study, add):
    for heading in ("Carer", "remark"):
        columns.admit(study, heading)
    sheet = "file,participant,Carer,remark\ntake1.csv,P1,Zorbel,Zorbel came\ntake2.csv,P1,Zorbel,alone\n"
    add(FILES | {"trials.csv": sheet})
    request = finding.SwayRequest(method=finding.SwayMethod(slots_s=(1.0,), ks=(2,), centroids=("pam",)))
    stored = results.get(study, finding.KIND, running.run(study, SWAY, request))
    assert "Zorbel came" in to_json(finding.load_sway(study, stored.id))
    study.write("DROP TABLE sheet_columns")
    stored_columns.hide_in_older_study(study.db)
    assert "Zorbel" not in to_json(finding.load_sway(study, stored.id))
    assert finding.select_trials(study, finding.SwayRequest()).fingerprint == stored.fingerprint

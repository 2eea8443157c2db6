"""Sheets with a row per visit, and dates in names and cells."""

import json
from dataclasses import replace

import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.model.visits import at_session
from plantar_dash.pipeline import columns
from plantar_dash.pipeline.facts import study_facts
from plantar_dash.readers import read_file
from plantar_dash.study import participants, recordings
from tests.builders import text_of
from tests.readers.test_sheet import read
from tests.readers.test_vendors import HOMEMADE

REGIONS = "D1,MTB-1,MTB-2,MTB-3,MTB-4,MTB-5,Lateral,Calcaneus"


def plain(level=1, heading="", cell=""):
    rows = (f"{cell}{n / 50},{','.join(str(level + (n + k) % 7) for k in range(8))}\n" for n in range(20))
    return f"{heading}time,{REGIONS}\n{''.join(rows)}"


@pytest.mark.parametrize(
    ("heading", "rows"),
    [
        ("Visit", "S01,2,68.4\nS02,1,88\nS01,1,70.2\n"),
        ("redcap_event_name", "S01,baseline_arm_1,70.2\nS02,baseline_arm_2,88\nS01,month_6_arm_1,68.4\n"),
        ("Event Name", "S01,Month 6 (Arm 1: A),68.4\nS02,Baseline (Arm 2: B),88\nS01,Baseline (Arm 1: A),70.2\n"),
        ("redcap_repeat_instance", "S01,,\nS01,1,70.2\nS01,2,68.4\nS02,1,88\n"),
        ("date", "S01,20.01.2026,68.4\nS02,03.04.2025,88\nS01,25.11.2025,70.2\n"),
        ("Termin", "S01,20.01.2026,68.4\nS02,03.04.2025,88\nS01,25.11.2025,70.2\n"),
    ],
)
def test_each_visit_keeps_its_weight_and_the_person_has_the_latest(heading, rows):
    first, second = read(f"Patient ID,{heading},MASS (KG)\n{rows}")
    assert (first.weight_kg, second.weight_kg) == (68.4, 88)
    assert first.other == {"Visit 1: Weight (kg)": "70.2", "Visit 2: Weight (kg)": "68.4"}


def test_a_missed_visit_does_not_disorder_the_others():
    rows = "1,entry,70\n1,exit,72\n2,entry,80\n2,interim,81\n2,exit,82\n"
    assert [person.weight_kg for person in read(f"record_id,redcap_event_name,weight\n{rows}")] == [72, 82]


def test_redcap_s_events_and_repeating_instruments():
    text = (
        "record_id,redcap_event_name,redcap_repeat_instrument,redcap_repeat_instance,age,weight,hba1c,dose\n"
        "1,baseline_arm_1,,,61,70,7.9,\n"
        + "".join(f"1,baseline_arm_1,drugs,{n},,,,{dose}\n" for n, dose in enumerate((5, 20, 10), 1))
        + "1,month_6_arm_1,,,,68,7.1,\n2,baseline_arm_1,,,58,88,6.2,\n"
    )
    contents = read_file("export.csv", text.encode())[1]
    first = contents.participants[0]
    at_baseline = at_session(first, "1")
    assert (first.age_years, first.weight_kg, first.other["hba1c"]) == (61, 68, "7.1")
    assert (at_baseline.weight_kg, at_baseline.other["hba1c"]) == (70, "7.9")
    assert "dose" not in first.other and "no visit tells those apart: “dose”." in " ".join(contents.notes)


def test_a_column_that_is_held_back_is_hidden_for_each_visit(study, add):
    add({"sheet.csv": "ID,visit,score\nP1,1,7\nP1,2,9\n"})
    columns.hold_back(study, "score")
    assert participants.everyone(study)["p1"].other == {}
    columns.admit(study, "score")
    assert participants.everyone(study)["p1"].other == {"score": "9", "Visit 1: score": "7", "Visit 2: score": "9"}


def test_two_weights_at_one_visit_are_refused():
    with pytest.raises(Refused, match="Line 3 lists S01 again"):
        read("ID,visit,weight\nS01,1,70\nS01,1,80\n")


def test_a_corrected_weight_is_that_of_the_latest_visit():
    person = replace(read("ID,visit,weight\nS01,1,70\nS01,2,86\n")[0], weight_kg=68)
    assert [at_session(person, session).weight_kg for session in ("1", "2", "3", "fitting")] == [70, 68, 68, 68]


@pytest.mark.parametrize("sheets", [["P1,1,200,80\nP1,2,200,60\n"], ["P1,2,200,60\n", "P1,1,200,80\n"]])
def test_a_recording_has_the_weight_of_its_own_visit(study, add, sheets):
    add({f"P1_{session}_L.csv": plain(session) for session in (1, 2)})
    for rows in sheets:
        add({"sheet.csv": f"ID,visit,height,weight\n{rows}"})
    facts = [study_facts(study).of(entry) for entry in recordings.entries(study, None)]
    assert {one["session"]: (one["weight_kg"], one["bmi_kg_m2"]) for one in facts} == {"1": (80, 20), "2": (60, 15)}


@pytest.mark.parametrize(
    ("path", "session", "time"),
    [
        ("P017_2025-01-06_L.csv", "2025-01-06", None),
        ("2025-01-06_P017_L.csv", "2025-01-06", None),
        ("P017_2_20250106_L.csv", "2", None),
        ("P017_2025_01_06_2_L.csv", "2", None),
        ("P017 06.01.2025 L.csv", "2025-01-06", None),
        ("P017_2025-01-06_14-05-30_L.csv", "2025-01-06", "14:05:30"),
        ("P017_L_20250106T1405.csv", "2025-01-06", "14:05:00"),
        ("P017/2025-01-06/left.csv", "2025-01-06", None),
        ("P017/2025-01-06_L.csv", "2025-01-06", None),
    ],
)
def test_a_date_in_the_name_dates_the_recording(path, session, time):
    label = read_file(path, plain().encode())[1].recordings[0].label
    assert (label.participant, label.session, label.side) == ("P017", session, "left")
    assert (label.date, label.time) == ("2025-01-06", time)


@pytest.mark.parametrize(
    "path", ["20190412_1_L.csv", "P20190412_L.csv", "P1_2025-02-31_L.csv", "P1_03-04-2025_L.csv", "2025-01-06/P1_L.csv"]
)
def test_what_may_be_no_date_or_another_is_not_taken(path):
    assert read_file(path, plain().encode())[1].recordings[0].label.date is None


@pytest.mark.parametrize("cell", ["45663.5", '"45663,5"', "20250106120000", "1736164800", "1736164800000"])
def test_a_numeric_date_keeps_its_day_and_time_and_outranks_the_name(cell):
    contents = read_file("P1_2024-05-05_L.csv", plain(heading="date,", cell=f"{cell},").encode())[1]
    label = contents.recordings[0].label
    assert (label.date, label.time) == ("2025-01-06", "12:00:00")
    assert contents.notes == ("The name has the date 2024-05-05, but the file's own 2025-01-06 is used.",)


def test_six_digits_are_not_guessed_to_be_a_date():
    with pytest.raises(Refused, match="which digits are the day"):
        read_file("P1_L.csv", plain(heading="date,", cell="060125,").encode())


def test_a_logger_s_clock_beside_its_mapped_counter_dates_it():
    rows = [[n / 50, n % 5, n % 7, n % 3, "2025-01-06 14:05:30"] for n in range(30)]
    text = text_of([["s", "a", "b", "c", "timestamp"], *rows])
    label = read_file("P1_L.csv", text.encode(), {"mapping-any": json.dumps(HOMEMADE)})[1].recordings[0].label
    assert (label.date, label.time) == ("2025-01-06", "14:05:30")

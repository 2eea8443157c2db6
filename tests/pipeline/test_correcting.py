import numpy as np
import pytest

from plantar_dash.analyses.profiles.finding import KIND
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.cohort import select
from plantar_dash.pipeline.preprocessing import prepare
from plantar_dash.study import audit, corrections, participants, recordings, results
from tests.analyses.profiles.test_finding import feet_files, run
from tests.builders import recording, rows_of, values
from tests.readers.test_plain import workbook


@pytest.fixture
def feet(study, add):
    add(feet_files(8) | {"sheet.csv": "participant,age\nP0,60\n"})
    return study


def undo_latest(study):
    correcting.undo(study, next(one.id for one in corrections.log(study) if not one.undone_at))


CORRECTIONS = {
    **{
        name: lambda study, name=name, value=value: correcting.correct_recording(study, 1, {name: value})
        for name, value in {
            "participant": "P9",
            "session": "2",
            "side": None,
            "footwear": "barefoot",
            "activity": "walking",
            "episodes_s": ((2.0, 9.0),),
            "excluded": "insole slipped",
            "faulty": (2,),
            "amputated": ("D1",),
        }.items()
    },
    "swap": lambda study: correcting.swap_sides(study, 1),
    "details": lambda study: correcting.correct_participant(study, "p0", {"age_years": None}),
    "withdrawal": lambda study: correcting.correct_participant(study, "p0", {"withdrawn": True}),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_each_correction_is_logged_dates_results_and_can_be_undone(feet, name):
    selection, stored = run(feet).request.selection, results.own_latest(feet, KIND)
    before = recordings.entries(feet), participants.everyone(feet), recordings.signal(feet, 1).digest()
    CORRECTIONS[name](feet)
    assert len(corrections.log(feet)) == 1
    assert select(feet, selection).fingerprint != stored.fingerprint
    assert recordings.signal(feet, 1).digest() == before[2]
    undo_latest(feet)
    assert (recordings.entries(feet), participants.everyone(feet)) == before[:2]
    assert select(feet, selection).fingerprint == stored.fingerprint


def test_corrections_reach_the_next_analysis(feet):
    run(feet)
    correcting.correct_recording(feet, 1, {"amputated": ("D1",)})
    correcting.correct_recording(feet, 2, {"excluded": "insole slipped"})
    correcting.correct_recording(feet, 3, {"faulty": (7,)})
    correcting.correct_participant(feet, "p3", {"withdrawn": True})
    result = run(feet)
    assert (len(result.feet), result.withdrawn_feet) == (4, 2)
    assert result.feet[0].mean_rpp[0] == pytest.approx(0, abs=1e-6)
    assert [foot.reason for foot in result.left_out] == [
        "Excluded: insole slipped",
        "Heel has no sound sensor, so its load is not known.",
    ]


def test_episode_limits_choose_the_samples(feet):
    correcting.correct_recording(feet, 1, {"episodes_s": ((2.0, 4.0), (10.0, 11.0))})
    assert np.flatnonzero(prepare(feet, recordings.entry(feet, 1), Preprocessing()).used).tolist() == [2, 3, 4, 10, 11]
    with pytest.raises(Refused, match="in order"):
        correcting.correct_recording(feet, 1, {"episodes_s": ((5.0, 9.0), (8.0, 12.0))})


def test_a_taken_place_is_refused_but_a_swap_is_not(feet):
    with pytest.raises(Refused, match="already taken by P0_1_R"):
        correcting.correct_recording(feet, 1, {"side": "right"})
    assert corrections.log(feet) == []
    correcting.swap_sides(feet, 1)
    assert [recordings.entry(feet, n).label.side for n in (1, 2, 3)] == ["right", "left", "left"]


def test_undoing_out_of_order_is_refused_only_where_it_would_lose_something(feet):
    for change in ({"session": "2"}, {"date": "2024-01-31"}, {"session": "3"}):
        correcting.correct_recording(feet, 1, change)
    correcting.undo(feet, 2)
    with pytest.raises(Refused, match="later correction"):
        correcting.undo(feet, 1)


def test_importing_again_undoes_no_correction(feet, add):
    correcting.correct_recording(feet, 1, {"participant": "P9"})
    correcting.correct_participant(feet, "p0", {"age_years": 61.0})
    done = add({"P0_1_L.csv": recording(0), "later.csv": "participant,age,sex\nP0,60,f\n"})
    assert [outcome.status for outcome in done] == ["duplicate", "imported"]
    person = participants.everyone(feet)["p0"]
    assert (person.age_years, person.sex) == (61, "f")


def test_naming_one_foot_of_a_nameless_file_names_the_other(study, add):
    add({"export.xlsx": workbook(Left=rows_of(values(1)), Right=rows_of(values(2)))})
    correcting.correct_recording(study, 1, {"participant": "P2", "session": "3", "activity": "walking"})
    assert [(str(entry.label), entry.set.activity) for entry in recordings.entries(study)] == [
        ("P2, session 3, left foot", "walking"),
        ("P2, session 3, right foot", "standing"),
    ]
    undo_latest(study)
    assert list(participants.everyone(study)) == ["export"]


def test_the_sheets_of_a_nameless_workbook_are_named_one_by_one(study, add):
    add({"export.xlsx": workbook(Monday=rows_of(values(1)), Tuesday=rows_of(values(2)))})
    correcting.correct_recording(study, 1, {"participant": "P2"})
    assert sorted(participants.everyone(study)) == ["export", "p2"]


def test_a_withdrawal_on_the_sheet_holds_for_recordings_that_spell_the_id_otherwise(study, add):
    add({"sheet.csv": "participant,age\nP4,40\n"})
    correcting.correct_participant(study, "p4", {"withdrawn": True})
    add({"P04_1_L_redo.csv": recording()})
    assert participants.withdrawn_keys(study) == ["p04", "p4"]


def test_a_replaced_recording_s_corrections_end_and_its_partner_s_can_be_undone(study, add):
    add({"P1_1_L.csv": recording(1), "P1_1_R.csv": recording(2)})
    correcting.swap_sides(study, 1)
    correcting.correct_recording(study, 1, {"excluded": "slipped"})
    add({"P1_1_R.txt": recording(3)}, {"same-foot": "replace"})
    correcting.correct_recording(study, 3, {"session": "2"})
    _, excluded, swapped = corrections.log(study)
    assert (excluded.in_force, swapped.in_force) == (False, True)
    correcting.undo(study, swapped.id)
    assert recordings.entry(study, 2).label.side == "right"


def test_the_audit_trail_tells_stopping_from_resuming_and_replacing_from_importing(study, add):
    add({"P1_1_L.csv": recording(1)})
    add({"P1_1_L.txt": recording(2)}, {"same-foot": "replace"})
    for withdrawn in (True, False):
        correcting.correct_participant(study, "p1", {"withdrawn": withdrawn})
    correcting.undo(study, 2)
    assert [line.words for line in audit.lines(study)][:5] == [
        "Stopped using a participant",
        "Resumed using a participant",
        "Stopped using a participant",
        "1 file: 1 imported",
        "Replaced recording 1 with a new file's, and deleted it",
    ]

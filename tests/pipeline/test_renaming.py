"""A name that was corrected to an ID stays out of everything that is exported."""

import json

import pytest

from plantar_dash import analyses
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import report as documents
from plantar_dash.analyses.profiles.finding import ProfileRequest, load_profiles
from plantar_dash.model.arrays import to_json
from plantar_dash.pipeline import correcting, exporting, running
from plantar_dash.pipeline.references import rests_on_withdrawn
from plantar_dash.study import corrections, recordings, results
from plantar_dash.study.renaming import without_former_name
from tests.builders import recording

OTHERS = {f"P{n}_1_L.csv": recording(n) for n in range(1, 5)}


def refile(study, before, after):
    for entry in recordings.of_participant(study, before):
        if entry.kind != "thermogram part":
            correcting.correct_recording(study, entry.id, {"participant": after})


def workbook_text(study, result_id):
    return str(documents.all_tables(study, results.get(study, None, result_id), load_profiles(study, result_id)))


@pytest.mark.parametrize(
    "path", ["Edna Quill.csv", "Quill_Edna_2_L.csv", "Edna Quill/left.csv", "Mrs Quill/feet/walk_L.csv"]
)
def test_a_corrected_name_is_in_no_workbook_message_or_json(study, add, command, path):
    add(OTHERS | {path: recording(9)})
    entry = next(entry for entry in recordings.entries(study) if entry.path == path)
    before = running.run(study, PROFILES, ProfileRequest(), review=False)
    correcting.correct_recording(study, entry.id, {"participant": "P41"})
    after = running.run(study, PROFILES, ProfileRequest(), review=False)
    for result_id in (before, after):
        assert "P41" in workbook_text(study, result_id)
        assert "quill" not in workbook_text(study, result_id).casefold()
        assert exporting.people_of_analysis(study, result_id) == ["p1", "p2", "p3", "p4", "p41"]
    printed = command("profiles", "--study", study.folder)[1]
    assert "quill" not in json.dumps(printed).casefold()
    files = {foot["participant"]: (foot["file"], foot["path"]) for foot in printed["feet"]}
    assert files["P41"] == (f"recording {entry.id}", f"recording {entry.id}")
    assert files["P1"] == ("P1_1_L.csv", "P1_1_L.csv")
    assert add({"P41_1_L.csv": recording(9)})[0].reason == f"Same samples as recording {entry.id}."


def test_a_withdrawal_under_the_new_id_reaches_an_earlier_result_and_undo_restores_the_file(study, add):
    add(OTHERS | {"Edna Quill_L.csv": recording(9)})
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    refile(study, "Edna Quill", "P41")
    correcting.correct_participant(study, "p41", {"withdrawn": True})
    assert rests_on_withdrawn(study, result_id)
    for correction in corrections.log(study):
        correcting.undo(study, correction.id)
    assert "Edna Quill_L.csv" in workbook_text(study, result_id)


def test_a_name_read_as_the_session_is_hidden_once_corrected_but_a_new_number_hides_nothing(study, add):
    add({"P7_Quill_L.csv": recording(1), "P8_1_L.csv": recording(2)})
    for entry in recordings.entries(study):
        correcting.correct_recording(study, entry.id, {"session": "3"})
    first, second = recordings.entries(study)
    assert (first.file, second.file) == (f"recording {first.id}", "P8_1_L.csv")


@pytest.mark.parametrize(
    ("trial", "wanted"),
    [("QUILL_edna eyes open", "P41 eyes open"), ("Ednas walk", "Ednas walk"), ("trial 2", "trial 2")],
)
def test_a_trial_loses_the_former_name(trial, wanted):
    assert without_former_name(trial, "Edna Quill", "P41") == wanted


@pytest.mark.parametrize("kind", ["sensors", "gait", "thermal", "warming", "sway"])
def test_a_companions_earlier_result_takes_the_new_id(demo, kind):
    stored = results.own_latest(demo, kind)
    former = exporting.people_of_analysis(demo, stored.id)[0]
    refile(demo, former, "NEW900")
    analysis = analyses.called(kind)
    opened = analysis.open(demo, stored.id)
    text = str(analysis.tables(opened)) + str(analysis.document(opened))
    assert former not in text.casefold()
    assert "NEW900" in to_json(opened.result)

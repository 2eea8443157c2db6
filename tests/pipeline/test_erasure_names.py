from plantar_dash.pipeline import correcting, erasure
from plantar_dash.pipeline.importing import answer_question, waiting_files
from plantar_dash.study import notes, recordings
from tests.builders import recording
from tests.pipeline.test_erasure import erased
from tests.pipeline.test_erasure_histories import bytes_in


def test_a_former_name_is_also_erased_with_the_surname_first(study, add):
    add({"Zelda Quigley_1_L.csv": recording(1)})
    correcting.correct_recording(study, recordings.entries(study)[0].id, {"participant": "P30"})
    add({"P21_1_L.csv": recording(2), "Quigley, Zelda letter.txt": "Dear colleague"})
    notes.add(study, "p21", "Came with QUIGLEY Zelda on Monday.")
    erased(study, "P30")
    left = bytes_in(study.folder).lower()
    assert b"quigley" not in left
    assert b"came with erased on monday." in left


def test_a_file_under_a_corrected_name_is_asked_about(study, add):
    add({"Quixote_1_L.csv": recording(1)})
    correcting.correct_recording(study, 1, {"participant": "P1"})
    assert add({"Quixote_1_L.csv": recording(1)})[0].status == "duplicate"
    assert add({"Quixote_2_L.csv": recording(2)})[0].question.key == "former-name"
    answer_question(study, waiting_files(study)[0][0].id, "same-person")
    assert [entry.title for entry in recordings.entries(study)] == [f"P1, session {n}, left foot" for n in (1, 2)]
    correcting.correct_participant(study, "p1", {"withdrawn": True})
    erasure.erase(study, "p1")
    assert b"quixote" not in bytes_in(study.folder).lower()

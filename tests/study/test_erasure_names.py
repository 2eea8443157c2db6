from plantar_dash.study import notes, recordings
from plantar_dash.workflows import correcting
from tests.builders import recording
from tests.study.test_erasure import erased
from tests.study.test_erasure_histories import bytes_in


def test_a_former_name_is_also_erased_with_the_surname_first(study, add):
    add({"Zelda Quigley_1_L.csv": recording(1)})
    correcting.correct_recording(study, recordings.entries(study)[0].id, {"participant": "P30"})
    add({"P21_1_L.csv": recording(2), "Quigley, Zelda letter.txt": "Dear colleague"})
    notes.add(study, "p21", "Came with QUIGLEY Zelda on Monday.")
    erased(study, "P30")
    left = bytes_in(study.folder).lower()
    assert b"quigley" not in left
    assert b"came with erased on monday." in left

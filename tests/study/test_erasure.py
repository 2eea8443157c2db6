import gzip
import re

import numpy as np
import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.readers import read_file
from plantar_dash.study import erasure as purging
from plantar_dash.study import notes, outcomes, participants, recordings, references, results
from plantar_dash.workflows import correcting, erasure
from plantar_dash.workflows.cohort import Selection
from plantar_dash.workflows.comparisons import compare_groups, compare_methods
from plantar_dash.workflows.importing import answer_question, waiting_files
from plantar_dash.workflows.opening import open_study
from plantar_dash.workflows.profiles import KIND, ProfileRequest
from tests.builders import HEADER, recording, rows_of, text_of, values
from tests.readers.test_plain import workbook
from tests.study.test_importing import archive
from tests.study.test_profiles import run

GONE = "ZQ417"
OWN = [(values(seed) + 0.0137).round(4) for seed in (101, 102, 103)]
SHEET = f"participant,group,weight,notes\n{GONE},a,93.71,rare detail\nP1,a,70,sister of {GONE}\n" + "".join(
    f"P{n},{'ab'[n // 4]},70,\n" for n in range(2, 8)
)
SHARED = text_of(
    [["participant", "session", "side", *HEADER]]
    + [[who, 2, "L", *row] for who, foot in ((GONE, OWN[1]), ("P1", values(50))) for row in rows_of(foot)[1:]]
)


@pytest.fixture
def full(study, add):
    """The person is in every place that one can get into."""
    add({f"P{n}_1_L.csv": recording(n) for n in range(1, 8)})
    add({f"{GONE}.zip": archive({f"{GONE}_1_L.csv": text_of(rows_of(OWN[0])), "P2_1_R.csv": recording(20)})})
    add({"both.csv.gz": gzip.compress(SHARED.encode()), "sheet.csv": SHEET})
    add({"more.xlsx": workbook(People=[["participant", "age"], [GONE, 77], ["P1", 60]]), f"{GONE}_3_L.csv": "broken"})
    add({f"{GONE}_1_L.txt": recording(30), "coded.csv": f"participant,sex\n{GONE},1\n"})  # Both wait for an answer.
    add({f"{GONE}_1_R.csv": recording(40), "P3_1_R.csv": text_of(rows_of(OWN[2]))})  # Each under the other's name.
    run(study)
    by_file = {entry.file: entry.id for entry in recordings.entries(study)}
    correcting.correct_recording(study, by_file[f"{GONE}_1_R.csv"], {"participant": "P4"})
    correcting.correct_recording(study, by_file["P3_1_R.csv"], {"participant": GONE})
    correcting.correct_recording(study, by_file["P5_1_L.csv"], {"trial": "b"}, f"mixed up with {GONE}")
    correcting.correct_participant(study, GONE.casefold(), {"height_cm": 191.37})
    run(study)
    run(study, selection=Selection(groups=("b",)))
    compare_methods(study, ProfileRequest())
    compare_groups(study, ProfileRequest())
    notes.add(study, GONE.casefold(), "rare detail")
    notes.add(study, "p1", f"Came with {GONE}.")
    references.save(study, 1, f"without {GONE}")
    (study.folder / "before-format-2.sqlite").write_text(GONE)
    correcting.correct_participant(study, GONE.casefold(), {"withdrawn": True})
    return study


def traces(study):
    """Which of the person's marks a byte search of the study's folder finds."""
    data = b"".join(path.name.encode() + path.read_bytes() for path in study.folder.rglob("*") if path.is_file())
    needles = [
        GONE.encode(),
        GONE.casefold().encode(),
        GONE.encode("utf-16-le"),
        b"93.71,",
        b"93.71\t",
        b"191.37",
        b"rare detail",
    ]
    for foot in OWN:
        needles += [
            str(foot[0, 0]).encode() + b",",
            str(foot[0, 0]).encode() + b"\t",
            foot[0].astype(np.float32).tobytes(),
        ]
    return [needle for needle in needles if needle in data]


def test_after_erasing_a_byte_search_finds_neither_the_id_nor_the_data(full):
    assert len(traces(full)) >= 8
    plan = erasure.plan(full, GONE.casefold())
    others = {
        e.id: (e.label, recordings.signal(full, e.id).digest())
        for e in recordings.entries(full)
        if e.label.participant != GONE
    }
    erasure.erase(full, GONE.casefold())
    assert traces(full) == []
    assert {e.id: (e.label, recordings.signal(full, e.id).digest()) for e in recordings.entries(full)} == others
    assert (len(plan.entries), len(plan.results), len(results.listed(full, KIND))) == (3, 5, 0)

    originals = [path.read_bytes() for path in full.originals.iterdir()]
    (shared,) = (data for data in originals if data.startswith(b"participant\tsession"))
    assert read_file("", shared)[1].recordings[0].signal.values == pytest.approx(values(50))
    assert participants.everyone(full)["p1"].other == {"notes": "sister of erased"}
    assert len(run(full).feet) == len(others)


def test_results_that_do_not_rest_on_the_person_stay(demo):
    run(demo, selection=Selection(groups=("volunteer",)))
    kept = results.get(demo, KIND)
    correcting.correct_participant(demo, "demo-p01", {"withdrawn": True})
    assert [stored.id for stored in erasure.plan(demo, "demo-p01").results if stored.kind == KIND] == [1]
    erasure.erase(demo, "demo-p01")
    assert results.listed(demo, KIND) == [kept]


def test_erasing_is_a_second_step(demo):
    with pytest.raises(Refused, match="Stop using"):
        erasure.erase(demo, "demo-p01")


def test_an_interrupted_erasure_ends_at_the_next_opening(full, monkeypatch):
    with monkeypatch.context() as crash:
        crash.setattr(purging, "purge", lambda study: None)
        erasure.erase(full, GONE.casefold())
    assert traces(full)
    assert traces(open_study(full.folder)) == []


def test_a_later_upload_is_stopped_and_leaves_no_trace(full, add):
    erasure.erase(full, GONE.casefold())
    again = {
        f"{GONE}_1_L.csv": recording(77),
        "renamed_1_L.csv": text_of(rows_of(OWN[0])),
        "sheet.csv": SHEET + "P8,b,70,\n",
    }
    assert [outcome.status for outcome in add(again)] == ["needs-input"] * 3
    assert traces(full) == []

    answer_question(full, waiting_files(full)[0][0].id, "leave-out")
    assert [outcome.status for outcome in add(again)] == ["skipped", "skipped", "imported"]
    assert "p8" in participants.listed(full)
    assert not re.search(GONE, str(outcomes.latest_batch(full)))
    assert GONE.casefold() not in participants.listed(full)


def test_an_erased_person_can_be_taken_back(full, add):
    erasure.erase(full, GONE.casefold())
    file = {f"{GONE}_1_L.csv": text_of(rows_of(OWN[0]))}
    add(file)
    answer_question(full, waiting_files(full)[0][0].id, "take-back")
    assert add(file)[0].status == "imported"


def test_a_numeric_id_takes_nobody_else_s_data_with_it(study, add):
    add({f"{n}_1_L.csv": recording(n) for n in (7, 66, 166)} | {"sheet.csv": "participant,age,bed\n66,70,7\n7,66,66\n"})
    correcting.correct_participant(study, "66", {"withdrawn": True})
    erasure.erase(study, "66")
    assert [(p.id, p.age_years, p.other) for p in participants.everyone(study).values()] == [
        ("166", None, {}),
        ("7", 66, {"bed": "66"}),
    ]
    assert b"participant\tage\tbed\n7\t66\t66\n" in [path.read_bytes() for path in study.originals.iterdir()]

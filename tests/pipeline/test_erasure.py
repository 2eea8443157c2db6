import gzip
import io
import json
import re

import numpy as np
import pytest

from plantar_dash.analyses.profiles.analysis import GROUPS, METHODS
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, erasure, running, uploads
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.pipeline.columns import admit
from plantar_dash.pipeline.importing import answer_question, waiting_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.readers import read_file
from plantar_dash.study import (
    audit,
    backups,
    corrections,
    jobs,
    notes,
    outcomes,
    participants,
    recordings,
    references,
    results,
)
from plantar_dash.study import erasure as purging
from tests.analyses.profiles.test_finding import run
from tests.builders import HEADER, recording, rows_of, text_of, values
from tests.pipeline.test_erasure_histories import bytes_in
from tests.pipeline.test_importing import archive
from tests.readers.standing import cop_table, marker_table
from tests.readers.test_plain import workbook
from tests.readers.test_vendors import HOMEMADE
from tests.study.test_formats import unpacked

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
    running.run(study, METHODS, ProfileRequest())
    running.run(study, GROUPS, ProfileRequest())
    notes.add(study, GONE.casefold(), "rare detail")
    notes.add(study, "p1", f"Came with {GONE}.")
    references.save(study, 1, f"without {GONE}")
    (study.folder / "before-format-2.sqlite").write_text(GONE)
    correcting.correct_participant(study, GONE.casefold(), {"withdrawn": True})
    return study


def traces(study):
    """Which of the person's marks a byte search of the study's folder finds."""
    data = bytes_in(study.folder)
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
            foot[:8, 0].astype(np.float32).tobytes(),  # Samples may be stored sensor by sensor.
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
    assert (len(plan.entries), len(plan.results), len(results.listed(full, KIND))) == (3, 4, 1)

    originals = [path.read_bytes() for path in full.originals.iterdir()]
    (shared,) = (data for data in originals if data.startswith(b"participant\tsession"))
    assert read_file("", shared)[1].recordings[0].signal.values == pytest.approx(values(50))
    admit(full, "notes")
    assert participants.everyone(full)["p1"].other == {"notes": "sister of erased"}
    assert len(run(full).feet) == len(others)


def test_results_that_do_not_rest_on_the_person_stay(demo):
    run(demo, selection=Selection(groups=("volunteer",)))
    kept = results.own_latest(demo, KIND)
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


def erased(study, key=GONE):
    correcting.correct_participant(study, key.casefold(), {"withdrawn": True})
    erasure.erase(study, key.casefold())


@pytest.mark.parametrize("own", [OWN[1], OWN[0]], ids=["repeated", "replaced"])
def test_rows_go_from_a_shared_file_that_none_of_their_recordings_came_from(study, add, own):
    files = [{f"{GONE}_2_L.csv": text_of(rows_of(own))}, {"both.csv": SHARED}]
    for file in files if own is OWN[1] else reversed(files):
        add(file, {"same-foot": "replace"})
    erased(study)
    assert traces(study) == []
    (original,) = study.originals.iterdir()
    assert read_file("", original.read_bytes())[1].recordings[0].signal.values == pytest.approx(values(50))


def test_a_name_that_a_file_was_first_filed_under_goes_too(study, add):
    add({"Quixote.csv": recording(1), "P1_1_L.csv": recording(2)})
    notes.add(study, "quixote", "rare detail")
    (entry,) = recordings.of_participant(study, "Quixote")
    correcting.correct_recording(study, entry.id, {"participant": GONE})
    erased(study)
    assert traces(study) == []
    assert b"quixote" not in (study.folder / "study.sqlite").read_bytes().lower()
    assert any("p1" in line.participants for line in audit.lines(study))


def test_trials_go_that_came_before_their_sheet_or_still_wait(study, add):
    add({"Take41.csv": marker_table(), "Take42.csv": cop_table(["time", "COPx", "COPy"])})
    add({"trials.csv": "trial,participant,vision\nTake41,66,open\nTake42,66,closed\n"})
    assert (len(recordings.of_participant(study, "66")), len(waiting_files(study))) == (1, 1)
    erased(study, "66")
    assert b"take4" not in (study.folder / "study.sqlite").read_bytes().lower()
    assert not list(study.originals.iterdir())


def test_the_log_of_a_replaced_recording_goes_under_a_numeric_id(study, add):
    add({"66_1_L.csv": recording(1)})
    correcting.correct_recording(study, 1, {"excluded": "rare detail"})
    add({"66_1_L.txt": recording(2)}, {"same-foot": "replace"})
    erased(study, "66")
    assert traces(study) == []


def test_a_misfiled_recording_does_not_inherit_the_erased_person_s_group(study, add, gaitpdb):
    walks = sorted((gaitpdb / "recordings").glob("GaPt*"))
    add({"GaPt03_01.txt.gz": walks[0].read_bytes(), "GaPt03_02.txt.gz": walks[1].read_bytes()})
    correcting.correct_recording(study, 1, {"participant": "P1"})
    erased(study, "GaPt03")
    assert participants.everyone(study)["p1"].group is None


def test_a_backup_under_way_does_not_keep_somebody_erased_meanwhile(study, add, tmp_path):
    add({f"{GONE}_1_L.csv": text_of(rows_of(OWN[0]))})
    add({"P1_1_L.csv": recording(1)})

    def before_the_last_file(_share, words):
        if words.endswith("4 of 4"):
            erased(study)

    backups.back_up(study, tmp_path / "b.zip", before_the_last_file)
    assert traces(backups.restore(tmp_path / "b.zip", tmp_path / "new", lambda *_: None)) == []


def test_somebody_who_withdrew_as_7_on_the_sheet_stays_withdrawn_as_007(study, add):
    add({"sheet.csv": "participant,age\n7,70\n8,60\n"})
    correcting.correct_participant(study, "7", {"withdrawn": True, "age_years": 71})
    add({"007_1_L.csv": recording(7), "008_1_L.csv": recording(8)})
    assert list(select(study, Selection()).people) == ["008"]
    assert "007" in participants.withdrawn_keys(study)
    correcting.correct_participant(study, "007", {"withdrawn": False})
    assert select(study, Selection()).people["007"].age_years == 71
    assert "007" not in participants.withdrawn_keys(study)


def test_a_second_erasure_cuts_its_row_from_any_sheet_of_a_rewritten_workbook(study, add):
    first = [["participant", "group", "notes"], ["P1", "a", "x"], ["P2", "a", "y"]]
    second = [["bed", "participant", "notes"], ["B7", GONE, "rare detail"], ["B8", "P3", "z"]]
    add({"people.xlsx": workbook(Controls=first, Patients=second)})
    erased(study, "P1")
    erased(study)
    assert traces(study) == []
    assert list(participants.everyone(study)) == ["p2", "p3"]


def test_parts_stay_with_their_own_thermogram_when_a_misfiled_one_had_the_same_name(study, add, real_data):
    def foot(source):
        paths = (real_data / "thermal" / "inaoe").rglob(f"{source}_L*.csv")
        return {path.name.replace(source, "CG001_M"): path.read_bytes() for path in sorted(paths)}

    add(foot("DM001_M"))
    correcting.correct_recording(study, recordings.entries(study, ["thermogram"])[0].id, {"participant": "DM001"})
    theirs = recordings.entries(study, None)
    somebody_else = {"former-name": "keep-both"}
    assert {outcome.status for outcome in add(foot("CG001_M"), somebody_else)} == {"imported"}
    assert [len(whole.attached) for whole in recordings.entries(study, ["thermogram"])] == [4, 4]
    erased(study, "CG001")
    assert [(e.id, e.attached) for e in recordings.entries(study, None)] == [(e.id, e.attached) for e in theirs]


def waiting(study):
    return {held.file: held for group in waiting_files(study) for held in group}


@pytest.mark.parametrize(("gone", "row"), [("P20", "P20"), ("12", "12"), ("007", "7")])
def test_a_waiting_sheet_loses_only_their_row(study, add, gone, row):
    add({f"{gone}_1_L.csv": recording(1)})
    add({"coded.csv": f'participant,sex,age,amputation\nP21,1,12,"none,\nso far"\n{row},2,71,rare detail\nP40,2,64,\n'})
    erased(study, gone)
    assert traces(study) == []
    answer_question(study, waiting(study)["coded.csv"].id, "1-is-male")
    people = participants.everyone(study).values()
    assert [(person.id, person.sex, person.age_years) for person in people] == [("P21", "m", 12), ("P40", "f", 64)]


def test_a_table_that_waits_for_its_mapping_loses_only_their_rows(study, add):
    rows = [[who, n / 10, *foot[n, :2]] for who, foot in ((GONE, OWN[0]), ("P1", values(5))) for n in range(30)]
    add({f"{GONE}_1_L.csv": recording(1), "own.csv": text_of([["Nr", "t", "back", "front"], *rows])})
    erased(study)
    assert traces(study) == []
    sensors = [sensor | {"column": sensor["column"] + 1} for sensor in HOMEMADE["sensors"]]
    mapping = HOMEMADE | {"columns": {"participant": 1, "time": 2}, "sensors": sensors, "time_unit": "s"}
    answer_question(study, waiting(study)["own.csv"].id, json.dumps(mapping))
    (entry,) = recordings.of_participant(study, "P1")
    assert recordings.signal(study, entry.id).values == pytest.approx(values(5)[:, :2])


def test_a_file_that_waited_only_because_of_them_can_still_be_imported(study, add):
    add({f"{GONE}_2_L.csv": recording(1), "shared.csv": SHARED})
    erased(study)
    assert traces(study) == []
    answer_question(study, waiting(study)["shared.csv"].id, "import")
    assert [entry.title for entry in recordings.entries(study)] == ["P1, session 2, left foot"]


def test_a_sheet_that_would_be_held_does_not_bring_them_back(study, add):
    add({"007_1_L.csv": recording(1)})
    erased(study, "007")
    (outcome,) = add({"coded.csv": "participant,sex,amputation\n7,1,rare detail\n8,2,\n"})
    assert "was erased" in outcome.reason
    assert traces(study) == []


def test_an_id_that_is_also_a_heading_or_a_sample_spoils_no_table(study, add):
    feet = {"D1": values(1), "1001": values(2), "P1": np.vstack([[1001] * 8, values(3)])}
    rows = [[who, "L", *row] for who, foot in feet.items() for row in rows_of(foot)[1:]]
    add({"all.csv": text_of([["participant", "side", *HEADER], *rows])})
    erased(study, "D1")
    erased(study, "1001")
    (original,) = study.originals.iterdir()
    (foot,) = read_file("", original.read_bytes())[1].recordings
    assert foot.signal.values == pytest.approx(feet["P1"])


def test_a_vendor_s_file_that_was_misfiled_under_them_stays_its_owner_s(study, add, real_data):
    data = (real_data / "insole" / "pedar" / "pedar_example.asc").read_bytes()
    add({f"{GONE}_1.asc": data, f"{GONE}_2_L.csv": recording(1)})
    for entry_id in (1, 2):
        correcting.correct_recording(study, entry_id, {"participant": "P1"})
    erased(study)
    assert [path.read_bytes() for path in study.originals.iterdir()] == [data]
    assert traces(study) == []


def test_other_people_s_unimported_uploads_stay(study, add):
    add({f"{GONE}_1_L.csv": recording(1)})
    files = {f"{GONE}_2_L.csv": text_of(rows_of(OWN[0])), "P1_1_L.csv": recording(2)}
    for number, (name, text) in enumerate(files.items()):
        uploads.receive(study, "a" * 32, number, name, io.BytesIO(text.encode()))
    job_id = jobs.add(study, "import", uploads.ImportRequest("a" * 32))
    jobs.update(study, job_id, state="failed", message=f"{GONE} went wrong")
    erased(study)
    assert traces(study) == []
    assert jobs.get(study, job_id).state == "failed"
    uploads.run_import(study, uploads.ImportRequest("a" * 32), lambda *_: None)
    assert sorted(outcome.status for outcome in outcomes.latest_batch(study)) == ["imported", "refused"]


def test_a_name_goes_whose_recording_was_replaced_by_one_under_their_id(study, add):
    add({"Quixote.csv": recording(1)})
    add({f"{GONE}_1_L.csv": recording(1)}, {"same-samples": "replace"})
    erased(study)
    assert b"quixote" not in bytes_in(study.folder).lower()


def test_the_command_lists_first_and_erases_with_yes(study, add, command):
    add({f"{GONE}_1_L.csv": text_of(rows_of(OWN[0])), "sheet.csv": SHEET})
    status, listed = command("erase", GONE.lower(), "--study", study.folder)
    assert (status, listed["erased"], listed["recordings"], listed["shared_files"]) == (0, False, 1, 1)
    assert not participants.everyone(study)[GONE.casefold()].withdrawn
    assert command("erase", GONE, "--study", study.folder, "--yes")[1]["erased"]
    assert traces(study) == []
    assert command("erase", GONE, "--study", study.folder, "--yes")[0] == 1


def test_erasing_in_a_study_of_format_2(tmp_path):
    study = open_study(unpacked(2, tmp_path))
    for key in ("P02", "P05", "V02"):
        erased(study, key)
    assert not re.findall(rb"(?i)\b(p02|p05|v02|unlabelled)[_,\t\"]", bytes_in(study.folder))
    assert [one.reason for one in corrections.log(study)] == ["weighed again", "checked against erased"]
    assert list(waiting(study)) == ["P01_1_L.txt", "coded.csv"]
    assert len(recordings.of_participant(study, "P06")) == 6

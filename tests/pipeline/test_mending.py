import json
from contextvars import copy_context

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.model.actor import ACTOR, Actor
from plantar_dash.model.clinic import Event
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, deleting, erasure, mending, running, stored_readings, succeeding
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.pipeline.importing import answer_question, import_files, waiting_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.progress import silent
from plantar_dash.pipeline.walks import WalkDetails, add_walk
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.study import audit, checking, corrections, events, outcomes, participants, recordings, results, trials
from plantar_dash.study.store import Study
from tests.builders import recording, text_of
from tests.pipeline.test_erasure_histories import bytes_in
from tests.readers.standing import body_mm, marker_table
from tests.study.test_formats import unpacked

HEEL, TOE = {"across": 0.5, "along": 0.08}, {"across": 0.3, "along": 0.9}


def logger(seed=0, people=("A1",)):
    """Walks of 12 s at 50 Hz, with the time in ms."""
    time_s = np.arange(601) / 50
    rows = [["who", "tick", "a", "b"]]
    for number, person in enumerate(people):
        noise = np.random.default_rng([seed, number]).uniform(0, 1, (2, 601))
        loads = [np.maximum(0, np.sin(2 * np.pi * time_s - lag)) * top for lag, top in ((0, 200), (0.8, 100))] + noise
        rows += [[person, round(t * 1000), round(a, 1), round(b, 1)] for t, a, b in zip(time_s, *loads, strict=True)]
    return text_of(rows)


def mapping(time_unit="ms", unit="kpa", first=HEEL, second=TOE, sides=(None, None), **columns):
    sensors = [{"column": 3, **first, "side": sides[0]}, {"column": 4, **second, "side": sides[1]}]
    fields = {"device": "logger", "unit": unit, "time_unit": time_unit, "columns": {"time": 2, **columns}}
    return {ANY_MAPPING: json.dumps(fields | {"sensors": sensors})}


def again(study, answers, **options):
    return mending.read_again(study, list(stored_readings.by_hash(study).values()), answers, **options)


def undo(study, index=0):
    return deleting.undo_upload(study, deleting.uploads(study)[index].number)


def is_sound(study):
    return checking.check(study, silent).problems == []


def weights(study):
    return {key: person.weight_kg for key, person in participants.everyone(study).items()}


def test_the_same_file_with_a_mended_mapping_replaces_the_wrong_values(study, add):
    add({"P1_1_L.csv": logger()}, mapping("s"))
    (wrong,) = recordings.entries(study)
    correcting.correct_recording(study, wrong.id, {"session": "2", "faulty": (1,), "episodes_s": ((0, 5000),)})
    (outcome,) = add({"P1_1_L.csv": logger()}, mapping())
    (right,) = recordings.entries(study)
    assert (wrong.duration_s, right.duration_s) == pytest.approx((12_000, 12), rel=0.01)
    assert (right.label.session, right.marks.faulty, right.marks.episodes_s) == ("2", (1,), None)
    assert "limits of bouts" in outcome.reason
    assert [one.status for one in add({"P1_1_L.csv": logger()})] == ["duplicate"]
    correcting.undo(study, corrections.log(study)[0].id)
    assert recordings.entries(study)[0].label.session == "1"
    assert len(list(study.signals.iterdir())) == 1
    assert is_sound(study)


def test_heel_for_toe_has_the_same_samples_and_still_outdates_results(study, add):
    add({"P1_1_L.csv": logger()}, mapping(first=TOE, second=HEEL))
    before = select(study, Selection()).fingerprint
    again(study, mapping())
    layout = recordings.layout(study, recordings.entries(study)[0].layout_key)
    assert layout.positions[0] == (0.5, 0.08)
    after = select(study, Selection()).fingerprint
    assert after != before
    assert [one.status for one in again(study, mapping())] == ["duplicate"]
    assert select(study, Selection()).fingerprint == after


@pytest.mark.parametrize(("answer", "duration_s"), [("yes", 12), ("no", 12_000)])
def test_a_mapping_that_changed_for_other_files_is_asked_about_once(study, add, answer, duration_s):
    add({"P1_1_L.csv": logger(1)}, mapping("s"))
    add({"P2_1_L.csv": logger(2)}, mapping())
    assert add({"P1_1_L.csv": logger(1)})[0].status == "needs-input"
    answer_question(study, waiting_files(study)[0][0].id, answer)
    assert recordings.entries(study)[0].duration_s == pytest.approx(duration_s, rel=0.01)
    assert add({"P1_1_L.csv": logger(1)})[0].status == "duplicate"
    assert is_sound(study)


def test_a_reading_that_fails_or_crashes_loses_nothing(study, add, monkeypatch):
    add({"P1_1_L.csv": logger()}, mapping())
    before = recordings.entries(study), outcomes.answers(study)
    assert [one.status for one in again(study, mapping(time=9))] == ["refused"]
    monkeypatch.setattr(succeeding, "_require_own_place", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        again(study, mapping("s"))
    assert (recordings.entries(study), outcomes.answers(study)) == before
    assert is_sound(study)


def test_a_walk_keeps_its_person_and_a_deleted_recording_stays_out(study, add, tmp_path):
    (tmp_path / "walk").write_text(logger(5))
    add_walk(study, WalkDetails("P9", "sandal"), [("export_L.csv", tmp_path / "walk")], mapping(unit="psi"))
    again(study, mapping())
    (walk,) = recordings.entries(study)
    assert (walk.label.participant, walk.label.footwear, walk.is_named_otherwise) == ("P9", "sandal", True)
    assert recordings.signal(study, walk.id).values.max() == pytest.approx(200, abs=2)
    undo(study, 1)

    add({"all.csv": logger(people=("A1", "A2"))}, mapping("s", participant=1))
    deletion = deleting.delete_recording(study, recordings.entries(study)[0].id)
    assert (deletion.files, deletion.shared_files, deletion.people.kept) == (0, 1, {"a1": "A1"})
    again(study, mapping(participant=1))
    assert [(one.label.key, round(one.duration_s)) for one in recordings.entries(study)] == [("a2", 12)]
    erasure.stop_using_and_erase(study, "a1")
    assert b"A1" not in b"".join(path.read_bytes() for path in study.originals.iterdir())


def test_a_changed_id_takes_the_history_along_but_never_ends_a_withdrawal(study, add):
    add({"P1_1_L.csv": logger()}, mapping())
    events.add(study, Event(id=0, key="p1", kind="review", date="2024-01-02"))
    again(study, mapping(participant=1))
    assert (list(participants.everyone(study)), list(events.by_participant(study))) == (["a1"], ["a1"])
    correcting.correct_participant(study, "a1", {"withdrawn": True})
    assert "no longer in use" in again(study, mapping())[0].reason
    undo(study, -1)
    add({"P1_1_L.csv": logger()}, mapping(participant=1))
    assert participants.everyone(study)["a1"].withdrawn


def test_an_erased_person_does_not_come_back_by_a_mapping(study, add):
    add({"A1_1_L.csv": recording(1)})
    erasure.stop_using_and_erase(study, "a1")
    add({"P1_1_L.csv": logger()}, mapping())
    assert "erased" in again(study, mapping(participant=1))[0].reason
    assert list(participants.everyone(study)) == ["p1"]


def test_a_sheet_is_read_again_in_its_place_among_the_others(study, add):
    (held,) = add({"a.csv": "id,sex,weight\nP1,1,70\nP2,2,80\n"})
    first, second = list(held.question.options)[:2]
    answer_question(study, waiting_files(study)[0][0].id, first)
    add({"b.csv": "id,weight\nP1,75\n"})
    sex = participants.everyone(study)["p1"].sex
    file = next(iter(stored_readings.by_hash(study).values()))
    settled = stored_readings.settled_questions(study, file)
    assert (settled[0].question, settled[0].answer) == (held.question, first)
    mending.read_again(study, [file], {held.question.key: second})
    assert participants.everyone(study)["p2"].sex == sex
    assert weights(study) == {"p1": 75, "p2": 80}
    mending.read_again(study, [file], {settled[1].question.key: "id:1,weight_kg:0"})
    assert weights(study) == {"p1": 75, "p2": None}


def test_a_recording_that_was_taken_for_people_is_put_right(study, add):
    table = "id,a,b\n" + "".join(f"{n},{n * 37 % 101},{n * 53 % 89}\n" for n in range(1, 41))
    (held,) = add({"P1_1_L.csv": table})
    answer_question(study, waiting_files(study)[0][0].id, "people")
    assert len(participants.everyone(study)) == 40
    assert again(study, {held.question.key: "recording"})[0].status == "needs-input"
    assert len(participants.everyone(study)) == 40
    sensors = [{"column": 2, **HEEL}, {"column": 3, **TOE}]
    answer = json.dumps({"device": "x", "unit": "", "columns": {}, "rate_hz": 10, "sensors": sensors})
    answer_question(study, waiting_files(study)[0][0].id, answer)
    assert (list(participants.everyone(study)), len(recordings.entries(study))) == (["p1"], 1)
    again(study, {held.question.key: "people"})
    assert (len(participants.everyone(study)), recordings.entries(study)) == (40, [])
    assert is_sound(study)


def test_deleting_says_beforehand_what_goes_and_takes_results_along(study, add):
    add({f"P{n}_1_L.csv": recording(n) for n in range(4)})
    result_id = running.run(study, PROFILES, ProfileRequest(), review=False)
    entry = recordings.entries(study)[0]
    plan = deleting.plan_deletion(study, entry.id)
    assert (plan.people.gone, [stored.id for stored in plan.results]) == ({"p0": "P0"}, [result_id])
    assert len(recordings.entries(study)) == 4
    with pytest.raises(Refused, match="has changed"):
        deleting.delete_recording(study, entry.id, "another plan")
    assert deleting.delete_recording(study, entry.id, plan.version) == plan
    assert results.get(study, None, result_id) is None
    assert [len(list(folder.iterdir())) for folder in (study.originals, study.signals)] == [3, 3]
    assert [line.words for line in audit.lines(study) if "Deleted" in line.words] == [f"Deleted recording {entry.id}"]
    assert add({"P0_1_L.csv": recording(0)})[0].status == "imported"


def test_undoing_an_upload_takes_back_only_what_it_brought(study, add):
    add({"P1_1_L.csv": recording(1), "a.csv": "id,weight\nP1,70\n"})
    events.add(study, Event(id=0, key="p1", kind="ulcer", date="2020-01-02", side="left"))
    sheet = "id,weight,age,ulcer_side,ulcer_date\nP1,99,50,left,2020-01-02\nP2,80,60,right,2021-03-04\nP3,60,40,,\n"
    add({"P1_1_L.csv": recording(1), "P2_1_L.csv": recording(2), "b.csv": sheet, "odd.csv": logger()})
    correcting.correct_participant(study, "p3", {"height_cm": 170})
    deletion = undo(study)
    assert (deletion.people.gone, deletion.people.kept, deletion.waiting_files) == ({"p2": "P2"}, {"p3": "P3"}, 1)
    assert (weights(study), participants.everyone(study)["p1"].age_years) == ({"p1": 70, "p3": None}, None)
    assert list(events.by_participant(study)) == ["p1"]
    assert (len(recordings.entries(study)), len(list(study.originals.iterdir()))) == (1, 2)
    assert is_sound(study)


def test_staff_undo_their_own_uploads_and_an_admin_any(study, add):
    def as_(name, role, work):
        def act():
            ACTOR.set(Actor(name, role))
            return work()

        return copy_context().run(act)

    as_("ben", "staff", lambda: add({"P1_1_L.csv": recording(1)}))
    with pytest.raises(Refused, match="somebody else's"):
        as_("cem", "staff", lambda: undo(study))
    assert len(as_("anna", "admin", lambda: undo(study)).entries) == 1


SHEETS = st.dictionaries(st.sampled_from(["P1", "P2", "P3"]), st.sampled_from([60, 70, ""]), min_size=1)


@settings(max_examples=10)
@given(st.lists(SHEETS, min_size=2, max_size=4), st.data())
def test_an_undone_sheet_leaves_what_the_other_imported_sheets_say(tmp_path_factory, sheets, data):
    folder = tmp_path_factory.mktemp("sheets")
    study = Study(folder / "study", create=True)
    imported = []
    for sheet in sheets:
        (folder / "s").write_text(text_of([["id", "weight"], *sheet.items()]))
        if import_files(study, [("s.csv", folder / "s")])[0].status == "imported":
            imported.append((deleting.uploads(study)[0].number, sheet))
    deleting.undo_upload(study, imported.pop(data.draw(st.integers(0, len(imported) - 1)))[0])
    expected = {}
    for _, sheet in imported:
        for name, weight in sheet.items():
            expected[name.lower()] = weight or expected.get(name.lower())
    assert weights(study) == expected


def test_the_commands_list_read_again_delete_and_undo(study, add, command, tmp_path):
    add({"P1_1_L.csv": logger(1), "P2_1_L.csv": logger(2)}, mapping("s"))
    (tmp_path / "m.json").write_text(mapping()[ANY_MAPPING])
    place = ("--study", study.folder)
    number = command("uploads", *place)[1]["uploads"][0]["upload"]
    assert command("reread", "p1_1_l.csv", *place)[1]["files"][0]["answers"][0]["key"].startswith("mapping-")
    assert command("reread", "--upload", number, "--answer", "typo=1", *place)[0] == 1
    assert command("reread", "--upload", number, "--mapping", tmp_path / "m.json", *place)[0] == 0
    assert [round(entry.duration_s) for entry in recordings.entries(study)] == [12, 12]
    entry_id = command("uploads", number, *place)[1]["files"][0]["recordings"][0]["recording"]
    assert command("delete", entry_id, *place)[1]["deleted"] is False
    assert command("delete", entry_id, "--yes", *place)[1]["participants"] == ["P1"]
    assert command("undo", deleting.uploads(study)[-1].number, "--yes", *place)[1]["participants"] == ["P2"]
    assert list(study.originals.iterdir()) == []


def test_undoing_a_sheet_of_trials_gives_the_trials_their_own_names_back(study, add):
    add({"Take41.csv": marker_table(body_mm())})
    (before,) = recordings.entries(study, None)
    add({"trials.csv": "trial,subject,vision\nTake41,S7,closed\n"})
    assert recordings.entries(study, None)[0].label.participant == "S7"
    assert undo(study).people.gone == {"s7": "S7"}
    assert recordings.entries(study, None)[0].label == before.label
    assert trials.listed(study) == []


def test_every_upload_of_an_older_study_can_be_undone(tmp_path):
    study = open_study(unpacked(2, tmp_path / "study"))
    sheets = [file for file in stored_readings.by_hash(study).values() if file.is_sheet]
    assert {one.status for one in mending.read_again(study, sheets, {})} == {"duplicate"}
    for upload in deleting.uploads(study):
        if upload.has_something_to_undo:
            deleting.undo_upload(study, upload.number)
    unlogged = recordings.entries(study, None)  # That release's erasure took a shared file out of the log.
    assert {entry.path for entry in unlogged} == {"visit3.csv"}
    for entry in unlogged:
        deleting.delete_recording(study, entry.id)
    assert (recordings.entries(study, None), list(study.originals.iterdir())) == ([], [])
    assert sorted(participants.everyone(study)) == ["p01", "p03", "v02"]  # They have notes or corrections.
    assert is_sound(study)


@pytest.mark.parametrize("by_undoing", [False, True])
def test_somebody_whose_data_have_all_gone_can_still_be_erased(study, add, by_undoing):
    add({"Kept1_1_L.csv": logger(1), "Old2_1_L.csv": logger(2)}, mapping())
    correcting.correct_recording(study, recordings.entries(study)[1].id, {"participant": "New2"})
    add({"Zq77_1_L.csv": logger(3), "Zq77_2_L.csv": b""})
    if by_undoing:
        undo(study)
    else:
        deleting.delete_recording(study, max(entry.id for entry in recordings.entries(study)))
    assert [member.key for member in erasure.departed_members(study)] == ["zq77"]
    erasure.stop_using_and_erase(study, "zq77")
    assert b"zq77" not in bytes_in(study.folder).lower()
    assert (list(participants.everyone(study)), erasure.departed_members(study)) == (["kept1", "new2"], [])
    assert is_sound(study)


def test_a_garbled_spelling_of_a_listed_id_is_not_offered_for_erasure(study, add):
    add({"Ł01_1_L.csv": logger()}, mapping())
    audit.record(study, "import", "1 file: 1 imported", ["£01", "p9"])
    assert [member.key for member in erasure.departed_members(study)] == ["p9"]

"""Sites, events and settings: what is refused, and that they stay with their person."""

import pytest

import plantar_dash as plantar
from plantar_dash.analyses.person.history import risk_facts
from plantar_dash.api.dataset import study_of
from plantar_dash.model.clinic import ClinicSettings, Event, Site
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, erasure
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import audit, checking, clinic, corrections, events, notes, recordings, sites
from tests.builders import recording

HEADER = "participant,ulcer_side,ulcer_site,ulcer_date\n"


def places(study):
    return {key: [site.where for site in own] for key, own in sites.by_participant(study).items()}


def refile(study, participant, new_id):
    (entry,) = [one for one in recordings.entries(study) if one.label.participant == participant]
    correcting.correct_recording(study, entry.id, {"participant": new_id})


def undo_latest(study):
    correcting.undo(study, next(one.id for one in corrections.log(study) if one.in_force))


def test_a_sheet_that_comes_again_makes_no_doubles_and_completes_what_was_missing(study, add):
    rows = "7,left,heel,2019\n7,,MTH1,\n"
    add({"007_1_L.csv": recording()})
    (first,) = add({"people.csv": HEADER + rows})
    assert "2 previous ulcers" in first.reason
    assert "Line 3: the ulcer's side" in first.reason
    assert places(study) == {"007": ["left heel"]}
    assert add({"again.csv": HEADER + rows + "\n"})[0].status == "duplicate"

    add({"better.csv": HEADER + "7,left,heel,2019-05-02\n7,right,MTH1,\n7,left,heel,2021\n"})
    add({"first again.csv": HEADER + rows + "\n\n"})
    assert [(one.side, one.region, one.date) for one in events.of_participant(study, "007")] == [
        ("left", "Heel", "2021"),
        ("left", "Heel", "2019-05-02"),
        ("right", "MTH1", None),
    ]
    add({"another.csv": HEADER + "7,left,forefoot,\n"})
    assert [one.region for one in events.of_participant(study, "007")] == ["Heel", "Heel", None, "MTH1"]
    erasure.stop_using_and_erase(study, "007")
    assert study.rows("SELECT * FROM events") == []


def test_a_sheet_gives_sites_in_memory_too(tmp_path):
    (tmp_path / "people.csv").write_text(HEADER + "P1,right,big toe,\n")
    assert places(study_of(plantar.read(tmp_path / "people.csv"))) == {"p1": ["right hallux"]}


def test_sites_follow_a_renaming_and_a_merger_and_their_undoing(study, add):
    add({"A1_1_L.csv": recording(1), "B2_2_L.csv": recording(2)})
    sites.add(study, Site(0, "a1", "left", "MTH1", "callus"))
    events.add(study, Event(0, "b2", "ulcer", "2020", "left", "Heel"))
    refile(study, "A1", "C3")
    assert places(study) == {"c3": ["left MTH1"], "b2": ["left heel"]}
    refile(study, "C3", "B2")
    assert places(study) == {"b2": ["left MTH1", "left heel"]}
    undo_latest(study)
    assert places(study) == {"c3": ["left MTH1"], "b2": ["left heel"]}
    undo_latest(study)
    assert places(study) == {"a1": ["left MTH1"], "b2": ["left heel"]}


def test_notes_follow_a_renaming_and_a_merger_and_their_undoing(study, add):
    def noted():
        return {key: [note.text for note in notes.of_participant(study, key)] for key in ("a1", "b2")}

    add({"A1_1_L.csv": recording(1), "B2_2_L.csv": recording(2)})
    notes.add(study, "a1", "Callus pared.")
    notes.add(study, "b2", "New shoes.")
    refile(study, "A1", "B2")
    assert noted() == {"a1": [], "b2": ["New shoes.", "Callus pared."]}
    undo_latest(study)
    assert noted() == {"a1": ["Callus pared."], "b2": ["New shoes."]}


def test_a_misfiled_recording_takes_no_site_along_and_erasure_leaves_nothing(study, add):
    add({"Q71_1_L.csv": recording(1), "Q71_2_L.csv": recording(2), "B2_3_L.csv": recording(3)})
    sites.add(study, Site(0, "q71", "left", "MTH1", "callus"))
    events.add(study, Event(0, "b2", "review", "2024-01-02", note="Came with Q71."))
    correcting.correct_recording(study, recordings.of_participant(study, "Q71")[0].id, {"participant": "B2"})
    assert places(study) == {"q71": ["left MTH1"]}
    erasure.stop_using_and_erase(study, "q71")
    assert places(study) == {}
    assert events.of_participant(study, "b2")[0].note == "Came with erased."
    assert checking.catalogue_problems(study) == []
    study.write("UPDATE events SET data = '{}'")
    assert checking.catalogue_problems(study) == ["Row 1 of events cannot be read."]


def test_impossible_events_are_refused(study):
    impossible = {
        "in the future": Event(0, "p1", "ulcer", "2999-01"),
        "before 1900": Event(0, "p1", "ulcer", "0219"),
        "not a date": Event(0, "p1", "ulcer", "2023-02-29"),
        "needs its day": Event(0, "p1", "review", "2023"),
        "what was amputated": Event(0, "p1", "amputation", "2023", "left"),
    }
    for words, event in impossible.items():
        with pytest.raises(Refused, match=words):
            events.add(study, event)
    assert events.by_participant(study) == {}


def test_the_history_outranks_a_no_on_the_sheet(study, add):
    add({"people.csv": "participant,risk_category,ulcer_history,amputation\nP1,1,no,no\n"})
    member = member_called(study, "P1")
    assert [(fact.value, fact.tone) for fact in risk_facts(study, member)[1:3]] == [("no", "neutral")] * 2
    sites.add(study, Site(0, "p1", "left", "Heel", "ulcer"))
    events.add(study, Event(0, "p1", "amputation", None, "right", extent="big toe"))
    assert [(fact.value, fact.meaning) for fact in risk_facts(study, member)[:3]] == [
        ("1", "Risk category: check it against the history"),
        ("yes", "Ulcer history: left heel"),
        ("yes", "Amputation: right big toe"),
    ]


def test_the_command_shows_and_changes_the_settings(study, command):
    usual = {"name": "", "limit_kpa": 200, "fall_pct": 30, "follows_patients": False}
    assert command("settings", "--study", study.folder) == (0, usual)
    command("settings", "--study", study.folder, "--name", "Foot clinic", "--fall", "25", "--follows-patients")
    for wrong in (("--limit", "20"), ("--limit", "nan"), ("--fall", "0.3")):
        assert command("settings", "--study", study.folder, *wrong)[0] == 1
    assert clinic.settings(study) == ClinicSettings("Foot clinic", 200, 0.25, follows_patients=True)
    assert [line.words for line in audit.lines(study)] == [
        "Changed the clinic's name, the fall from 30 to 25 % and following patients to on"
    ]

"""Findings stay current, can be marked as seen, and follow what happens to a participant."""

import pytest

import plantar_dash as plantar
from plantar_dash.analyses.findings import attention, wording
from plantar_dash.analyses.findings.rules import temperature
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, erasure
from plantar_dash.pipeline.roster import member_called, roster
from plantar_dash.study import audit, findings, recordings
from tests.analyses.findings.people import listed, thermograms
from tests.builders import recording


@pytest.fixture
def clinic(study, add):
    """PA1 has a warm spot once, PA2 on two days, and PA3 none."""
    add(thermograms("PA1", "2025-03-01", 6) | thermograms("PA3", "2025-03-01", 0))
    add(thermograms("PA2", "2025-03-01", 4) | thermograms("PA2", "2025-03-02", 4))
    return study


def see(study, name, note=""):
    member = member_called(study, name)
    mark = attention.of_member(study, member).raised[0].mark
    attention.mark_seen(study, member, mark, note)
    return mark


def names(study):
    return [name for name, _, _ in listed(study)]


def test_the_command_and_the_api_list_the_most_urgent_first(clinic, command, add):
    add({"PA4_1_L.csv": recording()})
    see(clinic, "PA1", "Comes tomorrow")
    add(thermograms("PA5", "2025-03-01", 8))
    status, found = command("findings", "--study", clinic.folder)
    assert status == 0
    assert [(one["participant"], one["side"], one["kind"]) for one in found["findings"]] == [
        ("PA2", "right", "confirmed temperature"),
        ("PA5", "right", "unconfirmed temperature"),
    ]
    assert "°C warmer at the first metatarsal head" in found["findings"][0]["words"]
    assert [one["note"] for one in found["seen"]] == ["Comes tomorrow"]
    assert [one["participant"] for one in found["not_checked"]] == ["PA4"]
    feet = plantar.open_study(clinic.folder)
    assert plantar.findings(feet).to_dict("records") == found["findings"]
    assert list(plantar.findings(feet, seen=True).participant) == ["PA2", "PA5", "PA1"]


def test_nothing_is_said_of_those_who_were_not_checked(study, add):
    add({"P1_1_L.csv": recording()})
    assert wording.headline(attention.current(study)) == "Nobody could be checked for findings yet."
    add(thermograms("P2", "2025-03-01", 0))
    assert wording.headline(attention.read(study, roster(study))) == "The checks are not finished yet."
    found = attention.current(study)
    assert wording.headline(found) == "The rules have raised no finding."
    assert wording.coverage(found) == "Checked: temperature in 1 person. No rule could be applied to 1 person."


def test_an_import_checks_whom_it_concerns_and_nobody_else(clinic, add, command, tmp_path):
    attention.refresh(clinic)
    (folder := tmp_path / "new").mkdir()
    for name, text in thermograms("PA1", "2025-03-02", 6).items():
        (folder / name).write_text(text)
    command("import", folder, "--study", clinic.folder)
    assert [one.finding.kind for one in attention.read(clinic, roster(clinic)).open] == ["confirmed temperature"] * 2
    correcting.correct_recording(clinic, member_called(clinic, "PA2").recordings[0].id, {"excluded": "blurred"})
    assert [one.member.key for one in attention.read(clinic, roster(clinic)).waiting] == ["pa2"]
    assert listed(clinic)[1] == ("PA2", "right", "unconfirmed temperature")


def test_a_fault_with_one_person_hides_nobody_else(clinic, monkeypatch):
    sound = temperature.visits
    monkeypatch.setattr(temperature, "visits", lambda study, own: sound(study, own if len(own) > 2 else None))
    found = attention.current(clinic)
    assert [one.member.key for one in found.needing] == ["pa2"]
    assert [one.member.key for one in found.with_gaps] == ["pa1", "pa3"]


def test_seen_until_new_data_comes(clinic, add):
    mark = see(clinic, "PA2", "Told to rest")
    member = member_called(clinic, "PA2")
    assert names(clinic) == ["PA1"]
    assert (audit.lines(clinic)[0].words, audit.lines(clinic)[0].participants) == ("Marked a finding as seen", ["pa2"])
    with pytest.raises(Refused, match="already"):
        attention.mark_seen(clinic, member, mark, "A second note")
    findings.reopen(clinic, mark, member.key)
    assert names(clinic) == ["PA2", "PA1"]

    see(clinic, "PA2", "Told to rest")
    add(thermograms("PA3", "2025-03-03", 0))
    assert names(clinic) == ["PA1"]
    add(thermograms("PA2", "2025-03-03", 4))
    assert attention.current(clinic).open[0].seen_before.note == "Told to rest"
    with pytest.raises(Refused, match="has changed"):
        attention.mark_seen(clinic, member_called(clinic, "PA2"), mark, "From an old page")


def test_renaming_withdrawal_and_erasure(clinic):
    see(clinic, "PA2", "Zebra crossing")
    see(clinic, "PA1", "Sister of QB7")
    for entry in recordings.of_participant(clinic, "PA2"):
        correcting.correct_recording(clinic, entry.id, {"participant": "QB7"})
    assert [one.member.person.id for one in attention.current(clinic).seen] == ["QB7", "PA1"]
    correcting.correct_participant(clinic, "qb7", {"withdrawn": True})
    assert [one.member.person.id for one in attention.current(clinic).seen] == ["PA1"]
    erasure.erase(clinic, "qb7")
    assert {key for (key,) in clinic.rows("SELECT participant FROM checks")} == {"pa1", "pa3"}
    assert [one.note for one in findings.seen(clinic)] == ["Sister of erased"]
    assert b"Zebra" not in (clinic.folder / "study.sqlite").read_bytes()

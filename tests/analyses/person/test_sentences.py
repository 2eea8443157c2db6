"""What is said of one person is true in the awkward cases too."""

import time
from dataclasses import replace

import pytest

from plantar_dash.analyses.findings.kinds import Evidence, Finding
from plantar_dash.analyses.person.opening import opening_sentences
from plantar_dash.analyses.person.report import participant_report
from plantar_dash.analyses.person.timeline import profile_history, timeline_section
from plantar_dash.analyses.person.views import PersonView, view_visits
from plantar_dash.analyses.person.visits import visits
from plantar_dash.model.wording import local_day
from plantar_dash.model.yes_no import answer_in
from plantar_dash.pipeline.roster import roster
from plantar_dash.pipeline.ulcer_history import had_ulcer
from plantar_dash.study import notes


def test_a_finding_from_another_walk_follows_the_headline(view):
    def said(visit_key):
        finding = Finding("over limit", "left", "", Evidence("", {"visit": visit_key}), "2025-01-09", 290.2)
        return opening_sentences(PersonView(view, None, view), [finding])

    assert said("9-walking")[1].startswith("In another walk in shoes (9 Jan 2025) the peak was 290 kPa")
    assert "another walk" not in str(said(view.visit.key))


def test_the_timeline_names_both_feet(view):
    ((pair, _scale),) = timeline_section([view]).pictures
    assert [name["text"] for name in pair.figure["layout"]["annotations"]] == ["Left", "Right"]
    assert "200 kPa, left heel" in pair.caption


def test_only_a_foot_that_was_placed_twice_has_a_history_of_profiles(demo):
    stands = [visit for visit in visits(roster(demo)[0]) if not visit.is_walk]
    first, second, third = view_visits(demo, stands)
    assert profile_history([first]) == []
    assert profile_history([replace(first, feet=first.feet[:1]), replace(second, feet=second.feet[1:])]) == []
    (unchanged,) = profile_history([first, replace(second, feet=second.feet[:1])])
    assert unchanged.startswith("The left foot is still profile")
    assert profile_history([first, second, third])[0].startswith("The right foot changed from")


def test_a_note_keeps_its_lines_in_the_report(study, view):
    notes.add(study, "p1", "Callus pared.\n\nNew insole.")
    (note,) = participant_report(study, roster(study)[0]).sections[-1].facts
    assert note.meaning == "Callus pared.\nNew insole."


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="The time zone cannot be set.")
def test_a_stored_moment_is_given_the_local_day(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-10")
        time.tzset()
        day = local_day("2025-01-08T22:30:00+00:00")
    time.tzset()
    assert day == "9 Jan 2025"


@pytest.mark.parametrize(
    ("history", "left", "right"),
    [
        ("left hallux, 2019", True, False),
        ("hallux, right", False, True),
        ("left heel and right MTH1", True, True),
        ("left hallux, heel", True, True),
        ("yes", True, True),
        ("none on the left", False, False),
        (None, None, None),
    ],
)
def test_an_ulcer_history_that_names_a_side_is_of_that_foot(history, left, right):
    assert [had_ulcer(side, None, [], answer_in(history), history) for side in ("left", "right")] == [left, right]

from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantar_dash.analyses.findings import attention
from plantar_dash.analyses.findings.rules import review, rise
from plantar_dash.analyses.person.listing import list_profiles
from plantar_dash.demo.files import recording_text
from plantar_dash.model.clinic import ClinicSettings, Event
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import clinic, events, fittings, references
from tests.analyses.findings.people import listed, thermograms, walk_file
from tests.analyses.measures.walks import LOADS, MTH3
from tests.builders import standing_foot

CONFIRMED = [("P1", "right", "confirmed temperature")]
UNCONFIRMED = [("P1", "right", "unconfirmed temperature")]
# Each session's day in March, its warm spot and the feet that it shows.
TEMPERATURES = {
    "none": ([(1, 0, "LR")], []),
    "once": ([(1, 4, "LR")], UNCONFIRMED),
    "two days running": ([(1, 4, "LR"), (2, 4, "LR")], CONFIRMED),
    "a day between": ([(1, 4, "LR"), (3, 4, "LR")], UNCONFIRMED),
    "still there a week on": ([(1, 4, "LR"), (2, 4, "LR"), (9, 4, "LR")], CONFIRMED),
    "cooled": ([(1, 4, "LR"), (2, 4, "LR"), (9, 0, "LR")], []),
    "cooled and back": ([(1, 4, "LR"), (2, 4, "LR"), (5, 0, "LR"), (9, 4, "LR")], UNCONFIRMED),
    "one foot alone clears nothing": ([(1, 4, "LR"), (2, 4, "LR"), (9, 0, "R")], CONFIRMED),
}


@pytest.mark.parametrize(("sessions", "expected"), TEMPERATURES.values(), ids=TEMPERATURES)
def test_a_warm_spot_stands_until_it_is_seen_to_have_cooled(study, add, sessions, expected):
    for day, hot_c, sides in sessions:
        add(thermograms("P1", f"2025-03-0{day}", hot_c, sides))
    assert listed(study) == expected
    assert bool(attention.current(study).with_gaps) == (sessions[-1][2] != "LR")


def test_a_dated_session_does_not_clear_one_that_may_be_newer(study, add):
    add(thermograms("P1", "2", 4) | thermograms("P1", "2025-03-01", 0))
    assert listed(study) == UNCONFIRMED


@pytest.mark.parametrize(("spread", "later_kpa", "is_rise"), [(0.03, 200, True), (0.03, 163, False), (0.2, 200, False)])
def test_a_rise_is_held_against_the_foots_own_steps(study, add, spread, later_kpa, is_rise):
    later = LOADS.copy()
    later[MTH3] = later_kpa
    add(walk_file("P1", "2025-06-01", later, spread) | walk_file("P1", "2025-03-01", LOADS, spread))
    assert listed(study) == [("P1", "left", "rise")] * is_rise
    assert all("at the left MTH3." in one.finding.words for one in attention.current(study).open)


@pytest.mark.parametrize(("later_kpa", "is_rise"), [(18, False), (30, True)])
def test_a_rise_must_end_above_the_least_that_an_insole_reports(study, add, later_kpa, is_rise):
    earlier, later = LOADS.copy(), LOADS.copy()
    earlier[MTH3], later[MTH3] = 2, later_kpa
    add(walk_file("P1", "2025-06-01", later, 0.03) | walk_file("P1", "2025-03-01", earlier, 0.03))
    assert listed(study) == [("P1", "left", "rise")] * is_rise


def test_chance_is_hardly_ever_a_rise():
    random = np.random.default_rng(0)
    for steps in (3, 12, 40):
        pairs = random.normal(200, 30, (300, 2, steps))
        assert np.mean([rise.is_beyond_spread(before, after, 200) for before, after in pairs]) < 0.01


@pytest.mark.parametrize(
    ("category", "due"), [(0, "2025-08-31"), (1, "2025-08-31"), (2, "2025-02-28"), (3, "2024-11-30")]
)
def test_a_review_is_overdue_from_the_day_after_it_was_due(category, due):
    last_seen = date(2024, 8, 31)
    due = date.fromisoformat(due)
    assert not review.judge(category, last_seen, None, due).findings
    assert review.judge(category, last_seen, None, due + timedelta(1)).findings


@given(st.integers(0, 3), st.integers(0, 500), st.integers(0, 900))
def test_a_planned_date_never_hides_an_overdue_review(category, days_since, planned_after):
    last_seen = date(2024, 1, 31)
    today = last_seen + timedelta(days_since)
    by_category = bool(review.judge(category, last_seen, None, today).findings)
    with_plan = bool(review.judge(category, last_seen, last_seen + timedelta(planned_after), today).findings)
    assert with_plan == (by_category or days_since > planned_after)


def test_reviews_in_a_study_that_follows_patients(study, add):
    sheet = "participant,group,risk category\nP1,patient,3\nP2,patient,\nP3,patient,2\nV1,volunteer,0\n"
    add({"people.csv": sheet} | thermograms("P1", "2020-03-01", 0) | thermograms("V1", "2020-03-01", 0))
    assert listed(study) == []
    clinic.change(study, ClinicSettings(follows_patients=True))
    assert listed(study) == [("P1", None, "review overdue")]
    found = attention.current(study)
    assert found.open[0].finding.words.startswith("A review was due by 1 Jun 2020.")
    assert [one.member.key for one in found.with_gaps] == ["p2", "p3"]

    add(walk_file("P1", "2020-04-15"))
    assert attention.current(study).open[0].finding.words.startswith("A review was due by 15 Jul 2020.")

    today = date.today()
    events.add(study, Event(0, "p1", "review", today.isoformat()))
    fittings.advise(study, "p1", "", (today + timedelta(7)).isoformat())
    assert [len(attention.read(study, roster(study), today + timedelta(days)).open) for days in (7, 8)] == [0, 1]


def test_profile_findings_agree_with_the_list(demo):
    found = attention.current(demo)
    shown = list_profiles(demo, roster(demo)).by_foot
    changed = [one for one in found.open if one.finding.kind == "changed profile"]
    assert changed
    for one in changed:
        number, name = shown[one.member.key, one.finding.side].split(" ", 1)
        assert one.finding.words.endswith(f"to profile {number} ({name}).")


def test_a_new_foot_unlike_any_profile(demo, tmp_path):
    arch_only_kpa, _ = standing_foot(np.random.default_rng(0), np.array([5, 5, 5, 5, 5, 5, 200.0, 5]), samples=900)
    path = tmp_path / "NEW1_1_L.csv"
    path.write_text(recording_text(np.arange(900.0), arch_only_kpa, synthetic="yes"))
    import_files(demo, [(path.name, path)])
    assert ("NEW1", "left", "unknown profile") in listed(demo)
    references.unsave(demo, references.in_use(demo, "profiles")[0].result)
    assert not [kind for _, _, kind in listed(demo) if "profile" in kind]

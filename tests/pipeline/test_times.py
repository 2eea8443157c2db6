from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantar_dash.analyses.person.visits import visits
from plantar_dash.model.chronology import in_time_order, is_earlier
from plantar_dash.model.recording import Label
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import roster
from plantar_dash.readers import read_file
from plantar_dash.readers.times import time_of_day
from tests.pipeline.test_walks import walk_text

DAY = Label("P1", date="2025-03-04")
NAMES = st.sampled_from(["1", "2", "a", "before", "after", "old shoes", "new shoes"])


@pytest.mark.parametrize(
    ("text", "time"),
    [("14.05", "14:05:00"), ("2:05 p.m.", "14:05:00"), ("12:10:07.5AM", "00:10:07"), ("25:00", None), ("noon", None)],
)
def test_a_time_of_day_in_any_spelling(text, time):
    assert time_of_day(text) == time


def test_pedar_states_its_time(real_data):
    _, contents = read_file("x.asc", (real_data / "insole" / "pedar" / "pedar_example.asc").read_bytes())
    assert {(foot.label.date, foot.label.time) for foot in contents.recordings} == {("2023-04-25", "10:49:00")}


@pytest.mark.parametrize("field", ["session", "footwear"])
@pytest.mark.parametrize(
    ("first", "second", "answer"),
    [
        ("before", "after", True),
        ("old shoes", "new shoes", True),
        ("6 weeks", "3 months", True),
        ("a", "b", None),
        ("2026-02-15", "2026-03-01", True),
        ("15-02-2026", "01-03-2026", None),
        ("15022026", "01032026", None),
    ],
)
def test_words_order_one_day_and_the_alphabet_does_not(field, first, second, answer):
    one, other = replace(DAY, **{field: first}), replace(DAY, **{field: second})
    assert (is_earlier(one, other), is_earlier(other, one)) == (answer, answer and False)


@given(st.lists(st.tuples(st.times(), NAMES, NAMES), min_size=2, max_size=5, unique_by=lambda one: f"{one[0]:%X}"))
def test_stated_times_decide_whatever_the_names(walks):
    labels = [replace(DAY, time=f"{time:%X}", session=session, footwear=worn) for time, session, worn in walks]
    assert in_time_order(labels, lambda label: label) == sorted(labels, key=lambda label: label.time)


def test_a_study_from_before_times_gets_them_from_its_originals(study, add):
    add({"P1_a_L.csv": walk_text(1, date="2025-03-04 11:00"), "P1_b_L.csv": walk_text(2, date="2025-03-04 10:00")})
    study.write("UPDATE recordings SET data = json_remove(data, '$.label.time')")
    (member,) = roster(open_study(study.folder))
    assert [(one.label.session, one.label.time) for one in visits(member)] == [("b", "10:00:00"), ("a", "11:00:00")]

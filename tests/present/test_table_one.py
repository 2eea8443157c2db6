import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantar_dash.model.participant import Participant
from plantar_dash.numerics.balance import categories_difference, numbers_difference
from plantar_dash.present.exporting import figure_words
from plantar_dash.present.table_one import BY, NOTHING, WITHOUT, Breakdown, TableOne


def people_of(**columns):
    """Each keyword is a field of `Participant`, or else a sheet's own column."""
    people = {}
    for number, values in enumerate(zip(*columns.values(), strict=True)):
        own = {name: value for name, value in zip(columns, values, strict=True) if value is not None}
        other = {name: own.pop(name) for name in list(own) if name not in Participant.FINGERPRINTED}
        people[f"p{number}"] = Participant(f"P{number}", **own, other=other)
    return people


def rows_of(people, own=(), **view):
    table = TableOne(people, own, view).section().table
    return [table.columns, *([row[0].strip(), *row[1:]] for row in table.rows)]


TWO_GROUPS = people_of(
    group=["a"] * 5 + ["b"] * 6,
    sex=[*"ffffm", *"ffmmmm"],
    age_years=[40, 45, 50, 55, 60, 50, 55, 60, 65, 70, None],
)


def test_it_matches_a_hand_calculation():
    # Both SDs are sqrt(62.5), so age differs by 10 / 7.906. Sex: (4/5 - 1/3) / sqrt((4/25 + 2/9) / 2).
    assert rows_of(TWO_GROUPS) == [
        ["Characteristic", "All", "A", "B", "SMD"],
        ["People, n", 11, 5, 6, ""],
        ["Sex, n (%)", "", "", "", "1.07"],
        ["female", "6 (55%)", "4 (80%)", "2 (33%)", ""],
        ["male", "5 (45%)", "1 (20%)", "4 (67%)", ""],
        ["Age (years), mean ± SD", "55.0 ± 9.1", "50.0 ± 7.9", "60.0 ± 7.9", "1.26"],
        ["median", "55.0", "50.0", "60.0", ""],
        ["quartiles", "50.0 to 60.0", "45.0 to 55.0", "55.0 to 65.0", ""],
        ["missing, n", 1, 0, 1, ""],
    ]


def test_the_view_chooses_columns_and_rows():
    assert rows_of(TWO_GROUPS, **{BY: "sex"})[0] == ["Characteristic", "All", "Female", "Male", "SMD"]
    alone = rows_of(TWO_GROUPS, **{BY: NOTHING, WITHOUT + "sex": "1", WITHOUT + "age_years": "1"})
    assert [row[0] for row in alone] == ["Characteristic", "People, n", "Group, n (%)", "a", "b"]
    assert rows_of(TWO_GROUPS, **{BY: "no such column"}) == rows_of(TWO_GROUPS)


def test_a_column_outside_the_order_is_not_compared_and_the_reference_comes_first():
    people = people_of(HbA1c=[str(value) for value in [*range(1, 6), *range(3, 8), *range(90, 95)]])
    column_of = dict(zip(people, ["x"] * 5 + ["y"] * 5 + ["both"] * 5, strict=True))
    headings, _, means, *_ = rows_of(people, [Breakdown("Profile", column_of, ["y", "x"])])
    assert headings == ["Characteristic", "All", "Y", "X", "Both", "SMD"]
    assert means[-1] == "-1.26"


def test_nobody_can_be_read_or_worked_out():
    people = people_of(group=["a"] * 6 + ["b"], weight_kg=[70, 71, 72, 73, 74, 75, 133], sex=[*"ffffff", "other"])
    rows = rows_of(people)
    assert ["Weight (kg), mean ± SD", "–", "72.5 ± 1.9", "–", "–"] in rows
    assert "other" not in [row[0] for row in rows]
    free_text = people_of(surgery=["no"] * 5 + [f"toe, in 201{n}" for n in range(7)])
    assert [row[:2] for row in rows_of(free_text)[3:]] == [["no", "5 (42%)"], ["Rarer values", "7 (58%)"]]


def test_three_categories_follow_the_mahalanobis_formula():
    # Shares (.5, .3) against (.2, .3): S = [[.205, -.105], [-.105, .21]], and the gap is (.3, 0).
    first, second = [*"aaaaabbbcc"], [*"aabbbccccc"]
    assert categories_difference(first, second) == pytest.approx(math.sqrt(0.09 * 0.21 / (0.205 * 0.21 - 0.105**2)))


def test_groups_without_overlap_are_never_called_alike():
    assert categories_difference([*"aab"], [*"ccd"]) == numbers_difference([1, 1], [2, 2]) == math.inf
    assert categories_difference([*"aa"], [*"aa"]) == numbers_difference([0.1] * 3, [0.1] * 7) == 0


@given(*[st.lists(st.booleans(), min_size=2).filter(lambda values: len(set(values)) == 2)] * 2)
def test_two_categories_give_the_usual_formula(first, second):
    p, q = sum(first) / len(first), sum(second) / len(second)
    expected = abs(p - q) / math.sqrt((p * (1 - p) + q * (1 - q)) / 2)
    assert categories_difference(first, second) == pytest.approx(expected, abs=1e-9)


def test_a_figure_is_named_by_its_page_and_title_without_anybodys_id():
    words = figure_words([("COP lines: P017, <left> µ", "beside p018")], "/gait/steps", ["P017", "P018"])
    assert words.name == "gait-cop-lines-left"
    assert words.labels == [("COP lines: Participant, <left> µ", "beside participant")]
    assert figure_words([("7: 9 Jan 2025 at 10:30, left", "")], "/gait", ["7"], own_id="7").name == "gait-left"
    assert figure_words([("Steps of 7, 2025-01-13, left", "")], "/gait", ["7"], own_id="7").name == "gait-steps-of-left"
    assert figure_words([("Profile 7", "")], "/profiles", ["7"]).name == "profiles-profile-7"
    assert figure_words([("足", "")], "", []).name == "figure"
    assert len(figure_words([("long title " * 40, "")], "/", []).name) <= 80


def test_an_ulcer_history_is_yes_or_no_and_never_somebodys_own_words():
    answers = ["Yes", "left hallux 12.03.2019", "never", "no ulcer", "none", "No", "not known"]
    assert rows_of(people_of(ulcer_history=answers))[2:] == [
        ["Ulcer history, n (%)", ""],
        ["no", "4 (67%)"],
        ["yes", "2 (33%)"],
        ["missing, n", 1],
    ]

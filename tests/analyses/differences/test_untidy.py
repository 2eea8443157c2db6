"""Sheets as people really type them."""

import pytest

import plantar_dash as plantar
from plantar_dash.analyses.differences import wording
from plantar_dash.analyses.differences.analysis import DIFFERENCES
from plantar_dash.analyses.differences.results import DifferenceRequest
from plantar_dash.console.reply import Reply
from plantar_dash.model.clinic import Event, Site
from plantar_dash.model.yes_no import plain_spellings
from plantar_dash.pipeline import running
from plantar_dash.study import events, sites
from tests.analyses.differences.cohorts import walk_file
from tests.analyses.measures.walks import LOADS

ANSWERS = ["Yes", "yes", "Y", "YES", "ja", "y", "No", "no", "N", "n", "nein", "0"]


def add_people(add, heading, cells):
    """The first six press 100 kPa harder than the others, on top of 1 kPa more for each person."""
    files = {f"P{n}_1_L.csv": walk_file(LOADS + n + 100 * (n < 6)) for n in range(12)}
    add(files | {"sheet.csv": f"participant,{heading}\n" + "".join(f"P{n},{one}\n" for n, one in enumerate(cells))})


def test_every_spelling_of_yes_is_one_group_and_meets_one_filter(study, add):
    histories = ["left heel 2019", "Y", "yes", "unclear", "never", "N"] * 2
    add_people(add, "Neuropathy?,ulcer_history", map(",".join, zip(ANSWERS, histories, strict=True)))
    feet = plantar.open_study(study.folder)
    result = plantar.differences(feet, "peak_kpa", by="Neuropathy?", reference="N")
    assert result.rows.difference.tolist() == pytest.approx([94] * 8)
    assert "in people with neuropathy than in people without neuropathy." in result.finding
    assert result.flow.people.tolist()[-1] == 12

    for where, people in {
        "Neuropathy?=Y": 6,
        "Neuropathy?!=no": 6,
        "ulcer_history=yes": 6,
        "ulcer_history!=yes": 4,
    }.items():
        assert plantar.measures(feet, where=where).participant.nunique() == people


@pytest.mark.parametrize("cells", [["N", "S"], ["X", "Y", "Z"], ["none", "Type 2"], ["0", "1"]])
def test_letters_and_labels_are_no_answers(cells):
    assert plain_spellings(cells) == {}


def dated(table, day):
    heading, *rows = table.splitlines()
    return "\n".join([f"{heading},date", *(f"{row},{day}" for row in rows)])


def test_an_ulcer_after_the_recording_is_no_history(study, add):
    files = {f"P{n}_1_L.csv": dated(walk_file(LOADS + n), "2024-03-10") for n in range(12)}
    answers = "".join(f"P{n},{'yes' if n == 4 else 'no'}\n" for n in range(12))
    add(files | {"sheet.csv": f"participant,ulcer_history\n{answers}"})
    for key, day, side in (
        ("p0", "2020", "left"),
        ("p1", None, "left"),
        ("p2", "2023", None),
        ("p5", "2024-04", "left"),
    ):
        events.add(study, Event(0, key, "ulcer", day, side))
    sites.add(study, Site(0, "p3", "left", "Heel", "ulcer"))
    result = plantar.differences(plantar.open_study(study.folder), "peak_kpa", by="ulcer")
    assert sorted(set(result.people.query("level == 'yes'").participant)) == ["P0", "P1", "P2", "P3", "P4"]
    assert result.rows.people_reference.tolist() == [7] * 8
    assert result.notes == ["The ulcer's side is not known for 2 people, so both feet count."]


def test_numbers_with_a_stray_text_are_not_adjusted_for_as_categories(study, add):
    cells = [">14", "7.1", "7.1", "8.2", "8.2", "6.5", "6.5", "7.1", "8.2", "9.9", "9.4", "5.8"]
    add_people(add, "neuropathy,HbA1c", map(",".join, zip(ANSWERS, cells, strict=True)))
    with pytest.raises(plantar.Refused, match="HbA1c has numbers, and also text such as “>14”"):
        plantar.differences(plantar.open_study(study.folder), "peak_kpa", by="neuropathy", adjust="HbA1c")


def test_a_no_break_space_is_printed_as_a_space(capsys):
    Reply({}, "<\N{NO-BREAK SPACE}0.001").show(as_json=False)
    assert capsys.readouterr().out == "< 0.001\n"


@pytest.mark.parametrize(
    ("heading", "answers", "compared", "label"),
    [
        ("Smoker", ANSWERS, "people with “yes” for smoker than in people with “no” for smoker", "Smoker: yes"),
        ("Callus", ["severe"] * 6 + ["mild"] * 6, "people with “severe” for callus than", "Callus: severe"),
    ],
)
def test_an_answer_that_names_no_thing_is_quoted(study, add, heading, answers, compared, label):
    add_people(add, heading, answers)
    result_id = running.run(study, DIFFERENCES, DifferenceRequest(by=heading, reference=answers[-1]))
    result = running.load(study, DIFFERENCES, result_id)
    (level,) = result.levels
    assert compared in wording.headline(result, level)
    assert wording.label_of(result, level) == label
    assert "p <" not in wording.details(result, level)
    assert wording.evidence(result, level).endswith("corrected p < 0.001.")

"""Recordings and lists of people are told apart by their rows, and sheets are mapped."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.participant import Participant
from plantar_dash.pipeline.mapping import saved_answers
from plantar_dash.readers import read_file
from plantar_dash.study import outcomes, participants
from tests.builders import text_of
from tests.pipeline.test_erasure import erased
from tests.readers.test_sheet import read
from tests.readers.test_vendors import HOMEMADE

KNOWN = ["ID", "subject", "record_id", "Teilnehmer", "time", "ms", "age", "weight", "group", "fsr1", "Poids"]
HEADINGS = st.lists(
    st.sampled_from(KNOWN) | st.text("abdefgkpzäя", min_size=2, max_size=8), min_size=4, max_size=4, unique=True
)
SEEDS = st.integers(0, 10_000)
FOREIGN = "Numéro,Nom,Poids,age\n1,Zorbel,70.5,61\n2,Quill,88,58\n3,Wex,64,70\n"


def question_of(text, answers=None):
    with pytest.raises(NeedsInput) as doubt:
        read(text, answers)
    return doubt.value.question


def samples(seed, first="K03", rows=80):
    """Values that would pass for ages and weights, with a clock in seconds or milliseconds."""
    random = np.random.default_rng(seed)
    time_s = np.arange(rows) / random.choice([5, 20, 50, 100])
    swing = random.choice([0, 25])  # Standing is noise alone.
    loads = 60 + swing * np.sin(2 * np.pi * time_s[:, None] + [0, 1]) + random.normal(0, 1, (rows, 2))
    clock = (time_s * random.choice([1, 1000])).round(2)
    return [[first or n + 1, clock[n], *loads[n].round(1)] for n in range(rows)]


def stored(text, answers=None):
    try:
        return read_file("K03_1_L.csv", text.encode(), answers)[1]
    except Refused:
        return None


@settings(max_examples=120, deadline=None, derandomize=True)
@given(HEADINGS, SEEDS, st.sampled_from(["K03", "7", None]), st.integers(12, 90))
def test_no_recording_is_stored_as_people_without_a_question(headings, seed, first, rows):
    contents = stored(text_of([headings, *samples(seed, first, rows)]))
    assert contents is None or not contents.participants


@settings(max_examples=120, deadline=None, derandomize=True)
@given(HEADINGS, SEEDS, st.sampled_from(["P{:02}", "{}"]), st.integers(2, 90), st.booleans())
def test_no_sheet_is_stored_as_a_recording_without_a_question(headings, seed, spelt, people, is_sorted):
    details = np.random.default_rng(seed).normal(65, 9, (people, 3)).round(1)
    if is_sorted:
        details[:, 0].sort()
    rows = [[spelt.format(n + 1), *row] for n, row in enumerate(details.tolist())]
    mapping = HOMEMADE | {"columns": {}, "rate_hz": 50}
    contents = stored(text_of([headings, *rows]), {"mapping-any": json.dumps(mapping)})
    assert contents is None or not contents.recordings


@pytest.mark.parametrize(("headings", "first"), [("subject,millis,fsr1,fsr2", "K03"), ("ID,ms,fsr1,fsr2", None)])
def test_a_recording_with_a_column_of_ids_is_offered_for_mapping(headings, first):
    assert question_of(text_of([headings.split(","), *samples(1, first)])).key.startswith("mapping-")


def test_an_unclear_table_is_asked_about():
    scores = np.random.default_rng(0).integers(0, 30, (20, 2)).tolist()
    text = text_of([["ID", "a", "b"], *([n + 1, *row] for n, row in enumerate(scores))])
    question = question_of(text)
    assert list(question.options) == ["recording", "people"]
    assert len(read(text, {question.key: "people"})) == 20
    assert question_of(text, {question.key: "recording"}).key.startswith("mapping-")


@pytest.mark.parametrize("heading", ["record_id", "SUBJECT NUMBER", "Teilnehmer", "Probanden-ID"])
def test_usual_headings_of_the_id_need_no_question(heading):
    text = f"{heading},age,sex,weight,demographics_complete\n1,61,f,70,2\n2,58,m,88,2\n"
    assert [(person.id, person.weight_kg) for person in read(text)] == [("1", 70), ("2", 88)]


def test_any_other_sheet_is_mapped():
    text = "Código;Poids (lb);age\nP1;154;61\nP2;200;58\n"
    key = question_of(text).key
    assert read(text, {key: "id:1,weight_kg:2"})[0] == Participant("P1", age_years=61, weight_kg=69.85)
    assert read(text, {key: "id:1,age_years:0"})[0].age_years is None
    for wrong in ("id:4", "id:1,sex:1", "shoe:2", "id"):
        with pytest.raises(Refused, match="mapping cannot be used"):
            read(text, {key: wrong})


def test_a_numbered_list_of_texts_is_offered_for_mapping():
    assert question_of("Numéro,Nom,Bras\n1,Zorbel,A\n2,Quill,B\n").key.startswith("sheet-columns-")


def test_a_list_without_a_header_is_not_read_with_a_recording_s_mapping():
    mapping = HOMEMADE | {"columns": {}, "rate_hz": 50}
    with pytest.raises(Refused, match="list of people without a header"):
        read("P1,61,70\nP2,58,88\nP3,70,64\n", {"mapping-any": json.dumps(mapping)})


def test_the_command_says_how_to_map_a_sheet(tmp_path, command):
    (sheet := tmp_path / "list.csv").write_text("Código;Poids\nP1;70\nP2;88\n")
    arguments = ("import", sheet, "--study", tmp_path / "study")
    (held,) = command(*arguments)[1]["files"]
    (done,) = command(*arguments, "--answer", f"{held['question']['key']}=id:1,weight_kg:2")[1]["files"]
    assert (done["status"], done["reason"]) == ("imported", "2 participants: 2 new, 0 updated.")


def test_a_mapped_sheet_follows_erasure_after_its_mapping_is_forgotten(study, add):
    kind = question_of(FOREIGN).key
    key = question_of(FOREIGN, {kind: "people"}).key
    add({"list.csv": FOREIGN}, {kind: "people", key: "id:1,weight_kg:3"})
    assert participants.listed(study)["1"] == Participant("1", age_years=61, weight_kg=70.5)
    for saved in saved_answers(study):
        outcomes.forget_answer(study, saved)
    erased(study, "2")
    (original,) = study.originals.iterdir()
    assert "Quill" not in original.read_text() and "Zorbel" in original.read_text()


@pytest.mark.parametrize("headings", ["sex,Gender", "Gender,sex"])
@pytest.mark.parametrize("cells", ["Female,", ",Female"])
def test_an_empty_second_column_of_one_meaning_is_ignored(headings, cells):
    assert read(f"patient ID,{headings},age\nS01,{cells},61\n") == (Participant("S01", sex="f", age_years=61),)


@pytest.mark.parametrize(
    ("codes", "answers", "sexes"),
    [
        ("123", {"sex-codes-12": "1-is-male", "sex-code-3": "3-is-other"}, ["m", "f", "other"]),
        ("129", {"sex-codes-12": "1-is-female", "sex-code-9": "9-is-unknown"}, ["f", "m", None]),
        ("012", {"sex-codes-012": "1-is-male-with-0", "sex-code-2": "2-is-other"}, ["f", "m", "other"]),
    ],
)
def test_a_third_code_for_sex_is_asked_about(codes, answers, sexes):
    text = "participant,sex\n" + "".join(f"P{code},{code}\n" for code in codes)
    assert question_of(text).key == next(iter(answers))
    assert [person.sex for person in read(text, answers)] == sexes


@pytest.mark.parametrize(
    ("heading", "rows"),
    [
        ("Visit", "S01,2,68.4\nS02,1,88\nS01,1,70.2\n"),
        ("redcap_event_name", "S01,baseline_arm_1,70.2\nS02,baseline_arm_1,88\nS01,month_6_arm_1,68.4\n"),
        ("date", "S01,20.01.2026,68.4\nS02,03.04.2025,88\nS01,25.11.2025,70.2\n"),
    ],
)
def test_each_visit_keeps_its_weight_and_the_person_has_the_latest(heading, rows):
    first, second = read(f"Patient ID,{heading},MASS (KG)\n{rows}")
    assert (first.weight_kg, second.weight_kg) == (68.4, 88)
    assert first.other == {"Visit 1: Weight (kg)": "70.2", "Visit 2: Weight (kg)": "68.4"}


def test_two_weights_at_one_visit_are_refused():
    with pytest.raises(Refused, match="Line 3 lists S01 again"):
        read("ID,visit,weight\nS01,1,70\nS01,1,80\n")

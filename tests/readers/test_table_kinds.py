"""Recordings and lists of people are told apart by their rows, and sheets are mapped."""

import json

import numpy as np
import pytest

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.mapping import kind_question_for
from plantar_dash.model.participant import Participant
from plantar_dash.pipeline.mapping import saved_answers
from plantar_dash.readers import read_file
from plantar_dash.study import outcomes, participants
from tests.builders import text_of
from tests.pipeline.test_erasure import erased
from tests.readers.test_sheet import read
from tests.readers.test_vendors import HOMEMADE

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


@pytest.mark.parametrize(("headings", "first"), [("subject,millis,fsr1,fsr2", "K03"), ("ID,ms,fsr1,fsr2", None)])
def test_a_recording_with_a_column_of_ids_is_offered_for_mapping(headings, first):
    assert question_of(text_of([headings.split(","), *samples(1, first)])).key.startswith("mapping-")


def test_an_unclear_table_is_asked_about():
    scores = np.random.default_rng(0).integers(0, 30, (20, 2)).tolist()
    text = text_of([["ID", "a", "b"], *([n + 1, *row] for n, row in enumerate(scores))])
    question = question_of(text)
    assert list(question.options) == ["people", "recording"]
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
    assert "Quill" not in original.read_text("utf-8") and "Zorbel" in original.read_text("utf-8")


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
    "text",
    [
        "ID,ms,fsr1,fsr2\n1,0,312,80\n2,20,340,95\n3,40,395,91\n",
        "ID,a,b,c\n1,5120,312,80\n2,5141,340,95\n3,5160,395,91\n",
        "subject,a,b\nK03,312,80\nK03,340,95\nK03,395,91\n",
        "subject,a,b\nK03,312,80\nK03,340,95\nK03,395,91\nK04,120,7\nK04,180,9\nK04,150,8\n",
        "a,id,value\n" + "".join(f"{n // 8 * 20},S{n % 8},{n * 37 % 101}\n" for n in range(64)),
    ],
    ids=["three rows", "unknown headings", "one person", "two people", "a row per sensor"],
)
def test_a_short_or_long_logger_is_no_sheet(text):
    assert question_of(text).key.startswith(("mapping-", "table-kind-"))


def mapped(name, text, answers=None):
    mapping = HOMEMADE | {"columns": {}, "rate_hz": 50}
    return read_file(name, text.encode(), {"mapping-any": json.dumps(mapping)} | (answers or {}))[1]


def test_a_numbered_list_without_a_header_is_asked_about():
    text = text_of([[n + 1, *row] for n, row in enumerate(np.random.default_rng(0).integers(50, 90, (50, 3)).tolist())])
    with pytest.raises(NeedsInput) as doubt:
        mapped("cohort.csv", text)
    key = doubt.value.question.key
    assert len(mapped("cohort.csv", text, {key: "recording"}).recordings) == 1
    with pytest.raises(Refused, match="list of people without a header"):
        mapped("cohort.csv", text, {key: "people"})


@pytest.mark.parametrize(("name", "counter"), [("P01_1_L.csv", True), ("log.csv", False)])
def test_a_mapping_is_enough_for_whole_numbers_that_are_named_as_a_foot_or_have_no_ids(name, counter):
    noise = np.random.default_rng(0).integers(500, 520, (70, 4))
    if counter:
        noise[:, 0] = np.arange(1, 71)
    assert len(mapped(name, text_of([list("abcd"), *noise.tolist()])).recordings) == 1


def test_a_table_that_waits_for_a_mapping_can_be_called_a_list(tmp_path, command):
    (sheet := tmp_path / "list.csv").write_text(
        text_of([["Nr", "Dosis", "Poids"], *([n + 1, 20 * n, 70] for n in range(9))])
    )
    arguments = ("import", sheet, "--study", tmp_path / "study")
    kind = kind_question_for(command(*arguments)[1]["files"][0]["question"]["key"])
    key = command(*arguments, "--answer", f"{kind}=people")[1]["files"][0]["question"]["key"]
    (done,) = command(*arguments, "--answer", f"{key}=id:1,weight_kg:3")[1]["files"]
    assert done["reason"].startswith("9 participants: 9 new")


@pytest.mark.parametrize(("heading", "spelt"), [("participant", "P{}"), ("ID", "{}"), ("Código", "P{}"), ("Nr", "{}")])
def test_people_s_peak_pressures_under_a_recording_s_headings_are_asked_about(heading, spelt):
    peaks = np.random.default_rng(0).normal(250, 60, (20, 8)).round(1).tolist()
    rows = [[spelt.format(n + 1), 10 + n * n / 50, *row] for n, row in enumerate(peaks)]
    text = text_of([[heading, "time", *STANDARD.region_names], *rows])
    key = question_of(text).key
    assert key.startswith("table-kind-")
    assert len(read(text, {key: "people", key.replace("table-kind", "sheet-columns"): "id:1"})) == 20


def test_two_filled_columns_of_one_meaning_are_offered_for_mapping():
    text = "ID,weight,mass\nP1,70,3\n"
    assert read(text, {question_of(text).key: "weight_kg:2"})[0] == Participant("P1", weight_kg=70, other={"mass": "3"})


def test_an_spss_export_reads_like_a_clean_sheet():
    text = "\ufeffID;sex;age;weight;score\n1,00;1,00;61,00;70,50;#NULL!\n2,00;2,00;.;88,00; \n"
    assert read(text, {"sex-codes-12": "1-is-male"}) == (
        Participant("1", sex="m", age_years=61, weight_kg=70.5),
        Participant("2", sex="f", weight_kg=88),
    )
    assert [person.id for person in read("ID,age\n1.0,61\n1.1,58\n")] == ["1.0", "1.1"]


def test_appointments_and_a_sorted_score_do_not_put_a_sheet_in_doubt():
    random = np.random.default_rng(0)
    rows = [
        [n + 1, "fm"[n % 2], *random.integers(50, 90, 2), f"0{8 + n // 20}:30:00", n % 10 + n // 10 * 9.5 % 19]
        for n in range(40)
    ]
    assert len(read(text_of([["ID", "sex", "age", "weight", "seen", "score"], *rows]))) == 40


def test_a_clock_of_unix_time_needs_no_known_heading():
    loads = np.random.default_rng(0).integers(0, 200, (30, 2)).tolist()
    rows = [[1_700_000_000_000 + 20 * n, *row] for n, row in enumerate(loads)]
    assert question_of(text_of([["stamp0", "a", "b"], *rows])).key.startswith("mapping-")


def numbered(headings, means, spreads, rows=70):
    values = np.random.default_rng(0).normal(means, spreads, (rows, len(means))).round().astype(int).tolist()
    return text_of([*([headings.split(",")] if headings else []), *([n + 1, *row] for n, row in enumerate(values))])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log.csv", numbered("ID,age,weight", [60, 70], 1, rows=10)),
        ("log.csv", numbered("ID,fsr1,age,height,weight", [300, 61, 170, 80], [60, 0, 0, 0])),
        ("log.csv", numbered("ID,weight,fsr1,fsr2", [70, 70, 70], 12)),
        ("P01_1_L.csv", numbered("ID,age,weight", [60, 80], 12)),
        ("P01_1_L.csv", numbered("Nr,a,b,c", [60, 170, 80], [10, 9, 15])),
        ("P01_1_L.csv", numbered("", [250, 250, 250], 60)),
    ],
    ids=["loads at rest", "one person's details", "among sensors", "name against headings", "list", "bare list"],
)
def test_numbered_rows_are_not_stored_on_the_word_of_a_heading_or_a_name(name, text):
    with pytest.raises(NeedsInput) as doubt:
        mapped(name, text)
    key = doubt.value.question.key
    assert key.startswith("table-kind-")
    assert len(mapped(name, text, {key: "recording"}).recordings) == 1


@pytest.mark.parametrize("rows", [5, 20, 70])
def test_a_numbered_list_whose_people_differ_needs_no_question(rows):
    assert len(read(numbered("ID,age,weight,hba1c", [60, 80, 55], [10, 15, 9], rows))) == rows

import datetime

import pytest

from plantar_dash.readers import open_source, read_file
from plantar_dash.readers.mapped import number_tables
from tests.readers.test_plain import workbook


def is_taken(heading, values, ids=None):
    ids = ids or [f"P{n}" for n in range(len(values))]
    rows = [f"{one}\t60\t{value}" for one, value in zip(ids, values, strict=True)]
    contents = read_file("sheet.tsv", "\n".join([f"participant\tage\t{heading}", *rows]).encode())[1]
    taken = any(heading in person.other for person in contents.participants)
    assert taken != any(f"“{heading}”" in note for note in contents.notes)
    return taken


@pytest.mark.parametrize("people", [1, 2, 3])
@pytest.mark.parametrize(
    "values",
    [
        "4711032|4711987|4720011",
        "943 476 5919|943 476 5870|401 023 2137",
        "X0001|X0002|X0003",
        "812|377|954",
        "0042|0043|0107",
        "07700 900123|07700 900456|07700 900789",
        "+447700900123|+447700900456|+447700900789",
        "4.477009e+11|4.477008e+11|4.477007e+11",
        "555-0100|555-0101|555-0102",
        "89073|89073|89073",
        "8010|4020|1010",
        "8010.0|4020.0|1010.0",
        "1234 AB|1234 AB|5678 CD",
        "1234 G|1235 M|5678 L",
        "LS1 4AP|LS2 7EW|M1 1AE",
        "1958|1961|1958",
        "1958.17|1961.5|1949.9",
        "3.1958|11.1961|7.1949",
        "03/58|11/61|07/49",
        "2.3.58|1.1.61|9.9.49",
        "1958-03-02|1961-11-30|1949-07-07",
        "2 March 1958|30 Nov 1961|7 Jul 1949",
        "21246|22615|18086",
        "21246.5|22615.25|18086.75",
        "AS|JB|KM",
        "A.B.|C.D.|L.R.",
        "Ulm|Ulm|Ulm",
        "Zorbel|Zorbel|Zorbel",
        "王伟|李娜|张敏",
        "12 High Street|3 Mill Lane|221b Baker St",
        "a@example.org|b@example.org|c@example.org",
        "lives with her son Tom|no|no",
    ],
)
def test_values_that_could_identify_are_held_back_under_any_heading(values, people):
    assert not is_taken("Extra", values.split("|")[:people])


@pytest.mark.parametrize("people", [1, 2, 3])
@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("HbA1c", "6.8|7,2|10"),
        ("HbA1c", "53 mmol/mol|7.2 %|6.8% (51 mmol/mol)"),
        ("HbA1c", "6.8e+00|approx. 7|#DIV/0!"),
        ("UPDRS", "20|0|108"),
        ("MoCA", "26/30|9/30|30/30"),
        ("LEDD", "450|1200|300"),
        ("eGFR", ">90|45 ml/min/1.73m2|not done"),
        ("Systolic", "120|135|182"),
        ("Blood pressure", "120/80|135/85|160/95"),
        ("Monofilament", "8/10|10/10|0/10"),
        ("Peak (kPa)", "1240|385|612"),
        ("Steps per day", "5400|12000|2010"),
        ("Contact area", "120.5|98.1|143"),
        ("Load response, lat.", "12|9|14"),
        ("T-score", "-2.5|-1.0|+0.3"),
        ("Number of ulcers", "0|2|1"),
        ("Diabetes duration", "12 years|3 years|6 months"),
        ("Neuropathy", "yes|No|ja"),
        ("Diabetes type", "Type 2|T1DM|LADA"),
        ("Smoking", "never|ex-smoker|current"),
        ("Texas", "2B|1A|0"),
    ],
)
def test_measurements_and_common_answers_arrive_even_from_one_person(heading, values, people):
    assert is_taken(heading, values.split("|")[:people])


def test_other_labels_arrive_only_when_several_people_share_each():
    assert is_taken("Clinic", ["North", "South"] * 3)
    assert not is_taken("Clinic", ["North", "South"] * 3 + ["Zorbel"] * 2)
    assert not is_taken("Clinic", ["North", "South"] * 3, ids=["P1", "P2"] * 3)
    assert not is_taken("Clinic", [f"Name{letter}" for letter in "abcdefghijkl"] * 3)
    assert not is_taken("Extra", ["12 High Street", "LS1 4AP"] * 3)
    assert not is_taken("Extra", ["yes", "no"] * 20 + ["ask Mrs Zorbel"])


@pytest.mark.parametrize(
    "heading",
    ["Town", "Wohnort", "Ville", "Apellido", "Città", "Patient's name", "YOB", "Pat.-Nr.", "HospitalNo", "Area code"],
)
def test_a_heading_is_a_further_reason(heading):
    assert not is_taken(heading, ["North", "South"] * 3)
    assert not is_taken(heading, ["58", "61"])


def test_a_unit_in_the_heading_does_not_let_years_or_long_numbers_through():
    assert not is_taken("Total", ["1958", "1961"])
    assert not is_taken("Total", ["4711032", "4711987"])


def test_a_workbook_s_dates_and_numbers_are_held_back():
    rows = [["participant", "A", "B", "HbA1c"], ["P1", datetime.date(1958, 3, 2), 7700900123, 6.8]]
    assert read_file("a.xlsx", workbook(People=rows))[1].participants[0].other == {"HbA1c": "6.8"}


def test_a_trial_keeps_its_conditions_and_measures_but_no_comment():
    text = (
        "file,participant,eyes,task,area,comment,by\n"
        "a.c3d,P1,squinting,counting,1.25,son Tom came,Zorbel\n"
        "b.c3d,P1,closed,asked for Mrs Zorbel,2.5,,Zorbel\n"
    )
    contents = read_file("trials.csv", text.encode())[1]
    assert contents.trials[0].details == {"eyes": "squinting", "area": "1.25"}
    assert {column.heading for column in contents.held_back} == {"task", "comment", "by"}
    assert contents.participants[0].other == {}


def test_gaitpdb_s_demographics_arrive_whole(gaitpdb):
    contents = read_file("demographics.txt", (gaitpdb / "demographics.txt").read_bytes())[1]
    assert contents.held_back == ()
    assert contents.participants[0].other["UPDRS"] == "20"


def test_the_mapping_form_sees_only_the_shape_of_what_could_identify():
    text = "Código,Quien,Cuando,Edad,HbA1c\nP1,Zorbel,02.03.1958,61,6.8\nP2,Zorbel,30.11.1961,58,7.2\n"
    (table,) = number_tables(open_source("a.csv", text.encode()))
    assert table.preview[0] == ["x#", "xxxxxx", "##.##.####", "61", "6.8"]


@pytest.mark.parametrize("heading", ["Lat", "home lat", "Steps, latitude"])
def test_a_latitude_is_held_back(heading):
    assert not is_taken(heading, ["52.13", "52.09", "51.98"])


@pytest.mark.parametrize("heading", ["Miejscowość", "Nazwisko", "Bydliště", "Příjmení", "Город", "Фамилия"])
def test_shared_places_and_surnames_are_held_back_under_slavic_headings(heading):
    shared = ["Zorbel"] * 3 + ["Quill"] * 3
    assert is_taken("Ward", shared)
    assert not is_taken(heading, shared)


def test_a_clock_is_shown_in_the_preview_though_its_numbers_are_long():
    text = "stamp0,a,b\n" + "".join(f"{5000 + 20 * row},{row % 3},7\n" for row in range(8))
    (table,) = number_tables(open_source("log.csv", text.encode()))
    assert [row[0] for row in table.preview[:2]] == ["5000", "5020"]

import pytest

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.model.participant import Participant
from plantar_dash.readers import read_file
from tests.readers.test_plain import workbook

CLEAN = "participant,group,sex,age,height,weight\n007,patient,f,66,168,81.5\nP018,volunteer,m,60,180,\n"
PEOPLE = (Participant("007", "patient", "f", 66, 168, 81.5), Participant("P018", "volunteer", "m", 60, 180))


def read(content, answers=None):
    return read_file("sheet.csv", content.encode() if isinstance(content, str) else content, answers)[1].participants


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-16"),
        CLEAN.replace(",\n", "\n"),
        "Study list\n\n" + CLEAN + ",,,,,\nTotal,,,126,348,81.5\n",
        CLEAN + "\nn = 2\nSD,,,4.2,8.5,\n",
        "ID;Group;Gender;Age (years);Height [m];Weight\n"
        "007;Patients;W;66;1,68;81,5 kg\nP018; VOLUNTEER ;male;60;180 cm;n/a\n",
        workbook(
            Notes=[["Ward 3"]],
            People=[
                CLEAN.split()[0].split(","),
                ["007", "patient", "F", 66, 1.68, 81.5],
                ["P018", "volunteer", "m", 60, 1.8],
            ],
        ),
    ],
    ids=["clean", "utf-16", "short row", "title and totals", "count", "as typed", "workbook"],
)
def test_ordinary_variation_reads_like_the_clean_sheet(content):
    assert read(content) == PEOPLE


def test_only_the_participant_is_required_and_other_columns_are_kept():
    assert read("participant\nP1\n") == (Participant("P1"),)
    assert read("participant,risk category,HbA1c\nP1,3,7.1\n") == (
        Participant("P1", risk_category=3, other={"HbA1c": "7.1"}),
    )


@pytest.mark.parametrize("files", [("", "", ""), ("file,", "a.c3d,", "b.c3d,")], ids=["people", "trials"])
def test_names_and_birth_dates_are_not_read(files):
    text = "{}participant,Name,Date of birth,arm\n{}P1,Ann Smith,1958-03-02,B\n{}P1,A. Smith,1958-03-02,B\n"
    contents = read_file("sheet.csv", text.format(*files).encode())[1]
    assert contents.participants == (Participant("P1", other={"arm": "B"}),)
    assert "Smith" not in str(contents)
    assert "“Name”" in contents.notes[0] and "“Date of birth”" in contents.notes[0]


def test_a_total_may_stand_before_the_column_of_ids():
    assert read("arm,participant,age\nB,P1,60\nTotal,,60\n") == (Participant("P1", age_years=60, other={"arm": "B"}),)


def test_a_german_sheet_gives_its_measures_and_nothing_that_identifies():
    text = (
        "Probanden-ID;Gruppe;Geschlecht (1=w, 2=m);Alter (Jahre);Körpergröße (cm);Körpergewicht (kg);Geb.-Datum;"
        "Patientenname;Risikokategorie;Straße;Telefonnummer;HbA1c\n"
        "R1;Patient;1;71;162;70,5;03.04.1950;Ggg Hhh;3;Iii 4;0000 0000003;8,1\n"
        "R2;Kontrolle;2;49;181;90,2;05.06.1970;Jjj Kkk;0;Lll 5;0000 0000004;5,4\n"
    )
    assert read(text.encode("cp1252")) == (
        Participant("R1", "patient", "f", 71, 162, 70.5, 3, other={"HbA1c": "8,1"}),
        Participant("R2", "Kontrolle", "m", 49, 181, 90.2, 0, other={"HbA1c": "5,4"}),
    )


def test_a_hospital_s_number_beside_the_id_is_held_back():
    assert read("Patienten-ID,ID,age\n17,P1,60\n") == (Participant("P1", age_years=60),)


@pytest.mark.parametrize(
    "content",
    [
        "participant,sex,name\nP1,Zorbel,f\n",
        "participant,age,born\nP1,1958-03-02,60\n",
        "participant,weight,phone\nP1,01715551958,60\n",
        "file,participant,days after onset\na.c3d,P1,Zorbel\n",
        "Código,Cohorte,Apellido\nP1,patient,Zorbel\nP2,patient,Other\nP3,control,Third\n",
    ],
)
def test_a_refusal_quotes_nothing_that_could_identify(content):
    with pytest.raises(Refused) as refusal:
        read(content)
    assert "Zorbel" not in str(refusal.value) and "1958" not in str(refusal.value)


def test_a_code_for_sex_is_asked_about():
    coded = CLEAN.replace(",f,", ",2,").replace(",m,", ",1,")
    with pytest.raises(NeedsInput, match="column “sex”") as doubt:
        read(coded)
    assert read(coded, {doubt.value.question.key: "1-is-male"}) == PEOPLE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("168", "16"), "Line 2, column “height”: “16” is not a height"),
        (CLEAN.replace("66", "1958"), "Line 2, column “age”"),
        (CLEAN.replace(",f,", ",q,"), "Line 2, column “sex”"),
        (CLEAN + "007,volunteer\n", "Line 4 lists 007 again"),
        (CLEAN + ",patient,f\n", "Line 4 has details but no participant"),
        ("participant,risk_category\nP1,4\n", "risk category from 0 to 3"),
    ],
)
def test_bad_input_names_the_place(content, message):
    with pytest.raises(Refused, match=message):
        read(content)


def test_a_condition_is_one_however_it_is_typed():
    text = "file,participant,eyes\na.c3d,P1,open\nb.c3d,P1,closed\nc.c3d,P2,Open\nd.c3d,P2,CLOSED.\n"
    assert [row.details["eyes"] for row in read_file("trials.csv", text.encode())[1].trials] == ["open", "closed"] * 2


@pytest.mark.parametrize(
    ("female", "male", "encoding"), [("K", "M", "cp1250"), ("žena", "muž", "cp1250"), ("Ж", "М", "utf_8")]
)
def test_sex_in_other_languages(female, male, encoding):
    people = read(f"ID;sex;age\nP1;{female};61\nP2;{male};58\n".encode(encoding))
    assert [person.sex for person in people] == ["f", "m"]


def test_the_spanish_m_is_not_taken_for_male():
    with pytest.raises(Refused, match="is not a sex"):
        read("ID;sex;age\nP1;M;61\nP2;H;58\n")


@pytest.mark.parametrize("heading", ["Weight in pounds", "weight_pounds", "Weight (pounds)"])
def test_pounds_may_be_written_out(heading):
    assert read(f"ID,sex,{heading}\nP1,f,154\n")[0].weight_kg == 69.85

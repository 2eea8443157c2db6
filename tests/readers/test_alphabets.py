"""Windows text in the Western European, Central European and Cyrillic alphabets."""

import json

import pytest

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.pipeline import erasure
from plantar_dash.readers import alphabets, open_source, read_file, read_with_any_answers, source
from plantar_dash.readers.encodings import Reading
from plantar_dash.study import participants
from tests.builders import recording
from tests.readers.test_vendors import HOMEMADE


def sheet(*ids):
    return "id\tage\n" + "".join(f"{one}\t{60 + n}\n" for n, one in enumerate(ids))


@pytest.mark.parametrize("text", ["a\tb\n−1\t2\n", "x,y\n" + "−1,−2\n" * 5, sheet("Ł1"), sheet("Иванов")])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_is_never_in_doubt(text, encoding):
    assert [one.text for one in open_source("", text.encode(encoding)).readings] == [text]


@pytest.mark.parametrize(
    ("encoding", "ids"),
    [
        ("cp1251", ["Иванов", "Петров"]),
        ("cp1251", ["П01", "П02"]),
        ("cp1251", ["Д01", "Д02"]),
        ("cp1250", ["Łukasz", "Wałęsa"]),
        ("cp1250", ["Dvořák", "Šťastný"]),
        ("cp1252", ["Søren", "Peña"]),
    ],
)
def test_an_id_that_reads_in_several_ways_is_asked_about_without_quoting_it(encoding, ids):
    data = sheet(*ids).encode(encoding)
    with pytest.raises(NeedsInput, match="CSV UTF-8") as doubt:
        read_file("a.csv", data)
    question = doubt.value.question
    assert ids[0] not in f"{doubt.value} {question}"
    assert [one.id for one in read_file("a.csv", data, {question.key: encoding})[1].participants] == ids


def test_words_that_show_their_alphabet_need_no_question():
    text = "id;group\nP1;контроль\nP2;пациенты с нейропатией\n"
    people = read_file("a.csv", text.encode("cp1251"))[1].participants
    assert [one.group for one in people] == ["контроль", "пациенты с нейропатией"]


@pytest.mark.parametrize(("title", "encoding"), [("Запись Ѓ", "cp1251"), ("Šťastný", "cp1250"), ("Søren", "cp1252")])
def test_letters_that_are_not_stored_need_no_question(title, encoding):
    (foot,) = read_file("Søren_1_L.csv", f"{title}\n{recording()}".encode(encoding))[1].recordings
    assert foot.label.participant == "Søren"


def test_a_binary_file_is_still_called_so():
    with pytest.raises(Refused, match="binary"):
        read_file("a.bin", bytes(8) + bytes(range(256)))


@pytest.fixture
def as_western(monkeypatch):
    """Version 0.2.0 knew no other Windows alphabet."""
    monkeypatch.setattr(source, "readings_of", lambda data: [Reading("cp1252", data.decode("cp1252"))])
    return monkeypatch


@pytest.mark.parametrize(("encoding", "ids"), [("cp1251", ["Иванов", "Петров", "Орлов"]), ("cp1250", ["Łoś", "Żak"])])
def test_somebody_whose_id_was_stored_garbled_is_erased_and_stays_out(study, add, as_western, encoding, ids):
    data = sheet(*ids).encode(encoding)
    add({"sheet.csv": data})
    as_western.undo()
    gone = ids[0].encode(encoding)
    erasure.stop_using_and_erase(study, gone.decode("cp1252").casefold())
    (original,) = study.originals.iterdir()
    assert original.read_bytes() == data.replace(gone + b"\t60\n", b"")
    assert len(participants.everyone(study)) == len(ids) - 1
    (again,) = add({"sheet.csv": sheet(*ids)})
    assert "was erased" in again.reason


def test_an_answer_still_holds_after_an_erasure(study, add):
    data = sheet("П01", "Д02").encode("cp1251")
    add({"sheet.csv": data}, {open_source("", data).encoding_key: "cp1251"})
    erasure.stop_using_and_erase(study, "п01")
    (original,) = study.originals.iterdir()
    assert add({"sheet.csv": original.read_bytes()})[0].status == "duplicate"
    assert list(participants.everyone(study)) == ["д02"]


def test_a_mapping_that_was_saved_under_garbled_headings_still_rebuilds(as_western):
    rows = "".join(f"{n / 10},{n % 7},{n % 5}\n" for n in range(40))
    data = f"время,пятка,носок\n{rows}".encode("cp1251")
    with pytest.raises(NeedsInput) as doubt:
        read_file("a.csv", data)
    as_western.undo()
    answers = {doubt.value.question.key: json.dumps(HOMEMADE)}
    assert len(read_with_any_answers("a.csv", data, answers).recordings) == 1


def test_a_form_is_told_where_a_heading_depends_on_the_alphabet():
    text = "Czas;Pięta\n0;1\n20;2\n"
    windows = open_source("", text.encode("cp1250"))
    assert alphabets.could_read_otherwise(windows, windows.grids[0].head[0])
    assert not alphabets.could_read_otherwise(windows, ["Czas"])
    assert not alphabets.could_read_otherwise(open_source("", text.encode()), ["Pięta"])

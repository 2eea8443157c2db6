"""The beginnings of real exports, as editors and spreadsheets save them."""

import re

import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.readers import open_source, read_file
from tests.readers import samples
from tests.readers.test_contract import essence
from tests.readers.test_insole_kinds import loadsol
from tests.readers.test_vendors import ONE_OF_EACH

# The first lines, or what stands before the fourth frame, and the ending that the format needs.
SHORTENED = {
    "pedar": lambda text: "".join(text.splitlines(keepends=True)[:60]),
    "moticon": lambda text: "".join(text.splitlines(keepends=True)[:90]),
    "loadsol": lambda text: "".join(text.splitlines(keepends=True)[:60]),
    "stappone": lambda text: "".join(text.splitlines(keepends=True)[:60]),
    "tekscan": lambda text: text.partition("Frame 4")[0] + "@@\n",
    "xsensor": lambda text: "\nFRAME".join(text.split("\nFRAME", 4)[:4]) + "\n",
    "emed": lambda text: "Pict-No.:".join(text.split("Pict-No.:", 4)[:4]),
    "footscan": lambda text: "Frame" + "Frame".join(text.split("Frame", 63)[60:63]),
}
SAVED = {
    "one space": lambda text: text.replace("\t", " "),
    "four spaces": lambda text: text.replace("\t", "    "),
    "tab stops": lambda text: text.expandtabs(8),
    "semicolons": lambda text: text.replace("\t", ";").replace("\n", "\r\n"),
    "commas": lambda text: text.replace("\t", ","),
    "bars": lambda text: text.replace("\t", "|"),
    "old line ends": lambda text: text.replace("\n", "\r"),
}


@pytest.fixture(scope="module")
def tabbed(real_data):
    texts = {}
    for name, shortened in SHORTENED.items():
        text = shortened(open_source("", samples.content(real_data / ONE_OF_EACH[name])).flat_text)
        texts[name] = text if "\t" in text else text.replace(",", "\t")
    return texts


def read(text):
    return read_file("P1.txt", text.encode())[1]


def aligned(text):
    rows = (line.split("\t") for line in text.split("\n"))
    return "\n".join("".join(f" {cell:>9}" for cell in row).rstrip() for row in rows)


@pytest.mark.parametrize("name", SHORTENED)
def test_other_separators_and_line_ends_change_nothing(tabbed, name):
    expected = essence(read(tabbed[name]))
    assert [way for way, saved in SAVED.items() if essence(read(saved(tabbed[name]))) != expected] == []


@pytest.mark.parametrize("name", sorted(SHORTENED.keys() - {"moticon"}))
def test_full_rows_may_be_aligned_in_any_way(tabbed, name):
    assert essence(read(aligned(tabbed[name]))) == essence(read(tabbed[name]))


def test_one_foot_s_values_are_not_guessed_where_the_spaces_hide_whose_they_are(tabbed):
    with pytest.raises(Refused, match="do not show which cells are empty"):
        read(re.sub("\t+", " ", tabbed["moticon"]))


DATE_IN_HEADER = {
    "pedar": r"(?<=date/time )\s*[\d.]+",
    "moticon": r"27\.09\.2023",
    "xsensor": "2022 Aug 16",
    "tekscan": r"(?<=\nTIME ).*\d{4}",
}


@pytest.mark.parametrize("name", DATE_IN_HEADER)
def test_a_date_is_read_in_any_spelling_or_said_to_be_unknown(tabbed, name):
    time = read(tabbed[name]).recordings[0].label.time
    assert time
    for written in ("23.04.21", "2021-04-23", "4/23/2021", "23/04/2021", "23-Apr-21", "April 23, 2021", "3/4/2021"):
        contents = read(re.sub(DATE_IN_HEADER[name], written, tabbed[name]))
        label = contents.recordings[0].label
        is_unclear = written == "3/4/2021"
        assert (label.date, label.time) == (None if is_unclear else "2021-04-23", time), written
        assert any("date cannot be read" in note for note in contents.notes) == is_unclear


def test_a_loadsol_insole_of_no_side_is_not_dropped_in_silence():
    contents = read(loadsol([0, 1], [1, 2], [3, 4]).replace("A2-R", "A2"))
    assert [foot.label.side for foot in contents.recordings] == ["left"]
    assert "1 column of forces" in contents.notes[0]


@pytest.mark.parametrize("title", ["Ward 3\t\t\n\t\t", "Contact time (780 ms)", "Trials 1,2,3\nOperator\tB"])
def test_title_rows_above_or_below_footscan_s_first_line_change_nothing(tabbed, title):
    text = tabbed["footscan"].replace(".", ",")
    first_line, rest = text.split("\n", 1)
    for titled in (f"{title}\n{text}", f"{first_line}\n{title}\n{rest}"):
        assert essence(read(titled)) == essence(read(text))

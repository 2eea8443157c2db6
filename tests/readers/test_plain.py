import gzip
import io
import re

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantar_dash.demo.files import TEMPLATES
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.readers import read_file
from plantar_dash.readers.names import label_from_path
from tests.builders import HEADER, REGIONS, recording, rows_of, text_of, values

VALUES = values() * [1, 1, 1, 1, 1, 1, 1, 20]
VALUES = VALUES.round(1)
ROWS = rows_of(VALUES)
CLEAN = text_of(ROWS)


def read(content, path="P017_2_L.csv", answers=None):
    return read_file(path, content.encode() if isinstance(content, str) else content, answers)[1].recordings


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def with_header(header):
    return text_of([header, *ROWS[1:]])


def with_times(spell):
    return text_of([["time", *HEADER[1:]], *([spell(row[0]), *row[1:]] for row in ROWS[1:])])


def with_cells(spell, separator):
    return text_of([HEADER, *([row[0], *map(spell, row[1:])] for row in ROWS[1:])], separator)


SAME = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": text_of(ROWS, "\t"),
    "spaces after commas": text_of(ROWS, ", "),
    "semicolons and decimal commas": text_of(ROWS, ";").replace(".", ","),
    "quoted decimal commas": with_cells(lambda v: f'"{v}"'.replace(".", ","), ","),
    "thousands": with_cells(lambda v: f'"{v:,}"', ","),
    "german thousands": with_cells(lambda v: f"{v:_}".replace(".", ",").replace("_", "."), ";"),
    "units in cells": with_cells(lambda v: f"{v} kPa", ","),
    "title and empty rows": "Insole export, ward 3\nParticipant,P017\n\n"
    + CLEAN.replace("\n5,", "\n\n,,,\n5,")
    + ",,,,,,,,\n",
    "units row": text_of([["time", *REGIONS], ["s", *["kPa"] * 8], *ROWS[1:]]),
    "upper case": with_header([name.upper() for name in HEADER]),
    "other names": with_header(
        ["Time (s)", *(f"{n}_kPa" for n in ["Hallux", "MTH1", "mtb_2", "Met-3", "MT4", "MTH5", "Lat", "Heel"])]
    ),
    "column order": text_of([row[::-1] for row in ROWS]),
    "extra column": text_of([[*row, "note"] for row in ROWS]),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows only": CLEAN.replace("\n", ",\n").replace("],\n", "]\n"),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": ("Größe 42, 21 °C\n" + CLEAN).encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "workbook": workbook(Notes=[["Ward 3"]], Data=[["Export"], [], *ROWS]),
    "clock": with_times(lambda t: f"09:15:{t:02}"),
    "clock over midnight": with_times(lambda t: f"23:59:{50 + t}" if t < 10 else f"00:00:{t - 10:02}"),
    "twelve-hour clock": with_times(lambda t: f"12:59:{50 + t} PM" if t < 10 else f"1:00:{t - 10:02} PM"),
    "stamps": with_times(lambda t: f"2024-01-31T09:15:{t:02}+01:00"),
    "serial dates": with_times(lambda t: 45304.5 + t / 86400),
    "stopwatch": with_times(lambda t: f"00:{t:02}.0"),
    "epoch milliseconds": with_times(lambda t: 1_700_000_000_000 + 1000 * t),
    "pascals": text_of([[name.replace("kPa", "Pa") for name in HEADER], *rows_of(VALUES * 1000)[1:]]),
}


@pytest.mark.parametrize("variation", SAME)
def test_ordinary_variation_reads_like_the_clean_file(variation):
    (foot,) = read(SAME[variation])
    assert (foot.label.participant, foot.label.session, foot.label.side, foot.unit) == ("P017", "2", "left", "kPa")
    assert foot.signal.values == pytest.approx(VALUES)
    assert foot.signal.time_s == pytest.approx(np.arange(30), abs=1e-6)
    assert foot.signal.digest() == read(CLEAN)[0].signal.digest()


BAD = {
    "": "empty",
    " \n": "empty",
    bytes(range(256)) * 8: "binary|neither a known",
    gzip.compress(CLEAN.encode())[:-30]: "damaged or cut off",
    b"PK\x03\x04 not really": "not a workbook",
    text_of([HEADER]): "no rows below the header",
    CLEAN[:-20]: "Line 31 stops short",
    text_of(rows_of(np.full((9, 8), 4.0))): "Every sensor is constant",
    CLEAN.replace("\n7,", "\n3,"): "backwards on line 9",
    CLEAN.replace("\n7,", "\n,"): "Line 9 has no time",
    CLEAN.replace(f"\n7,{VALUES[7, 0]}", "\n7,#DIV/0!"): "Line 9, column “D1 .kPa.”: “#DIV/0!” is not a number",
    CLEAN.replace(f"\n7,{VALUES[7, 0]}", "\n7,inf"): "Line 9.*not a number",
    CLEAN.replace(f"\n7,{VALUES[7, 0]}", "\n7,12 psi"): "Line 9.*unit in the header",
    CLEAN.replace(f"\n7,{VALUES[7, 0]}", "\n7,12,5"): "Line 9 has more values",
    CLEAN.replace("D1 [kPa]", "D1 [stone]"): "unit “stone” is not known",
    CLEAN.replace("D1 [kPa]", "D1"): "not in the same kind of unit",
    text_of([[*row, row[1] if i else "Hallux"] for i, row in enumerate(ROWS)]): "both mean D1",
    text_of([HEADER, *([row[0], "", "", "", *row[4:]] for row in ROWS[1:])]): "D1, MTB-1 and MTB-2 has no values",
}


@pytest.mark.parametrize(("content", "message"), BAD.items(), ids=list(BAD.values()))
def test_bad_input_names_the_place(content, message):
    with pytest.raises(Refused, match=message):
        read(content)


def test_values_without_a_unit_are_uncalibrated():
    assert read(with_header(["time", *REGIONS]))[0].unit is None


def test_an_empty_cell_is_a_lost_sample():
    signal = read(CLEAN.replace(f"\n7,{VALUES[7, 0]}", "\n7,"))[0].signal
    assert np.argwhere(np.isnan(signal.values)).tolist() == [[7, 0]]


def test_samples_that_share_a_stamp_are_spread_out():
    assert read(with_times(lambda t: t // 2))[0].signal.time_s == pytest.approx(np.arange(30) / 2)


def test_a_number_that_reads_two_ways_is_asked_about():
    content = text_of([HEADER, *([t, *[f"{t + 1},250"] * 8] for t in range(3))], ";")
    with pytest.raises(NeedsInput, match=r"Line 2.*1,250") as doubt:
        read(content)
    key = doubt.value.question.key
    assert read(content, answers={key: "comma"})[0].signal.values[0, 0] == 1.25
    assert read(content, answers={key: "point"})[0].signal.values[0, 0] == 1250


def test_one_file_may_hold_many_feet_with_their_phases_and_temperatures():
    header = ["Participant", "session", "Side", "date", "phase", "D1 temperature [°F]", *HEADER]
    rows = [
        [who, 1, side, "31.01.2024", "Standing" if row[0] else "sitting", 86, *row]
        for row in ROWS[1:]
        for who, side in (("007", "L"), ("007", "Right"), ("008", "left"))
    ]
    feet = read(text_of([header, *rows]), "week 3.csv")
    assert [(f.label.participant, f.label.side, f.label.date) for f in feet] == [
        ("007", "left", "2024-01-31"),
        ("007", "right", "2024-01-31"),
        ("008", "left", "2024-01-31"),
    ]
    assert feet[1].signal.values == pytest.approx(VALUES)
    assert feet[1].signal.phase[:2].tolist() == [0, 1]
    assert feet[1].signal.temperature_c[0, 0] == 30


def test_a_workbook_may_have_a_sheet_per_foot():
    feet = read(workbook(Left=ROWS, Right=rows_of(values(1))), "P017_2.xlsx")
    assert [str(foot.label) for foot in feet] == [f"P017, session 2, {side} foot" for side in ("left", "right")]


@pytest.mark.parametrize(
    ("path", "label"),
    {
        "P017_2_L.csv": ("P017", "2", "left"),
        "week 1/P017-02-Right.CSV": ("P017", "2", "right"),
        "P017_2_L (1).csv.gz": ("P017", "2", "left"),
        "P017/2_L.csv": ("P017", "2", "left"),
        "P01A/2_L.csv": ("P01A", "2", "left"),
        "S01-02/2_L.csv": ("S01-02", "2", "left"),
        "2025-01/07_R.csv": ("07", "1", "right"),
        "a.zip/P017/visit 2/left.csv": ("P017", "2", "left"),
        "group1/07_R.csv": ("07", "1", "right"),
        "P01/V03_L.csv": ("V03", "1", "left"),
        "P_017_L.csv": ("P_017", "1", "left"),
        "P017_baseline_R.csv": ("P017", "baseline", "right"),
        "P017_2.csv": ("P017", "2", None),
        "trial.csv": ("trial", "1", None),
        "P017_left_2.csv": ("P017", "2", "left"),
        "P017-L-2.csv": ("P017", "2", "left"),
        "P017 baseline R.csv": ("P017", "baseline", "right"),
        "P017_6 months_R.csv": ("P017", "6 months", "right"),
        "P017_first visit_R.csv": ("P017", "first visit", "right"),
        "2025-01-06_P017_L.csv": ("P017", "2025-01-06", "left"),
        "P017_2_2025-01-06_L.csv": ("P017", "2", "left"),
        "S01_02_1_L.csv": ("S01_02", "1", "left"),
        "S01_ABC_2_L.csv": ("S01_ABC", "2", "left"),
        "S01-ABC_L.csv": ("S01-ABC", "1", "left"),
        "S01_R_017.csv": ("S01_R_017", "1", None),
    }.items(),
)
def test_names_and_folders_say_whose_foot_it_is(path, label):
    found = label_from_path(path)
    assert (found.participant, found.session, found.side) == label


@pytest.mark.parametrize(
    ("path", "label"),
    {
        "P017_2_L_redo.csv": "P017, session 2, redo, left foot",
        "DIAB-P17_2_trial3_L.csv": "DIAB-P17, session 2, trial3, left foot",
        "P017_2 eyes open.txt": "P017, session 2, eyes open, unknown foot",
        "P017/visit 2/trial3_R.csv": "P017, session 2, trial3, right foot",
        "P017_2_barefoot_L.csv": "P017, session 2, barefoot, left foot",
    }.items(),
)
def test_further_words_in_a_name_make_no_new_participant(path, label):
    found = label_from_path(path)
    assert (str(found), found.is_barefoot) == (label, "barefoot" in path)


def test_the_templates_can_be_read():
    assert [read_file(name, text.encode())[0] for name, text in TEMPLATES.items()] == ["plain", "participant sheet"]


@given(st.lists(st.tuples(st.integers(0, 400), st.binary(max_size=3)), min_size=1, max_size=4))
def test_damage_gives_a_refusal_or_a_valid_recording(edits):
    data = recording(samples=8).encode()
    for place, replacement in edits:
        data = data[:place] + replacement + data[place + 1 :]
    try:
        feet = read(data)
    except Refused as refusal:
        assert re.search(r"[a-z]\.$", str(refusal))
    else:
        assert all((np.diff(foot.signal.time_s) > 0).all() and not np.isinf(foot.signal.values).any() for foot in feet)

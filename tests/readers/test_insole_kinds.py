"""Insoles that give less than the eight regions, and exports that are not what their readers usually get."""

import json

import numpy as np
import pytest

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.readers import read_file
from plantar_dash.readers.names import label_from_path
from plantar_dash.readers.vendors.common import shortfall
from plantar_dash.study import recordings
from tests.builders import HEADER, REGIONS, rows_of, text_of, values
from tests.readers import samples, standing
from tests.readers.test_vendors import HOMEMADE, ONE_OF_EACH, digests

PICTURE = "0,4,0\n7,9,2\n"


def read(text, answers=None):
    return read_file("P1_1_L.csv", text.encode(), answers)[1]


def mapping(*columns, **changes):
    sensors = [sensor | {"column": column} for sensor, column in zip(HOMEMADE["sensors"], columns, strict=False)]
    return {"mapping-any": json.dumps(HOMEMADE | {"sensors": sensors} | changes)}


def tekscan(body, time="11/28/2020 11:14:00.84AM", last_frame=2):
    return (
        "DATA_TYPE MOVIE\nSENSOR_TYPE 7101\nROWS 2\nCOLS 3\nROW_SPACING 1 cm\nCOL_SPACING 1 cm\n"
        "SECONDS_PER_FRAME 0.05\n"
        f"TIME {time}\nSTART_FRAME 1\nEND_FRAME {last_frame}\nUNITS KPa\nASCII_DATA @@\n\n{body}@@\n"
    )


TWO_FRAMES = f"Frame 1\n{PICTURE}\nFrame 2\n{PICTURE.replace('9', '5')}"


def loadsol(time_s, left_n, right_n):
    head = "loadapp_2024_01_02_10_00_00_000.loadflux\ncomment\n\tA1-L\t\tA2-R\t\n" + "Time[secs]\tForce[N]\t" * 2
    return f"{head}\n" + text_of(np.column_stack([time_s, left_n, time_s, right_n]).round(4).tolist(), "\t")


@pytest.mark.parametrize("lacking", range(8))
def test_a_region_may_be_absent_or_left_empty(lacking):
    rows = rows_of(values())
    absent = [row[: lacking + 1] + row[lacking + 2 :] for row in rows]
    empty = [HEADER, *([*row[: lacking + 1], "", *row[lacking + 2 :]] for row in rows[1:])]
    for table in (absent, empty):
        contents = read(text_of(table))
        (foot,) = contents.recordings
        assert foot.layout.region_names == REGIONS[:lacking] + REGIONS[lacking + 1 :]
        assert foot.signal.values == pytest.approx(np.delete(values(), lacking, axis=1))
        assert foot.layout.device.removeprefix("insole without ") in contents.notes[0]


def test_a_region_under_an_unknown_heading_is_mapped_and_not_dropped():
    with pytest.raises(NeedsInput) as doubt:
        read(text_of(rows_of(values())).replace("Lateral", "Aussenrand"))
    assert doubt.value.question.key.startswith("mapping-")


def test_loadsol_may_give_one_force_a_foot():
    left_n, right_n = values()[:, :2].T
    feet = read(loadsol(np.arange(30) / 25, left_n, right_n)).recordings
    assert [(foot.label.side, foot.unit, foot.layout.region_names) for foot in feet] == [
        (side, "N", ["Whole foot"]) for side in ("left", "right")
    ]
    assert np.hstack([foot.signal.values for foot in feet]) == pytest.approx(values()[:, :2])


def test_one_force_is_mapped_by_placing_it_alone_in_the_midfoot():
    table = text_of([["t", "a"], *enumerate(values()[:, 0])])
    (foot,) = read(table, mapping(unit="N", sensors=[{"column": 2, "across": 0.5, "along": 0.4}])).recordings
    assert foot.layout.region_names == ["Whole foot"]
    with pytest.raises(Refused, match="alone in the midfoot"):
        read(table, mapping(2, unit="N"))


def test_a_mapped_table_keeps_its_date_and_time_of_day():
    rows = [["t", "a", "b", "Date"], *([n, *row[:2], "28.11.2020 14:05"] for n, row in enumerate(values().tolist()))]
    (foot,) = read(text_of(rows), mapping(2, 3)).recordings
    assert (foot.label.date, foot.label.time) == ("2020-11-28", "14:05:00")


@pytest.mark.parametrize("name", ["P04_walk_{}t.csv", "P04_{}T_walk.csv", "P04_walk_{}F.csv"])
def test_abbreviated_sides_are_one_person_s_feet(name):
    labels = [label_from_path(name.format(letter)) for letter in "LR"]
    assert [(label.participant, label.session, label.side) for label in labels] == [
        ("P04", "walk", side) for side in ("left", "right")
    ]


@pytest.mark.parametrize(
    "date", ["11/28/2020", "28/11/2020", "Saturday, 11/28/20", "28.11.2020", "2020-11-28", "Sat; November 28; 2020"]
)
def test_tekscan_s_dates(date):
    contents = read(tekscan(TWO_FRAMES, f"{date} 11:14:00.84AM"))
    label = contents.recordings[0].label
    assert (label.date, label.time, contents.notes) == ("2020-11-28", "11:14:00", ())


def test_a_tekscan_date_that_reads_two_ways_is_said_to_be_unknown():
    contents = read(tekscan(TWO_FRAMES, "12/2/2019 6:21:52PM"))
    assert contents.recordings[0].label.date is None
    assert "date cannot be read for certain" in contents.notes[0]


def test_tekscan_with_fewer_frames_than_stated_says_so():
    assert "states 9 frames, but the file holds 2" in read(tekscan(TWO_FRAMES, last_frame=9)).notes[0]


@pytest.mark.parametrize(("name", "stated"), [("pedar", "15.1 s"), ("moticon", "10.1 s")])
def test_an_export_that_is_shorter_than_its_header_states_says_so(real_data, name, stated):
    data = samples.content(real_data / ONE_OF_EACH[name])
    assert read_file("a.txt", data)[1].notes == ()
    (note,) = read_file("a.txt", data[: data.index(b"\n", len(data) // 2) + 1])[1].notes
    assert note.startswith(f"The header states {stated}, but")


def test_a_row_without_a_time_does_not_make_an_export_short():
    assert shortfall(np.array([np.nan, 0, 0.5, 1]), stated_s=1.5) == ()


def quoted(data, separator):
    return b"\n".join(b'"' + line.replace(separator, b'"%b"' % separator) + b'"' for line in data.splitlines()) + b"\n"


@pytest.mark.parametrize(
    ("name", "saved_again"),
    [
        ("pedar", lambda data: data.replace(b"\t", b"  ")),
        ("pedar", lambda data: quoted(data, b"\t")),
        ("tekscan", lambda data: quoted(data, b",")),
        ("emed", lambda data: data.replace(b"\t", b"  ")),
        ("emed", lambda data: data.replace(b"\t", b";")),
        ("emed", lambda data: data.replace(b"\n31\t", b"\n\n31\t", 1)),
    ],
)
def test_an_export_that_was_saved_again_reads_alike(real_data, name, saved_again):
    data = samples.content(real_data / ONE_OF_EACH[name])
    assert digests(saved_again(data)) == digests(data)


NOT_RECORDINGS = {
    tekscan(f"Phase 1\n{PICTURE}"): "still picture",
    tekscan(f"Frame 1\n{PICTURE}", last_frame=1): "still picture",
    "sensor type: w-1\nmask definition:\nheel: 1,2\ntime[secs]\tforce[N]\tmax pressure\n0\t1\t2\n": "pedar.*as .asc",
    "[General]\nUnitPressure = N/cm2\n[Technical]\nSensCountX=2\n[Data]\n1\t2\n3\t4\n": "pedCAD",
    "time[secs]\tforce[N]\n0\t1\n1\t2\n": "which foot",
    loadsol([0, 1], [1, 2], [3, 4]).replace("\t2\t", "\t").replace("\t", " "): "which cells are empty",
    "Units:,psi\nFRAME,1\nSENSOR,HX-LF\nRows,2\nFRAME,2\nSENSOR,HX-LF\nRows,2\n": "statistics only",
}


@pytest.mark.parametrize(("text", "cause"), NOT_RECORDINGS.items(), ids=list(NOT_RECORDINGS.values()))
def test_an_intact_file_is_refused_for_its_true_cause(text, cause):
    with pytest.raises(Refused, match=cause) as refusal:
        read(text)
    assert "damaged" not in str(refusal.value)


def xsensor_rows(unit):
    """Sensels of 8 by 8 mm, on which 1 psi is 0.0992 lbf."""
    block = ["Insole", "Est. Load (lbf)", *(f"S_{row}_{column}" for row in (1, 2) for column in (1, 2))]
    rows = [["File", "a.xsn"], ["Frame", "Date", "Time", "Units", *block, *block]]
    for n, cells in enumerate(values().tolist()):
        left, right = ([side, sum(own) * 0.0992, *own] for side, own in (("Left", cells[:4]), ("Right", cells[4:])))
        rows.append([n + 1, "2024 Jan 02", f"10:00:{n / 20:06.3f}", unit, *left, *right])
    return text_of(rows)


def test_xsensor_with_a_row_per_frame():
    left, right = read(xsensor_rows("PSI")).recordings
    assert (left.label.side, right.label.side, left.unit) == ("left", "right", "kPa")
    assert (left.label.date, left.label.time) == ("2024-01-02", "10:00:00")
    assert (left.layout.matrix.rows, left.layout.matrix.row_mm) == (2, 8.0)
    assert np.hstack([left.signal.values, right.signal.values]) == pytest.approx(values() * 6.894757)
    assert left.signal.time_s == pytest.approx(np.arange(30) / 20)


def test_xsensor_rows_without_a_unit_are_uncalibrated():
    contents = read(xsensor_rows(""))
    assert contents.recordings[0].unit is None
    assert "states no unit" in contents.notes[0]


def beside_markers(headings, body=None):
    pressures = [headings, *values(samples=100)[:, : len(headings)].tolist()]
    lines = standing.marker_table(body).splitlines()
    return text_of([line, *own] for line, own in zip(lines, pressures, strict=True))


def test_pressures_beside_markers_are_asked_about_and_both_are_stored(study, add):
    table = beside_markers(["p1", "p2"])
    (held,) = add({"P1_1_L.csv": table})
    assert "2 columns of numbers" in held.reason
    (body,) = read(table, {held.question.key: "no"}).recordings
    assert len(body.layout.points) == 10
    with pytest.raises(NeedsInput, match="Say once what its columns are"):
        read(table, {held.question.key: "yes"})
    (done,) = add({"P1_1_L.csv": table}, mapping(32, 33))
    assert done.reason.startswith("2 recordings of P1.")
    entries = {entry.kind: entry for entry in recordings.entries(study, None)}
    assert entries.keys() == {"sway", "pressure"}
    assert recordings.signal(study, entries["pressure"].id).values == pytest.approx(values(samples=100)[:, :2])


def test_the_markers_of_a_walk_do_not_cost_its_pressures():
    walking_mm = standing.body_mm() + np.outer(standing.TIME_S, [0, 1000, 0])[:, None]
    contents = read(beside_markers(HEADER[1:], walking_mm))
    (foot,) = contents.recordings
    assert foot.signal.values == pytest.approx(values(samples=100))
    assert "markers were left out" in contents.notes[0]

"""A file that is read in pieces gives what it gives when read whole."""

import gzip
import tracemalloc
import zipfile
from functools import partial
from io import BytesIO

import numpy as np
import pytest

from plantar_dash.model import content
from plantar_dash.model.arrays import to_json
from plantar_dash.model.content import LargeFile, sha256_of
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.pipeline.erasure import stop_using_and_erase
from plantar_dash.pipeline.walks import WalkDetails, add_walk
from plantar_dash.readers import limits, pieces, read_file
from plantar_dash.readers.mapped import ANY_MAPPING
from plantar_dash.study import stored_files
from tests.readers import samples
from tests.readers.test_insole_kinds import xsensor_rows

EXPORTS = [
    "insole/pedar/pedar_example.asc",
    "insole/moticon/230927_102231.txt",
    "insole/fscan/SubjP01L.asf",
    "insole/xsensor/xsensor_data.csv",
    "insole/stappone/stappone_example.csv",
    "insole/loadsol/test_poids.txt",
    "plate/pressure/emed_test.lst",
]
HEADINGS = ["participant", "time", "D1", "MTB1", "MTB2", "MTB3", "MTB4", "MTB5", "Lateral", "Heel"]


def large(data):
    return LargeFile(partial(BytesIO, data), len(data))


def facts(data, answers=None):
    name, contents = read_file("P01.csv", data, answers)
    feet = [
        (one.label, one.layout, one.unit, one.samples.digest(), one.signal.time_s.tolist())
        for one in contents.recordings
    ]
    return name, contents.notes, feet, [one.rows.lines.tolist() for one in contents.recordings if one.rows]


def assert_alike(data, monkeypatch, answers=None):
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", len(data) // 5)
    assert facts(large(data), answers) == facts(data, answers)


def table(separator=",", line_end="\n", *, clock=False, headings=HEADINGS):
    values = np.random.default_rng(0).uniform(0, 300, (900, 8))
    lines = [headings]
    for row, own in enumerate(values):
        time = f"10:{row // 60:02}:{row % 60:02}" if clock else f"{row / 10:.1f}"
        lines.append(["P01" if row < 500 else "P02", time, *(f"{value:.2f}" for value in own)])
    return "".join(separator.join(line) + line_end for line in lines)


@pytest.mark.parametrize("path", EXPORTS)
def test_vendors(real_data, monkeypatch, path):
    assert_alike(samples.content(real_data / path), monkeypatch)


@pytest.mark.parametrize("sections", [[""], ["Left foot data\n", "Right foot data\n"]])
def test_footscan(monkeypatch, sections):
    frames = "".join(f"Frame {n} ({n * 8}.00 ms)\n" + f"0\t{n}.5\t1\n" * 4 + "\n" for n in range(300))
    data = "".join(heading + frames for heading in sections).encode()
    assert len(facts(data)[2]) == len(sections)
    assert_alike(data, monkeypatch)


@pytest.mark.parametrize(
    "data",
    [
        table().encode("utf-8-sig"),
        table("\t", "\r\n", clock=True).encode("utf-16"),
        table(";", "\r").replace(".", ",").encode(),
        table("   ").encode(),
        ("Clinic\n\n" + table().replace("\nP02,60.0", "\n\n\nP02,60.0")).encode(),
        table().replace("P02", "Søren").encode(),
    ],
    ids=["marked", "clock", "decimal commas", "spaces", "title and gap", "late letter"],
)
def test_plain_tables(monkeypatch, data):
    monkeypatch.setattr(pieces, "_SAMPLE_BYTES", 2000)
    assert_alike(data, monkeypatch)


def test_feet_that_take_turns_under_a_dated_clock_and_numbered_rows(monkeypatch):
    values = np.random.default_rng(0).integers(0, 300, (600, 8))
    lines = [["id", "side", *HEADINGS[1:]]]
    for row, own in enumerate(values):
        lines.append([row + 1, "LR"[row % 2], f"25/03/2024 10:{row // 60:02}:{row % 60:02}", *own])
    data = "".join(",".join(map(str, line)) + "\n" for line in lines).encode()
    assert_alike(data, monkeypatch)
    monkeypatch.setattr("plantar_dash.model.arrays.VALUES_AT_ONCE", 100)
    left, right = read_file("P01.csv", large(data))[1].recordings
    assert (right.label.participant, right.label.date, right.label.time) == ("P01", "2024-03-25", "10:00:01")
    assert np.array_equal(left.signal.values, values[::2])
    assert np.array_equal(right.signal.values, values[1::2])


def test_xsensor_with_a_row_per_frame(monkeypatch):
    assert_alike(xsensor_rows("PSI").encode(), monkeypatch)


def test_a_mapped_table(monkeypatch):
    data = table(headings=["participant", "time", *"abcdefgh"]).encode()
    with pytest.raises(NeedsInput):
        read_file("P01.csv", large(data))
    sensors = [
        {"column": column, "region": region, "across": 0.5, "along": 1 - column / 6}
        for column, region in enumerate(["D1", "MTB-1", "Calcaneus"], 3)
    ]
    mapping = {"device": "logger", "unit": "psi", "columns": {"participant": 1, "time": 2}, "sensors": sensors}
    assert_alike(data, monkeypatch, {ANY_MAPPING: to_json(mapping)})


def test_a_cell_that_only_a_late_frame_has_is_kept(real_data, monkeypatch):
    start, title, end = samples.content(real_data / EXPORTS[2]).rpartition(b"\nB,")
    assert_alike(start + title.replace(b"B", b"7") + end, monkeypatch)


def test_a_fault_in_a_late_piece_is_named_by_its_own_line_or_frame(real_data, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 10_000)
    with pytest.raises(Refused, match="Line 802, column “time”"):
        read_file("P01.csv", large(table().replace("P02,80.0", "P02,soon").encode()))
    start, title, end = samples.content(real_data / EXPORTS[2]).partition(b"Frame 150")
    with pytest.raises(Refused, match="Frame 150 of 205 does not hold"):
        read_file("P01.asf", large(start + title + end.replace(b"B,", b"", 1)))
    with pytest.raises(Refused, match="do not end with @@"):
        read_file("P01.asf", large(start))


def test_a_long_movie_takes_little_more_than_its_samples(real_data, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 50_000)
    monkeypatch.setattr(content, "BLOCK_BYTES", 50_000)
    head, _, body = samples.content(real_data / EXPORTS[2]).partition(b"Frame 1")
    frame = body.partition(b"Frame 2")[0]
    frames = [b"Frame %d%s" % (number, frame.replace(b",0,", b",%d," % number, 1)) for number in range(1, 2001)]
    movie = large(b"".join([head, *frames, b"@@"]))
    tracemalloc.start()
    (foot,) = read_file("P01L.asf", movie)[1].recordings
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert foot.signal.values.nbytes == 2000 * 955 * 4
    assert peak_bytes - foot.signal.values.nbytes < len(movie) / 2


def test_a_large_packed_file_is_unpacked_as_it_is_read(monkeypatch):
    data = table().encode()
    expected = facts(data)
    monkeypatch.setattr("plantar_dash.readers.MOST_HELD_BYTES", 100)
    assert facts(gzip.compress(data)) == expected


def test_a_file_that_is_read_whole_has_a_lower_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", 1000)
    with pytest.raises(Refused, match="limit of 200 MB"):
        read_file("a.xlsx", large(b"PK\x03\x04" + bytes(2000)))


def test_too_many_samples_are_refused_before_they_are_read(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 10_000)
    data = table().encode()
    monkeypatch.setattr(limits, "MAX_SAMPLES", 900)
    assert facts(large(data)) == facts(data)
    monkeypatch.setattr(limits, "MAX_SAMPLES", 700)
    with pytest.raises(Refused, match="limit of 700 lines"):
        read_file("P01.csv", large(data.replace(b"P02,60.0", b"P02,soon")))


def test_a_file_that_changes_while_it_is_read_is_not_kept(study):
    versions = iter([b"first", b"other"])
    file = LargeFile(lambda: BytesIO(next(versions)), 5)
    with pytest.raises(Refused, match="changed while"):
        stored_files.keep_original(study, sha256_of(file), file)
    assert not list(study.originals.glob("*"))


def test_a_long_file_that_comes_again_is_compared_without_loading_and_repairs_damage(study, add, monkeypatch):
    monkeypatch.setattr(content, "MOST_HELD_BYTES", 100)
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 10_000)
    monkeypatch.setattr("plantar_dash.study.samples.VALUES_AT_ONCE", 100)
    files = {"both.csv": table()}
    assert [outcome.status for outcome in add(files)] == ["imported"]
    assert [path.read_text() for path in study.originals.iterdir()] == [table()]
    with monkeypatch.context() as patch:
        patch.setattr("plantar_dash.study.samples.read", None)
        assert [outcome.status for outcome in add(files)] == ["duplicate"]
    first, second = study.signals.iterdir()
    whole = first.read_bytes()
    first.write_bytes(second.read_bytes())
    assert "repaired" in add(files)[0].reason
    assert len(first.read_bytes()) == len(whole)


def test_a_person_is_erased_from_a_long_shared_table(study, add, monkeypatch):
    monkeypatch.setattr(content, "MOST_HELD_BYTES", 100)
    monkeypatch.setattr(pieces, "PIECE_CHARACTERS", 10_000)
    add({"both.csv": table()})
    stop_using_and_erase(study, "p01")
    kept = [line for line in table("\t").splitlines() if not line.startswith("P01")]
    assert [path.read_text().splitlines() for path in study.originals.iterdir()] == [kept]


def test_a_long_walk_is_stored_from_its_archive(real_data, study, tmp_path, monkeypatch):
    monkeypatch.setattr(content, "MOST_HELD_BYTES", 100)
    monkeypatch.setattr("plantar_dash.readers.vendors.common._LONG_MOVIE_BYTES", 100)
    with zipfile.ZipFile(tmp_path / "walk.zip", "w") as archive:
        archive.write(real_data / EXPORTS[2], "P01L.asf")
    add_walk(study, WalkDetails("P01", "own shoes"), [("walk.zip", tmp_path / "walk.zip")])
    assert [path.read_bytes() for path in study.originals.iterdir()] == [samples.content(real_data / EXPORTS[2])]

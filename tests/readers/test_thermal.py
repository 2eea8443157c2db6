import csv
import io
import struct
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from plantar_dash.model.errors import NeedsInput, NotNeeded, Refused
from plantar_dash.readers import read_file
from plantar_dash.readers.thermal.common import label_of

SCENE = np.round(np.add.outer(np.sin(np.arange(30) / 5), np.cos(np.arange(40) / 6)) * 4 + 3, 3)
FLIR_HEADER = "File: ,IR_1.jpg\n,\nParameters:,Emissivity:,0.94\n,Refl. temp.:,20.0 °C\n,\n"


def text_of(image, separator=",", mark=".", label=lambda row: []):
    rows = ([*label(n), *(f"{value:.3f}".replace(".", mark) for value in row)] for n, row in enumerate(image))
    return "".join(separator.join(row) + "\n" for row in rows)


def only(path, data):
    (recording,) = read_file(str(path), data.encode() if isinstance(data, str) else data)[1].recordings
    return recording


def encoded(kind):
    Image.new("RGB", (40, 30), "tan").save(stream := io.BytesIO(), kind)
    return stream.getvalue()


def test_the_databases_feet_and_angiosomes_match_the_expected_values(real_data):
    folder = real_data / "thermal/inaoe"
    paths = {path.stem: path for path in folder.glob("*/**/*.csv")}
    for row in csv.DictReader((folder / "expected_values.csv").read_text("utf-8").splitlines()):
        for part in ("", "LCA", "LPA", "MCA", "MPA"):
            path = paths[f"{row['subject']}_{row['sex']}_{row['side']}_{part}".rstrip("_")]
            one = only(path.as_posix(), path.read_bytes())
            assert (one.label.participant, one.label.side[0], one.label.trial) == (
                row["subject"],
                row["side"].lower(),
                part,
            )
            assert one.kind == ("thermogram part" if part else "thermogram")
            assert one.samples.temperature_c.shape == (int(row["rows"]), int(row["cols"]))
            assert np.nanmean(one.samples.temperature_c) == pytest.approx(float(row[part or "mean"]), abs=0.001)


def test_the_databases_pictures(real_data):
    folder = real_data / "thermal/inaoe/Control Group/CG001_M"
    picture = only("CG001_M_L.png", (folder / "CG001_M_L.png").read_bytes())
    assert (picture.label.trial, picture.label.group, picture.samples.rgb.shape) == (
        "picture",
        "volunteer",
        (168, 65, 3),
    )
    with pytest.raises(NotNeeded):
        read_file("CG001_M_L_LCA.png", (folder / "Angiosoms/CG001_M_L_LCA.png").read_bytes())


@pytest.mark.parametrize("name", ["Plantar Thermogram Database (subset).xlsx", "expected_values.csv"])
def test_the_databases_sheets_list_each_person_once(real_data, name):
    people = read_file(name, (real_data / "thermal/inaoe" / name).read_bytes())[1].participants
    assert [person.group for person in people] == ["volunteer"] * 30 + ["patient"] * 81
    assert (people[0].id, people[0].sex, people[0].age_years, people[0].other) == ("CG001", "m", 25, {})
    assert people[0].height_cm == (183 if name.endswith("xlsx") else None)


def test_a_sheet_of_trials_keeps_what_is_constant_per_person():
    sheet = "participant,age,arm,trial\nA1,50,A,1\nA1,50,A,2\nA2,60,B,1\n"
    people = read_file("a.csv", sheet.encode())[1].participants
    assert [person.other for person in people] == [{"arm": "A"}, {"arm": "B"}]
    with pytest.raises(Refused, match="different details"):
        read_file("a.csv", (sheet + "A2,61,Linz,2\n").encode())


def test_jpegs_match_their_flir_tools_matrices(real_data):
    for path in (real_data / "thermal/irimage").glob("*.jpg"):
        image, matrix = (only(one, one.read_bytes()).samples.temperature_c for one in (path, path.with_suffix(".csv")))
        if path.name.startswith("AFCI"):  # FLIR Tools enlarges this camera's images.
            assert image.mean() == pytest.approx(matrix.mean(), abs=0.2)
        else:
            assert np.abs(image - matrix)[matrix > -40].max() < 0.01
    data = (real_data / "thermal/irimage/test_image.jpg").read_bytes()
    assert only("P1.jpg", data).label.session == "2019-08-30"
    with pytest.raises(Refused, match="damaged"):
        only("P1.jpg", data[: data.index(b"FFF\0") + 2000])


@given(
    st.sampled_from([",.", ";,", "\t.", "\t,", ";."]),
    st.sampled_from(["", "Ward 3\n\n", FLIR_HEADER]),
    st.sampled_from([lambda n: [], lambda n: [str(n)], lambda n: ["" if n else "Frame 1"]]),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_a_matrix_is_read_however_it_is_written(marks, header, label, encoding):
    text = header.replace(",", marks[0]) + text_of(SCENE, *marks, label)
    np.testing.assert_allclose(only("a.csv", text.encode(encoding)).samples.temperature_c, SCENE)


def test_fahrenheit_is_converted_and_a_lost_pixel_filled():
    image = SCENE * 1.8 + 32
    image[5, 5] = np.nan
    values = only("a.csv", FLIR_HEADER.replace("°C", "°F") + text_of(image)).samples.temperature_c
    np.testing.assert_allclose(values, SCENE, atol=0.1)


def test_a_cut_off_matrix_is_refused():
    with pytest.raises(Refused, match="cut off"):
        only("a.csv", text_of(SCENE)[:-100])


def test_tables_of_pressures_still_go_to_mapping(real_data):
    random, time_s = np.random.default_rng(0), np.arange(120) / 50
    insole = np.sin(time_s)[:, None] + random.uniform(5, 40, 32)
    with zipfile.ZipFile(real_data / "plate/mun104/MUN104.csv.zip") as archive:
        plate = archive.read(next(name for name in archive.namelist() if name.endswith("L.csv")))
    for data in (plate, *(text_of(one).encode() for one in (insole, insole / 20, np.c_[time_s, insole]))):
        with pytest.raises(NeedsInput):
            read_file("a.csv", data)


@pytest.mark.parametrize(("name", "kind"), [("a.jpg", "JPEG"), ("a.png", "PNG"), ("CG001_M_L.png", "PNG")])
def test_a_photograph_is_refused(name, kind):
    with pytest.raises(Refused, match="only colours and no temperatures"):
        read_file(name, encoded(kind))


def test_a_huge_picture_is_refused_unread():
    with pytest.raises(Refused, match="larger than any thermogram"):
        read_file("CG001_M_L.png", encoded("PNG")[:16] + struct.pack(">II", 50_000, 50_000))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("P017_2025-01-06_L.csv", ("P017", "2025-01-06", "left")),
        ("20250106_P017.jpg", ("P017", "2025-01-06", None)),
        ("P017/2025-01-06/right.csv", ("P017", "2025-01-06", "right")),
        ("P017/FLIR0123.jpg", ("P017", "1", None)),
        ("P017_2_L.csv", ("P017", "2", "left")),
        ("copied 2025-01-06/DM003_F_R.csv", ("DM003", "1", "right")),
        ("DM003_F_R_2025-01-06.csv", ("DM003", "2025-01-06", "right")),
    ],
)
def test_names(path, expected):
    label = label_of(path)
    assert (label.participant, label.session, label.side) == expected

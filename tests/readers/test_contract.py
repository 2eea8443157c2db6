"""What every reader promises. A reader that is listed in `READERS` without a sample here fails."""

import gzip
import json
import re
from dataclasses import dataclass

import numpy as np
import pytest

from plantar_dash.model.errors import Refused
from plantar_dash.model.recording import (
    STEP_FEATURES,
    Angiosome,
    Signal,
    StepTable,
    SwayTrial,
    ThermalPicture,
    Thermogram,
)
from plantar_dash.pipeline.describing import describe
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers import READERS, open_source, read_file
from plantar_dash.study import recordings
from tests.builders import recording
from tests.readers import samples, standing
from tests.readers.test_flir import ROOM, flir_jpeg
from tests.readers.test_thermal import FLIR_HEADER, text_of
from tests.readers.test_vendors import HOMEMADE, ONE_OF_EACH

ANSWERS = {"mapping-any": json.dumps(HOMEMADE)}
DATABASE = "thermal/inaoe/Control Group/CG001_M"


@dataclass(frozen=True)
class Example:
    """`source` is a path among the real recordings, or the file's bytes. A sheet `holds` no samples.

    Only the thermogram database's files are known by their `name` as well as by their content.
    """

    reader: str
    source: str | bytes
    holds: type | None
    name: str = "upload.dat"
    is_text: bool = True


EXAMPLES = [
    *(
        Example(reader.removesuffix(" workbook"), path, StepTable if reader == "step table" else Signal)
        for reader, path in ONE_OF_EACH.items()
    ),
    Example("plain", recording().encode(), Signal),
    Example("c3d", "sway/vicon-pycgm/Sample_Static.c3d", SwayTrial, is_text=False),
    Example("trc", standing.trc().encode(), SwayTrial),
    Example("vicon", standing.vicon().encode(), SwayTrial),
    Example("force plate", standing.cop_table("time [s],COP ML [mm],COP AP [mm]").encode(), SwayTrial),
    Example("marker table", standing.marker_table().encode(), SwayTrial),
    Example("thermal image", flir_jpeg(ROOM), Thermogram, is_text=False),
    Example("thermal image", f"{DATABASE}/CG001_M_L.png", ThermalPicture, name="CG001_M_L.png", is_text=False),
    Example("thermogram database", f"{DATABASE}/CG001_M_L.csv", Thermogram, name="CG001_M_L.csv"),
    Example("thermogram database", f"{DATABASE}/Angiosoms/CG001_M_L_LCA.csv", Angiosome, name="CG001_M_L_LCA.csv"),
    Example("temperature matrix", (FLIR_HEADER.replace("0.94", "0.98") + text_of(ROOM)).encode(), Thermogram),
    Example("participant sheet", b"participant,group,age\nP1,patient,61\nP2,volunteer,58\n", None),
    Example("sheet of trials", b"file,participant,eyes\na1.c3d,P1,open\na2.c3d,P1,shut\n", None),
    Example("unsupported", b"file name: seat.fgt\nmat type: S2073\n", None),
]
READABLE = [example for example in EXAMPLES if example.reader != "unsupported"]


def each_of(examples):
    return pytest.mark.parametrize("example", examples, ids=lambda example: example.reader)


@pytest.fixture
def data(example, request):
    if isinstance(example.source, bytes):
        return example.source
    return samples.content(request.getfixturevalue("real_data") / example.source)


def read(example, data):
    return read_file(example.name, data, ANSWERS)[1]


def essence(contents):
    measured = [
        (one.label, one.unit, type(one.samples), one.samples.digest(), one.samples.row_axis().round(6).tolist())
        for one in contents.recordings
    ]
    return measured, contents.participants, contents.trials


def check_times(time_s):
    assert time_s[0] >= 0
    assert (np.diff(time_s) > 0).all()


def check_recording(one):
    layout = one.layout
    match one.samples:
        case Signal(time_s=time_s, values=values):
            check_times(time_s)
            assert values.shape == (len(time_s), layout.channels)
            assert one.unit in ("kPa", "N", None)
        case SwayTrial(time_s=time_s, positions_cm=positions_cm):
            check_times(time_s)
            assert positions_cm.shape in [(len(time_s), axes * len(layout.points)) for axes in (2, 3)]
            assert (one.unit, one.label.side) == ("cm", None)
        case StepTable(cop_points=cop_points):
            assert cop_points.shape[1:] == (len(STEP_FEATURES),)
            assert (cop_points >= 0).all()
            assert one.unit is None
        case Thermogram(temperature_c=temperature_c) | Angiosome(temperature_c=temperature_c):
            assert temperature_c.ndim == 2
            assert one.unit == "°C"
        case ThermalPicture(rgb=rgb):
            assert rgb.shape[2:] == (3,)
            assert 0 <= rgb.min() <= rgb.max() <= 255
        case other:
            pytest.fail(f"The contract says nothing about {type(other)}.")
    assert not np.isinf(one.samples.as_array().astype(np.float32)).any()
    assert one.label.participant
    assert one.label.side in ("left", "right", None)
    assert one.label.date is None or re.fullmatch(r"\d{4}-\d\d-\d\d", one.label.date)
    assert all(sensor < layout.channels for region in layout.regions for sensor in region.sensors)


@pytest.mark.parametrize("reader", READERS)
def test_every_reader_has_a_sample(reader):
    assert reader in {example.reader for example in EXAMPLES}


@each_of(EXAMPLES)
def test_a_file_is_recognised_first_by_its_own_reader(example, data):
    source = open_source(example.name, data)
    assert next(name for name, reader in READERS.items() if reader.recognises(source)) == example.reader


@each_of([example for example in EXAMPLES if example not in READABLE])
def test_what_cannot_be_read_is_refused_with_a_remedy(example, data):
    with pytest.raises(Refused, match="Export"):
        read(example, data)


@each_of(READABLE)
def test_what_is_read_has_its_type_shape_and_unit(example, data):
    contents = read(example, data)
    if example.holds:
        assert {type(one.samples) for one in contents.recordings} == {example.holds}
    else:
        assert contents.participants
        assert not contents.recordings
    for one in contents.recordings:
        check_recording(one)
    # The feet of a file share its clock, so only the first need start at 0.
    assert min((one.samples.row_axis()[0] for one in contents.recordings), default=0) == 0
    assert essence(read(example, gzip.compress(data, 1))) == essence(contents)


@each_of([example for example in READABLE if example.is_text])
def test_encodings_and_line_ends_change_nothing(example, data):
    text = open_source("", data).flat_text
    expected = essence(read(example, data))
    assert essence(read(example, text.encode("utf-16"))) == expected
    assert essence(read(example, text.replace("\n", "\r\n").encode("cp1252"))) == expected
    assert essence(read(example, (text + "\n\n").encode("utf-8-sig"))) == expected


@each_of([example for example in READABLE if example.holds])
def test_samples_come_back_from_a_study_as_they_were_read(example, data, study, tmp_path):
    file = tmp_path / example.name
    file.write_bytes(data)
    import_files(study, [(example.name, file)], ANSWERS)
    feet = [foot for whole in read(example, data).recordings for _, foot in describe(whole, "")]
    as_read = {foot.samples.digest(): foot.samples for foot in feet}
    entries = recordings.entries(study, None)
    assert {entry.digest for entry in entries} == as_read.keys()
    for entry in entries:
        stored = recordings.samples_of(study, entry.id)
        assert (type(stored), stored.kind) == (example.holds, entry.kind)
        np.testing.assert_allclose(stored.as_array(), as_read[entry.digest].as_array(), rtol=1e-6)
        np.testing.assert_array_equal(stored.row_axis(), as_read[entry.digest].row_axis())
        if example.holds is not Signal:
            with pytest.raises(Refused, match="not a pressure recording"):
                recordings.signal(study, entry.id)


def damaged_copies(data, rounds=60):
    random = np.random.default_rng(0)
    for number in range(rounds):
        # Headers are a sliver of the file but hold most of what can go wrong.
        reach = (600, 2500, len(data))[number % 3]
        at = int(random.integers(min(len(data), reach)))
        junk = [b"", b"\n", b"0", b"-", b",", b"\t", b'"', b"1e999", b"\xff\x00", random.bytes(3)][random.integers(10)]
        if number % 7 == 0:
            yield data[:at]
        else:
            dropped = int(random.choice([0, 1, 1, 9, 300]))
            yield data[:at] + junk + data[at + dropped :]


@each_of(READABLE)
def test_seeded_damage_gives_a_clean_refusal_or_valid_recordings(example, data):
    if example.reader == "footscan" and len(data) > 10**7:
        data = data[: data.index(b"Frame 30 ")]
    refusals = 0
    for damaged in damaged_copies(data):
        try:
            feet = [foot for whole in read(example, damaged).recordings for _, foot in describe(whole, "")]
        except Refused:
            refusals += 1
            continue
        for foot in feet:
            check_recording(foot)
    assert refusals

import csv
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.pipeline.describing import describe
from plantar_dash.readers import read_file
from tests.readers.standing import NAMES, TIME_S, body_mm, cop_table, marker_table, trc, vicon


def only(text, answers=None, **options):
    (trial,) = read_file("P017_2.csv", text if isinstance(text, bytes) else text.encode(), answers, **options)[
        1
    ].recordings
    return trial


def question_of(text, answers=None):
    with pytest.raises(NeedsInput) as doubt:
        only(text, answers)
    return doubt.value.question


@pytest.fixture(scope="module")
def real(real_data):
    return lambda name: (real_data / "sway" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "point", "mean_mm", "frames", "missing"),
    [
        *((f"c3d-org/Eb015{p}{s}.c3d", "RFT1", (253.5604, 1071.9221, 42.5711), 450, 226) for p in "pvs" for s in "ir"),
        ("c3d-org/standing.C3D", "r mall", (206.1058, 67.1906, 318.8911), 200, 1232),
        ("vicon-pycgm/Sample_Static.c3d", "LFHD", (173.6772, 325.4408, 1728.4789), 275, 0),
        ("vicon-pycgm/Sample_Static.csv", "LFHD", (173.6772, 325.4408, 1728.4789), 275, 0),
        ("vicon-pycgm/59993_Frame_Static.c3d", "CentreOfMass", (24.4542, 30.2406, 900.0389), 371, 0),
        ("bmc-trc/static_run.trc", "RACR", (694.8298, 1392.0280, 1384.9620), 1500, 0),
        ("pds/PDS13static.txt", "R.Shoulder", (-385.578, 1438.077, -1031.755), 300, 0),
        ("pds/postureData.txt", "COG", (219.548, 950.097, -1.637), 6000, 0),
        ("bds/BDS00001.txt", "centre of pressure", (-80.350, 9.702), 6000, 0),
        ("vicon-pyomeca/markers.csv", "ASISr", None, 580, 305),
        ("motive-forceplate/test.csv", "centre of pressure", None, 15605, 7),
    ],
)
def test_inspect_gives_the_known_means(command, real_data, name, point, mean_mm, frames, missing):
    status, found = command("inspect", real_data / "sway" / name)
    (trial,) = found["recordings"]
    assert (status, trial["kind"], trial["side"], trial["unit"], trial["samples"]) == (0, "sway", None, "cm", frames)
    assert sum(one["missing"] for one in trial["points"]) == missing
    mean_cm = next(one["mean"] for one in trial["points"] if one["name"] == point)
    assert mean_mm is None or np.multiply(mean_cm, 10) == pytest.approx(mean_mm, abs=6e-4)
    assert "SUBJECT" not in str(found)


def test_six_encodings_read_alike_and_the_walk_is_refused(real):
    first, *others = (only(real(f"c3d-org/Eb015{p}{s}.c3d"), as_filed=True) for p in "pvs" for s in "ir")
    for other in others:
        np.testing.assert_allclose(other.samples.positions_cm, first.samples.positions_cm, atol=0.01)
    with pytest.raises(Refused, match="not quiet standing"):
        only(real("c3d-org/Eb015pi.c3d"))


@pytest.mark.parametrize(
    "name",
    ["vicon-pycgm/59993_Frame_Static.c3d", "bmc-trc/static_run.trc", "pds/PDS13static.txt", "c3d-org/standing.C3D"],
)
def test_real_bodies_show_their_own_axes(real, name):
    trial = only(real(name))
    place = dict(zip(trial.layout.points, np.nanmean(trial.samples.positions_cm, axis=0).reshape(-1, 3), strict=True))
    across, foot = place["right ankle"] - place["left ankle"], place["right toe"] - place["right ankle"]
    assert across[0] > 0.97 * np.linalg.norm(across)
    assert foot[1] > 5
    assert place["left hip"][2] - place["left ankle"][2] > 70


@given(st.floats(0, 6.28), st.permutations(range(3)), st.sampled_from([1, -1]), st.sampled_from([1, 0.1, 0.001]))
def test_turning_mirroring_or_rescaling_the_laboratory_changes_nothing(angle, order, sign, scale):
    turn = np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0], [0, 0, 1]])
    moved = (body_mm() @ turn)[..., order] * sign * scale
    np.testing.assert_allclose(
        only(marker_table(moved)).samples.positions_cm, only(marker_table()).samples.positions_cm, atol=1e-4
    )


@pytest.mark.parametrize("heading", ["{}_{}", "{} {} [mm]", "Smith:{}.{}", "Smith_J_{}_{}", "{1}_{0}", "{}{} (mm)"])
def test_spellings_of_headings(heading):
    trial = only(marker_table(heading=heading))
    assert (trial.layout.device, trial.label.participant, trial.label.session) == ("10 markers", "P017", "2")
    assert "Smith" not in str(only(marker_table(heading=heading), as_filed=True).layout)
    with pytest.raises(Refused, match="Line 2, column “LSHO X”"):
        only(marker_table(heading=heading).replace("\n0,200,", "\n0,lost,"))


def test_trc_and_vicon_equal_the_plain_table_even_below_a_long_section():
    devices = "Devices\n1000\n,,Plate\nFrame,Sub Frame,Fx\n" + "1,0,5.5\n" * 99 + "\n"
    for text in (trc(), vicon(), devices + vicon() + "\n" + devices):
        np.testing.assert_allclose(only(text).samples.positions_cm, only(marker_table()).samples.positions_cm)
        np.testing.assert_allclose(only(text).samples.time_s, TIME_S)


def test_the_hip_lies_a_third_of_the_way_from_trochanter_to_spine():
    body = body_mm()
    body = np.concatenate([body, body[:, 2:4] + (0, 90, 60)], axis=1)
    names = [*(name.replace("HIP", "GTR") for name in NAMES), "LASIS", "RASIS"]
    shift = only(marker_table(body, names)).samples.positions_cm - only(marker_table()).samples.positions_cm
    assert shift[0, 6:12] == pytest.approx([0, 3, 2] * 2, abs=1e-5)


def test_placeholders_are_missing_and_a_treadmill_is_refused():
    body = body_mm()
    body[5:8, 0] = 0
    assert np.isnan(only(marker_table(body)).samples.positions_cm).sum() == 9
    body[:, 6:, 1] += 200 * np.sin(6 * TIME_S)[:, None]
    with pytest.raises(Refused, match="not quiet standing"):
        only(marker_table(body))


def test_unknown_markers_are_asked_for_once():
    text = marker_table(names=[f"M{n}" for n in range(10)])
    key = question_of(text).key
    trial = only(text, {key: "left-hip:M2,left-ankle:M6,Right ankle:m7"})
    assert trial.layout.device == "3 markers (left hip and ankles)"
    for answer in ("left-hip:M77", "nose:M1", "left-hip:M2,right-hip:M2", "left-ankle:M6"):
        with pytest.raises(Refused):
            only(text, {key: answer})


def test_a_plate_is_asked_only_what_it_does_not_state():
    stated = only(cop_table("time [s],COP ML [mm],COP AP [mm]")).samples.positions_cm
    np.testing.assert_allclose(only(cop_table("t,CoPx_ML (cm),CoPy_AP (cm)")).samples.positions_cm, stated * 10)
    text, answers = cop_table("frame,cop_x,cop_y", np.arange(len(TIME_S))), {}
    for answer in ("50", "mm", "y-forward"):
        answers[question_of(text, answers).key] = answer
    np.testing.assert_allclose(only(text, answers).samples.positions_cm, stated)
    np.testing.assert_allclose(only(text, answers).samples.time_s, TIME_S)


def test_moments_and_force_give_the_centre_of_pressure(real):
    whole = real("bds/BDS00001.txt").decode()
    loads = "".join("\t".join(line.split("\t")[:7]) + "\n" for line in whole.splitlines())
    values = only(loads, {question_of(loads).key: "x-forward"}).samples.positions_cm
    np.testing.assert_allclose(values, only(whole).samples.positions_cm, atol=1e-5)
    assert values.mean(axis=0) == pytest.approx([0.9702, -8.0350], abs=1e-4)


def test_motive_drops_its_dropouts_and_asks_for_the_axis(real):
    data = real("motive-forceplate/test.csv")
    values = only(data, {question_of(data).key: "x-forward"}).samples.positions_cm
    assert np.flatnonzero(np.isnan(values[:, 0])).tolist() == [1, 2, *range(15600, 15605)]
    assert values[0] == pytest.approx([-6.4344, 2.0956])


@pytest.mark.parametrize(
    "header",
    [
        "time,s1,s2,s3,cop_x,cop_y",
        "time,p1,p2,acc_x,acc_y,acc_z,gyro_x,gyro_y,gyro_z",
        "time,p1,p2,p3,p4,heel_x,heel_y,heel_z",
        "time,left cop x,left cop y,right cop x,right cop y",
    ],
)
def test_insoles_still_go_to_the_mapping(header):
    rows = np.column_stack([TIME_S, np.random.default_rng(0).uniform(50, 300, (len(TIME_S), header.count(",")))])
    csv.writer(text := io.StringIO()).writerows([header.split(","), *rows.round(2).tolist()])
    assert question_of(text.getvalue()).key.startswith("mapping-")


@pytest.mark.parametrize("kind", ["c3d", "table", "trc", "vicon", "plate", "sheet"])
def test_damage_is_refused_or_read_but_never_a_fault(real, kind, rounds=60):
    texts = {
        "table": marker_table(),
        "trc": trc(),
        "vicon": vicon(),
        "plate": cop_table("time [s],COP ML [mm],COP AP [mm]"),
        "sheet": "file,participant,eyes,date,days after onset\na1.c3d,P1,open,2024-01-31,3\na2.c3d,P1,shut,,9\n",
    }
    whole, random = texts[kind].encode() if kind in texts else real("c3d-org/standing.C3D"), np.random.default_rng(0)
    for _ in range(rounds):
        data, at = bytearray(whole), int(len(whole) * random.random() ** 4)
        junk = random.bytes(2) if kind == "c3d" else bytes(random.choice(list(b'09,\t\n-.e"x '), 2).tolist())
        data[at : at + random.choice([0, 2, 2, 2, 40, len(data)])] = junk
        with suppress(Refused):
            for trial in read_file("a.csv", bytes(data))[1].recordings:
                assert describe(trial, "a.csv")
                assert not np.isinf(trial.samples.positions_cm).any()


@pytest.mark.parametrize(("export", "mark", "axes_row"), [(trc, "\t", 4), (vicon, ",", 3)])
def test_an_export_with_fewer_columns_than_names_says_so(export, mark, axes_row):
    def without(cells, rows, ending=""):
        lines = export().splitlines()
        lines[rows] = [line and line.rsplit(mark, cells)[0] + ending for line in lines[rows]]
        return "\n".join(lines).encode()

    notes = read_file("P1.csv", without(3, slice(20, 22)))[1].notes
    assert "missing in 2 rows, first on line 21" in notes[-1]
    for cells in (1, 3):
        with pytest.raises(Refused, match="names 10 markers, but has X, Y and Z for only 9"):
            only(without(cells, slice(axes_row, None)))
    with pytest.raises(Refused, match="X but none for Z"):
        only(without(1, slice(axes_row + 2, None), ending=mark))


def test_an_export_whose_first_marker_lacks_an_axis_is_refused():
    rows = [line.split(",") for line in vicon().splitlines()]
    with pytest.raises(Refused, match="only some of X, Y and Z"):
        only("\n".join(",".join(row[:2] + row[3:]) for row in rows))

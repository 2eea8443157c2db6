"""Text as other programs save it: spaces for tabs, other separators, line ends and encodings."""

import io
import re
import struct

import c3d
import numpy as np
import pytest

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.readers import read_file
from plantar_dash.readers.table import TextGrid
from tests.builders import recording
from tests.readers.standing import NAMES, TIME_S, body_mm, cop_table, marker_table, trc, vicon
from tests.readers.test_contract import essence
from tests.readers.test_mapped import ROWS, kind_of
from tests.readers.test_plain import text_of
from tests.readers.test_sway import only, question_of

TABBED = {
    "plain": recording().replace(",", "\t"),
    "trc": trc(),
    "vicon": vicon().replace(",", "\t"),
    "marker table": marker_table().replace(",", "\t"),
    "force plate": cop_table("time [s],COP_ML [mm],COP_AP [mm]").replace(",", "\t"),
    "sheet": "participant\tgroup\tweight (kg)\nP1\tpatient\t61.5\nP2\tvolunteer\t58\n",
}


def with_decimal_commas(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text)


SAVED = {
    "one space": lambda text: text.replace("\t", " "),
    "four spaces": lambda text: text.replace("\t", "    "),
    "spaces and decimal commas": lambda text: with_decimal_commas(text).replace("\t", " "),
    "spaces and old line ends": lambda text: text.replace("\t", "  ").replace("\n", " \r"),
    "semicolons": lambda text: with_decimal_commas(text).replace("\t", ";").replace("\n", "\r\n"),
    "commas and spaces": lambda text: text.replace("\t", ", "),
}


def essence_of(text):
    return essence(read_file("P1_1_L.txt", text.encode())[1])


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("kind", TABBED)
def test_other_separators_change_nothing(kind, way):
    assert essence_of(SAVED[way](TABBED[kind])) == essence_of(TABBED[kind])


def test_wide_gaps_keep_headings_of_several_words():
    rows = [["Time in ms", "Left heel", "Left toe"], *ROWS]
    assert kind_of(text_of(rows, "   ")) == kind_of(text_of(rows))


@pytest.mark.parametrize(("headings", "gap"), [("stamp", " "), ("date\tclock", "\t")])
def test_the_header_shows_whether_date_and_time_are_one_cell(headings, gap):
    text = f"{headings}\theel\ttoe\n" + "".join(f"2024-01-31{gap}09:15:{n:02}\t{n}\t7\n" for n in range(9))
    assert TextGrid(text.replace("\t", " ")).head == TextGrid(text).head


def test_an_empty_cell_between_spaces_shifts_no_marker():
    lines = trc().split("\n")
    cells = lines[20].split("\t")
    lines[20] = "\t".join([*cells[:2], "", "", "", *cells[5:]])
    text = "\n".join(lines)
    assert np.isnan(only(text).samples.positions_cm).sum() == 3
    with pytest.raises(Refused, match=r"Line 21 .* Between spaces"):
        only(text.replace("\t", " "))


def test_names_without_gaps_keep_their_markers_or_are_asked_about():
    unspaced = trc().replace("\t\t\t", "\t")
    assert essence_of(unspaced) == essence_of(trc())
    assert question_of(unspaced.replace("\tLHIP", "")).key.startswith("markers-")


def test_opensim_names_give_ten_sites_and_unknown_names_are_not_passed_over_in_silence():
    joints = ("Acromium", "ASIS", "Knee.Lat", "Ankle.Lat", "Toe.Tip")
    names = [f"{side}.{joint}" for joint in joints for side in "LR"]
    assert essence_of(marker_table(names=names)) == essence_of(marker_table())
    body = np.concatenate([body_mm(), body_mm()[:, :4] + 5], axis=1)
    text = marker_table(body, ["A", "B", *NAMES[2:], "C", "D", "E", "F"])
    assert "known for them: left shoulder and right shoulder." in read_file("a.csv", text.encode())[1].notes[0]


@pytest.mark.filterwarnings("ignore:No analog data")
@pytest.mark.parametrize("padding", [0, 512])
def test_c3d_frames_may_count_from_0(padding):
    writer = c3d.Writer(point_rate=50)
    writer.set_point_labels(NAMES)
    writer.add_frames([(np.pad(points, ((0, 0), (0, 2))).astype("f4"), np.zeros((0, 0))) for points in body_mm()])
    writer.write(written := io.BytesIO())
    # Only the header and POINT:FRAMES then say how many frames there are.
    data = written.getvalue().replace(b"ACTUAL_", b"UNUSED_")
    end = (struct.unpack_from("<H", data, 16)[0] - 1) * 512 + 100 * len(NAMES) * 16
    from_0 = data[:6] + struct.pack("<HH", 0, 99) + data[10:end]
    assert only(from_0 + bytes(padding)).samples.digest() == only(data).samples.digest()
    with pytest.raises(Refused, match="99 of its 100 frames"):
        only(from_0[:-16])


def test_a_plate_s_details_stand_below_their_keys():
    details = '"type","name","time_units","frequency","count","units"\n"signal_2d","COP","s",30,100,"mm"\n\n'
    text = details + cop_table('"time","x","y"', (np.arange(100) / 30).round(3))
    with pytest.raises(NeedsInput, match="front to back") as doubt:
        only(text)
    trial = only(text, {doubt.value.question.key: "y-forward"}).samples
    np.testing.assert_allclose(trial.time_s, np.arange(len(TIME_S)) / 30)
    np.testing.assert_allclose(trial.positions_cm, (body_mm()[:, 0, :2] - 180) / 10)
    with pytest.raises(Refused, match="100 of the 300 samples"):
        only(text.replace("30,100", "30,300"))

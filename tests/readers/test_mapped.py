import json

import numpy as np
import pytest

from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.readers import read_file
from tests.builders import text_of, values
from tests.readers.test_plain import workbook
from tests.readers.test_vendors import HOMEMADE

VALUES = values()[:, :2]
ROWS = [[n * 100, *row] for n, row in enumerate(VALUES.tolist())]
HEADER = ["ms", "back", "front"]
MAPPING = HOMEMADE | {"unit": "N/cm2", "time_unit": "ms"}


def read(content, mapping=MAPPING):
    data = content.encode() if isinstance(content, str) else content
    return read_file("P1_1_L.csv", data, {"mapping-any": json.dumps(mapping)})[1].recordings


def kind_of(content):
    with pytest.raises(NeedsInput) as doubt:
        read_file("own.csv", content.encode() if isinstance(content, str) else content)
    return doubt.value.question.key


WITH_HEADER = {
    "clean": text_of([HEADER, *ROWS]),
    "german": text_of([["Sohle 2, Größe 42"], ["Participant", "P1"], [], ["MS", "Back", "Front"], *ROWS], ";")
    .replace(".", ",")
    .encode("cp1252"),
    "units row": text_of([HEADER, ["ms", "kPa", "kPa"], *ROWS], "\t"),
    "workbook": workbook(Notes=[["Ward 3"]], Data=[HEADER, *ROWS]),
}
WITHOUT_HEADER = {"clean": text_of(ROWS), "spaces": text_of(ROWS, "   "), "title": "Export\n\n" + text_of(ROWS, ";")}


@pytest.mark.parametrize("tables", [WITH_HEADER, WITHOUT_HEADER])
def test_tables_of_one_kind_share_a_question_and_read_alike(tables):
    assert len({kind_of(content) for content in tables.values()}) == 1
    for content in tables.values():
        (foot,) = read(content)
        assert (foot.unit, foot.layout.region_names) == ("kPa", ["MTB-3", "Calcaneus"])
        assert foot.signal.values == pytest.approx(10 * VALUES)
        assert foot.signal.time_s == pytest.approx(np.arange(30) / 10)


def test_other_headings_are_another_kind():
    assert kind_of(text_of([HEADER, *ROWS])) != kind_of(text_of([HEADER[::-1], *ROWS]))


def test_a_rate_stands_in_for_time_and_a_column_may_give_the_side():
    rows = [["LR"[n % 2], *row[1:]] for n, row in enumerate(ROWS)]
    left, right = read(text_of(rows), MAPPING | {"columns": {"side": 1}, "rate_hz": 50})
    assert (left.label.side, right.label.side, right.signal.time_s[1]) == ("left", "right", 0.02)
    assert right.signal.values == pytest.approx(10 * VALUES[1::2])


def test_both_feet_may_stand_side_by_side():
    sensors = [
        s | {"side": side, "column": s["column"] + 2 * n}
        for n, side in enumerate(("left", "right"))
        for s in MAPPING["sensors"]
    ]
    left, right = read(text_of([[*row, 2 * row[1], 2 * row[2]] for row in ROWS]), MAPPING | {"sensors": sensors})
    assert (right.label.side, right.signal.values) == ("right", pytest.approx(2 * left.signal.values))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"columns": {}}, "sampling rate"),
        ({"unit": "stone"}, "unit"),
        ({"columns": {"time": 9}}, "beyond the 3"),
        ({"sensors": MAPPING["sensors"][:1]}, "two regions"),
        ({"sensors": "all"}, "cannot be read"),
    ],
)
def test_a_mapping_that_cannot_work_says_why(change, message):
    with pytest.raises(Refused, match=message):
        read(text_of(ROWS), MAPPING | change)


def test_a_mapping_given_once_applies_to_later_imports(real_data, tmp_path, command):
    folder, study = real_data / "insole" / "homemade", tmp_path / "study"
    (mapping := tmp_path / "mapping.json").write_text(json.dumps(HOMEMADE))
    assert [f["status"] for f in command("import", folder / "P01", "--study", study)[1]["files"]] == [
        "needs-input"
    ] * 2 + ["refused"]
    command("import", folder / "P01", "--study", study, "--mapping", mapping)
    assert command("import", folder / "P02", folder / "P03", "--study", study)[0] == 0
    facts = {
        "P01/0": (304, 240, 34936, 101457),
        "P01/1": (152, 209, 8143, 20746),
        "P02/0": (304, 206, 33971, 91743),
        "P02/1": (189, 130, 14145, 30147),
        "P03/0": (303, 479, 133476, 175386),
        "P03/1": (172, 750, 111641, 128153),
        "P04/0": (271, 283, 27441, 70155),
        "P04/1": (142, 155, 10372, 22074),
    }
    for name, wanted in facts.items():
        (found,) = command("inspect", folder / f"{name}.csv", "--study", study)[1]["recordings"]
        assert tuple(found[key] for key in ("samples", "max", "first_sensor_total", "total")) == wanted
        assert (found["participant"], found["side"], found["unit"]) == (name[:3], None, None)

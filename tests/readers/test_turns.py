import numpy as np
import pytest

from tests.builders import text_of, values
from tests.readers.test_mapped import read

LEFT, RIGHT = values(0)[:, :2], values(1)[:, :2]
HEADER = ["t", "l0", "l1", "r0", "r1"]
SENSORS = [
    {"column": column, "across": 0.5, "along": along, "side": side}
    for column, along, side in [(2, 0.1, "left"), (3, 0.7, "left"), (4, 0.1, "right"), (5, 0.7, "right")]
]
MAPPING = {"device": "logger", "unit": "kPa", "time_unit": "ms", "columns": {"time": 1}, "sensors": SENSORS}


def taking_turns(right_later_ms=9):
    rows = []
    for n, (left, right) in enumerate(zip(LEFT.tolist(), RIGHT.tolist(), strict=True)):
        rows += [[20 * n, *left, "", ""], [20 * n + right_later_ms, "", "", *right]]
    return rows


def assert_whole(feet):
    assert [foot.label.side for foot in feet] == ["left", "right"]
    for foot, expected in zip(feet, (LEFT, RIGHT), strict=True):
        assert foot.signal.values == pytest.approx(expected)
        assert foot.signal.time_s == pytest.approx(np.arange(30) / 50)


@pytest.mark.parametrize("right_later_ms", [0, 9, 5000])
def test_each_foot_has_only_its_own_rows(right_later_ms):
    assert_whole(read(text_of([HEADER, *taking_turns(right_later_ms)]), MAPPING))


def test_a_stated_rate_is_each_foot_s():
    assert_whole(read(text_of([HEADER, *taking_turns()]), MAPPING | {"columns": {}, "rate_hz": 50}))


def test_rows_that_also_name_their_foot():
    rows = [[*row, "LR"[n % 2]] for n, row in enumerate(taking_turns())]
    assert_whole(read(text_of([[*HEADER, "foot"], *rows]), MAPPING | {"columns": {"time": 1, "side": 6}}))


def lost_rows(rows):
    feet = read(text_of([HEADER, *rows]), MAPPING)
    return [np.flatnonzero(np.isnan(foot.signal.values).all(axis=1)).tolist() for foot in feet]


def test_an_empty_row_is_a_loss_of_the_foot_whose_turn_it_was():
    rows = taking_turns()
    for lost in (10, 11, 41):
        rows[lost][1:] = [""] * 4
    assert lost_rows(rows) == [[5], [5, 20]]


def test_feet_that_share_their_rows_keep_their_losses():
    rows = [[20 * n, *row] for n, row in enumerate(np.hstack([LEFT, RIGHT]).tolist())]
    for row in rows[5:25]:
        row[3:] = ["", ""]
    assert lost_rows(rows) == [[], list(range(5, 25))]

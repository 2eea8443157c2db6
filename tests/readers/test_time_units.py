"""A clock of bare numbers is in seconds, unless a logger's milliseconds fit it as well."""

import json

import numpy as np
import pytest

from plantar_dash.model.errors import NeedsInput
from plantar_dash.model.layouts import STANDARD
from plantar_dash.readers import read_file
from tests.builders import text_of
from tests.readers.test_vendors import HOMEMADE

HEADINGS = {"plain": STANDARD.region_names, "mapped": ["back", "front"]}


def duration_s(kind, step, rows, *, walking=False, heading="time", answers=None):
    stamps = np.arange(rows) * step
    loads = np.random.default_rng(0).normal(100, 2, (rows, len(HEADINGS[kind])))
    loads += walking * 200 * np.sin(2 * np.pi * stamps / 1100).clip(min=0)[:, np.newaxis]
    text = text_of([[heading, *HEADINGS[kind]], *np.column_stack([stamps, loads]).round(2).tolist()])
    _, contents = read_file("P1_1_L.csv", text.encode(), {"mapping-any": json.dumps(HOMEMADE)} | (answers or {}))
    return contents.recordings[0].signal.time_s[-1]


@pytest.mark.parametrize("kind", HEADINGS)
@pytest.mark.parametrize(("step", "rows", "walking"), [(1, 3001, True), (1, 8001, False), (20, 201, False)])
def test_milliseconds_are_not_taken_for_seconds_without_asking(kind, step, rows, walking):
    with pytest.raises(NeedsInput, match="seconds or milliseconds") as doubt:
        duration_s(kind, step, rows, walking=walking)
    key = doubt.value.question.key
    for unit, seconds in (("s", 1), ("ms", 0.001)):
        found_s = duration_s(kind, step, rows, walking=walking, answers={key: unit})
        assert found_s == pytest.approx(step * (rows - 1) * seconds)
    assert duration_s(kind, step, 41, answers={key: "ms"}) == pytest.approx(step * 0.04)


@pytest.mark.parametrize("kind", HEADINGS)
def test_a_usual_clock_or_a_stated_unit_needs_no_question(kind):
    assert duration_s(kind, 1, 5701) == 5700
    assert duration_s(kind, 0.02, 101) == 2
    assert duration_s(kind, 20, 101, heading="time [s]") == 2000
    assert duration_s(kind, 20, 101, heading="time [ms]") == 2

"""Under arbitrary headings, neither a recording nor a sheet is stored as the other without a question."""

import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD
from plantar_dash.readers import read_file
from tests.builders import text_of
from tests.readers.test_vendors import HOMEMADE

KNOWN = [
    "ID",
    "subject",
    "record_id",
    "Teilnehmer",
    "time",
    "ms",
    "age",
    "weight",
    "group",
    "fsr1",
    "Poids",
    "ulcer_history",
]
WORDS = st.sampled_from(KNOWN) | st.text("bdfgkpzäя", min_size=2, max_size=8)
HEADINGS = st.lists(WORDS, min_size=4, max_size=4, unique=True) | st.none()
SEEDS = st.integers(0, 2**32 - 1)
ROWS = st.integers(3, 14) | st.integers(15, 300)
ANY_MAPPING = {"mapping-any": json.dumps(HOMEMADE | {"columns": {}, "rate_hz": 50})}


def recording(seed, rows):
    """Loads that would pass for ages and weights, beside a clock and a column that would pass for IDs."""
    random = np.random.default_rng(seed)
    number = np.arange(rows)
    # One person, a counter of samples as a number or a code, or several people in turn.
    label = random.choice(["K03", "7", "counter", "frames", "people"])
    within = number % max(3, rows // 4) if label == "people" else number
    time_s = within / random.choice([5, 20, 50, 100])
    swing = random.choice([0, 25])  # Standing is noise alone.
    loads = 60 + swing * np.sin(2 * np.pi * time_s[:, None] + [0, 1]) + random.normal(0, 1, (rows, 2))
    clock = (time_s * random.choice([1, 1000])).round(2)
    if label in ("K03", "7", "counter"):
        clock += random.choice([0, 5120])
    labels = {
        "counter": number + 1,
        "frames": [f"f{n}" for n in number],
        "people": [f"P{n}" for n in np.cumsum(within == 0)],
    }.get(label, [label] * rows)
    return [[labels[n], clock[n], *loads[n].round(random.choice([0, 1]))] for n in number]


def sheet(seed, people, columns):
    """IDs that count, leap or are codes, in any order or sorted by a detail, with one row each or two."""
    random = np.random.default_rng(seed)
    gaps = random.choice([[1, 1], [1, 3], [10, 10]])
    numbers = random.choice([0, 100]) + np.cumsum(random.choice(gaps, people))
    if random.random() < 0.3:
        random.shuffle(numbers)
    spelt = random.choice(["P{:02}", "{}", "{}.0"])
    details = random.normal(65, 9, (people, columns)).round(random.choice([0, 1]))
    if random.random() < 0.3:
        details[:, -1].sort()
    rows = [[spelt.format(number), *row] for number, row in zip(numbers, details.tolist(), strict=True)]
    return [row for row in rows for _ in range(1 + seed % 2)]


def stored(name, headings, rows):
    try:
        return read_file(name, text_of([headings, *rows] if headings else rows).encode(), ANY_MAPPING)[1]
    except Refused:
        return None


@settings(max_examples=150, deadline=None, derandomize=True)
@given(HEADINGS, SEEDS, ROWS, st.sampled_from(["K03_1_L.csv", "export.csv"]))
def test_no_recording_is_stored_as_people(headings, seed, rows, name):
    contents = stored(name, headings, recording(seed, rows))
    assert contents is None or not contents.participants


@settings(max_examples=150, deadline=None, derandomize=True)
@given(HEADINGS, SEEDS, ROWS, st.sampled_from(["participants.csv", "cohort 2.csv"]), st.booleans())
def test_no_sheet_is_stored_as_a_recording(headings, seed, people, name, has_regions):
    if headings and has_regions:
        headings = [headings[0], "time", *STANDARD.region_names]
    contents = stored(name, headings, sheet(seed, people, len(headings or "four") - 1))
    assert contents is None or not contents.recordings

"""Moving and swapping recordings between people, and the dates and limits that a correction refuses."""

from datetime import date, timedelta

import pytest

from plantar_dash.model.bouts import Bout
from plantar_dash.model.clinic import Event
from plantar_dash.model.errors import Refused
from plantar_dash.pipeline import correcting, erasure
from plantar_dash.pipeline.swapping import Swap, swap_people
from plantar_dash.pipeline.walks import WalkDetails, add_walk
from plantar_dash.study import corrections, events, fittings, participants, recordings
from tests.builders import recording, rows_of, values
from tests.pipeline.test_correcting import undo_latest
from tests.readers.standing import marker_table
from tests.readers.test_plain import workbook


def two_feet(seed):
    return workbook(Left=rows_of(values(seed)), Right=rows_of(values(seed + 1)))


def filed(study):
    """In the order of import."""
    entries = sorted(recordings.entries(study), key=lambda entry: entry.id)
    return [f"{entry.label.participant}/{entry.label.session}" for entry in entries]


@pytest.fixture
def pair(study, add):
    add({"P1_1.xlsx": two_feet(1), "P1_2.xlsx": two_feet(3), "P2_1.xlsx": two_feet(5)})
    add({"sheet.csv": "participant,age\nP1,40\nP2,70\n"})
    return study


def test_both_feet_of_a_file_move_together(pair):
    before = recordings.entries(pair)
    moved = {"participant": "P3", "session": "4", "trial": "b", "date": "2020-02-29", "footwear": "sandals"}
    for name, value in moved.items():
        correcting.correct_recording(pair, 2, {name: value})
        assert [entry.id for entry in recordings.entries(pair) if getattr(entry.label, name) == value] == [1, 2]
    correcting.correct_recording(pair, 2, {"excluded": "slipped"})
    assert recordings.entry(pair, 1).marks.excluded is None
    for _ in corrections.log(pair):
        undo_latest(pair)
    assert recordings.entries(pair) == before


def test_markers_move_with_the_pressures_that_were_recorded_beside_them(study, add):
    pressures = recording(samples=100).splitlines()
    lines = zip(marker_table().splitlines(), pressures, strict=True)
    add({"P1_1_L_both.csv": "".join(f"{markers},{own.partition(',')[2]}\n" for markers, own in lines)})
    correcting.correct_recording(study, 1, {"participant": "P2"})
    moved = {(entry.kind, entry.label.participant) for entry in recordings.entries(study, None)}
    assert moved == {("sway", "P2"), ("pressure", "P2")}


@pytest.mark.parametrize(
    ("swap", "expected"),
    [
        (Swap(1, "P2", "1"), ["P2/1", "P1/2", "P1/1"]),
        (Swap(3, "p2", "1"), ["P1/1", "P2/1", "P1/2"]),
        (Swap(1, "P2"), ["P2/1", "P2/2", "P1/1"]),
    ],
)
def test_two_people_are_swapped_and_the_swap_undone(pair, swap, expected):
    before = recordings.entries(pair)
    events.add(pair, Event(0, "p1", "review", "2024-01-01"))
    seen = correcting.version_of(recordings.entry(pair, swap.entry_id))
    swap_people(pair, swap, seen=seen)
    assert filed(pair)[::2] == filed(pair)[1::2] == expected
    assert (participants.everyone(pair)["p1"].age_years, list(events.by_participant(pair))) == (40, ["p1"])
    with pytest.raises(Refused, match="Somebody has changed"):  # A second click must not swap them back.
        swap_people(pair, swap, seen=seen)
    undo_latest(pair)
    assert (recordings.entries(pair), list(events.by_participant(pair))) == (before, ["p1"])


def test_a_swap_needs_another_person_with_recordings(pair):
    for swap in (Swap(1, "P1"), Swap(1, "P9"), Swap(1, "P2", "7")):
        with pytest.raises(Refused):
            swap_people(pair, swap)
    assert corrections.log(pair) == []


def test_erasure_after_a_swap_takes_the_right_samples_and_undo_brings_nobody_back(pair):
    swap_people(pair, Swap(1, "P2", "1"))
    correcting.correct_participant(pair, "p1", {"withdrawn": True})
    erasure.erase(pair, "p1")
    assert [(entry.id, entry.label.participant) for entry in recordings.entries(pair)] == [(1, "P2"), (2, "P2")]
    assert "P1" not in str(corrections.log(pair))
    undo_latest(pair)
    assert list(participants.everyone(pair)) == ["p2"]


def test_impossible_dates_are_refused_wherever_they_are_typed(pair, tmp_path):
    (tmp_path / "walk.csv").write_text(recording(9))
    causes = {
        str(date.today() + timedelta(1)): "in the future",
        "0202-03-01": "before 1900",
        "2025-02-31": "not a date",
        "1950-06-01": "before P1 was born",
    }
    for day, cause in causes.items():
        with pytest.raises(Refused, match=cause):
            correcting.correct_recording(pair, 1, {"date": day})
        with pytest.raises(Refused, match=cause):
            events.add(pair, Event(0, "p1", "ulcer", day))
        with pytest.raises(Refused, match=cause):
            add_walk(pair, WalkDetails("P1", "shoes", day), [("walk.csv", tmp_path / "walk.csv")])
    with pytest.raises(Refused, match="Check its year"):
        fittings.advise(pair, "p1", "", "2205-01-01")
    assert correcting.correct_recording(pair, 1, {"date": str(date.today())})


def test_impossible_limits_are_refused_with_their_cause(pair):
    causes = {
        (0, 9999): "lasts 29 s",
        (-1, 5): "within the recording",
        (29.5, 30): "within the recording",
        (9, 4): "end after it starts",
        (float("nan"), 4): "end after it starts",
        (2.2, 2.4): "holds no sample",
    }
    for span_s, cause in causes.items():
        for wanted in ({"episodes_s": (span_s,)}, {"bouts": (Bout("standing", *span_s),)}):
            with pytest.raises(Refused, match=cause):
                correcting.correct_recording(pair, 1, wanted)
    assert correcting.correct_recording(pair, 1, {"bouts": (Bout("standing", 0, 30),)})

from datetime import date, timedelta
from io import BytesIO

import numpy as np
import pytest

from plantar_dash.analyses.person.visits import is_earlier, visits
from plantar_dash.demo.files import recording_text
from plantar_dash.model.errors import NeedsInput, Refused
from plantar_dash.pipeline import correcting, erasure, uploads
from plantar_dash.pipeline.roster import member_called, roster
from plantar_dash.pipeline.walks import WalkDetails, add_walk
from plantar_dash.study import outcomes, recordings

_PEAK_AT = np.array([0.85, 0.74, 0.74, 0.73, 0.70, 0.66, 0.45, 0.17])


def steps_kpa(seed):
    time_s = np.arange(500) / 25
    stance = (time_s / 1.15 % 1)[:, None] / 0.62
    roll = np.exp(-(((stance - _PEAK_AT) / 0.2) ** 2)) * np.clip(12 * np.minimum(stance, 1 - stance), 0, 1)
    return time_s, 200 * roll * np.random.default_rng(seed).uniform(0.95, 1, roll.shape)


def walk_text(seed, **columns):
    return recording_text(*steps_kpa(seed), **columns)


def with_dead_right(seed):
    time_s, kpa = steps_kpa(seed)
    return recording_text(time_s, kpa, side="L") + recording_text(time_s, 0 * kpa, side="R").partition("\n")[2]


@pytest.fixture
def drop(study, tmp_path):
    def add_files(files, footwear="own shoes", participant="P001", answers=None, **when):
        for number, content in enumerate(files.values()):
            (tmp_path / str(number)).write_bytes(content.encode() if isinstance(content, str) else content)
        named = [(name, tmp_path / str(number)) for number, name in enumerate(files)]
        return add_walk(study, WalkDetails(participant, footwear, **when), named, answers)

    return add_files


def walks_of(study, participant="P001"):
    return visits(member_called(study, participant))


def test_each_drop_is_a_round_of_its_own_in_the_order_of_arrival(study, drop):
    for seed, footwear in enumerate(["Own shoes", "new insole", "New  insole", "boot"]):
        (outcome,) = drop({"Ann Smith L.csv": walk_text(seed)}, footwear)
    rounds = walks_of(study)
    assert [one.label.footwear for one in rounds] == ["own shoes", "new insole", "new insole", "boot"]
    assert [is_earlier(rounds[0], one) for one in rounds[1:]] == [True] * 3
    assert {one.label.date for one in rounds} == {date.today().isoformat()}
    assert "filed under today" in outcome.reason
    assert [member.key for member in roster(study)] == ["p001"]
    assert not any("Smith" in entry.shown_path + entry.title for entry in recordings.entries(study))


def test_old_shoes_that_arrive_second_leave_the_order_open(study, drop):
    drop({"L.csv": walk_text(1)}, "new shoes")
    drop({"L.csv": walk_text(2)}, "old shoes")
    assert is_earlier(*walks_of(study)) is None


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_stated_times_outrank_names_and_arrival(study, drop, order):
    walks = [("new shoes", "2025-03-04 09:50"), ("old shoes", "2025-03-04 2:05 PM")]
    for number in order:
        footwear, moment = walks[number]
        drop({"L.csv": walk_text(number, date=moment)}, footwear)
    assert [(one.label.footwear, one.label.time) for one in walks_of(study)] == [
        ("new shoes", "09:50:00"),
        ("old shoes", "14:05:00"),
    ]


@pytest.mark.parametrize("together", [True, False])
def test_the_two_files_of_an_fscan_make_one_walk(study, drop, real_data, together):
    files = {path.name: path.read_bytes() for path in (real_data / "insole" / "fscan").glob("*.asf")}
    for dropped in [files] if together else [{name: data} for name, data in files.items()]:
        drop(dropped)
    (walk,) = walks_of(study)
    assert [foot.side for foot in walk.feet] == ["left", "right"]
    assert (walk.label.date, walk.label.time) == ("2017-02-16", "11:26:22")


@pytest.mark.parametrize(
    ("files", "key", "answer"),
    [
        ({"P002_1_L.csv": walk_text(1)}, "walk-owner", "yes"),
        ({"fitting of p002 again L.csv": walk_text(1)}, "walk-owner", "yes"),
        ({"P077_L.csv": walk_text(1)}, "walk-owner", "yes"),
        ({"L.csv": walk_text(0)}, "walk-move", "yes"),
        ({"export.csv": walk_text(1)}, "walk-side-1", "left"),
        ({"L.csv": walk_text(1, footwear="boot")}, "walk-footwear", "yes"),
        ({"a L.csv": walk_text(1), "b L.csv": walk_text(2)}, "walk-trials", "yes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubt_is_asked_and_stores_nothing_until_it_is_answered(study, add, drop, files, key, answer):
    add({"P002_1_L.csv": walk_text(0)})
    stored = recordings.entries(study)
    with pytest.raises(NeedsInput) as doubt:
        drop(files)
    assert doubt.value.question.key == key
    assert (recordings.entries(study), outcomes.needing_attention(study)) == (stored, [])
    drop(files, answers={key: answer})
    (walk,) = walks_of(study)
    assert (len(walk.entries), walk.label.side, walk.label.footwear) == (len(files), "left", "own shoes")
    assert len(recordings.of_participant(study, "P002")) == (key != "walk-move")
    assert outcomes.answers(study) == {}


def test_what_is_no_new_walk_is_refused_whole(study, drop):
    drop({"L.csv": walk_text(0)})
    time_s, kpa = steps_kpa(1)
    refused = {
        "already stored for P001": {"other name L.csv": walk_text(0)},
        "R.csv: The file is empty": {"L.csv": walk_text(1), "R.csv": ""},
        "not a recording of pressure": {"sheet.csv": "participant,age\nP001,60\n"},
        "different days": {"L.csv": walk_text(1, date="2025-01-20"), "R.csv": walk_text(2, date="2025-01-21")},
        "No walk was found": {"L.csv": recording_text(time_s * 5, 80 + kpa / 200)},
    }
    for words, files in refused.items():
        with pytest.raises(Refused, match=words):
            drop(files)
    with pytest.raises(Refused, match="in the future"):
        drop({"L.csv": walk_text(1)}, date=str(date.today() + timedelta(2)))
    assert len(recordings.entries(study)) == 1


def test_a_silent_insole_is_said_and_stays_with_its_walk(study, add, drop):
    (imported,) = add({"P002_1.csv": with_dead_right(1)})
    (dropped,) = drop({"export.csv": with_dead_right(2)})
    assert "every sensor is constant" in imported.reason
    assert "measured nothing" in dropped.reason
    assert [one.status for one in add({"P003_1.csv": with_dead_right(3), "P002_1.csv": with_dead_right(1)})] == [
        "imported",
        "duplicate",
    ]
    assert [walks_of(study, name)[0].blank_sides for name in ("P001", "P002", "P003")] == [("right",)] * 3
    blank = next(entry for entry in recordings.of_participant(study, "P001") if entry.is_blank)
    correcting.correct_recording(study, blank.id, {"excluded": "no foot"})
    assert walks_of(study)[0].blank_sides == ()


def test_erasure_takes_a_dropped_walk_and_one_that_still_waits(study, drop):
    drop({"Ann Smith.csv": with_dead_right(1)})
    uploads.receive(study, "0" * 32, 0, "Ann Smith again.csv", BytesIO(walk_text(2).encode()))
    uploads.assign(study, "0" * 32, "p001")
    erasure.stop_using_and_erase(study, "p001")
    left = b"".join(path.read_bytes() for path in study.folder.rglob("*") if path.is_file())
    assert b"Smith" not in left
    assert b"Calcaneus [kPa]" not in left
    with pytest.raises(Refused, match="erased"):
        drop({"x.csv": with_dead_right(1)}, participant="P002")
    assert drop({"x.csv": with_dead_right(3)}, participant="P002")[0].status == "imported"


def test_the_import_command_adds_a_walk(study, command, tmp_path):
    (tmp_path / "export.csv").write_text(walk_text(1))
    arguments = ["import", "--study", study.folder, tmp_path / "export.csv", "--participant", "P001"]
    assert command(*arguments)[0] != 0
    arguments += ["--footwear", "boot", "--date", "2025-03-04", "--time", "9:05"]
    status, reply = command(*arguments)
    assert (status != 0, reply["files"][0]["question"]["key"]) == (True, "walk-side-1")
    assert command(*arguments, "--answer", "walk-side-1=right")[0] == 0
    label = walks_of(study)[0].label
    assert (label.side, label.footwear, label.date, label.time) == ("right", "boot", "2025-03-04", "09:05:00")

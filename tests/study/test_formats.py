"""Studies that earlier releases stored. Each archive was written by that release, from synthetic recordings."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

from plantar_dash.study import accounts, corrections, notes, participants, recordings, results
from plantar_dash.workflows import gait, thermal
from plantar_dash.workflows.cohort import current_fingerprint
from plantar_dash.workflows.importing import waiting_files
from plantar_dash.workflows.opening import open_study
from plantar_dash.workflows.references import open_reference, saved_as


def unpacked(version, folder):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{version}.zip"), folder)
    return folder


@pytest.fixture
def format_2(tmp_path):
    return open_study(unpacked(2, tmp_path / "study"))


def test_format_2_keeps_its_recordings_and_what_staff_added(format_2, command):
    kinds = Counter(entry.kind for entry in recordings.entries(format_2, None))
    assert kinds == {"pressure": 34, "thermogram": 27, "thermogram part": 1, "steps": 12, "sway": 7}
    assert participants.everyone(format_2)["p03"].weight_kg == 81.5
    assert [note.text for note in notes.of_participant(format_2, "v02")] == ["Came with P01."]
    assert [one.reason for one in corrections.log(format_2)] == [
        "weighed again",
        "checked against P02",
        "named after the visit",
    ]
    assert [group[0].file for group in waiting_files(format_2)] == ["P01_1_L.txt", "coded.csv"]
    assert accounts.matches(format_2, "staff", "a long password")
    assert command("check", "--study", format_2.folder)[1]["problems"] == []


def test_format_2_keeps_its_reference_and_saved_models(format_2):
    stored, result = open_reference(format_2, "Clinic profiles")
    assert current_fingerprint(format_2, result.request.selection) == stored.fingerprint
    assert (len(result.feet), result.trust.verdict) == (26, "reliable")
    assert len(gait.load_gait(format_2, saved_as(format_2, "Clinic gait", gait.KIND).id).labels) == 72
    assert thermal.load_thermal(format_2, saved_as(format_2, "Clinic temperature", thermal.KIND).id).model.positive
    assert all(results.get(format_2, None, number) for number in range(1, 11))

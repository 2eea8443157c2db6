"""Studies that earlier releases stored. Each archive was written by that release, from synthetic recordings."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from plantar_dash.analyses.gait import finding
from plantar_dash.analyses.profiles.method.features import foot_features
from plantar_dash.analyses.profiles.method.placing import place
from plantar_dash.analyses.profiles.references import open_reference
from plantar_dash.analyses.thermal import finding as thermal
from plantar_dash.model.layouts import STANDARD
from plantar_dash.numerics.preprocess import preprocess
from plantar_dash.pipeline.cohort import select
from plantar_dash.pipeline.importing import waiting_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.references import saved_as
from plantar_dash.study import accounts, corrections, notes, participants, recordings, results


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


@pytest.mark.parametrize(
    ("name", "profiles", "summed_distance"),
    [
        ("Clinic profiles", "11221122112221112221122112" + "-" * 26, 7.186026),
        ("By pairs", "1121111222111122122221111211211112221111221222211112", 0.917259),
    ],
)
def test_format_2_references_place_feet_as_that_release_did(format_2, name, profiles, summed_distance):
    result = open_reference(format_2, name)[1]
    signals = [recordings.signal(format_2, foot.entry.id) for foot in result.feet]
    settings = result.request.preprocessing
    members = [foot_features(preprocess(signal, STANDARD, result.set.activity, settings)) for signal in signals]
    raised = [replace(foot, mean_rpp=foot.mean_rpp + 0.08) for foot in members]
    placed = [place(foot, result.yardstick) for foot in members + raised]
    assert "".join(str(one.cluster or "-") for one in placed) == profiles
    assert sum(one.distance for one in placed) == pytest.approx(summed_distance, abs=1e-6)


def test_format_2_keeps_its_reference_and_saved_models(format_2):
    stored, result = open_reference(format_2, "Clinic profiles")
    assert select(format_2, result.request.selection).fingerprint == stored.fingerprint
    assert (len(result.feet), result.trust.verdict) == (26, "reliable")
    assert len(finding.load_gait(format_2, saved_as(format_2, "Clinic gait", finding.KIND).id).labels) == 72
    assert thermal.load_thermal(format_2, saved_as(format_2, "Clinic temperature", thermal.KIND).id).model.positive
    assert all(results.get(format_2, None, number) for number in range(1, 11))


def test_an_old_summary_no_longer_counts_profiles_that_are_not_reliable(tmp_path):
    folder = unpacked(2, tmp_path)
    (catalogue,) = folder.glob("*.sqlite*")
    with closing(sqlite3.connect(catalogue)) as old, old:
        old.execute("UPDATE results SET summary = '3 profiles in 1,226 feet; no reliable profiles'")
    summaries = {one.summary for one in results.listed(open_study(folder), "profiles")}
    assert summaries == {"No reliable profiles in 1,226 feet"}

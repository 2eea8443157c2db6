"""What is shown of groups, unusual feet and cohorts agrees with itself."""

import numpy as np
import pytest

from plantar_dash.analyses.profiles import analysis
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.comparisons import GROUPS, GroupComparison
from plantar_dash.analyses.profiles.documents import groups, sentences, tables
from plantar_dash.analyses.profiles.documents import report as documents
from plantar_dash.analyses.profiles.documents.output import as_data
from plantar_dash.analyses.profiles.finding import KIND, ProfileRequest, load_profiles
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.pages import cards
from plantar_dash.analyses.profiles.pages.cards import unusual_feet
from plantar_dash.analyses.profiles.side_by_side import side_by_side
from plantar_dash.pipeline import running
from plantar_dash.pipeline.cohort import Selection
from plantar_dash.pipeline.overview import overview
from plantar_dash.study import results
from tests.builders import recording, rows_of, standing_foot, text_of

HEEL = [30, 30, 30, 30, 30, 30, 30, 150]
FOREFOOT = [30, 150, 150, 150, 30, 30, 30, 30]
TOE = [150, 30, 30, 30, 30, 30, 150, 30]


def planted_files(loads_by_group):
    """Both feet of one person per load, P0 onwards, and their sheet."""
    random = np.random.default_rng(0)
    files = {"sheet.csv": "participant,group\n"}
    people = [(group, load) for group, loads in loads_by_group.items() for load in loads]
    for number, (group, load) in enumerate(people):
        files["sheet.csv"] += f"P{number},{group}\n"
        for side in "LR":
            pressures, _ = standing_foot(random, load * random.normal(1, 0.03, 8), samples=900, release_share=0.05)
            files[f"P{number}_1_{side}.csv"] = text_of(rows_of(pressures.round(1)))
    return files


def compared(study, k=None):
    result_id = running.run(study, analysis.GROUPS, ProfileRequest(method=Method(k=k)))
    return side_by_side(results.load(study, GROUPS, result_id, GroupComparison))


def recordings(sides, row, column):
    return {sides.analyses[column].feet[i].entry.id for i in row[column].members}


def test_real_profiles_stand_beside_the_one_that_holds_most_of_their_feet(gaitpdb_study):
    sides = compared(gaitpdb_study)
    joint_rows = [row for row in sides.rows if "both" in row]
    for row in joint_rows:
        for column in sides.groups:
            if column in row:
                shared = [len(recordings(sides, row, column) & recordings(sides, one, "both")) for one in joint_rows]
                assert shared[joint_rows.index(row)] == max(shared)
            else:
                feet = tables.owners(sides.analyses["both"], row["both"], sides.groups[column])
                assert f"Of {len(feet)} feet from" in groups.absence(sides, row, column)
    assert all(sum(column in row for row in sides.rows) == len(one.profiles) for column, one in sides.analyses.items())
    assert "Only" not in groups.finding(sides)
    assert "no reliable profiles" in groups.finding(sides)
    for row, written in zip(sides.rows, groups.table(sides).rows, strict=True):
        assert [cell is not None for cell in written] == [column in row for column in sides.analyses]


def test_a_profile_is_absent_only_from_a_group_with_no_foot_in_it(study, add):
    add(planted_files({"patient": [HEEL] * 5 + [FOREFOOT] * 5 + [TOE] * 5, "volunteer": [HEEL] * 6 + [TOE] * 2}))
    sides = compared(study)
    lacking = [groups.absence(sides, row, "second") for row in sides.rows if "both" in row and "second" not in row]
    assert len(lacking) == 2
    assert lacking[0].startswith("Not set apart here. Of 4 feet from")
    assert lacking[0].endswith("4 fall in no profile.")
    assert lacking[1] == "No profile like this"
    assert [groups.finding(sides).count(words) for words in ("share 1 profile.", "Only", "Fewer than five")] == [1] * 3


def test_clusters_of_two_people_are_not_called_profiles(study, add):
    add(planted_files({"patient": [HEEL, FOREFOOT] * 2, "volunteer": [TOE, TOE, FOREFOOT]}))
    sides = compared(study, k=3)
    assert groups.table(sides).rows == []
    assert groups.finding(sides).startswith("The groups cannot be compared")
    for table in (tables.members_table, tables.summary_table, tables.profiles_table):
        assert "Profile" not in table(sides.analyses["both"]).columns


def test_unusual_feet_add_up_have_no_profile_number_and_bring_no_second_silhouette(study, add):
    add(planted_files({"patient": [HEEL] * 6 + [FOREFOOT] * 6 + [TOE]}))
    result = load_profiles(study, running.run(study, PROFILES, ProfileRequest(method=Method(k=3))))
    assert [row[3] for row in tables.members_table(result).rows if row[4] == "Unusual foot"] == [None, None]
    assert sorted(foot["cluster"] for foot in as_data(result, [])["feet"])[-2:] == [3, 3]
    assert [row[2] for row in tables.profiles_table(result).rows] == [12, 12, 2]
    for tiles in (cards.small_profiles(result), cards.profile_cards(result)):
        assert "2 feet of 1 person" in str(tiles.children[-1])
    assert "Judged without the 2 unusual feet" in sentences.evidence(result)
    assert "silhouette" not in sentences.verdict_with_evidence(result).lower()


def test_release_keeps_to_the_feet_of_the_analysis(study, add, command):
    files = planted_files({"patient": [HEEL, FOREFOOT] * 2, "volunteer": [HEEL] * 3})
    late = {name: files.pop(name) for name in ("P3_1_L.csv", "P3_1_R.csv")}
    add(files)
    result_id = running.run(study, PROFILES, ProfileRequest(Selection(groups=("patient",))), review=False)
    add(late)
    book = documents.all_tables(study, results.get(study, KIND, result_id), load_profiles(study, result_id))
    assert [row[:3] for row in book["Release"].rows if row[1] == "all standing"] == [["patient", "all standing", 3]]
    _, out = command("release", "--study", study.folder, "--group", "volunteers")
    assert {row["group"] for row in out["means"]} == {"volunteer"}


def test_the_two_feet_of_a_recording_count_once_in_the_hours(study, add):
    lengths = {"P1_1_L.csv": 360, "P1_1_R.csv": 300, "P1_2_L.csv": 180, "P2_1_R.csv": 180}
    add({name: recording(seed, samples) for seed, (name, samples) in enumerate(lengths.items())})
    assert overview(study).hours == pytest.approx((360 + 180 + 180) / 3600, abs=0.002)


def test_too_many_unusual_feet_are_named_as_the_reason_not_to_rely(study, add):
    add(planted_files({"patient": [HEEL] * 5 + [FOREFOOT] * 5 + [TOE] * 4}))
    result = load_profiles(study, running.run(study, PROFILES, ProfileRequest(method=Method(k=3)), review=False))
    assert "its profiles hold only 20 of the 28 feet, where 80% are needed" in sentences.structure(result)
    assert "they are in a cluster of fewer than five people" in str(unusual_feet(result))

import numpy as np
import pytest

from plantar_dash.analyses.measures.measuring import measure_foot
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.demo import walking
from plantar_dash.demo.cohort import cohort
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import recordings

HOT_SPOTS = {
    "prominent MTH1": {"MTH1"},
    "prominent MTH2 and MTH3": {"MTH2", "MTH3"},
    "clawed toes": {"MTH2", "MTH3"},
    "Charcot midfoot": {"Medial midfoot", "Lateral midfoot"},
    "cavus": {"MTH1", "MTH5", "Heel"},
}


def peaks_kpa(measures):
    return {region.name: region.peak_kpa.mean for region in measures.regions if region.peak_kpa}


def test_each_planted_condition_is_measured_where_it_was_planted(study, add):
    people = [person for person, _ in cohort(patients=5, volunteers=1)]
    add(dict(walking.files(np.random.default_rng(0), people)))
    entries = recordings.entries(study)
    assert [flag.words for entry in entries for flag in entry.quality.flags] == []
    highest_kpa = {}
    for foot in feet_of(recordings.parts(entries)):
        measures = measure_foot(study, foot)
        assert measures.are_mid_gait
        assert measures.steps > 12 if foot.set.in_shoe else measures.steps == 3
        peaks = peaks_kpa(measures)
        highest_kpa[foot.key, foot.side, foot.label.session, foot.set.in_shoe] = max(peaks.values())
        if foot.key.startswith("demo-p") and foot.label.session == "1":
            condition = walking.PATIENTS_FEET[int(foot.key[-2:]) - 1][foot.side == "right"]
            assert condition == "healthy" or max(peaks, key=peaks.get) in HOT_SPOTS[condition], foot.label
    assert highest_kpa["demo-v01", "left", "1", True] == pytest.approx(200, abs=70)
    barefoot, own_shoes, insoles = (
        highest_kpa["demo-p04", "left", *occasion] for occasion in (("1", False), ("1", True), ("3", True))
    )
    assert barefoot > own_shoes > insoles / 0.7


def test_the_demo_has_a_fitting_that_succeeds_in_its_second_round_and_one_that_fails(demo, command):
    def verdicts(participant):
        rounds = fitting_of(demo, member_called(demo, participant)).rounds
        return [[foot.verdict for foot in one.feet] for one in rounds]

    assert verdicts("DEMO-P04") == [["not met", "not met"], ["met", "met"]]
    assert verdicts("DEMO-P06") == [["not met", "met"]]
    _, listed = command("findings", "--study", demo.folder)
    people = {finding["participant"] for finding in listed["findings"]}
    assert people == {"DEMO-P01", "DEMO-P02", "DEMO-P06", "DEMO-P07", "DEMO-P10"}

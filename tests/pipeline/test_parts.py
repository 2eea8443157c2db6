import numpy as np
import pytest

import plantar_dash
from plantar_dash.analyses.gait.finding import measure_steps, walking_sets
from plantar_dash.analyses.profiles.features import measure
from plantar_dash.model.bouts import Bout
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.numerics.steps import steps_of
from plantar_dash.pipeline import correcting
from plantar_dash.pipeline.cohort import Selection, select
from plantar_dash.pipeline.opening import open_study
from plantar_dash.study import corrections, recordings
from tests.days import csv_of, day

PLAN = [("standing", 70), ("walking", 24), ("standing", 20)]


@pytest.fixture
def mixed(study, add):
    add({"P1_1_L.csv": csv_of(day(PLAN))})
    return study


def the_entry(study):
    return recordings.entry(study, 1)


def counted(study):
    return len(steps_of(recordings.signal(study, 1), the_entry(study), STANDARD).used)


def test_each_part_is_in_its_own_set_with_its_own_cached_features(mixed):
    cohorts = [select(mixed, Selection(part.set)) for part in the_entry(mixed).parts]
    assert [cohort.set.activity for cohort in cohorts] == ["standing", "walking"]
    for _fresh_then_cached in range(2):
        features = [measure(mixed, cohort, Preprocessing()).features[0] for cohort in cohorts]
        assert [STANDARD.region_names[np.argmax(foot.rpp_quantiles[:, -1])] for foot in features] == [
            "Calcaneus",
            "MTB-2",
        ]


def test_gait_takes_the_walking_part_of_a_recording_that_mostly_stands(mixed):
    ((walking, _),) = walking_sets(mixed)
    (walker,), _ = measure_steps(mixed, select(mixed, Selection(walking)))
    assert len(walker.steps.start_s) in (19, 20)
    assert 70 <= walker.steps.start_s.min() < walker.steps.start_s.max() < 94


def test_staff_s_bouts_outrank_detection_and_can_be_undone(mixed):
    before = the_entry(mixed)
    correcting.correct_recording(mixed, 1, {"bouts": (Bout("standing", 0, 5), Bout("walking", 76, 88))})
    entry = the_entry(mixed)
    assert [bout.kind for bout in entry.bouts] == ["standing", "unloaded", "walking", "unloaded"]
    assert (entry.set.activity, entry.activities, counted(mixed)) == ("walking", ("walking",), 8)
    correcting.undo(mixed, 1)
    assert the_entry(mixed) == before
    with pytest.raises(Refused, match="no two may overlap"):
        correcting.correct_recording(mixed, 1, {"bouts": (Bout("standing", 0, 80), Bout("walking", 76, 88))})


def test_a_step_is_switched_logged_and_undone(mixed):
    walking = Selection(the_entry(mixed).part("walking").set)
    before = counted(mixed)
    fingerprint = select(mixed, walking).fingerprint
    correcting.switch_step(mixed, 1, 76.4, counts=False)
    assert counted(mixed) == before - 1
    assert select(mixed, walking).fingerprint != fingerprint
    assert corrections.log(mixed)[0].words == "P1, session 1, left foot: step at 76.1 s left out"
    correcting.switch_step(mixed, 1, 93.2, counts=True)
    assert counted(mixed) == before
    for correction in corrections.log(mixed):
        correcting.undo(mixed, correction.id)
    assert select(mixed, walking).fingerprint == fingerprint
    with pytest.raises(Refused, match="no step at that time"):
        correcting.switch_step(mixed, 1, 10.0, counts=False)


def as_an_earlier_release_stored_it(study):
    study.write("UPDATE recordings SET data = json_remove(data, '$.bouts', '$.activities', '$.stated_activity')")


def test_an_older_study_gains_its_bouts_from_its_stored_samples(mixed):
    fresh = the_entry(mixed)
    as_an_earlier_release_stored_it(mixed)
    assert plantar_dash.open_study(mixed.folder).recordings["set"].str.contains("walking").any()
    assert the_entry(mixed).bouts == ()
    assert the_entry(open_study(mixed.folder)) == fresh


@pytest.mark.parametrize(
    ("correction", "activity", "limits_s"),
    [({"activity": "walking"}, "walking", [70, 94]), ({"episodes_s": ((10.0, 40.0),)}, "standing", [10, 40])],
)
def test_an_older_study_keeps_staff_s_corrections(mixed, correction, activity, limits_s):
    correcting.correct_recording(mixed, 1, correction)
    as_an_earlier_release_stored_it(mixed)
    (part,) = the_entry(open_study(mixed.folder)).parts
    (bout,) = (bout for bout in part.bouts if bout.kind == activity)
    assert part.set.activity == activity
    assert [bout.start_s, bout.end_s] == pytest.approx(limits_s, abs=0.3)

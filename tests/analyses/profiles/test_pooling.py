from dataclasses import replace

import numpy as np
import pytest

from plantar_dash.analyses.person.listing import list_profiles
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.features import features_of_foot
from plantar_dash.analyses.profiles.finding import ProfileRequest
from plantar_dash.analyses.profiles.in_use import profiles_for
from plantar_dash.analyses.profiles.method.pooling import pooled
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.references import assign_files
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline import running
from plantar_dash.pipeline.feet import feet_of
from plantar_dash.pipeline.roster import roster
from plantar_dash.study import recordings
from tests.builders import features, rows_of, text_of, values

RAW = Preprocessing.of("raw")
REQUEST = ProfileRequest(preprocessing=RAW, method=Method(k=2))


def loaded_at(region, seed, samples=60):
    return values(seed, samples) * np.where(np.arange(8) == region, 5, 1)


def two_patterns():
    return {f"P{n}_1_L.csv": text_of(rows_of(loaded_at(n % 2, n))) for n in range(10)}


def test_pooled_trials_have_the_features_of_one_recording_with_all_their_samples():
    trials = [loaded_at(0, 1, 300), 30 + 0.5 * loaded_at(3, 2, 700), values(3, 200)]
    found = pooled([features(trial, "raw") for trial in trials])
    whole = features(np.vstack(trials), "raw")
    assert found.mean_rpp == pytest.approx(whole.mean_rpp)
    assert found.slopes == pytest.approx(whole.slopes)
    assert found.correlations == pytest.approx(whole.correlations)
    assert found.rpp_quantiles[:, [10, 20]] == pytest.approx(whole.rpp_quantiles[:, [10, 20]], abs=0.01)


def test_trials_are_one_foot_but_sessions_and_footwear_are_not(study, add):
    names = ["P20_1_trial1_L.csv", "P20_1_trial2_L.csv", "P20_2_L.csv", "P20_1_trial1_R.csv"]
    pressures = [loaded_at(0, 50 + n, 60 + 30 * n) for n in range(len(names))]
    add(two_patterns() | {name: text_of(rows_of(one)) for name, one in zip(names, pressures, strict=True)})
    result = running.load(study, PROFILES, running.run(study, PROFILES, REQUEST, review=False))
    own = [foot for foot in result.feet if foot.entry.label.key == "p20"]
    assert [[trial.file for trial in foot.trials] for foot in own] == [names[:2], names[3:], names[2:3]]
    both = np.vstack(pressures[:2])
    assert own[0].mean_rpp == pytest.approx((both.mean(axis=0) - both.min()) / np.ptp(both), abs=1e-6)
    assert str(own[0].label) == "P20, session 1, left foot"
    assert "in 13 feet of 11 people" in sentences.headline(result)
    assert sentences.repeats_words(result).endswith("these are 12 different feet.")


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["P0_1_R.csv"], None),
        (["P20_1.csv", "P20_2.csv"], None),
        (["P20_1.csv", "P0_2_L.csv"], "A foot counts once for each session and footwear."),
    ],
)
def test_feet_of_unknown_side_are_not_counted_as_the_same_or_different(study, add, names, words):
    add(two_patterns() | {name: text_of(rows_of(loaded_at(0, 50 + n))) for n, name in enumerate(names)})
    result = running.load(study, PROFILES, running.run(study, PROFILES, REQUEST, review=False))
    assert len(result.feet) == 10 + len(names)
    assert sentences.repeats_words(result) == words


def test_a_person_is_placed_by_all_trials_and_not_by_the_longest(study, add, tmp_path):
    add(two_patterns())
    running.save(study, PROFILES, running.run(study, PROFILES, REQUEST, review=False), "Ours")
    # Alone, the longest trial is of the other pattern.
    trials = {f"P0_1_trial{n}_L.csv": text_of(rows_of(loaded_at(1, 70 + n, 50))) for n in range(2, 42)}
    add(trials)
    entries = recordings.entries(study)
    reference = profiles_for(study, entries[0].set)
    changed, other, *_ = feet_of(entries)
    assert (reference.has_member(changed), reference.has_member(other)) == (False, True)
    assert reference.has_member(replace(changed, entries=[one for one in changed.entries if not one.label.trial]))
    placed = reference.placement(changed, features_of_foot(study, changed, RAW))
    assert placed.cluster == reference.number_of_member(other)
    listed = list_profiles(study, roster(study)).by_foot
    assert listed["p0", "left"] == listed["p1", "left"] != listed["p2", "left"]

    files = {"P0_1_L.csv": two_patterns()["P0_1_L.csv"]} | trials
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assigned = assign_files(study, [(name, tmp_path / name) for name in files], reference.result)
    assert [one.outcome.distance for one in assigned] == pytest.approx([placed.distance] * len(files), abs=1e-6)

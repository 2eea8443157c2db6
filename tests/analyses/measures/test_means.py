import numpy as np
import pytest

from plantar_dash.analyses.measures import pooling
from plantar_dash.analyses.measures.columns import OF_REGION
from plantar_dash.analyses.measures.means import pooled_means, trial_means
from plantar_dash.analyses.measures.trials import TrialNumbers, TrialSteps
from plantar_dash.model.recording import Entry, Flag, Label, Quality, RecordingSet
from plantar_dash.pipeline.feet import Foot


def random_trial(random, activity):
    """Some lack a region or a measure, and some steps a value."""
    count = random.integers(1, 6) if activity == "walking" else 1
    regions = {
        region: {
            measure: np.where(random.random(count) < 0.3, np.nan, random.uniform(50, 400, count))
            for measure in ("peak_kpa", "load_share_pct")
            if random.random() < 0.8
        }
        for region in ("Hallux", "MTH1", "Heel")
        if random.random() < 0.8
    }
    notes = {"MTH1": "amputated"} if random.random() < 0.3 else {}
    if activity == "standing":
        return TrialNumbers(regions, notes, 0, standing_s=random.uniform(5, 60))
    ones = np.ones(count)
    return TrialNumbers(regions, notes, 0, TrialSteps(ones, ones, ones, ones, bool(random.random() < 0.6), None))


@pytest.mark.parametrize("activity", ["walking", "standing"])
def test_the_means_of_trials_pool_as_their_steps_do(activity):
    random = np.random.default_rng(5)
    kind = RecordingSet("insole", activity, True, False, ())
    for _ in range(100):
        trials = {}
        for number in range(random.integers(1, 4)):
            quality = Quality((Flag("saturated", "", ("Heel",)),) if random.random() < 0.3 else ())
            entry = Entry(Label("P1", side="left"), kind, "kPa", "", "", "", 1, 1.0, quality=quality, id=number)
            trials[entry] = random_trial(random, activity)
        foot = Foot(list(trials))
        full = pooling.pooled_numbers(foot, trials, [])
        quick = pooled_means(foot, {entry: trial_means(trial) for entry, trial in trials.items()}, [])

        for measure in OF_REGION:
            expected = {one.name: own.mean for one in full.regions if (own := one.estimate(measure.name))}
            assert quick.means.get(measure.name, {}) == pytest.approx(expected)
        assert quick.regions == [one.name for one in full.regions]
        assert quick.notes == {one.name: one.note for one in full.regions if one.note}
        assert (quick.entries, quick.left_out, quick.steps) == (full.entries, full.left_out, full.steps)
        assert quick.are_mid_gait == full.are_mid_gait

"""What no fitting may do, on the real pedar strides."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plantar_dash.analyses.measures import pooling
from plantar_dash.analyses.measures.results import FootMeasures, TrialSensors
from plantar_dash.analyses.measures.trials import measure_trial
from plantar_dash.analyses.offloading.checking import fitting_of
from plantar_dash.analyses.offloading.feet import WalkedFoot, foot_verdict
from plantar_dash.analyses.offloading.method.rule import Marked
from plantar_dash.model.arrays import field_values
from plantar_dash.model.clinic import ClinicSettings
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.steps import steps_of
from plantar_dash.pipeline.importing import import_files
from plantar_dash.pipeline.opening import open_study
from plantar_dash.pipeline.roster import member_called
from plantar_dash.study import recordings
from tests.analyses.offloading.cases import CASES
from tests.analyses.offloading.strides import SENSORS, Pedar

FAILURES = [case.participant for case in CASES.values() if case.verdict == "not met"]
NAMES = ["before", "after", "old", "new", "baseline", "a", "b", "s1", "s2", "s10", "round1", "sandal", "boot"]


@pytest.fixture(scope="module")
def verdict_with(cases_study):
    """The verdict once the samples of the walk after are changed, with its steps as they were."""

    @cache
    def stored(participant):
        (foot,) = fitting_of(cases_study, member_called(cases_study, participant)).feet
        (trial,) = foot.after.trial_sensors
        signal = recordings.signal(cases_study, trial.entry.id)
        steps = steps_of(signal, trial.entry, trial.layout).all
        chosen = tuple((float(signal.time_s[(step.start + step.end) // 2]), step.counts) for step in steps)
        entry = replace(trial.entry, marks=replace(trial.entry.marks, steps=chosen))
        return foot, replace(trial, entry=entry), signal, steps

    def verdict(participant, change):
        foot, trial, signal, steps = stored(participant)
        values = signal.values.copy()
        change(values, steps)
        try:
            numbers, drawing = measure_trial(trial.entry, replace(signal, values=values), trial.layout, trial.sole)
        except Refused:  # No step is left.
            return "not assessable"
        after = FootMeasures(
            **field_values(pooling.pooled_numbers(foot.after.foot, {trial.entry: numbers}, [])),
            sole=trial.sole,
            force_curves=None,
            peak_steps=[],
            trial_sensors=[TrialSensors(trial.entry, drawing.sensor_totals, trial.sole, trial.layout)],
        )
        return foot_verdict("right", WalkedFoot(foot.before), WalkedFoot(after), Marked(), ClinicSettings(), []).verdict

    return verdict


@settings(max_examples=60)
@given(
    st.sampled_from(FAILURES),
    st.sampled_from([*SENSORS.values(), tuple(range(1, 100))]) | st.tuples(st.integers(1, 99)),
    st.sets(st.integers(0, 13), min_size=1),
    st.floats(1, 5),
)
@example("C07", (87,), {5}, 5.0)  # One hard step widens the interval afterwards.
def test_raising_a_pressure_afterwards_never_mends_a_failure(verdict_with, participant, sensors, raised, factor):
    def raise_them(values, steps):
        for step in (steps[number] for number in raised):
            values[step.start : step.end, np.array(sensors) - 1] *= factor

    assert verdict_with(participant, raise_them) == "not met"


@settings(max_examples=60)
@given(st.sampled_from(FAILURES), st.integers(1, 6), st.integers(0, 13), st.sampled_from([0, np.nan, 30]))
@example("C07", 1, 0, 0)
@example("C07", 1, 7, 0)
@example("C07", 1, 2, 30)
def test_losing_the_highest_sensors_never_mends_a_failure(verdict_with, participant, number, from_step, reads):
    """A lost sensor reads nothing, gives no value, or holds one."""

    def lose_them(values, steps):
        highest = np.argsort(-values.max(axis=0))[:number]
        values[steps[from_step].start :, highest] = reads

    assert verdict_with(participant, lose_them) != "met"


@pytest.fixture(scope="module")
def timed_walks(real_data, tmp_path_factory):
    """Only the first against the last is met."""
    folder = tmp_path_factory.mktemp("timed")
    for number, (peak_kpa, time) in enumerate([(400, "09.55"), (330, "10.20"), (270, "13.05")]):
        (folder / str(number)).write_text(Pedar({"MTH1": peak_kpa}, time).text(real_data, number))
    return sorted(folder.iterdir())


@settings(max_examples=6)
@given(st.lists(st.sampled_from(NAMES), min_size=3, max_size=3, unique=True), st.permutations(range(3)))
@example(["after", "b", "before"], [2, 1, 0])
def test_neither_names_nor_upload_order_change_a_verdict(timed_walks, tmp_path_factory, names, order):
    study = open_study(tmp_path_factory.mktemp("named") / "study", create=True)
    for number in order:
        import_files(study, [(f"P1_{names[number]}.asc", timed_walks[number])])
    fitting = fitting_of(study, member_called(study, "P1"))
    (site,) = fitting.feet[0].sites
    assert [one.verdict for one in fitting.rounds] == ["not met", "met"]
    assert (round(site.before_kpa), round(site.after_kpa), fitting.verdict) == (400, 270, "met")

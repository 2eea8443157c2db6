import numpy as np
import pyfive
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from plantar_dash.analyses.gait.method import models
from plantar_dash.analyses.gait.method.settings import GaitMethod
from plantar_dash.analyses.gait.method.steps import arch_index, centre_of_pressure, walk
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD, Matrix, matrix_layout, one_sensor_each
from plantar_dash.model.recording import Marks, Signal
from plantar_dash.numerics.clustering.fuzzy import fuzzy_c_means, memberships
from plantar_dash.numerics.footprints import Footprint, footprint, separate_feet
from plantar_dash.numerics.validation import held_out, person_folds
from plantar_dash.readers import read_file
from tests.numerics.test_footprints import plate_with, steps_of
from tests.readers import samples

SPEEDPP = matrix_layout("speedpp", Matrix(63, 33, 5, 5, first_row_on_top=False), in_shoe=False)


def speedpp_steps(real_data, subject, trials=range(60)):
    with pyfive.File(str(real_data / "plate" / "speedpp" / f"subj{subject}.h5")) as images:
        for trial in trials:
            values = images[f"img{trial:03}"][:].reshape(-1, 500).T.astype(float)
            yield Signal(np.arange(500) / 500, values)


def cop_in_cells(values, matrix):
    return centre_of_pressure(values, np.column_stack(matrix.row_and_column()))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("footscan_test.xls", {0: (2.4, 10.967), 82: (7.19, 10.162), 164: (19.591, 9.229), 326: (34, 6)}),
        ("emed_test.lst", {0: (49.18, 5.334), 26: (40.268, 8.092), 79: (14.323, 11.761), 105: (1.658, 7.822)}),
    ],
)
def test_real_centres_of_pressure(real_data, name, expected):
    (foot,) = read_file(name, samples.content(real_data / "plate" / "pressure" / name))[1].recordings
    cop = cop_in_cells(foot.signal.values, foot.layout.matrix)
    assert cop[list(expected)] == pytest.approx(np.array(list(expected.values())), abs=6e-4)
    assert np.isnan(cop[-1]).all() == name.startswith("footscan")  # Its last frames are empty.


@pytest.mark.parametrize(
    ("name", "contacts"),
    [
        ("barefoot_1", [(0, 31, 947.8), (86, 117, 1018.5), (175, 206, 810.3)]),
        ("barefoot_3", [(209, 240, 668.9), (146, 177, 1019.9), (72, 104, 869.9), (13, 43, 927.1)]),
        ("barefoot_4", [(6, 38, 998.0), (95, 125, 843.0), (186, 218, 989.7)]),
    ],
)
def test_real_contacts_have_their_rows_and_forces_and_roll_from_heel_to_toe(real_data, name, contacts):
    for (foot, cut_off), (first, last, force_n) in zip(steps_of(real_data, name), contacts, strict=True):
        rows = foot.layout.matrix.row_and_column()[0]
        assert (rows.min(), rows.max()) == (first, last)
        assert foot.signal.values.sum(axis=1).max() / samples.KPA_PER_NEWTON_CELL == pytest.approx(force_n, abs=0.06)
        if not cut_off:
            steps = walk(foot.signal, foot.layout, foot.label.side, Marks()).steps
            assert steps.features[0, 0] < 5 < 24 < steps.features[0, 8]
            assert (0.55 < steps.contact_s[0] < 0.8, -10 < steps.progression_deg < 30) == (True, True)


@pytest.mark.parametrize(
    ("subject", "frame", "cop"),
    [
        ("000", 48, (14.262, 11.868)),
        ("001", 4, (8.596, 12.184)),
        ("003", 292, (40.795, 19.072)),
        ("004", 229, (44.517, 13.534)),
        ("006", 218, (44.702, 16.767)),
        ("007", 248, (42.455, 14.648)),
        ("009", 204, (44.115, 16.035)),
    ],
)
def test_speedpp_steps(real_data, subject, frame, cop):
    (signal,) = speedpp_steps(real_data, subject, [0])
    assert cop_in_cells(signal.values, SPEEDPP.matrix)[frame] == pytest.approx(cop, abs=6e-4)
    assert footprint(signal, SPEEDPP).side == "right"
    assert walk(signal, SPEEDPP, None, Marks()).steps.contact_s == pytest.approx(signal.values.any(axis=1).sum() / 500)


def steps_on_plate(side, degrees):
    ((foot, _),) = separate_feet(plate_with(side, degrees))
    return walk(foot.signal, foot.layout, side, Marks()).steps


@pytest.mark.parametrize("direction", [0, 180])
@pytest.mark.parametrize("side", ["left", "right"])
def test_turning_a_foot_changes_only_its_angle(side, direction):
    straight, turned = steps_on_plate(side, direction), steps_on_plate(side, direction + 12)
    assert turned.progression_deg - straight.progression_deg == pytest.approx(12 if side == "left" else -12, abs=1)
    assert straight.progression_deg == pytest.approx(0, abs=3)
    assert turned.features == pytest.approx(steps_on_plate(side, 0).features, abs=0.7)


def test_left_is_the_mirror_image_of_right():
    left, right = (steps_on_plate(side, 0).features for side in ("left", "right"))
    assert models.mirrored(left, np.array([True]), 20) == pytest.approx(right, abs=0.05)


def test_the_arch_index_by_hand():
    widths = np.repeat([10, 4, 12, 0, 5], [28, 28, 28, 4, 12])  # Heel, arch, forefoot, a gap and the toes.
    y = np.repeat(np.arange(100) / 99, widths)
    found = arch_index(Footprint(np.zeros(len(y)), y, np.ones(len(y), bool), np.ones(len(y)), 250, (0, 1)))
    assert found == pytest.approx(4 / 26, abs=0.02)


def insole_walk(offset=0.0):
    """Load passes evenly from heel to big toe for 0.6 s in every second. Both ends cut a step."""
    time_s, values = np.arange(1000) / 100, np.zeros((1000, 8))
    stance = (np.arange(1000) + 30) % 100 / 60
    values[:, 7], values[:, 0] = 100 * (1 - stance), 100 * stance
    return Signal(time_s, values * (stance <= 1)[:, None] + offset)


@pytest.mark.parametrize("offset", [0, 300])
def test_an_insole_s_five_points_by_hand(offset):
    steps = walk(insole_walk(offset), STANDARD, "right", Marks()).steps
    assert steps.start_s == pytest.approx(0.7 + np.arange(9))
    points = np.linspace([0.08 * 30, 0.58 * 20], [0.83 * 30, 0.16 * 20], 5).ravel()
    assert steps.features == pytest.approx(np.tile(points, (9, 1)), abs=1e-3)


def test_too_few_sensors_or_steps_are_explained():
    two = one_sensor_each("two", ("Heel", "heel", 0.5, 0.1), ("Toes", "toe", 0.5, 0.9))
    with pytest.raises(Refused, match="at least 4 sound sensors"):
        walk(Signal(np.arange(9.0), np.ones((9, 2))), two, "left", Marks())
    with pytest.raises(Refused, match="4 models need at least 8"):
        models.find_models(np.ones((50, 10)), 4, 0, scaled=False)


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_fuzzy_c_means_is_no_worse_than_scikit_fuzzy(seed, clusters):
    random = np.random.default_rng(seed)
    points = random.normal(0, 1, (60, 4)) + random.normal(0, 3, (3, 4))[random.integers(3, size=60)]
    found = fuzzy_c_means(points, clusters, seed)
    shares, squared = memberships(points, found.centres), ((points[:, None] - found.centres) ** 2).sum(axis=2)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert found.objective == pytest.approx((shares**2 * squared).sum())
    assert found.objective <= 1.002 * skfuzzy.cmeans(points.T, clusters, 2, 1e-5, 100, seed=seed)[4][-1]


def test_planted_models_are_recovered():
    random = np.random.default_rng(1)
    truth = random.integers(3, size=300)
    features = random.uniform(5, 15, (3, 10))[truth] + random.normal(0, 0.5, (300, 10))
    found = models.find_models(features, 3, 0, scaled=False)
    assert adjusted_rand_score(truth, found.memberships(features).argmax(axis=1)) == 1


@given(st.lists(st.integers(0, 12), min_size=2, unique=True), st.integers(0, 99))
def test_nobody_is_in_training_and_test_at_once(ids, seed):
    people = np.random.default_rng(seed).permutation(np.repeat(ids, 3))
    seen = held_out(lambda train, test: np.isin(people[test], people[train]), folds := person_folds(people, seed))
    assert not seen.any()
    assert held_out(lambda _train, test: test, folds).tolist() == list(range(len(people)))


def test_recognising_people_does_not_pass_for_recognising_groups():
    random = np.random.default_rng(0)
    people = np.repeat(np.arange(60), 20)
    features = random.uniform(5, 15, (60, 10))[people] + random.normal(0, 0.1, (1200, 10))
    test = models.group_test(features, people, ["a", "b"] * 30, GaitMethod(), scaled=False)
    assert (test.people, test.majority, test.right / 60 < 0.68) == (60, 0.5, True)
    features[:, 0] += 20 * (people % 2)
    assert models.group_test(features, people, ["a", "b"] * 30, GaitMethod(), scaled=False).right == 60

import gzip
import io
import zipfile
from itertools import combinations

import numpy as np
import openpyxl
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plotly.io.json import to_json_plotly
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import qr
from sklearn.linear_model import LinearRegression
from sklearn.metrics import adjusted_rand_score, r2_score

from plantar_dash.analyses.sensors.analysis import SENSORS
from plantar_dash.analyses.sensors.document import document
from plantar_dash.analyses.sensors.finding import KIND, SensorRequest, Sensors, pools
from plantar_dash.analyses.sensors.method.moments import Moments
from plantar_dash.analyses.sensors.method.placement import SensorPlacement
from plantar_dash.analyses.sensors.method.reduction import reduce
from plantar_dash.analyses.sensors.method.selection import best_sets, pivoted_order
from plantar_dash.analyses.sensors.method.tree import passing, spanning_tree
from plantar_dash.model.errors import Refused
from plantar_dash.model.layouts import STANDARD
from plantar_dash.model.recording import Signal
from plantar_dash.pipeline import running
from plantar_dash.pipeline.importing import import_files
from plantar_dash.readers.batch import files_under
from plantar_dash.study import recordings, results
from plantar_dash.web.app import render_page
from tests.builders import recording


def planted(seed=0, samples=200, noise=0.1):
    """Twelve sensors: four for each of three sources."""
    random = np.random.default_rng(seed)
    sources = np.repeat(random.normal(size=(samples, 3)), 4, axis=1)
    return 50 + sources * random.uniform(5, 10, 12) + random.normal(0, noise, (samples, 12))


def reduced(*tables, faulty=()):
    placement = SensorPlacement(np.random.default_rng(0).random((tables[0].shape[1], 2)), "left", None)
    return reduce((Signal(np.arange(len(t)) / 50, t) for t in tables), placement, faulty, walking=True)


def refitted_r2(first, second, chosen):
    predicted = LinearRegression().fit(first[:, chosen], first).predict(second[:, chosen])
    return r2_score(second, predicted, multioutput="variance_weighted")


def test_a_tree_by_hand():
    r = np.array([[1, 0.9, 0.7, 0], [0.9, 1, 0.8, 0.1], [0.7, 0.8, 1, 0.3], [0, 0.1, 0.3, 1]])
    tree = spanning_tree(r, np.array([50, 30, 19, 1.0]), r)
    assert tree.edges == [(0, 1), (1, 2), (2, 3)]
    assert tree.weights.tolist() == [0.1, 0.2, 0.7]
    assert tree.knee == 0.2
    groups = tree.groups(0.2)
    assert [(group.sensors, group.representative) for group in groups] == [([0, 1, 2], 1), ([3], 3)]
    assert passing(groups, 0.02) == passing(groups, 1) == groups[:1]
    assert tree.splitting(0.9) == 0.199


@given(st.integers(0, 10_000), st.floats(0.05, 1))
def test_groups_are_those_of_single_linkage(seed, threshold):
    values = planted(seed, 60, noise=5)
    tree, merges = reduced(values).tree, linkage(values.T, "single", "correlation")
    assert tree.weights == pytest.approx(merges[:, 2])
    owner = {sensor: group.representative for group in tree.groups(threshold) for sensor in group.sensors}
    assert adjusted_rand_score([owner[i] for i in range(12)], fcluster(merges, threshold, "distance")) == 1


def test_identical_sensors_stay_in_the_tree():
    found = reduced(planted(noise=0))
    assert len(found.tree.edges) == 11
    assert sorted(group.sensors for group in found.tree.groups(0)) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    assert [one.r2 for one in found.best[2:]] == pytest.approx([1] * 10)
    assert all(len(set(one.sensors)) == size for size, one in enumerate(found.best, 1))


def test_each_planted_source_gets_a_sensor():
    found = reduced(planted())
    assert len(found.tree.groups(found.tree.knee)) == 3
    for sets in (found.best, found.from_tree):
        assert [sensor // 4 for sensor in sets[2].sensors] == [0, 1, 2]


def test_pooled_scores_equal_a_regression_on_each_recordings_own_halves():
    one, other = planted(1, 100, 3), planted(2, 61, 3) + 9
    found = reduced(one, other)
    first, second = np.vstack([one[:50], other[:30]]), np.vstack([one[50:], other[30:]])
    for chosen in (found.best[1], found.from_tree[4], found.standard):
        assert chosen.r2 == pytest.approx(refitted_r2(first, second, chosen.sensors))
        assert found.held_out().r2(chosen.sensors) == pytest.approx(chosen.r2, abs=1e-5)


def test_held_out_time_has_no_say_in_the_sets():
    values = planted(noise=3)
    one, other = reduced(values), reduced(np.vstack([values[:100], planted(5, 100, 20)[:, ::-1]]))
    assert [s.sensors for s in one.best + one.from_tree] == [s.sensors for s in other.best + other.from_tree]


def test_the_search_agrees_with_pivoted_qr_and_with_trying_every_set():
    values = planted(3, noise=4)
    scatter = Moments.of(values).scatter
    assert pivoted_order(scatter) == qr(values - values.mean(axis=0), mode="r", pivoting=True)[1].tolist()
    every = map(list, combinations(range(12), 3))
    assert best_sets(scatter, 3)[2] == max(every, key=lambda chosen: refitted_r2(values, values, chosen))


def test_constant_faulty_and_lost_sensors_are_left_out_and_gaps_are_bridged():
    values = planted()
    values[:, 0], values[20:, 1], values[7], values[[3, 150], [5, 9]] = 0.1, np.nan, np.nan, np.nan
    found = reduced(values, faulty=[4])
    assert (found.channels, found.unsound) == ([2, 3, *range(5, 12)], 2)
    assert found.best[2].r2 > 0.97


def test_a_sensor_that_wakes_in_the_second_half_is_never_chosen():
    values = planted()
    values[:100, 0] = 0
    found = reduced(values)
    assert 0 in found.channels
    assert not any(0 in one.sensors for one in [*found.best, *found.from_tree, found.standard])


def test_the_standard_positions_get_their_nearest_sensors():
    positions = np.vstack([[[0.5, 0.4]], np.array(STANDARD.positions)[::-1] + 0.01])
    assert SensorPlacement(positions, "left", None).standard_eight(np.arange(9)) == list(range(8, 0, -1))


@pytest.mark.parametrize(
    ("values", "words"),
    [(planted()[:, :8], "more than 8"), (planted(samples=39), "at least 40 samples"), (np.ones((99, 12)), "that vary")],
)
def test_too_little_is_refused_with_what_is_needed(values, words):
    with pytest.raises(Refused, match=words):
        reduced(values)


def test_the_command_reproduces_the_pedar_figures(command, real_data, tmp_path):
    pedar, packed = real_data / "insole/pedar/pedar_example.asc", tmp_path / "walk.asc.gz"
    packed.write_bytes(gzip.compress(pedar.read_bytes(), 1))
    with zipfile.ZipFile(tmp_path / "walk.zip", "w") as archive:
        archive.write(pedar, "walk.asc")
    left, right = command("sensors", packed, "--threshold", 0.1, "--out", tmp_path / "t.xlsx")[1]["feet"]
    assert [(f["side"], f["varying_sensors"], f["groups_before_filter"]) for f in (left, right)] == [
        ("left", 93, 15),
        ("right", 98, 9),
    ]
    assert [left["tree_weight"], right["tree_weight"]] == pytest.approx([5.346353, 5.237096], abs=5e-7)
    assert left["best"]["r2"] >= 0.983
    assert right["best"]["r2"] >= 0.9724
    assert openpyxl.load_workbook(io.BytesIO((tmp_path / "t.xlsx").read_bytes()))["Positions"].max_row == 1 + 2 * 24
    feet = command("sensors", tmp_path / "walk.zip", "--threshold", 0.2, "--sensors", 3)[1]["feet"]
    assert [(foot["groups_before_filter"], len(foot["best"]["sensors"])) for foot in feet] == [(4, 3), (5, 3)]


def test_eight_sensors_get_a_message_from_command_workflow_and_page(command, study, add, tmp_path):
    (tmp_path / "P1_1_L.csv").write_text(recording(samples=80))
    status, reply = command("sensors", tmp_path / "P1_1_L.csv")
    assert (status, "more than 8" in reply["error"]) == (1, True)
    add({"P1_1_L.csv": recording(samples=80)})
    with pytest.raises(Refused, match="more than 8"):
        running.run(study, SENSORS, SensorRequest())
    assert "No dense recordings yet" in str(render_page(study, "/sensors", ""))


def test_a_study_pools_what_corresponds_and_draws_without_its_signals(study, real_data):
    insole = real_data / "insole"
    import_files(study, files_under([insole / "pedar/pedar_example.asc", *(insole / "fscan").glob("*.asf")]))
    offered = pools(study)
    assert [(pool.layout.channels, len(pool.entries)) for pool in offered.values()] == [(99, 2), (955, 1), (955, 1)]
    with pytest.raises(Refused, match="one layout"):
        running.run(study, SENSORS, SensorRequest(recordings=tuple(entry.id for entry in recordings.entries(study))))
    key, pool = list(offered.items())[1]
    result_id = running.run(study, SENSORS, SensorRequest(key))
    assert running.run(study, SENSORS, SensorRequest(key)) == result_id
    assert results.rests_on_any(study, result_id, [pool.entries[0].label.key])
    for path in study.signals.iterdir():
        path.unlink()
    for view in ("/sensors", "/sensors/groups"):
        for search in ("", "threshold=0&variance=0&sensors=99", "threshold=nan&variance=100&moment=x&sensors=-1"):
            sent = to_json_plotly(render_page(study, view, search))
            assert "of the signal" in sent
            assert len(sent) < 1_000_000
    for section in document(results.load(study, KIND, result_id, Sensors), {}).sections:
        for picture in (picture for row in section.pictures for picture in row):
            go.Figure(picture.figure)

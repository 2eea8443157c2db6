import json
import subprocess
import sys
import threading
import time
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plantar_dash.analyses.sway.method import dba, dtw
from plantar_dash.analyses.sway.method.clustering import cluster
from plantar_dash.analyses.sway.method.estimate import estimate_s
from plantar_dash.analyses.sway.method.indices import Indices, validity
from plantar_dash.model.errors import Refused

METHODS = pytest.mark.parametrize("method", ["pam", "dba"])


@pytest.fixture(scope="module")
def expected(real_data):
    return json.loads((real_data / "sway/dtwclust-oracle/expected.json").read_text("utf-8"))


@pytest.fixture(scope="module", params=["synthetic", "cop"])
def oracle(request, real_data, expected):
    table = np.loadtxt(real_data / f"sway/dtwclust-oracle/{request.param}_series.csv", delimiter=",", skiprows=1)
    slots = table[:, 2:].reshape(len(set(table[:, 0])), -1, table.shape[1] - 2)
    return slots, dtw.distance_matrix(slots), expected[request.param]


def plain_dtw(a, b):
    """Each cell holds its cost and its path; `min` keeps the first of equals."""
    table = {}
    for i, j in np.ndindex(len(a), len(b)):
        cost = sum(abs(x - y) for x, y in zip(a[i], b[j], strict=True))
        steps = [((i - 1, j - 1), 2), ((i, j - 1), 1), ((i - 1, j), 1)]
        ways = [(table[cell][0] + weight * cost, table[cell][1]) for cell, weight in steps if cell in table]
        total, path = min(ways, key=lambda way: way[0], default=(cost, []))
        table[i, j] = total, [*path, [i, j]]
    return table[len(a) - 1, len(b) - 1]


def planted(sizes=(14, 9, 5)):
    generator = np.random.default_rng(0)
    truth = generator.permutation(np.repeat(range(len(sizes)), sizes))
    phase = np.linspace(0, 4 * np.pi, 50) + generator.uniform(0, 0.6, (len(truth), 1))
    reach = np.array([[1, 0.1], [0.1, 1], [2, 2]])[truth]
    return np.sin(phase)[..., None] * reach[:, None] + generator.normal(0, 0.03, (len(truth), 50, 2)), truth


def test_tiny_pair(expected):
    tiny = expected["tiny"]
    distance, path = dtw.warping_path(np.array(tiny["x"]), np.array(tiny["y"]))
    assert (distance, path.T.tolist()) == (tiny["default"], [tiny["path_x"], tiny["path_y"]])


def test_distances_match_dtwclust(oracle):
    _, matrix, answers = oracle
    np.testing.assert_allclose(matrix, answers["distance"]["default"], rtol=1e-12)


def test_averages_match_dtwclust(oracle):
    slots, _, answers = oracle
    case = answers["dba"]
    members, start = slots[case["members"]], slots[case["start"]]
    np.testing.assert_allclose(dba.average(members, start), case["by_variable"], atol=1e-12)
    np.testing.assert_allclose(dba.average(members, start, 1), case["by_variable_one_iteration"], atol=1e-12)


def test_indices_match_dtwclust(oracle):
    slots, matrix, answers = oracle
    for run in [case[which] for case in answers["pam"] for which in ("best", "worst")]:
        labels, medoids = np.array(run["labels"]), np.array(run["medoids"])
        to_centre = matrix[medoids[labels], range(len(slots))]
        found = validity(matrix, labels, to_centre, slots[medoids], slots[answers["global_medoid"]])
        assert astuple(found) == pytest.approx([run["cvi"][name] for name in ("CH", "DB", "D")], rel=1e-9)
    run = answers["dba_clustering"]
    labels, centres = np.array(run["labels"]), np.array(run["centroids"])
    to_centre = dtw.distances(centres, slots)[labels, range(len(slots))]
    found = validity(matrix, labels, to_centre, centres, np.array(run["global_centroid"]))
    wanted = run["CH_for_that_global_centroid"], run["cvi"]["DB"], run["cvi"]["D"]
    assert astuple(found) == pytest.approx(wanted, rel=1e-9)


def test_pam_costs_no_more_than_build_and_swap(oracle):
    slots, matrix, answers = oracle
    for found, case in zip(cluster(slots, matrix, "pam", [3, 4, 5], 0), answers["pam"], strict=True):
        assert found.cost <= case["build_swap_pam"]["cost"] * (1 + 1e-12)
        assert found.cost == pytest.approx(matrix[found.medoids].min(axis=0).sum())
        assert np.array_equal(found.centres, slots[found.medoids])


@given(st.integers(0, 999), st.integers(1, 9), st.integers(1, 9), st.integers(1, 3), st.integers(1, 19))
def test_agrees_with_plain_python_even_on_ties(seed, n, m, variables, count):
    generator = np.random.default_rng(seed)
    members = generator.integers(0, 4, (count, n, variables)).astype(np.float32)
    other = generator.integers(0, 4, (m, variables)).astype(float)
    answers = [plain_dtw(member, other) for member in members]
    assert dtw.distances(members, other[None])[:, 0].tolist() == [distance for distance, _ in answers]
    distance, path = dtw.warping_path(members[0], other)
    assert (distance, path.tolist()) == answers[0]
    matched = [[] for _ in other]
    for member in members:
        for i, j in plain_dtw(member[:, -1:], other[:, -1:])[1]:
            matched[j].append(float(member[i, -1]))
    assert dba.average(members, other, 1)[:, -1] == pytest.approx([np.mean(values) for values in matched])


def test_matrix_is_the_same_however_it_is_divided(monkeypatch):
    slots = np.random.default_rng(0).normal(size=(150, 7, 2))
    whole = dtw.distances(slots, slots)
    assert np.array_equal(dtw.distance_matrix(slots, threads=3), whole)
    monkeypatch.setattr(dtw, "TERMS_PER_CALL", 1)
    assert np.array_equal(dtw.distance_matrix(slots, threads=1), whole.T)


def test_average_does_not_depend_on_the_unit():
    slots, _ = planted()
    scale = np.array([2.0**-20, 2.0**10])
    np.testing.assert_allclose(dba.average(slots * scale, slots[0] * scale) / scale, dba.average(slots, slots[0]))


@METHODS
def test_recovers_planted_patterns_repeatably(method):
    slots, truth = planted()
    matrix = dtw.distance_matrix(slots)
    three, four = cluster(slots, matrix, method, [3, 4], 1)
    assert three.labels == truth.tolist()
    assert truth[three.medoids].tolist() == [0, 1, 2]
    assert three.cost == pytest.approx(dtw.distances(three.centres, slots)[truth, range(len(slots))].sum())
    assert three.indices.davies_bouldin < four.indices.davies_bouldin
    assert len(four.restarts) == 10
    assert four.restarts == cluster(slots, matrix, method, [4], 1)[0].restarts


@METHODS
def test_copies_of_three_slots(method):
    slots = np.repeat(planted()[0][:3], [5, 3, 1], axis=0)
    matrix = dtw.distance_matrix(slots)
    (found,) = cluster(slots, matrix, method, [3], 0)
    assert found.labels == [0] * 5 + [1] * 3 + [2]
    assert found.indices == Indices(None, pytest.approx(0), None)
    with pytest.raises(Refused, match="these trials give 3"):
        cluster(slots, matrix, method, [3, 4], 0)


@pytest.mark.parametrize("stage", ["matrix", "dba"])
def test_cancels_promptly_from_the_calling_thread(stage):
    small, _ = planted()
    cluster(small, dtw.distance_matrix(small), "dba", [3], 0)
    slots = np.random.default_rng(0).normal(size=(200, 600, 20))

    def cancel(share):
        assert threading.current_thread() is caller
        assert 0 <= share < 1
        raise InterruptedError

    caller, threads, began = threading.current_thread(), threading.active_count(), time.monotonic()
    with pytest.raises(InterruptedError):
        if stage == "matrix":
            dtw.distance_matrix(slots, cancel)
        else:
            cluster(slots, 1 - np.eye(len(slots)), "dba", [3], 0, cancel)
    assert time.monotonic() - began < 3
    assert threading.active_count() <= threads


def test_estimate_counts_only_the_work_left_and_loads_no_compiler():
    known, unknown = (estimate_s(186, 150, 33, ["pam"], [3], matrix_known=known) for known in (True, False))
    assert 0 < known < unknown < estimate_s(186, 150, 33, ["pam", "dba"], [3], matrix_known=False)
    code = "import sys, plantar_dash.analyses.sway.method.estimate; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

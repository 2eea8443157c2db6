"""What is done differently for many feet gives the same answers."""

from dataclasses import replace

import numpy as np
import pytest
from dash import html
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score, silhouette_score

from plantar_dash.analyses.profiles import finding
from plantar_dash.analyses.profiles.analysis import PROFILES
from plantar_dash.analyses.profiles.finding import ProfileRequest, load_profiles
from plantar_dash.analyses.profiles.method.distances import euclidean
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.method.trust import mean_silhouette
from plantar_dash.model.arrays import to_json
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.clustering import medoids, stability
from plantar_dash.numerics.clustering.density import dbscan
from plantar_dash.pipeline import running
from plantar_dash.present.table import Table
from plantar_dash.study import recordings
from plantar_dash.ui import grid


@given(st.integers(0, 10**6))
def test_the_silhouette_by_blocks_is_scikit_learn_s(seed):
    points, labels = np.random.default_rng(seed).random((400, 8)), np.arange(400) % 3 * 2
    assert mean_silhouette(points, labels) == pytest.approx(silhouette_score(points, labels))


def test_starts_on_samples_still_find_a_rare_profile():
    random = np.random.default_rng(0)
    truth = np.repeat(range(4), [1200, 600, 280, 20])
    distances = euclidean(np.eye(8)[truth] + random.normal(0, 0.02, (len(truth), 8)))
    assert distances.dtype == np.float32
    assert adjusted_rand_score(truth, medoids.k_medoids(distances, 4, 0)) == 1


@pytest.mark.parametrize("method", [Method(k=3), Method("pairs"), Method(algorithm="average", k=4)])
def test_another_method_reads_no_signal_and_repeated_work_changes_nothing(demo, monkeypatch, method):
    monkeypatch.setattr(recordings, "samples_of", None)
    quick = load_profiles(demo, running.run(demo, PROFILES, ProfileRequest(method=method)))
    demo.write("DELETE FROM results")
    assert to_json(load_profiles(demo, running.run(demo, PROFILES, ProfileRequest(method=method)))) == to_json(quick)


def test_changing_k_needs_no_job_and_no_new_null_cohorts(demo, monkeypatch):
    monkeypatch.setattr(stability, "null_silhouettes", None)
    request = ProfileRequest(method=Method(k=3))
    assert load_profiles(demo, running.run_if_quick(demo, PROFILES, request)).trust.verdict
    assert running.run_if_quick(demo, PROFILES, replace(request, method=Method(k=3, seed=1))) is None


def test_too_many_feet_are_refused_before_any_is_read(demo, monkeypatch):
    monkeypatch.setattr(finding, "MAX_FEET", 90)
    monkeypatch.setattr(finding, "measure_feet", None)
    with pytest.raises(Refused, match="98 feet, over the limit of 90"):
        running.run(demo, PROFILES, ProfileRequest(method=Method(k=2)))


def test_a_long_table_is_paged_and_searched_by_the_server():
    table = Table(["Participant", *"abcdefgh"], [[f"P{n}", *[n / 7] * 8] for n in range(20_000)])

    def rows(**searches):
        token = grid.SEARCHES.set(searches)
        shown = html.Div(grid.grid(table, "t", [f"/{n}" for n in range(20_000)]))
        grid.SEARCHES.reset(token)
        assert len(str(shown["t"].rowData)) < 400_000
        return [(row["0"], row["link"]) for row in shown["t"].rowData]

    size = len(rows())
    assert rows(**{"t-from": str(size)})[0] == (f"P{size}", f"/{size}")
    assert rows(**{"t-find": "p19999"}) == [("P19999", "/19999")]


@given(st.integers(0, 10**6), st.integers(2, 10), st.floats(0.03, 0.2))
def test_dbscan_gives_scikit_learn_s_labels(seed, min_points, eps):
    distances = euclidean(np.random.default_rng(seed).random((120, 2)).round(2))
    theirs = DBSCAN(eps, min_samples=min_points, metric="precomputed").fit_predict(distances)
    assert dbscan(distances, min_points, eps).tolist() == theirs.tolist()

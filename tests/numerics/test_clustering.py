import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score

from plantar_dash.analyses.profiles.features import measure
from plantar_dash.analyses.profiles.method.distances import distance_matrix, euclidean
from plantar_dash.model.errors import Refused
from plantar_dash.numerics.clustering import density, search
from plantar_dash.numerics.clustering.medoids import k_medoids, medoid, silhouettes
from plantar_dash.numerics.presets import Preprocessing
from plantar_dash.pipeline.cohort import Selection, select
from tests.builders import features, standing_foot


def cost(matrix, labels):
    return sum(medoid(matrix, np.flatnonzero(labels == label))[1] for label in set(labels))


def scattered(seed, size):
    return euclidean(np.random.default_rng(seed).random((size, 3)))


def best_of(matrix, algorithm):
    people = np.arange(len(matrix)) // 2
    return search.best_run(list(search.sweep(matrix, people, algorithm, search.candidates(matrix, algorithm), 0)))


@given(st.integers(0, 9999), st.integers(2, 4))
def test_k_medoids_finds_the_exhaustive_optimum(seed, k):
    matrix = scattered(seed, 11)
    least = min(matrix[list(medoids)].min(axis=0).sum() for medoids in itertools.combinations(range(11), k))
    assert cost(matrix, k_medoids(matrix, k, 0)) == pytest.approx(least)


def test_k_medoids_never_costs_more_than_scikit_learn_extra(demo, gaitpdb_study, tmp_path):
    uv = [sys.executable, "-m", "uv"]
    if subprocess.run([*uv, "python", "find", "3.11"], capture_output=True).returncode:
        pytest.skip("scikit-learn-extra needs Python 3.11, which is not installed.")
    matrices = {f"random {seed}": scattered(seed, 60 + 150 * seed) for seed in range(3)}
    for name, study in (("demo", demo), ("gaitpdb", gaitpdb_study)):
        feet = measure(study, select(study, Selection()), Preprocessing()).features
        matrices |= {f"{name} {distance}": distance_matrix(feet, distance) for distance in ("rpp", "pairs", "centers")}
    np.savez(tmp_path / "matrices.npz", **matrices)
    script = Path(__file__).parents[1] / "reference_pam.py"
    reference = json.loads(subprocess.check_output([*uv, "run", "--quiet", script, tmp_path / "matrices.npz"]))
    for name, matrix in matrices.items():
        for k, theirs in enumerate(reference[name], 2):
            assert cost(matrix, k_medoids(matrix, k, 0)) <= theirs + 1e-9, (name, k)


@given(st.integers(0, 9999))
def test_silhouettes_are_scikit_learn_s_also_with_a_lone_point(seed):
    matrix, labels = scattered(seed, 20), np.r_[np.random.default_rng(seed).integers(-1, 2, 19), 5]
    assert silhouettes(matrix, labels) == pytest.approx(silhouette_samples(matrix, labels, metric="precomputed"))


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_linkage_cuts_are_scikit_learn_s(linkage):
    matrix = scattered(0, 40)
    for k in range(2, 11):
        theirs = AgglomerativeClustering(k, metric="precomputed", linkage=linkage).fit_predict(matrix)
        assert adjusted_rand_score(search.clusterer(matrix, linkage, 0)(k), theirs) == 1


def test_a_cut_gives_k_clusters_where_heights_tie():
    assert len(set(search.clusterer(euclidean(np.arange(8.0)[:, None]), "single", 0)(3))) == 3


def test_dbscan_sets_far_points_aside_and_counts_them_as_one_group():
    matrix = euclidean(np.r_[np.arange(12) * 0.01, 1 + np.arange(12) * 0.01, 5, 9][:, None])
    run = search.judge(matrix, density.dbscan(matrix, 3), np.arange(26), 3)
    assert run.labels == [0] * 12 + [1] * 12 + [-1, -1]
    assert run.silhouette == pytest.approx(silhouette_score(matrix, run.labels, metric="precomputed"))


def test_one_outlier_against_the_rest_is_not_chosen():
    random = np.random.default_rng(0)
    matrix = euclidean(np.r_[random.normal(0, 0.3, 20), random.normal(3, 0.3, 20), 60][:, None])
    run = best_of(matrix, "average")
    assert (run.k, run.profiles, run.labels[-1]) == (3, [0, 1], 2)


def test_a_very_small_study_shows_the_best_silhouette_but_does_not_qualify():
    run = best_of(euclidean(np.array([[0, 0.1, 0.2, 5, 5.1, 5.2]]).T), "kmedoids")
    assert (run.k, run.qualifies) == (2, False)


def test_too_few_feet_for_k():
    with pytest.raises(Refused, match="Too few feet for k = 6: the cohort has 6 feet"):
        search.candidates(scattered(0, 6), "kmedoids", 6)


def test_a_distance_that_is_not_finite_never_reaches_a_clustering():
    with pytest.raises(ValueError, match="finite"):
        search.clusterer(np.full((4, 4), np.nan), "kmedoids", 0)


def test_planted_hot_spots_are_recovered_through_spikes_and_any_time_seated():
    random, planted = np.random.default_rng(3), np.repeat([0, 3, 5, 7], 12)
    feet = []
    for hot in planted:
        load_kpa = np.where(np.arange(8) == hot, 4, 1) * random.uniform(30, 70) * random.normal(1, 0.1, 8)
        feet.append(features(standing_foot(random, load_kpa, random.uniform(0.25, 0.7))[0]))
    assert adjusted_rand_score(planted, best_of(distance_matrix(feet, "rpp"), "kmedoids").labels) >= 0.95


def test_the_kmedoids_estimator_still_works_for_whoever_imports_us():
    code = (
        "import plantar_dash.numerics.clustering.medoids, kmedoids, sklearn.base;"
        "assert isinstance(kmedoids.KMedoids(2), sklearn.base.BaseEstimator)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

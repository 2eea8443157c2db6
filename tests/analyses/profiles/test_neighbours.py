from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from plantar_dash.analyses.profiles.documents import sentences
from plantar_dash.analyses.profiles.method.distances import distance_matrix, euclidean
from plantar_dash.analyses.profiles.method.neighbours import nearest_neighbours
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.method.trust import assess
from plantar_dash.numerics.clustering import search
from plantar_dash.pipeline.progress import silent
from tests.analyses.profiles.test_placing import demo_feet
from tests.analyses.profiles.test_trust import planted

PEOPLE = np.arange(86) // 2
# Any grouping beats these, which saves time and can only make a verdict kinder.
EASY_NULLS = [0.0] * 99


def demo(seed):
    feet, _ = demo_feet(seed)
    return feet, np.array([foot.mean_rpp for foot in feet])


def trust_at(mean_rpp, k, nulls=()):
    distances = euclidean(mean_rpp)
    (run,) = search.sweep(distances, PEOPLE, "kmedoids", [k], 0)
    return assess(mean_rpp, distances, PEOPLE, run, Method(k=k), silent, nulls)


@pytest.mark.parametrize("seed", range(10))
def test_four_planted_patterns_are_reliable_as_four_and_never_as_more(seed):
    feet, mean_rpp = demo(seed)
    assert trust_at(mean_rpp, 4).verdict == "reliable"
    for distance in ("rpp", "pairs", "centers"):
        distances = distance_matrix(feet, distance)
        for algorithm in ("kmedoids", "dbscan", "single", "complete", "average"):
            for run in search.sweep(distances, PEOPLE, algorithm, search.K_RANGE, 0):
                if len(run.profiles) > 4:
                    inside = np.isin(run.labels, run.profiles)
                    pairs = nearest_neighbours(mean_rpp[inside], np.array(run.labels)[inside], PEOPLE[inside], 0)
                    assert not all(pair.are_apart for pair in pairs), (distance, algorithm, run.k)


def test_a_pattern_cut_in_two_is_tentative_though_it_passes_every_other_check():
    trust = trust_at(demo(0)[1], 5, EASY_NULLS)
    assert (trust.is_separated, trust.unstable) == (True, [])
    assert (len(trust.not_apart), trust.verdict) == (1, "tentative")
    (pair,) = trust.not_apart
    only_run = SimpleNamespace(scores=[], chosen=SimpleNamespace(clusters=5))
    clause = sentences.not_apart(only_run, trust)
    assert clause == f"profiles {pair.first} and {pair.second} are not apart and may be one pattern cut in two"


@pytest.mark.parametrize("seed", range(10))
def test_the_halves_of_a_stretched_pattern_are_not_apart(seed):
    random = np.random.default_rng(seed)
    per_person = planted(random, 3)
    per_person[::3] += random.uniform(-0.25, 0.25, (15, 1))
    feet = np.repeat(per_person, 2, axis=0) + random.normal(0, 0.02, (86, 8))
    trust = trust_at(feet, 4, EASY_NULLS)
    assert bool(trust.not_apart) == (len(trust.stability) == 4)


def test_neighbours_by_hand():
    points = np.array([0, 1, 2, 10, 11, 12, 40, 41, 42.0])[:, None]
    labels = np.repeat([0, 1, 2], 3)
    near, far = nearest_neighbours(points, labels, np.arange(9), 0)
    assert [(pair.first, pair.second) for pair in (near, far)] == [(1, 2), (2, 3)]
    assert (near.gap, far.gap) == pytest.approx((10 / (2 / 3), 30 / (2 / 3)))
    assert near.silhouette == pytest.approx(silhouette_score(points[:6], labels[:6]))

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from plantar_dash.analyses.profiles.method.distances import euclidean
from plantar_dash.analyses.profiles.method.result import ClusteredFoot
from plantar_dash.analyses.profiles.method.settings import Method
from plantar_dash.analyses.profiles.method.trust import Trust, assess, left_right_agreement, repeat_agreement
from plantar_dash.model.recording import Entry, Label
from plantar_dash.numerics.clustering import search, stability
from plantar_dash.pipeline.progress import silent

PEOPLE = 43
ODD = np.array([1, 0, 1, 0, 1, 0, 1, 0.0])


def judge(random, per_person, algorithm="kmedoids"):
    """Both feet of each person, alike as real ones are, through the default choice of k and the verdict."""
    feet = np.repeat(per_person, 2, axis=0) + random.normal(0, 0.02, (2 * len(per_person), 8))
    people, distances = np.arange(len(feet)) // 2, euclidean(feet)
    run = search.best_run(list(search.sweep(distances, people, algorithm, search.K_RANGE, 0)))
    return assess(feet, distances, people, run, Method(algorithm=algorithm), silent)


def planted(random, profiles):
    patterns = np.where(np.eye(8)[random.choice(8, profiles, replace=False)], 0.9, 0.35)
    return patterns[np.arange(PEOPLE) % profiles] + random.normal(0, 0.04, (PEOPLE, 8))


@pytest.mark.parametrize("with_odd_person", [False, True])
@pytest.mark.parametrize(("seed", "profiles"), list(enumerate([2, 3, 4, 4, 5])))
def test_planted_profiles_are_reliable_and_each_is_highly_stable(seed, profiles, with_odd_person):
    random = np.random.default_rng(seed)
    trust = judge(random, np.vstack([planted(random, profiles), *[ODD] * with_odd_person]))
    assert (trust.verdict, len(trust.stability)) == ("reliable", profiles)
    assert min(trust.stability.values()) >= 0.85


@pytest.mark.parametrize("algorithm", ["dbscan", "single", "average"])
def test_other_algorithms_are_judged_by_their_own_resamples(algorithm):
    random = np.random.default_rng(1)
    assert judge(random, planted(random, 3), algorithm).verdict == "reliable"


WITHOUT_PROFILES = {
    "independent regions": lambda random: random.normal(0.5, 0.12, (PEOPLE, 8)),
    "heavy tails": lambda random: np.clip(0.5 + 0.06 * random.standard_t(2, (PEOPLE, 8)), 0, 1),
    "one odd person": lambda random: np.vstack([random.normal(0.5, 0.05, (PEOPLE - 1, 8)), ODD]),
    "one load factor": lambda random: random.normal(0.5, 0.16, (PEOPLE, 1)) + random.normal(0, 0.03, (PEOPLE, 8)),
}


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", WITHOUT_PROFILES)
def test_a_cohort_without_profiles_is_never_reliable(kind, seed):
    random = np.random.default_rng(seed)
    assert judge(random, WITHOUT_PROFILES[kind](random)).verdict != "reliable"


@pytest.mark.parametrize(
    ("silhouette", "best_null", "jaccard", "qualifies", "verdict"),
    [
        (0.6, 0.4, 0.75, True, "reliable"),
        (0.5, 0.4, 0.9, True, "tentative"),
        (0.6, 0.4, 0.74, True, "tentative"),
        (0.6, 0.6, 0.9, True, "no reliable profiles"),
        (0.9, 0.4, 0.9, False, "no reliable profiles"),
    ],
)
def test_the_verdict_s_rules(silhouette, best_null, jaccard, qualifies, verdict):
    assert Trust(qualifies, silhouette, [0.2] * 98 + [best_null], {1: 1.0, 2: jaccard}).verdict == verdict


def test_resamples_take_whole_people_once_and_score_by_jaccard():
    labels, people, seen = np.repeat([0, 1], [8, 4]), np.arange(12) // 2, []
    positions = np.tile(np.arange(12.0), (12, 1))  # Lets the stand-in below see which points it was given.

    def all_in_one(part):
        seen.append(part[0].astype(int))
        return np.zeros(len(part), dtype=int)

    scores = list(stability.resampled_jaccards(positions, labels, people, all_in_one, 0))
    assert len(scores) == 100
    for drawn, score in zip(seen, scores, strict=True):
        assert set(np.bincount(people[drawn])) <= {0, 2}
        assert score == pytest.approx([(labels[drawn] == c).mean() or np.nan for c in (0, 1)], nan_ok=True)


def test_null_cohorts_are_uniform_with_each_principal_axis_s_sd():
    points, seen = np.random.default_rng(0).normal(size=(500, 2)) @ [[3, 3], [-1, 1]], []
    nulls = stability.null_silhouettes(points, 250, lambda cohort: seen.append(cohort) or euclidean(cohort), 0)
    next(nulls)
    sds = np.sqrt(np.linalg.eigvalsh(np.cov(points.T)))[::-1]
    assert seen[0].std(axis=0) == pytest.approx(sds, rel=0.1)
    assert (np.abs(seen[0]) <= 3**0.5 * sds).all()


def test_the_map_keeps_the_distances_of_points_that_lie_in_a_plane():
    points = np.random.default_rng(0).normal(size=(20, 2)) @ np.random.default_rng(1).normal(size=(2, 8))
    mapped, share = stability.plane_map(euclidean(points))
    assert (pdist(mapped), share) == (pytest.approx(pdist(points)), pytest.approx(1))


def test_agreement_counts_each_person_once():
    stated = ["A 1 left 1", "A 1 right 1", "A 2 left 1", "A 2 right 2", "B 1 left 2", "B 1 right 2"]
    feet = [ClusteredFoot(Entry(Label(*s.split()[:3]), *[None] * 7), int(s[-1]), None, None, None) for s in stated]
    assert vars(left_right_agreement(feet)) == {"people": 2, "share": 0.75, "by_chance": 0.5}
    assert vars(repeat_agreement(feet)) == {"people": 1, "share": 0.5, "by_chance": 0.5}
    assert repeat_agreement(feet[:2]) is None

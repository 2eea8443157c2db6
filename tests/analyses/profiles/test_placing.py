from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from plantar_dash.analyses.profiles.method.distances import distance_matrix
from plantar_dash.analyses.profiles.method.placing import place, placing_rule
from plantar_dash.analyses.profiles.method.result import describe_clusters
from plantar_dash.demo.cohort import PATIENTS_ONLY, cohort
from plantar_dash.model.layouts import STANDARD
from plantar_dash.numerics.clustering import search
from tests.builders import features, standing_foot

PATTERNS_KPA = np.where(np.eye(8)[[0, 3, 7, 5]], 160, 45)
EVERY_DISTANCE = pytest.mark.parametrize("distance", ["rpp", "pairs", "centers"])


def frozen(feet, planted, distance):
    """A reference of these feet, and the planted pattern that each of its profiles stands for."""
    distances, people, k = distance_matrix(feet, distance), np.arange(len(feet)) // 2, len(set(planted))
    (run,) = search.sweep(distances, people, "kmedoids", [k], 0)
    clusters = describe_clusters(feet, people, distances, run, STANDARD)
    return placing_rule(feet, distances, clusters, distance), {c.number: planted[c.medoid] for c in clusters}


def planted_feet(seed, patterns):
    random = np.random.default_rng(seed)
    loads = (PATTERNS_KPA[pattern] * random.normal(1, 0.1, 8) for pattern in patterns)
    return [features(standing_foot(random, load, random.uniform(0.25, 0.6), 1500)[0]) for load in loads]


def rates(reference, fresh, absent, distance):
    """The share of fresh feet placed correctly, and of feet of an absent pattern found unlike any."""
    stick, meaning = frozen(*reference, distance)
    right = [meaning.get(place(foot, stick).cluster) == pattern for foot, pattern in zip(*fresh, strict=True)]
    return np.mean(right), np.mean([place(foot, stick).cluster is None for foot in absent])


@cache
def demo_feet(seed):
    feet = [foot for _, own in cohort(seed=seed) for foot in own]
    return [features(foot.pressure_kpa) for foot in feet], [foot.pattern for foot in feet]


def split(feet, patterns):
    known = [(foot, pattern) for foot, pattern in zip(feet, patterns, strict=True) if pattern != PATIENTS_ONLY]
    return tuple(map(list, zip(*known, strict=True))), [
        f for f, p in zip(feet, patterns, strict=True) if p == PATIENTS_ONLY
    ]


def reference_fresh_and_absent(*seeds):
    (first, _), (second, absent), (third, more) = (split(*demo_feet(seed)) for seed in seeds)
    return first, (second[0] + third[0], second[1] + third[1]), absent + more


@pytest.fixture(scope="module")
def demo_like():
    return reference_fresh_and_absent(11, 12, 13)


@EVERY_DISTANCE
def test_fresh_feet_find_their_profile_and_an_absent_pattern_finds_none(demo_like, distance):
    correct, unlike = rates(*demo_like, distance)
    assert unlike >= 0.9
    # `pairs` ignores levels, so it confuses some of the overlapping patterns; see docs/validation.md.
    assert correct >= (0.9 if distance == "pairs" else 0.95)


@pytest.mark.parametrize("distance", ["rpp", "centers"])
def test_hot_spots_too(distance):
    known, fresh = [0, 1, 2] * 16, [0, 1, 2] * 40
    correct, unlike = rates(
        (planted_feet(0, known), known), (planted_feet(1, fresh), fresh), planted_feet(2, [3] * 40), distance
    )
    assert (correct >= 0.95, unlike >= 0.9) == (True, True)


def test_an_extreme_foot_is_unlike_any_even_where_centers_snaps_it_to_an_ordinary_level():
    known = [0, 1, 2] * 16
    stick, _ = frozen(planted_feet(0, known), known, "centers")
    extreme = features(standing_foot(np.random.default_rng(0), np.where(np.eye(8)[0], 2000, 45), 0.3, 1500)[0])
    placed = place(extreme, stick)
    assert placed.distance <= next(anchor.reach for anchor in stick.anchors if anchor.number == placed.nearest)
    assert placed.cluster is None


@EVERY_DISTANCE
def test_distance_and_margin_are_those_of_the_reference_s_own_matrix(demo_like, distance):
    feet, planted = demo_like[0]
    stick, _ = frozen(feet, planted, distance)
    to_medoids = distance_matrix(feet, distance)[5, [feet.index(anchor.medoid) for anchor in stick.anchors]]
    placed, (first, second, _) = place(feet[5], stick), np.argsort(to_medoids)
    assert (placed.nearest, placed.runner_up) == (first + 1, second + 1)
    assert (placed.distance, placed.margin) == pytest.approx(
        (to_medoids[first], to_medoids[second] - to_medoids[first])
    )


@pytest.mark.parametrize("seed", [8, 12, 21])
def test_pairs_finds_an_absent_pattern_though_its_profiles_are_mixed_and_loses_no_placement(seed):
    reference, (fresh, patterns), absent = reference_fresh_and_absent(seed, seed + 1, seed + 2)
    stick, meaning = frozen(*reference, "pairs")
    assert np.mean([place(foot, stick).cluster is None for foot in absent]) >= 0.9

    fences_only = replace(stick, anchors=[replace(anchor, members=None) for anchor in stick.anchors])
    for foot, pattern in zip(fresh, patterns, strict=True):
        if meaning.get(place(foot, fences_only).cluster) == pattern:
            assert meaning.get(place(foot, stick).cluster) == pattern

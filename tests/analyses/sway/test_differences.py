from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from plantar_dash.analyses.sway.method.differences import PostHoc, cluster_names, post_hoc

LABELS = np.repeat([0, 1, 2], [30, 20, 12])
PAIRS = list(combinations(range(3), 2))


@given(st.integers(0, 10**6))
def test_post_hoc_agrees_with_one_test_at_a_time(seed):
    random = np.random.default_rng(seed)
    normal = random.normal(0.6 * LABELS, 1)
    values = np.column_stack([normal, np.exp(2 * normal).round()])
    for column, found in zip(values.T, post_hoc(values, LABELS), strict=True):
        groups = [column[label == LABELS] for label in range(3)]
        tukey = all(stats.shapiro(own).pvalue > 0.05 for own in groups) and stats.bartlett(*groups).pvalue > 0.05
        if tukey:
            differ = [stats.tukey_hsd(*groups).pvalue[pair] < 0.05 for pair in PAIRS]
        else:
            p = [stats.mannwhitneyu(groups[a], groups[b], method="asymptotic").pvalue for a, b in PAIRS]
            differ = multipletests(p, method="fdr_bh")[0]
        assert found == PostHoc(tukey, [pair for pair, own in zip(PAIRS, differ, strict=True) if own])


def test_a_constant_measure_and_a_tiny_cluster_give_no_difference():
    assert post_hoc(np.ones((62, 1)), LABELS) == [PostHoc(False, [])]
    assert post_hoc(np.arange(10.0)[:, None], np.array([0] * 9 + [1])) == [PostHoc(False, [])]


def test_clusters_are_named_by_what_sets_them_apart():
    amplitudes = np.array([(1, 1), (9, 1), (1, 9)], dtype=float)[LABELS]
    features = np.stack([amplitudes, amplitudes, np.ones_like(amplitudes)], axis=2)
    names = cluster_names(np.zeros((62, 5, 2)), features, LABELS)
    assert names == ["Small sway", "Large sway, mostly side to side", "Large sway, mostly front to back"]

from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from plantar_dash.analyses.thermal.method import asymmetry, classifiers, features, regions, scores
from plantar_dash.analyses.thermal.method.classification import best_features
from plantar_dash.analyses.thermal.method.density import densities, mean_densities
from plantar_dash.model.errors import Refused
from plantar_dash.model.thermal import ThermalFoot
from plantar_dash.numerics.validation import person_folds


def oval(rows=100, level_c=28.0, hot_c=0.0, at=(0.28, 0.3)):
    """A left sole that warms by 3 °C towards the heel, with any hot spot."""
    along, across = np.meshgrid(np.linspace(0, 1, rows), np.linspace(0, 1, rows * 2 // 5), indexing="ij")
    image = level_c + 3 * along + hot_c * (np.hypot(along - at[0], (across - at[1]) * 0.4) < 0.09)
    return np.where((2 * along - 1) ** 4 + (2 * across - 1) ** 4 <= 1.01, image, np.nan)


def compared(left, right):
    return asymmetry.compare(ThermalFoot("left", left), ThermalFoot("right", right[:, ::-1]))


def test_regions_and_index_by_hand():
    image = np.pad(np.repeat([20.0, 22, 26, 30], [20, 20, 30, 30])[:, None] * np.ones(40), 7, constant_values=np.nan)
    found, curves = features.measure(ThermalFoot("left", image))
    assert found.median_c.tolist() == [26, 20, 22, 26, 30]
    assert found.iqr_c.tolist() == [8, 0, 0, 0, 0]
    front = (20 + 22 + 26) / 3
    assert found.tci == pytest.approx((25.7 - front + 25.8 - front + 29 - 26.1 + 29 - 26.4) / 4)
    assert curves.profile_c[[0, -1]].tolist() == [20, 30]
    assert np.isnan(found.normal_p[1])


def test_supplied_angiosomes_are_used_and_a_tiny_foot_is_refused():
    image = oval()
    toes = np.broadcast_to(np.arange(100)[:, None] < 10, image.shape)
    found, _ = features.measure(ThermalFoot("left", image, None, dict.fromkeys(("LCA", "LPA", "MCA", "MPA"), toes)))
    assert found.angiosomes_c["LCA"] == pytest.approx(np.nanmean(image[:10]))
    with pytest.raises(Refused, match="too few"):
        features.measure(ThermalFoot("left", oval(15)))


@given(st.integers(30, 160), st.integers(0, 9), st.integers(0, 99))
def test_a_mirrored_foot_with_margins_measures_the_same(rows, margin, seed):
    image = oval(rows) + np.random.default_rng(seed).normal(0, 0.5, oval(rows).shape)
    left = ThermalFoot("left", image)
    right = ThermalFoot("right", np.pad(image[:, ::-1], margin, constant_values=np.nan))
    one, other = (features.measure(foot)[0] for foot in (left, right))
    assert best_features(one) == pytest.approx(best_features(other), abs=1e-4)
    assert one.tci == pytest.approx(other.tci, abs=0.05)
    assert one.iqr_c[0] == pytest.approx(stats.iqr(image, nan_policy="omit"), abs=1e-4)
    assert (sum(regions.own_angiosomes(regions.cropped(left)).values()) <= 1).all()


def test_density_fit_and_colour_agree_with_scipy():
    values = np.random.default_rng(0).gamma(4, 1, 3000) + 22
    found = densities([values])
    assert found.values[0] == pytest.approx(stats.gaussian_kde(values)(found.temperature_c), abs=0.002)
    assert mean_densities([found, densities([values + 9])]).values.sum() / 10 == pytest.approx(1, abs=0.005)
    edges = stats.norm.ppf(np.linspace(0, 1, 11), values[:60].mean(), values[:60].std(ddof=1))
    expected = stats.chisquare(np.histogram(values[:60], edges)[0], ddof=2)
    assert stats.chi2.sf(*features.normal_fit(values[:60])) == pytest.approx(expected.pvalue)
    plane = values.round()
    shape = [stats.skew(plane), stats.kurtosis(plane, fisher=False)]
    entropy = stats.entropy(np.unique(plane, return_counts=True)[1], base=2)
    assert features.colour_moments(plane) == pytest.approx([plane.mean(), plane.std(), plane.var(), *shape, entropy])


def test_a_hot_spot_is_found_on_feet_of_different_sizes():
    found = compared(oval(), oval(130, hot_c=3.5, at=(0.86, 0.5)))
    assert [(site.name, site.warmer) for site in found.flagged] == [("heel", "right")]
    assert found.flagged[0].difference_c == pytest.approx(-3.5, abs=0.2)


def test_hot_pixels_and_a_cold_rim_flag_nothing():
    image = oval()
    image[40, 20] += 15
    image[~ndimage.binary_erosion(np.isfinite(image))] -= 6
    found = compared(image, oval(120))
    assert found.comparable
    assert max(abs(site.difference_c) for site in found.sites) <= 15 / 29  # One of a disc's 29 cells.


def test_unlike_outlines_are_not_compared():
    hollow = oval(level_c=35)
    hollow[20:80, 8:32] = np.nan
    assert compared(oval(), hollow).flagged == []


def test_confirmation_takes_the_same_site_and_side_on_the_next_day():
    day, site = date(2025, 2, 28), asymmetry.ThermalSite("heel", 3.0, 0, 0)
    assert asymmetry.confirmed(day, [site], [(date(2025, 3, 1), [replace(site, difference_c=2.4)])]) == [site]
    others = [(day, [site]), (date(2025, 3, 2), [site]), (None, [site])]
    others.append((date(2025, 3, 1), [replace(site, difference_c=-3.0), replace(site, name="big toe")]))
    assert asymmetry.confirmed(day, [site], others) == []


def twins(seed, shift=0.0, people=40):
    """Two nearly equal feet each, which a split by foot would recognise."""
    random, person = np.random.default_rng(seed), np.repeat(np.arange(people), 2)
    labels = (person % 3 > 0).astype(int)
    rows = random.normal(size=(people, 6))[person] + random.normal(0, 0.01, (2 * people, 6)) + shift * labels[:, None]
    return classifiers.LabelledFeet(rows, person, labels)


def test_classifiers_agree_with_scikit_learn(monkeypatch):
    sample = twins(1, 0.7)
    monkeypatch.setattr(classifiers, "_NEIGHBOURS", (6,))
    folds, svm, knn = person_folds(sample.people, 0, sample.labels), np.zeros(80), np.zeros(80)
    for test in (folds == fold for fold in range(5)):
        known, rows = (sample.features[~test], sample.labels[~test]), sample.features[test]
        svm[test] = make_pipeline(StandardScaler(), SVC(class_weight="balanced")).fit(*known).decision_function(rows)
        knn[test] = make_pipeline(StandardScaler(), KNeighborsClassifier(6)).fit(*known).predict_proba(rows)[:, 1]
    assert classifiers.nested_scores(sample, "untuned svm", 0) == pytest.approx(sample.per_person(svm), abs=0.01)
    assert classifiers.nested_scores(sample, "knn", 0) == pytest.approx(sample.per_person(knn) - 0.5)


@pytest.mark.parametrize("method", ["svm", "knn"])
def test_a_person_s_label_never_reaches_their_own_score(method, monkeypatch):
    sample = twins(2, 0.5)
    monkeypatch.setattr(classifiers, "person_folds", lambda people, *_: people % 5)
    flipped = replace(sample, labels=np.where(sample.people == 7, 1 - sample.labels, sample.labels))
    before, after = (classifiers.nested_scores(one, method, 0) for one in (sample, flipped))
    assert before[7] == after[7]
    assert (before != after).any()


def test_scores_agree_with_scikit_learn_and_their_intervals_with_theory():
    positive = np.arange(200) < 120
    values = (np.random.default_rng(3).normal(size=200) + 1.2 * positive - 0.6).round(1)
    found = scores.performance(positive, values, 0)
    a = roc_auc_score(positive, values)
    assert found.auc.value == pytest.approx(a)
    assert found.f1.low < found.f1.value == pytest.approx(f1_score(positive, values > 0))
    hanley_variance = (a * (1 - a) + 119 * (a / (2 - a) - a * a) + 79 * (2 * a * a / (1 + a) - a * a)) / (120 * 80)
    assert found.auc.high - found.auc.low == pytest.approx(3.92 * hanley_variance**0.5, rel=0.15)
    curve = np.interp(scores.FALSE_POSITIVE_RATES[5:-10], *found.roc)
    assert ((found.band[0, 5:-10] <= curve) & (curve <= found.band[1, 5:-10])).all()
    assert scores.performance(positive, -np.ones(200), 0).precision is None

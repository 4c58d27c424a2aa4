"""Each fast or hand-written part of the blend against an outside library or a plain formula."""

import lightgbm
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from alcs_cdtm.learners.bayesian_logistic import BayesianLogistic, posterior_root
from alcs_cdtm.learners.blend.members import COLUMN_MEMBERS, Nearest, weigh
from alcs_cdtm.learners.blend.sampling import class_cap, class_sample
from alcs_cdtm.learners.blend.trees import Boosting, Trees, read_lightgbm_trees, read_sklearn_tree
from alcs_cdtm.learners.robust_scaling import RobustScaling

X, y = make_classification(600, 6, n_informative=4, n_classes=3, random_state=0)
NUMBERS = np.ones(6, dtype=bool)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_stored_boosting_gives_lightgbms_scores(n_classes):
    goal = (
        {"objective": "multiclass", "num_class": 3} if n_classes == 3 else {"objective": "binary"}
    )
    data = lightgbm.Dataset(X[:300], y[:300] % n_classes)
    model = lightgbm.train({**goal, "verbose": -1, "num_threads": 1}, data, 20)
    totals = Trees.joined(read_lightgbm_trees(model.model_to_string(), n_classes, 1)).totals(
        X, n_classes
    )
    expected = model.predict(X, raw_score=True)
    np.testing.assert_allclose(totals if n_classes == 3 else totals[:, 1], expected, atol=1e-12)


def test_stored_trees_vote_as_scikit_learns_do():
    models = [
        DecisionTreeClassifier(splitter="random", random_state=seed).fit(X[:300], y[:300])
        for seed in range(70)  # enough for several blocks of rows
    ]
    votes = sum(np.eye(3)[model.predict(X)] for model in models)
    np.testing.assert_array_equal(
        Trees.joined(list(map(read_sklearn_tree, models))).totals(X, 3), votes
    )


def test_nearest_gives_the_log_distances(rng):
    scores = Nearest.fit(X[:300], y[:300], NUMBERS, rng).scores(X[300:], 3)
    nearest = [cdist(X[300:], X[:300][y[:300] == code]).min(axis=1) for code in range(3)]
    np.testing.assert_allclose(scores, -np.log(nearest).T, atol=1e-4)


def test_the_model_is_ridge_logistic_regression_on_its_features(rng):
    model = BayesianLogistic.fit(X, y, NUMBERS, rng)
    features = model.features(X)
    outside = LogisticRegression(fit_intercept=False, tol=1e-8, max_iter=5000).fit(features, y)
    np.testing.assert_allclose(
        softmax(model.scores(X), axis=1), outside.predict_proba(features), atol=0.01
    )


def test_the_model_shrinks_noise_and_finds_the_column_that_matters(rng):
    Z = rng.normal(scale=0.7, size=(400, 6))
    noise = BayesianLogistic.fit(Z, rng.integers(2, size=400), NUMBERS, rng)
    signal = BayesianLogistic.fit(Z, (Z[:, 4] > 0).astype(int), NUMBERS, rng)
    of_noise, of_signal = (softmax(each.scores(Z), axis=1)[:, 1] for each in (noise, signal))
    assert of_noise.std() < 0.1 < 0.4 < of_signal.std()
    assert signal.basis.weights[4] > 2 * np.delete(signal.basis.weights, 4).max()


def test_weighing_finds_the_member_that_knows(rng):
    codes = (rng.random(4000) < 0.2).astype(int)
    scores = rng.normal(size=(len(COLUMN_MEMBERS), 4000, 2))
    scores[2] += np.eye(2)[codes]  # now exactly the log likelihoods
    weights, offsets = weigh(scores, codes, rng, list(COLUMN_MEMBERS))
    np.testing.assert_allclose(weights, [0, 0, 1, 0], atol=0.1)
    np.testing.assert_allclose(offsets, 0, atol=0.1)


def test_one_tiny_class_does_not_starve_the_others(rng):
    codes = np.repeat([0, 1, 2], [1000, 2, 100])
    rows = class_sample(codes, class_cap(codes, ratio=3, least=10, total=5000), rng)
    assert np.bincount(codes[np.unique(rows)]).tolist() == [300, 2, 100]


@pytest.mark.parametrize("unit", [1e-310, 1e-200, 1e300])
@pytest.mark.filterwarnings("error")
def test_scaling_ignores_units(unit):
    np.testing.assert_allclose(
        RobustScaling.fit(X * unit)(X * unit), RobustScaling.fit(X)(X), atol=1e-6
    )


def test_scaling_spreads_a_skewed_column_and_leaves_a_rare_flag_small(rng):
    table = np.column_stack([np.exp(3 * rng.normal(size=1000)), np.arange(1000) < 5, np.ones(1000)])
    amounts, flags, constant = RobustScaling.fit(table)(table).T
    assert np.array_equal(np.argsort(amounts), np.argsort(table[:, 0]))
    assert np.median(amounts) - amounts.min() > 1
    assert np.ptp(flags) == pytest.approx(1)
    assert not constant.any()


def test_scaling_keeps_the_weights_of_an_embeddings_columns(rng):
    table = rng.normal(size=(500, 101)) * np.append(np.full(100, 0.1), 1)
    spreads = RobustScaling.fit(table)(table).std(axis=0)
    assert spreads[-1] / spreads[:-1].mean() == pytest.approx(10, rel=0.15)


@pytest.mark.parametrize("splitter", ["best", "random"])
def test_a_stored_tree_splits_as_scikit_learns_does_at_its_thresholds(splitter):
    model = DecisionTreeClassifier(splitter=splitter, random_state=0).fit(X[:, :1], y)
    stored = read_sklearn_tree(model)
    edges = np.concatenate([model.tree_.threshold, stored.thresholds])
    near = [np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf), edges * (1 + 3e-8)]
    rows = np.concatenate(near)[:, None]
    np.testing.assert_array_equal(stored.totals(rows, 3).argmax(axis=1), model.predict(rows))


def test_the_posterior_of_few_rows_and_many_features_has_laplaces_covariance(rng, monkeypatch):
    monkeypatch.setattr("alcs_cdtm.learners.bayesian_logistic._MANY_FEATURES", 10)
    features, informations = rng.normal(size=(5, 40)), rng.random(5)
    root = posterior_root(features, informations)
    precision = features.T @ (informations[:, None] * features) + np.eye(40)
    np.testing.assert_allclose(root.T @ root, np.linalg.inv(precision), atol=1e-12)
    np.testing.assert_allclose(root, root.T, atol=1e-12)  # so no triangular factor was computed


def test_boosting_on_a_wide_table_splits_on_the_columns_that_tell(rng):
    codes = np.arange(80) % 2
    Z = rng.normal(size=(80, 3000))
    Z[:, 2990:] += 3 * codes[:, None]
    model = Boosting.fit(Z[:40], codes[:40], np.ones(3000, dtype=bool), rng)
    assert np.mean(model.scores(Z[40:], 2).argmax(axis=1) == codes[40:]) > 0.9

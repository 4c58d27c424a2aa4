import pickle

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import ks_2samp, rankdata
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from alcs_cdtm import InputError
from alcs_cdtm.copies import copy_groups
from alcs_cdtm.metrics import g_mean
from alcs_cdtm.thresholds import LocalThreshold, NeighborScore, Sweep, ThresholdMover
from alcs_cdtm.thresholds.local import knn_scores
from alcs_cdtm.thresholds.local.knn_scores import FeatureSpace
from alcs_cdtm.thresholds.training import Training
from tests.thresholds.samples import blobs


def literal_closeness(X, y, new, class_rows=5000):
    """Return the closeness of the training rows and of the new ones, a pair of rows at a time."""
    classes = range(y.max() + 1)
    relevance = np.array(
        [max(np.std([np.mean(x[y == c] <= cut) for c in classes]) for cut in x) for x in X.T]
    )

    def place(row):
        ranks = [
            np.interp(value, np.sort(x), np.sort(rankdata(x) - 0.5) / len(x))
            for value, x in zip(row, X.T, strict=True)
        ]
        return relevance / relevance.max() * ((row - X.min(axis=0)) / np.ptp(X, axis=0) + ranks)

    points = [place(row) for row in [*X, *new]]
    result = np.empty((len(points), len(classes)))
    first = list(range(len(points)))  # each row's first copy
    if (groups := copy_groups(X)) is not None:
        first[: len(X)] = groups
    for c in classes:
        rows = sorted({first[row] for row in np.flatnonzero(y == c)})
        if len(rows) > class_rows:
            rows = [rows[int(i * len(rows) / class_rows)] for i in range(class_rows)]
        for i, point in enumerate(points):
            distances = sorted(abs(point - points[j]).sum() for j in rows if j != first[i])
            if not distances:  # a class's only row is as close as the closest other row
                others = (j for j in range(len(X)) if first[j] != first[i])
                distances = sorted(abs(point - points[j]).sum() for j in others)
            result[i, c] = -np.log(np.mean(distances[: np.clip(len(rows) - 1, 1, 3)]) + 0.001)
    return result[: len(X)], result[len(X) :]


def literal_spread_and_weight(scores, y):
    centred = scores - scores.mean(axis=1, keepdims=True)
    groups = [centred[y == c] for c in range(y.max() + 1)]
    means = np.array([group.mean(axis=0) for group in groups])
    variance = np.mean([group.var(axis=0) for group in groups]) + 1e-4 * means.var(axis=0).mean()
    lead = np.mean([means[c, c] - means[:, c].mean() for c in range(len(groups))])
    return variance**0.5, lead / variance


def literal_smoothed_g(scores, y, spread):
    widths = 2 * 1.06 / 1.7 * spread * np.bincount(y) ** -0.2
    recalls = [softmax(scores[y == c] / w, axis=1)[:, c].mean() for c, w in enumerate(widths)]
    return np.prod(recalls) ** (1 / len(recalls))


@pytest.mark.parametrize("sizes", [(60, 12), (40, 2), (40, 15, 3), (30, 20, 9, 6)])
@pytest.mark.parametrize("n_columns", [2, 10])
@pytest.mark.parametrize("class_rows", [5000, 16])
def test_local_threshold_equals_its_definition(sizes, n_columns, class_rows, monkeypatch):
    monkeypatch.setattr(knn_scores, "_CLASS_ROWS", class_rows)
    rng = np.random.default_rng(sum(sizes))
    X, y = blobs(sizes)
    X = np.hstack([X, rng.random((len(X), n_columns - 2))]).round(1)  # ties and duplicates
    new = rng.uniform(-0.2, 1.2, (20, n_columns))
    scores = 2 * np.eye(len(sizes))[y] + rng.normal(size=(len(y), len(sizes)))
    if len(sizes) == 2:
        offsets = LocalThreshold().fit(X, y == 1, scores[:, 1] - scores[:, 0]).offsets(new)
        offsets = np.column_stack([np.zeros(len(new)), offsets])
    else:
        offsets = LocalThreshold().fit(X, y, scores).offsets(new)

    near, near_new = literal_closeness(X, y, new, class_rows)
    spread, near_weight = literal_spread_and_weight(near, y)
    weight = max(near_weight, 0.01 / spread) / literal_spread_and_weight(scores, y)[1]
    constants = offsets - weight * near_new
    constants -= constants[:, :1]
    np.testing.assert_allclose(constants - constants[0], 0, atol=1e-9)

    blended = scores + weight * near + constants[0]
    spread = literal_spread_and_weight(blended, y)[0]
    moves = spread * rng.normal(size=(60, len(sizes))) * np.geomspace(0.01, 3, 60)[:, None]
    best_other = max(literal_smoothed_g(blended + move, y, spread) for move in moves)
    assert literal_smoothed_g(blended, y, spread) > best_other - 1e-5


def test_the_control_is_closeness_plus_a_constant_whatever_the_classifier():
    (X, y), new = blobs((60, 12)), blobs((20, 5), seed=1)[0]
    first, second = (
        ThresholdMover(base, NeighborScore()).fit(X, y).decision_function(new)
        for base in (SVC(), DummyClassifier())
    )
    np.testing.assert_array_equal(first, second)
    near = literal_closeness(X, y, new)[1]
    assert np.ptp(first - (near[:, 1] - near[:, 0])) < 1e-9


def test_two_class_feature_weights_follow_the_kolmogorov_smirnov_statistic():
    X, y = blobs()
    X = np.column_stack([X.round(1), np.ones(len(X))])
    expected = np.array([ks_2samp(x[y == 0], x[y == 1], method="asymp").statistic for x in X.T])
    np.testing.assert_allclose(FeatureSpace(X, y).weights, expected / expected.max())


class Remembering(RidgeClassifier):
    """Scores a row 1 if it was trained on it, and else by the size of its training set."""

    def fit(self, X, y):
        self.seen_ = X[:, 0]
        return super().fit(X, y)

    def decision_function(self, X):
        return np.where(np.isin(X[:, 0], self.seen_), 1, len(self.seen_))


def test_each_row_is_scored_by_a_fit_to_the_four_fifths_that_lack_it():
    training = Training(Remembering(), *blobs((48, 2)))
    assert set(training.out_of_fold_scores(align=False)) == {40}


def test_a_frozen_model_gives_its_own_scores_to_the_rule():
    model, (X, y) = SVC().fit(*blobs(seed=1)), blobs((40, 1))
    scores = model.decision_function(X)
    mover = ThresholdMover(FrozenEstimator(model), LocalThreshold()).fit(X, y)
    expected = scores + LocalThreshold().fit(X, y == 1, scores).offsets(X)
    np.testing.assert_allclose(mover.decision_function(X), expected)


def held_out_g(base, rule, sizes):
    (X, y), (new, truth) = blobs(sizes), blobs([150] * len(sizes), seed=1)
    predicted = ThresholdMover(base, rule).fit(X, y).predict(new)
    return g_mean(truth, predicted, len(sizes))


@pytest.mark.parametrize("sizes", [(150, 25), (150, 20, 10)])
@pytest.mark.parametrize("base", [LogisticRegression(), DummyClassifier()], ids=repr)
def test_it_finds_a_class_that_no_global_cut_can(base, sizes):
    assert held_out_g(base, LocalThreshold(), sizes) > held_out_g(base, Sweep(), sizes) + 0.1


def test_a_forest_that_memorises_its_rows_does_not_mislead_it():
    forest = RandomForestClassifier(20, random_state=0)
    assert held_out_g(forest, LocalThreshold(), (150, 8)) > held_out_g(forest, Sweep(), (150, 8))


def test_the_units_of_the_features_do_not_matter():
    X, y = blobs()
    scores = SVC().fit(X, y).decision_function(X)
    rescaled = X * [1e6, -1e-6] + [5e6, 0]
    np.testing.assert_allclose(
        LocalThreshold().fit(rescaled, y == 1, 1000 * scores).offsets(rescaled) / 1000,
        LocalThreshold().fit(X, y == 1, scores).offsets(X),
        atol=1e-5,
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sizes", [(40, 1), (40, 2), (40, 5), (40, 9, 1), (40, 1, 1), (2, 2)])
def test_tiny_classes_are_predicted(sizes):
    assert held_out_g(SVC(), LocalThreshold(), sizes) > 0.5


@pytest.mark.parametrize(
    ("base", "sizes"),
    [
        (SVC(), (30, 1)),
        (SVC(), (1, 1)),
        (KNeighborsClassifier(10), (7, 3)),
        (QuadraticDiscriminantAnalysis(reg_param=0.1), (30, 2)),
    ],
)
def test_with_too_few_rows_to_refit_it_is_the_control_and_says_so(base, sizes):
    X, y = blobs(sizes)
    mover = ThresholdMover(base, LocalThreshold()).fit(X, y)
    assert mover.rule_.note_.startswith("neighbours alone")
    control = ThresholdMover(base, NeighborScore()).fit(X, y)
    np.testing.assert_array_equal(mover.decision_function(X), control.decision_function(X))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rule", [LocalThreshold(), NeighborScore()], ids=repr)
def test_identical_rows(rule):
    y = np.repeat([0, 1], [20, 5])
    X = np.column_stack([y, np.ones(len(y))])
    np.testing.assert_array_equal(ThresholdMover(SVC(), rule).fit(X, y).predict(X), y)
    assert np.isfinite(ThresholdMover(SVC(), rule).fit(0 * X, y).decision_function(X)).all()


def test_a_fitted_rule_keeps_no_link_to_the_rows_and_survives_pickling():
    X, y = blobs()
    new, mover = X.copy(), ThresholdMover(RidgeClassifier(), LocalThreshold()).fit(X, y)
    expected = mover.decision_function(new)
    X[:] = 0
    restored = pickle.loads(pickle.dumps(mover))
    np.testing.assert_array_equal(restored.decision_function(new), expected)


@pytest.mark.parametrize("seed", [-1, "one", 0.5])
def test_a_bad_seed_is_named(seed):
    with pytest.raises(InputError, match="random_state"):
        ThresholdMover(SVC(), LocalThreshold(random_state=seed)).fit(*blobs())

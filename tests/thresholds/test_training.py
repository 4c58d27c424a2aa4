"""How the classifier is fitted and read: weights, held-out scores, and scores of pairs."""

import warnings

import numpy as np
import pytest
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_classification
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier, StackingClassifier
from sklearn.feature_selection import RFE
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alcs_cdtm import InputError
from alcs_cdtm.thresholds import (
    ODOC,
    THR,
    Baseline,
    LocalThreshold,
    Rule,
    Sweep,
    ThresholdMover,
    Training,
)
from tests.thresholds.samples import blobs

X, y = blobs()
THREE = blobs((60, 20, 10))
WEIGHTS = np.where(y == 1, 5.0, 1.0)
FOREST = RandomForestClassifier(50, random_state=0)
PAIRS = SVC(kernel="linear", C=100, decision_function_shape="ovo")


class OwnWrapper(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self._inner = SVC(decision_function_shape="ovo").fit(X, y)
        self.predict, self.decision_function = self._inner.predict, self._inner.decision_function
        return self


def noisy():
    rows, labels = make_classification(2400, 8, weights=[0.93], class_sep=0.4, random_state=0)
    return rows[:800], labels[:800], rows[800:], labels[800:]


@pytest.mark.parametrize(
    "model",
    [
        PAIRS,
        SVC(C=1e-6, decision_function_shape="ovo"),
        make_pipeline(StandardScaler(), PAIRS),
        FrozenEstimator(make_pipeline(SVC(decision_function_shape="ovo")).fit(*THREE)),
        GridSearchCV(SVC(), {"decision_function_shape": ["ovo"]}, cv=2),
        BaggingClassifier(PAIRS, 3, random_state=0),
        RFE(PAIRS, n_features_to_select=2),
        StackingClassifier([("bayes", GaussianNB())], PAIRS, cv=2),
        OwnWrapper(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_scores_of_pairs_are_refused_wherever_the_model_is_nested(model):
    with pytest.raises(InputError, match="each pair of classes"):
        ThresholdMover(model).fit(*THREE)


@pytest.mark.parametrize(
    "model", [SVC(), OneVsRestClassifier(PAIRS), StackingClassifier([("pairs", PAIRS)], cv=2)]
)
def test_scores_of_classes_are_taken_whatever_lies_inside(model):
    mover = ThresholdMover(model, Baseline()).fit(*THREE)
    assert np.mean(mover.predict(THREE[0]) == mover.estimator_.predict(THREE[0])) > 0.95


def test_with_no_rule_a_memorising_model_still_finds_the_rare_class():
    rows, labels, new, truth = noisy()
    with warnings.catch_warnings(action="error"):
        held_out = ThresholdMover(FOREST).fit(rows, labels).predict(new)
    with pytest.warns(UserWarning, match="own training rows perfectly"):
        in_sample = ThresholdMover(FOREST, Sweep()).fit(rows, labels).predict(new)
    assert recall_score(truth, held_out) > recall_score(truth, in_sample) + 0.1
    assert balanced_accuracy_score(truth, held_out) > balanced_accuracy_score(truth, in_sample)


def test_perfect_scores_of_many_classes_are_warned_of():
    with pytest.warns(UserWarning, match="KNeighborsClassifier .* ODOC learns its threshold"):
        ThresholdMover(KNeighborsClassifier(1), ODOC()).fit(*THREE)


@pytest.mark.parametrize(
    ("model", "rule"),
    [
        (KNeighborsClassifier(1), Baseline()),
        (KNeighborsClassifier(1), THR()),
        (KNeighborsClassifier(1), LocalThreshold()),
        (FrozenEstimator(KNeighborsClassifier(1).fit(X, y)), Sweep()),
        (LogisticRegression(), Sweep()),
    ],
)
def test_no_warning_where_training_scores_do_no_harm(model, rule):
    with warnings.catch_warnings(record=True, action="always") as caught:
        ThresholdMover(model, rule).fit(X, y)
    assert caught == []


def test_with_no_rule_a_frozen_models_scores_are_swept_as_they_are():
    frozen = FrozenEstimator(SVC().fit(*blobs(seed=1)))
    unnamed, named = (ThresholdMover(frozen, rule).fit(X, y).rule_ for rule in (None, Sweep()))
    assert unnamed.offset_ == named.offset_


def test_with_no_rule_too_few_rows_fall_back_with_a_note():
    mover = ThresholdMover(SVC()).fit(*blobs((20, 1)))
    assert "too few rows" in mover.rule_.note_


def test_a_precomputed_kernel_is_held_out_by_rows_and_columns():
    by_kernel = Training(SVC(kernel="precomputed", C=50), X @ X.T, y).out_of_fold_scores()
    by_rows = Training(SVC(kernel="linear", C=50), X, y).out_of_fold_scores()
    np.testing.assert_allclose(by_kernel, by_rows, atol=1e-3)


def test_aligning_removes_the_drift_between_an_underfitted_models_folds():
    training = Training(LogisticRegression(C=0.001), *blobs((148, 12)))
    drifts = [
        np.std(training.out_of_fold_scores(align=align) - training.scores)
        for align in (True, False)
    ]
    assert drifts[0] < drifts[1] / 10


@pytest.mark.parametrize("routing", [False, True])
def test_sample_weight_reaches_every_fit(routing):
    def pipeline(**options):
        scaler, model = StandardScaler(), LogisticRegression(**options)
        if routing:
            scaler.set_fit_request(sample_weight=False)
            model.set_fit_request(sample_weight=True)
        return make_pipeline(scaler, model)

    with config_context(enable_metadata_routing=routing):
        weighted = ThresholdMover(pipeline()).fit(X, y, sample_weight=list(WEIGHTS))
        expected = ThresholdMover(pipeline(class_weight={0: 1, 1: 5})).fit(X, y)
    np.testing.assert_allclose(weighted.decision_function(X), expected.decision_function(X))


def test_sample_weight_is_routed_through_an_outer_pipeline():
    with config_context(enable_metadata_routing=True):
        mover = ThresholdMover(LogisticRegression().set_fit_request(sample_weight=True))
        make_pipeline(mover).fit(X, y, sample_weight=WEIGHTS)
        with pytest.raises(InputError, match="set_fit_request"):
            ThresholdMover(LogisticRegression()).fit(X, y, sample_weight=WEIGHTS)
    expected = LogisticRegression().fit(X, y, sample_weight=WEIGHTS)
    np.testing.assert_array_equal(mover.estimator_.coef_, expected.coef_)


@pytest.mark.parametrize(
    ("model", "weights", "message"),
    [
        (KNeighborsClassifier(), WEIGHTS, "takes no sample_weight"),
        (FrozenEstimator(SVC().fit(X, y)), WEIGHTS, "not fitted again"),
        (SVC(), WEIGHTS[1:], "each of 175 rows"),
        (SVC(), -WEIGHTS, "from 0"),
        (SVC(), y, "every row of a class"),
    ],
)
def test_weights_that_cannot_be_used_are_refused(model, weights, message):
    with pytest.raises(InputError, match=message):
        ThresholdMover(model).fit(X, y, sample_weight=weights)


class Careless(Rule):
    def __init__(self, rows):
        self.rows = rows

    def fit_training(self, training):
        self.scorer_ = training.refit(self.rows)

    def move_scores(self, X, scores):
        return self.scorer_(X)[:, None]


@pytest.mark.parametrize(
    ("model", "rows", "message"),
    [
        (SVC(), np.flatnonzero(y), "every class"),
        (FrozenEstimator(SVC().fit(X, y)), np.arange(len(y)), "unfrozen"),
        (SVC(), np.arange(len(y)), r"Careless\.move_scores must return"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*own training rows perfectly")
def test_misused_hooks_are_explained(model, rows, message):
    with pytest.raises(InputError, match=message):
        ThresholdMover(model, Careless(rows)).fit(X, y).predict(X)

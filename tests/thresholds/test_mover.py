import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from alcs_cdtm import InputError
from alcs_cdtm.metrics import g_mean
from alcs_cdtm.registry import RULES
from alcs_cdtm.thresholds import CDTM, ODOC, THR, Baseline, Rule, ThresholdMover
from tests.thresholds.samples import blobs

BUILT_IN = [rule for entry in RULES.values() if isinstance(rule := entry.build(), Rule)]


class MedianCut(Rule):
    def fit(self, X, is_minority, scores):
        self.cut_ = np.median(scores[is_minority])
        return self

    def offsets(self, X):
        return np.full(len(X), -self.cut_)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("rule", [None, *BUILT_IN, CDTM(classifier_per_cluster=True)], ids=repr)
def test_scikit_learn_checks(rule):
    check_estimator(ThresholdMover(GaussianNB() if rule else LogisticRegression(), rule))


@pytest.mark.parametrize("rule", BUILT_IN, ids=repr)
@pytest.mark.parametrize("base", [SVC(), GaussianNB()], ids=repr)
def test_the_minority_is_found_whatever_its_name(rule, base):
    X, y = blobs()
    frame = pd.DataFrame(X, columns=["a", "b"], index=np.arange(len(X))[::-1])
    by_code = ThresholdMover(base, rule).fit(X, y).predict(X)
    names = np.array(["ok", "fraud"])
    by_name = ThresholdMover(base, rule).fit(frame, pd.Series(names[y])).predict(frame)
    assert np.mean(by_name == names[by_code]) > 0.98


@pytest.mark.parametrize("sizes", [(150, 25), (25, 150), (100, 30, 20)])
@pytest.mark.parametrize("base", [LogisticRegression(C=50), GaussianNB()], ids=repr)
def test_baseline_predicts_as_the_classifier_does(sizes, base):
    X, y = blobs(sizes)
    mover = ThresholdMover(base, Baseline()).fit(X, y)
    np.testing.assert_array_equal(mover.predict(X), mover.estimator_.predict(X))


def test_moving_rescues_a_classifier_that_always_predicts_the_majority():
    X, y = blobs()
    mover = ThresholdMover(LogisticRegression(C=0.01)).fit(X, y)
    assert g_mean(y, mover.estimator_.predict(X), 2) == 0
    assert g_mean(y, mover.predict(X), 2) > 0.6


@pytest.mark.parametrize("rule", BUILT_IN, ids=repr)
def test_a_frozen_model_is_left_as_it_is(rule):
    model = SVC().fit(*blobs(seed=1))
    X, y = blobs()
    before = model.decision_function(X)
    mover = ThresholdMover(FrozenEstimator(model), rule).fit(X, y)
    np.testing.assert_array_equal(mover.estimator_.decision_function(X), before)
    assert np.isfinite(mover.decision_function(X)).all()


def test_grid_search_reaches_the_rule_through_a_pipeline():
    pipeline = make_pipeline(MinMaxScaler(), ThresholdMover(SVC(), CDTM()))
    grid = {"thresholdmover__rule__eps": [0.1, 0.2], "thresholdmover__estimator__C": [1e-9, 10]}
    search = GridSearchCV(pipeline, grid, scoring="balanced_accuracy", cv=2, error_score="raise")
    best = search.fit(*blobs()).best_estimator_[-1]
    assert best.rule_.eps == search.best_params_["thresholdmover__rule__eps"]
    assert search.best_score_ > 0.7


def test_text_reaches_the_classifier_untouched():
    texts, y = ["pay now", "hello", "hello there", "see you", "now pay"], [1, 0, 0, 0, 1]
    mover = ThresholdMover(make_pipeline(CountVectorizer(), LogisticRegression())).fit(texts, y)
    assert mover.predict(["pay", "hello"]).tolist() == [1, 0]


def test_categories_work_with_a_global_rule_and_are_explained_otherwise():
    frame, y = pd.DataFrame({"kind": list("aaaaaabb")}), [0] * 6 + [1] * 2
    base = make_pipeline(make_column_transformer((OneHotEncoder(), ["kind"])), SVC())
    assert ThresholdMover(base, ODOC()).fit(frame, y).predict(frame).tolist() == y
    with pytest.raises(InputError, match="encoder or imputer before"):
        ThresholdMover(base, CDTM()).fit(frame, y)


def test_a_rule_of_ones_own():
    X, y = blobs((150, 24))
    predicted = ThresholdMover(SVC(), MedianCut()).fit(X, 1 - y).predict(X)
    assert np.mean(predicted[y == 1] == 0) == 0.5


@pytest.mark.parametrize("offsets", [lambda X: np.zeros((len(X), 1)), lambda X: X[:, 0] * np.nan])
def test_bad_offsets_are_refused(offsets, monkeypatch):
    monkeypatch.setattr(MedianCut, "offsets", staticmethod(offsets))
    X, y = blobs()
    with pytest.raises(InputError, match=r"MedianCut\.offsets"):
        ThresholdMover(SVC(), MedianCut()).fit(X, y).predict(X)


@pytest.mark.parametrize(
    ("mover", "sizes", "message"),
    [
        (ThresholdMover(SVC(), THR()), (50, 9, 9), "LocalThreshold, ODOC and Sweep"),
        (ThresholdMover(SVC()), (50,), "another class"),
        (ThresholdMover(SVC(), "ODOC"), (50, 9), "instance of Rule"),
        (ThresholdMover(LinearRegression()), (50, 9), "neither decision_function"),
        (ThresholdMover(SVC(decision_function_shape="ovo")), (50, 9, 9, 9), "column per class"),
        (ThresholdMover(FrozenEstimator(SVC().fit(*blobs((9, 9, 9))))), (50, 9), "knows the"),
        (ThresholdMover(SVC(), CDTM()), (3_000_000, 9), "takes at most"),
    ],
)
def test_mistakes_are_explained(mover, sizes, message):
    with pytest.raises(InputError, match=message):
        mover.fit(*blobs(sizes))

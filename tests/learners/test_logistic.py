import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from alcs_cdtm.learners import OneVsRestLogistic
from tests.data.available import load_or_skip


@parametrize_with_checks([OneVsRestLogistic()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["glass", "wine", "electrical", "pendigits", "dermatology"])
@pytest.mark.parametrize("C", [0.1, 1.0])
@pytest.mark.filterwarnings("ignore")
def test_equals_scikit_learn_run_to_convergence(name, C):
    data = load_or_skip(name)
    rows = np.random.default_rng(0).choice(len(data.y), 30, replace=False)
    X, y, X_new = data.X[rows], data.y[rows], data.X[:200]
    converged = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12, max_iter=1000)
    ours, theirs = OneVsRestLogistic(C=C).fit(X, y), OneVsRestClassifier(converged).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X_new), theirs.predict_proba(X_new), atol=1e-5)
    np.testing.assert_array_equal(ours.predict(X_new), theirs.predict(X_new))


@pytest.mark.filterwarnings("error")
def test_converges_on_features_of_very_different_sizes():
    data = load_or_skip("page-blocks")
    for seed in range(30):
        rows = np.random.default_rng(seed).choice(len(data.y), 25, replace=False)
        rows[:5] = [np.flatnonzero(data.y == label)[seed % 20] for label in range(5)]
        model = OneVsRestLogistic().fit(data.X[rows], data.y[rows])
        np.testing.assert_allclose(model.predict_proba(1e3 * data.X[:50]).sum(axis=1), 1)


def test_one_class_is_predicted():
    model = OneVsRestLogistic().fit([[0.0], [1.0]], ["a", "a"])
    assert model.predict([[5.0]]).tolist() == ["a"]
    assert model.predict_proba([[5.0]]).tolist() == [[1.0]]

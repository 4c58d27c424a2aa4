import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from alcs_cdtm import InputError
from alcs_cdtm.learners.elm import ELMClassifier

X = np.random.default_rng(0).random((120, 6))
y = (X[:, 0] + X[:, 1] > 1.3).astype(int)


def test_scores_follow_the_documented_recipe():
    rng = np.random.default_rng(7)
    weights, biases = rng.uniform(-1, 1, (6, 20)), rng.uniform(0, 1, 20)
    hidden = 1 / (1 + np.exp(-(X @ weights + biases)))
    expected = hidden @ np.linalg.pinv(hidden) @ (2 * y - 1)
    scores = ELMClassifier(random_state=7).fit(X, y).decision_function(X)
    np.testing.assert_allclose(scores, expected, atol=1e-8)


def test_a_weight_acts_as_repeated_rows():
    repeats = np.arange(len(y)) % 4
    weighted = ELMClassifier(random_state=0).fit(X, y, sample_weight=repeats)
    repeated = ELMClassifier(random_state=0).fit(X.repeat(repeats, axis=0), y.repeat(repeats))
    np.testing.assert_allclose(
        weighted.decision_function(X), repeated.decision_function(X), atol=1e-8
    )


def test_no_hidden_units_is_refused():
    with pytest.raises(InputError, match="n_hidden"):
        ELMClassifier(n_hidden=0).fit(X, y)


def test_scikit_learn_checks():
    check_estimator(ELMClassifier(), on_skip=None)

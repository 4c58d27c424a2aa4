from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from alcs_cdtm.errors import InputError
from alcs_cdtm.selection.design.ted import TED
from tests.selection.design.reference_maed import literal_greedy_order


@pytest.fixture
def X():
    rows = np.random.default_rng(0).normal(size=(60, 4))
    return np.vstack([rows, rows[:10]])


def test_the_whole_order_is_the_literal_one(X):
    squares = cdist(X, X, "sqeuclidean")
    K = np.exp(-squares / squares.mean())
    assert list(TED().queries(X, 2)) == literal_greedy_order(K, len(X), 0.1)


def test_each_pick_best_lowers_the_ridge_reconstruction_error(X):
    K = np.exp(-cdist(X, X, "sqeuclidean") / (2 * 1.5**2))

    def explained(rows):
        ridge = 0.3 * np.eye(len(rows))
        return np.trace(K[:, rows] @ np.linalg.solve(K[np.ix_(rows, rows)] + ridge, K[rows]))

    order = list(islice(TED(width=1.5, alpha=0.3).queries(X, 2), 8))
    for step, row in enumerate(order):
        earlier = order[:step]
        best = max(explained([*earlier, other]) for other in set(range(len(X))) - set(earlier))
        assert explained([*earlier, row]) == pytest.approx(best, rel=1e-9)


def test_the_default_ignores_unit_and_origin(X):
    assert list(TED().queries(1000 * X + 1e7, 2)) == list(TED().queries(X, 2))


@pytest.mark.parametrize("params", [{"width": -1}, {"alpha": float("nan")}])
def test_bad_parameters_are_named(X, params):
    with pytest.raises(InputError, match=next(iter(params))):
        TED(**params).queries(X, 2)

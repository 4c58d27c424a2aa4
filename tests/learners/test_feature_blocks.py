"""How the learners find an embedding among the columns, scale it and learn from it."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge as StockKernelRidge
from sklearn.linear_model import Ridge as StockRidge
from sklearn.preprocessing import scale
from sklearn.utils.class_weight import compute_sample_weight

from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.feature_blocks import embedding_width_of, standardised_in_blocks
from alcs_cdtm.learners.ridge import KernelRidge, Ridge, held_out_error
from tests.small_models import long_tail


def proportional(found, expected):
    return np.allclose(found / found.std(), expected / expected.std())


def test_an_embedding_is_known_by_its_rows_of_one_length():
    (X, y), rng = long_tail(), np.random.default_rng(0)
    numbers, one_hot = rng.normal(size=(400, 70)), np.eye(12)[y]
    signs = rng.choice([-1.0, 1.0], (400, 12))
    assert embedding_width_of(np.hstack([numbers, one_hot, signs, 5 * X])) == 24
    assert embedding_width_of(X.astype(np.float32).astype(float)) == embedding_width_of(X[:2]) == 24
    for table in (
        numbers,
        one_hot,
        signs,
        scale(X),
        numbers * 1e200,
        np.hstack([numbers, one_hot]),
    ):
        assert embedding_width_of(table) == 0


def test_an_embedding_is_scaled_as_one_block():
    X, _ = long_tail(n_others=3)
    Z = standardised_in_blocks(X, scale(X), None)
    assert Z[:, 3:].var(axis=0).sum() == pytest.approx(3)
    assert proportional(Z[:, 3:], X[:, 3:] - X[:, 3:].mean(axis=0))


@pytest.mark.parametrize("n_labels", [15, 100])
def test_the_ridges_equal_scikit_learns(n_labels):
    X, y = long_tail()
    Z, codes = X[:n_labels], np.unique(y[:n_labels], return_inverse=True)[1]
    weights, k = compute_sample_weight("balanced", codes), codes.max() + 1
    targets, with_ones = np.eye(k)[codes] - 1 / k, np.column_stack([X, np.ones(len(X))])

    def stock(rows):
        return StockRidge(4, fit_intercept=False).fit(with_ones[rows], targets[rows], weights[rows])

    rows = np.arange(n_labels)
    assert proportional(Ridge.fit(Z, codes, X, None).scores(X), stock(rows).predict(with_ones))
    held_out = np.vstack([stock(np.delete(rows, i)).predict(with_ones[[i]]) for i in rows])
    assert held_out_error(Z, codes) == pytest.approx(weights @ ((held_out - targets) ** 2).sum(1))
    kernel = StockKernelRidge(0.1, kernel="rbf", gamma=1).fit(Z, targets, weights)
    ours = KernelRidge.fit(Z, codes, X, np.random.default_rng(0))
    assert proportional(ours.scores(X), kernel.predict(X))


def test_a_stated_width_wins_over_what_the_rows_look_like():
    X, y = np.random.default_rng(0).normal(size=(60, 12)), np.arange(60) % 2
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    assert set(BalancedBlend(embedding_width=12).fit(X, y).weights_) <= {"ridge", "kernel"}
    assert not set(BalancedBlend(embedding_width=0).fit(unit, y).weights_) & {"ridge", "kernel"}
    told, bare = (BalancedBlend(embedding_width=width).fit(unit, y) for width in (12, None))
    np.testing.assert_array_equal(told.predict_proba(unit), bare.predict_proba(unit))
    with pytest.raises(ValueError, match="from 0 to the 12 columns"):
        BalancedBlend(embedding_width=13).fit(X, y)

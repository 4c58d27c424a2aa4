import numpy as np
import pytest
from scipy import stats
from sklearn.exceptions import ConvergenceWarning

from alcs_cdtm.errors import InputError
from alcs_cdtm.metrics import mnic
from alcs_cdtm.selection.design import fista_locp
from alcs_cdtm.selection.design.fista_locp import (
    FistaLOCP,
    converged_order,
    random_start,
    short_run_scores,
    solve,
)
from tests.data.available import load_or_skip
from tests.selection.design.reference_fista_locp import literal_optimum, literal_short_run


def whole_start(n, seed):
    return np.vstack([block.copy() for _, block in random_start(n, seed)])


def pool(seed, sizes, columns):
    rng = np.random.default_rng(seed)
    groups = np.split(rng.permutation(sum(sizes)), np.cumsum(sizes)[:-1])
    return rng.normal(size=(sum(sizes), columns)) + 1, groups


def test_the_start_is_uniform():
    assert stats.kstest(whole_start(101, 0).ravel(), stats.uniform(-0.5, 1).cdf).pvalue > 0.001


@pytest.mark.parametrize("scale", [1, 100, 1e5])
@pytest.mark.parametrize(
    ("sizes", "columns"), [([50, 71], 4), ([60, 3, 2, 1], 4), ([4, 4, 5], 2), ([9, 4, 6], 30)]
)
def test_the_short_run_gives_the_literal_scores(sizes, columns, scale):
    for seed in range(8):
        X, groups = pool(seed, sizes, columns)
        W = literal_short_run(scale * X, groups, whole_start(len(X), seed))
        scores = short_run_scores(scale * X, groups, seed)
        np.testing.assert_allclose(scores, np.abs(W).sum(axis=1), rtol=1e-7, atol=1e-10)


@pytest.mark.parametrize("seed", range(3))
def test_the_converged_form_finds_the_literal_optimum(seed):
    X, groups = pool(seed, [25, 14, 1], 3)
    W = literal_optimum(X, groups)
    U, B, _ = solve(X, groups)
    np.testing.assert_allclose(B @ U.T, W, atol=1e-7)
    weights = np.abs(W).sum(axis=1)
    pull = np.linalg.norm(X @ X.T @ (W - np.eye(len(X))), axis=1)
    for group in groups:
        pull[group] /= np.linalg.norm(W[group], axis=1).sum()
    assert converged_order(X, groups).tolist() == np.lexsort((-pull, -weights)).tolist()


def test_the_working_set_ends_at_the_optimum_of_all_rows():
    X, groups = pool(0, [2000, 900, 100], 8)
    _, B, pull = solve(X, groups)
    np.testing.assert_allclose(pull[B.any(axis=1)], 1, atol=1e-6)
    assert pull.max() < 1 + 1e-6


def test_running_out_of_steps_is_reported(monkeypatch):
    monkeypatch.setattr(fista_locp, "_MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning):
        solve(*pool(0, [20, 20], 3))


@pytest.mark.parametrize("name", ["jain", "r15"])
def test_the_converged_form_takes_one_row_from_each_clear_cluster(name):
    data = load_or_skip(name)
    n_classes = len(data.classes)
    order = list(FistaLOCP(converged=True, random_state=0).queries(data.X, n_classes))
    assert mnic(data.y[order], n_classes) == n_classes


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("converged", [False, True])
@pytest.mark.parametrize("X", [np.zeros((9, 2)), np.ones((1, 3)), np.eye(9)[:, :1]])
def test_more_classes_than_distinct_rows(X, converged):
    order = FistaLOCP(converged=converged, random_state=0).queries(X, 4)
    assert sorted(order) == list(range(len(X)))


def test_a_word_is_not_taken_for_true():
    with pytest.raises(InputError, match="converged"):
        next(FistaLOCP(converged="no").queries(np.eye(3), 2))

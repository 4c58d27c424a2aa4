from itertools import islice

import numpy as np
import pytest
from scipy import linalg, sparse

from alcs_cdtm._numerics.block_solver import BlockSolver
from alcs_cdtm.errors import InputError
from alcs_cdtm.metrics import mnic
from alcs_cdtm.selection.design import maed
from alcs_cdtm.selection.design.greedy_design import Kernel, greedy_order
from alcs_cdtm.selection.design.maed import MAED
from tests.data.available import load_or_skip
from tests.selection.design.reference_maed import (
    dense_maed_order,
    dense_warped_kernel,
    literal_greedy_order,
)


def picks(X, n_picks, **params):
    return list(islice(MAED(**params).queries(X, 2), n_picks))


def box(side, columns, seed=0, rows=1000):
    return np.random.default_rng(seed).uniform(0, side, (rows, columns))


def with_copies(X):
    return np.vstack([X, X[::10]])


@pytest.fixture
def routes(monkeypatch):
    """The routes that were tried, in order."""
    tried = []
    for name in ("sparse", "faint", "dense"):
        route = getattr(maed, f"{name}_route")

        def watched(*args, name=name, route=route):
            tried.append(name)
            return route(*args)

        monkeypatch.setattr(maed, f"{name}_route", watched)
    return tried


@pytest.mark.parametrize(
    ("name", "classes", "expected"),
    [
        ("glass", 6, 22),
        ("ecoli", 6, 8),
        ("jain", 2, 3),
        ("r15", 15, 15),
        ("aggregation", 7, 7),
    ],
)
def test_real_data_gives_the_literal_picks(name, classes, expected):
    data = load_or_skip(name)
    order = picks(data.X, 100)
    assert order == literal_greedy_order(dense_warped_kernel(data.X), 100, 0.01)
    assert mnic(data.y[order], classes) == expected


@pytest.mark.parametrize(
    ("X", "tried"),
    [
        (box(60, 2), ["sparse"]),
        (with_copies(box(25, 3)), ["sparse"]),
        (box(1000, 5), ["sparse"]),
        (box(4.5, 7), ["faint"]),
        (with_copies(box(4.5, 7)), ["faint", "dense"]),
        (box(3, 3), ["dense"]),
    ],
    ids=["sparse", "sparse-copies", "identity", "faint", "faint-copies", "dense"],
)
def test_every_route_gives_the_literal_picks(X, tried, routes):
    assert picks(X, 25) == literal_greedy_order(dense_warped_kernel(X), 25, 0.01)
    assert routes == tried


@pytest.mark.parametrize("seed", range(3))
def test_the_faint_route_bounds_the_matrix_and_multiplies_exactly(seed):
    X = box(4.5, 7, seed, rows=700)
    X[: 100 * seed] += 100  # A graph in two parts has a second slow mode.
    M = dense_warped_kernel(X)
    upper, mean = maed.upper_kernel(X, 0.5)
    kernel = maed.faint_route(upper, 100 * maed.graph_laplacian(X, 5, mean))
    squared_norms = (M**2).sum(axis=0)
    assert (kernel.diagonal <= M.diagonal()).all()
    assert (squared_norms <= kernel.squared_norms).all()
    assert (kernel.squared_norms <= 1.05 * squared_norms).all()
    assert linalg.norm(kernel.times(M[3]) - M @ M[3]) <= 1e-10 * linalg.norm(M @ M[3])


def test_a_weak_graph_is_too_much_for_the_faint_route(routes):
    X = box(4.5, 7)
    assert picks(X, 10, beta=1) == literal_greedy_order(dense_warped_kernel(X, beta=1), 10, 0.01)
    assert routes == ["faint", "dense"]


def test_inaccurate_sparse_factors_give_way_to_the_dense_route(routes, monkeypatch):
    monkeypatch.setattr(maed, "BlockSolver", lambda A: BlockSolver(A * (1 + 1e-7)))
    X = box(60, 2)
    assert picks(X, 10) == dense_maed_order(X, 10)
    assert routes == ["sparse", "dense"]


@pytest.mark.parametrize(("n", "per_row"), [(1, 1), (300, 0.5), (900, 6)])
def test_the_block_solver_matches_a_dense_inverse(n, per_row):
    rng = np.random.default_rng(n)
    A = sparse.random_array((n, n), density=per_row / n, rng=rng) + 9 * sparse.eye_array(n)
    z = rng.normal(size=n)
    np.testing.assert_allclose(A @ BlockSolver(A.tocsr()).solve(z), z, atol=1e-12)
    M = (A + A.T).tocsr()
    diagonal, squared_norms = BlockSolver(A.tocsr()).summarise((A @ M).tocsr())
    np.testing.assert_allclose(diagonal, M.diagonal())
    np.testing.assert_allclose(squared_norms, (M.toarray() ** 2).sum(axis=0))


@pytest.mark.parametrize("seed", range(5))
def test_any_valid_bounds_give_the_whole_literal_order(seed):
    rng = np.random.default_rng(seed)
    X = with_copies(rng.normal(size=(40, 3)))
    M = dense_warped_kernel(X)
    lower, upper = rng.uniform(0, 1, len(X)), rng.uniform(1, 2, len(X))
    kernel = Kernel(M.dot, lower * M.diagonal(), upper * (M**2).sum(axis=0), is_exact=False)
    assert list(greedy_order(kernel, 0.01)) == literal_greedy_order(M, len(X), 0.01)


def test_parameters_reach_the_model():
    X = box(4, 3, rows=80)
    M = dense_warped_kernel(X, n_neighbors=3, width=1.2, beta=2)
    assert picks(X, 30, n_neighbors=3, width=1.2, beta=2, alpha=0.5) == literal_greedy_order(
        M, 30, 0.5
    )


@pytest.mark.parametrize("params", [{"n_neighbors": 2.5}, {"width": 0}, {"beta": "big"}])
def test_bad_parameters_are_named(params):
    with pytest.raises(InputError, match=next(iter(params))):
        picks(np.eye(3), 1, **params)


def test_another_row_order_gives_the_printed_mnic_on_pendigits():
    data = load_or_skip("pendigits")
    order = np.random.default_rng(1).permutation(len(data.y))
    assert mnic(data.y[order[picks(data.X[order], 75)]], 10) == 72  # 71 in KEEL's order

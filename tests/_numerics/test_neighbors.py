import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_info, threadpool_limits

from alcs_cdtm._numerics.densities import Pairs
from alcs_cdtm._numerics.density_peaks import find_peaks
from alcs_cdtm._numerics.neighbors import nearest_neighbors
from alcs_cdtm._numerics.ties import falling_order
from alcs_cdtm.errors import InputError
from alcs_cdtm.selection.density.alcs import ALCS
from alcs_cdtm.selection.density.alec import ALEC
from tests._numerics import reference_peaks as reference
from tests.selection.hard_pools import POOLS, every_pool, noisy_answers, picks


@every_pool
@pytest.mark.parametrize("k", [0, 1, 7, 40, 1000])
def test_neighbors_are_those_of_a_full_sort(X, k, small_blocks):
    k, D = min(k, len(X) - 1), cdist(X, X)
    expected = [
        reference.falling([j for j in range(len(X)) if j != i], -D[i])[:k] for i in range(len(X))
    ]
    lengths, indices = nearest_neighbors(X, k)
    assert indices.tolist() == expected
    np.testing.assert_allclose(lengths, np.take_along_axis(D, indices, axis=1), rtol=1e-13)


@pytest.mark.parametrize("n_features", [1, 3, 40])
def test_neighbors_agree_with_scikit_learn(n_features):
    X = np.random.default_rng(0).normal(size=(1100, n_features))
    expected = NearestNeighbors(n_neighbors=12, algorithm="kd_tree").fit(X).kneighbors()[1]
    np.testing.assert_array_equal(nearest_neighbors(X, 12)[1], expected)


def test_more_neighbors_than_other_rows_are_refused():
    with pytest.raises(ValueError, match="3 rows cannot have 3"):
        nearest_neighbors(np.eye(3), 3)


def test_values_that_would_overflow_are_refused():
    with pytest.raises(InputError, match="Scale them"):
        nearest_neighbors(1e200 * np.eye(3), 1)


@every_pool
@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("quantile", [0, 0.03, 0.4])
def test_sums_over_pairs_equal_the_dense_ones(X, metric, quantile, small_blocks):
    D = cdist(X, X, metric.replace("manhattan", "cityblock"))
    cutoff = np.quantile(D, quantile, method="lower")  # a distance that occurs, so it ties
    is_close = (cutoff * (1 - reference.TIE) > D) & ~np.eye(len(X), dtype=bool)
    groups = np.unique(X[:, 0], return_inverse=True)[1] % 5
    members = np.eye(groups.max() + 1)[groups]
    links = members.T @ is_close @ members
    np.fill_diagonal(links, 0)
    pairs = Pairs(X, metric)
    assert pairs.diameter() == D.max()
    np.testing.assert_array_equal(pairs.count_density(cutoff), is_close.sum(axis=1))
    np.testing.assert_array_equal(pairs.links(groups, cutoff), links)
    expected = reference.gaussian_density(D, cutoff)
    np.testing.assert_allclose(pairs.gaussian_density(cutoff), expected, rtol=1e-10)


@every_pool
@pytest.mark.parametrize("k", [0, 3, 10])
def test_leaders_do_not_depend_on_the_neighbors_listed(X, k):
    D = cdist(X, X)
    density = reference.gaussian_density(D, np.quantile(D, 0.1))
    peaks = find_peaks(X, density, nearest_neighbors(X, min(k, len(X) - 1)))
    order = reference.falling(range(len(X)), density)
    leader, delta = reference.leaders(D, order)
    assert peaks.rows.tolist() == order
    assert peaks.rows[peaks.leader[1:]].tolist() == [leader[row] for row in order[1:]]
    np.testing.assert_allclose(peaks.delta, [delta[row] for row in order])


def test_rounding_is_a_tie_but_many_small_steps_are_not():
    assert falling_order(np.array([0.3, 0.1 + 0.2, 0.4])).tolist() == [2, 0, 1]
    assert falling_order(1 + 4e-10 * np.arange(6)).tolist() == [3, 4, 5, 0, 1, 2]


def test_threads_change_no_bit_and_their_limit_is_restored(small_blocks):
    X, results = POOLS["blobs"], []
    for n_threads in (1, 3):
        with threadpool_limits(n_threads):
            before = threadpool_info()
            results.append((*nearest_neighbors(X, 5), Pairs(X).gaussian_density(2.0)))
            assert threadpool_info() == before
    np.testing.assert_equal(*results)


@pytest.mark.parametrize("selector", [ALCS(), ALEC()], ids=repr)
@pytest.mark.parametrize("outlier", [0, 1e7], ids=["plain", "one outlier makes all rows close"])
def test_memory_is_far_below_a_distance_matrix(selector, outlier):
    X = np.random.default_rng(0).normal(size=(5000, 3))
    X[0] += outlier
    answers = noisy_answers(X, unsure=0)
    tracemalloc.start()
    try:
        picks(selector, X, 4, answers, budget=20)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 10

import tracemalloc

import numpy as np
import pytest
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import pdist, squareform

from alcs_cdtm._numerics import ward_tree
from alcs_cdtm._numerics.ward_tree import ward_merges
from alcs_cdtm.selection.density.hsal import HSAL
from alcs_cdtm.selection.labeling import Labeling
from tests.selection.density.reference_hsal import literal_hsal, rows_below

RNG = np.random.default_rng(0)
UNTIED = {
    "line": RNG.normal(size=(300, 1)),
    "several tiles": RNG.normal(size=(1500, 5)),
    "wide": RNG.normal(size=(200, 300)),
    "far from the origin": RNG.normal(size=(300, 3)) + 1e7,
    "two scales": RNG.normal(size=(300, 3)) + 1e6 * RNG.integers(3, size=(300, 1)),
    "huge": RNG.normal(size=(100, 3)) * 1e100,
    "chain": 1.5 ** np.arange(100.0)[:, None],
    "hub": np.diag(RNG.uniform(1, 2, 150)),
}


def clusters(merges):
    return set(map(frozenset, rows_below(merges)))


@pytest.mark.parametrize("name", UNTIED)
def test_the_tree_is_scipys(name):
    X = UNTIED[name]
    assert clusters(ward_merges(X)) == clusters(ward(pdist(X))[:, :2].astype(int))


@pytest.mark.parametrize("seed", range(10))
def test_with_ties_and_copies_each_merge_joins_mutual_nearest_clusters(seed):
    X = np.random.default_rng(seed).integers(4, size=(60, 3)) / 10 if seed else np.eye(20)
    merges = ward_merges(X)
    rows, alive = rows_below(merges), list(range(len(X)))
    for node, pair in enumerate(merges.tolist(), start=len(X)):
        weights = np.array([1 / len(rows[v]) for v in alive])
        costs = squareform(pdist([X[rows[v]].mean(axis=0) for v in alive], "sqeuclidean"))
        costs = costs / (weights[:, None] + weights) + np.diag(weights * np.inf)
        a, b = map(alive.index, pair)
        assert costs[a, b] <= costs[[a, b]].min() + 1e-12
        alive = [v for v in alive if v not in pair] + [node]
    assert len(alive) == 1


def test_links_that_point_in_a_circle_still_give_a_merge():
    centroids = np.array([[0.0], [5.0], [6.0]])
    left, right = ward_tree._pairs_to_join(centroids, np.ones(3), np.array([1, 2, 0]))
    assert (left.tolist(), right.tolist()) == ([1], [2])


def test_the_tree_needs_no_square_matrix():
    X = np.random.default_rng(0).normal(size=(4000, 4))
    tracemalloc.start()
    ward_merges(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2 / 2  # half a byte for each pair


@pytest.mark.parametrize("seed", range(6))
def test_the_whole_order_is_the_literal_one(seed):
    rng = np.random.default_rng(seed)
    n_classes = 2 + seed % 3
    y = rng.integers(n_classes, size=90)
    X = rng.normal(size=(90, 2)) + 2 * y[:, None]
    queries = HSAL(random_state=seed).queries(X, n_classes)
    order = [next(queries)]
    while len(order) < len(X):
        order.append(queries.send(int(y[order[-1]])))
    assert order == literal_hsal(ward_merges(X).tolist(), y, n_classes, seed)


def test_queries_move_from_a_pure_cluster_to_a_mixed_one():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 2)) + np.repeat([[0], [50]], 500, axis=0)
    y = np.concatenate([np.zeros(500), rng.integers(1, 3, size=500)])
    asked = Labeling(HSAL(random_state=0), X, 3, budget=150).run(y.item)
    assert np.mean(np.array(list(asked)[50:]) >= 500) > 0.8


@pytest.mark.parametrize("n_classes", [1, 2, 20])
@pytest.mark.parametrize("labels", [[None], [None, "a", "b", "c", "d"]])
def test_unsure_answers_and_a_wrong_class_count_still_reach_every_row(n_classes, labels):
    X = np.random.default_rng(0).integers(5, size=(70, 2))
    answers = Labeling(HSAL(random_state=1), X, n_classes).run(lambda r: labels[r % len(labels)])
    assert sorted(answers) == list(range(70))

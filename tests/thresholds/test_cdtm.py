import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import minmax_scale

from alcs_cdtm import InputError
from alcs_cdtm._numerics.dbscan import dbscan
from alcs_cdtm.data.catalog import load_dataset
from alcs_cdtm.thresholds import CDTM, ODOC, ThresholdMover
from tests.thresholds.samples import blobs


def assert_same_clusters(X, eps, min_samples):
    expected = DBSCAN(eps, min_samples=min_samples, algorithm="kd_tree").fit_predict(X)
    np.testing.assert_array_equal(dbscan(X, eps, min_samples), expected)


@pytest.mark.parametrize("seed", range(40))
def test_dbscan_equals_scikit_learn_on_grids_full_of_ties(seed):
    rng = np.random.default_rng(seed)
    n_rows, n_columns = rng.choice([1, 9, 150, 900]), rng.integers(1, 5)
    X = rng.integers(0, rng.integers(2, 40), (n_rows, n_columns)) * 0.05 + rng.choice([0, 1e4])
    assert_same_clusters(X, rng.choice([0.05, 0.1, 0.15]), rng.integers(1, 8))


@pytest.mark.parametrize("name", ["yeast4", "segment0", "abalone19", "haberman", "vehicle0"])
def test_dbscan_equals_scikit_learn_on_real_data(name):
    assert_same_clusters(minmax_scale(load_dataset(name).X), 0.15, 5)


@pytest.mark.parametrize("n_columns", [2, 4])
def test_dbscan_equals_scikit_learn_across_many_tiles(n_columns):
    X = np.random.default_rng(0).random((6000, n_columns))
    assert_same_clusters(X, 0.014 if n_columns == 2 else 0.11, 5)


def test_100_000_dense_rows_take_little_memory():
    X, y = blobs((98_000, 2_000), spread=0.02)
    tracemalloc.start()
    try:
        mover = ThresholdMover(RidgeClassifier(), CDTM()).fit(X, y)
        mover.predict(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(mover.rule_.offsets_) == 2
    assert peak < 100 * 2**20


@pytest.mark.parametrize("per_cluster", [False, True])
@pytest.mark.parametrize("sizes", [(300, 25), (300, 25, 40, 12)], ids=str)
def test_cdtm_equals_its_steps_in_scikit_learn(per_cluster, sizes):
    X, y = blobs(sizes, spread=0.08)
    new = np.random.default_rng(1).random((200, 2))
    majority = np.flatnonzero(y == 0)
    clusters = DBSCAN(0.06, min_samples=5).fit_predict(X[majority])
    is_noise = clusters == -1
    assert is_noise.any() and clusters.max() >= 1
    router = GaussianNB().fit(X[majority[~is_noise]], clusters[~is_noise])
    clusters[is_noise] = router.predict(X[majority[is_noise]])
    base = RidgeClassifier() if per_cluster else FrozenEstimator(RidgeClassifier().fit(X, y))
    scores = []
    for cluster in router.classes_:
        rows = np.union1d(majority[clusters == cluster], np.flatnonzero(y))
        scores.append(ThresholdMover(base, ODOC()).fit(X[rows], y[rows]).decision_function(new))

    mover = ThresholdMover(RidgeClassifier(), CDTM(eps=0.06, classifier_per_cluster=per_cluster))
    expected = np.array(scores)[router.predict(new), np.arange(len(new))]
    np.testing.assert_allclose(mover.fit(X, y).decision_function(new), expected)
    assert mover.rule_.note_ is None
    assert mover.rule_.details_ == {"clusters": len(router.classes_), "fallback": 0}


@pytest.mark.parametrize(("eps", "n_clusters"), [(1e-6, 0), (5, 1)])
@pytest.mark.parametrize("sizes", [(120, 15), (20, 120, 15)], ids=str)
def test_with_nothing_to_route_cdtm_is_odoc_and_says_so(eps, n_clusters, sizes):
    X, y = blobs(sizes)
    mover = ThresholdMover(RidgeClassifier(), CDTM(eps=eps)).fit(X, y)
    assert mover.rule_.details_ == {"clusters": n_clusters, "fallback": 1}
    assert mover.rule_.note_ == "one global threshold"
    expected = ThresholdMover(RidgeClassifier(), ODOC()).fit(X, y).decision_function(X)
    np.testing.assert_array_equal(mover.decision_function(X), expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points", [[[0, 0]], [[0, 0], [1, 0]]])
def test_clusters_of_identical_rows(points):
    X = np.vstack([np.repeat(points, 10, axis=0), [[0.5, 1], [0.4, 0.9]]])
    y = (X[:, 1] > 0).astype(int)
    mover = ThresholdMover(RidgeClassifier(), CDTM()).fit(X, y)
    assert len(mover.rule_.offsets_) == len(points)
    assert np.isfinite(mover.decision_function(X + 0.3)).all()
    np.testing.assert_array_equal(mover.predict(X), y)


@pytest.mark.parametrize("params", [{"eps": 0}, {"eps": "wide"}, {"min_samples": 2.5}])
def test_bad_parameters_are_named(params):
    with pytest.raises(InputError, match=next(iter(params))):
        ThresholdMover(RidgeClassifier(), CDTM(**params)).fit(*blobs())

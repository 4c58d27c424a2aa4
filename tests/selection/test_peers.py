import sys

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin

from alcs_cdtm import InputError
from alcs_cdtm.runner.protocols.cold_start import needs_each_budget
from alcs_cdtm.selection import BalancedCover, Labeling, peers
from alcs_cdtm.selection.cover.kmeans_centres import KMeansCentres
from tests.selection.hard_pools import picks

X, y = make_blobs([50, 20, 10], n_features=3, cluster_std=2, random_state=0)
UNLABELLED = np.full(len(X), np.nan)
KERNEL = {"gamma": np.median(pdist(X)) ** -2}
LIBRARY_OPTIONS = {
    "TypiClust": {},
    "CoreSet": {},
    "MaxHerding": {"normalize_samples": False, "metric_dict": KERNEL},
    "ProbCover": {"deltas": np.quantile(pdist(X), [0.2])},
}
every_peer = pytest.mark.parametrize("name", LIBRARY_OPTIONS)


@pytest.fixture
def library():
    return pytest.importorskip("skactiveml.pool")


@every_peer
@pytest.mark.filterwarnings("ignore:The maximum purity")
@pytest.mark.parametrize("budget", [3, 10])
def test_a_peer_picks_what_its_library_picks_for_the_same_budget(library, name, budget):
    strategy = getattr(library, name)(random_state=1, **LIBRARY_OPTIONS[name])
    expected = strategy.query(X, UNLABELLED, batch_size=budget).tolist()
    assert picks(getattr(peers, name)(random_state=1), X, 3, y, budget) == expected


@every_peer
def test_a_peer_is_run_once_only_if_its_small_batch_starts_its_large_one(library, name):
    peer = getattr(peers, name)(random_state=1)
    is_prefix = picks(peer, X, 3, y, 5) == picks(peer, X, 3, y, 15)[:5]
    assert is_prefix != needs_each_budget(peer)


@every_peer
def test_a_peer_does_not_depend_on_the_unit_of_length(library, name):
    peer = getattr(peers, name)(random_state=1)
    assert picks(peer, 64 * X, 3, y, 6) == picks(peer, X, 3, y, 6)


@pytest.mark.parametrize("budget", [1, 3, 10])
def test_kmeans_takes_the_row_nearest_each_centre_largest_cluster_first(budget):
    model = KMeans(budget, random_state=1).fit(X)
    rows = picks(KMeansCentres(random_state=1), X, 3, y, budget)
    assert set(rows) == set(pairwise_distances_argmin(model.cluster_centers_, X))
    assert (np.diff(np.bincount(model.labels_)[model.labels_[rows]]) <= 0).all()


def test_a_batch_method_needs_a_budget():
    with pytest.raises(InputError, match="give a budget"):
        Labeling(KMeansCentres(), X, 3)


def test_a_strategy_by_import_path_sees_every_answer(library):
    from skactiveml.classifier import ParzenWindowClassifier

    labels, expected = UNLABELLED.copy(), []
    for _ in range(8):
        model = ParzenWindowClassifier(metric_dict=KERNEL, classes=[0, 1, 2], random_state=1)
        strategy = library.UncertaintySampling(method="entropy", random_state=1)
        expected.append(int(strategy.query(X, labels, model)[0]))
        labels[expected[-1]] = y[expected[-1]]
    by_path = peers.ActiveMLStrategy(
        strategy="skactiveml.pool:UncertaintySampling", params={"method": "entropy"}, random_state=1
    )
    assert picks(by_path, X, 3, y, 8) == expected
    assert picks(peers.adapt(strategy), X, 3, y, 8) == expected


@pytest.mark.filterwarnings("ignore:.*could not be fitted")
@pytest.mark.parametrize("name", ["DropQuery", "Falcun"])
def test_a_strategy_is_asked_in_batches_with_the_given_model(library, name):
    from skactiveml.classifier import SklearnClassifier

    options = {"cluster_algo_dict": {"random_state": 1}} if name == "DropQuery" else {}
    labels, expected, numbers = UNLABELLED.copy(), [], {}
    for _ in range(3):
        model = SklearnClassifier(LogisticRegression(), classes=[0, 1, 2], random_state=1)
        strategy = getattr(library, name)(random_state=1, **options)
        for row in strategy.query(X, labels, model, batch_size=5):
            expected.append(row)
            labels[row] = numbers.setdefault(y[row], len(numbers))
    selector = peers.ActiveMLStrategy(
        strategy=f"skactiveml.pool:{name}",
        batch_size=5,
        estimator=LogisticRegression(),
        random_state=1,
    )
    assert picks(selector, X, 3, y, 13) == expected[:13]


@pytest.mark.parametrize(
    "name",
    [
        "RandomSampling",
        "CoreSet",
        "TypiClust",
        "ProbabilisticAL",
        "QueryByCommittee",
        "DiscriminativeAL",
        "FourDs",
        "Quire",
    ],
)
def test_strategies_with_different_needs_survive_skips_and_extra_classes(library, name):
    selector = peers.ActiveMLStrategy(strategy=f"skactiveml.pool:{name}", random_state=0)
    replies = iter([0, None, 1, 2, None, 3])
    assert len(Labeling(selector, X, 2, budget=6).run(lambda row: next(replies))) == 6


@pytest.mark.parametrize(
    ("strategy", "params", "message"),
    [
        ("skactiveml.pool:Nothing", None, "Cannot import"),
        ("sklearn.svm:SVC", None, "not a single-annotator pool strategy"),
        ("skactiveml.pool:CoreSet", {"radius": 1}, "Check the params"),
        ("skactiveml.pool:ExpectedModelVarianceReduction", None, "needs 'reg'"),
    ],
)
def test_an_unusable_strategy_is_refused(library, strategy, params, message):
    with pytest.raises(InputError, match=message):
        peers.ActiveMLStrategy(strategy=strategy, params=params).check_installed()


def test_other_selectors_are_not_wrapped():
    selector = BalancedCover()
    assert peers.adapt(selector) is selector


@pytest.mark.parametrize("name", [*LIBRARY_OPTIONS, "ActiveMLStrategy"])
def test_a_missing_extra_says_what_to_install(name, monkeypatch):
    for module in ("skactiveml", "skactiveml.base", "skactiveml.pool"):
        monkeypatch.setitem(sys.modules, module, None)
    selector = getattr(peers, name)()
    for start in (selector.check_installed, lambda: picks(selector, X, 3, y, 2)):
        with pytest.raises(InputError, match=r"needs scikit-activeml.*\[peers\]"):
            start()

"""A strategy in the one loop, and the built-in strategies against their plain descriptions."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

from alcs_cdtm import InputError
from alcs_cdtm.registry import SELECTORS
from alcs_cdtm.selection import Labeling, Strategy
from alcs_cdtm.selection.strategy import StrategySelector

X, y = make_blobs([50, 30], n_features=3, cluster_std=4, random_state=0)
START = {row: y[row] for row in range(10)}


class Closest(Strategy):
    def query(self, X, labelled, labels, model, n):
        assert (model.classes_ == np.unique(labels)).all()
        assert (model.predict(X) == (model.decision_function(X) > 0)).all()
        certainty = model.predict_proba(X).max(axis=1)
        certainty[labelled] = np.inf
        return np.argsort(certainty)[:n]


def picks(selector, n, oracle=y.item, known=START):
    return list(Labeling(selector, X, 2, known=known, budget=n).run(oracle))[len(known) :]


def test_a_strategy_runs_from_no_label_and_asks_near_the_boundary():
    rows = picks(Closest(), 25, known={})
    distances = np.abs(LogisticRegression().fit(X, y).decision_function(X))
    assert distances[rows[10:]].mean() < 0.6 * distances.mean()
    assert picks(Closest(), 15, known={row: y[row] for row in rows[:10]}) == rows[10:]


def test_a_skipped_row_is_not_asked_again_and_the_next_best_follow():
    batch = picks(StrategySelector(strategy=Closest(), batch_size=5), 5)
    assert picks(Closest(), 5, oracle=lambda row: None) == batch


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ([3], "row 3, which has a label"),
        ([80], "the rows are 0 to 79"),
        ([20, 20], "the same row twice"),
        ([0.5], "must return row numbers"),
        (None, "must return row numbers"),
        (np.ones(80, dtype=bool), "must return row numbers"),
    ],
)
def test_a_faulty_answer_is_named(returned, message):
    faulty = type("Faulty", (Strategy,), {"query": lambda *_: returned})()
    with pytest.raises(InputError, match=f"Faulty.query .*{message}"):
        picks(faulty, 1)


@pytest.mark.parametrize("batch_size", [1, 4])
def test_core_set_takes_the_row_farthest_from_all_before_it(batch_size):
    rows = list(START)
    for _ in range(12):
        rows.append(cdist(X, X[rows]).min(axis=1).argmax())
    selector = StrategySelector(strategy=SELECTORS["Core-Set"].build(), batch_size=batch_size)
    assert picks(selector, 12) == rows[10:]


def test_us_nc_takes_the_largest_entropy_of_scikit_learns_logistic_regression():
    rows = list(START)
    for _ in range(8):
        model = LogisticRegression(C=0.1, tol=1e-10).fit(X[rows], y[rows])
        entropies = entropy(model.predict_proba(X), axis=1)
        entropies[rows] = -1
        rows.append(entropies.argmax())
    assert picks(SELECTORS["US-NC"].build(), 8) == rows[10:]


def test_the_committee_asks_nearer_the_boundary_than_chance():
    distances = np.abs(LogisticRegression().fit(X, y).decision_function(X))
    assert distances[picks(SELECTORS["QBC"].seeded(0), 15)].mean() < 0.7 * distances.mean()


def test_hier_leaves_alone_a_cluster_that_its_start_shows_to_be_pure():
    rng = np.random.default_rng(0)
    pool = np.vstack([rng.normal(size=(100, 2)), rng.normal(50, size=(100, 2))])
    labels = np.append(np.zeros(100, dtype=int), rng.integers(2, size=100))
    known = {row: labels[row] for row in (*range(30), *range(100, 130))}
    loop = Labeling(SELECTORS["Hier"].seeded(0), pool, 2, known=known, budget=40)
    assert np.mean(np.array(list(loop.run(labels.item))[60:]) >= 100) > 0.85

import tracemalloc

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from alcs_cdtm.selection import BalancedCover, Labeling
from alcs_cdtm.selection.cover import balanced_cover
from tests.selection.cover.reference_balanced_cover import reference_order
from tests.selection.hard_pools import POOLS, every_pool, noisy_answers, picks

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

X_BLOBS, Y_BLOBS = make_blobs([400, 60, 20, 10], n_features=5, random_state=0)


@every_pool
@pytest.mark.parametrize(("n_classes", "unsure"), [(4, 0), (1, 0.3), (9, 0.3), (4, 1)])
def test_picks_equal_the_reference(X, n_classes, unsure):
    answers = noisy_answers(X, unsure)
    expected = reference_order(X, n_classes, answers, 45)
    assert picks(BalancedCover(), X, n_classes, answers, 45) == expected


@every_pool
def test_sampled_picks_equal_the_reference(X, monkeypatch):
    monkeypatch.setattr(balanced_cover, "_SAMPLE_ROWS", 7)
    answers = noisy_answers(X, 0.1)
    expected = reference_order(X, 5, answers, 30, sample_rows=7)
    assert picks(BalancedCover(), X, 5, answers, 30) == expected


@every_pool
def test_picks_after_seed_labels_equal_the_reference(X):
    answers = noisy_answers(X, 0.2)
    known = {row: answers[row] for row in range(len(X) - 1, 0, -13)}
    labeling = Labeling(BalancedCover(), X, 4, known=known, budget=15)
    assert list(labeling.run(answers.__getitem__)) == reference_order(X, 4, answers, 15, known)


def test_a_pool_past_the_real_sample_size_equals_the_reference():
    X = np.random.default_rng(0).normal(size=(1500, 3)).round(1)
    answers = noisy_answers(X, 0.1)
    assert picks(BalancedCover(), X, 4, answers, 8) == reference_order(X, 4, answers, 8)


@pytest.mark.parametrize("name", ["blobs", "grid", "small integers"])
@pytest.mark.parametrize("unit", [1e-300, 0.3, 1e300])
def test_units_and_constant_columns_change_nothing(name, unit):
    X = POOLS[name]
    answers = noisy_answers(X, 0)
    rounding_noise = np.where(np.arange(len(X)) % 3, 0.3, 0.1 + 0.2)
    other = np.column_stack([(X[:, 0] + 5) * unit, X[:, 1:], np.zeros(len(X)), rounding_noise])
    expected = picks(BalancedCover(), X, 4, answers, 30)
    assert picks(BalancedCover(), other, 4, answers, 30) == expected


def test_copies_of_asked_rows_come_last():
    X = POOLS["many copies of each"]
    rows = picks(BalancedCover(), X, 2, noisy_answers(X, 0.5))
    assert len(np.unique(X[rows[:6]], axis=0)) == 6
    assert sorted(rows) == list(range(len(X)))


def test_separate_classes_get_equal_shares_whatever_their_size():
    rows = picks(BalancedCover(), X_BLOBS, 4, Y_BLOBS, 20)
    assert np.bincount(Y_BLOBS[rows]).tolist() == [5, 5, 5, 5]


@pytest.mark.parametrize("n_classes", [1, 2, 8, 100])
def test_a_wrong_class_count_still_labels_every_class_repeatedly(n_classes):
    rows = picks(BalancedCover(), X_BLOBS, n_classes, Y_BLOBS, 24)
    assert np.bincount(Y_BLOBS[rows], minlength=4).min() >= 3


def test_seed_labels_send_the_queries_to_the_other_classes():
    known = dict.fromkeys(np.flatnonzero(Y_BLOBS == 0)[:10].tolist(), 0)
    answers = Labeling(BalancedCover(), X_BLOBS, 4, known=known, budget=9).run(Y_BLOBS.item)
    assert np.bincount(list(answers.values()))[1:].min() >= 2


def test_a_class_that_cannot_be_told_does_not_take_over():
    answers = [None if label == 1 else label for label in Y_BLOBS]
    rows = picks(BalancedCover(), X_BLOBS, 3, answers, 24)
    assert np.bincount(Y_BLOBS[rows])[[0, 2, 3]].min() >= 5


def test_classes_too_rare_for_a_sample_are_found_in_linear_memory():
    X, y = make_blobs([60_000, 39_880, 100, 10, 10], n_features=16, random_state=0)
    tracemalloc.start()
    rows = picks(BalancedCover(), X, 5, y, 15)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(set(y[rows])) == 5
    assert peak < 4 * X.nbytes


def test_every_class_of_an_embedding_is_found_early():
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(6), [400, 200, 100, 50, 25, 12])
    latent = rng.normal(size=(6, 32))[y] + rng.normal(size=(len(y), 32))
    X = latent @ rng.normal(size=(32, 512)) + 4 * rng.normal(size=(len(y), 512))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    assert len(set(y[picks(BalancedCover(), X, 6, y, 18)])) == 6


@pytest.mark.parametrize("n_classes", [2, 3, 4])
def test_the_heads_of_a_large_pool_give_the_whole_pools_order(monkeypatch, n_classes):
    rng = np.random.default_rng(n_classes)
    y = rng.choice(3, 700, p=[0.7, 0.25, 0.05])
    X = (rng.normal(size=(700, 2)) + y[:, None]).round(1)
    answers = [None if row % 9 == 0 else int(label) for row, label in enumerate(y)]
    monkeypatch.setattr(balanced_cover, "_SAMPLE_ROWS", 5)
    orders = []
    for large in (1, 10**9):
        monkeypatch.setattr(balanced_cover, "_LARGE_POOL", large)
        loop = Labeling(BalancedCover(), X, n_classes, known={3: answers[3]})
        orders.append(list(loop.run(answers.__getitem__)))
    assert orders[0] == orders[1] and len(orders[0]) == 700

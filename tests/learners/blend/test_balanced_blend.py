import io

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import balanced_accuracy_score, precision_score, recall_score, roc_auc_score
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from alcs_cdtm import InputError
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.blend import balanced_blend, trees


def table(n_rows, seed):
    """Return rows, their labels and their true chances of the rare class."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 4))
    chances = expit(1.5 * X[:, 0] + X[:, 1] - 3)
    return X, (rng.random(n_rows) < chances).astype(int), chances


X, y, _ = table(1500, 0)
NEW, TRUTH, CHANCES = table(5000, 1)


@pytest.fixture(autouse=True)
def small_forest(monkeypatch):
    monkeypatch.setattr(trees, "_FOREST_TREES", 4)


@pytest.fixture(scope="module")
def model():
    return BalancedBlend().fit(X, np.array(["common", "rare"])[y])


@pytest.fixture(scope="module")
def arrays():
    """Those of a model that keeps every member."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(balanced_blend, "weigh", lambda *_: (np.full(4, 0.25), np.zeros(2)))
        return BalancedBlend().fit(X[:60], y[:60]).to_arrays()


def test_it_is_a_scikit_learn_classifier():
    check_estimator(BalancedBlend(), on_skip=None)


def test_probabilities_are_the_true_ones_and_the_cut_is_near_the_best(model):
    assert np.abs(model.predict_proba(NEW)[:, 1] - CHANCES).mean() < 0.025
    best = balanced_accuracy_score(TRUTH, CHANCES.mean() < CHANCES)
    assert balanced_accuracy_score(TRUTH, model.predict(NEW) == "rare") > best - 0.015


def test_with_chosen_labels_the_pool_gives_the_shares_and_the_cut():
    chosen = np.random.default_rng(0).choice(5000, 400, replace=False, p=CHANCES / CHANCES.sum())
    blind = BalancedBlend().fit(NEW[chosen], TRUTH[chosen])
    told = BalancedBlend().fit(NEW[chosen], TRUTH[chosen], pool=NEW)
    assert blind.priors_[1] > 0.3
    assert told.priors_[1] == pytest.approx(TRUTH.mean(), abs=0.04)
    blind_score, score = (balanced_accuracy_score(y, each.predict(X)) for each in (blind, told))
    assert score > blind_score + 0.04


@pytest.mark.parametrize("pool", [None, X], ids=["no pool", "all of the pool labelled"])
@pytest.mark.parametrize("measure", [precision_score, recall_score])
def test_a_target_is_met_on_new_rows(measure, pool):
    objective = measure.__name__.replace("_score", "=0.6")
    predicted = BalancedBlend(objective=objective, positive=1).fit(X, y, pool).predict(NEW)
    assert measure(TRUTH, predicted) == pytest.approx(0.6, abs=0.1)


def test_out_of_fold_probabilities_find_nothing_in_noise():
    rng = np.random.default_rng(0)
    noise, labels = rng.normal(size=(600, 30)), rng.random(600) < 0.3
    model = BalancedBlend().fit(noise, labels)
    assert roc_auc_score(labels, model.out_of_fold_proba_[:, 1]) < 0.57
    assert roc_auc_score(labels, model.predict_proba(noise)[:, 1]) > 0.65


@pytest.mark.parametrize("labels", ["ab", "aab", "aabbc", "abcde"])
def test_a_few_labels_will_do_and_a_lone_row_is_never_held_out(labels):
    rows = np.array([[ord(label)] for label in labels])
    model = BalancedBlend().fit(rows, list(labels))
    assert "".join(model.predict(rows)) == labels
    is_lone = [labels.count(label) == 1 for label in labels]
    assert np.isnan(model.out_of_fold_proba_).any(axis=1).tolist() == is_lone


def test_equal_rows_get_the_classes_shares():
    model = BalancedBlend().fit(np.ones((100, 2)), np.arange(100) < 20)
    assert model.predict_proba([[1, 1]])[0, 1] == pytest.approx(0.2, abs=0.05)


def test_hundreds_of_rare_levels_are_learned():
    rng = np.random.default_rng(0)
    shops = rng.integers(200, size=2000)
    rows = np.column_stack([np.eye(200)[shops], rng.normal(size=2000)])
    model = BalancedBlend().fit(rows, shops < 20)
    assert balanced_accuracy_score(shops < 20, model.cut_.apply(model.out_of_fold_proba_)) > 0.95


def test_a_large_table_is_sampled_without_moving_the_probabilities(monkeypatch):
    monkeypatch.setattr(balanced_blend, "_TRAINING_ROWS", 600)
    monkeypatch.setattr(balanced_blend, "_HELD_OUT_SCORES", 4000)
    model = BalancedBlend().fit(NEW, TRUTH)
    assert np.isfinite(model.out_of_fold_proba_[:, 0]).sum() == 2000
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(y.mean(), abs=0.02)


def test_the_thread_count_changes_nothing():
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(BalancedBlend().fit(X[:400], y[:400]).predict_proba(X))
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize(
    ("settings", "labels", "message"),
    [
        ({}, [0, 0], "only one class"),
        ({"positive": 7}, [0, 1], "not among the labels"),
        ({"objective": "best"}, [0, 1], "Unknown objective"),
        ({"random_state": -1}, [0, 1], "whole number"),
    ],
)
def test_bad_input_is_named(settings, labels, message):
    with pytest.raises(InputError, match=message):
        BalancedBlend(**settings).fit(X[:2], labels)


def test_arrays_give_the_same_model_back_without_pickle(model):
    file = io.BytesIO()
    np.savez(file, **model.to_arrays())
    file.seek(0)
    loaded = BalancedBlend.from_arrays(np.load(file, allow_pickle=False))
    np.testing.assert_array_equal(loaded.predict_proba(NEW), model.predict_proba(NEW))
    np.testing.assert_array_equal(loaded.predict(NEW), model.predict(NEW))
    assert loaded.cut_ == model.cut_


@pytest.mark.parametrize(
    "damage",
    [
        lambda array: np.atleast_1d(array)[:-1],
        lambda array: np.stack([array, array]),
        lambda array: np.array(1),
        lambda array: np.full(array.shape, "x"),
        lambda array: np.full(array.shape, np.nan),
        lambda array: np.full(array.shape, 10**6),
        lambda array: np.full(array.shape, 0),
        lambda array: np.full(array.shape, 0.5),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_damaged_arrays_are_refused_or_still_give_probabilities(arrays, damage):
    refused = 0
    for name, array in arrays.items():
        try:
            loaded = BalancedBlend.from_arrays({**arrays, name: damage(array)})
        except (ValueError, KeyError):
            refused += 1
        else:
            assert np.allclose(loaded.predict_proba(X[:3]).sum(axis=1), 1), name
    assert refused


def test_every_array_is_needed(arrays):
    for name in arrays:
        with pytest.raises(KeyError):
            BalancedBlend.from_arrays({key: arrays[key] for key in arrays if key != name})

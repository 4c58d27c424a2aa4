import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import make_blobs

from alcs_cdtm.learners.bayesian_logistic import BayesianLogistic
from alcs_cdtm.selection import DoubtCover, Labeling
from alcs_cdtm.selection.cover import doubt_cover
from alcs_cdtm.selection.cover.doubt_cover import VarianceReduction
from tests.selection.hard_pools import every_pool, noisy_answers, picks

_rng = np.random.default_rng(0)
X = _rng.normal(size=(600, 4))
y = (_rng.random(600) < expit(3 * X[:, 0] - 4)).astype(int).tolist()


def following(known, budget, answers=y, pool=X, n_classes=2):
    labeling = Labeling(DoubtCover(), pool, n_classes, known=known, budget=budget)
    return list(labeling.run(answers.__getitem__))[len(known) :]


def test_a_gain_is_the_fall_in_the_targets_variance():
    rng = np.random.default_rng(0)
    model = BayesianLogistic.fit(X[:50], np.array(y[:50]), np.ones(4, dtype=bool), rng)
    reduction = VarianceReduction(model, X, list(range(50)), rng)
    for row in range(50, 60):
        reduction.record(row)

    asked = model.features(X[:60])
    precision = np.eye(asked.shape[1]) + asked.T * reduction.informations(asked) @ asked
    targets = np.linalg.solve(reduction.root, reduction.targets.T)

    def variance(precision):
        return np.sum(targets * np.linalg.solve(precision, targets))

    for row, noise, gain in list(
        zip(reduction.rows, reduction.noises, reduction.gains(), strict=True)
    )[:5]:
        features = model.features(X[[row]])
        fall = variance(precision) - variance(precision + features.T @ features / noise)
        assert gain == pytest.approx(fall)


@every_pool
@pytest.mark.filterwarnings("error")
def test_hard_pools_resume_in_the_same_order(X):
    answers = noisy_answers(X, unsure=0.2)
    whole = picks(DoubtCover(), X, 4, answers, budget=22)
    assert len(whole) == min(len(X), 22)
    known = {row: answers[row] for row in whole[:19]}
    assert following(known, 3, answers, X, 4) == whole[19:]


def test_rows_that_it_did_not_choose_resume_alike_with_one_fit(monkeypatch):
    known = {row: y[row] for row in range(200)}
    whole = following(known, 6)
    fits = []
    fitted = doubt_cover.fit_on_columns
    monkeypatch.setattr(
        doubt_cover, "fit_on_columns", lambda *args: fits.append(1) or fitted(*args)
    )
    assert following(known | {row: y[row] for row in whole[:5]}, 1) == whole[5:]
    assert len(fits) == 1


def test_it_asks_near_the_cut():
    distances = np.abs(X[:, 0] - 0.7)  # there the chance of the rare class equals its share
    assert np.median(distances[following({}, 80)[20:]]) < np.median(distances) / 2


def test_a_batch_spreads_along_the_cut():
    batch = following({row: y[row] for row in range(100)}, 20, [None] * len(X))
    assert X[batch, 0].mean() > 0.6
    assert X[batch, 1:].std(axis=0).min() > 0.8


def test_copies_of_a_skipped_row_wait():
    pool, labels = np.repeat(X[:40], 10, axis=0), np.repeat(y[:40], 10)
    known = {row: labels[row] for row in range(0, 400, 10)}
    assert len({row // 10 for row in following(known, 25, [None] * 400, pool)}) == 25


def test_a_region_that_nobody_can_label_attracts_no_run():
    answers = [None if row[1] > 1 else label for row, label in zip(X, y, strict=True)]
    assert np.mean([answers[row] is None for row in following({}, 80, answers)]) < 0.35


def test_a_skewed_column_does_not_hide_the_rare_class():
    rng = np.random.default_rng(1)
    is_rare = np.arange(2000) < 100
    amounts = np.exp(rng.normal(np.where(is_rare, -2, 5), 2))
    pool = np.column_stack([amounts, rng.normal(size=2000)])
    assert is_rare[following({}, 10, is_rare.tolist(), pool)].any()


def test_it_finds_a_small_remote_class_after_the_others():
    pool, labels = make_blobs([1500, 400, 5], n_features=5, random_state=0)
    assert set(labels[following({}, 15, labels.tolist(), pool, 3)]) == {0, 1, 2}


def test_the_search_for_a_class_that_never_comes_dies_down(monkeypatch):
    searches = []
    search = doubt_cover.GreedyCover._remote
    monkeypatch.setattr(
        doubt_cover.GreedyCover, "_remote", lambda *args: searches.append(1) or search(*args)
    )
    shares = []
    for n_known in (30, 200, 500):
        searches.clear()
        following({row: y[row] for row in range(n_known)}, 16, n_classes=3)
        shares.append(len(searches) / 16)
    assert shares[0] == 0.5 > shares[1] > shares[2] == 0


def test_provisional_predictions_settle_as_labels_come():
    def predictions(n_labels):
        return DoubtCover().provisional_predictions(X, {row: y[row] for row in range(n_labels)})

    assert DoubtCover().provisional_predictions(X, {0: 0, 1: None}) is None
    assert np.mean(predictions(400) != predictions(410)) < 0.02
    assert predictions(400)[np.array(y) == 1].mean() > 0.8

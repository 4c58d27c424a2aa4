"""Copies of a row must not make a model look better than it is, nor move its threshold."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from alcs_cdtm.copies import copy_groups, ignoring_copies
from alcs_cdtm.folds import assign_folds, splits
from alcs_cdtm.thresholds import Training
from alcs_cdtm.thresholds.local.knn_scores import KnnScores
from alcs_cdtm.thresholds.peers import TunedThreshold

RNG = np.random.default_rng(0)
DISTINCT, TOSSES = RNG.normal(size=(60, 3)), RNG.integers(2, size=60)
ORIGINALS = RNG.permutation(np.repeat(np.arange(60), 4))
X, y = DISTINCT[ORIGINALS], TOSSES[ORIGINALS]
TEXTS = [f"the ticket number {original}" for original in ORIGINALS]


@pytest.mark.parametrize(
    "rows",
    [X, X.tolist(), sparse.csr_matrix(X), TEXTS, pd.DataFrame({"a": ORIGINALS % 2, "b": TEXTS})],
    ids=["array", "lists", "sparse", "texts", "frame"],
)
def test_each_row_gets_its_first_copy(rows):
    assert list(copy_groups(rows)) == [list(ORIGINALS).index(each) for each in ORIGINALS]


def test_rows_that_differ_or_are_equal_by_chance_are_no_copies():
    assert copy_groups(DISTINCT) is None
    assert copy_groups(np.random.default_rng(0).integers(3, size=(500, 3))) is None
    with ignoring_copies():
        assert copy_groups(X) is None


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=1))
def test_folds_keep_groups_whole_and_train_on_every_class(rows):
    codes, groups = np.array(rows).T
    for train, test in splits(assign_folds(codes, 0, groups=groups)):
        assert set(codes[train]) == set(codes) and len(test)
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize("options", ["", "--learner SVM --method Sweep"])
def test_the_report_on_coin_tosses_is_about_a_half(own_folder, run, options):
    pd.DataFrame(X).add_prefix("x").assign(toss=y).to_csv("t.csv", index=False)
    run(f"predict t.csv --label toss --metrics m.csv {options}")
    means = pd.read_csv("m.csv").query("metric == 'balanced_accuracy'")
    assert 0.3 < means.value.item() < 0.62


def test_copies_of_a_text_stay_together(own_folder, run):
    rng = np.random.default_rng(0)
    words = np.array(["paid", "login", "refund", "locked", "bill", "reset", "twice", "help"])
    texts = np.array([" ".join(row) for row in rng.choice(words, (60, 9))])
    pd.DataFrame({"text": texts[ORIGINALS], "toss": y}).to_csv("t.csv", index=False)
    run("predict t.csv --label toss --metrics m.csv")
    assert pd.read_csv("m.csv").query("metric == 'balanced_accuracy'").value.item() < 0.65


def test_no_threshold_is_set_on_scores_that_a_copy_gave_away():
    memoriser = KNeighborsClassifier(1)
    training = Training(memoriser, X, y)
    assert np.mean((training.out_of_fold_scores() > 0) == training.target) < 0.75
    assert np.mean(KnnScores(X, y).left_out(X).argmax(axis=1) == y) < 0.75
    assert TunedThreshold().train(memoriser, X, y).best_score_ < 0.75


def test_a_class_of_copies_of_one_row_is_never_held_out():
    labels = np.where(ORIGINALS == 0, 2, y)
    scores = Training(KNeighborsClassifier(1), X, labels).out_of_fold_scores()
    assert np.isfinite(scores).all() and np.ptp(scores[labels == 2], axis=0).max() == 0

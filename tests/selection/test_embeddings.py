"""The selectors on a pool of embeddings with a long tail of classes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import scale

from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.selection import DoubtCover, Labeling
from alcs_cdtm.selection.cover import herding
from alcs_cdtm.selection.seek import Seek
from tests.small_models import long_tail


@pytest.mark.parametrize("seed", range(3))
def test_doubt_cover_finds_the_tail_and_the_blend_learns_it(seed):
    X, y = long_tail(seed)
    rows = list(Labeling(DoubtCover(), X, 8, budget=25).run(y.item))
    model = BalancedBlend().fit(X[rows], y[rows], pool=X)
    assert pd.Series(model.predict(X) == y).groupby(y).mean().mean() > 0.95
    restored = BalancedBlend.from_arrays(model.to_arrays())
    assert np.array_equal(restored.predict_proba(X), model.predict_proba(X))


def test_herding_asks_the_row_that_a_literal_sum_gives():
    X, y = (each[:120] for each in long_tail())
    closeness = np.exp(-np.square(X[:, None] - X).sum(axis=2))
    rows = list(Labeling(DoubtCover(), X, 8, budget=10).run(y.item))
    for turn, row in enumerate(rows):
        covered = closeness[rows[:turn]].max(axis=0, initial=0)
        assert row == ((closeness - covered).clip(0) @ (1 - covered)).argmax()


@pytest.mark.parametrize("selector", [DoubtCover(), Seek(positive=4), Seek()])
@pytest.mark.parametrize("n_others", [0, 3])
def test_resuming_goes_on_as_an_unbroken_run_does(selector, n_others, monkeypatch):
    monkeypatch.setattr(herding, "_SAMPLE_ROWS", 150)
    X, y = long_tail(n_others=n_others)

    def oracle(row):
        return None if row % 7 == 0 else y.item(row)

    whole = Labeling(selector, X, 8, budget=60).run(oracle)
    for n_known in (3, 21, 52):
        known = dict(list(whole.items())[:n_known])
        resumed = Labeling(selector, X, 8, known=known, budget=8).run(oracle)
        assert list(resumed) == list(whole)[: n_known + 8]


@pytest.mark.parametrize("as_table", [False, True])
def test_seek_finds_its_class_with_few_questions(as_table):
    X, y = long_tail()
    answers = Labeling(Seek(positive=4), scale(X) if as_table else X, 8, budget=35).run(y.item)
    assert list(answers.values()).count(4) == 12


def test_a_sample_that_is_spent_does_not_end_the_pool(monkeypatch):
    monkeypatch.setattr(herding, "_SAMPLE_ROWS", 5)
    X, y = (each[:30] for each in long_tail())
    assert sorted(Labeling(DoubtCover(), X, 8).run(y.item)) == list(range(30))

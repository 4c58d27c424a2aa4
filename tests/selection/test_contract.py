"""What every built-in selector promises."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import make_blobs

from alcs_cdtm import InputError
from alcs_cdtm.registry import SELECTORS
from alcs_cdtm.selection import ALCS, MAED, Labeling, RandomOrder

X, y = make_blobs([50, 12, 6], n_features=3, random_state=0)
VARIANTS = [(name, {}) for name in SELECTORS] + [("ALCS", {"candidates": "adaptive"})]


@pytest.fixture(params=VARIANTS, ids=lambda variant: " ".join([variant[0], *variant[1]]))
def selector(request):
    name, params = request.param
    if "peers" in SELECTORS[name].path:
        pytest.importorskip("skactiveml")
    built = SELECTORS[name].build(**params)
    return built.set_params(random_state=0) if "random_state" in built.get_params() else built


def order(selector, X, y, n_classes=3, budget=15, known=None):
    return list(Labeling(selector, X, n_classes, budget=budget, known=known).run(y.__getitem__))


@pytest.mark.parametrize(
    "pool",
    [
        np.vstack([np.ones((8, 2)), [[3, 4]]]),
        np.repeat(np.arange(6.0).reshape(3, 2), 40, axis=0),
        np.zeros((9, 2)),
    ],
    ids=["eight of nine identical", "many copies of each row", "all identical"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_duplicates_give_distinct_rows_in_a_fixed_order(selector, pool):
    labels = np.arange(len(pool)) % 2
    rows = order(selector, pool, labels, 2, budget=6)
    assert len(set(rows)) == 6
    assert order(clone(selector), pool, labels, 2, budget=6) == rows


@pytest.mark.parametrize("n_rows", [1, 2, 25])
@pytest.mark.parametrize("n_classes", [1, 30])
def test_every_row_is_reached_whatever_the_class_count(selector, n_rows, n_classes):
    assert sorted(order(selector, X[:n_rows], y, n_classes, budget=99)) == list(range(n_rows))


def test_no_answer_is_needed(selector):
    assert len(order(selector, X, [None] * len(X))) == 15


def test_class_names_do_not_matter(selector):
    assert order(selector, pd.DataFrame(X), np.array(["z", "a", "m"])[y]) == order(selector, X, y)


@pytest.mark.parametrize("n_known", [1, 4, 11])
def test_resuming_gives_the_uninterrupted_order(selector, n_known):
    whole = order(selector, X, y)
    known = {row: y[row] for row in whole[:n_known]}
    assert order(selector, X, y, budget=15 - n_known, known=known) == whole


def test_undo_asks_the_same_row_again():
    labeling = Labeling(ALCS(), X, 3, budget=15)
    labeling.tell(y[labeling.ask()])
    second = labeling.ask()
    labeling.tell("a slip")
    labeling.undo()
    assert labeling.ask() == second
    assert list(labeling.run(y.item)) == order(ALCS(), X, y)


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_value_means_cannot_tell(missing):
    labeling = Labeling(RandomOrder(), X, 3)
    labeling.tell(missing)
    assert list(labeling.answers.values()) == [None]


@pytest.mark.parametrize("rows", [[0, 0], [len(X)], [-1], [0.5]])
@pytest.mark.parametrize("kind", ["queries", "select"])
def test_a_repeated_or_impossible_row_is_rejected(rows, kind):
    faulty = type("Faulty", (), {kind: lambda self, *args: (row for row in rows)})()
    with pytest.raises(ValueError, match="not an unanswered row"):
        order(faulty, X, y)


def test_a_pool_past_the_limit_is_refused_with_an_estimate_and_an_alternative():
    with pytest.raises(InputError, match=r"at most .* about .* GiB\. BalancedCover fits"):
        Labeling(MAED(), np.zeros((50_000, 2)), 2)

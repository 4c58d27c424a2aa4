"""The quick routes by which many rows, or one, are predicted give what the plain ones do."""

import numpy as np
import pytest
import scipy

from alcs_cdtm._numerics.softmax import softmax
from alcs_cdtm.io import writing
from alcs_cdtm.io.writing import write_columns, write_table
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.bayesian_logistic import BayesianLogistic
from alcs_cdtm.learners.blend import fitted_blend
from alcs_cdtm.learners.blend.trees import Boosting, Forest


def table(n_rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 5)).round(1)  # so that values fall on thresholds and tie
    return X, (X[:, 0] * X[:, 1] + rng.normal(size=n_rows) > 0).astype(int) + (X[:, 2] > 1)


@pytest.mark.parametrize("kind", [Boosting, Forest])
@pytest.mark.parametrize("n_rows", [8, 60, 1500])
def test_shortcuts_reach_the_leaves_that_a_walk_reaches(kind, n_rows):
    X, y = table(n_rows)
    trees = kind.fit(
        X, np.unique(y, return_inverse=True)[1], np.ones(5, bool), np.random.default_rng(0)
    ).trees
    new = np.vstack([table(500, seed=1)[0], np.resize(trees.thresholds, (50, 5))])
    walked = trees.totals(new, 3)
    trees.prepare_for_many_rows(new[:100])
    assert trees._shortcuts and np.array_equal(trees.totals(new, 3), walked)


def test_threads_and_shortcuts_change_no_probability(monkeypatch):
    model, new = BalancedBlend().fit(*table(300)), table(5000, seed=1)[0]
    plain = model.predict_proba(new)
    monkeypatch.setattr(fitted_blend, "_MANY_ROWS", 1000)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert np.array_equal(model.predict_proba(new), plain)


def test_logistic_scores_are_the_features_times_the_coefficients():
    X, y = table(700)
    model = BayesianLogistic.fit(X, y, np.arange(5) < 3, np.random.default_rng(0))
    new = table(5000, seed=1)[0]
    scores = model.features(new) @ model.coefficients
    assert np.allclose(model.scores(new), scores, atol=1e-9)
    assert np.allclose(softmax(scores), scipy.special.softmax(scores, axis=1), atol=1e-15)


@pytest.mark.parametrize("block_rows", [2, 100])
@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.jsonl"])
def test_columns_are_written_as_rows_are(tmp_path, monkeypatch, name, block_rows):
    monkeypatch.setattr(writing, "_BLOCK_ROWS", block_rows)
    texts = ["=1+1", "-1", "-x", "'=a", 'say "a,b"', "two\nlines", "", "tab\t", "é", "@", "-"]
    columns = {
        "row": np.arange(len(texts)),
        "=p": np.resize([0.0, 1.0, 0.25, -0.123456], len(texts)),
        "text": np.array(texts, dtype=object),
    }
    write_columns(tmp_path / name, columns)
    rows = zip(*(cells.tolist() for cells in columns.values()), strict=True)
    write_table(tmp_path / f"slow-{name}", [list(columns), *rows], is_read_back=False)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"slow-{name}").read_bytes()

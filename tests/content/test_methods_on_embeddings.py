import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge as StockKernelRidge
from sklearn.linear_model import Ridge as StockRidge
from sklearn.preprocessing import normalize, scale
from sklearn.utils.class_weight import compute_sample_weight

from alcs_cdtm.features.tfidf import Tfidf, term_matrix
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.blend.ridge import KernelRidge, Ridge, held_out_error
from alcs_cdtm.learners.feature_blocks import embedding_width_of, standardised_in_blocks
from alcs_cdtm.selection import DoubtCover, Labeling
from alcs_cdtm.selection.cover import herding
from alcs_cdtm.selection.seek import Seek
from tests.small_models import tickets


def long_tail(seed=0, n_others=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(8), [200, 100, 50, 25, 12, 6, 4, 3]))
    X = normalize(rng.normal(size=(8, 24))[y] + rng.normal(0, 0.6, (len(y), 24)))
    return np.hstack([rng.normal(size=(len(y), n_others)), X]), y


def proportional(found, expected):
    return np.allclose(found / found.std(), expected / expected.std())


def test_an_embedding_is_known_by_its_rows_of_one_length():
    (X, y), rng = long_tail(), np.random.default_rng(0)
    numbers, one_hot = rng.normal(size=(400, 70)), np.eye(12)[y]
    signs = rng.choice([-1.0, 1.0], (400, 12))
    assert embedding_width_of(np.hstack([numbers, one_hot, signs, 5 * X])) == 24
    assert embedding_width_of(X.astype(np.float32).astype(float)) == embedding_width_of(X[:2]) == 24
    for table in (
        numbers,
        one_hot,
        signs,
        scale(X),
        numbers * 1e200,
        np.hstack([numbers, one_hot]),
    ):
        assert embedding_width_of(table) == 0


def test_an_embedding_is_scaled_as_one_block():
    X, _ = long_tail(n_others=3)
    Z = standardised_in_blocks(X, scale(X), None)
    assert Z[:, 3:].var(axis=0).sum() == pytest.approx(3)
    assert proportional(Z[:, 3:], X[:, 3:] - X[:, 3:].mean(axis=0))


@pytest.mark.parametrize("n_labels", [15, 100])
def test_the_ridges_equal_scikit_learns(n_labels):
    X, y = long_tail()
    Z, codes = X[:n_labels], np.unique(y[:n_labels], return_inverse=True)[1]
    weights, k = compute_sample_weight("balanced", codes), codes.max() + 1
    targets, with_ones = np.eye(k)[codes] - 1 / k, np.column_stack([X, np.ones(len(X))])

    def stock(rows):
        return StockRidge(4, fit_intercept=False).fit(with_ones[rows], targets[rows], weights[rows])

    rows = np.arange(n_labels)
    assert proportional(Ridge.fit(Z, codes, X, None).scores(X), stock(rows).predict(with_ones))
    held_out = np.vstack([stock(np.delete(rows, i)).predict(with_ones[[i]]) for i in rows])
    assert held_out_error(Z, codes) == pytest.approx(weights @ ((held_out - targets) ** 2).sum(1))
    kernel = StockKernelRidge(0.1, kernel="rbf", gamma=1).fit(Z, targets, weights)
    ours = KernelRidge.fit(Z, codes, X, np.random.default_rng(0))
    assert proportional(ours.scores(X), kernel.predict(X))


def test_the_terms_equal_scikit_learns():
    texts = tickets().body.tolist()
    stock = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2).fit_transform(texts)
    ours = term_matrix(texts)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (stock @ stock.T).toarray(), atol=1e-5)


def test_parts_of_words_let_their_forms_meet():
    tfidf = Tfidf.fit(["refunds", "password", "नमस्ते", "😀"])
    known, new = (
        normalize(tfidf(t))
        for t in (
            ["refunds", "password", "नमस्ते", "😀"],
            ["ＲＥＦＵＮＤＥＤ", "passwords", "नमस्ते!", "ok😀"],
        )
    )
    np.testing.assert_allclose(new @ known.T, np.eye(4), atol=1e-2)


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


def test_a_stated_width_wins_over_what_the_rows_look_like():
    X, y = np.random.default_rng(0).normal(size=(60, 12)), np.arange(60) % 2
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    assert set(BalancedBlend(embedding_width=12).fit(X, y).weights_) <= {"ridge", "kernel"}
    assert not set(BalancedBlend(embedding_width=0).fit(unit, y).weights_) & {"ridge", "kernel"}
    told, bare = (BalancedBlend(embedding_width=width).fit(unit, y) for width in (12, None))
    np.testing.assert_array_equal(told.predict_proba(unit), bare.predict_proba(unit))
    with pytest.raises(ValueError, match="from 0 to the 12 columns"):
        BalancedBlend(embedding_width=13).fit(X, y)


def test_the_commands_never_guess_where_the_embedding_starts(frame, run, monkeypatch):
    monkeypatch.delattr("alcs_cdtm.learners.feature_blocks._detected_width")
    run("label pool.csv --classes 3 --oracle topic --budget 25")
    run("label pool.csv --oracle topic --audit 10")
    said = run("predict pool.csv --labels pool.labels.csv").stdout
    assert "audit of 10 rows" in said and "cross-validation" in said

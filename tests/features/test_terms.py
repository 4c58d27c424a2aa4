import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from alcs_cdtm.features.terms import term_matrix
from tests.made_up_references import references


def test_the_terms_equal_scikit_learns(monkeypatch):
    monkeypatch.setattr("alcs_cdtm.features.terms._BATCH_TEXTS", 15)
    texts = references(40, 5).abstract.str.removesuffix(".").tolist()
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit_transform(texts)
    parts = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True)
    parts = parts.fit_transform(texts)
    ours = term_matrix(texts)
    stock = 0.7 * words @ words.T + 0.3 * parts @ parts.T
    np.testing.assert_allclose((ours @ ours.T).toarray(), stock.toarray(), atol=1e-5)


def test_texts_with_few_words_or_none():
    assert term_matrix(["", "..."]) is None
    assert term_matrix(["a", "", "b"]).getnnz(axis=1).tolist() == [1, 0, 1]

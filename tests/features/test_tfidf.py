import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from alcs_cdtm.features.tfidf import Tfidf, term_matrix
from tests.small_models import tickets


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

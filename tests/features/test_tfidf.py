import unicodedata
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from alcs_cdtm.features.tfidf import Tfidf, _counts, hashed_counts
from tests.small_models import in_script, tickets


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


KOREAN = in_script(0xAC00, tickets(60).body, " ")


def test_both_forms_of_a_syllable_are_one_term_with_every_version_of_arrow():
    terms = Tfidf.fit([unicodedata.normalize("NFD", "환불")]).terms
    assert terms.tolist() == hashed_counts([["<환불>"]]).indices.tolist()


@pytest.mark.parametrize("form", ["NFKC", "NFKD"])
def test_a_model_of_an_earlier_release_reads_texts_in_the_form_that_it_learned(monkeypatch, form):
    with monkeypatch.context() as patch:  # as under that release's Arrow
        patch.setattr("alcs_cdtm.features.tfidf._counts", partial(_counts, form=form))
        earlier = Tfidf.fit(KOREAN[:40])
        expected = earlier([*KOREAN, "plain"])
    found = replace(earlier, is_form_known=False)([*KOREAN, "plain"])
    np.testing.assert_allclose(found, expected, atol=1e-6)

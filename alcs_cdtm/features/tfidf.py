"""Texts as vectors with no model: TF-IDF of words, pairs of words and parts of words, then SVD."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy

from alcs_cdtm.io.kinds import UNSPACED

MOST_CHARACTERS = 10_000
_WIDTH = 200
_MOST_TERMS = 30_000
_FEW_TEXTS = 200  # among fewer, a term counts even if only one text has it
# Under 1% of unknown terms share a kept term's hash, so this many known ones are no accident.
_BEYOND_CHANCE_TERMS, _BEYOND_CHANCE_SHARE = 3, 0.05
_PART_LENGTH, _LONGEST_WORD = 4, 30
# A sign or an emoji is a word. So is each character of a script without spaces, where pairs of
# them then stand for its words.
_ON_ITS_OWN = rf"([{UNSPACED}]\pM*|[^\pL\pM\pN\s])"
# Model files hold these hashes, so the terms and this number are part of their format.
_HASHES = 2**22


@dataclass(frozen=True)
class Tfidf:
    """The hashes of the kept `terms`, their `idf` weights, and the `axes` that SVD found.

    Terms are in Unicode's composed form. Earlier releases left that to Arrow, which below version
    26 takes accents and Korean syllables apart, so for their models `is_form_known` is False.
    """

    terms: np.ndarray
    idf: np.ndarray
    axes: np.ndarray
    is_form_known: bool = True

    @classmethod
    def fit(cls, texts: Sequence[str]) -> Self:
        from sklearn.utils.extmath import randomized_svd

        texts = list(dict.fromkeys(text for text in texts if text)) or [""]
        counts = _counts(texts)
        terms, n_texts = np.unique(counts.indices, return_counts=True)
        kept = np.argsort(-n_texts, kind="stable")[:_MOST_TERMS]
        fewest_texts = 2 if len(texts) >= _FEW_TEXTS else 1
        kept = np.sort(kept[n_texts[kept] >= min(fewest_texts, n_texts.max(initial=0))])
        idf = inverse_frequency(n_texts[kept], len(texts))
        if not len(kept):
            return cls(terms, idf, np.zeros((0, 1), np.float16))
        matrix = _weighted(counts[:, terms[kept]], idf)
        axes = randomized_svd(matrix, min(_WIDTH, *matrix.shape), n_iter=2, random_state=0)[2]
        return cls(terms[kept], idf, axes.T.astype(np.float16, order="C"))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if not len(self.terms):
            return np.zeros((len(texts), self.axes.shape[1]), np.float32)
        counts = _counts(texts)[:, self.terms]
        if not self.is_form_known and not all(map(str.isascii, texts)):
            counts = self._in_the_known_form(texts, counts)
        return np.asarray(_weighted(counts, self.idf) @ self.axes.astype(np.float32))

    def _in_the_known_form(self, texts: Sequence[str], composed: Any) -> Any:
        """Take apart each text of which the model knows clearly more terms in that form."""
        every_term = _counts(texts, form="NFKD")
        new_terms = (every_term > 0) > (_counts(texts) > 0)
        n_known = new_terms[:, self.terms].getnnz(axis=1)
        is_apart = n_known >= _BEYOND_CHANCE_TERMS + _BEYOND_CHANCE_SHARE * new_terms.getnnz(axis=1)
        both = scipy.sparse.vstack([composed, every_term[:, self.terms]], format="csr")
        return both[np.arange(len(texts)) + len(texts) * is_apart]


def inverse_frequency(n_texts: np.ndarray, n_all: int) -> np.ndarray:
    return (1 + np.log((1 + n_all) / (1 + n_texts))).astype(np.float32)


def _weighted(counts: Any, idf: np.ndarray) -> Any:
    from sklearn.preprocessing import normalize

    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return normalize(counts, copy=False)


def spaced_words(texts: Sequence[str], form: Literal["NFKC", "NFKD"] = "NFKC") -> Any:
    """Return the texts as an Arrow array, in lower case and with a space between any two words."""
    normalized = [unicodedata.normalize(form, text[:MOST_CHARACTERS]) for text in texts]
    cells = pc.utf8_lower(pa.array(normalized, pa.large_string()))
    return pc.replace_substring_regex(cells, _ON_ITS_OWN, r" \1 ")


def _counts(texts: Sequence[str], form: Literal["NFKC", "NFKD"] = "NFKC") -> Any:
    """Count each text's terms by their hashes. A word's parts are found once, for all texts."""
    lines = spaced_words(texts, form).to_pylist()
    words: dict[str, int] = {}
    places = [[words.setdefault(word, len(words)) for word in line.split()] for line in lines]
    pairs = hashed_counts(map(" ".join, pairwise(line.split())) for line in lines)
    if not words:
        return pairs
    ends = np.cumsum([0, *map(len, places)])
    columns = np.fromiter((place for row in places for place in row), np.int32, ends[-1])
    by_word = scipy.sparse.csr_matrix(
        (np.ones(ends[-1], np.float32), columns, ends), (len(lines), len(words))
    )
    return pairs + by_word @ hashed_counts(map(_word_and_parts, words))


def hashed_counts(terms_by_text: Iterable[Iterable[str]]) -> Any:
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(_HASHES, input_type="string", alternate_sign=False, dtype=np.float32)
    return hasher.transform(terms_by_text)


def _word_and_parts(word: str) -> Iterator[str]:
    yield f"<{word}>"
    yield from word_parts(word)


def word_parts(word: str) -> Iterator[str]:
    """Parts let "refund", "refunded" and "refnud" meet, in any language that inflects."""
    marked = f"<{word}>"
    if _PART_LENGTH < len(marked) <= _LONGEST_WORD:
        yield from (marked[i : i + _PART_LENGTH] for i in range(len(marked) - _PART_LENGTH + 1))

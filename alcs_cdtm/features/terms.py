"""The whole sparse TF-IDF of a pool's texts, which keeps the rare words that an embedding blurs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from alcs_cdtm.features.tfidf import inverse_frequency, spaced_words, weighted, word_parts

_SHARE_OF_PARTS = 0.3  # of the similarity between two texts


def term_matrix(texts: Sequence[str]) -> Any:
    """Return a row for each text: its words and pairs of words, then the parts of its words.

    Returns None if no text has a word.
    """
    words, pairs, vocabulary = _words_and_pairs(texts)
    pa.default_memory_pool().release_unused()
    if not vocabulary:
        return None
    parts_by_word = DictVectorizer(dtype=np.float32).fit_transform(
        Counter(word_parts(word)) for word in vocabulary
    )
    blocks = [
        _tfidf(sparse.hstack([words, pairs], format="csr"), 1 - _SHARE_OF_PARTS),
        _tfidf(sparse.csr_matrix(words @ parts_by_word), _SHARE_OF_PARTS),
    ]
    return sparse.hstack(blocks, format="csr")


def _words_and_pairs(texts: Sequence[str]) -> tuple[Any, Any, list[str]]:
    """Return each text's counts of words and of pairs of words, and the words themselves."""
    rows, codes, vocabulary = _words(texts)
    is_pair = rows[1:] == rows[:-1]
    pair_keys = (codes[:-1].astype(np.int64) * len(vocabulary) + codes[1:])[is_pair]
    pair_codes = np.asarray(pc.dictionary_encode(pair_keys).indices)
    pairs = _counts(rows[1:][is_pair], pair_codes, len(texts))
    return _counts(rows, codes, len(texts)), pairs, vocabulary


def _words(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return the row of each word of the texts, its place in the vocabulary, and the vocabulary."""
    lines = pc.replace_substring_regex(spaced_words(texts), r"\pP", " ")
    lists = pc.utf8_split_whitespace(lines)
    words = pc.list_flatten(lists)
    is_word = pc.not_equal(words, "")
    encoded = pc.dictionary_encode(words.filter(is_word))
    rows = np.asarray(pc.list_parent_indices(lists).filter(is_word), dtype=np.int32)
    return rows, np.asarray(encoded.indices), encoded.dictionary.to_pylist()


def _counts(rows: np.ndarray, columns: np.ndarray, n_rows: int) -> Any:
    shape = (n_rows, int(columns.max(initial=0)) + 1)
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _tfidf(counts: Any, share: float) -> Any:
    if counts.shape[1] == 0:  # no word is long enough to have parts
        return counts
    matrix = weighted(counts, inverse_frequency(counts.getnnz(axis=0), counts.shape[0]))
    matrix.data *= np.float32(np.sqrt(share))
    return matrix

"""The whole sparse TF-IDF of a pool's texts, which keeps the rare words that an embedding blurs."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from alcs_cdtm.features.tfidf import inverse_frequency, spaced_words, word_parts

_SHARE_OF_PARTS = 0.3  # of the similarity between two texts
_BATCH_TEXTS = 2000


def term_matrix(texts: Sequence[str]) -> Any:
    """Return a row for each text: its words and pairs of words, then the parts of its words.

    Returns None if no text has a word.
    """
    counts, vocabulary = _words_and_pairs(texts)
    if not vocabulary:
        return None
    n_whole = counts.shape[1]
    parts = DictVectorizer(dtype=np.float32).fit_transform(
        Counter(word_parts(word)) for word in vocabulary
    )
    parts.resize(n_whole, parts.shape[1])  # a pair has no parts of its own
    # One product gives the whole matrix, which is too large to be put together from copies.
    whole = sparse.identity(n_whole, np.float32)
    matrix = counts @ sparse.hstack([whole, parts], format="csr")
    _weigh_in_place(matrix, n_whole)
    return matrix


def _words_and_pairs(texts: Sequence[str]) -> tuple[Any, list[str]]:
    """Return each text's counts of words and then of pairs of words, and the words themselves."""
    rows, codes, vocabulary = _words(texts)
    is_pair = rows[1:] == rows[:-1]
    pair_keys = (codes[:-1].astype(np.int64) * len(vocabulary) + codes[1:])[is_pair]
    pair_codes = len(vocabulary) + np.asarray(pc.dictionary_encode(pair_keys).indices)
    rows, codes = np.append(rows, rows[1:][is_pair]), np.append(codes, pair_codes)
    shape = (len(texts), int(codes.max(initial=0)) + 1)
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, codes)), shape), vocabulary


def _words(texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return the row of each word of the texts, its place in the vocabulary, and the vocabulary."""
    vocabulary: dict[str, int] = {}
    rows, codes = [], []
    for start in range(0, len(texts), _BATCH_TEXTS):
        lines = spaced_words(texts[start : start + _BATCH_TEXTS])
        lists = pc.utf8_split_whitespace(pc.replace_substring_regex(lines, r"\pP", " "))
        words = pc.list_flatten(lists)
        is_word = pc.not_equal(words, "")
        encoded = pc.dictionary_encode(words.filter(is_word))
        distinct = encoded.dictionary.to_pylist()
        places = [vocabulary.setdefault(word, len(vocabulary)) for word in distinct]
        codes.append(np.array(places, np.int32)[np.asarray(encoded.indices)])
        rows.append(start + np.asarray(pc.list_parent_indices(lists).filter(is_word), np.int32))
    return np.concatenate(rows), np.concatenate(codes), list(vocabulary)


def _weigh_in_place(matrix: Any, n_whole: int) -> None:
    """Turn counts into TF-IDF. The parts of words, from column `n_whole` on, get their share."""
    starts = range(0, matrix.shape[0], _BATCH_TEXTS)
    batches = [matrix.indptr[start : start + _BATCH_TEXTS + 1] for start in starts]
    n_texts = np.zeros(matrix.shape[1], dtype=int)
    for ends in batches:
        n_texts += np.bincount(matrix.indices[ends[0] : ends[-1]], minlength=len(n_texts))
    idf = inverse_frequency(n_texts, matrix.shape[0])
    for ends in batches:
        cells = slice(ends[0], ends[-1])
        values = (1 + np.log(matrix.data[cells])) * idf[matrix.indices[cells]]
        is_part = matrix.indices[cells] >= n_whole
        halves = 2 * np.repeat(np.arange(len(ends) - 1), np.diff(ends)) + is_part  # two to a row
        squared_lengths = np.bincount(halves, values**2)[halves]
        shares = np.where(is_part, _SHARE_OF_PARTS, 1 - _SHARE_OF_PARTS)
        matrix.data[cells] = values * np.sqrt(shares / squared_lengths)

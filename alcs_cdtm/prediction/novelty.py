"""Telling rows that are unlike any in training, without keeping a training row.

The ordinary columns are judged together, and each column of texts, pictures or vectors by itself.
Each of these *parts* has a limit that held-out training rows pass as often as it should.
"""

import warnings
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.tfidf import spaced_words
from alcs_cdtm.io.kinds import DATE, TEXT
from alcs_cdtm.learners.arrays import flattened, rebuilt, require
from alcs_cdtm.learners.blend.sampling import row_sample

UNUSUAL_SHARE = 0.05  # of ordinary rows, over all parts
_COLUMNS = -1  # the part that is no single feature
_SAMPLE_ROWS = 4000
_SAMPLE_VALUES = 4_000_000
_FEWEST_ROWS = 20  # with fewer, no row can be among the farthest twentieth
_FOLDS, _ENOUGH_HELD_OUT = 5, 1000
_ROWS_PER_CENTRE, _FEWEST_IN_A_CENTRE = 10, 3
_MOST_CENTRES, _MOST_CENTRES_OF_COLUMNS = 300, 32
_FAMILIAR = 3  # texts with a word; more do not make it more familiar
_BLOCK_VALUES = 1_000_000


@dataclass(frozen=True)
class Centres:
    """The k-means centres of the training rows. A row's score is its distance to the nearest."""

    centres: np.ndarray
    limit: np.ndarray

    @classmethod
    def fit(cls, points: np.ndarray, most: int, share: float) -> Self:
        points = np.random.default_rng(0).permutation(points)
        n_centres = min(len(points) // _ROWS_PER_CENTRE, most)
        held_out: list[float] = []
        for test in np.array_split(np.arange(len(points)), _FOLDS):
            if len(held_out) < _ENOUGH_HELD_OUT:
                centres = _centres(np.delete(points, test, axis=0), n_centres)
                held_out += _squared_distances(points[test], centres).tolist()
        return cls(_centres(points, n_centres), _limit(held_out, share))

    def scores(self, points: np.ndarray) -> np.ndarray:
        return _squared_distances(points, self.centres)


@dataclass(frozen=True)
class Words:
    """For texts with no sentence model: the `counts` of training texts with each word's hash.

    A text's score is how unfamiliar its words are on average.
    """

    hashes: np.ndarray
    counts: np.ndarray
    limit: np.ndarray

    @classmethod
    def fit(cls, texts: list[str], share: float) -> Self:
        by_text = _word_hashes(texts)
        hashes, counts = np.unique(np.concatenate(by_text), return_counts=True)
        held_out = [_unfamiliarity(counts[hashes.searchsorted(own)] - 1) for own in by_text]
        return cls(hashes, counts.clip(max=_FAMILIAR), _limit(held_out, share))

    def scores(self, texts: list[str]) -> np.ndarray:
        count_of = dict(zip(self.hashes.tolist(), self.counts.tolist(), strict=True))
        counts = ([count_of.get(word, 0) for word in own.tolist()] for own in _word_hashes(texts))
        return np.array([_unfamiliarity(np.array(own)) for own in counts])


@dataclass(frozen=True)
class Novelty:
    """The `parts` by the position of their feature."""

    parts: dict[int, Centres | Words]

    @classmethod
    def fit(cls, schema: Schema, preparation: Preparation, values: np.ndarray) -> Self:
        n_rows = min(_SAMPLE_ROWS, _SAMPLE_VALUES // max(preparation.n_plain_columns, 1))
        sample = row_sample(values, max(n_rows, _FEWEST_ROWS), np.random.default_rng(0))
        places = [_COLUMNS] if _judged_columns(schema, preparation) else []
        places += schema.embedded
        parts: dict[int, Centres | Words] = {}
        for place in places:
            filled, share = sample[_filled_rows(sample, place)], UNUSUAL_SHARE / len(places)
            if len(filled) < _FEWEST_ROWS:
                continue
            content = _content(schema, preparation, filled, place)
            if isinstance(content, list):
                parts[place] = Words.fit(content, share)
            else:
                most = _MOST_CENTRES_OF_COLUMNS if place == _COLUMNS else _MOST_CENTRES
                parts[place] = Centres.fit(content, most, share)
        return cls(parts)

    def marks(
        self, schema: Schema, preparation: Preparation, values: np.ndarray
    ) -> dict[int, np.ndarray]:
        """Return, for each part, which rows lie past its limit."""
        marks = {}
        for place, part in self.parts.items():
            marks[place] = np.zeros(len(values), dtype=bool)
            step = 1 + _BLOCK_VALUES // (preparation.n_plain_columns if place == _COLUMNS else 100)
            for start in range(0, len(values), step):
                block = values[start : start + step]
                rows = _filled_rows(block, place)
                scores = part.scores(_content(schema, preparation, block[rows], place))
                marks[place][start : start + step][rows] = scores > part.limit
        return marks

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays: dict[str, np.ndarray] = {}
        for place, part in self.parts.items():
            arrays |= flattened(part, f"novelty.{place}")
        return arrays

    @classmethod
    def from_arrays(
        cls, schema: Schema, preparation: Preparation, arrays: Mapping[str, np.ndarray]
    ) -> Self:
        parts: dict[int, Centres | Words] = {}
        for place in (_COLUMNS, *schema.embedded):
            if f"novelty.{place}.centres" in arrays:
                parts[place] = part = rebuilt(Centres, arrays, f"novelty.{place}")
                width = len(_judged_columns(schema, preparation))
                if place != _COLUMNS and preparation.embedding_:
                    width = len(preparation.embedding_.blocks[place].vector_centre)
                require(part.centres.shape[1:] == (width,) and len(part.centres) > 0, "centres")
            elif f"novelty.{place}.hashes" in arrays:
                parts[place] = words = rebuilt(Words, arrays, f"novelty.{place}")
                require(words.hashes.shape == words.counts.shape, "words")
        return cls(parts)


def _judged_columns(schema: Schema, preparation: Preparation) -> list[int]:
    """Dates are left out, as every later table has new ones."""
    sources = preparation.sources()[: preparation.n_plain_columns]
    return [at for at, source in enumerate(sources) if schema.features[source].kind != DATE]


def _filled_rows(values: np.ndarray, place: int) -> np.ndarray | slice:
    return slice(None) if place == _COLUMNS else values[:, place] >= 0


def _content(schema: Schema, preparation: Preparation, values: np.ndarray, place: int) -> Any:
    """Return a part's points, or its texts. An encoder's own vectors keep what training lacked."""
    if place == _COLUMNS:
        return preparation.plain_columns(values)[:, _judged_columns(schema, preparation)]
    feature, keys = schema.features[place], values[:, place]
    if feature.kind == TEXT and not (feature.encoder and feature.encoder.is_model):
        return feature.contents.texts(keys)
    assert preparation.embedding_
    return feature.contents.vectors(keys, len(preparation.embedding_.blocks[place].vector_centre))


def _centres(points: np.ndarray, n_centres: int) -> np.ndarray:
    from sklearn.cluster import KMeans

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Number of distinct clusters")
        means = KMeans(n_centres, n_init=1, max_iter=10, random_state=0).fit(points)
    # A centre of one or two rows would give them away.
    sizes = np.bincount(means.labels_, minlength=n_centres)
    centres = means.cluster_centers_[sizes >= _FEWEST_IN_A_CENTRE]
    if np.allclose(np.linalg.norm(points, axis=1), 1, atol=0.01):  # then only directions count
        centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-9)
    return centres.astype(np.float32)


def _squared_distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    centres = centres.astype(float)
    squares = (-2 * centres) @ points.T
    squares += np.square(centres).sum(axis=1, keepdims=True)
    return squares.min(axis=0) + np.einsum("ij,ij->i", points, points, dtype=float)


def _limit(held_out: list[float], share: float) -> np.ndarray:
    """A little is added, so that rounding cannot part rows that tie with the limit."""
    return np.array(np.quantile(held_out, 1 - share, method="higher") + 1e-6)


def _word_hashes(texts: list[str]) -> list[np.ndarray]:
    lines = spaced_words(texts).to_pylist()
    words = ({word for word in line.split() if word[0].isalpha()} for line in lines)
    return [np.array([zlib.crc32(word.encode()) for word in own], dtype=np.int64) for own in words]


def _unfamiliarity(counts: np.ndarray) -> float:
    if not len(counts):
        counts = np.zeros(1)  # a text with no word at all
    return float(-np.log(counts.clip(max=_FAMILIAR) + 0.5).mean())

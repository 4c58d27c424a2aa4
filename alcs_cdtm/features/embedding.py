"""All the texts, pictures and vectors of a row as one vector of a fixed length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.features.schema import Feature, Schema
from alcs_cdtm.features.tfidf import Tfidf
from alcs_cdtm.io.kinds import TEXT, VECTORS

MOST_COLUMNS = 384
_SAMPLE_ROWS = 10_000
_TFIDF_BESIDE_A_MODEL = 0.7
_FEWEST_DIRECTIONS = 32  # in fewer columns, a vector's length tells as much as its direction
# The arrays of a column in a model file. Those of TF-IDF map their stored name to the attribute.
_ARRAYS = ("vector_centre", "tfidf_centre", "spread")
_TFIDF_ARRAYS = {"terms": "terms", "rarities": "idf", "axes": "axes"}
# With no other columns, the squared length at which stock linear models do best.
_VARIANCE_ALONE = 30.0


@dataclass(frozen=True)
class _ColumnBlock:
    """One column's block of the embedding: its vector and its TF-IDF, centred, with length 1.

    A `centre` is empty if the column has no such part. Only narrow vectors have a `spread`.
    """

    vector_centre: np.ndarray
    tfidf_centre: np.ndarray
    spread: np.ndarray
    tfidf: Tfidf | None

    @classmethod
    def fit(cls, feature: Feature, keys: np.ndarray) -> Self:
        contents = feature.contents
        vectors = contents.vectors(keys, contents.width)
        nothing = np.zeros(0, np.float32)
        if feature.kind == VECTORS and contents.width < _FEWEST_DIRECTIONS:
            spread = np.sqrt(vectors.var(axis=0, dtype=float).sum(keepdims=True))
            return cls(vectors.mean(axis=0, dtype=float), nothing, spread, None)
        if feature.kind != TEXT:
            return cls(_centre(vectors), nothing, nothing, None)
        texts = contents.texts(keys)
        tfidf = Tfidf.fit(texts)
        return cls(_centre(vectors), _centre(tfidf(texts)), nothing, tfidf)

    def __call__(self, feature: Feature, keys: np.ndarray) -> np.ndarray:
        parts = []
        if width := len(self.vector_centre):
            vectors = feature.contents.vectors(keys, width)
            if self.spread.size:  # one more column lifts them onto a sphere, and nothing is lost
                parts += [vectors - self.vector_centre, np.tile(self.spread, (len(keys), 1))]
            else:
                parts.append(_centred(vectors, self.vector_centre))
        if self.tfidf:
            terms = self.tfidf(feature.contents.texts(keys))
            parts.append(_TFIDF_BESIDE_A_MODEL * _centred(terms, self.tfidf_centre))
        return _unit(np.hstack(parts)) if parts else np.zeros((len(keys), 1), np.float32)


@dataclass(frozen=True)
class Embedding:
    """Joins the `blocks` of a row's texts, pictures and vectors into one vector.

    Each block weighs as much as all the ordinary columns together, however wide it is. If the
    blocks are wider than `MOST_COLUMNS`, their principal `axes` are kept. Every row then gets the
    same `length`.
    """

    blocks: dict[int, _ColumnBlock]  # by the column among the values
    axes: np.ndarray
    length: float

    @classmethod
    def fit(
        cls, schema: Schema, values: np.ndarray, other_variance: float, texts: Sequence[str] = ()
    ) -> Self:
        """`texts` are further ones that must have a place in it, however few the rows are."""
        from sklearn.decomposition import PCA

        rows = np.sort(np.random.default_rng(0).permutation(len(values))[:_SAMPLE_ROWS])
        sample = np.vstack([values[rows], schema.rows_of_texts(list(filter(None, texts)))])
        with one_blas_thread():
            blocks = {
                j: _ColumnBlock.fit(schema.features[j], sample[:, j]) for j in schema.embedded
            }
            variance = len(blocks) * other_variance if other_variance else _VARIANCE_ALONE
            length = float(np.sqrt(variance))
            joined = _joined(blocks, schema, sample)
            if joined.shape[1] <= MOST_COLUMNS:
                return cls(blocks, np.eye(joined.shape[1], dtype=np.float32), length)
            # Opposite rows make the mean zero, as it is by design, and give one row a spread.
            if len(joined) <= MOST_COLUMNS:
                joined = np.vstack([joined, -joined])
            pca = PCA(min(MOST_COLUMNS, len(sample)), random_state=0, iterated_power=2)
            with np.errstate(invalid="ignore"):
                pca.fit(joined)
        return cls(blocks, pca.components_.T.astype(np.float32), length)

    @property
    def width(self) -> int:
        return int(self.axes.shape[1])

    def __call__(self, schema: Schema, values: np.ndarray) -> np.ndarray:
        rows = self.directions(schema, values)
        rows[~rows.any(axis=1), -1] = 1  # blank rows meet where the others vary least
        return self.length * rows

    def directions(self, schema: Schema, values: np.ndarray) -> np.ndarray:
        """Return rows of length 1, or of zeros for a blank."""
        with one_blas_thread():
            return _unit(_joined(self.blocks, schema, values).astype(float) @ self.axes)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {"axes": self.axes, "length": np.array(self.length)}
        for j, block in self.blocks.items():
            own = {name: getattr(block, name) for name in _ARRAYS}
            if block.tfidf:
                own |= {name: getattr(block.tfidf, field) for name, field in _TFIDF_ARRAYS.items()}
                own["is_form_known"] = np.array(block.tfidf.is_form_known)
            arrays |= {f"{j}.{name}": array for name, array in own.items()}
        return {f"embedding.{name}": array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, schema: Schema, arrays: Mapping[str, np.ndarray]) -> Self:
        def stored(name: str) -> np.ndarray:
            array = arrays[f"embedding.{name}"]
            if not np.isfinite(array).all():
                raise ValueError(f"its {name} are not finite")
            return array

        blocks = {}
        for j in schema.embedded:
            tfidf = None
            if schema.features[j].kind == TEXT:
                terms, idf, axes = (stored(f"{j}.{name}") for name in _TFIDF_ARRAYS)
                is_form_known = bool(arrays.get(f"embedding.{j}.is_form_known", False))
                tfidf = Tfidf(terms, idf, axes, is_form_known)
            arrays_of_block = {name: stored(f"{j}.{name}") for name in _ARRAYS}
            blocks[j] = _ColumnBlock(**arrays_of_block, tfidf=tfidf)
        return cls(blocks, stored("axes"), float(stored("length")))


def _joined(blocks: Mapping[int, _ColumnBlock], schema: Schema, values: np.ndarray) -> np.ndarray:
    return np.hstack([block(schema.features[j], values[:, j]) for j, block in blocks.items()])


def _unit(rows: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=float))
    return (rows / np.where(lengths > 0, lengths, 1)[:, None]).astype(rows.dtype, copy=False)


def _centre(rows: np.ndarray) -> np.ndarray:
    return _unit(rows).sum(axis=0) / np.float32(max(rows.any(axis=1).sum(), 1))


def _centred(rows: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Return each row's direction from the centre. A blank row stays zero."""
    return _unit(_unit(rows) - centre) * rows.any(axis=1, keepdims=True)

"""A matrix as two blocks of features: ordinary columns, and after them an embedding.

Ordinary columns are scaled one by one. An embedding is scaled as a whole, since its meaning lies
in the directions of its rows.
"""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.learners.ridge import held_out_error
from alcs_cdtm.learners.robust_scaling import RobustScaling

_VARIANCE_ALONE = 30.0  # at which stock linear models do well on an embedding
_NARROWEST_EMBEDDING = 8  # fewer columns are learned from better as ordinary ones
_DETECTION_ROWS = 500
_SAME_LENGTH = 1e-5  # as a share of the squared length; single precision stays within it
_WEIGHING_LABELS = 400
_COLUMN_SHARES = (0.5, 0.1, 0.9)  # the first holds until labels speak for another


def with_embedding_width(estimator: Any, width: int | None) -> Any:
    """Return a copy that knows the embedding's width, if the estimator has that parameter open."""
    if not hasattr(estimator, "embedding_width") or estimator.embedding_width is not None:
        return estimator
    informed = copy(estimator)
    informed.embedding_width = width
    return informed


def embedding_width_of(X: np.ndarray, stated: int | None = None) -> int:
    """Return how many of the last columns to treat as an embedding: as stated, or else detected."""
    if stated is not None and not (isinstance(stated, Integral) and 0 <= stated <= X.shape[1]):
        raise InputError(
            f"embedding_width must be None or a whole number from 0 to the {X.shape[1]:,} "
            f"columns, not {stated!r}."
        )
    width = _detected_width(X) if stated is None else int(stated)
    return width if width >= _NARROWEST_EMBEDDING else 0


def _detected_width(X: np.ndarray) -> int:
    """Find the widest run of last columns in which all rows have one length.

    Most encoders give such rows. So do one-hot columns, and a design of -1 and 1, but these take
    only two values.
    """
    rows = X[:: 1 + len(X) // _DETECTION_ROWS, ::-1]
    with np.errstate(over="ignore", invalid="ignore"):
        lengths = np.square(rows).cumsum(axis=1)
        has_one_length = np.ptp(lengths, axis=0) < _SAME_LENGTH * lengths.max(axis=0)
    is_binary = ((rows == rows.min(axis=0)) | (rows == rows.max(axis=0))).all(axis=0)
    if len(rows) <= 2:  # every column then has two values, so only whole numbers count
        is_binary &= (rows == np.round(rows)).all(axis=0)
    widths = 1 + np.flatnonzero(has_one_length & ~is_binary)
    width = int(widths.max(initial=0))
    return width if 2 * is_binary[:width].sum() < width else 0


def standardised_in_blocks(X: np.ndarray, Z: np.ndarray, embedding_width: int | None) -> np.ndarray:
    """Return `Z`, the standardised `X`, with any embedding scaled as one block instead.

    The embedding then weighs as much as all the other columns together.
    """
    if width := embedding_width_of(X, embedding_width):
        columns, embedding = Z[:, :-width], Z[:, -width:]
        np.subtract(X[:, -width:], X[:, -width:].mean(axis=0), out=embedding)
        wanted = columns.var(axis=0).sum() or _VARIANCE_ALONE
        embedding *= np.sqrt(wanted * len(Z) / np.einsum("ij,ij->", embedding, embedding))
    return Z


class ScaledRows(NamedTuple):
    """Robustly scaled `columns`, and an `embedding` of rows of length 1. Either may be empty."""

    columns: np.ndarray
    embedding: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "ScaledRows":
        return ScaledRows(self.columns[rows], self.embedding[rows])


@dataclass(frozen=True)
class FeatureBlocks:
    """The `scaling` of the ordinary columns, and the width of the embedding after them."""

    scaling: RobustScaling
    embedding_width: int

    @classmethod
    def fit(cls, X: np.ndarray, embedding_width: int | None) -> Self:
        width = embedding_width_of(X, embedding_width)
        return cls(RobustScaling.fit(X[:, : X.shape[1] - width]), width)

    @property
    def n_columns(self) -> int:
        """The number of ordinary columns."""
        return len(self.scaling.exponents)

    def transform(self, X: np.ndarray) -> ScaledRows:
        columns, embedding = X[:, : self.n_columns], X[:, self.n_columns :]
        lengths = np.sqrt(np.einsum("ij,ij->i", embedding, embedding))[:, None]
        return ScaledRows(self.scaling(columns), embedding / np.where(lengths, lengths, 1))


class BlockWeights:
    """Joins a row's ordinary columns to its embedding, at a mean squared length of 1.

    The two weigh the same, unless the labels are predicted better with one of them in the lead.
    """

    def __init__(
        self,
        blocks: FeatureBlocks,
        X: np.ndarray,
        sample: ScaledRows,
        answers: Mapping[int, int | None],
    ) -> None:
        self._variance = float(sample.columns.var(axis=0).sum())
        self.column_share = _COLUMN_SHARES[0] if self._variance else 0.0
        rows, codes = coded_labels(dict(list(answers.items())[-_WEIGHING_LABELS:]))
        if self._variance and codes.any():
            labelled = blocks.transform(X[rows])
            self.column_share = min(
                _COLUMN_SHARES, key=lambda share: held_out_error(self._join(labelled, share), codes)
            )

    def join(self, rows: ScaledRows) -> np.ndarray:
        return self._join(rows, self.column_share)

    def _join(self, rows: ScaledRows, column_share: float) -> np.ndarray:
        columns = rows.columns * np.sqrt(column_share / (self._variance or 1))
        return np.hstack([columns, rows.embedding * np.sqrt(1 - column_share)], dtype=np.float32)


def coded_labels(answers: Mapping[int, int | None]) -> tuple[list[int], np.ndarray]:
    """Return the labelled rows, and their classes numbered from 0 with no gap."""
    labels = {row: answer for row, answer in answers.items() if answer is not None}
    return list(labels), np.unique(list(labels.values()), return_inverse=True)[1]

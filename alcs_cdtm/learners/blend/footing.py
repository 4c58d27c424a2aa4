"""A matrix in its two parts: ordinary columns, which are tamed, and an embedding, which is not."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from alcs_cdtm.learners.blend.taming import Taming

VARIANCE_ALONE = 30.0  # at which stock linear models do well on an embedding
_FEWEST_COLUMNS = 8
_JUDGED_ROWS = 500
_SAME_LENGTH = 1e-5  # as a share of the squared length; single precision stays within it


def embedding_width(X: np.ndarray) -> int:
    """Return how many of the last columns are an embedding; 0 if none are.

    An embedding's rows all have one length, as `Preparation` and most encoders make them. So do
    those of one-hot columns, and of a design of -1 and 1, but these take only two values.
    """
    rows = X[:: 1 + len(X) // _JUDGED_ROWS, ::-1]
    with np.errstate(over="ignore", invalid="ignore"):
        squares = np.square(rows)
        lengths = squares.cumsum(axis=1)
        is_even = np.ptp(lengths, axis=0) < _SAME_LENGTH * lengths.max(axis=0)
    is_flag = ((rows == rows.min(axis=0)) | (rows == rows.max(axis=0))).all(axis=0)
    is_flag &= (len(rows) > 2) | (rows == np.round(rows)).all(axis=0)
    widths = 1 + np.flatnonzero(is_even & ~is_flag)
    width = int(widths.max(initial=0))
    return width if width >= _FEWEST_COLUMNS and 2 * is_flag[:width].sum() < width else 0


def standardised_in_blocks(X: np.ndarray, Z: np.ndarray) -> np.ndarray:
    """Return `Z`, the standardised `X`, with any embedding scaled as one block instead.

    It then weighs as much as all the other columns together.
    """
    if width := embedding_width(X):
        others, embedded = Z[:, :-width], Z[:, -width:]
        np.subtract(X[:, -width:], X[:, -width:].mean(axis=0), out=embedded)
        wanted = others.var(axis=0).sum() or VARIANCE_ALONE
        embedded *= np.sqrt(wanted * len(Z) / np.einsum("ij,ij->", embedded, embedded))
    return Z


class Parts(NamedTuple):
    """Tamed columns, and an embedding whose rows have length 1. Either may have no column."""

    tamed: np.ndarray
    embedded: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Parts":
        return Parts(self.tamed[rows], self.embedded[rows])


@dataclass(frozen=True)
class Footing:
    """The `taming` of the first columns, and the `width` of the embedding after them."""

    taming: Taming
    width: int

    @classmethod
    def fit(cls, X: np.ndarray) -> Self:
        width = embedding_width(X)
        return cls(Taming.fit(X[:, : X.shape[1] - width]), width)

    @property
    def n_tamed(self) -> int:
        return len(self.taming.exponents)

    def __call__(self, X: np.ndarray) -> Parts:
        embedded = X[:, self.n_tamed :]
        lengths = np.sqrt(np.einsum("ij,ij->i", embedded, embedded))[:, None]
        return Parts(self.taming(X[:, : self.n_tamed]), embedded / np.where(lengths, lengths, 1))

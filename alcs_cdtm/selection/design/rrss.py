"""RRSS: robust representation and structured sparsity (Nie, Wang, Huang and Ding, 2013)."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from alcs_cdtm._numerics.ties import falling_order
from alcs_cdtm.limits import PAIRWISE
from alcs_cdtm.selection.base import Queries, Selector, check_count, check_positive

SMOOTHING = 1e-10  # inside each root, so that a norm of zero gives no infinite weight
_BLOCK_VALUES = 250_000


class RRSS(Selector):
    """Asks first for the rows that do most to rebuild all the others. It reads no label.

    It minimises Σᵢ ‖xᵢ − X aᵢ‖ + γ Σⱼ ‖row j of A‖ by reweighted least squares, and ranks the rows
    by the row sums of |A|. The n × n matrix A is never held. The method is read from public code
    that cites the paper, which was not at hand.

    Parameters
    ----------
    gamma : float
        The price γ of using a row, in the data's own units. The default is that code's.
    n_iter : int
        Rounds of reweighting.
    """

    limits = PAIRWISE

    def __init__(self, *, gamma: float = 0.01, n_iter: int = 30) -> None:
        self.gamma = gamma
        self.n_iter = n_iter

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        check_positive(self, "gamma")
        check_count("n_iter", self.n_iter)
        representation = next(islice(representations(X, self.gamma), self.n_iter - 1, None))
        for row in falling_order(representation.row_sums()):
            yield int(row)


class Representation(NamedTuple):
    """A = left @ right.T, where both have a row for each row of the pool."""

    left: np.ndarray
    right: np.ndarray

    def row_sums(self) -> np.ndarray:
        step = max(1, _BLOCK_VALUES // len(self.right))
        blocks = (self.left[start : start + step] for start in range(0, len(self.left), step))
        return np.concatenate([np.abs(block @ self.right.T).sum(axis=1) for block in blocks])


def representations(X: np.ndarray, gamma: float) -> Iterator[Representation]:
    """Yield A after each round. One decomposition of X V⁻¹ Xᵀ serves every column of it."""
    uses, errors = np.ones(len(X)), np.ones(len(X))  # V⁻¹ and 1 / u: twice the last round's norms
    while True:
        # The SVD of the square root keeps the digits that an eigendecomposition would square away.
        _, roots, axes = np.linalg.svd(np.sqrt(uses)[:, None] * X, full_matrices=False)
        rotated = X @ axes.T
        ridges = gamma * errors[:, None]
        left, right = uses[:, None] * rotated, rotated / (roots**2 + ridges)
        yield Representation(left, right)
        uses = _twice_the_norms(left @ np.linalg.qr(right).R.T)
        errors = _twice_the_norms(ridges * right)


def _twice_the_norms(rows: np.ndarray) -> np.ndarray:
    return 2 * np.sqrt(np.einsum("ij,ij->i", rows, rows) + SMOOTHING)

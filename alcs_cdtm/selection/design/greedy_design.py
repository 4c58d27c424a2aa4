"""The greedy loop of transductive experimental design, which TED and MAED share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from alcs_cdtm.selection.base import Queries

# Copies of a row tie exactly, and rounding would otherwise choose between them.
_TIE = 1e-9


@dataclass(frozen=True)
class Kernel:
    """All that the loop reads of a symmetric matrix M, which need not be stored.

    Unless `is_exact`, `diagonal` holds lower bounds and `squared_norms` (of the columns) upper
    bounds. `times` is always the exact product with a vector.
    """

    times: Callable[[np.ndarray], np.ndarray]
    diagonal: np.ndarray
    squared_norms: np.ndarray
    is_exact: bool = True


def greedy_order(kernel: Kernel, ridge: float) -> Queries:
    """Yield every row: each time the j with the largest ‖R_·j‖² / (R_jj + ridge).

    R starts as M and loses uuᵀ at each pick, with u = R_·j / √(R_jj + ridge). We keep the
    vectors u and never form R, so a pick costs two products with M. A score that is only a
    bound is made exact when it comes first.
    """
    n = len(kernel.diagonal)
    diagonal, squared_norms = kernel.diagonal.copy(), kernel.squared_norms.copy()
    is_exact = np.full(n, kernel.is_exact)
    is_open = np.ones(n, dtype=bool)
    vectors = np.empty((16, n))

    @lru_cache(maxsize=256)
    def kernel_column(row: int) -> np.ndarray:
        return kernel.times(np.eye(1, n, row)[0])

    for n_picked in range(n):
        earlier = vectors[:n_picked]
        while True:
            scores = np.where(is_open, squared_norms / (diagonal.clip(min=0) + ridge), -np.inf)
            leaders = np.flatnonzero(scores >= scores.max() - _TIE * abs(scores.max()))
            if is_exact[leaders].all():
                break
            row = int(leaders[is_exact[leaders].argmin()])
            column = kernel_column(row) - earlier[:, row] @ earlier
            diagonal[row] = column[row]
            squared_norms[row] = column @ column
            is_exact[row] = True
        row = int(leaders[0])
        yield row

        column = kernel_column(row) - earlier[:, row] @ earlier
        u = column / np.sqrt(max(column[row], 0) + ridge)
        squared_norms += u * (u * (u @ u) - 2 * (kernel.times(u) - (earlier @ u) @ earlier))
        diagonal -= u * u
        is_open[row] = False
        if n_picked == len(vectors):
            vectors = np.concatenate([vectors, np.empty_like(vectors[: n - n_picked])])
        vectors[n_picked] = u

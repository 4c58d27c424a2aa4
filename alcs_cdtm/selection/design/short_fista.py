"""FISTA-LOCP's short run from a random start, without storing the n × n matrix W.

With X = UΣVᵀ, a gradient step adds to W combinations of the rows of E = Uᵀ − UᵀW₀, and
shrinking row i adds a multiple of row i of W₀. So every iterate is W₀ + BF, where the basis F
stacks E and the rows of W₀ that shrink. We iterate on B and draw W₀ again whenever it is needed.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from alcs_cdtm.selection.design.exclusive_sparsity import shrink_factors

_STEPS = 10
_STEP_SIZE = 1e-6
# The recipe leaves a group alone if shrinking would keep more of its rows than this.
_MOST_KEPT = 3
_BLOCK_ROWS = 32


def random_start(n: int, seed: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield W₀, uniform on [−½, ½), in blocks of rows that share one buffer."""
    bits = np.random.SFC64(seed)
    buffer = np.empty((_BLOCK_ROWS, n))
    for start in range(0, n, _BLOCK_ROWS):
        # Drawing is the main cost, so each 64-bit number gives four entries.
        np.copyto(buffer, bits.random_raw(buffer.size // 4).view(np.int16).reshape(buffer.shape))
        buffer *= 2.0**-16
        yield slice(start, start + _BLOCK_ROWS), buffer[: n - start]


def short_run_scores(X: np.ndarray, groups: list[np.ndarray], seed: int) -> np.ndarray:
    """Return ‖w_i‖₁ for each row of W after the ten steps."""
    U, sigma, _ = np.linalg.svd(X, full_matrices=False)
    # The recipe's fixed step diverges once it exceeds 1/σ₁².
    rates = sigma**2 / max(1 / _STEP_SIZE, sigma[0] ** 2)
    held = np.zeros(len(X), dtype=bool)
    for group in groups:
        held[group] = len(group) <= _MOST_KEPT
    while True:
        basis = _Basis(U, held, seed)
        B, missing = _iterate(U, rates, groups, basis)
        if not len(missing):
            return basis.absolute_sums(B)
        held[missing] = True


class _Basis:
    """The matrix F for one choice of `held` rows of W₀, and the row norms of W₀ + BF."""

    def __init__(self, U: np.ndarray, held: np.ndarray, seed: int) -> None:
        self._n, self._seed = len(U), seed
        self._start_squares = np.empty(len(U))
        parts = [U.T.copy()]
        for rows, block in random_start(len(U), seed):
            self._start_squares[rows] = np.vecdot(block, block)
            parts[0] -= U[rows].T @ block
            parts.append(block[held[rows]])
        self.F = np.vstack(parts)
        self._gram = self.F @ self.F.T
        self.place_of = np.where(held, U.shape[1] + np.cumsum(held) - 1, -1)

    def norms(self, B: np.ndarray, rows: np.ndarray) -> np.ndarray:
        places = self.place_of[rows]
        overlaps = self._gram[places] if places.min() >= 0 else self._overlaps[rows]
        added = np.vecdot(B[rows], 2 * overlaps + B[rows] @ self._gram)
        return np.sqrt(np.maximum(self._start_squares[rows] + added, 0))

    def surely_keeps_many(self, B: np.ndarray, rows: np.ndarray) -> bool:
        """Tell by the triangle inequality that a group is left alone, which saves drawing W₀."""
        start = np.sqrt(self._start_squares[rows])
        moved = np.sqrt(np.abs(np.vecdot(B[rows], B[rows] @ self._gram)))
        # With a sorted downwards, row j + 1 survives when (j + 1) a_(j+1) > a_(1) + … + a_(j).
        top_sum = np.sort(start + moved)[-_MOST_KEPT:].sum()
        return int(np.count_nonzero((_MOST_KEPT + 1) * (start - moved) > top_sum)) > _MOST_KEPT

    def absolute_sums(self, B: np.ndarray) -> np.ndarray:
        sums = np.empty(self._n)
        for rows, block in random_start(self._n, self._seed):
            block += B[rows] @ self.F
            sums[rows] = np.abs(block, out=block).sum(axis=1)
        return sums

    @cached_property
    def _overlaps(self) -> np.ndarray:
        return np.vstack([block @ self.F.T for _, block in random_start(self._n, self._seed)])


def _iterate(
    U: np.ndarray, rates: np.ndarray, groups: list[np.ndarray], basis: _Basis
) -> tuple[np.ndarray, np.ndarray]:
    """Return the last B, or stop at a group that shrinks outside the basis and name its rows."""
    B = ahead = np.zeros((len(U), len(basis.F)))
    tau = 1.0
    for _ in range(_STEPS):
        new = ahead - (U * rates) @ (U.T @ ahead - np.eye(len(rates), len(basis.F)))
        for group in groups:
            if basis.surely_keeps_many(new, group):
                continue
            factors = shrink_factors(basis.norms(new, group), 1.0)
            if np.count_nonzero(factors) > _MOST_KEPT:
                continue
            if basis.place_of[group[0]] < 0:
                return B, group
            new[group] *= factors[:, None]
            new[group, basis.place_of[group]] += factors - 1
        next_tau = (1 + np.sqrt(1 + 4 * tau)) / 2  # The recipe does not square τ.
        ahead = new + (tau - 1) / next_tau * (new - B)
        B, tau = new, next_tau
    return B, np.empty(0, dtype=np.intp)

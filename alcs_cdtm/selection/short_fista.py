"""FISTA-LOCP's short run from a random start, without storing the n × n matrix W.

With X = UΣVᵀ, a gradient step adds to W combinations of the rows of E = Uᵀ − UᵀW₀, and
shrinking row i adds a multiple of row i of W₀. So every iterate is W₀ + BF, where the basis F
stacks E and the rows of W₀ that shrink. We iterate on B and draw W₀ again whenever it is needed.
"""

from collections.abc import Iterator

import numpy as np

from alcs_cdtm.selection.exclusive_sparsity import shrink_factors

_STEPS = 10
_STEP_SIZE = 1e-6
# The recipe leaves a group alone if shrinking would keep more of its rows than this.
_MOST_KEPT = 3
_BLOCK_VALUES = 100_000


def random_start(n: int, seed: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield W₀, uniform on (−½, ½), in blocks of rows."""
    bits = np.random.SFC64(seed)
    # An even number of rows uses up whole 64-bit draws, each of which gives two entries.
    step = 2 * max(8, _BLOCK_VALUES // (2 * n))
    for start in range(0, n, step):
        size = min(step, n - start) * n
        block = bits.random_raw((size + 1) // 2).view(np.int32)[:size].astype(np.float64)
        block *= 2.0**-32
        yield slice(start, start + step), block.reshape(-1, n)


def short_run_scores(X: np.ndarray, groups: list[np.ndarray], seed: int) -> np.ndarray:
    """Return ‖w_i‖₁ for each row of W after the ten steps."""
    U, sigma, _ = np.linalg.svd(X, full_matrices=False)
    # The recipe's fixed step diverges once it exceeds 1/σ₁².
    rates = sigma**2 / max(1 / _STEP_SIZE, sigma[0] ** 2)
    shrinking = np.zeros(len(X), dtype=bool)
    for group in groups:
        shrinking[group] = len(group) <= _MOST_KEPT
    B = None
    while B is None:
        F = _basis(U, shrinking, seed)
        B = _iterate(U, rates, groups, shrinking, F, seed)
    scores = np.empty(len(X))
    for rows, block in random_start(len(X), seed):
        block += B[rows] @ F
        scores[rows] = np.abs(block, out=block).sum(axis=1)
    return scores


def _basis(U: np.ndarray, shrinking: np.ndarray, seed: int) -> np.ndarray:
    basis = [U.T.copy()]
    for rows, block in random_start(len(U), seed):
        basis[0] -= U[rows].T @ block
        basis.append(block[shrinking[rows]])
    return np.vstack(basis)


def _iterate(
    U: np.ndarray,
    rates: np.ndarray,
    groups: list[np.ndarray],
    shrinking: np.ndarray,
    F: np.ndarray,
    seed: int,
) -> np.ndarray | None:
    """Return the last B. If a group outside `shrinking` shrinks, add it and return None."""
    n, rank = U.shape
    start_norms, overlaps = np.empty(n), np.empty((n, len(F)))
    for rows, block in random_start(n, seed):
        start_norms[rows], overlaps[rows] = np.vecdot(block, block), block @ F.T
    gram = F @ F.T
    own_column = rank + np.cumsum(shrinking) - 1

    B = ahead = np.zeros((n, len(F)))
    tau = 1.0
    for _ in range(_STEPS):
        new = ahead - (U * rates) @ (U.T @ ahead - np.eye(rank, len(F)))
        norms = np.sqrt(np.maximum(start_norms + np.vecdot(new, 2 * overlaps + new @ gram), 0))
        for group in groups:
            factors = shrink_factors(norms[group], 1.0)
            if np.count_nonzero(factors) > _MOST_KEPT:
                continue
            if not shrinking[group[0]]:
                shrinking[group] = True
                return None
            new[group] *= factors[:, None]
            new[group, own_column[group]] += factors - 1
        next_tau = (1 + np.sqrt(1 + 4 * tau)) / 2  # The recipe does not square τ.
        ahead = new + (tau - 1) / next_tau * (new - B)
        B, tau = new, next_tau
    return B

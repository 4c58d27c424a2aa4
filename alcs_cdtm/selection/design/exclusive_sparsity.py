"""FISTA-LOCP's shrinking step, and its model solved to convergence."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

_ROWS_ADDED = 10
_MAX_STEPS = 100_000


def shrink_factors(norms: np.ndarray, strength: float) -> np.ndarray:
    """Return what the proximal step of (strength/2)(Σ norms)² multiplies a group's rows by."""
    falling = np.sort(norms)[::-1]
    cuts = np.cumsum(falling) / (np.arange(1, len(norms) + 1) + 1 / strength)
    # The cuts rise for as long as the next norm exceeds them, so the last valid one is the top.
    kept = np.maximum(norms - cuts.max(), 0)
    return kept / np.where(norms > 0, norms, 1)


def converged_order(X: np.ndarray, groups: list[np.ndarray]) -> np.ndarray:
    """Rank the rows of the optimal W by falling ‖w_i‖₁, then its zero rows by their pull."""
    U, B, pull = solve(X, groups)
    weights = np.zeros(len(X))
    used = np.flatnonzero(B.any(axis=1))
    weights[used] = [np.abs(U @ B[row]).sum() for row in used]
    pull[used] = 1
    # Rounding lets copies of a row tie, so that the lowest index goes first.
    return np.lexsort((-pull.round(9), -(weights / (weights.max() or 1)).round(9)))


def solve(X: np.ndarray, groups: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return U and B of the optimum W = BUᵀ at λ = σ₁², where X = UΣVᵀ, and each row's pull.

    A row's pull is the norm of its gradient over λ Σ ‖b_j‖ in its group. At the optimum it is 1
    on non-zero rows and at most 1 on the others. Few rows end non-zero, so we solve on a working
    set and add the rows that pull too hard until there are none.
    """
    U, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    # In units of σ₁, λ is 1.
    unit = sigma[0] or 1.0
    X, target = X / unit, Vt.T * (sigma / unit)
    B = np.zeros_like(U)
    working = np.zeros(len(X), dtype=bool)
    pull = np.linalg.norm(X @ target, axis=1)
    wanted = pull > 0
    while wanted.any():
        for group in groups:
            rows = group[wanted[group]]
            working[rows[np.argsort(-pull[rows], kind="stable")[:_ROWS_ADDED]]] = True
        place = np.cumsum(working) - 1
        parts = [place[group[working[group]]] for group in groups if working[group].any()]
        B[working] = _fista(X[working], target, parts, B[working])
        pull = np.linalg.norm(X @ (X.T @ B - target), axis=1)
        for group in groups:
            pull[group] /= np.linalg.norm(B[group], axis=1).sum() or 1
        wanted = ~working & (pull > 1 + 1e-9)
    return U, B, pull


def _fista(
    X: np.ndarray, target: np.ndarray, groups: list[np.ndarray], B: np.ndarray
) -> np.ndarray:
    """Minimise ½ ‖XᵀB − target‖² + ½ Σ_g (Σ ‖b_i‖)², restarting when momentum points uphill."""
    step = 1 / float(np.linalg.norm(X, 2)) ** 2
    ahead, tau = B, 1.0
    for _ in range(_MAX_STEPS):
        new = ahead - step * (X @ (X.T @ ahead - target))
        norms = np.linalg.norm(new, axis=1)
        for group in groups:
            new[group] *= shrink_factors(norms[group], step)[:, None]
        if np.linalg.norm(new - ahead) <= 1e-10 * np.linalg.norm(new):
            return new
        if np.vdot(ahead - new, new - B) > 0:
            tau = 1.0
        next_tau = (1 + np.sqrt(1 + 4 * tau**2)) / 2
        ahead = new + (tau - 1) / next_tau * (new - B)
        B, tau = new, next_tau
    warnings.warn(
        f"FISTA-LOCP stopped after {_MAX_STEPS:,} steps. Scaling the columns may help.",
        ConvergenceWarning,
        stacklevel=2,
    )
    return B

"""FISTA-LOCP: selection by self-representation under an exclusive sparsity norm."""

import warnings
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import MATRIX
from alcs_cdtm.selection.base import Queries, Selector

_SHORT_RUN_STEPS = 10
_STEP_SIZE = 1e-6
# The published code leaves a group alone if shrinking would keep more of its rows than this.
_MOST_KEPT = 3
_BLOCK_ROWS = 32

_ROWS_ADDED = 10
_MAX_STEPS = 100_000


class FistaLOCP(Selector):
    """Asks first for the rows that weigh most in rebuilding the pool, across k-means groups.

    With one group g per class, and w_i the rows of an n × n matrix W, the model minimises

        ½ ‖Xᵀ − XᵀW‖² + (λ/2) Σ_g (Σ_(i∈g) ‖w_i‖₂)²

    and ranks the rows by falling ‖w_i‖₁. It reads no label.

    Parameters
    ----------
    converged : bool
        False follows the code of the ALCS paper's first author: ten tiny steps from a random W.
        **That is close to random sampling**, since the start decides most of the order. True
        solves the model, which is quick but often covers the classes poorly.
    random_state : int, optional
        Seeds k-means (ten restarts) and the random start.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import FistaLOCP, Labeling
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(FistaLOCP(random_state=0), X, n_classes=3, budget=40).run(y.item)
    >>> sorted(set(answers.values()))
    [0, 1, 2]
    """

    limits = MATRIX

    def __init__(self, *, converged: bool = False, random_state: int | None = None) -> None:
        self.converged = converged
        self.random_state = random_state

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        if not isinstance(self.converged, bool | np.bool_):
            raise InputError(
                f"FISTA-LOCP's converged must be true or false, not {self.converged!r}."
            )
        seeds = np.random.default_rng(self.random_state).integers(2**32, size=2).tolist()
        groups = _kmeans_groups(X, n_classes, seeds[0])
        if self.converged:
            order = converged_order(X, groups)
        else:
            order = np.argsort(-short_run_scores(X, groups, seeds[1]), kind="stable")
        for row in order:
            yield int(row)


def _kmeans_groups(X: np.ndarray, n_groups: int, seed: int) -> list[np.ndarray]:
    n_groups = min(n_groups, len(np.unique(X, axis=0)))
    labels = KMeans(n_groups, n_init=10, random_state=seed).fit_predict(X)
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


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
    """Return ‖w_i‖₁ for each row of W after ten steps from a random start W₀, without storing W.

    With X = UΣVᵀ, a gradient step adds to W combinations of the rows of E = Uᵀ − UᵀW₀, and
    shrinking row i adds a multiple of row i of W₀. So every iterate is W₀ + BF, where the basis F
    stacks E and the rows of W₀ that shrink. We iterate on B and draw W₀ again when it is needed.
    """
    U, sigma, _ = np.linalg.svd(X, full_matrices=False)
    # The published code's fixed step diverges once it exceeds 1/σ₁².
    rates = sigma**2 / max(1 / _STEP_SIZE, sigma[0] ** 2)
    held = np.zeros(len(X), dtype=bool)
    for group in groups:
        held[group] = len(group) <= _MOST_KEPT
    while True:
        basis = _IterateBasis(U, held, seed)
        B, missing = _iterate(U, rates, groups, basis)
        if not len(missing):
            return basis.absolute_sums(B)
        held[missing] = True


class _IterateBasis:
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
    U: np.ndarray, rates: np.ndarray, groups: list[np.ndarray], basis: _IterateBasis
) -> tuple[np.ndarray, np.ndarray]:
    """Return the last B, or stop at a group that shrinks outside the basis and name its rows."""
    B = ahead = np.zeros((len(U), len(basis.F)))
    tau = 1.0
    for _ in range(_SHORT_RUN_STEPS):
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
        next_tau = (1 + np.sqrt(1 + 4 * tau)) / 2  # The published code does not square τ.
        ahead = new + (tau - 1) / next_tau * (new - B)
        B, tau = new, next_tau
    return B, np.empty(0, dtype=np.intp)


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

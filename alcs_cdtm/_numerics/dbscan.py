"""DBSCAN in linear memory. scikit-learn's holds every neighbourhood at once."""

from collections.abc import Iterator

import numpy as np

NOISE = -1
# One tile of distances stays in the processor's cache.
_TILE_ROWS, _TILE_VALUES = 256, 65_536


def dbscan(X: np.ndarray, eps: float, min_samples: int) -> np.ndarray:
    """Return scikit-learn's labels: each row's cluster, or NOISE.

    Clusters are numbered by their first core row, and a border row joins the first that reaches
    it. A row counts as its own neighbour, and a distance of exactly `eps` is inside.
    """
    axis = X.var(axis=0).argmax()
    order = np.argsort(X[:, axis], kind="stable")
    balls = _Balls(X[order], axis, eps)
    is_core = balls.hold_at_least(min_samples)
    position = np.argsort(order)

    labels = np.full(len(X), NOISE)
    is_free = np.ones(len(X), dtype=bool)
    n_clusters = 0
    for seed in position[is_core[position]].tolist():
        if not is_free[seed]:
            continue
        frontier = np.array([seed])
        while len(frontier):
            reached = balls.claim(frontier, is_free)
            labels[reached] = n_clusters
            frontier = reached[is_core[reached]]
        n_clusters += 1
    return labels[position]


class _Balls:
    """The balls of radius `eps` around rows that are sorted by the column `axis`."""

    def __init__(self, X: np.ndarray, axis: np.intp, eps: float) -> None:
        self.X, self.limit = X, eps * eps
        # Only the rows from first to last - 1 are near enough along the axis to be in a ball.
        along = X[:, axis]
        reach = eps + 1e-12 * (eps + np.abs(along))
        self.first = along.searchsorted(along - reach)
        self.last = along.searchsorted(along + reach, "right")
        # left @ right.T is the squared distance less the limit, to within `rounding`.
        centred = X - X.mean(axis=0)
        norms, ones = np.einsum("ij,ij->i", centred, centred), np.ones(len(X))
        self.left = np.column_stack([-2 * centred, norms - self.limit, ones])
        self.right = np.column_stack([centred, ones, norms])
        self.rounding = 4e-15 * (X.shape[1] + 2) * (norms.max() + self.limit)

    def hold_at_least(self, count: int) -> np.ndarray:
        """Say which balls hold `count` rows. Counting stops there, so dense data is quick."""
        counts = np.zeros(len(self.X), dtype=int)
        for rows in _pieces(np.arange(len(self.X)), _TILE_ROWS):
            others = np.arange(self.first[rows[0]], self.last[rows[-1]])
            others = np.roll(others, others[0] - rows[0])  # the likeliest neighbours first
            while len(rows) and len(others):
                width = _TILE_VALUES // len(rows)
                counts[rows] += self._inside(rows, others[:width]).sum(axis=1, dtype=np.int32)
                rows, others = rows[counts[rows] < count], others[width:]
        return counts >= count

    def claim(self, centres: np.ndarray, is_free: np.ndarray) -> np.ndarray:
        """Return, sorted, the free rows in the sorted centres' balls, and mark them as taken."""
        claimed = [centres[:0]]
        for rows in _pieces(centres, _TILE_ROWS):
            first = self.first[rows[0]]
            free = first + is_free[first : self.last[rows[-1]]].nonzero()[0]
            for others in _pieces(free, _TILE_VALUES // len(rows)):
                claimed.append(others[self._inside(rows, others).any(axis=0)])
                is_free[claimed[-1]] = False
        return np.sort(np.concatenate(claimed))

    def _inside(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        excess = self.left.take(rows, axis=0) @ self.right.take(others, axis=0).T
        inside = excess <= self.rounding
        if not inside.any():
            return inside
        doubtful = inside & (excess >= -self.rounding)
        if doubtful.any():
            i, j = doubtful.nonzero()
            # Column by column, so as to round as scikit-learn's trees do.
            exact = sum((column[rows[i]] - column[others[j]]) ** 2 for column in self.X.T)
            inside[i, j] = exact <= self.limit
        return inside


def _pieces(values: np.ndarray, size: int) -> Iterator[np.ndarray]:
    return (values[start : start + size] for start in range(0, len(values), size))

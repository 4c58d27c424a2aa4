"""Cuts the matrix of all distances into tiles that fit a core's cache and can be skipped."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from scipy.spatial.distance import cdist

from alcs_cdtm._numerics.threads import map_on_cores
from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.errors import InputError

BLOCK_ROWS = 256  # a tile of 256 × 256 distances takes 512 KiB
NORMS = {"manhattan": 1, "euclidean": 2}
_LARGEST_VALUE = 1e100  # sums of squares stay finite below this

Result = TypeVar("Result")


class Tiles:
    """The rows of `X` in compact blocks, the leaves of a tree of halvings. Two blocks make a tile.

    Bounds on the distance between blocks rule out most pairs in low dimension and on clustered
    data. A row's *place* is its position in its block.
    """

    def __init__(self, X: np.ndarray, metric: str = "euclidean") -> None:
        if max(X.max(), -X.min()) > _LARGEST_VALUE:
            raise InputError(f"Values beyond ±{_LARGEST_VALUE:g} overflow distances. Scale them.")
        self.X = X
        self.metric = metric
        self.blocks = list(_leaves(X, np.arange(len(X))))
        self._low = np.array([X[rows].min(axis=0) for rows in self.blocks])
        self._high = np.array([X[rows].max(axis=0) for rows in self.blocks])
        self._means = np.array([X[rows].mean(axis=0) for rows in self.blocks])
        self._least_clearance = np.array(
            [self._clearances(block, slice(None)).min(axis=1) for block in range(len(self.blocks))]
        )

    def map(self, work: Callable[[int], Result]) -> Iterator[tuple[np.ndarray, Result]]:
        """Yield each block's rows with ``work(block)``, in order, using every allowed core."""
        return zip(self.blocks, map_on_cores(work, range(len(self.blocks))), strict=True)

    def spans(self, block: int) -> np.ndarray:
        """Return an upper bound on the distances from `block` to each block."""
        return self._length(
            np.maximum(self._high - self._low[block], self._high[block] - self._low)
        )

    def nearest_first(self, block: int) -> np.ndarray:
        """Return all blocks, by the distance of their mean from that of `block`."""
        return np.argsort(self._length(self._means - self._means[block]), kind="stable")

    def within(self, block: int, reach: float) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the blocks from `block` on, each with the places in `block` that may reach it."""
        others, gaps = self.gaps(block, np.arange(block, len(self.blocks)), reach)
        for other, is_near in zip(others, gaps <= reach, strict=True):
            if is_near.any():
                yield other, np.flatnonzero(is_near)

    def gaps(self, block: int, others: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the `others` whose box is in `reach`, and their least distance to each row.

        The distances are lower bounds: gaps along the line between the two blocks' means. In ten
        or more dimensions they rule out far more than boxes do.
        """
        sides = np.maximum(self._low - self._high[block], self._low[block] - self._high)
        others = others[self._length(sides[others].clip(min=0)) <= reach * (1 + 2 * TOLERANCE)]
        return others, self._clearances(block, others) + self._least_clearance[others, block, None]

    def exact(self, block: int, other: int, places: np.ndarray | None = None) -> np.ndarray:
        """Return the distances from the rows at `places` in `block` to those of `other`."""
        rows = self.blocks[block] if places is None else self.blocks[block][places]
        return distances(self.X[rows], self.X[self.blocks[other]], self.metric)

    def _clearances(self, block: int, others: np.ndarray | slice) -> np.ndarray:
        """Return how far each row of `block` stays behind the plane halfway to each of `others`."""
        lines = self._means[others] - self._means[block]
        lengths = np.linalg.norm(lines, axis=1, keepdims=True)
        directions = lines / np.where(lengths > 1 / _LARGEST_VALUE, lengths, np.inf)
        advances = directions @ (self.X[self.blocks[block]] - self._means[block]).T
        margin = TOLERANCE * (lengths + np.sum(self._high[block] - self._low[block]))
        return np.sum(directions * lines, axis=1, keepdims=True) / 2 - margin - advances

    def _length(self, sides: np.ndarray) -> np.ndarray:
        return np.linalg.norm(sides, NORMS[self.metric], axis=1)


class ProductTiles(Tiles):
    """Euclidean tiles that one matrix product fills, from |a − b|² = |a|² − 2 a·b + |b|².

    That is several times faster than subtracting, but its error grows with |a|². So it only
    screens pairs, or serves where it `is_precise`.
    """

    def __init__(self, X: np.ndarray) -> None:
        super().__init__(X)
        # A median, because one wild value would drag a mean far from every other row.
        centre = np.median(X[:: max(1, len(X) // BLOCK_ROWS)], axis=0)
        self._norms, self._right = [], []
        for rows in self.blocks:
            centred = X[rows] - centre
            self._norms.append(np.einsum("ij,ij->i", centred, centred))
            self._right.append(np.vstack([centred.T, self._norms[-1], np.ones(len(rows))]))

    def left_factor(self, block: int, minus: np.ndarray | float = 0.0) -> np.ndarray:
        """Return the factor whose `product` is each squared distance from `block`, less `minus`."""
        norms = self._norms[block]
        return np.column_stack([-2 * self._right[block][:-2].T, np.ones(len(norms)), norms - minus])

    def product(self, left: np.ndarray, other: int) -> np.ndarray:
        return left @ self._right[other]

    def error(self, block: int, squared_reach: np.ndarray | float) -> np.ndarray:
        """Bound each row's error in squared distances of up to `squared_reach`."""
        rounding = 8 * (self.X.shape[1] + 4) * np.finfo(float).eps
        return rounding * (self._norms[block] + squared_reach) + np.finfo(float).tiny

    def is_precise(self, block: int, distance: float) -> bool:
        """Tell whether products are too precise to break a tie at about `distance`."""
        return bool(self.error(block, distance**2).max() < TOLERANCE / 2 * distance**2)


def distances(A: np.ndarray, B: np.ndarray, metric: str = "euclidean") -> np.ndarray:
    """Return all distances from `A` to `B` by subtraction, as precise far from 0 as near it."""
    return cdist(A, B, "cityblock" if metric == "manhattan" else metric)


def distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each distinct row's first position, each row's number among them, and the counts."""
    # Comparing bytes is much faster than `axis=0`. Adding 0.0 turns -0.0 into 0.0.
    as_bytes = np.add(X, 0.0, order="C").view(f"V{8 * X.shape[1]}").ravel()
    return np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)[1:]


def where(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Like `np.nonzero`, but much faster on a matrix that is mostly false."""
    return np.divmod(mask.ravel().nonzero()[0], mask.shape[1])


def _leaves(X: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Halve `rows` across the direction in which they spread most, down to blocks."""
    if len(rows) <= BLOCK_ROWS:
        yield rows
        return
    sample = X[rows[:: len(rows) // BLOCK_ROWS]]
    sample -= sample.mean(axis=0)
    direction = np.arange(X.shape[1]) == sample.var(axis=0).argmax()
    for _ in range(4):  # steps of 2-means; such cuts rule out twice as many pairs as a k-d tree's
        direction = np.sign(sample @ direction) @ sample
    rows = rows[np.argsort(X[rows] @ direction, kind="stable")]
    middle = BLOCK_ROWS * max(1, round(len(rows) / BLOCK_ROWS / 2))  # leaves every block full
    yield from _leaves(X, rows[:middle])
    yield from _leaves(X, rows[middle:])

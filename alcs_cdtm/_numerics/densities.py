"""Sums over all pairs of rows. Each visits a pair once, and copies of a row once for all."""

from collections.abc import Callable

import numpy as np

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm._numerics.tiles import ProductTiles, Tiles, distances, distinct_rows, where

# A Gaussian term is below 1e-21 this many cutoffs away, which only a thin density can feel.
_GAUSSIAN_REACH = 7
_THIN_DENSITY = 1e-4
# `exp` is slow and imprecise near underflow. Terms stop falling at exp(−26²), about 1e-294, and
# a sum of such terms is 0.
_UNDERFLOW_REACH = 26
_ZERO_DENSITY = 1e-270
_LOG2_E = np.log2(np.e)  # powers of 2 are quicker than those of e

# One block's strip of a kernel matrix: it maps another block and some own rows to a tile.
_Strip = Callable[[int, np.ndarray], np.ndarray]


class Pairs:
    """The pairs of rows of `X`, under the "euclidean" or the "manhattan" `metric`.

    A distance that ties with a cutoff is not below it.
    """

    def __init__(self, X: np.ndarray, metric: str = "euclidean") -> None:
        self._firsts, self._kinds, counts = distinct_rows(X)
        self._counts = counts.astype(float)
        distinct = X[self._firsts]
        self._tiles = ProductTiles(distinct) if metric == "euclidean" else Tiles(distinct, metric)

    def diameter(self) -> float:
        """Return the largest distance."""
        tiles = self._tiles
        far = tiles.X[:1]
        for _ in range(3):  # hopping to the farthest row gives a bound that rules out most tiles
            lengths = distances(far, tiles.X, tiles.metric)
            far = tiles.X[[lengths.argmax()]]
        known = lengths.max()

        def longest(block: int) -> float:
            others = (block + np.flatnonzero(tiles.spans(block)[block:] > known)).tolist()
            return max((tiles.exact(block, other).max() for other in others), default=known)

        return float(max(known, *(length for _, length in tiles.map(longest))))

    def count_density(self, cutoff: float) -> np.ndarray:
        """Return how many other rows lie below `cutoff` from each row."""
        if cutoff == 0:
            return np.zeros(len(self._kinds))
        return self._sums(lambda block: self._closer_than(cutoff, block), cutoff)[self._kinds]

    def gaussian_density(self, cutoff: float) -> np.ndarray:
        """Return each row's sum of exp(−(distance / cutoff)²) over the other rows.

        At cutoff 0 this is its limit, the number of other copies of the row.
        """
        if cutoff**2 < np.finfo(float).tiny:
            return self._counts[self._kinds] - 1
        tiles = self._tiles
        sums = self._sums(lambda block: self._gaussian(cutoff, block), _GAUSSIAN_REACH * cutoff)
        for row in np.flatnonzero(sums < _THIN_DENSITY):
            terms = _bell(distances(tiles.X[[row]], tiles.X, tiles.metric)[0], cutoff)
            terms[row] = 0
            sums[row] = np.sum(terms * self._counts)
        return np.where(sums < _ZERO_DENSITY, 0, sums)[self._kinds]

    def links(self, groups: np.ndarray, cutoff: float) -> np.ndarray:
        """Count the pairs below `cutoff` between every two groups. Copies must share a group."""
        tiles, groups, n_groups = self._tiles, groups[self._firsts], groups.max() + 1

        def block_links(block: int) -> np.ndarray:
            rows, closer = tiles.blocks[block], self._closer_than(cutoff, block)
            found = np.zeros(len(rows) * n_groups)
            for other, near in tiles.within(block, cutoff):
                places, columns = where(closer(other, near))
                columns = tiles.blocks[other][columns]
                weights = self._counts[columns] / (2 if other == block else 1)
                np.add.at(found, near[places] * n_groups + groups[columns], weights)
            return found.reshape(-1, n_groups) * self._counts[rows, None]

        counts = np.zeros((n_groups, n_groups))
        for rows, found in tiles.map(block_links):
            np.add.at(counts, groups[rows], found)
        np.fill_diagonal(counts, 0)
        return counts + counts.T

    def _sums(self, kernel: Callable[[int], _Strip], reach: float) -> np.ndarray:
        """Sum a kernel that is 1 at distance 0 and nil past `reach`, for each distinct row."""
        tiles, counts = self._tiles, self._counts

        def block_sums(block: int) -> np.ndarray:
            rows, terms, sums = tiles.blocks[block], kernel(block), np.zeros(len(counts))
            for other, near in tiles.within(block, reach):
                some, columns = rows[near], tiles.blocks[other]
                tile = terms(other, near).astype(float, copy=False)
                if other == block:
                    np.fill_diagonal(tile, 0)
                else:
                    sums[columns] = counts[some] @ tile
                sums[some] += tile @ counts[columns]
            return sums

        return sum((sums for _, sums in tiles.map(block_sums)), start=counts - 1)

    def _closer_than(self, cutoff: float, block: int) -> _Strip:
        tiles, limit = self._tiles, cutoff * (1 - TOLERANCE)
        if isinstance(tiles, ProductTiles) and tiles.is_precise(block, cutoff):
            left = tiles.left_factor(block, limit**2)
            return lambda other, near: tiles.product(left[near], other) < 0
        return lambda other, near: tiles.exact(block, other, near) < limit

    def _gaussian(self, cutoff: float, block: int) -> _Strip:
        tiles = self._tiles
        if not (isinstance(tiles, ProductTiles) and tiles.is_precise(block, cutoff)):
            return lambda other, near: _bell(tiles.exact(block, other, near), cutoff)
        left = tiles.left_factor(block) * (-_LOG2_E / cutoff**2)
        may_underflow = tiles.spans(block) > _UNDERFLOW_REACH * cutoff

        def terms(other: int, near: np.ndarray) -> np.ndarray:
            exponents = tiles.product(left[near], other)
            if may_underflow[other]:
                exponents.clip(-_LOG2_E * _UNDERFLOW_REACH**2, 0, out=exponents)
            return np.exp2(exponents, out=exponents)

        return terms


def _bell(lengths: np.ndarray, cutoff: float) -> np.ndarray:
    """Turn `lengths` into Gaussian terms, in place."""
    lengths.clip(0, _UNDERFLOW_REACH * cutoff, out=lengths)
    lengths *= lengths
    lengths *= -_LOG2_E / cutoff**2
    return np.exp2(lengths, out=lengths)

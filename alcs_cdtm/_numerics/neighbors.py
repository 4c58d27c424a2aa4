"""Exact nearest neighbours, in memory that grows with the rows alone."""

import numpy as np

from alcs_cdtm._numerics.ties import TOLERANCE, tie_groups
from alcs_cdtm._numerics.tiles import BLOCK_ROWS, ProductTiles, distinct_rows, where

_VACANT = 1e150  # farther than any row, and still finite when squared


def nearest_neighbors(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the Euclidean distances to each row's `k` nearest other rows, and their indices.

    Both have shape (n_rows, k), nearest first, ties to the lowest index. 0 ≤ k < n_rows.
    """
    if not 0 <= k < len(X):
        raise ValueError(f"{len(X)} rows cannot have {k} neighbours each.")
    lengths, indices = np.zeros((len(X), k)), np.zeros((len(X), k), dtype=np.intp)
    if k == 0:
        return lengths, indices
    # A row's copies after the first k + 1 are nobody's neighbours; theirs are the first k.
    _, kinds, counts = distinct_rows(X)
    by_kind, starts = np.argsort(kinds, kind="stable"), np.cumsum(counts) - counts
    is_spare = np.arange(len(X)) - np.repeat(starts, counts) > k
    spare, kept = by_kind[is_spare], np.sort(by_kind[~is_spare])
    indices[spare] = by_kind[starts[kinds[spare], None] + np.arange(k)]

    tiles = ProductTiles(X[kept] if len(spare) else X)
    for rows, (near, found) in tiles.map(lambda block: _block_neighbors(tiles, block, k)):
        lengths[kept[rows]], indices[kept[rows]] = near, kept[found]
    return lengths, indices


def _block_neighbors(tiles: ProductTiles, block: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Screen the tiles from near to far, with a reach that shrinks as neighbours turn up."""
    rows, others = tiles.blocks[block], tiles.nearest_first(block)
    left = tiles.left_factor(block)
    nearby = np.hstack([tiles.product(left, other) for other in others[: k // BLOCK_ROWS + 2]])
    nearby.partition(k)
    squared_reach = nearby[:, k].clip(min=0)
    squared_reach += tiles.error(block, squared_reach)

    def screen(squared_reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        padded = squared_reach * (1 + 4 * TOLERANCE)
        return tiles.left_factor(block, padded + tiles.error(block, padded)), np.sqrt(padded)

    left, reach = screen(squared_reach)
    shortlist = _Shortlist(tiles.X, rows, k)
    others, all_gaps = tiles.gaps(block, others, reach.max())
    for other, gaps in zip(others, all_gaps, strict=True):
        near = (gaps <= reach).nonzero()[0]
        if len(near):
            places, columns = where(tiles.product(left[near], other) <= 0)
            shortlist.add(near[places], tiles.blocks[other][columns])
        if shortlist.n_waiting > (2 * k + 8) * len(rows):
            squared_reach = np.minimum(squared_reach, shortlist.settle()[0].max(axis=1) ** 2)
            left, reach = screen(squared_reach)
    return shortlist.settle()


class _Shortlist:
    """Candidate neighbours of a block's `rows`, each row known by its place in the block."""

    def __init__(self, X: np.ndarray, rows: np.ndarray, k: int) -> None:
        self._X, self._rows = X, rows
        self._lengths = np.full((len(rows), k), _VACANT)
        self._best = np.zeros((len(rows), k), dtype=np.intp)
        self._waiting: list[tuple[np.ndarray, np.ndarray]] = []
        self.n_waiting = 0

    def add(self, places: np.ndarray, candidates: np.ndarray) -> None:
        self._waiting.append((places, candidates))
        self.n_waiting += len(places)

    def settle(self) -> tuple[np.ndarray, np.ndarray]:
        """Measure the waiting candidates. Return each row's `k` best: distances and indices."""
        if not self._waiting:
            return self._lengths, self._best
        places, candidates = map(np.concatenate, zip(*self._waiting, strict=True))
        self._waiting, self.n_waiting = [], 0
        is_other = self._rows[places] != candidates
        places, candidates = places[is_other], candidates[is_other]
        n_rows, k = self._best.shape
        lengths = np.append(self._lengths, _pair_lengths(self._X, self._rows[places], candidates))
        places = np.append(np.arange(n_rows).repeat(k), places)
        candidates = np.append(self._best, candidates)

        # Three quick sorts in place of one slow `lexsort`: by place, then distance, then index.
        order = np.argsort(lengths)
        order = order[np.argsort(places[order].astype(np.int16), kind="stable")]
        groups = tie_groups(lengths[order]) + places[order]
        order = order[np.argsort(groups * len(self._X) + candidates[order], kind="stable")]
        starts = np.searchsorted(places[order], np.arange(n_rows))
        best = order[starts[:, None] + np.arange(k)]
        self._lengths, self._best = lengths[best], candidates[best]
        return self._lengths, self._best


def _pair_lengths(X: np.ndarray, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    squares = np.empty(len(firsts))
    step = max(1, BLOCK_ROWS**2 // 2 // X.shape[1])
    for start in range(0, len(firsts), step):
        part = slice(start, start + step)
        sides = X.take(firsts[part], axis=0)
        sides -= X.take(seconds[part], axis=0)
        squares[part] = np.einsum("ij,ij->i", sides, sides)
    return np.sqrt(squares)

"""Exact nearest neighbours, in memory that grows with the rows alone."""

import numpy as np

from alcs_cdtm.selection.ties import TOLERANCE, tie_groups
from alcs_cdtm.selection.tiles import BLOCK_ROWS, ProductTiles, distinct_rows, where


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
    rows, gaps = tiles.blocks[block], tiles.gaps(block)
    others = np.argsort(gaps, kind="stable")
    left = tiles.left_factor(block)
    first_tiles = [tiles.product(left, other) for other in others[: k // BLOCK_ROWS + 3]]
    squared_reach = np.partition(np.hstack(first_tiles), k, axis=1)[:, k].clip(min=0)
    squared_reach += tiles.error(block, squared_reach)

    def screen(squared_reach: np.ndarray) -> tuple[np.ndarray, float]:
        padded = squared_reach * (1 + 4 * TOLERANCE)
        return tiles.left_factor(block, padded + tiles.error(block, padded)), padded.max() ** 0.5

    left, reach = screen(squared_reach)
    shortlist = _Shortlist(tiles.X, rows, k)
    for n_seen, other in enumerate(others, start=1):
        if gaps[other] > reach:
            break
        places, columns = where(tiles.product(left, other) <= 0)
        shortlist.add(places, tiles.blocks[other][columns])
        if n_seen >= len(first_tiles) and shortlist.n_waiting > 2 * k * len(rows):
            left, reach = screen(shortlist.settle()[0].max(axis=1) ** 2)
    return shortlist.settle()


class _Shortlist:
    """Candidate neighbours of a block's `rows`, each row known by its place in the block."""

    def __init__(self, X: np.ndarray, rows: np.ndarray, k: int) -> None:
        self._X, self._rows, self._k = X, rows, k
        self._parts: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        self.n_waiting = 0

    def add(self, places: np.ndarray, candidates: np.ndarray) -> None:
        is_other = self._rows[places] != candidates
        places, candidates = places[is_other], candidates[is_other]
        step = max(1, BLOCK_ROWS**2 // self._X.shape[1])
        for start in range(0, len(places), step):
            part = slice(start, start + step)
            sides = self._X.take(self._rows[places[part]], 0) - self._X.take(candidates[part], 0)
            lengths = np.sqrt(np.einsum("ij,ij->i", sides, sides))
            self._parts.append((places[part], candidates[part], lengths))
        self.n_waiting += len(places)

    def settle(self) -> tuple[np.ndarray, np.ndarray]:
        """Keep each row's `k` best, and return their distances and indices."""
        places, candidates, lengths = map(np.concatenate, zip(*self._parts, strict=True))
        order = np.argsort(lengths)
        order = order[np.argsort(places[order].astype(np.int16), kind="stable")]  # a radix sort
        groups = tie_groups(lengths[order]) + places[order]
        order = order[np.argsort(groups * len(self._X) + candidates[order], kind="stable")]
        starts = np.searchsorted(places[order], np.arange(len(self._rows)))
        best = order[starts[:, None] + np.arange(self._k)]
        self._parts = [(places[best].ravel(), candidates[best].ravel(), lengths[best].ravel())]
        self.n_waiting = 0
        return lengths[best], candidates[best]

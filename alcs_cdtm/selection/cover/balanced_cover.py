"""BalancedCover: greedy medoids, with the classes taking turns and a search for missing ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from math import isqrt

import numpy as np

from alcs_cdtm._numerics.ties import TOLERANCE, first_smallest
from alcs_cdtm._numerics.tiles import distances
from alcs_cdtm.learners.feature_blocks import standardised_in_blocks
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import Queries, Selector

_SAMPLE_ROWS = 1024
_BLOCK_ROWS = 64
_LARGE_POOL = 30_000
_PREFIX_DIVISORS = (64, 16, 4)  # a large pool's prefixes hold its rows divided by these
_SKIPPED = -1  # the class of the rows nearest to a "cannot tell"
_ROUNDING_SPREAD = 1e-14  # a column that varies by less than this share of its size is constant


class BalancedCover(Selector):
    """Asks for a typical row where labels are scarcest. It needs no tuning.

    Each query names a group of rows and asks for the one that brings the group closest to an
    asked row. The group is the rows whose nearest label is of a class with the fewest labels.
    While fewer than `n_classes` classes have turned up, every second group is instead the √n rows
    farthest from all asked rows.

    Columns are standardised first, so their units do not matter; an embedding is scaled as one
    block. A group of more than 1,024 rows is sampled, in a fixed order; the groups themselves come
    from the whole pool. A query takes time and memory in proportion to the size of the pool.

    Parameters
    ----------
    embedding_width : int, optional
        How many of the last columns are an embedding of texts or pictures; 0 if none are. By
        default an embedding is recognised by its rows, which all have one length.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.selection import BalancedCover, Labeling
    >>> X, y = make_blobs([100, 20, 10], n_features=4, random_state=0)
    >>> answers = Labeling(BalancedCover(), X, n_classes=3, budget=9).run(y.item)
    >>> sorted(set(answers.values()))
    [0, 1, 2]
    """

    limits = LINEAR
    embedding_width: int | None = None  # for a subclass whose constructor does not set it

    def __init__(self, *, embedding_width: int | None = None) -> None:
        self.embedding_width = embedding_width

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        Z = standardised_columns(X, self.embedding_width)
        return _queries(GreedyCover(Z, use_prefixes=len(X) >= _LARGE_POOL), n_classes, known)


def _queries(cover: "GreedyCover", n_classes: int, known: Mapping[int, int | None]) -> Queries:
    for known_row, answer in known.items():
        cover.record(known_row, answer)
    while True:
        search = len(cover.label_counts) < n_classes and len(cover.answers) % 2 == 1
        row = cover.next_row(search)
        if row is None:
            break
        cover.record(row, (yield row))
    # Copies of an asked row tell nothing new, so they wait until no other row is left.
    for copy in np.flatnonzero(~cover.is_asked):
        yield int(copy)


class _Gaps:
    """How far each of the rows `Z` lies from the rows that were asked.

    A row's *gap* is its least distance to an asked row, each distance divided by the *reach* of
    the asked row. Its nearest class is the answer to that row, the earliest if several tie.
    """

    def __init__(self, Z: np.ndarray) -> None:
        self.Z = Z
        self.plain = np.full(len(Z), np.inf)  # not divided by any reach
        self.scaled = np.full(len(Z), np.inf)
        self.nearest_class = np.full(len(Z), _SKIPPED)
        self.n_answers = 0

    def add(self, point: np.ndarray, reach: float, answer: int | None) -> None:
        lengths = distances(point[None], self.Z)[0]
        np.minimum(self.plain, lengths, out=self.plain)
        lengths /= reach
        is_nearer = lengths * (1 + TOLERANCE) < self.scaled
        self.nearest_class[is_nearer] = _SKIPPED if answer is None else answer
        np.minimum(self.scaled, lengths, out=self.scaled)
        self.n_answers += 1


class GreedyCover:
    """Chooses the greedy medoid of a group of the rows `Z`. `DoubtCover` opens with it too.

    Recording an answer is cheap: distances to its row are measured only when they are needed.

    A large group is sampled by taking its first rows in one fixed shuffle. With `use_prefixes`,
    short prefixes of that shuffle are tried first. If one holds a full sample, the choice is the
    same, and the other rows need not be measured yet.
    """

    def __init__(self, Z: np.ndarray, *, use_prefixes: bool = False) -> None:
        self.Z = Z
        self.answers: dict[int, int | None] = {}
        self.is_asked = np.zeros(len(Z), dtype=bool)
        self.label_counts: Counter[int] = Counter()
        self._reach = _reaches(Z)
        self._shuffled = np.random.default_rng(0).permutation(len(Z))
        self._gaps = _Gaps(Z)
        self._prefixes: list[_Gaps] = []
        if use_prefixes:
            longest = Z.take(self._shuffled[: len(Z) // min(_PREFIX_DIVISORS)], axis=0)
            self._prefixes = [_Gaps(longest[: len(Z) // divisor]) for divisor in _PREFIX_DIVISORS]

    def record(self, row: int, answer: int | None) -> None:
        self.answers[row] = answer
        self.is_asked[row] = True
        if answer is not None:
            self.label_counts[answer] += 1

    def next_row(self, search: bool) -> int | None:
        """Return the row to ask for, or None if only copies of asked rows are left.

        The group is the remote rows in a `search`, and else the rows of the least labelled classes.
        """
        if not self.answers:
            return int(first_smallest(self._reach))
        if not search and (row := self._medoid_from_a_prefix()) is not None:
            return row
        self.measure()
        is_open = self._gaps.plain > 0
        if not is_open.any():
            return None
        in_group = self._remote(is_open) if search else self._least_labelled(is_open)
        rows = np.sort(self._shuffled[in_group[self._shuffled]][:_SAMPLE_ROWS])
        return self._medoid(rows, self._gaps.scaled[rows])

    def measure(self) -> None:
        """Bring the gaps of the whole pool up to date with the answers."""
        self._update(self._gaps)

    def _update(self, gaps: _Gaps) -> None:
        for row, answer in islice(self.answers.items(), gaps.n_answers, None):
            gaps.add(self.Z[row], self._reach[row], answer)

    def _remote(self, is_open: np.ndarray) -> np.ndarray:
        """Mark the √n of the n open rows that are farthest from the asked rows, and any ties."""
        size = isqrt(int(is_open.sum()))
        return self._gaps.plain >= np.partition(self._gaps.plain, -size)[-size] * (1 - TOLERANCE)

    def _least_labelled(self, is_open: np.ndarray) -> np.ndarray:
        """Mark the open rows whose nearest class holds the fewest labels."""
        counts = self._labels_by_class()[self._gaps.nearest_class]
        return is_open & (counts == counts[is_open].min())

    def _labels_by_class(self) -> np.ndarray:
        """Return the number of labels of each class, and last what the skips count as."""
        held = np.bincount(np.fromiter(self.label_counts.elements(), dtype=int))
        # Skips count as a class that is never behind: one stray skip starts no run of queries
        # around it, and a region that nobody can label gets no more turns than a class does.
        skips = len(self.answers) - held.sum()
        return np.append(held, held.max(initial=skips))

    def _medoid_from_a_prefix(self) -> int | None:
        """Return the least labelled classes' medoid, if a prefix holds their whole sample."""
        for prefix in self._prefixes:
            self._update(prefix)
            counts = self._labels_by_class()
            in_group = (prefix.plain > 0) & (counts[prefix.nearest_class] == counts.min())
            places = np.flatnonzero(in_group)[:_SAMPLE_ROWS]
            if len(places) == _SAMPLE_ROWS:
                places = places[np.argsort(self._shuffled[places])]
                return self._medoid(self._shuffled[places], prefix.scaled[places])
        return None

    def _medoid(self, rows: np.ndarray, gaps: np.ndarray) -> int:
        """Return the one of `rows` that would leave their summed gaps smallest; ties to the first.

        A matrix product finds the contenders, and subtraction decides between them.
        """
        Z, reach = self.Z[rows], self._reach[rows, None]

        def gaps_left(lengths: np.ndarray, reach: np.ndarray) -> np.ndarray:
            lengths /= reach
            return np.minimum(lengths, gaps, out=lengths).sum(axis=1)

        centred = Z - Z.mean(axis=0)
        norms = np.einsum("ij,ij->i", centred, centred)
        rough = np.concatenate(
            [gaps_left(lengths, reach[block]) for block, lengths in _rough_lengths(centred, norms)]
        )
        length_error = np.sqrt(8 * (Z.shape[1] + 4) * np.finfo(float).eps * norms.max())
        error = len(rows) * length_error / reach.min()
        close = rough - error <= (rough.min() + error) * (1 + TOLERANCE)
        return int(rows[close][first_smallest(gaps_left(distances(Z[close], Z), reach[close]))])


def standardised_columns(X: np.ndarray, embedding_width: int | None) -> np.ndarray:
    """Return the columns with mean 0 and variance 1, and constant ones as zeros."""
    # Dividing by a power of two is exact, and keeps squares from overflowing or vanishing.
    Z = np.ldexp(X, -np.frexp(_largest_sizes(X))[1])
    Z -= Z[0].copy()  # so that the mean of a column far from zero keeps its digits
    Z -= Z.mean(axis=0)
    spreads = np.sqrt(np.einsum("ij,ij->j", Z, Z) / len(Z))
    Z /= np.where(spreads > _ROUNDING_SPREAD, spreads, np.inf)
    return standardised_in_blocks(X, Z, embedding_width)


def _reaches(Z: np.ndarray) -> np.ndarray:
    """Return each centred row's root mean squared distance to all rows.

    In many dimensions a row near the mean is near every row, whatever its class. Measuring its
    distances against their usual size takes that advantage away.
    """
    squared_norms = np.einsum("ij,ij->i", Z, Z)
    return np.sqrt(squared_norms + (squared_norms.mean() or 1.0))


def _largest_sizes(X: np.ndarray) -> np.ndarray:
    """Return each column's largest absolute value. NumPy reduces long rows several times faster."""
    n_folded = len(X) - len(X) % _BLOCK_ROWS
    long_rows = X[:n_folded].reshape(-1, _BLOCK_ROWS * X.shape[1])
    extremes = np.array([long_rows.max(axis=0, initial=0), long_rows.min(axis=0, initial=0)])
    return np.abs(np.vstack([extremes.reshape(-1, X.shape[1]), X[n_folded:]])).max(axis=0)


def _rough_lengths(Z: np.ndarray, norms: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield all distances from matrix products, in blocks of rows that stay in the cache."""
    # BLAS computes only half of a symmetric product, which pays when the rows are long.
    whole = Z @ Z.T if Z.shape[1] > _BLOCK_ROWS else None
    for start in range(0, len(Z), _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        squares = -2 * Z[block] @ Z.T if whole is None else -2 * whole[block]
        squares += norms
        squares += norms[block, None]
        yield block, np.sqrt(np.abs(squares, out=squares), out=squares)

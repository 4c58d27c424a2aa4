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
_HEAD_SHARES = (64, 16, 4)  # each head of a large pool is one part in this many
_SKIPPED = -1  # the owner of rows nearest to a "cannot tell"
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
        cover = _LargeCover if len(X) >= _LARGE_POOL else _Cover
        return cover(X, n_classes, self.embedding_width).queries_after(known)


class _Gaps:
    """How well the answers so far cover the rows `Z`.

    A row's *gap* is its least distance to an asked row, each distance divided by the *reach* of
    the asked row. Its *owner* is the answer to that nearest row, the earliest if several tie.
    """

    def __init__(self, Z: np.ndarray) -> None:
        self.Z = Z
        self.plain_gaps = np.full(len(Z), np.inf)  # not divided by any reach
        self.gaps = np.full(len(Z), np.inf)
        self.owners = np.full(len(Z), _SKIPPED)
        self.n_answers = 0

    def cover_from(self, point: np.ndarray, reach: float, answer: int | None) -> None:
        lengths = distances(point[None], self.Z)[0]
        np.minimum(self.plain_gaps, lengths, out=self.plain_gaps)
        lengths /= reach
        self.owners[lengths * (1 + TOLERANCE) < self.gaps] = _SKIPPED if answer is None else answer
        np.minimum(self.gaps, lengths, out=self.gaps)
        self.n_answers += 1


class _Cover(_Gaps):
    """The gaps of a whole pool, and the choice of the next row from them."""

    def __init__(self, X: np.ndarray, n_classes: int, embedding_width: int | None = None) -> None:
        self.embedding_width = embedding_width
        super().__init__(self.scaled(X))
        self.n_classes = n_classes
        self.squared_norms = np.einsum("ij,ij->i", self.Z, self.Z)
        self.reach = self.reaches()
        self.shuffled = np.random.default_rng(0).permutation(len(X))
        self.is_asked = np.zeros(len(X), dtype=bool)
        self.label_counts: Counter[int] = Counter()

    def queries_after(self, known: Mapping[int, int | None]) -> Queries:
        for row, answer in known.items():
            self.record(row, answer)
        # Copies of an asked row tell nothing new, so they wait until no other row is left.
        while (is_open := self.plain_gaps > 0).any():
            row = self.next_row(is_open)
            self.record(row, (yield row))
        for copy in np.flatnonzero(~self.is_asked):
            yield int(copy)

    def scaled(self, X: np.ndarray) -> np.ndarray:
        """Return the columns with mean 0 and variance 1, and constant ones as zeros."""
        # Dividing by a power of two is exact, and keeps squares from overflowing or vanishing.
        Z = np.ldexp(X, -np.frexp(_largest_sizes(X))[1])
        Z -= Z[0].copy()  # so that the mean of a column far from zero keeps its digits
        Z -= Z.mean(axis=0)
        spreads = np.sqrt(np.einsum("ij,ij->j", Z, Z) / len(Z))
        Z /= np.where(spreads > _ROUNDING_SPREAD, spreads, np.inf)
        return standardised_in_blocks(X, Z, self.embedding_width)

    def reaches(self) -> np.ndarray:
        """Return each row's root mean squared distance to all rows.

        In many dimensions a row near the mean is near every row, whatever its class. Measuring
        its distances against their usual size takes that advantage away.
        """
        return np.sqrt(self.squared_norms + (self.squared_norms.mean() or 1.0))

    def record(self, row: int, answer: int | None) -> None:
        self.count(row, answer)
        self.cover_from(self.Z[row], self.reach[row], answer)

    def count(self, row: int, answer: int | None) -> None:
        self.is_asked[row] = True
        if answer is not None:
            self.label_counts[answer] += 1

    def next_row(self, is_open: np.ndarray) -> int:
        if not self.is_asked.any():
            return int(first_smallest(self.reach))
        in_group = self.farthest(is_open) if self.is_searching() else self.poorest(is_open)
        rows = np.sort(self.shuffled[in_group[self.shuffled]][:_SAMPLE_ROWS])
        return self.best_cover(rows, self.gaps[rows])

    def is_searching(self) -> bool:
        return len(self.label_counts) < self.n_classes and np.count_nonzero(self.is_asked) % 2 == 1

    def farthest(self, is_open: np.ndarray) -> np.ndarray:
        """Mark the √n of the n open rows that are farthest from the asked rows, and any ties."""
        size = isqrt(int(is_open.sum()))
        return self.plain_gaps >= np.partition(self.plain_gaps, -size)[-size] * (1 - TOLERANCE)

    def poorest(self, is_open: np.ndarray) -> np.ndarray:
        """Mark the open rows whose owners hold the fewest labels."""
        counts = self.owners_labels()[self.owners]
        return is_open & (counts == counts[is_open].min())

    def owners_labels(self) -> np.ndarray:
        """Return the number of labels of each class, and last what the skips count as."""
        held = np.bincount(np.fromiter(self.label_counts.elements(), dtype=int))
        # Skips count as a class that is never behind: one stray skip starts no run of queries
        # around it, and a region that nobody can label gets no more turns than a class does.
        skips = np.count_nonzero(self.is_asked) - held.sum()
        return np.append(held, held.max(initial=skips))

    def best_cover(self, rows: np.ndarray, gaps: np.ndarray) -> int:
        """Return the one of `rows` that would leave their summed gaps smallest; ties to the first.

        A matrix product finds the contenders, and subtraction decides between them.
        """
        Z, reach = self.Z[rows], self.reach[rows, None]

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


class _LargeCover(_Cover):
    """Makes the same choices, but measures only a *head* of the shuffled rows where that will do.

    A group's sample is its first rows in that order. If a head holds them all, the gaps of the
    other rows can wait.
    """

    def queries_after(self, known: Mapping[int, int | None]) -> Queries:
        first_rows = self.Z.take(self.shuffled[: len(self.Z) // min(_HEAD_SHARES)], axis=0)
        heads = [_Gaps(first_rows[: len(self.Z) // part]) for part in _HEAD_SHARES]
        answers = dict(known)
        for asked, answer in answers.items():
            self.count(asked, answer)
        while True:
            if (row := self.from_a_head(heads, answers)) is None:
                self.bring_up_to_date(self, answers)
                if not (is_open := self.plain_gaps > 0).any():
                    break
                row = self.next_row(is_open)
            answers[row] = yield row
            self.count(row, answers[row])
        yield from super().queries_after({})

    def from_a_head(self, heads: list[_Gaps], answers: Mapping[int, int | None]) -> int | None:
        if not answers or self.is_searching():
            return None
        labels = self.owners_labels()
        for head in heads:
            self.bring_up_to_date(head, answers)
            in_group = (head.plain_gaps > 0) & (labels[head.owners] == labels.min())
            if len(places := np.flatnonzero(in_group)[:_SAMPLE_ROWS]) == _SAMPLE_ROWS:
                places = places[np.argsort(self.shuffled[places])]
                return self.best_cover(self.shuffled[places], head.gaps[places])
        return None

    def bring_up_to_date(self, gaps: _Gaps, answers: Mapping[int, int | None]) -> None:
        for row, answer in islice(answers.items(), gaps.n_answers, None):
            gaps.cover_from(self.Z[row], self.reach[row], answer)

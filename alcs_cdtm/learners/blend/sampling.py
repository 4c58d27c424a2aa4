"""Samples of rows and columns, and batches, which bound the work without losing a rare class."""

from collections.abc import Iterator
from math import ceil

import numpy as np

_BATCH_ROWS = 2048


def class_sample(codes: np.ndarray, cap: int, rng: np.random.Generator) -> np.ndarray:
    """Return the rows of each class, or `cap` random ones of a larger class."""
    by_class = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return np.concatenate(
        [rows if len(rows) <= cap else rng.choice(rows, cap, replace=False) for rows in by_class]
    )


def class_cap(codes: np.ndarray, ratio: int, least: int, total: int) -> int:
    """Return `ratio` times the median class's size, or `least`, within an even share of `total`.

    Of two classes the median is the rarer. Of many, one tiny class does not starve the others.
    """
    sizes = np.sort(np.bincount(codes))
    return min(max(ratio * int(sizes[(len(sizes) - 1) // 2]), least), ceil(total / len(sizes)))


def most_telling_columns(Z: np.ndarray, codes: np.ndarray, n_columns: int) -> np.ndarray:
    """Return, in their order, the scaled columns in which the classes' means differ most."""
    means = np.array([Z[codes == code].mean(axis=0) for code in range(codes.max() + 1)])
    return np.sort(np.argsort(-means.var(axis=0), kind="stable")[:n_columns])


def row_sample(X: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Return `X`, or `size` random rows of it."""
    return X if len(X) <= size else X[np.sort(rng.choice(len(X), size, replace=False))]


def row_batches(n_rows: int) -> Iterator[slice]:
    return (slice(start, start + _BATCH_ROWS) for start in range(0, n_rows, _BATCH_ROWS))

"""Finding the rows that are copies of one another, so that cross-validation keeps them together.

A model knows a held-out row by heart if it was trained on a copy of it. But in a table of a few
categories equal rows are different cases, which new rows will equal too, so those are no copies.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
import pandas as pd

_ROUNDING_BITS = 16  # of a float's 52: matrix products may round equal rows differently
_are_ignored = ContextVar("copies_are_ignored", default=False)


@contextmanager
def ignoring_copies(ignores: bool = True) -> Iterator[None]:
    """Let every estimator that is fitted in this block split its rows as if none were copies.

    That repeats a fit whose result is on record: a benchmark's, or that of an older model file.
    """
    token = _are_ignored.set(ignores)
    try:
        yield
    finally:
        _are_ignored.reset(token)


def copy_groups(X: Any) -> np.ndarray | None:
    """Return for each row the number of its first copy, or its own. None if no row has a copy.

    `X` is an array, a DataFrame, a sparse matrix, or a list of rows or of texts.
    """
    if _are_ignored.get():
        return None
    table = _as_table(X)
    rows, groups = _equal_rows(table)
    is_copy = _are_beyond_chance(table, rows)
    if not is_copy.any():
        return None
    rows, groups = rows[is_copy], groups[is_copy]
    _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)
    first_copies = np.arange(len(table))
    first_copies[rows] = rows[firsts[places]]
    return first_copies


def _as_table(X: Any) -> np.ndarray:
    if hasattr(X, "tolil"):  # a sparse matrix
        matrix = X.tolil()
        X = [
            f"{columns} {values}" for columns, values in zip(matrix.rows, matrix.data, strict=True)
        ]
    table = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    return table.reshape(len(table), -1)


def _equal_rows(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that equal another, and a number that the equal ones share.

    Each column is read only for the rows that are still tied, and seldom any are after the first.
    """
    rows, groups = np.arange(len(table)), np.zeros(len(table), dtype=int)
    for column in table.T:
        if not len(rows):
            break
        groups = pd.factorize(groups * len(table) + _value_codes(column[rows]))[0]
        is_tied = np.bincount(groups)[groups] > 1
        rows, groups = rows[is_tied], groups[is_tied]
    return rows, groups


def _are_beyond_chance(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Mark the rows that would be expected less than once if the columns were shuffled apart."""
    expected = np.full(len(rows), float(len(table)))
    for column in table.T:
        if (expected < 1).all():
            break
        codes = _value_codes(column)
        if _holds_texts(column, codes):
            return np.ones(len(rows), dtype=bool)
        expected *= np.bincount(codes)[codes[rows]] / len(table)
    return expected < 1


def _holds_texts(column: np.ndarray, codes: np.ndarray) -> bool:
    """Tell free text, which nobody repeats by chance, from the short names of categories."""
    if column.dtype.kind not in "OU":
        return False
    distinct = column[np.unique(codes, return_index=True)[1]]
    n_words = [len(str(cell).split()) for cell in distinct]
    return len(distinct) > 1 and sum(n_words) >= 3 * len(distinct)


def _value_codes(column: np.ndarray) -> np.ndarray:
    if column.dtype.kind == "f":
        column = (column.astype(float) + 0.0).view(np.int64)  # adding 0 turns -0.0 into 0.0
        column = (column + 2 ** (_ROUNDING_BITS - 1)) >> _ROUNDING_BITS
    elif column.dtype == object:
        column = np.array([str(cell) for cell in column], dtype=object)  # a dict has no hash
    return pd.factorize(column)[0]

"""A user's own vectors, one for each row of a table."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import Reading, read_bytes
from alcs_cdtm.io.formats.npy import NPY_START
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table

MAX_WIDTH = 10_000


def with_vectors(table: Table, given: Any) -> Table:
    """Return the table with the vectors of a file or an array, if any are `given`."""
    if given is None:
        return table
    is_file = isinstance(given, str | Path)
    source = str(given) if is_file else "`embeddings`"
    try:
        with np.errstate(over="ignore"):
            matrix = _read(Path(given), len(table)) if is_file else given
            vectors = np.asarray(matrix).astype(
                np.float32, order="C", casting="same_kind", copy=False
            )
    except InputError:
        raise
    except (ValueError, TypeError, EOFError, SyntaxError) as error:
        raise InputError(f"{source} is not a matrix of numbers ({error}).") from None
    if vectors.ndim != 2 or not 0 < vectors.shape[1] <= MAX_WIDTH:
        raise InputError(
            f"{source} must hold a vector of up to {MAX_WIDTH:,} numbers in each row, but its "
            f"shape is {vectors.shape}."
        )
    if len(vectors) != len(table):
        raise InputError(
            f"{source} has {len(vectors):,} vectors, but {table.source} has {len(table):,} rows. "
            "Give one vector for each row, in the same order."
        )
    faulty = np.flatnonzero(~np.isfinite(vectors).all(axis=1))
    if len(faulty):
        what = "a NaN or a blank" if np.isnan(vectors[faulty[0]]).any() else "an infinite value"
        raise InputError(
            f"{source}, row {faulty[0]} (from 0) holds {what}. Rows that are not finite: "
            f"{len(faulty):,}. Encode them again, or set them to zeros."
        )
    return replace(table, vectors=vectors)


def _read(path: Path, n_rows: int) -> np.ndarray:
    content = read_bytes(path)
    if content.startswith(NPY_START):
        return np.load(io.BytesIO(content), allow_pickle=False)  # a table would double its size
    # The number of rows tells whether the first one holds names such as 0, 1, 2.
    table = read_table(path, Reading(header=False))
    if len(table) == n_rows + 1 or not all(table[name].holds_only_numbers for name in table):
        table = read_table(path)
    columns = [name for name in table if not table[name].is_nameless]  # as pandas' index is
    if len(columns) == 1 and table[columns[0]][0].startswith("["):
        lists = (cell.strip("[]").replace(",", " ").split() for cell in table[columns[0]].tolist())
        return np.array([np.array(numbers, dtype=float) for numbers in lists])
    return np.column_stack([table.numbers(name, allow_infinite=True) for name in columns])

"""A user's own vectors, one for each row of a table."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.containers import LISTS, as_numbers, is_list, unpacked
from alcs_cdtm.io.formats.file import ReadOptions, read_bytes
from alcs_cdtm.io.formats.npy import NPY_START
from alcs_cdtm.io.kinds import is_named_like_an_id
from alcs_cdtm.io.numerals import are_numbers_under_either_mark
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

MAX_WIDTH = 10_000
_FEWEST_COUNTED_ROWS = 5  # fewer may count up by chance


def with_vectors(table: Table, given: Any) -> Table:
    """Return the table with the vectors of a file, a DataFrame or an array, if any are `given`."""
    if given is None:
        return table
    source = str(given) if isinstance(given, str | Path) else "`embeddings`"
    try:
        found = _read(given, source, len(table))
        if isinstance(found, Table):
            return _with_vectors_of(table, found)
        return replace(table, vectors=_checked(found, source, table))
    except InputError:
        raise
    except (ValueError, TypeError, EOFError, SyntaxError) as error:
        reason = str(error)[:200]
        raise InputError(f"{source} is not a matrix of numbers ({reason}).") from None


def _read(given: Any, source: str, n_rows: int) -> Any:
    """Return a matrix, or a table of which some columns may only name the rows."""
    if isinstance(given, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(given)
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(bool), float))
        return Table.from_frame(frame, source, is_in_memory=True)
    if not isinstance(given, str | Path):
        return given
    if not Path(given).is_dir() and (content := read_bytes(Path(given))).startswith(NPY_START):
        return np.load(io.BytesIO(content), allow_pickle=False)  # a table would double its size
    # The number of rows tells whether the first one holds names such as 0, 1, 2.
    try:
        bare = read_table(given, ReadOptions(header=False, has_encoding_option=False))
    except InputError:  # there may be a title; any other fault shows again
        return read_table(given, ReadOptions(has_encoding_option=False))
    n_names = sum(_is_a_name_above_numbers(bare, name) for name in bare)
    n_filled = sum(bool(bare[name][0]) for name in bare)
    if len(bare) == n_rows and 2 * n_names <= len(bare.columns):
        return bare
    has_header = len(bare) == n_rows + 1 and n_filled >= len(bare.columns) - 1
    return read_table(given, ReadOptions(header=has_header or None))


def _is_a_name_above_numbers(table: Table, name: str) -> bool:
    is_number = are_numbers_under_either_mark(table[name].cells[:2].cast("string").fill_null("0"))
    return bool(table[name][0]) and is_number.tolist() == [False, True]


def _with_vectors_of(table: Table, given: Table) -> Table:
    names = [name for name in given if not given[name].field_of]
    if lists := [name for name in given if _holds_vectors(given, name)]:
        if len(lists) > 1:
            raise InputError(f"{given.source} has several columns of lists: {listed(lists)}.")
        used = lists
        matrix = _stacked_lists(given, lists[0])
    else:
        used = [name for name in names if not _names_the_rows(given, name, table)] or names
        matrix = _stacked_columns(given, used)
    vectors = _checked(matrix, given.source, table)
    others = [name for name in names if name not in used]
    notes = [f"left {listed(others)} out of the vectors in {given.source}"] if others else []
    named = [name for name in names if not given[name].is_nameless]
    with_ids = vectors
    if not lists and named != used and all(given[name].holds_only_numbers for name in named):
        with_ids = _stacked_columns(given, named).astype(np.float32)
    if table.containers_as_text:
        return replace(table, vectors=with_ids)
    for name in others:
        if (rows := _rows_by_id(given, name, table)) is not None:
            if (rows != np.arange(len(rows))).any():
                vectors = vectors[rows]
                notes.append(f"matched the vectors to the rows by '{name}'")
            break
    return replace(table, vectors=vectors, vectors_with_ids=with_ids, notes=(*table.notes, *notes))


def _holds_vectors(given: Table, name: str) -> bool:
    column = given[name]
    first = next((row for row in range(len(given)) if column[row]), 0)
    if column.holds == LISTS:
        return as_numbers(unpacked(column.containers[first])) is not None
    return column[first].startswith("[") and as_numbers(_split(column[first])[:1]) is not None


def _split(cell: str) -> list[str]:
    return cell.strip("[]").replace(",", " ").split()


def _stacked_lists(given: Table, name: str) -> np.ndarray:
    column = given[name]
    lists = map(unpacked, column.containers) if column.holds else map(_split, column.tolist())
    vectors: list[np.ndarray] = []
    for row, items in enumerate(lists):
        vector = as_numbers(items if is_list(items) else [])
        if vector is None:
            is_cut = "..." in column[row]
            why = "was printed with '...' for most numbers" if is_cut else "holds more than numbers"
            where = given.locate(name, row)
            raise InputError(f"{where}: the list {why}. Save the vectors as .npy or Parquet.")
        if vectors and vector.shape != vectors[0].shape:
            raise InputError(
                f"{given.locate(name, row)} has {vector.size:,} numbers, and the first row has "
                f"{vectors[0].size:,}. Give every row a vector of one length."
            )
        vectors.append(vector)
    return np.array(vectors)


def _stacked_columns(given: Table, names: list[str]) -> np.ndarray:
    return np.column_stack([given.numbers(name, allow_infinite=True) for name in names])


def _names_the_rows(given: Table, name: str, table: Table) -> bool:
    """Return whether a column is an index, an id, words, or a count of the rows."""
    column = given[name]
    if column.is_nameless or column.is_index or is_named_like_an_id(name):
        return True
    if not column.holds_only_numbers:  # one word among numbers is a fault, and will be named
        return bool(are_numbers_under_either_mark(column.distinct.texts).mean() < 0.5)
    values = column.plain_numbers()
    if values is None or (values != np.round(values)).any() or len(set(values)) < len(values):
        return False
    is_a_count = len(values) >= _FEWEST_COUNTED_ROWS and (np.diff(np.sort(values)) == 1).all()
    return bool(is_a_count or _rows_by_id(given, name, table) is not None)


def _rows_by_id(given: Table, name: str, table: Table) -> np.ndarray | None:
    """Return each row's place in `given`, if both tables hold the same ids under that name."""
    own_name = table.find_name(name)
    if own_name is None or name.startswith("column"):  # a name that the reader made up
        return None
    ids = pd.Index(given[name].tolist())
    if not ids.is_unique:
        return None
    rows = ids.get_indexer(table[own_name].tolist())
    return rows if np.array_equal(np.sort(rows), np.arange(len(given))) else None


def _checked(matrix: Any, source: str, table: Table) -> np.ndarray:
    with np.errstate(over="ignore"):
        vectors = np.asarray(matrix).astype(np.float32, order="C", casting="same_kind", copy=False)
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
    return vectors

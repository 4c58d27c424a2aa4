"""A DataFrame or an array from a Python program, as a table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.containers import unpacked
from alcs_cdtm.io.kinds import NUMBER, TEXT, declared_kinds
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.table import Table


class InMemory:
    """A program's data as a `table`, with the `index` by which the program knows its rows.

    An array's columns are all numbers. A list or a Series of strings is one column of free text.
    A list of dicts is a table with a column for each key.
    """

    def __init__(self, data: Any, source: str, embeddings: Any = None) -> None:
        kinds: dict[str, str] = {}
        if _is_flat(data) and pd.api.types.infer_dtype(data) == "string":
            data = pd.Series(data).to_frame(TEXT)
            kinds[TEXT] = TEXT
        elif _is_flat(data) and all(isinstance(row, Mapping) for row in data):
            data = pd.DataFrame(list(map(dict, data)), pd.Series(data).index)
        if hasattr(data, "toarray"):
            raise InputError(f"{source} is a sparse matrix. Pass its toarray(), or fewer columns.")
        is_frame = isinstance(data, pd.DataFrame)
        shape = data.shape if is_frame else np.shape(data)
        if len(shape) != 2 or 0 in shape:
            raise InputError(f"{source} must have rows and columns, but its shape is {shape}.")
        frame = data if is_frame else pd.DataFrame(data)
        self._frame = frame
        self.index = frame.index
        table = Table.from_frame(frame, source, is_in_memory=True, kinds=kinds)
        self.table = with_vectors(table, embeddings)
        self.kinds = {} if is_frame else {n: NUMBER for n in table if not table[n].containers}

    def declared(self, **columns: Iterable[str] | str) -> dict[str, str]:
        return self.kinds | declared_kinds(self.table, **columns)

    def values(self, name: str) -> list[Any]:
        """Return a column's values with the program's own types. A list of one is its item."""
        column = self.table[name]
        if column.containers:
            return list(map(unpacked, column.containers))
        return list(self._frame.iloc[:, list(self.table).index(name)].tolist())

    def by_position(self, by_row: Mapping[Any, Any]) -> dict[int, Any]:
        source = self.table.source
        if not self.index.is_unique:
            raise InputError(f"{source}'s index repeats a value. Call reset_index() on it first.")
        by_row = dict(by_row)
        if strays := [row for row in by_row if row not in self.index]:
            raise InputError(f"Known row {strays[0]!r} is not in {source.lower()}'s index.")
        return {self.index.get_loc(row): value for row, value in by_row.items()}


def _is_flat(data: Any) -> bool:
    return isinstance(data, list | tuple) or getattr(data, "ndim", None) == 1

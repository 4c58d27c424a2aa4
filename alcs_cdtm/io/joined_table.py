"""Several tables as one, row after row: the training files of a model, or the files of a pool."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column
from alcs_cdtm.io.references import reference_columns
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed


@dataclass(frozen=True, eq=False)
class _JoinedTable(Table):
    """Locates a cell in the file that it came from."""

    def place(self, row: int) -> str:
        part, own_row = self._part_with(row)
        return f"{part.source}, {part.place(own_row)}"

    def locate(self, column: str, row: int) -> str:
        part, own_row = self._part_with(row)
        return part.locate(column, own_row)

    def _part_with(self, row: int) -> tuple[Table, int]:
        for part in self.parts[:-1]:
            if row < len(part):
                return part, row
            row -= len(part)
        return self.parts[-1], row


def joined_table(tables: Sequence[Table]) -> Table:
    """Return the columns that all the tables have, as the first names them.

    The values are still read from each table itself, which knows its own decimal mark, order of
    day and month, folder and line numbers. So the `vectors` here are only those of one of them.
    """
    first = tables[0]
    if len(tables) == 1:
        return first
    source = listed(table.source for table in tables)
    shared = [name for name in first if all(table.find_name(name) for table in tables)]
    if not shared:
        raise InputError(f"The training files share no column: {source}. Give them one header.")
    return _JoinedTable(
        source,
        {name: _joined_column(tables, name) for name in shared},
        label=first.label,
        notes=tuple(f"{note} in {table.source}" for table in tables for note in table.notes),
        folder=first.folder,
        kinds=first.kinds,
        vectors=next((table.vectors for table in tables if table.vectors is not None), None),
        paths={cell: path for table in tables for cell, path in table.paths.items()},
        containers_as_text=first.containers_as_text,
        parts=tables,
    )


def joined_pool(tables: Sequence[Table]) -> Table:
    """Return the rows of a pool's files, which have the same columns or all hold references."""
    first = tables[0]
    if len(tables) == 1:
        return first
    if all(map(reference_columns, tables)):
        return _joined_references(tables)
    for table in tables[1:]:
        unshared = [name for name in first if not table.find_name(name)]
        unshared += [name for name in table if not first.find_name(name)]
        if unshared:
            raise InputError(
                f"{first.source} and {table.source} cannot be one pool: only one of them has "
                f"{listed(unshared)}. The files need the same columns, unless each is a table of "
                "references with a title and an abstract."
            )
    return joined_table(tables)


def _joined_references(tables: Sequence[Table]) -> Table:
    """Keep every column. A title is a title, under the name that the first file gives it."""
    name_of_part: dict[str, str] = {}
    spellings: dict[str, str] = {}
    cells: dict[str, list[str]] = {}
    n_rows = sum(map(len, tables))
    start = 0
    for table in tables:
        parts = {name: part for part, name in reference_columns(table).items()}
        for name in table:
            if name in parts:
                joined_name = name_of_part.setdefault(parts[name], name)
            else:
                joined_name = spellings.setdefault(name.casefold(), name)
                if joined_name.casefold() in map(str.casefold, name_of_part.values()):
                    joined_name = f"{name} ({Path(table.source).name})"
            if joined_name not in cells:
                cells[joined_name] = [""] * n_rows
            cells[joined_name][start : start + len(table)] = table[name].tolist()
        start += len(table)
    return _JoinedTable(
        listed(table.source for table in tables),
        {name: Column(pa.chunked_array([texts], pa.string())) for name, texts in cells.items()},
        notes=tuple(f"{note} in {table.source}" for table in tables for note in table.notes),
        folder=tables[0].folder,
        parts=tables,
        reference_parts=name_of_part,
    )


def _joined_column(tables: Sequence[Table], name: str) -> Column:
    columns = [table[table.resolve_name(name)] for table in tables]
    if any(column.containers for column in columns):
        values = [value for column in columns for value in column.containers or column.tolist()]
        return replace(Column.of_containers(values), field_of=columns[0].field_of)
    marks = {column.proven_mark for column in columns} - {None}
    if len(marks) > 1 and all(column.holds_only_numbers for column in columns):
        numbers = np.concatenate([table.numbers(table.resolve_name(name)) for table in tables])
        return Column(pa.chunked_array([numbers]), stores_numbers=True)
    if len({column.cells.type for column in columns}) == 1:
        chunks = [chunk for column in columns for chunk in column.cells.chunks]
    else:
        chunks = [pa.array(column.tolist(), pa.string()) for column in columns]
    stores_numbers = all(column.stores_numbers for column in columns)
    return replace(columns[0], cells=pa.chunked_array(chunks), stores_numbers=stores_numbers)

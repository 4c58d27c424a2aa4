"""The typed table that every file and DataFrame becomes."""

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.io import numerals
from alcs_cdtm.io.column import Column
from alcs_cdtm.io.numerals import Mark
from alcs_cdtm.io.picture_files import StoredPictures
from alcs_cdtm.wording import listed


class NoRows(InputError):
    """The file is empty, or holds only a header."""


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns, with what it takes to locate a cell and to tell the user what was decided.

    `lines` gives each row's line in its file, and `label` the column that a KEEL header declares
    as the output. Iterating gives the names, and `len` the number of rows.

    Paths in cells are relative to `folder`. `kinds` are those that the format knows for sure, and
    `vectors` the user's own, one for each row. `paths` are the files that a folder's cells name.
    `ris_records` holds each row in its own tags, if the file was RIS or MEDLINE. `parts` are the
    tables that this one was joined from, and `reference_parts` then names the columns of the
    title, the abstract and so on, if they all held references.

    Earlier releases read a container as its printed text, and a numeric id beside a vector as a
    part of it. `with_containers_as_text` gives their pools and models that table again.
    """

    source: str
    columns: dict[str, Column]
    lines: Any = None
    label: str | None = None
    notes: tuple[str, ...] = ()
    is_in_memory: bool = False
    folder: Path = Path()
    kinds: dict[str, str] = field(default_factory=dict)
    vectors: np.ndarray | None = None
    paths: dict[str, Path] = field(default_factory=dict)
    vectors_with_ids: np.ndarray | None = None
    containers_as_text: bool = False
    ris_records: Sequence[str] = ()
    parts: Sequence["Table"] = ()
    reference_parts: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, source: str, named: Collection[tuple[str, Column]], **more: Any) -> "Table":
        """Put named columns together, unless there is no row or a name is repeated."""
        if not any(len(column) for _, column in named):
            raise NoRows(f"{source} {'has no rows below its header' if named else 'is empty'}.")
        name, count = Counter(name for name, _ in named).most_common(1)[0]
        if count > 1:
            raise InputError(
                f"{source} has {count} columns named '{name}'. Give each its own name, in one row."
            )
        table = cls(source, dict(named), **more)
        return table._with_fields() if any(column.containers for _, column in named) else table

    def _with_fields(self) -> "Table":
        """Add the fields of structs as the last columns, and say what the containers held."""
        columns = dict(self.columns)
        kinds = dict(self.kinds)
        notes = list(self.notes)
        waiting = list(columns)
        for name in waiting:
            column = columns[name]
            if column.pictures:
                kinds[name] = "image"
            if rows := column.odd_rows:
                notes.append(
                    f"took a list, a struct or bytes among the plain cells of '{name}' as a blank "
                    f"({listed(map(self.place, rows), most=3)})"
                )
            for key, cells in column.fields().items():
                if (field_name := f"{name}.{key}") not in columns:
                    columns[field_name] = replace(cells, field_of=name)
                    waiting.append(field_name)
        return replace(self, columns=columns, kinds=kinds, notes=tuple(notes))

    def with_containers_as_text(self) -> "Table":
        own = {name: column for name, column in self.columns.items() if not column.field_of}
        notes = self.notes
        if printed := listed(name for name, column in own.items() if column.containers):
            notes += (
                f"read {printed} as their printed text, as the release did that made these labels "
                "or this model",
            )
        return replace(
            self,
            notes=notes,
            columns={name: column.with_containers_as_text() for name, column in own.items()},
            kinds={n: k for n, k in self.kinds.items() if n in own and not own[n].containers},
            vectors=self.vectors if self.vectors_with_ids is None else self.vectors_with_ids,
            containers_as_text=True,
        )

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, source: str, **more: Any) -> "Table":
        if len(frame) == 1 and more.get("is_in_memory"):  # a Series for each cell is slow to make
            cells = map(Column.of_value, frame.to_numpy(dtype=object)[0])
            return cls.of(source, list(zip(map(str, frame.columns), cells, strict=True)), **more)
        named = [(str(name), Column.of(values)) for name, values in frame.infer_objects().items()]
        return cls.of(source, named, **more)

    @classmethod
    def from_record(cls, record: Mapping[str, Any], source: str) -> "Table":
        """Return a table of one row, without the time that a DataFrame takes."""
        if not isinstance(record, Mapping | pd.Series):
            raise InputError(f"{source} must be a dict of cells by column, or one text.")
        named = [(str(name), Column.of_value(value)) for name, value in record.items()]
        return cls.of(source, named, is_in_memory=True)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def take(self, rows: np.ndarray) -> "Table":
        """Return the plain cells of these rows."""
        columns = {name: replace(c, cells=c.cells.take(rows)) for name, c in self.columns.items()}
        lines = None if self.lines is None else np.asarray(self.lines)[rows]
        return replace(self, columns=columns, lines=lines)

    def find_name(self, name: str) -> str | None:
        """Return the name as the table spells it: the same, or the only one in another case."""
        if name in self.columns:
            return name
        folded = unicodedata.normalize("NFC", name).strip().casefold()
        matches = [column for column in self if column.casefold() == folded]
        return matches[0] if len(matches) == 1 else None

    def resolve_name(self, name: str) -> str:
        """Like `find_name`, for a column that must exist."""
        if (column := self.find_name(name)) is None:
            raise InputError(f"{self.source} has no column '{name}'. {suggestion(name, self)}")
        return column

    def path_of(self, cell: str) -> Path:
        """Return the file that a cell names: beside the table, or else in the working folder."""
        if cell in self.paths:
            return self.paths[cell]
        for stored in self._stored_pictures:
            if cell in stored.contents:
                return stored.path(cell)
        # The cell may come from Windows, or name a file of a Mac, which takes accents apart.
        spellings = (cell, cell.replace("\\", "/"), unicodedata.normalize("NFD", cell))
        paths = (folder / each for folder in (self.folder, Path()) for each in spellings)
        return next(filter(os.path.exists, paths), self.folder / cell)

    @cached_property
    def _stored_pictures(self) -> list[StoredPictures]:
        return [column.pictures for column in self.columns.values() if column.pictures]

    def place(self, row: int) -> str:
        return f"row {row}" if self.lines is None else f"line {self.lines[row]}"

    def locate(self, column: str, row: int) -> str:
        return f"{self.source}, {self.place(row)}, column '{column}'"

    def numbers(
        self, column: str, *, learned_mark: Mark | None = None, allow_infinite: bool = False
    ) -> np.ndarray:
        """Return a column's values, with NaN for blanks. Any other text is refused.

        `learned_mark` settles cells such as 8.500, unless other cells of the column do.
        """
        mark = self.mark(column, learned_mark) or "."
        values = self[column].plain_numbers() if mark == "." else None
        if values is None:
            values = self._parse(column, mark)
        if not allow_infinite and np.isinf(values).any():
            row = int(np.isinf(values).argmax())
            raise InputError(
                f"{self.locate(column, row)}: '{self[column][row]}' is not a finite number. "
                "Correct the cell."
            )
        return values

    def mark(self, column: str, learned: Mark | None = None) -> Mark | None:
        """Return the column's decimal mark; None if neither it nor the file shows one."""
        cells = self[column]
        if not cells.is_text:
            return "."
        if mark := cells.proven_mark or learned:
            return mark
        # Every mark that is left, as in 1,234, could also group thousands.
        texts, codes_by_row, _ = cells.distinct
        marked = np.flatnonzero(numerals.matches(texts, ".*[.,].*") & cells.readable["."])
        proven = self._proven_marks
        only_mark = next(iter(proven)) if len(proven) == 1 else None
        if not len(marked):
            return only_mark
        cell = texts[marked[0]].as_py()
        if "." in cell and "," not in proven:
            return "."
        if "," in cell and only_mark:
            return only_mark
        where = self.locate(column, int(np.argmax(codes_by_row == marked[0])))
        raise InputError(
            f"{where}: the mark in '{cell}' "
            "could be a decimal mark or group thousands. Save the numbers without thousands "
            "separators, or with one more decimal."
        )

    @cached_property
    def _proven_marks(self) -> set[Mark]:
        numeric = (column for column in self.columns.values() if column.holds_only_numbers)
        return {column.proven_mark for column in numeric if column.proven_mark}

    def _parse(self, column: str, mark: Mark) -> np.ndarray:
        texts, codes_by_row, _ = self[column].distinct
        values = numerals.parse_all(texts, mark)
        is_word = np.isnan(values) & ~numerals.are_blank(texts)
        if is_word.any():
            row = int(is_word[codes_by_row].argmax())
            raise InputError(
                f"{self.locate(column, row)}: {self[column][row][:60]!r} is not a number"
                f"{' with a decimal comma' if mark == ',' else ''}. Write bare numbers, "
                "without units or remarks, below a single row of names."
            )
        return values[codes_by_row]

"""Finding the table in a grid of cells: titles above it, its header, and margins around it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow.compute as pc

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import Column
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.numerals import as_mask, is_blank, is_number
from alcs_cdtm.io.picture_files import PICTURE_SUFFIXES
from alcs_cdtm.io.table import NoRows, Table

LABEL_NAMES = ("class", "label", "target")
NO_HEADER = "found no header, so the columns are column1, column2, ..."
_FEWEST_FIRST_ROWS, _MOST_FIRST_ROWS = 30, 200
_MOST_FIRST_CELLS = 20_000
# One of these marks a header even if the other names are numbers, as in dataset, 0.1, 0.5.
_HEADER_WORDS = (*LABEL_NAMES, "id", "name", "dataset", "data set")
_SUMMARY = re.compile(r"(grand )?totals?:?|sum|mean|average|avg\.?|(mean|average) rank", re.I)

Row = tuple[int, list[str]]  # a line number, and the stripped cells that begin on it


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """Return the rows by which a layout is judged. Wide ones say more, so fewer will do."""
    sample = []
    n_cells = 0
    for row in islice(rows, _MOST_FIRST_ROWS):
        sample.append(row)
        n_cells += len(row[1])
        if n_cells > _MOST_FIRST_CELLS and len(sample) >= _FEWEST_FIRST_ROWS:
            break
    return sample


@dataclass(frozen=True)
class TableLayout:
    """Where a table begins in its grid, and whether its top row is a header."""

    source: str
    top_line: int
    top_cells: list[str]
    has_header: bool
    notes: tuple[str, ...] = ()
    keeps_summary_row: bool = False

    @classmethod
    def of(cls, rows: Sequence[Row], file: File) -> "TableLayout":
        """Judge the `first_rows` that are not empty."""
        if not rows:
            raise NoRows(f"{file.source} is empty.")
        header = file.reading.header
        start = 0 if header is False else _title_rows([cells for _, cells in rows], file)
        top_line, top_cells = rows[start]
        notes = [f"skipped the text above line {top_line}"] if start else []
        layout = cls(
            file.source,
            top_line,
            top_cells,
            has_header=bool(header),
            keeps_summary_row=file.reading.keeps_summary_row,
        )
        sample = [layout.fitted(line, cells) for line, cells in rows[start:]]
        if header is None:
            header = _names_the_columns(sample, top_line, file)
            if not header:
                notes.append(NO_HEADER)
        return replace(layout, has_header=bool(header), notes=tuple(notes))

    @property
    def width(self) -> int:
        return len(self.top_cells)

    @cached_property
    def names(self) -> list[str]:
        """The header's cells; empty texts if there is none."""
        return [" ".join(name.split()) if self.has_header else "" for name in self.top_cells]

    def is_body(self, line: int) -> bool:
        return line > self.top_line if self.has_header else line >= self.top_line

    def fitted(self, line: int, cells: list[str]) -> list[str]:
        """Return a row at the table's width, if it differs only by empty cells at its end."""
        if len(cells) == self.width:
            return cells
        if any(self.top_cells[len(cells) :]) or any(map(str.strip, cells[self.width :])):
            raise InputError(
                f"{self.source}, line {line} ('{cells[0][:30]}' ...) has {len(cells)} fields, but "
                f"line {self.top_line} has {self.width}. Remove text that is not part of the "
                "table, and quote any value that holds the separator, such as a decimal comma."
            )
        return (cells + [""] * self.width)[: self.width]

    def table(self, columns: list[Column], lines: Any, notes: tuple[str, ...] = ()) -> Table:
        """Name the columns of the body, and drop its empty rows and nameless empty columns."""
        has_cells = np.zeros(len(lines), dtype=bool)
        kept: list[tuple[str, Column]] = []
        for name, column in zip(self.names, columns, strict=True):
            filled = pc.not_equal(column.cells, "") if column.is_text else column.cells.is_valid()
            has_cells |= as_mask(filled)
            if name or pc.any(filled).as_py():
                column = replace(column, is_nameless=self.has_header and not name)
                kept.append((name or f"column{len(kept) + 1}", column))
        if not has_cells.all():
            kept = [(name, replace(c, cells=c.cells.filter(has_cells))) for name, c in kept]
            lines = np.asarray(lines)[has_cells]
        table = Table.of(self.source, kept, lines=lines, notes=notes + self.notes)
        if not self.keeps_summary_row:
            _refuse_summary_row(table)
        return table


def expects_no_header(file: File) -> bool:
    """Return whether the caller looks for a name that only a file with no header has."""
    return any(re.fullmatch(r"column\d+", name) for name in file.expected)


def _names_the_columns(rows: list[list[str]], line: int, file: File) -> bool:
    used = [place for place, cells in enumerate(zip(*rows, strict=True)) if any(cells)]
    first, *body = ([row[place] for place in used] for row in rows)
    named = {name.casefold() for name in (*file.expected, *_HEADER_WORDS)}
    named &= {cell.casefold() for cell in first}
    if named and named - {cell.casefold() for row in body for cell in row}:
        return True
    if any(cell.lower().endswith(PICTURE_SUFFIXES) for cell in first):
        return False
    # A model that learned from a file with no header takes the next one to be alike.
    is_like_a_row = all(
        is_number(cell) or not _mostly_numbers([row[place] for row in body] or [""])
        for place, cell in enumerate(first)
    )
    if expects_no_header(file) and all(first) and is_like_a_row:
        return False
    if (header := _has_header(first, body)) is None:
        raise InputError(
            f"{file.source}, line {line} could be column names or data: {', '.join(first[:8])}. "
            "Say which with `header`, or give every column a name that is not a number."
        )
    return header


def _title_rows(rows: list[list[str]], file: File) -> int:
    """Count the sparse rows at the top, provided that names or a matrix of numbers follow them."""
    body = rows[len(rows) // 2 :]
    used = sorted({place for row in body for place, cell in enumerate(row) if cell})
    for start, row in enumerate(rows[:-1]):
        filled = {place for place, cell in enumerate(row) if cell}
        # A header may leave its first cell empty, as pandas does above the index.
        complete = filled >= set(used[1:]) and len(filled) > len(used) // 2 - 1
        sparse = not complete and len(filled) <= max(2, len(used) // 2)
        if not (sparse or row[0].startswith("# ")):
            above = {cell.casefold() for title in rows[:start] for cell in title}
            names = {name.casefold() for name in (*file.expected, *_HEADER_WORDS)}
            are_titles = not (above & names or any(map(is_number, above)) or file.reading.header)
            is_matrix = are_titles and len(row) > 3 and all(map(is_number, row))
            return start if is_matrix or _has_header(row, rows[start + 1 :]) else 0
    return 0


def _has_header(first: list[str], body: list[list[str]]) -> bool | None:
    """Return whether `first` differs from the rows below as names do; None if it is unclear."""
    numbers = [cell for cell in first if is_number(cell)]
    # A word is like a name above numbers, or above a category that lacks it; else it may be data.
    words_over_numbers = words_over_categories = recurring = 0
    for place, cell in enumerate(first):
        below = [row[place] for row in body if place < len(row) and not is_blank(row[place])]
        if is_number(cell) or is_blank(cell) or not below:
            continue
        if _mostly_numbers(below):
            words_over_numbers += 1
        elif cell in below:
            recurring += 1
        elif _mostly_repeats(below):
            words_over_categories += 1
    if not numbers:
        return bool(words_over_numbers) or recurring <= words_over_categories
    if words_over_numbers >= len(numbers):
        return True
    has_names = words_over_numbers + words_over_categories > recurring
    if recurring or not _counts_up(numbers):
        return None if has_names else False
    # Names such as 0, 1, 2 from pandas, or a run of years; but a short run may be data.
    if has_names or not first[0] or (numbers[0] == "0" and len(numbers) > 3):
        return True
    return None if len(first) > 2 else False


def _counts_up(numbers: list[str]) -> bool:
    if len(numbers) < 2 or not re.fullmatch(r"\d{1,4}", numbers[0]):
        return False
    return numbers == [str(int(numbers[0]) + step) for step in range(len(numbers))]


def _mostly_numbers(cells: list[str]) -> bool:
    # Numbers and words hardly alternate, so the first few settle the usual column.
    return all(map(is_number, cells[:10])) or 2 * sum(map(is_number, cells)) > len(cells)


def _mostly_repeats(cells: list[str]) -> bool:
    return 2 * len(set(cells)) <= len(cells)


def _refuse_summary_row(table: Table) -> None:
    last = {name: table[name][len(table) - 1] for name in table}
    name, word = next(((name, cell) for name, cell in last.items() if cell), ("", ""))
    if len(table) < 3 or not _SUMMARY.fullmatch(word) or not any(map(is_number, last.values())):
        return
    if table[name].tolist().count(word) == 1:
        raise InputError(
            f"{table.source}, line {table.lines[-1]} begins with '{word}', so it looks like a "
            "summary of the rows above. Remove it, or rename it if it is data."
        )

"""Text whose columns are split by commas, semicolons, tabs, bars or spaces.

The first rows give the separator and the header, and Arrow reads the rest in one call. What Arrow
cannot take, such as rows of unequal length or aligned columns, goes through the `csv` module.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import PADDING, Column, stripped, text_columns
from alcs_cdtm.io.formats.dialect import Dialect, find_dialect
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.formats.layout import Row, TableLayout, first_rows
from alcs_cdtm.io.numerals import NO_VALUE, is_blank, parse
from alcs_cdtm.io.table import Table

# In a larger file, columns of decimals are kept as numbers alone, which takes half the memory.
MOST_BYTES_AS_TEXT = 16_000_000
_BLOCK_BYTES = 2**20
_BLOCK_BYTES_PER_COLUMN = 2**13
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?")
_LINE_END = re.compile(rb"\r\n?|\n|\Z")
_FILLED_ROW = re.compile(rb'[^\s,;|](?<!")(?:[^"\r\n]++|"[^"]*+")*+|(?:"[^"]*+"[^"\r\n]*+)++')


def read_delimited(file: File) -> Table:
    dialect = find_dialect(file)
    stripped_rows = (
        (n, [cell.strip(PADDING) for cell in cells]) for n, cells in dialect.rows(file)
    )
    sample = first_rows(stripped_rows)
    layout = TableLayout.of(sample, file)
    body = [row for row in sample if layout.is_body(row[0])]
    if not body:
        return _read_by_rows(file, dialect, layout)
    first_line = body[0][0]
    start = _start_of_line(file.utf8, first_line)
    _refuse_early(file, start, layout)
    if dialect.is_regular(file.utf8, start):
        decimals = _decimal_columns(file, layout, body)
        columns = _read_at_once(file.utf8, start, dialect, layout.width, decimals)
        if decimals and not columns:  # a stray word far down, which `Table.numbers` will name
            columns = _read_at_once(file.utf8, start, dialect, layout.width, set())
        if columns:
            return _tidied_table(columns, layout, first_line, file.utf8.find(b'"', start) >= 0)
    return _read_by_rows(file, dialect, layout)


def _start_of_line(text: bytes, line: int) -> int:
    ends = [end.end() for end in islice(_LINE_END.finditer(text), line - 1)]
    return ends[-1] if ends else 0


def _refuse_early(file: File, start: int, layout: TableLayout) -> None:
    """Check the size by the lines. Some may be empty or inside a cell, so confirm a refusal."""
    text = file.utf8
    names = [name for name in layout.names if name or not layout.has_header]
    n_lines = text.count(b"\n", start)
    if not text.endswith(b"\n"):
        n_lines += 1
    try:
        file.check_size(n_lines, names)
    except InputError as refusal:
        for n_rows, _ in enumerate(_FILLED_ROW.finditer(text, start)):
            if n_rows % 1000 == 0:
                try:
                    file.check_size(n_rows, names)
                except InputError:
                    raise refusal from None


def _decimal_columns(file: File, layout: TableLayout, body: list[Row]) -> set[int]:
    """Return the columns whose first rows prove a decimal point, and whose text nobody needs."""
    if len(file.utf8) <= MOST_BYTES_AS_TEXT:
        return set()
    named = {name.casefold() for name in set(file.expected) - set(file.may_be_numbers)}
    columns = list(zip(*(layout.fitted(*row) for row in body), strict=True))
    return {
        place
        for place, cells in enumerate(columns[:-1])  # the last may be the label
        if layout.names[place].casefold() not in named and _prove_a_point(cells)
    }


def _prove_a_point(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    is_plain = all(map(_PLAIN_NUMBER.fullmatch, filled))
    return is_plain and any(np.isnan(parse(cell, ",")) for cell in filled)


def _read_at_once(
    text: bytes, start: int, dialect: Dialect, width: int, as_numbers: set[int]
) -> list[Any] | None:
    types = {str(i): pa.float64() if i in as_numbers else pa.string() for i in range(width)}
    blanks = {form(word) for word in NO_VALUE for form in (str.lower, str.upper, str.title)}
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)[start:]),
            pyarrow.csv.ReadOptions(
                column_names=list(types),
                use_threads=len(text) > MOST_BYTES_AS_TEXT,
                block_size=max(_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * width),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char='"' if dialect.is_quoted else False,
                newlines_in_values=dialect.is_quoted and text.find(b'"', start) >= 0,
                ignore_empty_lines=False,  # they count as lines
            ),
            pyarrow.csv.ConvertOptions(column_types=types, null_values=blanks, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return table.columns


def _tidied_table(
    columns: list[Any], layout: TableLayout, first_line: int, has_quotes: bool
) -> Table:
    """Strip Arrow's cells, and find each row's line from the line breaks inside them."""
    spans = np.ones(len(columns[0]), dtype=np.int32)
    tidied = []
    for cells in columns:
        if pa.types.is_string(cells.type):
            if has_quotes and pc.any(pc.match_substring_regex(cells, "[\r\n]")).as_py():
                cells = pc.replace_substring_regex(cells, "\r\n?", "\n")
                spans += np.asarray(pc.count_substring(cells, "\n"))
            cells = stripped(cells)
        tidied.append(Column(cells))
    return layout.table(tidied, first_line + np.cumsum(spans, dtype=np.int32) - spans)


def _read_by_rows(file: File, dialect: Dialect, layout: TableLayout) -> Table:
    lines = []

    def body() -> Iterator[list[str]]:
        for line, cells in dialect.rows(file):
            if layout.is_body(line):
                lines.append(line)
                yield layout.fitted(line, cells)

    columns = [Column(cells) for cells in text_columns(body(), layout.width)]
    return layout.table(columns, lines)

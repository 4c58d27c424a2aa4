"""How delimited text is split: its separator, and whether its quotes mean anything."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.column import PADDING
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.formats.layout import Row
from alcs_cdtm.io.numerals import is_number

# On a tie the comma comes last, since it also serves as a decimal mark: 1,5;2,5.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 60
_MOST_CELL_CHARACTERS = 10_000_000


class Dialect(NamedTuple):
    separator: str
    is_quoted: bool = True

    def rows(self, file: File) -> Iterator[Row]:
        """Yield the rows that are not empty, their cells not yet stripped."""
        csv.field_size_limit(max(csv.field_size_limit(), _MOST_CELL_CHARACTERS))
        lines: Iterator[str] = file.lines()
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,  # or a quote left open would swallow the rows below it without a word
        )
        line = 1
        try:
            for cells in reader:
                if any(cell.strip(PADDING) for cell in cells):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                is_open_quote = reader.line_num > line
                raise InputError(
                    f"{file.source}, line {line}: a cell is longer than {csv.field_size_limit():,} "
                    "characters, the most that is read. "
                    + ("Close its quote, or shorten it." if is_open_quote else "Shorten it.")
                ) from None
            raise InputError(
                f"{file.source}, line {line}: a quoted value does not end properly ({error}). "
                "Close the quote right before the separator, and double any quote inside a value."
            ) from None

    def is_regular(self, text: bytes, start: int = 0) -> bool:
        """Return whether every quote wraps a whole cell, so that all parsers agree on the cells."""
        if self.separator == " ":
            return False
        if not self.is_quoted or text.find(b'"', start) < 0:
            return True
        inside = rf"[^{re.escape(self.separator)}\r\n]"
        content = r'[^"\t]' if self.separator == "\t" else '[^"]'
        quoted_cell = rf'(?<!{inside})(?:"{content}*+")++(?!{inside})'
        return bool(re.compile(rf'(?:[^"]*+{quoted_cell})*+[^"]*+'.encode()).fullmatch(text, start))


def find_dialect(file: File) -> Dialect:
    """Take the separator that splits the most of the first rows into one number of fields."""
    candidates = [Dialect(separator) for separator in _SEPARATORS]
    candidates.insert(1, Dialect("\t", is_quoted=False))
    samples = {dialect: sample_rows(dialect, file) for dialect in candidates}
    best = max(candidates, key=lambda dialect: _merit(samples[dialect]))
    share, _ = _merit(samples[best])
    if share < 0.5 and _is_spaced(sample_rows(Dialect(" "), file)):
        return Dialect(" ")
    if share == 0 or _is_one_column(samples[Dialect(",")], share, file):
        return Dialect(",")
    if best.separator == "\t":
        return Dialect("\t", is_quoted=_quotes_wrap_cells(file))
    return best


def sample_rows(dialect: Dialect, file: File) -> list[list[str]]:
    rows = []
    with suppress(InputError):
        for _, cells in islice(dialect.rows(file), _SAMPLE_ROWS):
            rows.append(cells)  # the rows before a broken quote still count
    return rows


def count_of_usual_width(rows: list[list[str]]) -> int:
    """Count the rows with the most frequent number of fields, if that is more than one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _merit(rows: list[list[str]]) -> tuple[float, int]:
    """Return the share of rows with the usual width, and minus the rows with a quote left over."""
    share = count_of_usual_width(rows) / max(len(rows), 1)
    return share, -sum('"' in "".join(row) for row in rows)


def _is_one_column(rows: list[list[str]], share: float, file: File) -> bool:
    """Return whether `rows`, split at commas, are one column of text under a plain name.

    Semicolons or bars in its sentences may still split a `share` of the rows evenly.
    """
    if not rows or max(map(len, rows)) > 1 or set(rows[0][0]) & set(_SEPARATORS):
        return False
    return share < 0.5 or rows[0][0].strip() in file.expected


def _is_spaced(rows: list[list[str]]) -> bool:
    """Tell columns that spaces set apart from sentences with a number in them."""
    if not rows:
        return False
    width = Counter(map(len, rows)).most_common(1)[0][0]
    usual = [row for row in rows if len(row) == width]
    n_numbers = [sum(map(is_number, row)) for row in usual]
    if width < 2 or 2 * sum(map(bool, n_numbers)) < len(rows):
        return False
    if 2 * sum(n_numbers) >= width * len(usual) and len(rows[0]) > 1:
        return True
    # Otherwise the rows must be of one width from the top, or from a row of names below a title.
    top = rows.index(usual[0])
    is_even = 10 * len(usual) >= 9 * (len(rows) - top)
    return is_even and (top == 0 or n_numbers[0] in (0, width))


def _quotes_wrap_cells(file: File) -> bool:
    """Tab-separated text is often written with no quoting, and a quote is then just a character."""
    quoted = Dialect("\t")
    if quoted.is_regular(file.utf8):
        return True
    try:
        cells = (cell for _, row in quoted.rows(file) for cell in row)
        return not any("\n" in cell and "\t" in cell for cell in cells)  # it swallowed rows
    except InputError:
        return False

"""A .txt file with one text on each line."""

import re
from itertools import islice

import pandas as pd

from alcs_cdtm.io.column import Column
from alcs_cdtm.io.formats.dialect import count_of_usual_width, find_dialect, sample_rows
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.formats.layout import expects_no_header
from alcs_cdtm.io.kinds import TEXT, is_prose
from alcs_cdtm.io.numerals import is_number
from alcs_cdtm.io.table import Table

_JUDGED_LINES = 200
_HEADER_LINES = 5  # a title may come first
_EVEN_SHARE = 0.8  # of the lines, with one number of fields, makes a table
_ROWS_PER_CATEGORY = 4
_WORD = re.compile(r"\W*[^\W\d_]\D*")


def is_text_lines(file: File) -> bool:
    """Content alone cannot tell these from a table with faults, so the name must agree."""
    if not (file.has_suffix(".txt") and file.is_text):
        return False
    lines = [line.strip() for line in islice(file.lines(), _JUDGED_LINES) if line.strip()]
    if not lines:
        return False
    if file.text_column:
        return not any(_is_header(line, file.text_column) for line in lines[:_HEADER_LINES])
    dialect = find_dialect(file)
    rows = sample_rows(dialect, file)
    is_even = count_of_usual_width(rows) >= max(2, _EVEN_SHARE * len(rows))
    if "\t" in lines[0] or (is_even and not _are_sentences(rows, dialect.separator, lines, file)):
        return False
    return len(lines) == 1 or is_prose(Column.of(pd.Series(lines)))


def read_text_lines(file: File) -> Table:
    """A first line that is only the column's name is a header. By default that name is `text`."""
    filled = {n: line.strip() for n, line in enumerate(file.lines(), start=1) if line.strip()}
    first = min(filled)
    name = file.text_column or TEXT
    has_header = file.reading.header
    if has_header is None:
        names = (TEXT, name) if file.text_column else (TEXT, *file.expected)
        has_header = filled[first].strip('"').casefold() in map(str.casefold, names)
    if has_header:
        name = filled.pop(first).strip('"')
    file.check_size(len(filled), [name])
    frame = pd.DataFrame({name: list(filled.values())})
    return Table.from_frame(frame, file.source, lines=list(filled), kinds={name: TEXT})


def _is_header(line: str, name: str) -> bool:
    cells = [cell.strip(' "').casefold() for cell in re.split("[,;|\t]", line)]
    return len(cells) > 1 and name.casefold() in cells


def _are_sentences(rows: list[list[str]], separator: str, lines: list[str], file: File) -> bool:
    """Tell sentences that happen to have equally many words, or commas, from a table's rows."""
    first = {cell.strip().casefold() for cell in rows[0]}
    if expects_no_header(file) or first & {name.casefold() for name in file.expected} - {TEXT}:
        return False
    columns = list(zip(*(row for row in rows if len(row) == len(rows[-1])), strict=True))
    numbers = [cells for cells in columns if all(map(is_number, cells[1:]))]
    if any(not is_number(cells[0]) for cells in numbers):  # a name above numbers
        return False
    if separator == " ":
        words = [cell for cells in columns for cell in cells]
        are_words = 2 * sum(bool(_WORD.fullmatch(word)) for word in words) > len(words)
        return are_words and not all(_are_categories(c) for c in columns if c not in numbers)
    is_punctuation = not any(re.search(rf"{re.escape(separator)}\S", line) for line in lines)
    has_names = all(" " not in cell.strip() for cell in rows[0])
    return is_punctuation and not (has_names or numbers or _are_categories(columns[-1]))


def _are_categories(cells: tuple[str, ...]) -> bool:
    are_short = all(cell.strip().count(" ") < 2 for cell in cells)
    return are_short and 1 < len(set(cells)) <= max(3, len(cells) / _ROWS_PER_CATEGORY) < len(cells)

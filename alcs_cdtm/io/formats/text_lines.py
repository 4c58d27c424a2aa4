"""A .txt file with one text on each line."""

from itertools import islice

import pandas as pd

from alcs_cdtm.io.column import Column
from alcs_cdtm.io.formats.dialect import count_of_usual_width, find_dialect, sample_rows
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.kinds import TEXT, is_prose
from alcs_cdtm.io.table import Table

_JUDGED_LINES = 200
_EVEN_SHARE = 0.8  # of the lines, with one number of fields, makes a table


def is_text_lines(file: File) -> bool:
    """Content alone cannot tell these from a table with faults, so the name must agree."""
    if not (file.has_suffix(".txt") and file.is_text):
        return False
    rows = sample_rows(find_dialect(file), file)
    is_table = count_of_usual_width(rows) >= max(2, _EVEN_SHARE * len(rows))
    lines = [line for line in islice(file.lines(), _JUDGED_LINES) if line.strip()]
    if is_table or not lines or "\t" in lines[0]:
        return False
    return len(lines) == 1 or is_prose(Column.of(pd.Series(lines)))


def read_text_lines(file: File) -> Table:
    """The column is `text`, unless the first line is that or another expected name."""
    filled = {n: line.strip() for n, line in enumerate(file.lines(), start=1) if line.strip()}
    first = min(filled)
    has_header = file.reading.header
    if has_header is None:
        has_header = filled[first].casefold() in {n.casefold() for n in (TEXT, *file.expected)}
    name = filled.pop(first) if has_header else TEXT
    file.check_size(len(filled), [name])
    frame = pd.DataFrame({name: list(filled.values())})
    return Table.from_frame(frame, file.source, lines=list(filled), kinds={name: TEXT})

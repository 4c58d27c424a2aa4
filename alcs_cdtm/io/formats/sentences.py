"""A .txt file with one text on each line."""

from collections import Counter
from itertools import islice

import pandas as pd

from alcs_cdtm.io.column import Column
from alcs_cdtm.io.formats.dialect import find_dialect, sample_rows
from alcs_cdtm.io.formats.file import File
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.io.prose import is_prose
from alcs_cdtm.io.table import Table

_JUDGED_LINES = 200
_EVEN_SHARE = 0.8  # of the lines, with one number of fields, makes a table


def is_sentences(file: File) -> bool:
    """Content alone cannot tell these from a table with faults, so the name must agree."""
    if not (file.source.lower().removesuffix(".gz").endswith(".txt") and file.is_text):
        return False
    rows = sample_rows(find_dialect(file), file)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    is_table = max(widths.values(), default=0) >= max(2, _EVEN_SHARE * len(rows))
    lines = [line for line in islice(file.lines(), _JUDGED_LINES) if line.strip()]
    if is_table or not lines or "\t" in lines[0]:
        return False
    return len(lines) == 1 or is_prose(Column.of(pd.Series(lines)))


def read_sentences(file: File) -> Table:
    """The column is `text`, unless the first line is that or another expected name."""
    filled = {n: line.strip() for n, line in enumerate(file.lines(), start=1) if line.strip()}
    first, name, has_header = min(filled), TEXT, file.reading.header
    if has_header is None:
        has_header = filled[first].casefold() in {n.casefold() for n in (TEXT, *file.expected)}
    if has_header:
        name = filled.pop(first)
    file.check_size(len(filled), [name])
    frame = pd.DataFrame({name: list(filled.values())})
    return Table.from_frame(frame, file.source, lines=list(filled), kinds={name: TEXT})

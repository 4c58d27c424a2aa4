"""Finding rows by words in their cells."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alcs_cdtm.io.table import Table

_PART_OF_NUMBER = re.compile(r"[-.\d]+")
_ROW_NUMBER = re.compile(r"\s*(?:row\s*)?([0-9]{1,12})\s*", re.IGNORECASE)


def split_words(typed: str) -> list[str]:
    """Split at spaces, but keep a "phrase in quotes" whole."""
    return [phrase or word for phrase, word in re.findall(r'"([^"]+)"|([^\s"]+)', typed)]


def named_row(typed: str) -> int | None:
    return int(match[1]) if (match := _ROW_NUMBER.fullmatch(typed)) else None


def rows_with(
    word: str, pool: Table, columns: Sequence[str], among: list[int] | None = None
) -> np.ndarray:
    """Mark the rows that have the word in any of these columns, in any letter case.

    A number must start with it: nearly every row has 12 somewhere among its decimals.
    """
    found = np.zeros(len(pool) if among is None else len(among), dtype=bool)
    for column in map(pool.__getitem__, columns):
        if not (column.is_text or _PART_OF_NUMBER.fullmatch(word)):
            continue
        cells = column.cells if among is None else column.cells.take(pa.array(among, pa.int64()))
        find = pc.starts_with if column.holds_only_numbers else pc.match_substring
        hits = find(pc.cast(cells, pa.string()), word, ignore_case=True)
        found |= np.asarray(pc.fill_null(hits, False))
    return found

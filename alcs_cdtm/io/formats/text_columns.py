"""Columns of text, for the formats that are read row by row."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\0\u00a0\u202f\u3000\u200b\ufeff"
# Python's strings take ten times the room of Arrow's, so only this many are held at once.
_BATCH_CELLS = 500_000


def text_columns(rows: Iterable[Sequence[str]], width: int) -> list[Any]:
    """Turn rows of `width` cells into Arrow columns of stripped text."""
    rows = iter(rows)
    chunks: list[list[Any]] = [[] for _ in range(width)]
    while batch := list(islice(rows, 1 + _BATCH_CELLS // width)):
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [stripped(pa.chunked_array(column, pa.string())) for column in chunks]


def stripped(texts: Any) -> Any:
    return pc.utf8_trim(texts, PADDING)

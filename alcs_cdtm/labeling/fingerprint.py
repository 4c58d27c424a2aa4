"""Hashes of a pool's columns and records, which saving it in another format does not change.

Journals store them, so the arithmetic here is part of their format.
"""

import base64
import math
import zlib
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, PositiveInt, model_validator

from alcs_cdtm.data import dates, numerals
from alcs_cdtm.data.column import Column
from alcs_cdtm.data.spelling import fold
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError

_EXACT = 2**53  # a float holds no longer id
_BLOCK = 2**15
_MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)  # those of SplitMix64


class Fingerprint(BaseModel):
    """A hash of each column, and in `records` of each row, but for the `free` column of labels.

    A journal of version 1 has no `records`, and hashed its columns in another way.
    """

    rows: PositiveInt
    columns: dict[str, str]
    free: str | None = None
    records: str | None = None

    @classmethod
    def of(cls, pool: Table, free: str | None) -> Self:
        places = _mixed(np.arange(1, len(pool) + 1, dtype=np.uint64)) | 1
        records = np.zeros(len(pool), dtype="<u8")
        columns = {}
        for name in (name for name in pool if name != free):
            cells = _mixed(_cell_keys(pool, name))
            columns[name] = f"{cells @ places:016x}"
            cells *= 2 * zlib.crc32(fold(name).encode()) + 1
            records += cells
        packed = base64.b64encode(records.data).decode()
        return cls(rows=len(pool), columns=columns, free=free, records=packed)

    def record_hashes(self) -> np.ndarray:
        return np.frombuffer(base64.b64decode(self.records or ""), dtype="<u8")

    @model_validator(mode="after")
    def _has_every_record(self) -> Self:
        if self.records is not None and len(self.records) != 4 * math.ceil(8 * self.rows / 3):
            raise ValueError("the hashes do not match the rows")
        return self


def _cell_keys(pool: Table, name: str) -> np.ndarray:
    """Return a number's bits, a date's day, or a checksum of other text in lower case."""
    column = pool[name]
    try:
        mark = pool.mark(name) or "."
    except InputError:
        mark = "."
    values = column.plain_numbers() if mark == "." else None
    if values is not None and not max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= _EXACT:
        return _bits(values)
    texts, of_rows, _ = column.spellings
    is_number = numerals.are_numbers(texts, mark)
    values = np.full(len(texts), np.nan)
    values[is_number] = numerals.parse_all(texts.filter(is_number), mark)
    is_text = ~is_number & ~numerals.are_blank(texts)
    if (is_long := np.abs(values) >= _EXACT).any():
        is_text |= is_long & numerals.matches(texts, r"\d{16,19}")
    if (is_date := dates.are_dates(texts)).any():
        values[is_date] = _day_keys(texts.filter(is_date))
    keys, is_text = _bits(values), is_text & ~is_date
    lowered = pc.utf8_lower(texts.filter(is_text)).cast(pa.binary()).to_pylist()
    keys[is_text] = np.fromiter(map(zlib.crc32, lowered), np.uint64, len(lowered))
    return keys[of_rows]


def _day_keys(texts: numerals.Texts) -> np.ndarray:
    """Spreadsheets drop seconds and swap day and month, so neither may change the key."""
    days = np.floor(dates.days_since_1970(Column(pa.chunked_array([texts])), day_first=True))
    day = np.nan_to_num(days).astype("M8[D]")
    month, year = day.astype("M8[M]"), day.astype("M8[Y]")
    low, high = np.sort([(day - month).astype(int), (month - year).astype(int)], axis=0)
    return 10_000 * year.astype(int) + 100 * low + high


def _bits(values: np.ndarray) -> np.ndarray:
    keys = values + 0.0  # -0.0 becomes 0.0
    keys[np.isnan(keys)] = np.nan
    return keys.view(np.uint64)


def _mixed(keys: np.ndarray) -> np.ndarray:
    """Scramble the bits in place, a block at a time so that it stays in the cache."""
    for start in range(0, len(keys), _BLOCK):
        block = keys[start : start + _BLOCK]
        for mixer in _MIXERS:
            block ^= block >> 31
            block *= np.uint64(mixer)
        block ^= block >> 31
    return keys

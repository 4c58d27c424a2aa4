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

from alcs_cdtm.errors import InputError
from alcs_cdtm.io import dates, numerals
from alcs_cdtm.io.spelling import fold
from alcs_cdtm.io.table import Table

_EXACT = 2**53  # a float holds no longer id
_TYPES = {"records": "<u8", "spellings": "<u4", "ids": "<u4"}
_BLOCK = 2**15
_MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)  # those of SplitMix64


class Fingerprint(BaseModel):
    """A hash of each column, and in `records` of each row, but for the `free` column of labels.

    Those ignore letter case and the time of day. A row's hash in `spellings` does not, and so tells
    rows apart that differ in nothing else. Its hash in `ids` finds it again after an edit.

    A journal of version 1 has only `columns`, and hashed them in another way.
    """

    rows: PositiveInt
    columns: dict[str, str]
    free: str | None = None
    id: str | None = None
    records: str | None = None
    spellings: str | None = None
    ids: str | None = None

    @classmethod
    def of(cls, pool: Table, free: str | None, id: str | None) -> Self:
        places = _mixed(np.arange(1, len(pool) + 1, dtype=np.uint64)) | 1
        records, spellings = np.zeros((2, len(pool)), dtype=np.uint64)
        columns, ids = {}, None
        for name in (name for name in pool if name != free):
            keys, exact_keys = _cell_keys(pool, name)
            if name == id:
                ids = _packed(_mixed((keys if exact_keys is None else exact_keys).copy()), "ids")
            columns[name] = f"{_mixed(keys) @ places:016x}"
            salt = 2 * zlib.crc32(fold(name).encode()) + 1
            records += np.multiply(keys, salt, out=keys)
            if exact_keys is not None:
                spellings += _mixed(exact_keys) * salt
        return cls(
            rows=len(pool),
            columns=columns,
            free=free,
            id=id,
            records=_packed(records, "records"),
            spellings=_packed(spellings, "spellings") if spellings.any() else None,
            ids=ids,
        )

    def hashes(self, kind: str) -> np.ndarray:
        """Return a number for each row; zeros if there are none of this kind."""
        if (packed := getattr(self, kind)) is None:
            return np.zeros(self.rows, _TYPES[kind])
        return np.frombuffer(base64.b64decode(packed), _TYPES[kind])

    @model_validator(mode="after")
    def _has_every_row(self) -> Self:
        for kind, dtype in _TYPES.items():
            n_characters = 4 * math.ceil(self.rows * np.dtype(dtype).itemsize / 3)
            if (packed := getattr(self, kind)) is not None and len(packed) != n_characters:
                raise ValueError("the hashes do not match the rows")
        return self


def _packed(hashes: np.ndarray, kind: str) -> str:
    return base64.b64encode(hashes.astype(_TYPES[kind]).data).decode()


def _cell_keys(pool: Table, name: str) -> tuple[np.ndarray, np.ndarray | None]:
    """Return a number's bits, a date's day, or a checksum of other text in lower case.

    If there is any text, also return the keys with a checksum of that text as it stands.
    """
    column = pool[name]
    try:
        mark = pool.mark(name) or "."
    except InputError:
        mark = "."
    values = column.plain_numbers() if mark == "." else None
    if values is not None and not max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= _EXACT:
        return _bits(values), None
    texts, of_rows, _ = column.spellings
    is_number = numerals.are_numbers(texts, mark)
    values = np.full(len(texts), np.nan)
    values[is_number] = numerals.parse_all(texts.filter(is_number), mark)
    is_text = ~is_number & ~numerals.are_blank(texts)
    if (is_long := np.abs(values) >= _EXACT).any():
        is_text |= is_long & numerals.matches(texts, r"\d+")
    keys = _bits(values)
    if not is_text.any():
        return keys[of_rows], None
    exact_keys = keys.copy()
    exact_keys[is_text] = _checksums(texts.filter(is_text))
    keys[is_text] = _checksums(pc.utf8_lower(texts.filter(is_text)))
    if (is_date := dates.are_dates(texts)).any():
        keys[is_date] = _bits(dates.day_keys(texts.filter(is_date)).astype(float))
    return keys[of_rows], exact_keys[of_rows]


def _checksums(texts: numerals.Texts) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, texts.cast(pa.binary()).to_pylist()), np.uint64, len(texts))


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

"""Reading a journal of version 1, which knows its pool only by a hash of each column."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.dates import are_dates
from alcs_cdtm.io.spelling import normalize_text
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.settings import Settings


def column_digests(pool: Table, rows: np.ndarray, known: dict[str, str]) -> dict[str, str]:
    """Return the hash of each column's `rows`, to be compared with the `known` ones."""
    digests = {name: _column_digest(pool, name, rows, set(known.values())) for name in pool}
    # Version 1 read merged cells as blanks, so such a column cannot be compared.
    return digests | {name: known[name] for name in pool if pool[name].is_mended and name in known}


def likely_orders(pool: Table, id_name: str | None, n_rows: int) -> Iterator[np.ndarray]:
    """Yield where the old rows may be: in place, reversed, or in the order of their ids."""
    if len(pool) >= n_rows:
        yield np.arange(n_rows)
        yield np.arange(len(pool))[::-1][:n_rows]
    if len(pool) >= n_rows and id_name:
        padded = [
            re.sub(r"\d+", lambda digits: digits[0].zfill(20), i) for i in pool[id_name].tolist()
        ]
        yield np.array(sorted(range(len(pool)), key=padded.__getitem__)[:n_rows])


def old_spellings(pool: Table, settings: Settings, labels: Iterable[str | None]) -> dict[str, str]:
    """Map the pool's classes to the journal's `labels`, which spell an ARFF file's 1 as 1.0."""
    columns = [pool[name] for name in (settings.label, *settings.hidden) if name]
    cells = {text for c in columns if c.stores_numbers for text in c.distinct.texts.to_pylist()}
    given = set(labels)
    return {cell: f"{cell}.0" for cell in cells if f"{cell}.0" in given and cell not in given}


def _column_digest(pool: Table, name: str, rows: np.ndarray, known: set[str]) -> str:
    """Hash a column as numbers if that gives a `known` hash, or else as text."""
    with suppress(InputError):
        values = pool.numbers(name, allow_infinite=True)[rows] + 0.0  # -0.0 becomes 0.0
        digest = _digest(np.where(np.isnan(values), np.nan, values).astype("<f8").tobytes())
        if digest in known:
            return digest
    texts, codes_by_row, _ = pool[name].distinct
    spelt = zip(texts.to_pylist(), are_dates(texts), strict=True)
    forms = ["date" if is_date else normalize_text(text) for text, is_date in spelt]
    return _digest(json.dumps([forms[place] for place in codes_by_row[rows].tolist()]).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]

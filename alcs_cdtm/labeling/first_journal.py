"""How a journal of version 1 knows its pool: by a hash of each column."""

import hashlib
import json
from contextlib import suppress

import numpy as np

from alcs_cdtm.data.dates import are_dates
from alcs_cdtm.data.spelling import fold
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError


def first_digest(pool: Table, name: str, n_rows: int, known: set[str]) -> str:
    """Return the hash of a column's first rows: as numbers if that is `known`, or else as text."""
    with suppress(InputError):
        values = pool.numbers(name, allow_infinite=True)[:n_rows] + 0.0  # -0.0 becomes 0.0
        digest = _digest(np.where(np.isnan(values), np.nan, values).astype("<f8").tobytes())
        if digest in known:
            return digest
    texts, of_rows, _ = pool[name].spellings
    spelt = zip(texts.to_pylist(), are_dates(texts), strict=True)
    forms = ["date" if is_date else fold(text) for text, is_date in spelt]
    return _digest(json.dumps([forms[place] for place in of_rows[:n_rows].tolist()]).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]

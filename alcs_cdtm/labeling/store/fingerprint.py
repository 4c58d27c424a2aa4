"""Detecting by hashes whether a pool has changed, and mapping its old rows to the new ones.

Saving a pool in another format does not change the hashes. Journals store them, so their
arithmetic is part of the journal's format.
"""

import base64
import math
import zlib
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, PositiveInt, model_validator

from alcs_cdtm.errors import InputError
from alcs_cdtm.io import dates, numerals
from alcs_cdtm.io.spelling import normalize_text
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.store.settings import Settings
from alcs_cdtm.labeling.store.version1 import column_digests, likely_orders
from alcs_cdtm.wording import counted, listed

_EXACT = 2**53  # a float holds no longer id
_TYPES = {"records": "<u8", "spellings": "<u4", "ids": "<u4"}
_BLOCK = 2**15
_MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)  # those of SplitMix64
LOST = -1


class Fingerprint(BaseModel):
    """A hash of each column, and in `records` of each row, but for the label column, `free`.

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
            salt = 2 * zlib.crc32(normalize_text(name).encode()) + 1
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
    if values is not None and not (np.abs(values) >= _EXACT).any():
        return _bits(values), None
    texts, codes_by_row, _ = column.distinct
    is_number = numerals.are_numbers(texts, mark)
    values = np.full(len(texts), np.nan)
    values[is_number] = numerals.parse_all(texts.filter(is_number), mark)
    is_text = ~is_number & ~numerals.are_blank(texts)
    if (is_long := np.abs(values) >= _EXACT).any():
        is_text |= is_long & numerals.matches(texts, r"\d+")
    keys = _bits(values)
    if not is_text.any():
        return keys[codes_by_row], None
    exact_keys = keys.copy()
    exact_keys[is_text] = _checksums(texts.filter(is_text))
    keys[is_text] = _checksums(pc.utf8_lower(texts.filter(is_text)))
    if (is_date := dates.are_dates(texts)).any():
        keys[is_date] = _bits(dates.day_keys(texts.filter(is_date)).astype(float))
    return keys[codes_by_row], exact_keys[codes_by_row]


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


@dataclass
class PoolChange:
    """Each old row's new number, or `LOST`; and the `problems` that need the user's consent.

    `by_id` is where each old row's id is now, if the journal knows that.
    """

    new_rows: np.ndarray
    problems: list[str] = field(default_factory=list)
    by_id: np.ndarray | None = None


def compare_pools(
    then: Fingerprint, now: Fingerprint, pool: Table, settings: Settings
) -> PoolChange:
    """Find the rows of `then` in the pool as it is `now`. `settings` were saved with `then`."""
    label_columns = {normalize_text(name) for name in (then.free, now.free, settings.label) if name}
    id_name = settings.id and pool.find_name(settings.id)

    def compared(digests: dict[str, str]) -> dict[str, str]:
        return {
            name: digest
            for name, digest in digests.items()
            if normalize_text(name) not in label_columns
        }

    def is_same(digests: dict[str, str]) -> bool:
        # Columns may be moved or renamed, unless an option would lose track of one.
        has_named = all(map(pool.find_name, settings.named_columns()))
        return has_named and sorted(compared(digests).values()) == sorted(old.values())

    old, new = compared(then.columns), compared(now.columns)
    if then.records is None:
        for rows in likely_orders(pool, id_name, then.rows):
            if is_same(column_digests(pool, rows, then.columns)):
                return PoolChange(rows.copy())
        new = compared(column_digests(pool, np.arange(len(pool)), then.columns))
    elif is_same(new) and then.rows == now.rows:
        return PoolChange(_among_near_duplicates(then, now))
    if then.records and len(settings.more_files) < len(pool.parts) - 1:
        # An export that joins the pool brings columns of its own, which no earlier record has.
        earlier = {name: pool[name] for name in pool if name in (*then.columns, then.free)}
        pool = replace(pool, columns=earlier) if len(earlier) >= len(then.columns) else pool
        new = {name: digest for name, digest in new.items() if name in pool.columns}
        now = Fingerprint.of(pool, then.free, then.id)
    elif then.records and (then.free, then.id) != (now.free, now.id):
        free_column = pool.find_name(then.free) if then.free else None
        id_column = pool.find_name(then.id) if then.id else None
        now = Fingerprint.of(pool, free_column, id_column)

    kept = set(map(pool.find_name, old))
    changes = {
        "gone": [name for name in old if not pool.find_name(name)],
        "new": [name for name in new if name not in kept],
    }
    change = PoolChange(np.full(then.rows, LOST))
    change.problems = [
        f"columns are {how}: {listed(names)}" for how, names in changes.items() if names
    ]
    if not change.problems:
        differing = listed(name for name in old if new[pool.resolve_name(name)] != old[name])
        if then.records:
            change.new_rows = _by_content(then, now)
            change.problems = _lost_records(change.new_rows, pool, id_name, differing)
        else:
            change.problems = _resized(then.rows, pool) or [
                f"values or the order of rows differ in: {differing}"
            ]
    if change.problems and then.ids and now.ids:
        change.by_id = _matched({"id": then.hashes("ids")}, {"id": now.hashes("ids")}, unique=True)
    return change


def _among_near_duplicates(then: Fingerprint, now: Fingerprint) -> np.ndarray:
    """Rows that differ only in letter case or the time of day may still have changed places."""
    in_place = np.arange(then.rows)
    if then.spellings == now.spellings or then.records != now.records:
        return in_place
    return _by_content(then, now)


def _by_content(then: Fingerprint, now: Fingerprint) -> np.ndarray:
    """Match the rows that are spelt alike, and then the others. Identical ones keep their order."""
    old, new = ({kind: f.hashes(kind) for kind in ("records", "spellings")} for f in (then, now))
    new_rows = _matched(old, new)
    left = np.flatnonzero(new_rows == LOST)
    unmatched = np.setdiff1d(np.arange(now.rows), new_rows)
    places = _matched({"records": old["records"][left]}, {"records": new["records"][unmatched]})
    new_rows[left] = np.append(unmatched, LOST)[places]  # LOST is -1: the last entry
    return new_rows


def _matched(
    old: dict[str, np.ndarray], new: dict[str, np.ndarray], *, unique: bool = False
) -> np.ndarray:
    """Return each old row's place among the new. With `unique`, repeated hashes match none."""
    frames = [pd.DataFrame(hashes) for hashes in (old, new)]
    # Repeated hashes get another copy number on each side, so that they find no partner.
    for frame, repeated in zip(frames, (-1, -2), strict=True):
        frame["copy"] = frame.groupby(list(old)).cumcount()
        if unique:
            frame.loc[frame.duplicated(list(old), keep=False), "copy"] = repeated
    found = frames[0].merge(frames[1].reset_index(), how="left", on=[*old, "copy"])["index"]
    return found.fillna(LOST).to_numpy(dtype=int, copy=True)


def _resized(n_rows: int, pool: Table) -> list[str]:
    if len(pool) == n_rows:
        return []
    return [f"it has {counted(len(pool), 'row')}, and had {n_rows:,}"]


def _lost_records(
    new_rows: np.ndarray, pool: Table, id_name: str | None, columns: str
) -> list[str]:
    if not (lost := np.flatnonzero(new_rows == LOST).tolist()):
        return []
    problems = _resized(len(new_rows), pool)
    is_in_place = not problems and is_unmoved(new_rows)
    problems.append(
        f"{counted(len(lost), 'record')} changed or went missing (old row {listed(lost)})"
    )
    if unmatched := np.setdiff1d(np.arange(len(pool)), new_rows).tolist():
        names = (
            f"{pool[id_name][row]} (row {row})" if id_name else f"row {row}" for row in unmatched
        )
        problems.append(f"changed or new: {listed(names)}")
    if is_in_place:
        problems.append(f"values differ in: {columns}")
    return problems


def is_unmoved(new_rows: np.ndarray) -> bool:
    return bool(((new_rows == np.arange(len(new_rows))) | (new_rows == LOST)).all())


def shares_anything(then: Fingerprint, new_rows: np.ndarray, pool: Table) -> bool:
    """Tell an edited pool from one of other records: some record, or some column, is as it was."""
    if then.records is None or (new_rows != LOST).any():
        return True
    if len(pool) < then.rows:
        return False
    first_rows = pool.take(np.arange(then.rows))
    digests = Fingerprint.of(first_rows, None, None).columns
    varied = (name for name in digests if len(first_rows[name].distinct.texts) > 1)
    return any(digests[name] in then.columns.values() for name in varied)

"""Where the rows that a journal knows are in the pool as it is now."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from alcs_cdtm.data.spelling import fold
from alcs_cdtm.data.table import Table
from alcs_cdtm.labeling.fingerprint import Fingerprint
from alcs_cdtm.labeling.first_journal import first_digest
from alcs_cdtm.labeling.settings import Settings
from alcs_cdtm.wording import counted, listed

LOST = -1


@dataclass
class PoolChange:
    """Each old row's new number, or `LOST`; and the `problems` that need the user's consent."""

    new_rows: np.ndarray
    problems: list[str] = field(default_factory=list)
    follows_ids: bool = False  # nothing else is known of the old rows, and their order changed


def compare(then: Fingerprint, now: Fingerprint, pool: Table, settings: Settings) -> PoolChange:
    """`settings` are those that were saved with the fingerprint `then`."""
    free = {fold(name) for name in (then.free, now.free, settings.label) if name}
    old = {name: digest for name, digest in then.columns.items() if fold(name) not in free}
    digests = now.columns if then.records else _as_first_release(then, pool)
    new = {name: digest for name, digest in digests.items() if fold(name) not in free}
    # Columns may be moved or renamed, unless an option would lose track of one.
    is_same = sorted(old.values()) == sorted(new.values()) and len(pool) >= then.rows
    if is_same and all(map(pool.find, settings.named_columns())):
        return PoolChange(np.arange(then.rows))
    unknown = np.full(then.rows, LOST)
    changes = {
        "gone": [name for name in old if not pool.find(name)],
        "new": [name for name in new if name not in set(map(pool.find, old))],
    }
    if problems := [
        f"columns are {how}: {listed(names)}" for how, names in changes.items() if names
    ]:
        return PoolChange(unknown, problems)
    differing = [name for name in old if new[pool.column(name)] != old[name]]
    if then.records:
        if now.free != then.free:
            now = Fingerprint.of(pool, then.free and pool.find(then.free))
        return _follow_records(then, now, _namer(pool, settings), differing)
    if settings.id in differing and len(pool) >= then.rows:
        return PoolChange(unknown, follows_ids=True)
    if len(pool) < then.rows:
        return PoolChange(unknown, [f"it has {counted(len(pool), 'row')}, and had {then.rows:,}"])
    return PoolChange(unknown, [f"values or the order of rows differ in: {listed(differing)}"])


def _as_first_release(then: Fingerprint, pool: Table) -> dict[str, str]:
    known = set(then.columns.values())
    digests = {name: first_digest(pool, name, then.rows, known) for name in pool}
    # That release read merged cells as blanks, so such a column cannot be compared.
    mended = [name for name in pool if pool[name].is_mended and name in then.columns]
    return digests | {name: then.columns[name] for name in mended}


def _follow_records(
    then: Fingerprint, now: Fingerprint, name_of: Callable[[int], str], differing: list[str]
) -> PoolChange:
    """Match rows by their content. Identical ones keep their order."""
    old, new = (pd.DataFrame({"hash": each.record_hashes()}) for each in (then, now))
    for frame in (old, new):
        frame["copy"] = frame.groupby("hash").cumcount()
    found = old.merge(new.reset_index(), how="left", on=["hash", "copy"])["index"]
    new_rows = found.fillna(LOST).to_numpy(dtype=int, copy=True)
    if not (n_lost := int((new_rows == LOST).sum())):
        return PoolChange(new_rows)
    lost = listed(np.flatnonzero(new_rows == LOST).tolist())
    problems = [f"{counted(n_lost, 'record')} changed or went missing (old row {lost})"]
    if now.rows != then.rows:
        problems.insert(0, f"it has {counted(now.rows, 'row')}, and had {then.rows:,}")
    if len(unmatched := np.setdiff1d(np.arange(now.rows), new_rows)):
        problems.append(f"changed or new: {listed(map(name_of, unmatched.tolist()))}")
    is_in_place = (new_rows == np.arange(then.rows)) | (new_rows == LOST)
    if then.rows == now.rows and is_in_place.all():
        problems.append(f"values differ in: {listed(differing)}")
    return PoolChange(new_rows, problems)


def _namer(pool: Table, settings: Settings) -> Callable[[int], str]:
    id_column = settings.id and pool.find(settings.id)
    return lambda row: f"{pool[id_column][row]} (row {row})" if id_column else f"row {row}"

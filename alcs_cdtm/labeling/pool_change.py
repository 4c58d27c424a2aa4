"""Where the rows that a journal knows are in the pool as it is now."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from alcs_cdtm.io.spelling import fold
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.fingerprint import Fingerprint
from alcs_cdtm.labeling.first_journal import first_digests, likely_orders
from alcs_cdtm.labeling.settings import Settings
from alcs_cdtm.wording import counted, listed

LOST = -1


@dataclass
class PoolChange:
    """Each old row's new number, or `LOST`; and the `problems` that need the user's consent.

    `by_id` is where each old row's id is now, if the journal knows that.
    """

    new_rows: np.ndarray
    problems: list[str] = field(default_factory=list)
    by_id: np.ndarray | None = None


def compare(then: Fingerprint, now: Fingerprint, pool: Table, settings: Settings) -> PoolChange:
    """`settings` are those that were saved with the fingerprint `then`."""
    free = {fold(name) for name in (then.free, now.free, settings.label) if name}
    id_name = settings.id and pool.find(settings.id)

    def compared(digests: dict[str, str]) -> dict[str, str]:
        return {name: digest for name, digest in digests.items() if fold(name) not in free}

    def is_same(digests: dict[str, str]) -> bool:
        # Columns may be moved or renamed, unless an option would lose track of one.
        has_named = all(map(pool.find, settings.named_columns()))
        return has_named and sorted(compared(digests).values()) == sorted(old.values())

    old, new = compared(then.columns), compared(now.columns)
    if then.records is None:
        for rows in likely_orders(pool, id_name, then.rows):
            if is_same(first_digests(pool, rows, then.columns)):
                return PoolChange(rows.copy())
        new = compared(first_digests(pool, np.arange(len(pool)), then.columns))
    elif is_same(new) and then.rows == now.rows:
        return PoolChange(_among_twins(then, now))
    if then.records and (then.free, then.id) != (now.free, now.id):
        now = Fingerprint.of(pool, *(name and pool.find(name) for name in (then.free, then.id)))

    kept = set(map(pool.find, old))
    changes = {
        "gone": [name for name in old if not pool.find(name)],
        "new": [name for name in new if name not in kept],
    }
    change = PoolChange(np.full(then.rows, LOST))
    change.problems = [
        f"columns are {how}: {listed(names)}" for how, names in changes.items() if names
    ]
    if not change.problems:
        differing = listed(name for name in old if new[pool.column(name)] != old[name])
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


def _among_twins(then: Fingerprint, now: Fingerprint) -> np.ndarray:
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
    free = np.setdiff1d(np.arange(now.rows), new_rows)
    places = _matched({"records": old["records"][left]}, {"records": new["records"][free]})
    new_rows[left] = np.append(free, LOST)[places]
    return new_rows


def _matched(
    old: dict[str, np.ndarray], new: dict[str, np.ndarray], *, unique: bool = False
) -> np.ndarray:
    frames = [pd.DataFrame(hashes) for hashes in (old, new)]
    for frame, repeated in zip(frames, (-1, -2), strict=True):
        frame["copy"] = frame.groupby(list(old)).cumcount()
        if unique:
            frame.loc[frame.duplicated(list(old), keep=False), "copy"] = repeated
    found = frames[0].merge(frames[1].reset_index(), how="left", on=[*old, "copy"])["index"]
    return found.fillna(LOST).to_numpy(dtype=int, copy=True)


def _resized(n_rows: int, pool: Table) -> list[str]:
    return [f"it has {counted(len(pool), 'row')}, and had {n_rows:,}"] * (len(pool) != n_rows)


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
    return problems + [f"values differ in: {columns}"] * is_in_place


def is_unmoved(new_rows: np.ndarray) -> bool:
    return bool(((new_rows == np.arange(len(new_rows))) | (new_rows == LOST)).all())

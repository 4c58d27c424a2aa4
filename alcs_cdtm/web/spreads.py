"""A cell against the rest of its column."""

from typing import Any

import numpy as np

from alcs_cdtm.io.column import Column

_BARS = 24
_SAMPLE_ROWS = 20_000
_TAIL = 0.005  # so that one wild value does not squeeze the others into a single bar


class Spread:
    """A number column's histogram. Values beyond its ends count in the outer bars."""

    def __init__(self, column: Column, values: np.ndarray) -> None:
        self._values = values
        rows = np.flatnonzero(~np.isnan(values))
        if len(rows) > _SAMPLE_ROWS:
            rows = np.random.default_rng(0).choice(rows, _SAMPLE_ROWS, replace=False)
        rows = rows[np.argsort(values[rows], kind="stable")]
        self._sorted = values[rows]
        self.is_flag = len(np.unique(self._sorted)) <= 2
        cut = int(_TAIL * len(rows))
        if self._sorted[cut] == self._sorted[-1 - cut]:
            cut = 0
        low, high = int(rows[cut]), int(rows[-1 - cut])
        self._low, self._span = values[low], values[high] - values[low]
        self._ends = [column[low], column[high]]
        is_whole = bool((self._sorted == np.round(self._sorted)).all())
        # Whole numbers get as many to each bar, or the bars would form a comb.
        self._width = np.ceil((self._span + 1) / _BARS) if is_whole else self._span / _BARS or 1
        n_bars = int(self._span // self._width) + 1 if is_whole else _BARS
        self._n_bars = min(n_bars, _BARS)
        counts = np.bincount(self._bar(self._sorted), minlength=self._n_bars)
        self._bars = np.sqrt(counts / counts.max()).round(2).tolist()  # keeps a thin tail in sight

    def of_row(self, row: int) -> dict[str, Any] | None:
        """Return the bars, the row's own, and the shares of the column below and above it."""
        if np.isnan(value := self._values[row]):
            return None
        below, up_to = (np.searchsorted(self._sorted, value, side) for side in ("left", "right"))
        return {
            "bars": self._bars,
            "bar": int(self._bar(value)),
            "ends": self._ends,
            "below": round(below / len(self._sorted), 4),
            "above": round(1 - up_to / len(self._sorted), 4),
        }

    def _bar(self, values: np.ndarray) -> np.ndarray:
        return np.clip((values - self._low) // self._width, 0, self._n_bars - 1).astype(int)


def share_of_value(column: Column, row: int) -> float:
    _, of_rows, counts = column.spellings
    return float(counts[of_rows[row]] / len(of_rows))

"""How much of a pool is read to find its rarest class, as in a systematic review."""

import time
from math import ceil
from typing import Any, ClassVar

import numpy as np
from pydantic import Field, NonNegativeInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.labeling.screening.recall_rule import stopping_point
from alcs_cdtm.runner.protocols.cold_start import ColdStart, PoolSplit
from alcs_cdtm.runner.result_cells import Cell, CellResult, Measurement, Workspace
from alcs_cdtm.runner.specs import Repeats
from alcs_cdtm.selection.base import with_sought_class


class ScreeningProtocol(ColdStart):
    """Starts every method from the same random rows, and reads until the rarest class is found.

    Attributes
    ----------
    recall
        The share of the relevant rows that is to be found.
    start_relevant
        How many relevant rows every method begins with.
    start_irrelevant
        How many other rows every method begins with.
    """

    metrics: ClassVar[tuple[str, ...]] = (
        "read_for_recall",
        "mean_position",
        "read_at_stop",
        "recall_at_stop",
        "stop_holds",
        "seconds",
    )

    repeats: Repeats = 3
    recall: float = Field(default=0.95, gt=0, le=1)
    start_relevant: NonNegativeInt = 1
    start_irrelevant: NonNegativeInt = 1

    @property
    def draws_rows(self) -> bool:
        return super().draws_rows or self.start_relevant + self.start_irrelevant > 0

    def check_method(self, method: Any, learner: Any) -> None:
        super().check_method(method, learner)
        if not hasattr(method, "queries"):
            raise InputError("screening needs a selector that asks for one row after another")

    def try_method(self, method: Any, X: np.ndarray, y: np.ndarray, learner: Any) -> None:
        if not hasattr(method, "with_texts"):  # the toy data has none
            super().try_method(method, X, y, learner)

    def remark(self, metric: str, cell: Cell, n_classes: int) -> str | None:
        if metric in ("mean_position", "seconds"):
            return None
        return f"The target is a recall of {100 * self.recall:g}%."

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        pool = self.pool(cell, workspace)
        classes, counts = np.unique(pool.y, return_counts=True)
        relevant = int(classes[counts.argmin()])
        is_relevant = pool.y == relevant
        start_rows = self._start_rows(is_relevant, cell.repeat)
        selector = with_sought_class(cell.method.build(cell.seed), relevant)
        began = time.perf_counter()
        if hasattr(selector, "with_texts") and (texts := _texts(workspace, pool)):
            selector = selector.with_texts(texts)
        read = _read_in_order(selector, pool, start_rows, is_relevant)
        seconds = time.perf_counter() - began

        places = 1 + np.flatnonzero(read)
        n_needed = ceil(round(self.recall * len(places), 9))
        n_at_stop = stopping_point(read, len(start_rows), self.recall)
        n_found = read[:n_at_stop].sum()
        shares = {
            "read_for_recall": places[n_needed - 1] / len(read),
            "mean_position": places.mean() / len(read),
            "read_at_stop": n_at_stop / len(read),
            "recall_at_stop": n_found / len(places),
            "stop_holds": float(n_found >= n_needed),
        }
        fold = cell.fold or 0
        scores = [(name, fold, 100 * share) for name, share in shares.items()]
        return Measurement(CellResult([*scores, ("seconds", fold, seconds)]))

    def _start_rows(self, is_relevant: np.ndarray, repeat: int) -> list[int]:
        rng = self.trial_generator(repeat)
        rows: list[int] = []
        for wanted, n_rows in ((True, self.start_relevant), (False, self.start_irrelevant)):
            candidates = np.flatnonzero(is_relevant == wanted)
            if n_rows > len(candidates):
                raise InputError(
                    f"the start needs {n_rows} rows of a class that has {len(candidates)}"
                )
            rows += rng.choice(candidates, n_rows, replace=False).tolist()
        return rows


def _texts(workspace: Workspace, pool: PoolSplit) -> list[str]:
    """Return each row's free texts as one; none if the dataset has no free text."""
    features = workspace.schema.features if workspace.schema else ()
    columns = [
        feature.contents.texts(workspace.X[pool.rows, place])
        for place, feature in enumerate(features)
        if feature.kind == TEXT
    ]
    return [" ".join(cells) for cells in zip(*columns, strict=True)]


def _read_in_order(
    selector: Any, pool: PoolSplit, start_rows: list[int], is_relevant: np.ndarray
) -> np.ndarray:
    """Return whether each row is relevant, in the order of reading."""
    loop = pool.labeling(selector, len(pool.y), start_rows)
    n_left = is_relevant.sum() - is_relevant[start_rows].sum()
    while n_left:  # after the last relevant row, the order makes no difference
        if (row := loop.ask()) is None:
            raise InputError("the selector stopped asking before every relevant row was found")
        loop.tell(pool.y.item(row))
        n_left -= is_relevant[row]
    return np.pad(is_relevant[list(loop.answers)], (0, len(pool.y) - len(loop.answers)))

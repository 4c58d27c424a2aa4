"""How soon a selector finds the classes: MNIC and DCC (ALCS paper, Equations 10 and 11)."""

import time
from typing import Any, ClassVar

import numpy as np
from pydantic import PositiveInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.metrics import classes_found, mnic
from alcs_cdtm.runner.protocols.cold_start import (
    LABELS_PER_CLASS,
    ColdStart,
    PoolSplit,
    needs_each_budget,
)
from alcs_cdtm.runner.result_cells import Cell, CellResult, Measurement, Workspace
from alcs_cdtm.runner.specs import Repeats


class Coverage(ColdStart):
    """Counts the labels that a selector needs to find every class.

    The pool is the whole dataset, or each fold's training rows if `folds` is given. A method
    runs only once unless it takes a `random_state`.

    Attributes
    ----------
    max_queries
        The most labels that a method gets. If it has not found every class by then, it ranks last.
    classes_to_cover
        How many classes must be found, by the name of the dataset. By default all must be.
    """

    metrics: ClassVar[tuple[str, ...]] = ("mnic", "dcc", "seconds")

    repeats: Repeats = 10
    max_queries: PositiveInt = 2000
    classes_to_cover: dict[str, PositiveInt] | None = None

    def dataset_options(self, name: str, n_classes: int, to_cover: int | None) -> dict[str, Any]:
        target = (self.classes_to_cover or {}).get(name, to_cover or n_classes)
        if target > n_classes:
            raise InputError(f"classes_to_cover: {name} has only {n_classes} classes.")
        return {"target": target}

    def remark(self, metric: str, cell: Cell, n_classes: int) -> str | None:
        if metric != "mnic" or (target := cell.options["target"]) == n_classes:
            return None
        return f"On {cell.dataset}, finding any {target} of its {n_classes} classes is enough."

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        pool, target = self.pool(cell, workspace), cell.options["target"]
        budgets = np.arange(pool.n_classes, LABELS_PER_CLASS * pool.n_classes + 1)
        selector = cell.method.build(cell.seed)
        start = time.perf_counter()
        if needs_each_budget(selector):
            found, needed, queries = self._batches(cell, pool, target, budgets)
        else:
            labels = pool.y[self._order(selector, pool, target, budgets[-1])]
            found = np.append(0, classes_found(labels))[np.minimum(budgets, len(labels))]
            needed, queries = mnic(labels, target), len(labels)
        seconds = time.perf_counter() - start
        dcc, fold = 100 * found / pool.n_classes, cell.fold or 0
        result = CellResult(
            scores=[("mnic", fold, needed), ("dcc", fold, dcc.mean()), ("seconds", fold, seconds)],
            curves={"dcc": list(zip(budgets.tolist(), dcc.tolist(), strict=True))},
            queries=queries if np.isinf(needed) else None,
        )
        return Measurement(result)

    def _order(self, selector: Any, pool: PoolSplit, target: int, at_least: int) -> list[int]:
        """Query until DCC has its rows and MNIC is settled."""
        most = min(max(self.max_queries, at_least), len(pool.y))
        if not hasattr(selector, "queries"):
            # A batch is paid for whole, so double it only while classes are missing.
            budget = at_least
            rows = pool.pick(selector, budget)
            while len(set(pool.y[rows])) < target and budget < most:
                budget = min(2 * budget, most)
                rows = pool.pick(selector, budget)
            return rows
        labeling = pool.labeling(selector, most)
        seen: set[int] = set()
        while len(labeling.answers) < at_least or len(seen) < target:
            if (row := labeling.ask()) is None:
                break
            labeling.tell(pool.y.item(row))
            seen.add(pool.y.item(row))
        return list(labeling.answers)

    def _batches(
        self, cell: Cell, pool: PoolSplit, target: int, budgets: np.ndarray
    ) -> tuple[np.ndarray, float, int]:
        """Select once per budget. MNIC is the smallest batch, up to 5L, that holds the classes."""
        sizes = np.arange(target, budgets[-1] + 1)
        batches = [pool.pick(cell.method.build(cell.seed), int(size)) for size in sizes]
        found = np.array([len(set(pool.y[batch])) for batch in batches])
        needed = float(sizes[found >= target][0]) if found.max() >= target else np.inf
        return found[-len(budgets) :], needed, len(batches[-1])

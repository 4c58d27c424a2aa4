"""Active learning with a score after every batch: the field's usual learning curve."""

import time
from collections.abc import Hashable
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import BeforeValidator, PositiveInt
from sklearn import config_context

from alcs_cdtm.errors import InputError
from alcs_cdtm.runner.picking import Picking
from alcs_cdtm.runner.predictions import Predictions
from alcs_cdtm.runner.protocols.active_learning import SHORT_OF_BUDGET, ActiveLearning
from alcs_cdtm.runner.protocols.cold_start import PoolSplit, needs_each_budget
from alcs_cdtm.runner.result_cells import Cell, CellResult, Measurement, Workspace
from alcs_cdtm.runner.scorers import Scorer
from alcs_cdtm.runner.specs import Section


class BudgetRange(Section):
    every: PositiveInt | None = None  # by default, after each batch
    to: PositiveInt | None = None  # by default, until the pool is used up


def _spelt_out(budgets: Any) -> Any:
    if not isinstance(budgets, str):
        return budgets
    if budgets.casefold() != "all":
        raise ValueError("Give a list, such as [50, 100]; or 'all'; or {every: 5, to: 1000}.")
    return {}


class ActiveCurve(ActiveLearning):
    """A whole curve is one cell.

    Keeping every step's predictions would take gigabytes, so the cell computes its metrics itself.
    A new metric fits the learner again, but on the stored picks.
    """

    metrics: ClassVar[tuple[str, ...]] = ("seconds",)
    keeps_predictions: ClassVar[bool] = False
    scores_predictions: ClassVar[bool] = True

    budgets: Annotated[BudgetRange, BeforeValidator(_spelt_out)]  # type: ignore[assignment]

    def stages(self) -> list[dict[str, Any]]:
        return [{}]

    def dataset_options(self, name: str, n_classes: int, to_cover: int | None) -> dict[str, Any]:
        return {"budgets": self.budgets.model_dump()}

    def larger_task_of(self, cell: Cell) -> Hashable:
        return cell.repeat, cell.fold

    def remark(self, metric: str, cell: Cell, n_classes: int) -> str | None:
        if metric == "seconds":
            return None
        end = f"{self.budgets.to:,} labels" if self.budgets.to else "the whole pool"
        return f"These are the scores at the end of the curve, with {end}."

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        pool, fold = self._shared_pool(cell, workspace), cell.fold or 0
        began, class_sizes = time.perf_counter(), np.bincount(workspace.y)
        selector, trainer = cell.method.build(cell.seed), self._trainer(cell, pool)
        start = self._start_rows(cell, workspace, pool, selector)
        last = min(self.budgets.to or len(pool.y), len(pool.y))
        picking = Picking(selector, trainer, start, last)
        stored = None if needs_each_budget(selector) else workspace.picks.get(cell.picks_key)
        needs_scores = any(_needs_scores(scorer, class_sizes) for scorer in cell.scorers)
        curves: dict[str, list[tuple[int, float]]] = {scorer.name: [] for scorer in cell.scorers}
        for step, budget in enumerate(self._scored_budgets(picking.batch_ends, last)):
            if needs_each_budget(selector):
                picking = Picking(cell.method.build(cell.seed), trainer, start, budget)
            # scikit-learn's checks are most of a step on small data, and once is enough.
            with config_context(assume_finite=step > 1, skip_parameter_validation=step > 1):
                rows = stored["rows"][:budget] if stored else picking.first(budget)
                predictions = _predictions(trainer.fit(rows), pool, fold, needs_scores)
            for scorer in cell.scorers:
                if not np.isnan(value := scorer(predictions, class_sizes)):
                    curves[scorer.name].append((budget, value))
        workspace.picks[cell.picks_key] = stored or picking.finished()

        seconds = time.perf_counter() - began + (stored["seconds"][-1] if stored else 0)
        scores = [(name, fold, curve[-1][1]) for name, curve in curves.items() if curve]
        notes = self._notes_on_start(selector)
        notes += [
            f"a test set has no {name}, as it lacks a class" for name in curves if not curves[name]
        ]
        if len(rows) < last:
            notes.append(SHORT_OF_BUDGET)
        return Measurement(CellResult([*scores, ("seconds", fold, seconds)], curves, notes))

    def _n_picks(self, selector: Any, options: dict[str, Any]) -> Any:
        return [self.budgets.to]

    def _scored_budgets(self, batch_ends: range, last: int) -> list[int]:
        """All methods' curves begin and end at the same budgets, so that their areas compare."""
        every = self.budgets.every
        first = min(self.start_labels or every or self.batch_size or 1, last)
        between = range(every, last, every) if every else batch_ends
        return sorted({first, last, *(budget for budget in between if budget > first)})


def _needs_scores(scorer: Scorer, class_sizes: np.ndarray) -> bool:
    """Tell whether a metric reads more than the predicted classes, which costs another pass."""
    classes = np.arange(len(class_sizes))
    try:
        scorer(Predictions(0, classes, classes), class_sizes)
    except InputError:
        return True
    return False


def _predictions(model: Any, pool: PoolSplit, fold: int, needs_scores: bool) -> Predictions:
    predicted = model.predict(pool.X_test)
    if needs_scores:
        return Predictions.of(model, pool.X_test, predicted, pool.y_test, pool.n_classes, fold)
    return Predictions(fold, pool.y_test, np.ravel(predicted).astype(int))

"""What `label` and then `predict` achieve at stated numbers of labels, on separate test rows."""

import time
from collections.abc import Hashable
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field, PositiveInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import MAX_BUDGETS
from alcs_cdtm.runner.protocols.base import Folds, Learners, Scale
from alcs_cdtm.runner.protocols.cold_start import (
    ColdStart,
    PoolSplit,
    fit_learner,
    measurement_of,
    needs_each_budget,
)
from alcs_cdtm.runner.result_cells import Cell, Measurement, Workspace, digest
from alcs_cdtm.runner.specs import TunableSpec

Budgets = Annotated[
    list[PositiveInt],
    Field(min_length=1, max_length=MAX_BUDGETS),
    AfterValidator(lambda budgets: sorted(set(budgets))),
]


class ActiveLearning(ColdStart):
    """Each budget is a cell. One selection serves every budget and every learner."""

    metrics: ClassVar[tuple[str, ...]] = ("balanced_accuracy", "f1_macro", "seconds")
    keeps_predictions: ClassVar[bool] = True

    budgets: Budgets = Field(default=[25, 50, 100, 200, 400])
    scale: Scale = "standard"
    folds: Folds = 5
    learners: Learners = Field(default=[TunableSpec(name="BalancedBlend")])

    def stages(self) -> list[dict[str, Any]]:
        return [{"budget": budget} for budget in self.budgets]

    def method_seed(self, dataset: str, method: str, repeat: int, fold: int | None) -> int:
        """The commands have one seed too. Methods with the same selector get the same rows."""
        return self.learner_seed(repeat, fold or 0)

    def task_of(self, cell: Cell) -> Hashable:
        return digest(cell.method.identity), cell.repeat, cell.fold

    def picks_identity(self, method: Any, options: dict[str, Any]) -> Any:
        return super().picks_identity(method, options), self.name, self._n_picks(method, options)

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        if not workspace.fits:
            workspace.fits["pool"] = self.pool(cell, workspace)
        pool, fold, budget = workspace.fits["pool"], cell.fold or 0, cell.options["budget"]
        if cell.picks_key not in workspace.picks:
            workspace.picks[cell.picks_key] = self._pick(cell, pool)
        picks = workspace.picks[cell.picks_key]
        rows = picks["rows"][:budget]
        learner = cell.learner.build(self.learner_seed(cell.repeat, fold))
        start = time.perf_counter()
        model = fit_learner(learner, pool, sorted(rows))
        predicted = model.predict(pool.X_test)
        seconds = picks["seconds"][len(rows) - 1] + time.perf_counter() - start
        measured = measurement_of(cell, model, pool, predicted, seconds)
        if len(rows) < budget:
            measured.result.notes.append("fewer rows than the budget were picked")
        return measured

    def _n_picks(self, selector: Any, options: dict[str, Any]) -> int:
        return options["budget"] if needs_each_budget(selector) else self.budgets[-1]

    def _pick(self, cell: Cell, pool: PoolSplit) -> dict[str, list[Any]]:
        """Return the rows in order, and the seconds that had passed when each was asked for."""
        selector = cell.method.build(cell.seed)
        start = time.perf_counter()
        seconds = []

        def oracle(row: int) -> int:
            seconds.append(time.perf_counter() - start)
            return pool.y.item(row)

        budget = self._n_picks(selector, cell.options)
        rows = list(pool.labeling(selector, budget).run(oracle))
        if not rows:
            raise InputError("the selector asked for no row")
        return {"rows": rows, "seconds": seconds}

"""How well a learner does on the 5L rows that a selector picks (ALCS paper, Table 3)."""

from typing import Any, ClassVar

from pydantic import Field

from alcs_cdtm.experiments.protocols.base import Folds, Learners
from alcs_cdtm.experiments.protocols.cold_start import (
    LABELS_PER_CLASS,
    ColdStart,
    fit_learner,
    needs_each_budget,
)
from alcs_cdtm.experiments.result_cells import Cell, Result, Workspace
from alcs_cdtm.experiments.specs import EstimatorSpec
from alcs_cdtm.metrics import accuracy, f1_macro


class Classification(ColdStart):
    metrics: ClassVar[tuple[str, ...]] = ("accuracy", "f1_macro", "seconds")
    picks_per_class: ClassVar[int] = LABELS_PER_CLASS

    folds: Folds = 10
    learners: Learners = Field(default=[EstimatorSpec(name="Logistic")])

    def picks_identity(self, method: Any) -> Any:
        per_class = self.picks_per_class if needs_each_budget(method) else LABELS_PER_CLASS
        return super().picks_identity(method), per_class

    def measure(self, cell: Cell, workspace: Workspace) -> Result:
        pool, fold = self.pool(cell, workspace), cell.fold or 0
        rows, seconds = self.shared_picks(cell, workspace, pool, self.picks_per_class)
        learner = cell.learner.build(self.learner_seed(cell.repeat, fold))
        predicted = fit_learner(learner, pool.X[rows], pool.y[rows]).predict(pool.X_test)
        short = len(rows) < self.picks_per_class * pool.n_classes
        return Result(
            scores=[
                ("accuracy", fold, 100 * accuracy(pool.y_test, predicted)),
                ("f1_macro", fold, 100 * f1_macro(pool.y_test, predicted)),
                ("seconds", fold, seconds),
            ],
            notes=["fewer than 5L rows were picked"] if short else [],
        )

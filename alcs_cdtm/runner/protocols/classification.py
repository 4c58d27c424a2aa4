"""How well a learner does on the 5L rows that a selector picks (ALCS paper, Table 3)."""

from typing import Any, ClassVar

from pydantic import Field

from alcs_cdtm.runner.protocols.base import Folds, Learners
from alcs_cdtm.runner.protocols.cold_start import (
    LABELS_PER_CLASS,
    ColdStart,
    fit_learner,
    measurement_of,
    needs_each_budget,
)
from alcs_cdtm.runner.result_cells import Cell, Measurement, Workspace
from alcs_cdtm.runner.specs import TunableSpec


class Classification(ColdStart):
    """Trains on a selector's first picks, five for each class, and scores the test fold.

    Attributes
    ----------
    learners
        The classifiers that are trained, each with a table of its own. `learner` names a single
        one.
    """

    metrics: ClassVar[tuple[str, ...]] = ("accuracy", "f1_macro", "seconds")
    keeps_predictions: ClassVar[bool] = True
    picks_per_class: ClassVar[int] = LABELS_PER_CLASS

    folds: Folds = 10
    learners: Learners = Field(default=[TunableSpec(name="Logistic")])

    def picks_identity(self, method: Any, options: dict[str, Any]) -> Any:
        per_class = self.picks_per_class if needs_each_budget(method) else LABELS_PER_CLASS
        return super().picks_identity(method, options), per_class

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        pool, fold = self.pool(cell, workspace), cell.fold or 0
        rows, seconds = self.shared_picks(cell, workspace, pool, self.picks_per_class)
        learner = cell.learner.build(self.learner_seed(cell.repeat, fold))
        model = fit_learner(learner, pool, rows)
        measured = measurement_of(cell, model, pool, model.predict(pool.X_test), seconds)
        if len(rows) < self.picks_per_class * pool.n_classes:
            measured.result.notes.append("fewer than 5L rows were picked")
        return measured

"""G-mean after moving a classifier's threshold (CDTM paper, Tables 2 to 7)."""

from collections.abc import Hashable
from typing import Any, ClassVar

import numpy as np
from pydantic import Field, PositiveInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.protocols.base import Folds, Learners, Protocol, Scale
from alcs_cdtm.experiments.result_cells import Cell, Result, Workspace
from alcs_cdtm.experiments.specs import EstimatorSpec
from alcs_cdtm.metrics import g_mean
from alcs_cdtm.registry import RULES, Entry
from alcs_cdtm.thresholds.refit_methods import with_method
from alcs_cdtm.thresholds.shared_fit import SharedFit


class Thresholding(Protocol):
    """Fits and scores the base learner once per fold, and hands the scores to every rule."""

    metrics: ClassVar[tuple[str, ...]] = ("g_mean", "total_seconds", "seconds", "base_seconds")
    builtin_methods: ClassVar[dict[str, Entry]] = RULES

    scale: Scale = "minmax"
    folds: Folds = 5
    repeats: PositiveInt = 10
    learners: Learners = Field(default=[EstimatorSpec(name="SVM"), EstimatorSpec(name="ELM")])

    def check_method(self, method: Any, learner: Any) -> None:
        if not (hasattr(learner, "predict_proba") or hasattr(learner, "decision_function")):
            raise InputError("thresholds need a learner with decision_function or predict_proba")
        with_method(learner, method)

    def try_method(self, method: Any, X: np.ndarray, y: np.ndarray, learner: Any) -> None:
        with_method(learner, method).fit(X, y)

    def cell_positions(self, repeats: int, is_random: bool) -> list[tuple[int, int | None]]:
        return [(repeat, None) for repeat in range(repeats)]

    def task_of(self, cell: Cell) -> Hashable:
        return cell.learner.name, cell.repeat

    def measure(self, cell: Cell, workspace: Workspace) -> Result:
        if not workspace.fits:
            workspace.fits = self._fit_folds(cell, workspace)
        result = Result(scores=[])
        for fold in range(self.folds):
            if fold not in workspace.fits:
                result.notes.append("a fold lacks a class, so it was not scored")
                continue
            shared, truth = workspace.fits[fold]
            outcome = shared.predict(cell.method.build(cell.seed))
            result.scores += [
                ("g_mean", fold, g_mean(truth, outcome.labels, workspace.n_classes)),
                ("seconds", fold, outcome.seconds),
                ("base_seconds", fold, shared.base_seconds),
                ("total_seconds", fold, shared.base_seconds + outcome.seconds),
            ]
            result.notes += [outcome.note] if outcome.note else []
        return result

    def _fit_folds(self, cell: Cell, workspace: Workspace) -> dict[int, tuple[Any, np.ndarray]]:
        X, y, fits = workspace.X, workspace.y, {}
        for fold, (train, test) in enumerate(self.split(y, cell.repeat)):
            if min(len(np.unique(y[train])), len(np.unique(y[test]))) == workspace.n_classes:
                X_train, X_test = self.scaled(X[train], X[test])
                learner = cell.learner.build(self.learner_seed(cell.repeat, fold))
                fits[fold] = SharedFit(learner, X_train, y[train], X_test), y[test]
        return fits

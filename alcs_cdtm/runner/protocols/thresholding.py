"""Cross-validation of threshold methods on a learner, and of whole classifiers beside them."""

from collections.abc import Hashable
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from alcs_cdtm.errors import InputError
from alcs_cdtm.registry import RULES, Entry
from alcs_cdtm.runner.held_out import HeldOut, can_rank
from alcs_cdtm.runner.protocols.base import Folds, Learners, Protocol, Scale
from alcs_cdtm.runner.result_cells import Cell, CellResult, Measurement, Workspace, digest
from alcs_cdtm.runner.specs import Repeats, TunableSpec
from alcs_cdtm.runner.tuning import Tuned
from alcs_cdtm.thresholds.refit_methods import with_method


class Thresholding(Protocol):
    """Fits the learner once in each fold, and hands its scores to every threshold rule.

    A method that is a whole classifier or a resampler is trained on the fold by itself.

    Attributes
    ----------
    learners
        The classifiers that are trained, each with a table of its own. `learner` names a single
        one.
    """

    metrics: ClassVar[tuple[str, ...]] = ("g_mean", "total_seconds", "seconds", "base_seconds")
    keeps_predictions: ClassVar[bool] = True
    builtin_methods: ClassVar[dict[str, Entry]] = RULES

    scale: Scale = "minmax"
    folds: Folds = 5
    repeats: Repeats = 10
    learners: Learners = Field(default=[TunableSpec(name="SVM"), TunableSpec(name="ELM")])

    def check_method(self, method: Any, learner: Any) -> None:
        if not can_rank(learner):
            raise InputError("thresholds need a learner with decision_function or predict_proba")
        with_method(learner, method)

    def try_method(self, method: Any, X: np.ndarray, y: np.ndarray, learner: Any) -> None:
        with_method(learner, method).fit(X, y)

    def cell_positions(self, repeats: int, is_random: bool) -> list[tuple[int, int | None]]:
        return [(repeat, None) for repeat in range(repeats)]

    def task_of(self, cell: Cell) -> Hashable:
        return digest((cell.learner or cell.method).identity), cell.repeat

    def larger_task_of(self, cell: Cell) -> Hashable:
        return cell.repeat

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        if not workspace.fits:
            workspace.fits["folds"] = self._folds(workspace, cell)
        learner_key = digest(cell.learner.identity if cell.learner else None)
        result, predictions = CellResult(scores=[]), []
        for fold in workspace.fits["folds"]:
            if fold is None:
                result.notes.append("a fold lacks a class, so it was not scored")
                continue
            seed = self.learner_seed(cell.repeat, fold.number)
            if cell.learner is None or cell.method.cls is Tuned:  # which holds its own learner
                on_fold = fold.try_method(cell.method.build(seed))
            else:
                learner = cell.learner.build(seed)
                on_fold = fold.try_method(cell.method.build(cell.seed), learner, learner_key)
            predictions.append(on_fold.predictions)
            result.scores += [
                ("seconds", fold.number, on_fold.seconds),
                ("base_seconds", fold.number, on_fold.base_seconds),
                ("total_seconds", fold.number, on_fold.base_seconds + on_fold.seconds),
            ]
            result.details += [(fold.number, *detail) for detail in on_fold.details.items()]
            if on_fold.note:
                result.notes.append(on_fold.note)
        return Measurement(result, predictions)

    def _folds(self, workspace: Workspace, cell: Cell) -> list[HeldOut | None]:
        """Return None for a fold that lacks a class, unless its rows are needed for pooling."""
        y, groups, n_classes = workspace.y, workspace.groups, workspace.n_classes
        folds: list[HeldOut | None] = []
        for number, (train, test) in enumerate(self.fold_rows(workspace, cell.repeat)):
            is_whole = all(
                np.bincount(y[rows], minlength=n_classes).all() for rows in (train, test)
            )
            if not (is_whole or cell.options.get("every_fold")):
                folds.append(None)
                continue
            X_train, X_test, width, _ = self.prepared(workspace, train, test)
            extras = {"groups": None if groups is None else groups[train]}
            y_train = self.training_labels(workspace, train, cell.repeat, number)
            folds.append(
                HeldOut(number, X_train, y_train, X_test, y[test], n_classes, extras, width)
            )
        return folds

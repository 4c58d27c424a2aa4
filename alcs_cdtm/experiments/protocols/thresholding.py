"""Cross-validation of threshold methods on a learner, and of whole classifiers beside them."""

import time
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.protocols.base import Folds, Learners, Protocol, Scale
from alcs_cdtm.experiments.protocols.scoring import TEST_METRICS, TestRows, can_rank
from alcs_cdtm.experiments.result_cells import Cell, Result, Workspace, digest
from alcs_cdtm.experiments.specs import EstimatorSpec, Repeats
from alcs_cdtm.registry import RULES, Entry
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.refit_methods import with_method
from alcs_cdtm.thresholds.shared_fit import SharedFit


@dataclass
class _Fold:
    number: int
    X: np.ndarray
    y: np.ndarray
    test: TestRows
    learner_seed: int
    shared: SharedFit | None = None  # made for the first rule that needs it


class Thresholding(Protocol):
    """Fits and scores the base learner once per fold, and hands the scores to every rule."""

    metrics: ClassVar[tuple[str, ...]] = ("g_mean", "total_seconds", "seconds", "base_seconds")
    optional_metrics: ClassVar[tuple[str, ...]] = TEST_METRICS
    builtin_methods: ClassVar[dict[str, Entry]] = RULES

    scale: Scale = "minmax"
    folds: Folds = 5
    repeats: Repeats = 10
    learners: Learners = Field(default=[EstimatorSpec(name="SVM"), EstimatorSpec(name="ELM")])

    def check_method(self, method: Any, learner: Any) -> None:
        if learner is None:
            return  # a whole classifier
        if not can_rank(learner):
            raise InputError("thresholds need a learner with decision_function or predict_proba")
        with_method(learner, method)

    def try_method(self, method: Any, X: np.ndarray, y: np.ndarray, learner: Any) -> None:
        if learner is not None:
            with_method(learner, method).fit(X, y)

    def cell_positions(self, repeats: int, is_random: bool) -> list[tuple[int, int | None]]:
        return [(repeat, None) for repeat in range(repeats)]

    def task_of(self, cell: Cell) -> Hashable:
        return digest((cell.learner or cell.method).identity), cell.repeat

    def measure(self, cell: Cell, workspace: Workspace) -> Result:
        if not workspace.fits:
            workspace.fits["folds"] = self._folds(workspace, cell.repeat)
        result = Result(scores=[])
        for fold in workspace.fits["folds"]:
            if fold is None:
                result.notes.append("a fold lacks a class, so it was not scored")
                continue
            is_rule = issubclass(cell.method.cls, Rule)
            part = _apply_rule(cell, fold) if is_rule else _fit_alone(cell, fold)
            result.scores += part.scores
            result.notes += part.notes
        return result

    def _folds(self, workspace: Workspace, repeat: int) -> list[_Fold | None]:
        y = workspace.y
        folds: list[_Fold | None] = []
        for number, (train, test) in enumerate(self.fold_rows(workspace, repeat)):
            if min(len(np.unique(y[train])), len(np.unique(y[test]))) < workspace.n_classes:
                folds.append(None)
                continue
            X_train, X_test = self.prepared(workspace, train, test)
            rows = TestRows(X_test, y[test], workspace.class_sizes)
            folds.append(_Fold(number, X_train, y[train], rows, self.learner_seed(repeat, number)))
        return folds


def _apply_rule(cell: Cell, fold: _Fold) -> Result:
    if fold.shared is None:
        fold.shared = SharedFit(cell.learner.build(fold.learner_seed), fold.X, fold.y, fold.test.X)
    outcome = fold.shared.predict(cell.method.build(cell.seed))
    result = fold.test.score(
        cell.metrics,
        fold.number,
        outcome.labels,
        model=lambda: _classifier(cell, fold).fit(fold.X, fold.y),
    )
    result.scores += _times(fold.number, outcome.seconds, fold.shared.base_seconds)
    result.notes += [outcome.note] if outcome.note else []
    return result


def _fit_alone(cell: Cell, fold: _Fold) -> Result:
    """Measure a method that trains in its own way, and so owes no time for the shared fit."""
    model = _classifier(cell, fold)
    start = time.perf_counter()
    model.fit(fold.X, fold.y)
    predicted = np.asarray(model.predict(fold.test.X))
    seconds = time.perf_counter() - start
    ranker = model.estimator_ if cell.learner else model
    result = fold.test.score(cell.metrics, fold.number, predicted, lambda: ranker)
    result.scores += _times(fold.number, seconds, base_seconds=0.0)
    return result


def _classifier(cell: Cell, fold: _Fold) -> Any:
    if cell.learner is None:
        return cell.method.build(fold.learner_seed)
    return with_method(cell.learner.build(fold.learner_seed), cell.method.build(cell.seed))


def _times(fold: int, seconds: float, base_seconds: float) -> list[tuple[str, int, float]]:
    return [
        ("seconds", fold, seconds),
        ("base_seconds", fold, base_seconds),
        ("total_seconds", fold, base_seconds + seconds),
    ]

"""What the cold-start protocols share: the pool, the picks and the learner."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.dummy import DummyClassifier

from alcs_cdtm.errors import InputError
from alcs_cdtm.learners.blend.named_blend import NamedBlend, with_class_names
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.name_vectors import NameVectors
from alcs_cdtm.registry import SELECTORS, Entry
from alcs_cdtm.runner.held_out import details_of, fit
from alcs_cdtm.runner.predictions import Predictions
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.result_cells import Cell, CellResult, Measurement, Workspace
from alcs_cdtm.selection.base import is_selector, with_declared_classes
from alcs_cdtm.selection.labeling import Labeling

# The cold-start experiments end at five labels per class.
LABELS_PER_CLASS = 5
_TRIED_PICKS = 6  # past the default length of a cold start on two classes


@dataclass(frozen=True)
class PoolSplit:
    """The rows that a selector may pick from, and the rows held out for testing."""

    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    n_classes: int  # of the whole dataset, even if this fold lacks some
    groups: np.ndarray | None = None
    embedding_width: int | None = None
    rows: np.ndarray | None = None  # the pool's row numbers in the dataset
    names: NameVectors | None = None

    def labeling(self, selector: Any, budget: int, start: Sequence[int] = ()) -> Labeling:
        """Return the loop that asks until it has `budget` labels, those of the `start` included."""
        selector = with_embedding_width(selector, self.embedding_width)
        selector = with_declared_classes(selector, self.names)
        known = {row: self.y.item(row) for row in start[:budget]}
        return Labeling(selector, self.X, self.n_classes, known=known, budget=budget - len(known))

    def pick(self, selector: Any, budget: int) -> list[int]:
        return list(self.labeling(selector, budget).run(self.y.item))


def needs_each_budget(selector: Any) -> bool:
    """Tell whether picks for a small budget may differ from the first picks for a large one."""
    return not (hasattr(selector, "queries") or getattr(selector, "nested", False))


def fit_learner(learner: Any, pool: PoolSplit, rows: list[int]) -> Any:
    """Fit the learner on these rows, or predict the one class that has been found so far.

    A learner that takes a `pool` is shown the rows that the labelled ones were chosen from.
    """
    X, y = pool.X[rows], pool.y[rows]
    learner = with_class_names(with_embedding_width(learner, pool.embedding_width), pool.names)
    if len(set(y)) < 2 and not isinstance(learner, NamedBlend):
        # With no label at all, any one class does as well as guessing.
        return DummyClassifier().fit(pool.X[:1], y[:1] if len(y) else [0])
    groups = None if pool.groups is None else pool.groups[rows]
    fit(learner, X, y, pool=pool.X if len(rows) < len(pool.X) else None, groups=groups)
    return learner


def measurement_of(
    cell: Cell, model: Any, pool: PoolSplit, predicted: np.ndarray, seconds: float
) -> Measurement:
    fold = cell.fold or 0
    details = [(fold, *detail) for detail in details_of(model).items()]
    return Measurement(
        CellResult([("seconds", fold, seconds)], details=details),
        [Predictions.of(model, pool.X_test, predicted, pool.y_test, pool.n_classes, fold)],
    )


class ColdStart(Protocol):
    builtin_methods: ClassVar[dict[str, Entry]] = SELECTORS

    def check_method(self, method: Any, learner: Any) -> None:
        if not is_selector(method):
            raise InputError(
                "a selector needs queries(X, n_classes) or select(X, n_classes, budget)"
            )
        if hasattr(method, "check_installed"):
            method.check_installed()

    def try_method(self, method: Any, X: np.ndarray, y: np.ndarray, learner: Any) -> None:
        Labeling(method, X, 2, budget=_TRIED_PICKS).run(y.item)

    def cell_positions(self, repeats: int, is_random: bool) -> list[tuple[int, int | None]]:
        if not (is_random or self.draws_rows):
            repeats = 1  # every repeat would be the same
        return [(repeat, fold) for repeat in range(repeats) for fold in range(self.folds or 1)]

    def task_of(self, cell: Cell) -> Hashable:
        return cell.method.name, cell.fold, cell.repeat // 10

    def picks_identity(self, method: Any, options: dict[str, Any]) -> Any:
        drawing = self.folds, self.test_size, options.get("splitter"), self.max_rows
        return self.scale, self.seed, drawing, self.imbalance, self.label_noise

    def pool(self, cell: Cell, workspace: Workspace) -> PoolSplit:
        trial, fold = self.trial_of(cell, workspace), cell.fold or 0
        train, test = self.fold_rows(workspace, trial)[fold]
        X, X_test, width, names = self.prepared(workspace, train, test)
        groups = None if workspace.groups is None else workspace.groups[train]
        y = self.training_labels(workspace, train, trial, fold)
        return PoolSplit(
            X, y, X_test, workspace.y[test], workspace.n_classes, groups, width, train, names
        )

    def trial_of(self, cell: Cell, workspace: Workspace) -> int:
        """Return the number that seeds the cell's split. A protocol may pass some numbers over."""
        return cell.repeat

    def shared_picks(
        self, cell: Cell, workspace: Workspace, pool: PoolSplit, per_class: int
    ) -> tuple[list[int], float]:
        """Return `per_class` × L picks and the seconds they took, selecting only if not held."""
        if cell.picks_key not in workspace.picks:
            selector = cell.method.build(cell.seed)
            # Going on to 5L lets one selection serve the classification and the learning curve.
            picked_per_class = per_class if needs_each_budget(selector) else LABELS_PER_CLASS
            start = time.perf_counter()
            rows = pool.pick(selector, picked_per_class * pool.n_classes)
            if not rows:
                raise InputError("the selector asked for no row")
            workspace.picks[cell.picks_key] = {"rows": rows, "seconds": time.perf_counter() - start}
        picks = workspace.picks[cell.picks_key]
        return picks["rows"][: per_class * pool.n_classes], picks["seconds"]

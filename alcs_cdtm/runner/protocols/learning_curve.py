"""How well a selector's 2L rows start entropy sampling (ALCS paper, Table 4)."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from sklearn import config_context

from alcs_cdtm.errors import InputError
from alcs_cdtm.metrics import accuracy, f1_macro
from alcs_cdtm.runner.held_out import can_rank
from alcs_cdtm.runner.protocols.classification import Classification
from alcs_cdtm.runner.protocols.cold_start import LABELS_PER_CLASS, PoolSplit, fit_learner
from alcs_cdtm.runner.result_cells import Cell, CellResult, Measurement, Workspace
from alcs_cdtm.selection.model_based.uncertainty import entropies

# Entropies this close are tied, so that duplicate rows go by position and not by rounding.
# Entropy is flat at its peak, so the tolerance of distances would tie rows that differ.
_TIED = 1e-12


class LearningCurve(Classification):
    """Takes two picks for each class from a selector, and then three more by entropy sampling.

    The area under the curve (ALC) is the plain sum of the scores, as fractions, after each label.
    """

    metrics: ClassVar[tuple[str, ...]] = ("alc_accuracy", "alc_f1_macro", "seconds")
    keeps_predictions: ClassVar[bool] = False
    picks_per_class: ClassVar[int] = 2

    def check_method(self, method: Any, learner: Any) -> None:
        super().check_method(method, learner)
        if not can_rank(learner):
            raise InputError("entropy needs a learner with predict_proba or decision_function")

    def measure(self, cell: Cell, workspace: Workspace) -> Measurement:
        pool, fold = self.pool(cell, workspace), cell.fold or 0
        rows, seconds = self.shared_picks(cell, workspace, pool, self.picks_per_class)
        seed = self.learner_seed(cell.repeat, fold)
        sizes = range(self.picks_per_class * pool.n_classes, LABELS_PER_CLASS * pool.n_classes + 1)
        points = entropy_sampling(lambda: cell.learner.build(seed), pool, rows, len(sizes))
        curves = dict(zip(("accuracy", "f1_macro"), points.T, strict=True))
        areas = [(f"alc_{metric}", fold, curve.sum()) for metric, curve in curves.items()]
        result = CellResult(
            scores=[*areas, ("seconds", fold, seconds)],
            curves={
                metric: list(zip(sizes, (100 * curve).tolist(), strict=True))
                for metric, curve in curves.items()
            },
            notes=["fewer than 2L rows were picked"] if len(rows) < sizes[0] else [],
        )
        return Measurement(result)


def entropy_sampling(
    make_learner: Callable[[], Any], pool: PoolSplit, rows: list[int], n_points: int
) -> np.ndarray:
    """Return accuracy and macro F1 on `rows`, and again after each most uncertain row is added."""
    rows = list(rows)
    points = []
    with config_context(assume_finite=True):
        for point in range(n_points):
            model = fit_learner(make_learner(), pool, rows)
            predicted = model.predict(pool.X_test)
            points.append((accuracy(pool.y_test, predicted), f1_macro(pool.y_test, predicted)))
            if point < n_points - 1 and len(rows) < len(pool.X):
                entropy = entropies(model, pool.X)
                entropy[rows] = -1
                rows.append(int(np.argmax(entropy >= entropy.max() * (1 - _TIED))))
    return np.array(points)

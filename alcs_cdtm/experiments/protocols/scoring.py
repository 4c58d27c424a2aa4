"""Scoring a fitted classifier on test rows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from alcs_cdtm import metrics
from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.result_cells import Result

# Any protocol that tests one classifier can give these.
TEST_METRICS = ("accuracy", "balanced_accuracy", "f1_macro", "g_mean", "average_precision")


@dataclass(frozen=True)
class TestRows:
    """The rows that a fold holds out."""

    X: np.ndarray
    y: np.ndarray
    class_sizes: np.ndarray  # in the whole dataset

    def score(
        self, names: Iterable[str], fold: int, predicted: np.ndarray, model: Callable[[], Any]
    ) -> Result:
        """Score the predictions. `model` is called only for a metric that ranks the rows."""
        by_name: dict[str, Callable[[], float]] = {
            "accuracy": lambda: 100 * metrics.accuracy(self.y, predicted),
            "balanced_accuracy": lambda: 100 * metrics.balanced_accuracy(self.y, predicted),
            "f1_macro": lambda: 100 * metrics.f1_macro(self.y, predicted),
            "g_mean": lambda: metrics.g_mean(self.y, predicted, len(self.class_sizes)),
            "average_precision": lambda: self._average_precision(model()),
        }
        result = Result(scores=[])
        for name in filter(by_name.__contains__, names):
            if np.isnan(value := by_name[name]()):
                result.notes.append(f"a fold lacks a class, so it has no {name}")
            else:
                result.scores.append((name, fold, value))
        return result

    def _average_precision(self, model: Any) -> float:
        """Return that of the rarer of two classes, or the mean over more."""
        scores = _class_scores(model, self.X, len(self.class_sizes))
        if len(self.class_sizes) == 2:
            classes = [int(self.class_sizes[1] <= self.class_sizes[0])]
        else:
            classes = np.unique(self.y).tolist()
        return float(
            np.mean([metrics.average_precision(self.y == k, scores[:, k]) for k in classes])
        )


def can_rank(model: Any) -> bool:
    return hasattr(model, "decision_function") or hasattr(model, "predict_proba")


def _class_scores(model: Any, X: np.ndarray, n_classes: int) -> np.ndarray:
    """Return a column for each class. One that the model never saw ranks all rows alike."""
    score = model.decision_function if hasattr(model, "decision_function") else model.predict_proba
    known = np.asarray(score(X))
    if known.ndim == 1:
        known = np.column_stack([-known, known])
    is_by_pairs = getattr(model, "decision_function_shape", None) == "ovo" and known.shape[1] > 2
    if is_by_pairs or known.shape[1] != len(model.classes_):
        raise InputError("average_precision needs one score for each class")
    scores = np.zeros((len(X), n_classes))
    scores[:, model.classes_] = known
    return scores

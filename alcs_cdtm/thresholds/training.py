"""A classifier's scores in the form that rules take, and the training run behind them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing  # documented as public, despite its name

from alcs_cdtm.errors import InputError


@dataclass(frozen=True)
class Scorer:
    """Scores rows with a fitted model.

    With two classes a row has one score, and a score above 0 predicts `classes[minority]`. With
    more it has one per class. Probabilities p become 2p - 1, so that they read as margins do.
    """

    model: Any
    classes: np.ndarray
    minority: int

    def __call__(self, X: Any) -> np.ndarray:
        if hasattr(self.model, "decision_function"):
            scores = np.asarray(self.model.decision_function(X), dtype=float)
        else:
            scores = 2 * np.asarray(self.model.predict_proba(X), dtype=float) - 1
        name = type(self.model).__name__
        if not np.isfinite(scores).all():
            raise InputError(f"{name} gave scores that are NaN or infinite. Scale the features.")
        if len(self.classes) == 2 and scores.shape[1:] == (2,):
            scores = (scores[:, 1] - scores[:, 0]) / 2
        if scores.shape[1:] != (() if len(self.classes) == 2 else (len(self.classes),)):
            raise InputError(
                f"{name} gave scores of shape {scores.shape} for {len(self.classes)} classes. "
                "Threshold moving needs one column per class."
            )
        return self.orient(scores)

    def orient(self, scores: np.ndarray) -> np.ndarray:
        """Turn scores for the second of two classes into scores for the minority, or back."""
        return -scores if scores.ndim == 1 and self.minority == 0 else scores

    def labels(self, decisions: np.ndarray) -> np.ndarray:
        """Return the classes that values in the form of `decision_function` stand for."""
        codes = (decisions > 0).astype(int) if decisions.ndim == 1 else decisions.argmax(axis=1)
        return self.classes[codes]


class Training:
    """A classifier fitted to X and y, with everything that a rule may ask about the fit."""

    def __init__(self, estimator: Any, X: Any, y: np.ndarray) -> None:
        self.estimator, self.X, self.y = estimator, X, y
        classes = np.unique(y)
        self.codes = classes.searchsorted(y)  # `return_inverse` would take longer than Sweep does
        counts = np.bincount(self.codes)
        if len(classes) < 2:
            raise InputError(
                f"Threshold moving needs two classes or more, and the rows have {len(classes)} "
                "class. Label at least one row of another class."
            )
        model = clone(estimator).fit(X, y)
        if not (hasattr(model, "decision_function") or hasattr(model, "predict_proba")):
            raise InputError(
                f"{type(model).__name__} has neither decision_function nor predict_proba, so it "
                "has no threshold to move. Use a classifier that has one of them."
            )
        if not np.array_equal(getattr(model, "classes_", classes), classes):
            raise InputError(
                f"The classifier knows the classes {np.asarray(model.classes_).tolist()}, but the "
                f"rows have {classes.tolist()}. Give rows of exactly the classifier's classes."
            )
        self.scorer = Scorer(model, classes, minority=int(counts[1] <= counts[0]))
        self.target = self.codes == self.scorer.minority if len(classes) == 2 else self.codes

    @cached_property
    def scores(self) -> np.ndarray:
        """The model's scores for its own training rows; read-only, because rules share them."""
        return read_only(self.scorer(self.X))

    def refit(self, rows: np.ndarray) -> Scorer:
        """Fit the classifier again on some rows, which must include every class."""
        model = clone(self.estimator).fit(take(self.X, rows), self.y[rows])
        return Scorer(model, self.scorer.classes, self.scorer.minority)


def take(X: Any, rows: np.ndarray) -> Any:
    """Return the numbered rows of an array, a DataFrame, a sparse matrix or a list."""
    return _safe_indexing(X, rows)


def read_only(values: np.ndarray) -> np.ndarray:
    view = values.view()
    view.flags.writeable = False
    return view

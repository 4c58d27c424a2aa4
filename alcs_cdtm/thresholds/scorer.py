"""A fitted classifier's scores, in the form that rules take."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import BaggingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from alcs_cdtm.errors import InputError

# The first and the second class of each pair, as scikit-learn orders one-versus-one scores.
_PAIRS_OF_THREE = np.array([0, 0, 1]), np.array([1, 2, 2])
_LEAST_AGREEMENT = 0.9  # votes can tie, and an ensemble's mean scores need not vote as it does
_ONE_PER_CLASS = (
    "Threshold moving needs one column per class. Give an SVM decision_function_shape='ovr'."
)


@dataclass(frozen=True)
class ScoreFunction:
    """Scores rows with a fitted model.

    With two classes a row has one score, and a score above 0 predicts `classes[minority]`. With
    more it has one per class. Probabilities p become 2p - 1, so that they read as margins do.
    """

    model: Any
    classes: np.ndarray
    minority: int

    @property
    def reads_probabilities(self) -> bool:
        return not hasattr(self.model, "decision_function")

    def __call__(self, X: Any) -> np.ndarray:
        if self.reads_probabilities:
            scores = 2 * np.asarray(self.model.predict_proba(X), dtype=float) - 1
        else:
            scores = np.asarray(self.model.decision_function(X), dtype=float)
        name = type(self.model).__name__
        if not np.isfinite(scores).all():
            raise InputError(f"{name} gave scores that are NaN or infinite. Scale the features.")
        if len(self.classes) == 2 and scores.shape[1:] == (2,):
            scores = (scores[:, 1] - scores[:, 0]) / 2
        if scores.shape[1:] != (() if len(self.classes) == 2 else (len(self.classes),)):
            raise InputError(
                f"{name} gave scores of shape {scores.shape} for {len(self.classes)} classes. "
                + _ONE_PER_CLASS
            )
        return self.orient(scores)

    def orient(self, scores: np.ndarray) -> np.ndarray:
        """Turn scores for the second of two classes into scores for the minority, or back."""
        return -scores if scores.ndim == 1 and self.minority == 0 else scores

    def labels(self, decisions: np.ndarray) -> np.ndarray:
        """Return the classes that values in the form of `decision_function` stand for."""
        codes = (decisions > 0).astype(int) if decisions.ndim == 1 else decisions.argmax(axis=1)
        return self.classes[codes]

    def refuse_scores_of_pairs(self, X: Any) -> None:
        """Refuse one-versus-one scores for three classes, whose shape does not give them away."""
        if is_one_versus_one(self.model) or self._predicts_by_votes(X):
            raise InputError(
                f"{type(self.model).__name__} gave a score for each pair of classes. "
                + _ONE_PER_CLASS
            )

    def _predicts_by_votes(self, X: Any) -> bool:
        """Tell by the model's own predictions, which also sees through a wrapper of any kind."""
        if not hasattr(self.model, "predict"):
            return False
        scores, predicted = self(X), np.ravel(self.model.predict(X))
        winners = np.where(scores > 0, *_PAIRS_OF_THREE)
        votes = np.eye(len(self.classes))[winners].sum(axis=1)
        by_votes, by_largest = (np.mean(self.labels(each) == predicted) for each in (votes, scores))
        return bool(by_votes > max(by_largest, _LEAST_AGREEMENT))


def is_one_versus_one(model: Any) -> bool:
    """Follow scikit-learn's wrappers to the model whose `decision_function` they pass on."""
    if isinstance(model, FrozenEstimator):
        return is_one_versus_one(model.estimator)
    if isinstance(model, Pipeline):
        return is_one_versus_one(model[-1])
    if isinstance(model, BaggingClassifier):
        return any(map(is_one_versus_one, getattr(model, "estimators_", ())))
    for name in ("best_estimator_", "final_estimator_", "estimator_"):
        if hasattr(model, name):
            return is_one_versus_one(getattr(model, name))
    is_fitted_to_many = len(getattr(model, "classes_", ())) > 2
    return is_fitted_to_many and getattr(model, "decision_function_shape", None) == "ovo"

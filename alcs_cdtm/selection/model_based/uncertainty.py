"""Uncertainty sampling: ask for the rows of which a model is least sure (Lewis and Gale, 1994)."""

from typing import Any

import numpy as np
from scipy.special import softmax

from alcs_cdtm.learners.logistic import OneVsRestLogistic
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.strategy import Strategy, unlabelled


class LearnerUncertainty(Strategy):
    """Asks for the rows nearest to the boundary of the very model that is being trained.

    Of two classes, that is the smallest absolute `decision_function`. Otherwise it is the smallest
    gap between the two highest scores, or probabilities if the model gives no scores.
    """

    limits = LINEAR

    def query(
        self, X: np.ndarray, labelled: np.ndarray, labels: np.ndarray, model: Any, n: int
    ) -> np.ndarray:
        rows = unlabelled(len(X), labelled)
        if hasattr(model, "decision_function"):
            scores = model.decision_function(X[rows])
        else:
            scores = model.predict_proba(X[rows])
        if scores.ndim == 1:
            gaps = np.abs(scores)
        else:
            second, first = np.sort(scores, axis=1)[:, -2:].T
            gaps = first - second
        return rows[np.argsort(gaps, kind="stable")[:n]]


class LogisticUncertainty(Strategy):
    """Asks for the rows with the largest entropy under a logistic regression of its own.

    `C` is the inverse strength of that model's penalty, as in scikit-learn.
    """

    limits = LINEAR
    needs_model = False

    def __init__(self, *, C: float = 0.1) -> None:
        self.C = C

    def query(
        self, X: np.ndarray, labelled: np.ndarray, labels: np.ndarray, model: Any, n: int
    ) -> np.ndarray:
        rows = unlabelled(len(X), labelled)
        logistic = OneVsRestLogistic(C=self.C).fit(X[labelled], labels)
        return rows[np.argsort(-entropies(logistic, X[rows]), kind="stable")[:n]]


def entropies(model: Any, X: np.ndarray) -> np.ndarray:
    """Return the entropy of each row's probabilities, or of the softmax of its scores."""
    if hasattr(model, "predict_proba"):
        chances = model.predict_proba(X)
    else:
        scores = model.decision_function(X)
        chances = softmax(np.column_stack([-scores, scores]) if scores.ndim == 1 else scores, 1)
    # fmax also absorbs the zero or NaN that some learners return far from their data.
    chances = np.fmax(chances, 1e-300)
    return -np.einsum("ij,ij->i", chances, np.log(chances))

"""LocalThreshold: a threshold for each row, from its distances to the classes."""

from typing import Any, Self

import numpy as np

from alcs_cdtm.limits import NEIGHBORS
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.local.knn_scores import KnnScores
from alcs_cdtm.thresholds.local.smoothing import (
    as_columns,
    as_margin,
    class_moments,
    smoothed_offsets,
    spread,
)
from alcs_cdtm.thresholds.training import Training

_LEAST_SEPARATION = 0.01  # keeps the weight finite when a score says nothing about the classes


class LocalThreshold(Rule):
    """Lower a class's threshold near its training rows, and raise it far from them.

    A row's offset for a class is a constant plus a weight times a neighbour score: minus the log
    of its distance to that class's 3 nearest rows. The weight grows as the neighbours separate the
    classes better than the classifier does, and the constants maximise a smoothed G-mean. Both are
    learned from out-of-fold scores, which costs 5 more fits of the classifier. A frozen model's
    scores are taken as they are, so give it rows that it was not trained on. The features need no
    scaling.

    In effect this is an ensemble with a neighbour classifier; `NeighborScore` is that part alone.
    With too few rows to refit the classifier, the rule is `NeighborScore`, and `note_` says so.

    Parameters
    ----------
    random_state : int or None, default=0
        Seed of the folds.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import LocalThreshold, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), LocalThreshold()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = NEIGHBORS
    multiclass = True
    trusts_training_scores = False

    def __init__(self, *, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        """Learn from scores that the classifier gave these rows without having seen them."""
        return self._fit(X, y.astype(int), as_columns(scores))

    def offsets(self, X: np.ndarray) -> np.ndarray:
        return as_margin(self._weight * self._knn_scores(X) + self._offsets)

    def _fit(self, X: np.ndarray, codes: np.ndarray, scores: np.ndarray | None) -> Self:
        self._knn_scores = KnnScores(X, codes)
        knn_scores = self._knn_scores.left_out(X)
        if scores is None:
            self.note_ = "neighbours alone: too few rows to refit the classifier"
            self._weight = 1.0
            self._offsets = smoothed_offsets(knn_scores, codes)
        else:
            self.note_ = None
            self._weight = fisher_weight(knn_scores, codes) / fisher_weight(scores, codes)
            self._offsets = smoothed_offsets(scores + self._weight * knn_scores, codes)
        return self

    def fit_training(self, training: Training) -> None:
        X = self.checked_features(training.X)
        scores = training.out_of_fold_scores(self.random_state, align=False)
        self._fit(X, training.target.astype(int), None if scores is None else as_columns(scores))

    def move_scores(self, X: Any, scores: np.ndarray) -> np.ndarray:
        return super().move_scores(X, np.zeros_like(scores) if self.note_ else scores)


def fisher_weight(scores: np.ndarray, codes: np.ndarray) -> float:
    """Return how far each class stands out in its own column, over the variance within classes."""
    unit = spread(scores, codes)
    means, _ = class_moments(scores - scores.mean(axis=1, keepdims=True), codes)
    separation = float(np.mean(means.diagonal() - means.mean(axis=0))) / unit
    return max(separation, _LEAST_SEPARATION) / unit

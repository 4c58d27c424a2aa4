"""NeighborScore: classify by the distances to each class, with no classifier."""

from typing import Any, Self

import numpy as np

from alcs_cdtm.limits import NEIGHBORS
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.local.knn_scores import KnnScores
from alcs_cdtm.thresholds.local.smoothing import as_margin, smoothed_offsets


class NeighborScore(Rule):
    """LocalThreshold's control: its neighbour score and its offsets, with the classifier ignored.

    Where the two do equally well, the gain comes from the neighbours and not from the threshold.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import NeighborScore, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), NeighborScore()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = NEIGHBORS
    multiclass = True
    trusts_training_scores = False

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        codes = y.astype(int)
        self._knn_scores = KnnScores(X, codes)
        self._offsets = smoothed_offsets(self._knn_scores.left_out(X), codes)
        return self

    def offsets(self, X: np.ndarray) -> np.ndarray:
        """Return the values that take the place of the classifier's scores."""
        return as_margin(self._knn_scores(X) + self._offsets)

    def move_scores(self, X: Any, scores: np.ndarray) -> np.ndarray:
        return super().move_scores(X, np.zeros_like(scores))

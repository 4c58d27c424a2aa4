"""The classifier as it is."""

from typing import Self

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import GlobalRule


class Baseline(GlobalRule):
    """Move nothing: the reference for the other rules.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import Baseline, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), Baseline()).fit(X, y)
    >>> bool(model.predict(X).sum() == model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = CHEAP
    multiclass = True
    trusts_training_scores = False

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        self.offset_ = np.zeros(scores.shape[1]) if scores.ndim == 2 else 0.0
        return self

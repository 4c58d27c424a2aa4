"""THR: a threshold from the class counts (Lin and Chen, 2013)."""

from typing import Self

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import GlobalRule, score_unit


class THR(GlobalRule):
    """Add (N⁻ - N⁺) / (N⁻ + N⁺ + 2), for N⁻ majority and N⁺ minority rows. Two classes only.

    The formula is our reconstruction: our text of the CDTM paper lacks its equations. It presumes
    margins near ±1, so for other scores it is multiplied by the absolute value of the median
    majority score, and is 0 if that score is positive.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import THR, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), THR()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = CHEAP
    trusts_training_scores = False

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        shift = (len(y) - 2 * np.count_nonzero(y)) / (len(y) + 2)
        self.offset_ = shift * max(score_unit(y, scores), 0.0)
        return self

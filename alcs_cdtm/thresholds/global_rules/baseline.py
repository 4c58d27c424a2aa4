"""The classifier as it is."""

from typing import Self

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import GlobalRule


class Baseline(GlobalRule):
    """Move nothing: the reference for the other rules."""

    limits = CHEAP
    multiclass = True
    trusts_training_scores = False

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        self.offset_ = np.zeros(scores.shape[1]) if scores.ndim == 2 else 0.0
        return self

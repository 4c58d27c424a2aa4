"""LocalThreshold: a threshold for each row, from its distances to the classes."""

from typing import Self

import numpy as np

from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.closeness import Closeness
from alcs_cdtm.thresholds.out_of_fold import out_of_fold_scores
from alcs_cdtm.thresholds.scoring import Training
from alcs_cdtm.thresholds.smoothing import as_columns, as_margin, smoothed_offsets, spread


class LocalThreshold(Rule):
    """Lower a class's threshold near its training rows, and raise it far from them."""

    multiclass = True

    def __init__(self, *, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        codes, columns = y.astype(int), as_columns(scores)
        self._closeness = Closeness(X, codes)
        closeness = self._closeness.left_out()
        self.weight_ = spread(columns, codes) / spread(closeness, codes)
        self._offsets = smoothed_offsets(columns + self.weight_ * closeness, codes)
        return self

    def offsets(self, X: np.ndarray) -> np.ndarray:
        return as_margin(self.weight_ * self._closeness(X) + self._offsets)

    def _learn(self, training: Training) -> None:
        X = self._features(training.X)
        rng = np.random.default_rng(self.random_state)
        self.fit(X, training.target, out_of_fold_scores(training, rng))

"""OTHR: the best of the cuts that rescue a missed minority row (Yu et al., 2015)."""

from typing import Self

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import GlobalRule


class OTHR(GlobalRule):
    """Try a threshold halfway from each missed minority score to the next majority score below it.

    Not moving is a candidate too. The paper judges candidates by a harmonic blend of F-measure
    and G-mean, which we read as 2FG / (F + G); ties go to the smallest move. Two classes only.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import OTHR, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), OTHR()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = CHEAP

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        minority, majority = np.sort(scores[y]), np.sort(scores[~y])
        missed = minority[minority <= 0]
        below = majority.searchsorted(missed) - 1
        cuts = np.append((missed + majority[below])[below >= 0] / 2, 0.0)[::-1]

        found = len(minority) - minority.searchsorted(cuts, "right")
        rejected = majority.searchsorted(cuts, "right")
        f = 2 * found / (found + len(minority) + len(majority) - rejected)
        g = np.sqrt(found / len(minority) * rejected / len(majority))
        blend = 2 * f * g / np.where(found > 0, f + g, 1)
        self.offset_ = 0.0 - float(cuts[blend.argmax()])
        return self

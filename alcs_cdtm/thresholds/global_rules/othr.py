"""OTHR: the best of the cuts that rescue a missed minority row (Yu et al., 2015)."""

from typing import Self

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import GlobalRule


class OTHR(GlobalRule):
    """Try a cut halfway from each missed minority score to the next majority score below it.

    Not moving is a candidate too. The paper judges candidates by a harmonic blend of F-measure
    and G-mean, which we read as 2FG / (F + G); ties go to the smallest move. Two classes only.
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

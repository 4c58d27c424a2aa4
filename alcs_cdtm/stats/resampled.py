"""Two methods on the same folds of one dataset: Nadeau and Bengio's corrected t-test."""

import math

import numpy as np
from scipy import special

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.stats.outcomes import ALPHA, SMALLEST_P, Chances, Difference, Test
from alcs_cdtm.stats.paired import differences


class CorrectedT:
    """The mean of `first - second` over the folds of all repeats, and what follows from its error.

    Training sets overlap, so the folds are no independent samples. The variance of the mean is
    therefore the differences' variance times 1/n + 1/(folds - 1), and not times 1/n alone.
    """

    def __init__(self, first: np.ndarray, second: np.ndarray, n_folds: int) -> None:
        if min(len(first), n_folds) < 2:
            raise ValueError("The corrected t-test needs two or more folds.")
        gains = differences(first, second)
        self.freedom = len(gains) - 1
        self.mean = float(gains.mean())
        error = math.sqrt(gains.var(ddof=1) * (1 / len(gains) + 1 / (n_folds - 1)))
        self.error = error if error > TOLERANCE * abs(self.mean) else 0.0

    def test(self) -> Test:
        """Test, on two sides, that the methods score alike."""
        if self.error:
            t = self.mean / self.error
            return Test(t, max(2 * float(special.stdtr(self.freedom, -abs(t))), SMALLEST_P), "t")
        if not self.mean:
            return Test(0.0, 1.0, "t")
        # With no spread t is infinite, yet a few folds can agree by luck: take that chance.
        return Test(math.copysign(math.inf, self.mean), max(0.5**self.freedom, SMALLEST_P), "sign")

    def estimate(self, alpha: float = ALPHA) -> Difference:
        margin = self.error * float(special.stdtrit(self.freedom, 1 - alpha / 2))
        return Difference(self.mean, self.mean - margin, self.mean + margin)

    def chances(self, rope: float) -> Chances:
        """The Bayesian correlated t-test, whose posterior is this same t distribution."""
        margins = np.array([self.mean - rope, -rope - self.mean])
        tails = special.stdtr(self.freedom, margins / self.error) if self.error else margins > 0
        better, worse = map(float, tails)
        return Chances(better, max(1 - better - worse, 0.0), worse)

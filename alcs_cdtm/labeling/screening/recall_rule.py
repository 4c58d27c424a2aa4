"""The stopping rule of Callaghan and Müller-Hansen (2020), doi:10.1186/s13643-020-01521-4.

It takes the latest records that were read for a random sample of those that were unread before
them. The likelier records come first, so that errs on the safe side.
"""

from bisect import bisect_left
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy.stats import hypergeom

SIGNIFICANCE = 0.05


class RecallTest(NamedTuple):
    """Tests whether the recall may still be under its `target`.

    `is_relevant` marks the records that were read in the tool's order. `n_found` also counts the
    relevant records that came in any other way.
    """

    is_relevant: np.ndarray
    n_found: int
    n_unread: int
    target: float

    def p_value(self, n_further: int = 0) -> float:
        """Return the chance of so few finds if the target were missed.

        `n_further` supposes that so many more records are read, and none of them is relevant.
        """
        n_unread = self.n_unread - n_further
        # The fewest relevant records that must be unread for the recall to be under the target.
        n_missed = int(self.n_found / Fraction(str(self.target))) + 1 - self.n_found
        if n_missed > n_unread:
            return 0.0
        # Of all samples with one number of finds, the longest has the least chance.
        ages = np.flatnonzero(self.is_relevant[::-1])
        sizes = np.append(ages, len(self.is_relevant)) + n_further
        finds = np.arange(len(sizes))
        # Only a sample with fewer finds than expected can have a small chance.
        is_low = finds * n_unread < n_missed * sizes
        sizes, finds = sizes[is_low], finds[is_low]
        return float(hypergeom.cdf(finds, n_unread + sizes, finds + n_missed, sizes).min(initial=1))

    def is_met(self, n_further: int = 0) -> bool:
        return self.p_value(n_further) < SIGNIFICANCE

    def records_to_go(self) -> int:
        """Return after how many more records the rule is met, if none of them is relevant."""
        return bisect_left(range(self.n_unread), True, key=self.is_met)


def stopping_point(is_relevant: np.ndarray, n_known: int, target: float) -> int:
    """Return how many records of a whole order are read. The first `n_known` were not asked for."""
    n_read = n_known
    while True:
        read = is_relevant[:n_read]
        test = RecallTest(read[n_known:], int(read.sum()), len(is_relevant) - n_read, target)
        if test.is_met():
            return n_read
        n_read += 1

"""Two methods over several datasets: counts, Wilcoxon's test and the effect sizes that suit it."""

from functools import cache
from typing import Literal

import numpy as np
from scipy import special

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.stats.outcomes import ALPHA, SMALLEST_P, Difference, Test
from alcs_cdtm.stats.ranking import tolerant_ranks

WilcoxonMethod = Literal["auto", "exact", "normal"]

# Stands in for an infinite difference, so that an infinite win and an infinite loss cancel.
_HUGE = 1e300


def differences(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return `first - second`, with exactly 0 where the scores tie."""
    differs = ~np.isclose(first, second, rtol=TOLERANCE, atol=0)
    return np.subtract(first, second, out=np.zeros(len(first)), where=differs)


def finite_differences(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.clip(differences(first, second), -_HUGE, _HUGE)


def win_tie_loss(first: np.ndarray, second: np.ndarray) -> tuple[int, int, int]:
    gains = differences(first, second)
    return int((gains > 0).sum()), int((gains == 0).sum()), int((gains < 0).sum())


def wilcoxon(first: np.ndarray, second: np.ndarray, method: WilcoxonMethod = "auto") -> Test:
    """Two-sided signed-rank test. Tied pairs are dropped; there is no continuity correction.

    ``auto`` chooses as SciPy does: exact up to 13 pairs, or up to 50 if nothing is tied.
    """
    signed = _signed_ranks(first, second)
    sizes = np.abs(signed)
    statistic = float(min(sizes[signed > 0].sum(), sizes[signed < 0].sum()))
    if method == "auto":
        untied = len(np.unique(sizes)) == len(first)
        method = "exact" if len(first) <= (50 if untied else 13) else "normal"
    if not len(sizes):
        return Test(0.0, 1.0, method)
    if method == "exact":
        lower_tail = _rank_sum_chances(sizes, statistic).sum()
    else:
        lower_tail = special.ndtr((statistic - sizes.sum() / 2) / np.sqrt((sizes**2).sum() / 4))
    return Test(statistic, min(1.0, max(2 * float(lower_tail), SMALLEST_P)), method)


def rank_biserial(first: np.ndarray, second: np.ndarray) -> float:
    """Return the share of the signed ranks that favour `first`, less the share against it."""
    signed = _signed_ranks(first, second)
    return float(signed.sum() / np.abs(signed).sum()) if len(signed) else 0.0


def hodges_lehmann(first: np.ndarray, second: np.ndarray, alpha: float = ALPHA) -> Difference:
    """Difference the typical `first - second` as the median of the differences' pairwise means.

    The interval holds the shifts that the exact signed-rank test does not reject, so it is
    unbounded for fewer than six pairs at 0.05. Tied pairs count, as differences of 0.
    """
    gains = finite_differences(first, second)
    rows, columns = np.triu_indices(len(gains))
    means = np.sort((gains[rows] + gains[columns]) / 2)
    means = np.where(np.abs(means) > _HUGE / 4, np.copysign(np.inf, means), means)
    n_rejected = _n_rejected_sums(len(gains), alpha)
    low, high = means[[n_rejected - 1, -n_rejected]] if n_rejected else (-np.inf, np.inf)
    return Difference(float(np.median(means)), float(low), float(high))


@cache
def _n_rejected_sums(n_pairs: int, alpha: float) -> int:
    """Count the rank sums 0, 1, 2, ... that the two-sided exact test rejects."""
    sizes = np.arange(1, n_pairs + 1)
    lower_tails = _rank_sum_chances(sizes, sizes.sum() / 2)[::2].cumsum()
    return int((2 * lower_tails < alpha).sum())


def _signed_ranks(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rank the pairs that differ by the size of their difference, and give each rank its sign."""
    gains = differences(first, second)
    differs, magnitudes = gains != 0, np.maximum(abs(first), abs(second))
    return np.sign(gains[differs]) * tolerant_ranks(np.abs(gains[differs]), magnitudes[differs])


def _rank_sum_chances(sizes: np.ndarray, largest: float) -> np.ndarray:
    """Return the chance of each positive sum 0, 0.5, ..., `largest` of ranks with random signs."""
    # Tied ranks end in a half, so count in halves.
    chances = np.zeros(round(2 * largest) + 1)
    chances[0] = 1
    for step in np.rint(2 * sizes).astype(int):
        chances[step:] = chances[step:] + chances[:-step]
        chances /= 2
    return chances

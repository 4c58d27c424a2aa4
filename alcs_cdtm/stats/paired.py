"""Two methods, paired over datasets or over folds: counts, tests and effect sizes."""

import math
from functools import cache
from typing import Literal

import numpy as np
from scipy import special

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.stats.base import ALPHA, SMALLEST_P, Chances, Difference, Test
from alcs_cdtm.stats.ranking import tolerant_ranks

WilcoxonMethod = Literal["auto", "exact", "normal"]

# Stands in for an infinite difference, so that an infinite win and an infinite loss cancel.
_HUGE = 1e300
# 20,000 draws put a probability's standard error below 0.004. Blocks keep them in the cache.
_N_BLOCKS, _DRAWS_PER_BLOCK = 10, 2_000
# The prior is one imagined tie, which weighs this much of a dataset.
_PRIOR_STRENGTH = 0.5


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


def bayesian_signed_rank(first: np.ndarray, second: np.ndarray, rope: float) -> Chances:
    """Return how likely `first - second` is mostly above `rope`, within ±`rope`, or below it.

    This is the Bayesian signed-rank test of Benavoli and others.
    Each draw gives the differences Dirichlet weights, and goes to the region that holds the most
    weight of their pairwise means. The seed is fixed, and the order of the pairs changes nothing.
    """
    gains = np.sort(np.append(finite_differences(first, second), 0))
    prior_place = np.searchsorted(gains, 0)
    # In sorted order, the partners that put a mean below an edge are a prefix of the differences.
    # A mean on an edge counts half, so each edge has a prefix without those and one with them.
    slack = TOLERANCE * rope
    prefixes = [
        (
            np.searchsorted(gains, 2 * edge - slack - gains, "left"),
            np.searchsorted(gains, 2 * edge + slack - gains, "right"),
        )
        for edge in (-rope, rope)
    ]
    rng, counts = np.random.default_rng(0), np.zeros(3)
    for _ in range(_N_BLOCKS):
        # These gamma variates are Dirichlet weights but for a factor, which changes no winner.
        weights = rng.standard_exponential((len(gains), _DRAWS_PER_BLOCK), np.float32)
        weights[prior_place] = rng.standard_gamma(_PRIOR_STRENGTH, _DRAWS_PER_BLOCK)
        running = np.zeros((len(gains) + 1, _DRAWS_PER_BLOCK), np.float32)
        np.cumsum(weights, axis=0, out=running[1:])
        worse, not_better = (
            np.einsum("ij,ij->j", weights, running[without] + running[including]) / 2
            for without, including in prefixes
        )
        regions = [running[-1] ** 2 - not_better, not_better - worse, worse]
        counts += np.bincount(np.argmax(regions, axis=0), minlength=3)
    return Chances(*(counts / counts.sum()).tolist())


class CorrectedT:
    """Nadeau and Bengio's corrected t-test of `first - second`, over the folds of all repeats.

    Training sets overlap, so the folds are no independent samples. The variance of the mean is
    therefore the differences' variance times 1/n + 1/(folds - 1), and not times 1/n alone.
    """

    def __init__(self, first: np.ndarray, second: np.ndarray, n_folds: float) -> None:
        if len(first) < 2 or n_folds <= 1:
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

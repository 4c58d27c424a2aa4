"""The Bayesian signed-rank test of Benavoli and others, with a region of practical equivalence."""

import numpy as np

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.stats.outcomes import Chances
from alcs_cdtm.stats.paired import finite_differences

# 20,000 draws put a probability's standard error below 0.004. Blocks keep them in the cache.
_N_BLOCKS, _DRAWS_PER_BLOCK = 10, 2_000
# The prior is one imagined tie, which weighs this much of a dataset.
_PRIOR_STRENGTH = 0.5


def bayesian_signed_rank(first: np.ndarray, second: np.ndarray, rope: float) -> Chances:
    """Return how likely `first - second` is mostly above `rope`, within ±`rope`, or below it.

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

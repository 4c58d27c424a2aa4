"""ALCS's K without labels: try several, and keep the one whose picks cover the pool best."""

from collections.abc import Callable

import numpy as np

from alcs_cdtm._numerics.ties import first_smallest
from alcs_cdtm._numerics.tiles import distances
from alcs_cdtm.selection.density.spaces import standardised

_TRIED = (3, 4, 6, 8, 12, 16, 24, 30)
# Each trial is a whole run of ALCS, so larger pools take the best fixed K (docs/alcs.md).
_MOST_ROWS = 5000
_BEST_FIXED = 6


def automatic_k(X: np.ndarray, n_classes: int, picks_with: Callable[[int], list[int]]) -> int:
    """Return the K for `X`, the lowest of equals. ``picks_with(k)`` gives its first 5L picks."""
    if len(X) > _MOST_ROWS:
        return _BEST_FIXED
    standard = standardised(X)  # judged in raw units, the widest column would decide alone
    costs = [_cover_cost(standard, picks_with(k), n_classes) for k in _TRIED]
    return _TRIED[first_smallest(np.array(costs))]


def _cover_cost(X: np.ndarray, picks: list[int], n_classes: int) -> float:
    """Return the root-mean-square distance to the nearest pick, summed from L picks on."""
    nearest, costs = np.full(len(X), np.inf), []
    for row in picks:
        nearest = np.minimum(nearest, distances(X[[row]], X)[0])
        costs.append(np.sqrt(np.mean(nearest**2)))
    return sum(costs[n_classes - 1 :])

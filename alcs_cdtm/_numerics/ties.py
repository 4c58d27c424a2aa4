"""Orders in which rounding error never breaks a tie."""

import numpy as np

# Values within this share of one another are equal. It is far above the rounding error of any
# distance or density computed here, and far below the precision of measured data.
TOLERANCE = 1e-9


def tie_groups(values: np.ndarray) -> np.ndarray:
    """Number the runs of equal values in a sequence that is sorted, or sorted piece by piece.

    A run holds the values within `TOLERANCE` of its first one.
    """
    starts = np.ones(len(values), dtype=bool)
    starts[1:] = _differ(values[:-1], values[1:])
    # Many tiny steps can add up to a real difference, so such a run is cut value by value.
    firsts = np.flatnonzero(starts)
    lasts = np.append(firsts[1:], len(values)) - 1
    drifts = _differ(values[firsts], values[lasts])
    for first, last in zip(firsts[drifts], lasts[drifts], strict=True):
        anchor = values[first]
        for place in range(first + 1, last + 1):
            if _differ(anchor, values[place]):
                starts[place], anchor = True, values[place]
    return np.cumsum(starts)


def falling_order(values: np.ndarray, names: np.ndarray | None = None) -> np.ndarray:
    """Return the positions of `values` from largest to smallest; ties by `names` or position."""
    order = np.argsort(-values)
    return order[np.lexsort((order if names is None else names[order], tie_groups(values[order])))]


def first_smallest(distances: np.ndarray) -> np.ndarray:
    """Return, along the last axis, the first position that ties with the smallest distance."""
    return np.argmax(distances <= distances.min(axis=-1, keepdims=True) * (1 + TOLERANCE), axis=-1)


def _differ(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return abs(first - second) > TOLERANCE * abs(first)

"""Small generated problems that the threshold tests share."""

import numpy as np


def blobs(sizes=(150, 25), seed=0, spread=0.06):
    """Return overlapping classes in the unit square. The first class lies in two clusters."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = np.array([[0.15, 0.2], [0.28, 0.3], [0.7, 0.62], [0.4, 0.1]])[y]
    centres[(y == 0) & (rng.random(len(y)) < 0.5)] = 0.8
    return centres + rng.normal(0, spread, centres.shape), y


def margins(seed, n_rows=60, decimals=1):
    """Return minority flags and scores near ±1, rounded so that many tie."""
    rng = np.random.default_rng(seed)
    is_minority = np.arange(n_rows) < rng.integers(1, n_rows // 3)
    return is_minority, (rng.normal(-1, 0.4, n_rows) + 0.7 * is_minority).round(decimals)

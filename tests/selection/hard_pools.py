"""Pools on which ties, copies and rounding would change a careless density method's picks."""

import numpy as np
import pytest

from alcs_cdtm.selection.labeling import Labeling


def _pools():
    rng = np.random.default_rng(0)
    grid = np.indices((11, 12)).reshape(2, -1).T.astype(float)
    blobs = rng.normal(size=(150, 5)) + 4 * rng.normal(size=(4, 5))[rng.integers(4, size=150)]
    return {
        "one row": np.ones((1, 3)),
        "two rows": np.array([[0.0], [1.0]]),
        "eight of nine alike": np.vstack([np.zeros((8, 2)), [[1.0, 2.0]]]),
        "all alike": np.full((40, 3), 0.1),
        "many copies of each": rng.permutation(rng.normal(size=(6, 3)).repeat(20, axis=0)),
        "signed zeros": rng.choice([0.0, -0.0, 1.0], size=(60, 3)),
        "equidistant": np.eye(50),
        "grid": grid,
        "decimal grid": 0.1 * rng.permutation(grid) + 7,
        "small integers": rng.integers(4, size=(150, 4)).astype(float),
        "blobs": blobs,
        "far from the origin": blobs + 1e9,
        "two distant groups": blobs + 1e8 * (np.arange(150) % 2)[:, None],
        "heavy tails": rng.standard_cauchy(size=(150, 2)),
        "wide": rng.normal(size=(70, 200)),
    }


POOLS = _pools()
every_pool = pytest.mark.parametrize("X", POOLS.values(), ids=POOLS)


def noisy_answers(X, unsure, seed=0):
    """Four classes along the first feature, some wrong, and the share `unsure` of them None."""
    rng = np.random.default_rng(seed)
    labels = np.argsort(np.argsort(X[:, 0], kind="stable")) * 4 // len(X)
    labels = np.where(rng.random(len(X)) < 0.1, rng.integers(4, size=len(X)), labels)
    return [None if rng.random() < unsure else int(label) for label in labels]


def picks(selector, X, n_classes, answers, budget=None):
    return list(Labeling(selector, X, n_classes, budget=budget).run(answers.__getitem__))

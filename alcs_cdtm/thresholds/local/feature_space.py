"""Coordinates in which distances suit the classes, whatever the features' units."""

import numpy as np


class FeatureSpace:
    """Places each value by its range and its rank, and weights each feature by its relevance.

    The rank keeps an outlier from squeezing all other rows together. The range keeps gaps open.
    """

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        self._levels, self._ranks, relevances = [], [], []
        for column in X.T:
            levels, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
            self._levels.append(levels)
            self._ranks.append((np.cumsum(counts) - counts / 2) / len(X))
            relevances.append(_relevance(level_of, codes))
        self._low, self._range = X.min(axis=0), np.ptp(X, axis=0)
        self._range[self._range == 0] = np.inf
        best = max(relevances)
        self.weights = np.array(relevances) / best if best else np.ones(X.shape[1])

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return self.weights * (self.by_range(X) + self.by_rank(X))

    def by_range(self, X: np.ndarray) -> np.ndarray:
        return (X - self._low) / self._range

    def by_rank(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack(list(map(np.interp, X.T, self._levels, self._ranks)))


def _relevance(level_of: np.ndarray, codes: np.ndarray) -> float:
    """Return the largest standard deviation, at any level, of the classes' distribution functions.

    For two classes this is half the Kolmogorov-Smirnov statistic. Unlike a difference of means,
    it also sees a class that lies in the middle of another.
    """
    counts = np.zeros((codes.max() + 1, level_of.max() + 1))
    np.add.at(counts, (codes, level_of), 1)
    at_most = counts.cumsum(axis=1)
    return float((at_most / at_most[:, -1:]).std(axis=0).max())

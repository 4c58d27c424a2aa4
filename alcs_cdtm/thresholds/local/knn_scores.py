"""Scores each class by the distance to its nearest training rows, on rescaled features."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from alcs_cdtm.copies import copy_groups

_NEIGHBORS = 3
_CLASS_ROWS = 5_000  # a larger class is thinned to this, so that time grows linearly
_TREE_COLUMNS = 8  # with more, a k-d tree is slower than trying every row
_FLOOR = 1e-3  # keeps the log of a duplicate's distance finite


class KnnScores:
    """Minus the log of the mean Manhattan distance to each class's 3 nearest rows.

    There is a column per class. A class of up to 3 rows uses one fewer than it has, so that its own
    rows, which skip themselves, are measured as new rows are. Copies of a row count once.
    """

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        self._space = FeatureSpace(X, codes)
        groups = copy_groups(X)
        self._groups = np.arange(len(X)) if groups is None else groups
        self._members = []
        self._searches = []
        for code in range(codes.max() + 1):
            rows = np.flatnonzero(codes == code)
            rows = rows[np.unique(self._groups[rows], return_index=True)[1]]
            size = min(len(rows), _CLASS_ROWS)
            self._members.append(rows[np.arange(size) * len(rows) // size])
            search = NearestNeighbors(
                n_neighbors=min(max(size - 1, 1), _NEIGHBORS),
                algorithm="kd_tree" if X.shape[1] <= _TREE_COLUMNS else "brute",
                metric="manhattan",
            )
            self._searches.append(search.fit(self._space(X[self._members[-1]])))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        points = self._space(X)
        distances = [search.kneighbors(points)[0].mean(axis=1) for search in self._searches]
        return -np.log(np.column_stack(distances) + _FLOOR)

    def left_out(self, X: np.ndarray) -> np.ndarray:
        """Return the scores of the training rows X, each without itself and its copies.

        A class's only row is taken to be as close to its class as the closest other row is.
        """
        points = self._space(X)
        distances = []
        for members, search in zip(self._members, self._searches, strict=True):
            is_member = np.isin(self._groups, self._groups[members])
            if len(members) == 1:
                means = search.kneighbors(points)[0][:, 0]
                means[is_member] = means[~is_member].min() if not is_member.all() else 0
            else:
                nearest = search.kneighbors(points, search.n_neighbors + 1)[0]
                means = nearest[:, :-1].mean(axis=1)
                means[is_member] = nearest[is_member, 1:].mean(axis=1)
            distances.append(means)
        return -np.log(np.column_stack(distances) + _FLOOR)


class FeatureSpace:
    """Places each value by its range and its rank, and weights each feature by its relevance.

    The rank keeps an outlier from squeezing all other rows together. The range keeps gaps open.
    """

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        self._levels, self._ranks = [], []
        relevances = []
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
        by_range = (X - self._low) / self._range
        by_rank = np.column_stack(list(map(np.interp, X.T, self._levels, self._ranks)))
        return self.weights * (by_range + by_rank)


def _relevance(level_of: np.ndarray, codes: np.ndarray) -> float:
    """Return the largest standard deviation, at any level, of the classes' distribution functions.

    For two classes this is half the Kolmogorov-Smirnov statistic. Unlike a difference of means,
    it also sees a class that lies in the middle of another.
    """
    counts = np.zeros((codes.max() + 1, level_of.max() + 1))
    np.add.at(counts, (codes, level_of), 1)
    at_most = counts.cumsum(axis=1)
    return float((at_most / at_most[:, -1:]).std(axis=0).max())

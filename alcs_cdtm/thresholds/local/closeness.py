"""How close a row lies to the training rows of each class."""

from collections.abc import Callable

import numpy as np
from sklearn.neighbors import NearestNeighbors

_NEIGHBORS = 3
_CLASS_ROWS = 5_000  # a larger class is thinned to this, so that time grows linearly
_TREE_COLUMNS = 8  # with more, a k-d tree is slower than trying every row
_FLOOR = 1e-3  # keeps the log of a duplicate's distance finite


class Closeness:
    """Minus the log of the mean distance to each class's 3 nearest rows; a column per class.

    A class of up to 3 rows uses one fewer than it has, so that its own rows, which skip
    themselves, are measured as new rows are.
    """

    def __init__(
        self,
        X: np.ndarray,
        codes: np.ndarray,
        space: Callable[[np.ndarray], np.ndarray],
        metric: str = "manhattan",
    ) -> None:
        self._space, self._members, self._searches = space, [], []
        for code in range(codes.max() + 1):
            rows = np.flatnonzero(codes == code)
            size = min(len(rows), _CLASS_ROWS)
            self._members.append(rows[np.arange(size) * len(rows) // size])
            search = NearestNeighbors(
                n_neighbors=min(max(size - 1, 1), _NEIGHBORS),
                algorithm="kd_tree" if X.shape[1] <= _TREE_COLUMNS else "brute",
                metric=metric,
            )
            self._searches.append(search.fit(space(X[self._members[-1]])))

    def __call__(self, X: np.ndarray) -> np.ndarray:
        points = self._space(X)
        distances = [search.kneighbors(points)[0].mean(axis=1) for search in self._searches]
        return -np.log(np.column_stack(distances) + _FLOOR)

    def left_out(self, X: np.ndarray) -> np.ndarray:
        """Return the closeness of the training rows X, none of which counts as its own neighbour.

        A class's only row is taken to be as close to its class as the closest other row is.
        """
        points, distances = self._space(X), []
        for members, search in zip(self._members, self._searches, strict=True):
            if len(members) == 1:
                means = search.kneighbors(points)[0][:, 0]
                means[members] = np.delete(means, members).min()
            else:
                nearest = search.kneighbors(points, search.n_neighbors + 1)[0]
                means = nearest[:, :-1].mean(axis=1)
                means[members] = nearest[members, 1:].mean(axis=1)
            distances.append(means)
        return -np.log(np.column_stack(distances) + _FLOOR)

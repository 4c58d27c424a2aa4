"""How close a row lies to the training rows of each class."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

_NEIGHBORS = 3


class Closeness:
    """Minus the log of the mean distance to each class's nearest rows, one column per class."""

    def __init__(self, X: np.ndarray, codes: np.ndarray) -> None:
        self._low, self._range = X.min(axis=0), np.where(np.ptp(X, axis=0), np.ptp(X, axis=0), 1)
        self._X, self._codes = (X - self._low) / self._range, codes
        self._searches = [
            NearestNeighbors(n_neighbors=np.clip(size - 1, 1, _NEIGHBORS)).fit(
                self._X[codes == code]
            )
            for code, size in enumerate(np.bincount(codes))
        ]

    def __call__(self, X: np.ndarray) -> np.ndarray:
        rows = (X - self._low) / self._range
        distances = [search.kneighbors(rows)[0].mean(axis=1) for search in self._searches]
        return -np.log(np.column_stack(distances) + 1e-3)

    def left_out(self) -> np.ndarray:
        """Return the closeness of the training rows, each as if it were new."""
        distances = np.full((len(self._X), len(self._searches)), np.nan)
        for code, search in enumerate(self._searches):
            own = self._codes == code
            distances[~own, code] = search.kneighbors(self._X[~own])[0].mean(axis=1)
            if search.n_samples_fit_ > 1:
                distances[own, code] = search.kneighbors()[0].mean(axis=1)
        distances = np.where(np.isnan(distances), np.nanmin(distances, axis=0), distances)
        return -np.log(distances + 1e-3)

"""The rows nearest to k-means centres, the usual clustering baseline."""

import warnings

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import BatchSelector


class KMeansCentres(BatchSelector):
    """Makes one k-means cluster per query and asks for the row nearest to each centre.

    Larger clusters come first, and each takes the nearest row not yet taken. The clustering is
    one k-means++ run, as is scikit-learn's default, seeded by `random_state`.
    """

    limits = LINEAR

    def __init__(self, *, random_state: int | None = None) -> None:
        self.random_state = random_state

    def select(self, X: np.ndarray, n_classes: int, budget: int) -> np.ndarray:
        rows: list[int] = []
        if budget > 0:
            with warnings.catch_warnings():
                # Fewer distinct rows than clusters: the spare centres take the copies.
                warnings.simplefilter("ignore", ConvergenceWarning)
                model = KMeans(budget, random_state=self.random_state).fit(X)
            sizes = np.bincount(model.labels_, minlength=budget)
            for centre in model.cluster_centers_[np.argsort(-sizes, kind="stable")]:
                distances = cdist([centre], X, "sqeuclidean")[0]
                distances[rows] = np.inf
                rows.append(int(distances.argmin()))
        return np.array(rows, dtype=int)

"""BalancedCover: greedy medoids, weighted towards the classes that hold few labels."""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.preprocessing import StandardScaler

from alcs_cdtm.selection.base import Queries, Selector

_SAMPLE_ROWS = 1500


class BalancedCover(Selector):
    """Asks for the row that most lowers the distance of all rows to their nearest label."""

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        answers = dict(known)
        X = StandardScaler().fit_transform(X)
        order = np.random.default_rng(0).permutation(len(X))
        for start in range(0, len(X), _SAMPLE_ROWS):
            rows = np.sort(order[start : start + _SAMPLE_ROWS])
            distances = cdist(X[rows], X[rows])
            while not (asked := np.isin(rows, list(answers))).all():
                gains = -distances.sum(axis=1)
                if answers:
                    labels = np.array([-1 if a is None else a for a in answers.values()]) + 1
                    to_asked = cdist(X[rows], X[list(answers)])
                    weights = 1 / np.bincount(labels)[labels[to_asked.argmin(axis=1)]]
                    gains = np.maximum(to_asked.min(axis=1) - distances, 0) @ weights
                row = int(rows[np.where(asked, -np.inf, gains).argmax()])
                answers[row] = yield row

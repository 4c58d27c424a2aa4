"""CDTM: a threshold per density cluster of the majority class (Lu, Gao, Yang and Yu, 2023)."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.utils import indexable

from alcs_cdtm._numerics.dbscan import NOISE, dbscan
from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import PAIRWISE
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.global_rules.odoc import best_offsets
from alcs_cdtm.thresholds.training import Training, take

_VARIANCE_SMOOTHING = 1e-9
_BLOCK_VALUES = 500_000


class CDTM(Rule):
    """Cluster the majority, run ODOC per cluster, and route each new row by naive Bayes.

    Each cluster's offset is searched on its own rows and all minority rows (the paper's sections
    3.1 and 3.2). Our choices: a row counts toward its own `min_samples`; noise rows join the
    cluster that naive Bayes gives them; with fewer than two clusters the rule is ODOC, and
    `note_` says "one global threshold".

    The paper has two classes. With more, the largest is the majority and all others are the
    minority, and each cluster gets ODOC's offset for every class.

    Parameters
    ----------
    eps : float, default=0.15
        DBSCAN's radius. The paper's value presumes features scaled to [0, 1].
    min_samples : int, default=5
        Rows within `eps` that make a row the core of a cluster.
    classifier_per_cluster : bool, default=False
        Fit a classifier for each cluster too. The paper's prediction rule has one classifier, but
        its timing section speaks of several.
    random_state : int or None, default=0
        Seed of ODOC's swarm. Two classes need none.

    Attributes
    ----------
    clusters_ : ndarray
        DBSCAN's label for each majority row, -1 for noise.
    offsets_ : ndarray
        One offset per cluster, or the single global one.
    details_ : dict
        The number of `clusters`, and `fallback`: 1 if the rule is ODOC, else 0.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import CDTM, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), CDTM()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = PAIRWISE
    multiclass = True

    _router: "_NaiveBayes | None"

    def __init__(
        self,
        *,
        eps: float = 0.15,
        min_samples: int = 5,
        classifier_per_cluster: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.classifier_per_cluster = classifier_per_cluster
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        if self.classifier_per_cluster:
            raise InputError("classifier_per_cluster needs a classifier: use ThresholdMover.")
        self.offsets_ = best_offsets(y, scores, self._subsets(X, y), self.random_state)
        return self

    def offsets(self, X: np.ndarray) -> np.ndarray:
        return self.offsets_[self._route(X)]

    def _subsets(self, X: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
        """Return the rows of each cluster, together with all minority rows."""
        is_minority = y if y.dtype == bool else y != np.bincount(y).argmax()
        minority = np.flatnonzero(is_minority)
        return (np.append(group, minority) for group in self._group_majority(X, is_minority))

    def _group_majority(self, X: np.ndarray, is_minority: np.ndarray) -> list[np.ndarray]:
        """Fit the clusters and the router, and return each cluster's rows, noise included."""
        if not (isinstance(self.eps, Real) and 0 < self.eps < np.inf):
            raise InputError(f"eps must be a number above 0, not {self.eps!r}.")
        if not isinstance(self.min_samples, Integral) or self.min_samples < 1:
            raise InputError(f"min_samples must be a whole number above 0: {self.min_samples!r}.")
        rows = np.flatnonzero(~is_minority)
        majority = X[rows]
        self.clusters_ = dbscan(majority, float(self.eps), int(self.min_samples))
        n_clusters = int(self.clusters_.max()) + 1
        self.details_ = {"clusters": n_clusters, "fallback": int(n_clusters < 2)}
        if n_clusters < 2:
            self._router = None
            self.note_ = "one global threshold"
            return [rows]
        clusters = self.clusters_.copy()
        is_noise = clusters == NOISE
        self._router = _NaiveBayes(majority[~is_noise], clusters[~is_noise])
        self.note_ = None
        clusters[is_noise] = self._router.predict(majority[is_noise])
        return _split(rows, clusters)

    def _route(self, X: np.ndarray) -> np.ndarray:
        return self._router.predict(X) if self._router else np.zeros(len(X), dtype=int)

    def fit_training(self, training: Training) -> None:
        if not self.classifier_per_cluster:
            return super().fit_training(training)
        if training.is_frozen:
            raise InputError("classifier_per_cluster refits the classifier: give it unfrozen.")
        self._score_functions = []
        offsets = []
        for rows in map(np.sort, self._subsets(self.checked_features(training.X), training.target)):
            self._score_functions.append(training.refit(rows))
            y, scores = training.target[rows], self._score_functions[-1](take(training.X, rows))
            offsets.append(best_offsets(y, scores, [slice(None)], self.random_state)[0])
        self.offsets_ = np.array(offsets)

    def move_scores(self, X: Any, scores: np.ndarray) -> np.ndarray:
        if not self.classifier_per_cluster:
            return super().move_scores(X, scores)
        X = indexable(X)[0]
        clusters = self._route(self.checked_features(X))
        shifted = self.offsets_[clusters]
        for cluster in np.unique(clusters):
            rows = np.flatnonzero(clusters == cluster)
            shifted[rows] += self._score_functions[cluster](take(X, rows))
        return shifted


class _NaiveBayes:
    """scikit-learn's GaussianNB, without its table of all rows by all clusters."""

    def __init__(self, X: np.ndarray, clusters: np.ndarray) -> None:
        groups = _split(X, clusters)
        self.means = np.array([group.mean(axis=0) for group in groups])
        # Two clusters lie apart, so this is above 0 even if each consists of identical rows.
        floor = _VARIANCE_SMOOTHING * X.var(axis=0).max()
        variances = np.array([group.var(axis=0) for group in groups]) + floor
        self.precisions = 1 / variances
        self.costs = np.log(variances).sum(axis=1) - 2 * np.log(np.bincount(clusters))

    def predict(self, X: np.ndarray) -> np.ndarray:
        clusters = np.empty(len(X), dtype=int)
        step = max(1, _BLOCK_VALUES // self.means.size)
        for start in range(0, len(X), step):
            gaps = X[start : start + step, None] - self.means
            costs = np.einsum("rcf,rcf,cf->rc", gaps, gaps, self.precisions) + self.costs
            clusters[start : start + step] = costs.argmin(axis=1)
        return clusters


def _split(values: np.ndarray, clusters: np.ndarray) -> list[np.ndarray]:
    ends = np.cumsum(np.bincount(clusters))
    return np.split(values[np.argsort(clusters, kind="stable")], ends[:-1])

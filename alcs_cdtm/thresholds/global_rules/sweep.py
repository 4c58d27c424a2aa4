"""Sweep: the exact best cut on the training scores."""

from typing import Self

import numpy as np

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import GlobalRule
from alcs_cdtm.thresholds.training import Training

_MAX_ROUNDS = 20


class Sweep(GlobalRule):
    """Try every midpoint between adjacent distinct scores; keep the best G-mean, lowest on ties.

    It presumes nothing about the scale of the scores. With more than two classes it sweeps one
    class's offset at a time until none improves, or for 20 rounds: a local optimum at best.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import Sweep, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), Sweep()).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = CHEAP
    multiclass = True

    def fit(self, X: np.ndarray, y: np.ndarray, scores: np.ndarray) -> Self:
        self.offset_ = _sweep_two(y, scores) if scores.ndim == 1 else _sweep_many(y, scores)
        return self


class OutOfFoldSweep(Sweep):
    """Sweep on out-of-fold scores, which a model that memorises its rows cannot mislead."""

    limits = CHEAP
    trusts_training_scores = False

    def fit_training(self, training: Training) -> None:
        scores = training.out_of_fold_scores()
        self.note_ = None
        if scores is None:
            scores = training.scores
            self.note_ = "training scores: too few rows to hold any out"
        self.fit(training.X, training.target, scores)


def _cuts(scores: np.ndarray) -> np.ndarray:
    distinct = np.unique(scores)
    middles = (distinct[:-1] + distinct[1:]) / 2
    # Between adjacent floats the midpoint may round up, and would then separate nothing.
    return np.where(middles < distinct[1:], middles, distinct[:-1])


def _at_most(scores: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    return np.sort(scores).searchsorted(cuts, "right")


def _sweep_two(is_minority: np.ndarray, scores: np.ndarray) -> float:
    """Try only the cuts just below a minority score: any other gains by moving up to one."""
    minority, majority = np.sort(scores[is_minority]), np.sort(scores[~is_minority])
    rejected = majority.searchsorted(minority)
    best = (np.arange(len(minority), 0, -1) * rejected).argmax()
    if rejected[best]:
        scores = np.array([majority[rejected[best] - 1], minority[best]])
    cuts = _cuts(scores)  # if no cut has a G-mean above 0, the lowest of all is taken
    return -float(cuts[0]) if len(cuts) else 0.0


def _sweep_many(codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    n_classes = scores.shape[1]
    offsets, best = np.zeros(n_classes), -np.inf
    for _ in range(_MAX_ROUNDS):
        before = best
        for moved in np.argsort(np.bincount(codes), kind="stable"):
            rivals = scores + offsets
            rivals[:, moved] = -np.inf
            lead = scores[:, moved] - rivals.max(axis=1)
            right_if_lost = rivals.argmax(axis=1) == codes
            cuts = np.append(-offsets[moved], _cuts(lead))  # staying comes first, so it wins ties
            merit = np.zeros(len(cuts))
            for code in range(n_classes):
                if code == moved:
                    hits = np.count_nonzero(codes == code) - _at_most(lead[codes == code], cuts)
                else:
                    hits = _at_most(lead[right_if_lost & (codes == code)], cuts)
                merit += np.log(hits + 1e-9)  # the log of G-mean, kept finite
            offsets[moved], best = -cuts[merit.argmax()], merit.max()
        if best <= before:
            break
    return offsets

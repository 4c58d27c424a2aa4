"""ObjectiveCut: the cut that serves a stated goal, such as a precision or a cost."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, ndtri

from alcs_cdtm.limits import CHEAP
from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.local.smoothing import as_columns, as_margin
from alcs_cdtm.thresholds.objectives import Objective, choose_cut, position_of_positive
from alcs_cdtm.thresholds.training import Training

# Added to a probability before its log, as a share of the rarest class's: a forest gives zeros.
_FLOOR_SHARE = 0.2
_IN_SAMPLE = (
    "The rows are too few to hold any out, so the threshold was learned from training scores."
)

_LEAST_SLOPE = 0.01  # per standard deviation; above 0, so that no two scores come to tie
_KNOTS = 200
_PULL = 1.0  # of each class's slopes toward their mean over the classes


class ObjectiveCut(Rule):
    """Calibrate the classifier's scores, and put the threshold where the objective asks.

    Both are learned from out-of-fold scores, which costs 5 more fits of the classifier. A frozen
    model's scores are taken as they are, so give it rows that it was not trained on. The rows
    must be a fair sample of those to be predicted.

    Parameters
    ----------
    objective : str, default="balanced"
        `balanced` (every class's recall counts alike), `f1`, `accuracy`, `precision=0.8`,
        `recall=0.9` or `cost=20` (a miss costs 20 false alarms).
    positive : label or None, default=None
        The class that a precision, a recall, a cost or a two-class F1 is about. None is the rarest.
    random_state : int or None, default=0
        Seed of the folds.

    Attributes
    ----------
    cut_ : Cut
        Its `precision` and `recall` are what the positive class is expected to get on new rows,
        and `reached` is false if the target is out of reach.
    note_ : str or None
        Says in full sentences that the target is out of reach, or that no rows could be held out.
    held_out_probabilities_ : ndarray of shape (n_rows, n_classes)
        The calibrated probabilities from which the threshold was learned.

    Examples
    --------
    >>> from sklearn.datasets import make_classification
    >>> from sklearn.svm import SVC
    >>> from alcs_cdtm.thresholds import ObjectiveCut, ThresholdMover
    >>> X, y = make_classification(300, 4, weights=[0.9], class_sep=0.5, random_state=0)
    >>> model = ThresholdMover(SVC(), ObjectiveCut("recall=0.9")).fit(X, y)
    >>> bool(model.predict(X).sum() > model.estimator_.predict(X).sum())  # rows called rare
    True
    """

    limits = CHEAP
    multiclass = True
    uses_features = False
    trusts_training_scores = False

    def __init__(
        self, objective: str = "balanced", positive: Any = None, random_state: int | None = 0
    ) -> None:
        self.objective = objective
        self.positive = positive
        self.random_state = random_state

    def fit_training(self, training: Training) -> None:
        self._score_function = training.scorer
        classes = training.scorer.classes
        objective = Objective.parse(self.objective, position_of_positive(self.positive, classes))
        self._floor = _FLOOR_SHARE * np.bincount(training.codes).min() / len(training.codes)
        held_out = training.out_of_fold_scores(self.random_state)
        columns = self._columns(training.scores if held_out is None else held_out)
        self._calibration = Calibration(columns, training.codes)
        self.held_out_probabilities_ = np.exp(self._calibration.log_probabilities(columns))
        self.cut_ = choose_cut(objective, self.held_out_probabilities_, training.codes)
        notes = [_IN_SAMPLE] if held_out is None else []
        if shortfall := self.cut_.shortfall(classes):
            notes.append(shortfall)
        self.note_ = " ".join(notes) if notes else None

    def move_scores(self, X: Any, scores: np.ndarray) -> np.ndarray:
        logs = self._calibration.log_probabilities(self._columns(scores))
        return self._score_function.orient(as_margin(logs + np.log(self.cut_.weights)))

    def probabilities(self, X: Any) -> np.ndarray:
        """Return calibrated probabilities, a column per class. The objective does not move them."""
        return np.exp(self._calibration.log_probabilities(self._columns(self._score_function(X))))

    def _columns(self, scores: np.ndarray) -> np.ndarray:
        """Return a column for each class in sorted order, on the scale of log odds."""
        scores = self._score_function.orient(scores)
        if not self._score_function.reads_probabilities:
            return as_columns(scores)
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        return np.log(np.maximum((scores + 1) / 2, 0) + self._floor)


class Calibration:
    """Platt's scaling for any number of classes, on the scores and on their ranks.

    A class's log odds are an offset, plus a slope times its score, plus a slope times that score's
    rank on the normal scale. The ranks matter where scores pile up, as an SVM's votes do, or naive
    Bayes's probabilities near 0 and 1. Give it held-out scores, with a column per class.
    """

    def __init__(self, scores: np.ndarray, codes: np.ndarray) -> None:
        self._centre = scores.mean(axis=0)
        self._unit = float((scores - self._centre).std()) or 1.0
        self._knots = [_normal_ranks(column) for column in scores.T]
        features = self._features(scores)
        sizes = np.bincount(codes)
        # Platt's targets move one row's worth of each class to the others, so that the slopes stay
        # finite when the scores separate the classes.
        smoothing = 1 / (sizes[codes] + 2)
        targets = np.repeat(smoothing[:, None] / (len(sizes) - 1), len(sizes), axis=1)
        targets[np.arange(len(codes)), codes] = 1 - smoothing

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            slopes, offsets = values.reshape(3, -1)[:2], values.reshape(3, -1)[2]
            logs = log_softmax(np.einsum("frc,fc->rc", features, slopes) + offsets, axis=1)
            errors = np.exp(logs) - targets
            deviations = slopes - slopes.mean(axis=1, keepdims=True)
            by_slope = np.einsum("frc,rc->fc", features, errors) + _PULL * deviations
            total = _PULL * np.sum(deviations**2) / 2 - np.sum(targets * logs)
            return total, np.append(by_slope, errors.sum(axis=0))

        start = np.append(np.full(2 * len(sizes), 0.5), np.log(sizes / len(codes)))
        bounds = [(least, None) for least in (_LEAST_SLOPE, 0, None) for _ in sizes]
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x.reshape(3, -1)
        self._slopes, self._offsets = best[:2], best[2]

    def log_probabilities(self, scores: np.ndarray) -> np.ndarray:
        log_odds = np.einsum("frc,fc->rc", self._features(scores), self._slopes) + self._offsets
        return log_softmax(log_odds, axis=1)

    def _features(self, scores: np.ndarray) -> np.ndarray:
        pairs = zip(scores.T, self._knots, strict=True)
        ranks = np.column_stack([np.interp(column, *knots) for column, knots in pairs])
        return np.stack([(scores - self._centre) / self._unit, ranks])


def _normal_ranks(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return some of the column's values, dense in its tails, and their ranks as normal scores."""
    levels, counts = np.unique(column, return_counts=True)
    ranks = ndtri((counts.cumsum() - counts / 2) / len(column))
    kept = np.unique(ranks.searchsorted(np.linspace(ranks[0], ranks[-1], _KNOTS)))
    return levels[kept], ranks[kept]

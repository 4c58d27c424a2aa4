"""The extreme learning machine: a random hidden layer and a least-squares output."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from alcs_cdtm.errors import InputError


class ELMClassifier(ClassifierMixin, BaseEstimator):
    """The CDTM paper's second learner: random sigmoid units, fitted to ±1 by least squares.

    The paper gives only the activation and the number of units. We draw the input weights from
    (-1, 1) and then the biases from (0, 1), and take the minimum-norm solution with no penalty.
    More than two classes get one output each. Scale the features first, or the units saturate.

    Parameters
    ----------
    n_hidden : int, default=20
        Number of hidden units.
    random_state : int or None, default=None
        Seed of `numpy.random.default_rng`, which draws the hidden layer.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> from alcs_cdtm.learners import ELMClassifier
    >>> X, y = make_blobs([90, 10], centers=[[0, 0], [4, 4]], random_state=0)
    >>> ELMClassifier(random_state=0).fit(X, y).predict([[0, 0], [4, 4]]).tolist()
    [0, 1]
    """

    classes_: np.ndarray
    hidden_weights_: np.ndarray
    hidden_biases_: np.ndarray
    output_weights_: np.ndarray

    def __init__(self, *, n_hidden: int = 20, random_state: int | None = None) -> None:
        self.n_hidden = n_hidden
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        if not isinstance(self.n_hidden, Integral) or self.n_hidden < 1:
            raise InputError(f"n_hidden must be a whole number above 0, not {self.n_hidden!r}.")
        self.classes_, codes = np.unique(labels, return_inverse=True)
        rng = np.random.default_rng(self.random_state)
        self.hidden_weights_ = rng.uniform(-1, 1, (rows.shape[1], self.n_hidden))
        self.hidden_biases_ = rng.uniform(0, 1, self.n_hidden)

        hidden = self._hidden(rows)
        targets = np.where(codes[:, None] == np.arange(len(self.classes_)), 1.0, -1.0)
        if sample_weight is not None:
            weights = np.asarray(sample_weight, float)
            if weights.shape != (len(rows),) or not (weights >= 0).all() or not weights.any():
                raise InputError("sample_weight needs a weight per row, none negative or all zero.")
            root = np.sqrt(weights)[:, None]
            hidden, targets = hidden * root, targets * root
        if len(self.classes_) == 2:
            targets = targets[:, 1]
        self.output_weights_ = np.linalg.lstsq(hidden, targets)[0]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self._hidden(validate_data(self, X, reset=False)) @ self.output_weights_

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(1) if scores.ndim == 2 else (scores > 0).astype(int)]

    def _hidden(self, rows: np.ndarray) -> np.ndarray:
        return expit(rows @ self.hidden_weights_ + self.hidden_biases_)

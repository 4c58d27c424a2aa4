"""Margin sampling, the textbook active learner."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from alcs_cdtm.learners.feature_blocks import standardised_in_blocks
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.strategy import Strategy


class Margin(Strategy):
    """Asks for the row whose two likeliest classes are closest in probability.

    The model is scikit-learn's logistic regression with balanced class weights, refitted after
    every label. Until two classes are known the rows are random, seeded by `random_state`.
    Columns are standardised, except those of 0 and 1. An embedding is scaled as one block.
    """

    limits = LINEAR
    needs_model = False

    def __init__(
        self, *, random_state: int | None = None, embedding_width: int | None = None
    ) -> None:
        self.random_state = random_state
        self.embedding_width = embedding_width

    def query(
        self, X: np.ndarray, labelled: np.ndarray, labels: np.ndarray, model: Any, n: int
    ) -> np.ndarray:
        logistic = LogisticRegression(class_weight="balanced", max_iter=1000)
        probabilities = logistic.fit(X[labelled], labels).predict_proba(X)
        second, first = np.sort(probabilities, axis=1)[:, -2:].T
        shuffled = np.random.default_rng(self.random_state).permutation(len(X))  # to break ties
        rows = shuffled[~np.isin(shuffled, labelled)]
        return rows[np.argsort((first - second)[rows], kind="stable")[:n]]

    def _features(self, X: np.ndarray) -> np.ndarray:
        is_flag = ((X == 0) | (X == 1)).all(axis=0)
        return standardised_in_blocks(X, np.where(is_flag, X, scale(X)), self.embedding_width)
